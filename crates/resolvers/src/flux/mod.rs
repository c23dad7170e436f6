//! Flux: each cluster's root, with all the Kustomizations that it leads to.

mod envsubst;
mod kustomization;
mod objects;
mod paths;
pub mod releases;
mod roots;
mod substitution;
mod unfilled;
mod walk;

use crate::gitops::{self, Checkout, Holders, Root, Tree};
use crate::kustomize::{Build, Builder};
use kustomization::{TOOL, folder_of, kustomizations, references};
use netvet_base::finding::Findings;
use netvet_base::limits::Exceeded;
use netvet_base::source::Value;
use netvet_deploy::{Repository, Resolution};
use objects::Objects;
use std::cell::LazyCell;
use substitution::Variables;
use unfilled::Checker;
use walk::Walk;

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
    paths::report_missing(repository, &checkout, &kustomizations, &trees, resolution);
    let free: Vec<usize> = repository.searchable().filter(|&file| !resolution.is_claimed(file)).collect();
    let by_hand = LazyCell::new(|| Objects::of_files(repository, free.into_iter()));
    for tree in &mut trees {
        let root = tree.root.file;
        let by_hand = |kind: &str, name: &str| Some(by_hand.nearest(kind, name, repository, root)?.value.clone());
        // No other Kustomization can patch one that applies itself.
        let applies_root = |unit: &gitops::Unit<'t>| {
            let folder =
                unit.object.is_set().then(|| folder_of(&checkout, unit.object.place().object.file, &unit.object));
            folder.flatten().is_some_and(|folder| repository.path(root).starts_with(&folder))
        };
        let is_final = tree.root.is_declared || tree.units.iter().any(applies_root);
        substitute(repository, tree, is_final, &by_hand, &mut resolution.findings)?;
    }
    resolution.deployments.extend(trees.into_iter().flat_map(|tree| tree.into_deployments(TOOL, repository)));
    Ok(())
}

/// Sources of variables come first, since they may hold variables themselves.
fn substitute<'t>(
    repository: &Repository<'t>,
    tree: &mut Tree<'t>,
    is_final: bool,
    by_hand: &dyn Fn(&str, &str) -> Option<Value<'t>>,
    findings: &mut Findings,
) -> Result<(), Exceeded> {
    let mut objects = Objects::default();
    for unit in tree.units.iter().filter(|unit| unit.destination == gitops::Destination::Local) {
        objects.extend(unit.objects());
    }
    for does_sources in [true, false] {
        for unit in &mut tree.units {
            let find = |kind: &str, name: &str| {
                objects.find(kind, name, &unit.object).map(|one| one.value.clone()).or_else(|| by_hand(kind, name))
            };
            let variables = Variables::of(&unit.object, is_final, &find);
            let is_in_sight = unit.object.is_set() && !unit.object.is_partial() && is_final;
            if variables.are_none() && (does_sources || !is_in_sight) {
                continue;
            }
            for item in &mut unit.items {
                let kind = item.body.title().kind;
                if matches!(kind, "ConfigMap" | "Secret") == does_sources && kind != "Kustomization" {
                    let has_reference = || repository.file(item.file).text.contains("${");
                    if !tree.is_unused && (!variables.are_none() || has_reference()) {
                        Checker { repository, variables: &variables, findings }.check(&mut item.body);
                    }
                    if !variables.are_none() {
                        variables.substitute_in(&mut item.body, repository)?;
                    }
                }
            }
            if does_sources && unit.destination == gitops::Destination::Local {
                objects.extend(unit.objects());
            }
        }
    }
    Ok(())
}
