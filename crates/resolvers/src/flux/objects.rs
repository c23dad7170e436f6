//! The objects that others name: ConfigMaps, Secrets and sources.

use netvet_base::paths::{self, folders_above};
use netvet_base::source::{Cause, Value};
use netvet_deploy::{Document, Repository};
use std::collections::HashMap;

const KINDS: [&str; 6] = ["ArtifactGenerator", "ConfigMap", "GitRepository", "HelmChart", "OCIRepository", "Secret"];

#[derive(Default)]
pub struct Objects<'t> {
    by_kind_and_name: HashMap<(String, String), Vec<Document<'t>>>,
}

impl<'t> Objects<'t> {
    /// The ConfigMaps and Secrets of these files.
    pub fn of_files(repository: &Repository<'t>, files: impl Iterator<Item = usize>) -> Objects<'t> {
        let mut objects = Objects::default();
        for file in files {
            let text = &repository.file(file).text;
            if (text.contains("ConfigMap") || text.contains("Secret"))
                && !paths::is_called_a_sample(repository.name(file))
                && !repository.classification(file).is_called_a_template
            {
                objects.extend(repository.documents(file).iter().cloned());
            }
        }
        objects
    }

    /// A later version of an object takes the place of an earlier one.
    pub fn extend(&mut self, documents: impl Iterator<Item = Document<'t>>) {
        for mut document in documents {
            if let Some(secret) = secret_made_by(&document.value) {
                document.value = secret;
            }
            let kind = document.value.str_at("kind");
            if !KINDS.contains(&kind) {
                continue;
            }
            let mut names = vec![document.value.key("metadata")];
            names.extend(document.value.get("spec.artifacts").items());
            for named in names {
                let key = (kind.into(), named.str_at("name").into());
                self.by_kind_and_name.entry(key).or_default().push(document.clone());
            }
        }
    }

    fn named(&self, kind: &str, name: &str) -> &[Document<'t>] {
        self.by_kind_and_name.get(&(kind.into(), name.into())).map_or(&[], Vec::as_slice)
    }

    /// The one in the user's namespace; else the only one, since controllers copy such objects between namespaces.
    pub fn find(&self, kind: &str, name: &str, user: &Value<'t>) -> Option<&Document<'t>> {
        let (all, namespace) = (self.named(kind, name), user.str_at("metadata.namespace"));
        let only = || all.last().filter(|last| all.iter().all(|one| (one.file, one.index) == (last.file, last.index)));
        all.iter().rfind(|one| one.value.str_at("metadata.namespace") == namespace).or_else(only)
    }

    /// The one that lies nearest to a cluster's root, and in no other cluster's folder.
    pub fn nearest(&self, kind: &str, name: &str, repository: &Repository<'t>, root: usize) -> Option<&Document<'t>> {
        let cluster = paths::cluster_name(repository.folder(root));
        let may_be_ours = |one: &&Document<'t>| {
            paths::cluster_name(repository.folder(one.file)).is_none_or(|other| Some(other) == cluster)
        };
        for folder in folders_above(repository.path(root)) {
            let is_inside = |one: &&Document<'t>| repository.path(one.file).starts_with(folder);
            match self.named(kind, name).iter().filter(may_be_ours).filter(is_inside).collect::<Vec<_>>()[..] {
                [] => {}
                [only] => return Some(only),
                _ => return None,
            }
        }
        None
    }
}

/// The Secret that a `SealedSecret` or an `ExternalSecret` becomes, if that lists its keys.
fn secret_made_by<'t>(object: &Value<'t>) -> Option<Value<'t>> {
    let (spec, template) = (object.key("spec"), object.get("spec.target.template"));
    let keyed = |map: Value<'t>| map.entries();
    let is_templated = template.key("data").is_set() && template.str_at("mergePolicy") != "Merge";
    let entries = match object.str_at("kind") {
        "SealedSecret" => [keyed(spec.key("encryptedData")), keyed(spec.get("template.data"))].concat(),
        "ExternalSecret" if template.key("templateFrom").is_set() => return None,
        "ExternalSecret" if is_templated => keyed(template.key("data")),
        "ExternalSecret" if !spec.key("dataFrom").is_set() => {
            let listed =
                spec.key("data").items().into_iter().map(|one| (one.str_at("secretKey").into(), one.key("secretKey")));
            listed.chain(keyed(template.key("data"))).collect()
        }
        _ => return None,
    };
    let mut secret =
        Value::map(object.place(), [("metadata", object.key("metadata")), ("data", Value::map(spec.place(), entries))]);
    secret.set(&["kind"], Value::computed("Secret", object.place()));
    if spec.get("target.name").is_set() {
        secret.set(&["metadata", "name"], spec.get("target.name"));
    }
    Some(secret)
}

/// The text under a key of a ConfigMap or a Secret. What a Secret keeps encoded is unknown.
pub fn entry<'t>(object: &Value<'t>, key: &str) -> Value<'t> {
    let (data, plain) = (object.key("data").key(key), object.key("stringData").key(key));
    match object.str_at("kind") {
        "ConfigMap" => data,
        _ if data.is_present() && !plain.is_present() => Value::opaque(Cause::Secret, key, data.place()),
        _ => plain,
    }
}
