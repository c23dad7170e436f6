//! The `clusters` option: which paths make which cluster.

use super::Error;
use super::root::Root;
use netvet_base::paths::join;
use netvet_checks::plan::Chosen;
use std::collections::{BTreeMap, BTreeSet};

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
            let patterns: Vec<String> = patterns.iter().map(|pattern| join("", pattern)).collect();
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
        let paths: BTreeSet<String> = paths.into_iter().map(|path| self.root.path_to(path)).collect();
        paths.into_iter().filter(|path| !path.is_empty()).collect()
    }
}

/// Whether the pattern names the path, or a folder above it.
fn covers(pattern: &str, path: &str) -> bool {
    let mut parts = path.split('/');
    pattern.is_empty() || pattern.split('/').all(|wanted| parts.next().is_some_and(|part| matches(wanted, part)))
}

fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between.and_then(|left| middle.split('*').try_fold(left, |left, piece| Some(left.split_once(piece)?.1))).is_some()
}
