//! Ansible. An inventory is a set of files: its hosts, and the `group_vars` and `host_vars` beside them.

mod files;
mod inventory;
mod patterns;
mod scope;

pub use files::{VARIABLE_FOLDERS, is_among_variables, is_inventory, is_leftover};
pub use inventory::{Inventory, Playbook, Unread};
pub use scope::{Scope, reference};

use super::{Deployment, Repository, Resolution};
use crate::limits::Exceeded;
use crate::source::Field;
use files::{Part, Role};

use std::collections::BTreeMap;

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut by_folder: BTreeMap<&str, Vec<Part<'t>>> = BTreeMap::new();
    for part in repository.all().filter_map(|file| files::part(repository, file)) {
        by_folder.entry(part.folder).or_default().push(part);
    }
    for parts in by_folder.values() {
        let (hosts, variables): (Vec<&Part<'t>>, Vec<_>) = parts.iter().partition(|part| part.role == Role::Hosts);
        for part in &variables {
            resolution.claim(part.file);
        }
        for &part in &hosts {
            resolution.deployments.push(deployment(repository, &[&[part], &variables[..]].concat())?);
        }
        if hosts.is_empty() {
            resolution.deployments.push(deployment(repository, &variables)?);
        }
    }
    Ok(())
}

fn deployment<'t>(repository: &Repository<'t>, parts: &[&Part<'t>]) -> Result<Deployment<'t>, Exceeded> {
    let main = parts[0].file;
    let whole_file = || repository.text(main).as_written().expect("a file's text is written");
    let root = parts.iter().find_map(|part| part.documents.first().copied()).unwrap_or_else(whole_file);
    let mut inventory = Inventory::new(&layers(parts, |part| &part.documents), root)?;
    inventory.folder = parts[0].folder;
    if parts.iter().any(|part| !part.old.is_empty()) {
        let old = layers(parts, |part| if part.old.is_empty() { &part.documents } else { &part.old });
        inventory.old = Some(Box::new(Inventory::new(&old, root)?));
    }
    for part in parts {
        if let Some(error) = &part.error {
            let (file, text) = (part.file, repository.file(part.file).text.as_str());
            inventory.unread.push(Unread { file, text, error: error.clone(), is_variables: part.role != Role::Hosts });
            inventory.is_partial = true;
        }
        if let Some((error, text)) = part.old_error.clone().zip(repository.file(part.file).old.as_deref()) {
            inventory.unread_old.push(Unread { file: part.file, text, error, is_variables: part.role != Role::Hosts });
        }
    }
    Ok(Deployment { inventory: Some(inventory), ..Deployment::new("Ansible", main, Vec::new()) })
}

fn layers<'t>(
    parts: &[&Part<'t>],
    documents: for<'p> fn(&'p Part<'t>) -> &'p [Field<'t>],
) -> Vec<(Role<'t>, Field<'t>)> {
    let mut layers = Vec::new();
    for part in parts {
        for (index, &document) in documents(part).iter().enumerate() {
            // Documents pasted after the hosts are their variables.
            let is_pasted = index > 0 && part.role == Role::Hosts;
            layers.push((if is_pasted { Role::GroupVars("all") } else { part.role }, document));
        }
    }
    layers
}
