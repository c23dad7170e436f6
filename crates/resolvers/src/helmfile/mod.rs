//! helmfile: the releases of each file and of those that it lists, in each of its environments.

mod files;
mod release;
mod state;

use crate::gitops::{self, Root, Tree};
use crate::kustomize::Builder;
use netvet_base::limits::Exceeded;
use netvet_deploy::{Repository, Resolution};
use release::Releases;
use state::{DEFAULT, Loader, State};
use std::collections::{BTreeSet, HashSet};

const TOOL: &str = "helmfile";

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let is_named = |&file: &usize| repository.path(file).rsplit('/').take(2).any(|part| part.contains("helmfile"));
    let has_releases = |&file: &usize| {
        let starts = |line: &str| ["releases:", "helmfiles:", "bases:"].iter().any(|key| line.starts_with(key));
        repository.file(file).text.lines().any(starts)
    };
    let mut loaded = Vec::new();
    for file in repository.searchable().filter(is_named).filter(has_releases) {
        loaded.push((file, repository.attempt(file, || in_each_environment(repository, file))?));
    }
    let parts = loaded
        .iter()
        .flat_map(|(root, states)| states.iter().flat_map(|state| &state.parts).filter(move |&part| part != root));
    let parts: HashSet<usize> = parts.copied().collect();

    let (mut builder, mut trees) = (Builder::new(repository), Vec::new());
    for (file, states) in loaded.iter().filter(|(file, _)| !parts.contains(file)) {
        let mut units = Vec::new();
        for state in states {
            let work = || Releases { repository, resolution, builder: &mut builder, state }.units();
            units.extend(repository.attempt(*file, work)?);
        }
        trees.push(Tree { root: Root::at(*file), units, is_unused: false });
    }
    builder.finish(resolution);
    for tree in gitops::merge(repository, trees, |tree| repository.folder(tree.root.file)) {
        resolution.deployments.extend(tree.into_deployments(TOOL, repository));
    }
    Ok(())
}

fn in_each_environment<'t>(repository: &Repository<'t>, file: usize) -> Result<Vec<State<'t>>, Exceeded> {
    let in_default = Loader::states(repository, file, DEFAULT)?;
    let environments = in_default.iter().flat_map(|state| state.spec.key("environments").entries());
    let names: BTreeSet<String> = environments.map(|(name, _)| name.to_string()).collect();
    if names.is_empty() {
        return Ok(in_default);
    }
    let mut states = Vec::new();
    for name in &names {
        states.extend(Loader::states(repository, file, name)?);
    }
    Ok(states)
}
