//! The names that Ansible, and those who use it, give to files and folders.

use super::folders::file_name;
use super::language::Language;
use crate::source::{folder_of, words};

pub const VARIABLE_FOLDERS: [&str; 2] = ["group_vars", "host_vars"];

const INVENTORY_WORDS: [&str; 4] = ["hosts", "inventory", "inventories", "inv"];

/// Folders that hold one kind of a project's files, and so lie beside those of its other kinds.
const PROJECT_FOLDERS: &[&str] =
    &["inventory", "inventories", "hosts", "environments", "envs", "env", "playbooks", "playbook", "plays", "ansible"];

pub fn is_ansible_project_folder(name: &str) -> bool {
    PROJECT_FOLDERS.contains(&name)
}

/// Molecule's playbooks run a role on machines that it makes for a test.
pub fn is_molecule_scenario(path: &str) -> bool {
    folder_of(path).split('/').any(|folder| folder == "molecule")
}

pub fn is_among_variables(path: &str) -> bool {
    folder_of(path).split('/').any(|folder| VARIABLE_FOLDERS.contains(&folder))
}

/// For a file whose extension does not say what it is: whether its path says that it may list hosts.
pub fn is_called_an_inventory(path: &str) -> bool {
    let name = file_name(path);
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

/// Whether its name says that it lists hosts, whatever its text.
pub fn is_surely_an_inventory(path: &str) -> bool {
    words(file_name(path)).iter().any(|word| word == "hosts" || word == "inventory")
}

/// The name that tells an inventory from the repository's others: its file's, or that of the nearest folder.
pub fn inventory_name(path: &str) -> Option<&str> {
    let is_telling = |name: &&str| {
        !INVENTORY_WORDS.contains(name) && !["ansible", "ini", "yml", "yaml", "json", "cfg"].contains(name)
    };
    file_name(path).split('.').find(is_telling).or_else(|| folder_of(path).rsplit_terminator('/').find(is_telling))
}
