//! Stored paths start at a project's root, wherever the files are named from.

use netvet_base::paths::{Paths, join, join_folder};
use netvet_base::source::{File, Purpose};
use serde::Deserialize;

/// Two absolute folders, and what was looked at in them.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Root {
    /// Where the paths of `clusters` and `baseline` start.
    folder: String,
    /// Where the files' names start.
    names_from: String,
    /// The folders of which every file is given, named as the files are. The default is the one that holds them all.
    #[cfg_attr(feature = "typescript", ts(optional))]
    searched: Option<Vec<String>>,
}

impl Root {
    /// The folders that were searched whole, from the root, each with its final slash. Named files are no search.
    pub fn searched(&self, files: &[File], paths: &Paths<'_>) -> Vec<String> {
        let from_root = |folder: &str| {
            let root = join_folder("", &self.folder.replace('\\', "/"));
            let folder = join_folder("", &self.path_to(&folder.replace('\\', "/")));
            if root.starts_with(&folder) { String::new() } else { folder }
        };
        match &self.searched {
            Some(folders) => folders.iter().map(|folder| from_root(folder)).collect(),
            None if files.iter().all(|file| file.required || file.purpose != Purpose::Input) => Vec::new(),
            None if self.folder.is_empty() => vec![String::new()],
            None => vec![from_root(paths.top())],
        }
    }

    pub fn path_to(&self, name: &str) -> String {
        let has_drive = name.get(1..3) == Some(":/");
        let path = join(&if has_drive { String::new() } else { self.names_from.replace('\\', "/") }, name);
        let root = join_folder("", &self.folder.replace('\\', "/"));
        path.strip_prefix(&root).unwrap_or(&path).into()
    }
}
