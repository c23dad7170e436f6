//! Flux: each cluster's root, with all the Kustomizations that it leads to.

mod envsubst;
mod objects;
pub mod releases;
mod roots;
mod substitution;
mod walk;

use crate::gitops::{self, Checkout, Holders, Reference, Root, Tree};
use crate::kustomize::{self, Build, Builder};
use netvet_base::limits::Exceeded;
use netvet_base::source::Value;
use netvet_deploy::{Document, Repository, Resolution};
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
    let instances = roots::instances(repository, &checkout);
    let candidates = roots::candidates(repository, &checkout, &holders, &kustomizations, &instances);
    let anywhere = LazyCell::new(|| Objects::of_files(repository, repository.searchable()));
    let follow = |builder: &mut Builder<'_, 't>, root: &Root, mut seed: Build<'t>| {
        if let Some(instance) = instances.iter().find(|instance| root.folder.as_ref() == Some(&instance.folder)) {
            seed.append(instance.sync(builder)?);
        }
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
