//! The `clusters` option: which paths make which cluster.

use super::Error;
use super::root::Root;
use netvet_base::glob::Glob;
use netvet_base::order::distinct_in_order;
use netvet_base::paths::join;
use netvet_checks::plan::Chosen;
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
