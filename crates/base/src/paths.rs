//! What paths say: which are worth opening, and where a relative one leads. Every door asks here.

pub use crate::source::words;
use crate::source::{Language, folder_of};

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
    if is_among_variables(path) {
        return !is_leftover(&name);
    }
    if is_terraform(&name) || carrier(path).is_some() || is_called_an_inventory(path) {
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

pub const VARIABLE_FOLDERS: [&str; 2] = ["group_vars", "host_vars"];

pub const INVENTORY_WORDS: [&str; 4] = ["hosts", "inventory", "inventories", "inv"];

pub fn is_among_variables(path: &str) -> bool {
    folder_of(path).split('/').any(|folder| VARIABLE_FOLDERS.contains(&folder))
}

/// For a file whose extension does not say what it is: whether its path says that it may list hosts.
pub fn is_called_an_inventory(path: &str) -> bool {
    let name = &path[folder_of(path).len()..];
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let speaks_of_hosts = |name: &str| words(name).iter().any(|word| INVENTORY_WORDS.contains(&word.as_str()));
    match extension {
        "inv" | "inventory" | "hosts" => true,
        "cfg" | "txt" => speaks_of_hosts(stem),
        "" if ["production", "staging", "nodes", "servers"].contains(&stem) => true,
        "" => {
            !stem.starts_with(char::is_uppercase)
                && path.rsplit('/').take(3).any(|part| speaks_of_hosts(part) || part == "ansible")
        }
        _ => ["hosts", "inventory"].contains(&stem) && Language::of(name, "") == Language::Unknown && extension != "md",
    }
}

/// Ansible passes over hidden files, and what editors and merges leave behind.
pub fn is_leftover(name: &str) -> bool {
    name.starts_with('.') || ["~", ".bak", ".orig", ".rej", ".swp", ".md"].iter().any(|end| name.ends_with(end))
}

/// A kind of file that holds commands.
#[derive(Clone, Copy, PartialEq)]
pub enum Carrier {
    Script,
    Unit,
    Environment,
    CloudInit,
    Taskfile,
    Makefile,
    Vagrantfile,
}

/// What a path says that its file is.
pub fn carrier(path: &str) -> Option<Carrier> {
    let name = without_template_extension(file_name(path));
    let folder = path.rsplit('/').nth(1).unwrap_or("");
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    Some(match extension {
        "sh" | "bash" => Carrier::Script,
        "service" => Carrier::Unit,
        "conf" if folder.ends_with(".service.d") => Carrier::Unit,
        "env" | "envrc" => Carrier::Environment,
        "" if matches!(folder, "default" | "sysconfig") || path.ends_with("etc/environment") => Carrier::Environment,
        "" if matches!(stem, "user-data" | "userdata" | "cloud-init" | "cloud-config") => Carrier::CloudInit,
        "yml" | "yaml" if stem.to_ascii_lowercase().starts_with("taskfile") || path.contains(".taskfiles/") => {
            Carrier::Taskfile
        }
        "mk" => Carrier::Makefile,
        "" if matches!(stem, "Makefile" | "makefile" | "GNUmakefile") => Carrier::Makefile,
        "" if stem.eq_ignore_ascii_case("Vagrantfile") => Carrier::Vagrantfile,
        _ => return None,
    })
}

pub fn file_name(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// Other tools' files.
const OTHER_HCL_ENDINGS: [&str; 7] =
    [".lock.hcl", ".nomad.hcl", ".pkr.hcl", ".pkrvars.hcl", ".tflint.hcl", ".tftest.hcl", ".tofutest.hcl"];

/// A unit may include or read a file of any name.
pub fn is_terragrunt(name: &str) -> bool {
    name.ends_with(".hcl") && !OTHER_HCL_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Whether a file of this name is Terraform's or Terragrunt's.
pub fn is_terraform(name: &str) -> bool {
    [".tf", ".tofu", ".tfvars"].iter().any(|extension| name.ends_with(extension)) || is_terragrunt(name)
}
