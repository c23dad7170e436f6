//! Kustomize. Flux and Argo CD drive it through `Builder`.
//!
//! Where the real program would stop, this goes on with what it can see, so that no file's own fault is hidden.

mod build;
mod charts;
mod field_path;
mod folders;
mod generators;
mod includers;
pub(super) mod json_patch;
mod metadata;
mod part;
mod patches;
mod replacements;
mod resource;
mod strategic_merge;
mod target;

pub use build::{Build, Builder};
pub use includers::Includers;

use netvet_base::limits::Exceeded;
use netvet_base::paths::folders_above;
use netvet_base::source::{Cause, Value};
use netvet_deploy::{Deployment, Missing, Repository, Resolution};
use std::collections::HashMap;

const TOOL: &str = "Kustomize";
const GROUP: &str = "kustomize.config.k8s.io";
const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Deploys each kustomization that no other includes, and that no other tool has used.
pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let is_free = |&file: &usize| is_candidate(repository, file) && !resolution.is_claimed(file);
    let files: Vec<usize> = repository.all().filter(is_free).collect();
    let mut builder = Builder::new(repository);
    let mut builds = Vec::new();
    for &file in &files {
        if kustomization(repository, file).is_some_and(|spec| !is_component(&spec)) {
            builds.push((file, repository.attempt(file, || builder.build_file(file))?));
        }
    }
    for &file in &files {
        if !repository.parsed(file).errors.is_empty() {
            builder.set_aside_files_named_in(file);
        } else if kustomization(repository, file).is_some_and(|spec| is_component(&spec)) && !builder.is_included(file)
        {
            builder.set_aside_component(file)?;
        }
    }
    for &file in files.iter().filter(|&&file| kustomization(repository, file).is_some_and(|spec| is_component(&spec))) {
        builder.set_aside_leftovers_beside(file, resolution);
    }
    let has_pools =
        |build: &Build<'t>| build.resources().any(|resource| resource.value().str_at("kind").ends_with("Pool"));
    let is_root_with_pools = |(file, build): &&(usize, Build<'t>)| !builder.is_included(*file) && has_pools(build);
    let mut roots_with_pools_in: HashMap<&str, Vec<usize>> = HashMap::new();
    for &(root, _) in builds.iter().filter(is_root_with_pools) {
        for folder in folders_above(repository.path(root)) {
            roots_with_pools_in.entry(folder).or_default().push(root);
        }
    }
    for (file, mut build) in builds {
        // A root inside another's folder may be a further stage for the same cluster.
        let mut inside = roots_with_pools_in.get(repository.folder(file)).into_iter().flatten();
        if let Some(&stage) = inside.find(|&&other| other != file) {
            build.missing.add(Missing::anything(Cause::OutOfSight.at(repository.text(stage).slice(0..0).place())));
        }
        if builder.is_switched_off(file) && !builder.is_included(file) {
            resolution.mark_unused(file);
        }
        if !builder.is_included(file) {
            resolution.deployments.push(Deployment { is_rendered: true, ..build.into_deployment(TOOL, file) });
        }
    }
    builder.finish(resolution);
    Ok(())
}

/// The file that makes a folder a kustomization. `folder` has its final slash.
pub fn file_in(repository: &Repository<'_>, folder: &str) -> Option<usize> {
    let mut files = FILE_NAMES.iter().chain(&[""]).filter_map(|name| repository.find(&format!("{folder}{name}")));
    files.find(|&file| is_candidate(repository, file) && kustomization(repository, file).is_some())
}

/// It has one of the names that Kustomize looks for, or it was pasted with no name and holds nothing else.
pub fn recognises(repository: &Repository<'_>, file: usize) -> bool {
    is_candidate(repository, file) && kustomization(repository, file).is_some()
}

fn is_candidate(repository: &Repository<'_>, file: usize) -> bool {
    let is_pasted = || {
        repository.mentioning(GROUP).contains(&file)
            && matches!(repository.documents(file), [only] if only.value.str_at("apiVersion").starts_with(GROUP))
    };
    FILE_NAMES.contains(&repository.name(file)) || (repository.path(file).is_empty() && is_pasted())
}

/// Flux has a kind of the same name, which people keep in files of the same name.
fn kustomization<'t>(repository: &Repository<'t>, file: usize) -> Option<Value<'t>> {
    let spec = &repository.documents(file).iter().find(|document| document.value.is_set())?.value;
    let group = spec.str_at("apiVersion").split('/').next().unwrap_or("");
    let is_ours = matches!(group, "" | GROUP) && matches!(spec.str_at("kind"), "" | "Kustomization" | "Component");
    is_ours.then(|| spec.clone())
}

fn is_component(spec: &Value<'_>) -> bool {
    spec.str_at("kind") == "Component"
}
