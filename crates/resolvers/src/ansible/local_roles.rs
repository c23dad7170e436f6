//! The roles that lie in the repository.

use netvet_base::paths;
use netvet_deploy::Repository;
use std::collections::{BTreeMap, BTreeSet};

/// Their folders, each with its final slash, by the folder's name.
#[derive(Default)]
pub struct LocalRoles<'t>(BTreeMap<&'t str, BTreeSet<&'t str>>);

impl<'t> LocalRoles<'t> {
    pub fn find(repository: &Repository<'t>) -> LocalRoles<'t> {
        let mut roles = LocalRoles::default();
        for folder in repository.all().filter_map(|file| role_of(repository.path(file))) {
            roles.0.entry(paths::file_name(folder.trim_end_matches('/'))).or_default().insert(folder);
        }
        roles
    }

    pub fn folders(&self) -> impl Iterator<Item = &'t str> {
        self.0.values().flatten().copied()
    }

    /// The folders that a play may mean by this name. A role of a collection goes by its last part.
    pub fn named(&self, name: &str) -> Vec<&'t str> {
        let name = name.trim_start_matches(['.', '/']).trim_end_matches('/');
        let is_of_collection = name.matches('.').count() == 2 && !name.contains('/');
        let name = if is_of_collection { name.rsplit('.').next().unwrap_or(name) } else { name };
        let ending = format!("/{name}/");
        let folders = self.0.get(paths::file_name(name)).into_iter().flatten().copied();
        folders.filter(|folder| folder.ends_with(&ending) || **folder == ending[1..]).collect()
    }
}

/// The folder of the role that a file shows to be one.
fn role_of(path: &str) -> Option<&str> {
    ["/tasks/", "/defaults/", "/meta/"].iter().find_map(|kind| Some(&path[..path.rfind(kind)? + 1]))
}
