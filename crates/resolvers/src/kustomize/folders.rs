//! Folders as the tools that drive Kustomize enter them, and the parts of a repository that are switched off.

use super::{Build, Builder, file_in};
use crate::{helm, missing};
use netvet_base::limits::Exceeded;
use netvet_base::paths::{self, folders_above};
use netvet_base::source::{Cause, Value};
use netvet_deploy::Repository;

impl<'t> Builder<'_, 't> {
    /// Builds a kustomization that a tool names.
    pub fn enter(&mut self, file: usize) -> Result<Build<'t>, Exceeded> {
        self.entered.push(file);
        self.build_file(file)
    }

    /// The objects of a file that a tool finds in a folder. A file without any stays free for other readers.
    pub fn enter_manifest(&mut self, file: usize) -> Build<'t> {
        let (repository, mut build) = (self.repository, Build::default());
        if !repository.file(file).text.contains("apiVersion") {
            return build;
        }
        let parsed = repository.parsed(file);
        let is_object = |value: &Value<'_>| value.key("metadata").is_set() || value.key("items").is_set();
        if parsed.documents.iter().any(|document| is_object(&document.value)) {
            self.entered.push(file);
            self.used.insert(file);
            build = Build::of(&parsed.documents);
        }
        if !parsed.errors.is_empty() {
            let text = repository.text(file);
            build.missing = missing::in_template(text.str(), &Cause::Invalid.at(text.place()));
        }
        build
    }

    /// A folder's kustomization. Without one, Flux takes every manifest below, and each kustomization that it meets.
    pub fn enter_folder(&mut self, folder: &str) -> Result<Build<'t>, Exceeded> {
        let repository = self.repository;
        if let Some(file) = file_in(repository, folder) {
            return self.enter(file);
        }
        let (mut build, mut done) = (Build::default(), None);
        for file in repository.under(folder) {
            let path = repository.path(file);
            if done.is_some_and(|done| path.starts_with(done)) || path[folder.len()..].split('/').any(is_hidden) {
                continue;
            }
            let mut below = path.match_indices('/').filter(|&(at, _)| at >= folder.len()).map(|(at, _)| &path[..=at]);
            done = below.find(|inner| file_in(repository, inner).or(helm::chart_in(repository, inner)).is_some());
            match done.map(|inner| file_in(repository, inner)) {
                Some(Some(kustomization)) => build.append(self.enter(kustomization)?),
                None if paths::is_yaml(path) => build.append(self.enter_manifest(file)),
                _ => {}
            }
        }
        Ok(build)
    }

    /// The kustomizations, charts and manifests that tools have entered since the last call.
    pub fn take_entered(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.entered)
    }

    /// Says that a file, or a folder with its final slash, is not deployed from here.
    pub fn switch_off(&mut self, path: String) {
        self.switched_off.insert(path);
    }

    pub fn is_switched_off(&self, file: usize) -> bool {
        let path = self.repository.path(file);
        std::iter::once(path).chain(folders_above(path)).any(|path| self.switched_off.contains(path))
    }

    /// Finds the entries that a kustomization has put in comments.
    pub(super) fn switch_off_comments(&mut self, file: usize) {
        let repository: &Repository<'t> = self.repository;
        for line in repository.file(file).text.lines().filter(|line| line.contains('#')) {
            let entry = line.split_once('#').filter(|(before, _)| before.trim_matches([' ', '-']).is_empty());
            let Some((before, comment)) = entry else { continue };
            let comment = comment.trim_start_matches(['#', ' ']);
            let Some(item) = comment.strip_prefix("- ").or(before.contains('-').then_some(comment)) else { continue };
            let relative = item.split(" #").next().unwrap_or("").trim().trim_matches(['"', '\'']);
            let path = paths::join(repository.folder(file), relative);
            let folder = paths::join_folder("", &path);
            if !repository.path(file).starts_with(&folder) {
                self.switched_off.extend([path, folder]);
            }
        }
    }
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != ".."
}
