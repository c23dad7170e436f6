//! Stored paths start at a project's root, wherever the files are named from.

use netvet_base::paths::{join, join_folder};
use serde::Deserialize;

/// Two absolute folders.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Root {
    /// Where the paths of `clusters` and `baseline` start.
    folder: String,
    /// Where the files' names start.
    names_from: String,
}

impl Root {
    pub fn path_to(&self, name: &str) -> String {
        let has_drive = name.get(1..3) == Some(":/");
        let path = join(&if has_drive { String::new() } else { self.names_from.replace('\\', "/") }, name);
        let root = join_folder("", &self.folder.replace('\\', "/"));
        path.strip_prefix(&root).unwrap_or(&path).into()
    }
}
