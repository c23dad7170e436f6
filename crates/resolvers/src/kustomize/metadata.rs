//! `namespace`, name prefixes and suffixes, labels and annotations. Selectors and references to names stay as written.

use super::part::Part;
use super::resource::Resource;
use netvet_base::source::Value;
use netvet_deploy::helm::Release;
use netvet_deploy::{Body, Item};
use std::rc::Rc;

const NEVER_RENAMED: [&str; 3] = ["APIService", "CustomResourceDefinition", "Namespace"];

pub fn transform<'t>(spec: &Value<'t>, parts: &mut [Part<'t>]) {
    // `targetNamespace` and `commonMetadata` are Flux's.
    let namespace =
        ["namespace", "targetNamespace"].map(|key| spec.key(key)).into_iter().find(|one| !one.str().is_empty());
    let mut labels: Vec<_> = spec.key("labels").items().iter().map(|entry| entry.key("pairs")).collect();
    labels.extend([spec.key("commonLabels"), spec.get("commonMetadata.labels")]);
    let annotations = [spec.key("commonAnnotations"), spec.get("commonMetadata.annotations")];

    for part in parts {
        let resource = match part {
            Part::Object(resource) if !resource.id().name.is_empty() => resource,
            Part::Release(Item { body: Body::Release(release), .. }) => {
                transform_release(release, spec, namespace.as_ref());
                continue;
            }
            _ => continue,
        };
        if let Some(namespace) = &namespace {
            set_namespace(resource, namespace);
        }
        // The name between the two is one that a patch may use.
        rename(resource, spec.str_at("namePrefix"), "");
        rename(resource, "", spec.str_at("nameSuffix"));
        for pairs in &labels {
            add_pairs(&mut resource.document.value, "labels", pairs);
        }
        for pairs in &annotations {
            add_pairs(&mut resource.document.value, "annotations", pairs);
        }
    }
}

/// A release's name and namespace stand for those of its objects. One that stays as it is stays shared.
fn transform_release<'t>(release: &mut Rc<Release<'t>>, spec: &Value<'t>, namespace: Option<&Value<'t>>) {
    if let Some(namespace) = namespace.filter(|namespace| namespace.str() != release.namespace.str()) {
        Rc::make_mut(release).namespace = namespace.clone();
    }
    let name = [spec.str_at("namePrefix"), release.name.str(), spec.str_at("nameSuffix")].concat();
    if name != release.name.str() {
        Rc::make_mut(release).name = Value::computed(&name, release.name.place());
    }
}

fn set_namespace<'t>(resource: &mut Resource<'t>, namespace: &Value<'t>) {
    if !resource.id().namespace.is_empty() && resource.value().str_at("metadata.namespace") != namespace.str() {
        let mut value = resource.value().clone();
        value.set(&["metadata", "namespace"], namespace.clone());
        resource.set_value(value);
    }
}

fn rename(resource: &mut Resource<'_>, prefix: &str, suffix: &str) {
    if (prefix.is_empty() && suffix.is_empty()) || NEVER_RENAMED.contains(&resource.id().kind.as_str()) {
        return;
    }
    let mut value = resource.value().clone();
    let written = value.get("metadata.name");
    // Findings about the object point at its name, so the affix must not draw them to the kustomization.
    value.set(&["metadata", "name"], Value::computed(&[prefix, written.str(), suffix].concat(), written.place()));
    resource.set_value(value);
}

/// Adds to an object's `labels` or `annotations`.
pub fn add_pairs<'t>(object: &mut Value<'t>, field: &str, pairs: &Value<'t>) {
    for (key, value) in pairs.entries() {
        object.set(&["metadata", field, &key], value);
    }
}
