//! Which files are patches. What a patch leaves out is in its base, so it is neither missing nor a default.

use crate::source::yaml::{self, Parser};
use crate::source::{File, folder_of, scan};
use std::collections::HashSet;

/// The paths that some kustomization applies as patches.
pub struct Patches(HashSet<String>);

impl Patches {
    pub fn new(files: &[File], paths: &[String]) -> Patches {
        let mut patches = HashSet::new();
        for (file, path) in files.iter().zip(paths) {
            let folder = folder_of(path);
            if !path[folder.len()..].starts_with("kustomization.") {
                continue;
            }
            for tree in yaml::read_all(Parser::new(&file.text, 0..file.text.len(), false)).0 {
                for patch in ["patches", "patchesStrategicMerge"].iter().flat_map(|key| tree.root().key(key).items()) {
                    let (mut base, mut relative) = (folder, patch.get("path").or(patch).str().trim_start_matches("./"));
                    while let Some(rest) = relative.strip_prefix("../") {
                        (base, relative) = (folder_of(base.trim_end_matches('/')), rest);
                    }
                    patches.insert([base, relative].concat());
                }
            }
        }
        Patches(patches)
    }

    /// A kustomization names it, or its own or its folder's name says so.
    pub fn has(&self, path: &str) -> bool {
        self.0.contains(path) || path.rsplit('/').take(2).any(|part| scan::contains(part, "patch"))
    }
}
