//! The Helm provider's `helm_release`, as the release that it installs.

use crate::helm::Release;
use netvet_base::source::Value;
use netvet_deploy::cloud::Resource;
use netvet_deploy::{Body, Item, Repository};

/// Any other resource stays as it is.
pub fn release_or_resource<'t>(repository: &Repository<'t>, resource: Resource<'t>) -> Item<'t> {
    let arguments = &resource.properties;
    let chart = arguments.key("chart");
    if resource.type_name != "helm_release" || !chart.is_set() || chart.is_unknown() {
        return Item::new(Body::Resource(resource));
    }
    let mut release = Release::new(chart.str(), chart.place());
    (release.name, release.namespace, release.version) =
        (arguments.key("name"), arguments.key("namespace"), arguments.key("version"));
    for layer in arguments.key("values").each() {
        release.layer_text(repository, &layer);
    }
    // These were blocks before release 3 of the provider, and are lists of objects since.
    for setting in ["set", "set_list", "set_sensitive", "set_wo"].into_iter().flat_map(|key| arguments.key(key).each())
    {
        set(&mut release, &setting);
    }
    release.into_item()
}

fn set<'t>(release: &mut Release<'t>, setting: &Value<'t>) {
    match setting.key("name") {
        name if name.is_set() && !name.is_unknown() => release.set_path(name.str(), &setting.key("value")),
        _ => release.unseen_layer(),
    }
}
