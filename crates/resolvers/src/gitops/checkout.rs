//! Where a path from a Git repository's root leads. That root may be a folder of the input, or lie above it.

use netvet_base::paths::{self, folders_above};
use netvet_deploy::Repository;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A path that an object gives.
pub struct Reference {
    pub file: usize,
    /// What the object calls the Git repository.
    pub source: String,
    pub path: String,
}

pub struct Checkout<'r, 't> {
    repository: &'r Repository<'t>,
    /// The folders between the root and the input, if the input is only a part of the repository.
    outside: Option<String>,
    /// The sources that have paths in the input, with the folders that those start from.
    roots: HashMap<String, BTreeSet<&'t str>>,
}

impl<'r, 't> Checkout<'r, 't> {
    pub fn new(repository: &'r Repository<'t>, references: &[Reference]) -> Checkout<'r, 't> {
        let mut checkout = Checkout { repository, outside: None, roots: HashMap::new() };
        let (mut inside, mut votes) = (0, BTreeMap::<String, usize>::new());
        for Reference { file, source, path } in references {
            let path = normal(path);
            if path.is_empty() {
                continue;
            }
            if let Some(root) = checkout.root_of(*file, &path) {
                checkout.roots.entry(source.clone()).or_default().insert(root);
                inside += 1;
            } else if let Some((at, _)) = path.match_indices('/').find(|(at, _)| checkout.exists(&path[at + 1..])) {
                *votes.entry(path[..=at].into()).or_default() += 1;
            }
        }
        let likeliest = votes.into_iter().max_by_key(|&(_, count)| count);
        checkout.outside = likeliest.filter(|&(_, count)| count > inside).map(|(outside, _)| outside);
        checkout
    }

    /// The file or folder that an object in `file` means, with no final slash. `None` if it is not in the input.
    pub fn locate(&self, file: usize, source: &str, path: &str) -> Option<String> {
        let path = normal(path);
        if let Some(outside) = &self.outside {
            let within = format!("{path}/").strip_prefix(outside.as_str()).map(normal);
            return within.filter(|within| self.exists(within));
        }
        // Every repository has a root, so only its other paths tell whether the source is this one.
        let root = match self.roots.get(source) {
            Some(roots) if path.is_empty() => {
                *roots.iter().rfind(|root| self.repository.path(file).starts_with(**root))?
            }
            None if path.is_empty() => return None,
            _ => self.root_of(file, &path)?,
        };
        Some(paths::join(root, &path))
    }

    pub fn folder(&self, file: usize, source: &str, path: &str) -> Option<String> {
        self.locate(file, source, path).map(|path| paths::join_folder("", &path))
    }

    /// Whether the input would hold this path if it existed: its source is this repository, as the caller may know,
    /// and it lies in the part that was given.
    pub fn should_hold(&self, file: usize, source: &str, path: &str, is_this_repository: bool) -> bool {
        let (repository, path) = (self.repository, normal(path));
        if let Some(outside) = &self.outside {
            return is_this_repository && path.starts_with(outside);
        }
        let is_inside = |root: &str| paths::join(root, &path).starts_with(repository.top());
        match self.roots.get(source) {
            Some(roots) => roots.iter().any(|root| repository.path(file).starts_with(root) && is_inside(root)),
            // With no other path to go by, the input is a whole repository only if it has more than this file's folder.
            None => is_this_repository && !repository.top().starts_with(repository.folder(file)),
        }
    }

    /// The root of a source that is known to be this repository.
    pub fn local_root(&self, file: usize, source: &str) -> Option<String> {
        let top = || Some(self.repository.top().into());
        if self.outside.is_some() { None } else { self.folder(file, source, "").or_else(top) }
    }

    /// The outermost folder above the file from which the path leads somewhere.
    fn root_of(&self, file: usize, path: &str) -> Option<&'t str> {
        let above: Vec<_> = folders_above(self.repository.path(file)).collect();
        above.into_iter().rfind(|root| self.exists(&paths::join(root, path)))
    }

    fn exists(&self, path: &str) -> bool {
        self.repository.find(path).is_some() || self.repository.under(&paths::join_folder("", path)).next().is_some()
    }
}

fn normal(path: &str) -> String {
    paths::join("", path.trim_start_matches('/'))
}
