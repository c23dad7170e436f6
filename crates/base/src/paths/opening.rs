//! Which paths are worth opening. The core opens none itself, so every door asks here.

use super::ansible::{is_among_variables, is_called_an_inventory, is_leftover};
use super::folders::{file_name, folder_name};
use super::kind::{MICROK8S_RUNTIME, carrier, is_bicep, is_terraform, tfvars_stem};
use super::language::without_template_extension;

const CLOSED_FOLDERS: [&str; 4] = [".git", ".terraform", ".terragrunt-cache", "node_modules"];
const EXTENSIONS: [&str; 7] = ["yaml", "yml", "json", "ini", "env", "properties", "conf"];
const NAMES: [&str; 6] = [".fleetignore", ".helmignore", "hosts", "inventory", "kustomization", MICROK8S_RUNTIME];
const SETTINGS: &str = ".netvet.yaml";

/// Whether a file could hold anything for netvet. A path that ends in a slash is a folder.
pub fn is_worth_opening(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    if name.is_empty() {
        return !CLOSED_FOLDERS.contains(&folder_name(path));
    }
    if is_among_variables(path) {
        return !is_leftover(&name);
    }
    if is_terraform(&name) || is_bicep(&name) || carrier(path).is_some() || is_called_an_inventory(path) {
        return true;
    }
    // A chart's named templates, and a role's templates, whose names need not say what they become.
    if (name.starts_with('_') && name.ends_with(".tpl")) || name.ends_with(".j2") {
        return true;
    }
    // CloudFormation's.
    if name.split_once('.').is_some_and(|(_, extension)| ["template", "cfn"].contains(&extension)) {
        return true;
    }
    let filled_in = without_template_extension(&name);
    let extension = filled_in.rsplit_once('.').map_or("", |(_, extension)| extension);
    name != SETTINGS && (EXTENSIONS.contains(&extension) || NAMES.contains(&filled_in))
}

/// netvet's own.
pub fn is_settings(path: &str) -> bool {
    file_name(path) == SETTINGS
}

/// The stock `.gitignore` for Terraform names its variables, whether or not they are committed.
pub fn is_read_despite_gitignore(path: &str) -> bool {
    tfvars_stem(path).is_some()
}
