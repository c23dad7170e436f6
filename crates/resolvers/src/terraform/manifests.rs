//! `kubectl_manifest` and `kubernetes_manifest`, as the objects that they apply.

use netvet_base::source::{Cause, Type, Value};
use netvet_deploy::cloud::Resource;
use netvet_deploy::{Document, Repository, Resolution};

pub const TYPES: [&str; 2] = ["kubectl_manifest", "kubernetes_manifest"];

/// None, if the resource may not exist or its text cannot be worked out. Its file is then read as it stands.
pub fn objects<'t>(
    repository: &Repository<'t>,
    resource: &Resource<'t>,
    resolution: &mut Resolution<'t>,
) -> Vec<Document<'t>> {
    let (object, text) = (resource.properties.key("manifest"), resource.properties.key("yaml_body"));
    let mut objects = match repository.documents_in(&text) {
        _ if resource.is_uncertain => Vec::new(),
        _ if object.is_set() => vec![Document { value: object, file: resource.place.object.file, index: 0 }],
        Ok(parsed) if parsed.errors.is_empty() => parsed.documents,
        _ => Vec::new(),
    };
    objects.retain(|object| object.value.key("kind").is_set());
    for object in &mut objects {
        resolution.claim(object.value.key("kind").place().object.file);
        if let Some(changed) = object.value.with_scalars(&mut unknown_if_empty) {
            object.value = changed;
        }
    }
    objects
}

/// The empty string is the usual default of a variable that whoever applies the module must set.
fn unknown_if_empty<'t>(scalar: &Value<'t>) -> Option<Value<'t>> {
    (scalar.type_of() == Type::String && scalar.str().is_empty())
        .then(|| Value::opaque(Cause::RunTime, "\"\"", scalar.place()))
}
