//! The `clusters` option: which paths make which cluster.

use super::Error;
use super::root::Root;
use netvet_base::finding::{Draft, Findings, Severity};
use netvet_base::glob::Glob;
use netvet_base::order::distinct_in_order;
use netvet_base::paths::{is_called_a_patch, join, join_folder};
use netvet_base::source::Place;
use netvet_checks::plan::Chosen;
use netvet_checks::rules::UNCHECKED_VALUE;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct ClusterPaths {
    patterns: BTreeMap<String, Vec<String>>,
    pub root: Root,
}

impl ClusterPaths {
    pub fn new(patterns: BTreeMap<String, Vec<String>>, root: Root) -> Result<ClusterPaths, Error> {
        for (name, paths) in &patterns {
            if paths.is_empty() || paths.iter().any(String::is_empty) {
                return Err(Error::bad_arguments(format!("cluster `{name}` needs a path, such as `.`")));
            }
            if let Some(path) = paths.iter().find(|path| path.contains("**/")) {
                return Err(Error::bad_arguments(format!("in `{path}`, write one `*` for each folder")));
            }
        }
        Ok(ClusterPaths { patterns, root })
    }

    /// The clusters, each with those of the files that it lists.
    pub fn among(&self, paths: &[String]) -> Vec<Chosen> {
        let chosen = |(name, patterns): (&String, &Vec<String>)| {
            let patterns: Vec<Vec<Glob>> = patterns.iter().map(|pattern| globs(pattern)).collect();
            let is_listed = |&file: &usize| {
                let path = self.root.path_to(&paths[file]);
                patterns.iter().any(|pattern| covers(pattern, &path))
            };
            Chosen { name: name.clone(), files: (0..paths.len()).filter(is_listed).collect() }
        };
        self.patterns.iter().map(chosen).collect()
    }

    /// The files that are called patches, and that a pattern names down to the very name that calls them so.
    pub fn listed_despite_their_names(&self, paths: &[String]) -> Vec<usize> {
        let patterns: Vec<Vec<Glob>> = self.patterns.values().flatten().map(|pattern| globs(pattern)).collect();
        let is_listed = |path: &str| {
            let path = self.root.path_to(path);
            let names_it = |pattern: &Vec<Glob>| {
                let named = path.split('/').take(pattern.len()).collect::<Vec<_>>().join("/");
                covers(pattern, &path) && (named == path || is_called_a_patch(&join_folder("", &named)))
            };
            patterns.iter().any(names_it)
        };
        (0..paths.len())
            .filter(|&file| !patterns.is_empty() && is_called_a_patch(&paths[file]) && is_listed(&paths[file]))
            .collect()
    }

    /// A finding for each pattern that lies in one of the `searched` folders, and matches no file.
    pub fn unmatched(&self, paths: &[String], searched: &[String]) -> Vec<Draft> {
        let mut findings = Findings::default();
        for (name, patterns) in &self.patterns {
            for pattern in patterns {
                let is_in_sight = searched.iter().any(|folder| join_folder("", pattern).starts_with(folder));
                let globs = globs(pattern);
                if is_in_sight && !paths.iter().any(|path| covers(&globs, &self.root.path_to(path))) {
                    let message =
                        format!("`clusters` lists `{pattern}` for {name}, and no file that netvet reads is there");
                    findings.add(&UNCHECKED_VALUE, &Place::nowhere(), message).severity(Severity::Warning);
                }
            }
        }
        findings.drafts
    }

    /// Paths of the input as the option would write them, each once.
    pub fn written<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Vec<String> {
        let paths = distinct_in_order(paths.into_iter().map(|path| self.root.path_to(path)));
        paths.into_iter().filter(|path| !path.is_empty()).collect()
    }
}

/// One glob for each name in the path. The root has none.
fn globs(pattern: &str) -> Vec<Glob> {
    join("", pattern).split_terminator('/').map(Glob::of_wildcards).collect()
}

/// Whether the pattern names the path, or a folder above it.
fn covers(pattern: &[Glob], path: &str) -> bool {
    let mut parts = path.split('/');
    pattern.iter().all(|glob| parts.next().is_some_and(|part| glob.matches(part)))
}
