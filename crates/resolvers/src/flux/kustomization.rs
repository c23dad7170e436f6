//! Flux's Kustomization: finding them, and the folder that each applies.

use crate::gitops::{Checkout, Reference};
use netvet_base::paths;
use netvet_base::source::Value;
use netvet_deploy::{Document, Repository};

pub const TOOL: &str = "Flux";
pub const GROUP: &str = "kustomize.toolkit.fluxcd.io/";
/// What bootstrapping calls the repository, and the Kustomization that applies a cluster's folder.
pub const SYNC: &str = "flux-system";

pub fn is_kustomization(object: &Value<'_>) -> bool {
    object.str_at("kind") == "Kustomization" && object.str_at("apiVersion").starts_with(GROUP)
}

pub fn kustomizations<'r, 't>(repository: &'r Repository<'t>) -> Vec<&'r Document<'t>> {
    let files = repository.mentioning(GROUP).into_iter().filter(|&file| paths::is_yaml(repository.path(file)));
    files.flat_map(|file| repository.documents(file)).filter(|document| is_kustomization(&document.value)).collect()
}

pub fn references(repository: &Repository<'_>) -> Vec<Reference> {
    let reference = |Document { value, file, .. }: &Document<'_>| Reference {
        file: *file,
        source: value.str_at("spec.sourceRef.name").into(),
        path: value.str_at("spec.path").into(),
    };
    kustomizations(repository).into_iter().map(reference).collect()
}

/// The folder that a Kustomization applies, if it is in the input.
pub fn folder_of(checkout: &Checkout<'_, '_>, file: usize, kustomization: &Value<'_>) -> Option<String> {
    let (source, path) = (kustomization.str_at("spec.sourceRef.name"), kustomization.str_at("spec.path"));
    let is_whole_checkout = path.trim_matches(['.', '/']).is_empty() && matches!(source, "" | SYNC);
    if is_whole_checkout { checkout.local_root(file, source) } else { checkout.folder(file, source, path) }
}
