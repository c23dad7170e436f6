//! What paths say: which are worth opening, and where a relative one leads. Every door asks here.

use super::{ansible, shell, terraform};
use crate::source::folder_of;
pub use crate::source::words;

const CLOSED_FOLDERS: [&str; 4] = [".git", ".terraform", ".terragrunt-cache", "node_modules"];
const TEMPLATE_EXTENSIONS: [&str; 8] = ["j2", "jinja", "jinja2", "tmpl", "gotmpl", "tpl", "tftpl", "template"];
const EXTENSIONS: [&str; 7] = ["yaml", "yml", "json", "ini", "env", "properties", "conf"];
const NAMES: [&str; 3] = ["hosts", "inventory", "kustomization"];
const SETTINGS: &str = ".netvet.yaml";

/// Whether a file could hold anything for netvet. A path that ends in a slash is a folder.
pub fn is_worth_opening(path: &str) -> bool {
    let folder = folder_of(path);
    let name = path[folder.len()..].to_ascii_lowercase();
    if name.is_empty() {
        return !CLOSED_FOLDERS.contains(&folder.trim_end_matches('/').rsplit('/').next().unwrap_or(""));
    }
    if ansible::is_among_variables(path) {
        return !ansible::is_leftover(&name);
    }
    if terraform::is_called_ours(&name)
        || shell::carriers::of_path(path).is_some()
        || ansible::is_called_an_inventory(path)
    {
        return true;
    }
    // A chart's named templates, and a role's templates, whose names need not say what they become.
    if (name.starts_with('_') && name.ends_with(".tpl")) || name.ends_with(".j2") {
        return true;
    }
    let filled_in = without_template_extension(&name);
    let extension = filled_in.rsplit_once('.').map_or("", |(_, extension)| extension);
    name != SETTINGS && (EXTENSIONS.contains(&extension) || NAMES.contains(&filled_in))
}

/// The name that a template's output has: `config.yaml` for `config.yaml.j2`.
pub fn without_template_extension(name: &str) -> &str {
    let split = name.rsplit_once('.').filter(|(_, extension)| TEMPLATE_EXTENSIONS.contains(extension));
    split.map_or(name, |(stem, _)| stem)
}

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

/// For a file that no tool in sight applies: whether a whole word of its name or its folder's calls it a patch.
pub fn is_called_a_patch(path: &str) -> bool {
    path.rsplit('/').take(2).flat_map(words).any(|word| word == "patch" || word == "patches")
}

pub fn is_called_a_template(path: &str) -> bool {
    path.rsplit('/').take(1).flat_map(words).any(|word| ["template", "tmpl", "tpl"].contains(&word.as_str()))
}
