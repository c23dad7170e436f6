//! Paths as mere names with slashes between them.

use crate::source::folder_of;

/// The path that `relative` names from `folder`, with no `.`, no final slash, and `..` only at its start.
pub fn join(folder: &str, relative: &str) -> String {
    let base = if relative.starts_with('/') { "" } else { folder };
    let mut parts: Vec<&str> = Vec::new();
    for part in base.split('/').chain(relative.split('/')).filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    let root = if base.starts_with('/') || relative.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// The same for a folder, with its final slash; empty at the top.
pub fn join_folder(folder: &str, relative: &str) -> String {
    let path = join(folder, relative);
    if path.is_empty() || path.ends_with('/') { path } else { path + "/" }
}

pub fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// Nearest first, each with its final slash, down to the empty top.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| folder.strip_suffix('/').map(folder_of))
}

/// The last name of a folder, with or without its final slash.
pub fn folder_name(folder: &str) -> &str {
    file_name(folder.trim_end_matches('/'))
}

/// A file's name without its last extension.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
