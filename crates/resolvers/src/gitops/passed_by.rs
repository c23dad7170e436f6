//! What lies among a tool's files and is not applied: an add-on that is commented out, suspended, or just not listed.

use super::{Holders, Root, Tree};
use crate::kustomize::{self, Builder};
use netvet_base::paths::{self, folders_above};
use netvet_deploy::Repository;
use std::collections::HashSet;

pub struct PassedBy<'p, 't> {
    repository: &'p Repository<'t>,
    builder: &'p Builder<'p, 't>,
    holders: &'p Holders,
    roots: HashSet<usize>,
}

impl<'p, 't> PassedBy<'p, 't> {
    pub fn new(
        repository: &'p Repository<'t>,
        builder: &'p Builder<'p, 't>,
        holders: &'p Holders,
        trees: &[Tree<'t>],
    ) -> Self {
        let roots = trees.iter().map(|tree| tree.root.file).collect();
        PassedBy { repository, builder, holders, roots }
    }

    /// It is a root only because the kustomization that lists others like it leaves it out.
    pub fn is_root(&self, root: &Root) -> bool {
        let lists_others = |list: usize| self.holders.all.contains(&list) && !self.roots.contains(&list);
        let is_left_out = self.omitted_by(root.file).is_some_and(lists_others);
        !root.is_declared && (is_left_out || self.builder.is_switched_off(root.file))
    }

    pub fn files(&self, trees: &[Tree<'t>]) -> Vec<usize> {
        let repository = self.repository;
        let fetched = fetched_by_installers(repository);
        let is_free = |&file: &usize| !self.builder.is_used(file) && !fetched.contains(&file);
        let is_unlisted = |&file: &usize| is_manifest(repository, file) && self.omitted_by(file).is_some();
        let excluded = trees.iter().flat_map(|tree| &tree.units).flat_map(|unit| &unit.excluded);
        let mut files: Vec<usize> = repository.all().filter(is_free).filter(is_unlisted).collect();
        files.extend(excluded.flat_map(|folder| repository.under(folder)).filter(is_free));
        files.extend(trees.iter().filter(|tree| tree.is_unused).map(|tree| tree.root.file));
        files
    }

    /// The nearest kustomization above a file, if the tool builds it. One at the top has everything below it.
    fn omitted_by(&self, file: usize) -> Option<usize> {
        let (repository, path) = (self.repository, self.repository.path(file));
        let mut above = folders_above(path).filter_map(|folder| kustomize::file_in(repository, folder));
        let list = above.find(|&list| list != file).filter(|&list| self.builder.is_used(list))?;
        let folder = repository.folder(list);
        (folder != repository.top() && !paths::is_applied_by_hand(&path[folder.len()..])).then_some(list)
    }
}

/// Talos takes its CNI and further manifests from URLs, which often lead back into the repository.
fn fetched_by_installers(repository: &Repository<'_>) -> HashSet<usize> {
    let lists = repository.mentioning("extraManifests").into_iter().chain(repository.mentioning("urls:"));
    let lines = lists.flat_map(|file| repository.file(file).text.lines());
    let urls = lines.filter_map(|line| line.trim_start().strip_prefix("- ")?.split_once("://"));
    let file_at = |(_, url): (_, &str)| {
        let url = url.trim_end().trim_end_matches(['"', '\'']);
        url.match_indices('/').find_map(|(at, _)| repository.find(&[repository.top(), &url[at + 1..]].concat()))
    };
    urls.filter_map(file_at).collect()
}

/// A Kubernetes object, a kustomization or a chart's values: what only a kustomization could have listed.
fn is_manifest(repository: &Repository<'_>, file: usize) -> bool {
    let (name, text) = (repository.name(file), &repository.file(file).text);
    name.contains("values")
        || name.contains("ustomization")
        || (text.contains("apiVersion") && text.contains("metadata"))
}
