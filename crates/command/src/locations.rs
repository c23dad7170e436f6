//! Paths as the user gives them. `std::path` will not do, since in WebAssembly it knows nothing of Windows.

use netvet_base::paths::{folders_above, join, join_folder};

/// Absolute, with its final slash.
pub struct WorkingFolder(String);

impl WorkingFolder {
    pub fn new(folder: &str) -> WorkingFolder {
        WorkingFolder(join_folder("", folder))
    }

    pub fn path(&self) -> &str {
        &self.0
    }

    /// What a report calls the path: with forward slashes, and no needless part. The working folder is empty.
    pub fn name_of(&self, path: &str) -> String {
        if has_drive(&self.0) { join("", &path.replace('\\', "/")) } else { join("", path) }
    }

    pub fn absolute(&self, path: &str) -> String {
        let name = self.name_of(path);
        if is_absolute(&name) { name } else { join(&self.0, &name) }
    }

    /// With its final slash.
    pub fn absolute_folder(&self, folder: &str) -> String {
        join_folder("", &self.absolute(folder))
    }

    /// The way from here to an absolute path.
    pub fn relative(&self, absolute: &str) -> String {
        let shared = ancestors(&self.0).enumerate().find(|(_, folder)| absolute.starts_with(folder));
        shared.map_or_else(|| absolute.into(), |(up, folder)| "../".repeat(up) + &absolute[folder.len()..])
    }

    /// CI systems match paths against the checkout, which is where the command runs.
    pub fn checkout_path(&self, name: &str) -> String {
        self.absolute(name).strip_prefix(&self.0).unwrap_or(name).into()
    }
}

fn has_drive(path: &str) -> bool {
    path.get(1..3) == Some(":/")
}

pub fn is_absolute(name: &str) -> bool {
    name.starts_with('/') || has_drive(name)
}

/// An absolute folder and each above it, nearest first, with their final slashes.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    folders_above(folder).filter(|folder| !folder.is_empty())
}

/// Whether `path` is `outer` or lies under it. Both are absolute.
pub fn contains(outer: &str, path: &str) -> bool {
    path.strip_prefix(outer.trim_end_matches('/')).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
