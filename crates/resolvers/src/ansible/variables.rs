//! The variables that a task sees, in Ansible's order of precedence.

use super::jinja::Missing;
use netvet_base::paths;
use netvet_base::source::{Field, Place, Value};
use netvet_deploy::Repository;
use netvet_deploy::inventory::Inventory;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Host {
    Listed(usize),
    /// The machine that Ansible runs on.
    Local,
    /// Any host of these groups, where the list of hosts is out of sight.
    Unlisted(Vec<String>),
}

/// What a host has been given by tasks so far.
#[derive(Default)]
pub struct Facts<'t> {
    /// `None` for one that cannot be known.
    pub set: BTreeMap<String, Option<Value<'t>>>,
    pub included: Vec<Value<'t>>,
}

/// The layers that a play, its roles and its tasks add. In each list the last counts most.
#[derive(Clone, Default)]
pub struct Layers<'t> {
    pub defaults: Vec<Value<'t>>,
    pub vars: Vec<Value<'t>>,
    pub parameters: Vec<Value<'t>>,
    /// The items of the loops in hand, by name.
    pub items: Vec<(String, Value<'t>)>,
    /// Where files are looked for.
    pub playbook_folder: &'t str,
    pub role_folder: Option<&'t str>,
    pub task_folder: &'t str,
    /// A file of variables is out of sight, so one that is missing may well be set.
    pub is_partial: bool,
}

pub struct Variables<'r, 't> {
    pub repository: &'r Repository<'t>,
    pub inventory: Inventory<'t>,
    pub host: Host,
    pub layers: Layers<'t>,
    pub facts: BTreeMap<Host, Facts<'t>>,
    /// What Vagrant passes on the command line, which beats all else.
    pub extra: Value<'t>,
    /// The templates that look-ups have filled in.
    pub used: RefCell<BTreeSet<usize>>,
    groups: OnceCell<Value<'t>>,
}

impl<'r, 't> Variables<'r, 't> {
    pub fn new(repository: &'r Repository<'t>, inventory: Inventory<'t>) -> Self {
        let (layers, facts, extra, used, groups) = Default::default();
        Variables { repository, inventory, host: Host::Local, layers, facts, extra, used, groups }
    }

    /// A variable, and whether its templates are filled in already. Of another host, a play's variables are not seen.
    pub fn get(&self, host: &Host, name: &str) -> Result<(Value<'t>, bool), Missing> {
        let of_play = |layers: &[Value<'t>]| if *host == self.host { last_with(layers, name) } else { None };
        if let Some((_, item)) = self.layers.items.iter().rfind(|(own, _)| own == name) {
            return Ok((item.clone(), true));
        }
        if let Some(value) = self.magic(host, name) {
            return Ok((value?, true));
        }
        if self.extra.key(name).is_present() {
            return Ok((self.extra.key(name), true));
        }
        if let Some(parameter) = of_play(&self.layers.parameters) {
            return Ok((parameter, false));
        }
        let facts = self.facts.get(host);
        if let Some(fact) = facts.and_then(|facts| facts.set.get(name)) {
            return Ok((fact.clone().ok_or(Missing::Unknown)?, true));
        }
        let written =
            match facts.and_then(|facts| last_with(&facts.included, name)).or_else(|| of_play(&self.layers.vars)) {
                Some(value) => Some(value),
                None => self.of_inventory(host, name)?.or_else(|| of_play(&self.layers.defaults)),
            };
        match (written, host) {
            (Some(value), _) => Ok((value, false)),
            (None, Host::Listed(index)) if name == "ansible_host" => Ok((self.inventory.hosts[*index].name(), true)),
            _ if name.starts_with("ansible_") || self.layers.is_partial || self.inventory.is_partial => {
                Err(Missing::Unknown)
            }
            _ => Err(Missing::Undefined),
        }
    }

    fn of_inventory(&self, host: &Host, name: &str) -> Result<Option<Value<'t>>, Missing> {
        let find = |layers: &[Field<'t>]| {
            layers.iter().map(|layer| layer.key(name)).filter(|field| field.is_present()).collect::<Vec<_>>()
        };
        let found = match host {
            Host::Listed(index) => find(&self.inventory.layers_of(&self.inventory.hosts[*index])),
            Host::Local => find(&self.inventory.layers_of_groups(&["all"])),
            Host::Unlisted(groups) => {
                match (find(&self.inventory.layers_of_groups(groups)), find(&self.inventory.layers)) {
                    // Nobody knows which further groups it is in, so a variable counts only if one alone sets it.
                    (own, anywhere) if own.is_empty() && anywhere.len() > 1 => return Err(Missing::Unknown),
                    (own, anywhere) => [own, anywhere].concat(),
                }
            }
        };
        Ok(found.first().map(|&field| self.python_literal(field).unwrap_or(field.into())))
    }

    /// In an INI file, a list or a dictionary is written as Python writes it, which YAML reads too.
    fn python_literal(&self, field: Field<'t>) -> Option<Value<'t>> {
        let text = field.text().filter(|text| !field.is_unquoted() && !text.is_in_quotes() && !text.contains('\n'))?;
        if !text.starts_with('[') && !text.starts_with("{'") && !text.starts_with("{\"") {
            return None;
        }
        Some(self.repository.documents_in(&field.into()).ok()?.documents.pop()?.value)
    }

    /// The variables that Ansible itself sets.
    fn magic(&self, host: &Host, name: &str) -> Option<Result<Value<'t>, Missing>> {
        let folder = |folder: &str| Value::computed(&format!("/{folder}."), Place::nowhere());
        let listed = if let Host::Listed(index) = host { Some(&self.inventory.hosts[*index]) } else { None };
        let value = match name {
            "inventory_hostname" => listed.map(|host| host.name()),
            "group_names" => listed.map(|host| {
                let names =
                    self.inventory.groups_of(host).into_iter().map(|name| Value::computed(name, host.name().place()));
                Value::list(host.name().place(), names)
            }),
            "groups" if !self.inventory.hosts.is_empty() => Some(self.groups.get_or_init(|| self.all_groups()).clone()),
            "playbook_dir" => Some(folder(self.layers.playbook_folder)),
            "inventory_dir" => Some(folder(self.inventory.folder)),
            "role_path" => self.layers.role_folder.map(folder),
            "groups" | "hostvars" | "vars" | "omit" | "play_hosts" | "inventory_hostname_short" => None,
            _ => return None,
        };
        Some(value.ok_or(Missing::Unknown))
    }

    fn all_groups(&self) -> Value<'t> {
        let place = self.inventory.root.place();
        let hosts = |name| {
            Value::list(
                place.clone(),
                self.inventory.members(name).into_iter().map(|index| self.inventory.hosts[index].name()),
            )
        };
        Value::map(place.clone(), self.inventory.group_names().map(|name| (name, hosts(name))))
    }

    /// The file that a task means, where `kind` is the role's folder for such files.
    pub fn find(&self, kind: &str, path: &str) -> Option<usize> {
        if let Some(from_top) = path.strip_prefix('/') {
            return self.repository.find(&paths::join("", from_top));
        }
        let Layers { role_folder, task_folder, playbook_folder, .. } = self.layers;
        let own = (kind == "tasks").then_some(task_folder);
        let folders = own.into_iter().chain(role_folder).chain([task_folder, playbook_folder]);
        let candidates =
            folders.flat_map(|folder| [paths::join(&format!("{folder}{kind}/"), path), paths::join(folder, path)]);
        candidates.into_iter().find_map(|candidate| self.repository.find(&candidate))
    }
}

fn last_with<'t>(layers: &[Value<'t>], name: &str) -> Option<Value<'t>> {
    layers.iter().rev().map(|layer| layer.key(name)).find(Value::is_present)
}
