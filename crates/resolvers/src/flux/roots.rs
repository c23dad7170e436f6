//! Where Flux starts in a repository.

use super::kustomization::{GROUP, SYNC, folder_of, is_kustomization};
use crate::gitops::{Checkout, Holders, Root};
use crate::kustomize::{self, Build, Builder};
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::Value;
use netvet_deploy::{Document, Repository};

/// The folders that Flux says it starts from, and then whatever holds a Kustomization and is named by nothing.
pub fn candidates(
    repository: &Repository<'_>,
    checkout: &Checkout<'_, '_>,
    holders: &Holders,
    kustomizations: &[&Document<'_>],
    instances: &[Instance<'_>],
) -> Vec<Root> {
    let of_folder = |folder: String, is_declared: bool| {
        let first_holder = || repository.under(&folder).find(|file| holders.outermost.binary_search(file).is_ok());
        let file = kustomize::file_in(repository, &folder).or_else(first_holder)?;
        Some(Root { file, folder: Some(folder), is_declared })
    };
    let bootstrapped =
        kustomizations.iter().filter(|one| one.value.str_at("metadata.name") == SYNC).filter_map(|one| {
            folder_of(checkout, one.file, &one.value).filter(|folder| repository.path(one.file).starts_with(folder))
        });
    let declared = bootstrapped.chain(instances.iter().map(|instance| instance.folder.clone()));
    let mut roots: Vec<Root> = declared.filter_map(|folder| of_folder(folder, true)).collect();
    for &file in &holders.outermost {
        let folder = repository.folder(file);
        let mut in_file =
            repository.documents(file).iter().filter(|document| is_kustomization(&document.value)).peekable();
        let leads_nowhere =
            in_file.peek().is_some() && in_file.all(|one| folder_of(checkout, file, &one.value).is_none());
        if folder.rsplit('/').nth(2) == Some("clusters") && paths::cluster_name(folder).is_some() {
            roots.extend(of_folder(folder.into(), false));
        }
        if !leads_nowhere && repository.parsed(file).errors.is_empty() {
            roots.push(Root::at(file));
        }
    }
    roots
}

/// What the Flux Operator is told to apply: by a `FluxInstance`, or by the values of the chart for one.
pub struct Instance<'t> {
    pub folder: String,
    spec: Document<'t>,
}

pub fn instances<'t>(repository: &Repository<'t>, checkout: &Checkout<'_, 't>) -> Vec<Instance<'t>> {
    let mut instances = Vec::new();
    let files = repository.mentioning(" sync:").into_iter().filter(|&file| paths::is_yaml(repository.path(file)));
    for document in files.flat_map(|file| repository.documents(file)) {
        let value = document.value.get(match document.value.str_at("kind") {
            "FluxInstance" => "spec",
            "HelmRelease" => "spec.values.instance",
            _ => "instance",
        });
        if value.get("sync.path").is_set()
            && let Some(folder) = checkout.folder(document.file, SYNC, value.str_at("sync.path"))
        {
            instances.push(Instance { folder, spec: Document { value, ..*document } });
        }
    }
    instances
}

impl<'t> Instance<'t> {
    /// The Kustomization that the operator makes, with the instance's patches.
    pub fn sync(&self, builder: &mut Builder<'_, 't>) -> Result<Build<'t>, Exceeded> {
        let (path, mut value) = (self.spec.value.get("sync.path"), Value::default());
        let api_version = format!("{GROUP}v1");
        for (keys, text) in [
            (&["apiVersion"][..], &*api_version),
            (&["kind"], "Kustomization"),
            (&["metadata", "name"], SYNC),
            (&["metadata", "namespace"], SYNC),
            (&["spec", "sourceRef", "name"], SYNC),
            (&["spec", "path"], path.str()),
        ] {
            value.set(keys, Value::computed(text, path.place()));
        }
        let mut build = Build::of(&[Document { value, ..self.spec }]);
        builder.apply(&self.spec.value.key("kustomize"), &self.folder, &mut build)?;
        Ok(build)
    }
}
