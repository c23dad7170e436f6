//! Flux: each cluster's root, with all the Kustomizations that it leads to.

mod envsubst;
mod objects;
pub mod releases;
mod substitution;
mod walk;

use super::gitops::{self, Checkout, Holders, Reference, Root, Tree};
use super::kustomize::{self, Builder};
use super::{Document, Repository, Resolution};
use crate::limits::Exceeded;
use crate::source::Value;
use objects::Objects;
use std::cell::LazyCell;
use substitution::Variables;
use walk::Walk;

const TOOL: &str = "Flux";
const GROUP: &str = "kustomize.toolkit.fluxcd.io/";
/// What bootstrapping calls the repository, and the Kustomization that applies a cluster's folder.
const SYNC: &str = "flux-system";

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let kustomizations = kustomizations(repository);
    if kustomizations.is_empty() {
        return Ok(());
    }
    let checkout = Checkout::new(repository, &references(repository));
    let holders = Holders::above(repository, &kustomizations.iter().map(|one| one.file).collect::<Vec<_>>());
    let candidates = candidates(repository, &checkout, &holders, &kustomizations);
    let anywhere = LazyCell::new(|| Objects::of_files(repository, repository.searchable()));
    let follow = |builder: &mut Builder<'_, 't>, root: &Root, seed| {
        let elsewhere =
            |kind: &str, name: &str| Some(anywhere.nearest(kind, name, repository, root.file)?.value.clone());
        Walk { repository, checkout: &checkout, builder, root, elsewhere: &elsewhere, objects: Objects::default() }
            .follow(seed)
    };
    let mut trees = gitops::walk(repository, resolution, &holders, candidates, &follow)?;
    let free = repository.searchable().filter(|&file| !resolution.is_claimed(file));
    let by_hand = LazyCell::new(|| Objects::of_files(repository, free));
    for tree in &mut trees {
        let root = tree.root.file;
        substitute(repository, tree, &|kind, name| Some(by_hand.nearest(kind, name, repository, root)?.value.clone()))?;
    }
    drop(by_hand);
    resolution.deployments.extend(trees.into_iter().flat_map(|tree| tree.into_deployments(TOOL, repository)));
    Ok(())
}

fn is_kustomization(object: &Value<'_>) -> bool {
    object.str_at("kind") == "Kustomization" && object.str_at("apiVersion").starts_with(GROUP)
}

fn kustomizations<'r, 't>(repository: &'r Repository<'t>) -> Vec<&'r Document<'t>> {
    let files = repository.mentioning(GROUP).into_iter().filter(|&file| kustomize::is_yaml(repository.path(file)));
    files.flat_map(|file| repository.documents(file)).filter(|document| is_kustomization(&document.value)).collect()
}

fn references(repository: &Repository<'_>) -> Vec<Reference> {
    let reference = |Document { value, file, .. }: &Document<'_>| Reference {
        file: *file,
        source: value.str_at("spec.sourceRef.name").into(),
        path: value.str_at("spec.path").into(),
    };
    kustomizations(repository).into_iter().map(reference).collect()
}

/// The folder that a Kustomization applies, if it is in the input.
fn folder_of(checkout: &Checkout<'_, '_>, file: usize, kustomization: &Value<'_>) -> Option<String> {
    let (source, path) = (kustomization.str_at("spec.sourceRef.name"), kustomization.str_at("spec.path"));
    let is_own_root = path.trim_matches(['.', '/']).is_empty() && matches!(source, "" | SYNC);
    if is_own_root { checkout.own_root(file, source) } else { checkout.folder(file, source, path) }
}

/// The folders that Flux says it starts from, and then whatever holds a Kustomization and is named by nothing.
fn candidates(
    repository: &Repository<'_>,
    checkout: &Checkout<'_, '_>,
    holders: &Holders,
    kustomizations: &[&Document<'_>],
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
    let declared = bootstrapped.chain(operated(repository, checkout));
    let mut roots: Vec<Root> = declared.filter_map(|folder| of_folder(folder, true)).collect();
    for &file in &holders.outermost {
        let folder = repository.folder(file);
        let mut own = repository.documents(file).iter().filter(|document| is_kustomization(&document.value)).peekable();
        let leads_nowhere = own.peek().is_some() && own.all(|one| folder_of(checkout, file, &one.value).is_none());
        if folder.rsplit('/').nth(2) == Some("clusters") && gitops::cluster_name(folder).is_some() {
            roots.extend(of_folder(folder.into(), false));
        }
        if !leads_nowhere && repository.parsed(file).errors.is_empty() {
            roots.push(Root::at(file));
        }
    }
    roots
}

/// The folders that the Flux Operator is told to apply: by a `FluxInstance`, or by the values of the chart for one.
fn operated(repository: &Repository<'_>, checkout: &Checkout<'_, '_>) -> Vec<String> {
    let mut folders = Vec::new();
    for file in repository.mentioning(" sync:").into_iter().filter(|&file| kustomize::is_yaml(repository.path(file))) {
        for Document { value, .. } in repository.documents(file) {
            let is_instance = value.str_at("kind") == "FluxInstance";
            let syncs = [if is_instance { "spec.sync" } else { "instance.sync" }, "spec.values.instance.sync"];
            let paths = syncs.iter().map(|sync| value.get(sync).key("path")).filter(Value::is_set);
            folders.extend(paths.filter_map(|path| checkout.folder(file, SYNC, path.str())));
        }
    }
    folders
}

/// Sources of variables come first, since they may hold variables themselves.
fn substitute<'t>(
    repository: &Repository<'t>,
    tree: &mut Tree<'t>,
    by_hand: &dyn Fn(&str, &str) -> Option<Value<'t>>,
) -> Result<(), Exceeded> {
    let mut objects = Objects::default();
    for unit in tree.units.iter().filter(|unit| unit.destination == gitops::Destination::Own) {
        objects.extend(&unit.documents);
    }
    for does_sources in [true, false] {
        for unit in &mut tree.units {
            let find = |kind: &str, name: &str| {
                objects.find(kind, name, &unit.object).map(|one| one.value.clone()).or_else(|| by_hand(kind, name))
            };
            let Some(variables) = Variables::of(&unit.object, tree.root.is_declared, &find) else { continue };
            for document in &mut unit.documents {
                let kind = document.value.str_at("kind");
                if matches!(kind, "ConfigMap" | "Secret") == does_sources && kind != "Kustomization" {
                    variables.substitute(&mut document.value, repository)?;
                }
            }
            if does_sources && unit.destination == gitops::Destination::Own {
                objects.extend(&unit.documents);
            }
        }
    }
    Ok(())
}
