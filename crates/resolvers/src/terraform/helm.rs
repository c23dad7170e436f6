//! The Helm provider's `helm_release`, as the release that it installs.

use crate::helm::Release;
use netvet_base::source::Value;
use netvet_deploy::{Document, Repository};

/// Any other document stays as it is.
pub fn as_release<'t>(repository: &Repository<'t>, document: Document<'t>) -> Document<'t> {
    let arguments = document.value.key("values");
    let chart = arguments.key("chart");
    if document.value.str_at("type") != "helm_release" || !chart.is_set() || chart.is_unknown() {
        return document;
    }
    let mut release = Release::new(chart.str(), chart.place());
    (release.name, release.namespace, release.version) =
        (arguments.key("name"), arguments.key("namespace"), arguments.key("version"));
    for layer in arguments.key("values").each() {
        release.layer_text(repository, &layer);
    }
    // These were blocks before release 3 of the provider, and are lists of objects since.
    for setting in ["set", "set_list", "set_sensitive"].into_iter().flat_map(|key| arguments.key(key).each()) {
        set(&mut release, &setting);
    }
    release.into_document()
}

fn set<'t>(release: &mut Release<'t>, setting: &Value<'t>) {
    match setting.key("name") {
        name if name.is_set() && !name.is_unknown() => release.set_path(name.str(), &setting.key("value")),
        _ => release.unseen_layer(),
    }
}
