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
use kustomization::{TOOL, kustomizations, references};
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
        substitute(repository, tree, &by_hand, &mut resolution.findings)?;
    }
    resolution.deployments.extend(trees.into_iter().flat_map(|tree| tree.into_deployments(TOOL, repository)));
    Ok(())
}

/// Sources of variables come first, since they may hold variables themselves.
fn substitute<'t>(
    repository: &Repository<'t>,
    tree: &mut Tree<'t>,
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
            let Some(variables) = Variables::of(&unit.object, tree.root.is_declared, &find) else { continue };
            for item in &mut unit.items {
                let kind = item.body.title().kind;
                if matches!(kind, "ConfigMap" | "Secret") == does_sources && kind != "Kustomization" {
                    if !tree.is_unused {
                        Checker { repository, variables: &variables, findings }.check(&mut item.body);
                    }
                    variables.substitute_in(&mut item.body, repository)?;
                }
            }
            if does_sources && unit.destination == gitops::Destination::Local {
                objects.extend(unit.objects());
            }
        }
    }
    Ok(())
}
