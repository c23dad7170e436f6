//! The repository's inventories, each with the plays that are run on it.

use super::files::{self, Part};
use super::playbooks::{self, Play};
use netvet_base::limits::Exceeded;
use netvet_base::order::in_key_order;
use netvet_base::source::{Cause, Field};
use netvet_deploy::inventory::Role;
use netvet_deploy::inventory::{Inventory, Unread};
use netvet_deploy::{Repository, Resolution};
use std::borrow::Cow;
use std::collections::HashMap;

pub struct Source<'t> {
    /// The list of hosts, or else what stands for it.
    pub file: usize,
    pub inventory: Inventory<'t>,
    pub plays: Vec<Play<'t>>,
    /// False for the stand-in of an inventory that is out of sight.
    pub has_files: bool,
    /// False for any other file in INI's form, and for variables that belong to playbooks.
    pub is_usable: bool,
}

pub struct Sources<'t> {
    pub all: Vec<Source<'t>>,
    /// The files of `group_vars` and `host_vars`, by the folder that those are in.
    variables: HashMap<&'t str, Vec<(Role<'t>, Field<'t>)>>,
}

impl Source<'_> {
    pub fn has_hosts(&self) -> bool {
        !self.inventory.hosts.is_empty()
    }
}

impl<'t> Sources<'t> {
    pub fn find(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<Sources<'t>, Exceeded> {
        let mut by_folder: HashMap<&str, Vec<Part<'t>>> = HashMap::new();
        for part in repository.all().filter_map(|file| files::part(repository, file)) {
            if part.role != Role::Hosts {
                resolution.claim(part.file);
            } else if files::is_template(&part, repository) {
                resolution.claim(part.file);
                continue;
            }
            by_folder.entry(part.folder).or_default().push(part);
        }
        let mut sources = Sources { all: Vec::new(), variables: HashMap::new() };
        for (folder, parts) in in_key_order(by_folder) {
            let (hosts, mut variables): (Vec<&Part<'t>>, Vec<_>) =
                parts.iter().partition(|part| part.role == Role::Hosts);
            files::keep_those_read(&mut variables, repository);
            // `ansible.cfg` and the like have no use for the variables.
            let takes_variables =
                |part: &Part<'t>| files::lists_hosts(part) || files::is_broken_inventory(part, repository);
            for &part in &hosts {
                let beside = if takes_variables(part) { &variables[..] } else { &[] };
                sources.all.push(source(repository, &[&[part], beside].concat())?);
            }
            if !variables.is_empty() && !hosts.iter().any(|part| takes_variables(part)) {
                sources.all.push(source(repository, &variables)?);
            }
            sources.variables.insert(folder, layers(&variables));
        }
        Ok(sources)
    }

    /// Gives a playbook's plays to the nearest inventories that have hosts for them.
    pub fn assign(&mut self, repository: &Repository<'t>, file: usize, plays: Vec<Play<'t>>) -> Result<(), Exceeded> {
        let folder = repository.folder(file);
        let patterns: Vec<_> = plays.iter().map(|play| playbooks::pattern(&play.value.key("hosts"))).collect();
        let has_hosts_for = |source: &Source<'t>| {
            let is_open = |pattern: &[String]| pattern.iter().any(|part| part == "localhost" || part.contains("{{"));
            patterns.iter().all(|pattern| is_open(pattern))
                || patterns.iter().any(|pattern| !playbooks::select(&source.inventory, pattern).is_empty())
        };
        let is_beside_playbook = |source: &Source<'t>| !source.has_hosts() && source.inventory.folder == folder;
        let rank = |source: &Source<'t>| {
            let fits = source.is_usable && (!source.has_hosts() || has_hosts_for(source));
            let shared = playbooks::nearness(folder, source.inventory.folder)?;
            fits.then_some((source.has_files && !is_beside_playbook(source), shared, source.has_hosts()))
        };
        let ranks: Vec<_> = self.all.iter().map(rank).collect();
        let Some(best) = ranks.iter().max().copied().flatten() else {
            let mut inventory = Inventory::new(&[], whole_file(repository, file))?;
            inventory.folder = folder;
            self.all.push(Source { file, inventory, plays, has_files: false, is_usable: true });
            return Ok(());
        };
        for (source, rank) in self.all.iter_mut().zip(ranks) {
            if rank == Some(best) {
                source.plays.extend(plays.iter().cloned());
            } else if is_beside_playbook(source) && source.plays.is_empty() {
                source.is_usable = false;
            }
        }
        Ok(())
    }

    /// The inventory with the variables that lie beside a playbook.
    pub fn as_seen_from<'s>(&self, source: &'s Source<'t>, folder: &str) -> Result<Cow<'s, Inventory<'t>>, Exceeded> {
        let mut inventory = Cow::Borrowed(&source.inventory);
        if let Some(layers) = self.variables.get(folder).filter(|_| folder != inventory.folder || !source.has_files) {
            inventory.to_mut().add(layers)?;
        }
        Ok(inventory)
    }
}

fn whole_file<'t>(repository: &Repository<'t>, file: usize) -> Field<'t> {
    repository.text(file).as_written().expect("a file's text is written")
}

fn source<'t>(repository: &Repository<'t>, parts: &[&Part<'t>]) -> Result<Source<'t>, Exceeded> {
    let file = parts[0].file;
    let root =
        parts.iter().find_map(|part| part.documents.first().copied()).unwrap_or_else(|| whole_file(repository, file));
    let in_file = |exceeded: Exceeded| exceeded.in_file(repository.path(file));
    let mut inventory = Inventory::new(&layers(parts), root).map_err(in_file)?;
    inventory.folder = parts[0].folder;
    for part in parts {
        if let Some(error) = &part.error {
            let (file, text) = (part.file, repository.file(part.file).text.as_str());
            inventory.unread.push(Unread { file, text, error: error.clone(), is_variables: part.role != Role::Hosts });
            inventory.partial.get_or_insert_with(|| Cause::Invalid.at(whole_file(repository, file).place()));
        }
    }
    let is_usable = parts[0].role != Role::Hosts || files::lists_hosts(parts[0]);
    Ok(Source { file, inventory, plays: Vec::new(), has_files: true, is_usable })
}

fn layers<'t>(parts: &[&Part<'t>]) -> Vec<(Role<'t>, Field<'t>)> {
    let mut layers = Vec::new();
    for part in parts {
        for (index, &document) in part.documents.iter().enumerate() {
            // Documents pasted after the hosts are their variables.
            let is_pasted = index > 0 && part.role == Role::Hosts;
            layers.push((if is_pasted { Role::GroupVars("all") } else { part.role }, document));
        }
    }
    layers
}
