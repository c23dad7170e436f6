//! The variables that a task sees, in Ansible's order of precedence.

use crate::shell::Shell;
use netvet_base::jinja::{self, Jinja, Variable};
use netvet_base::paths;
use netvet_base::source::{Cause, Field, Place, Unknown, Value};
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
    /// Why a variable that is missing may well be set.
    pub partial: Option<Unknown>,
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
    used: RefCell<BTreeSet<usize>>,
    groups: OnceCell<Value<'t>>,
}

impl<'r, 't> Variables<'r, 't> {
    pub fn new(repository: &'r Repository<'t>, inventory: Inventory<'t>) -> Self {
        let (layers, facts, extra, used, groups) = Default::default();
        Variables { repository, inventory, host: Host::Local, layers, facts, extra, used, groups }
    }

    /// Evaluates something with these variables, at the shell's expense.
    pub fn evaluate<T>(&self, shell: &mut Shell<'_, 't>, evaluate: impl FnOnce(&mut Jinja<'_, 't>) -> T) -> T {
        let mut jinja = Jinja::new(self);
        let result = evaluate(&mut jinja);
        shell.spend(jinja.spent());
        shell.outcome.used.extend(self.used.take());
        result
    }

    /// Of another host than the one in hand, a play's variables are not seen.
    pub fn of_host(&self, host: &Host, name: &str) -> Result<Variable<'t>, Cause> {
        let of_play = |layers: &[Value<'t>]| if *host == self.host { last_with(layers, name) } else { None };
        if let Some((_, item)) = self.layers.items.iter().rfind(|(variable, _)| variable == name) {
            return Ok(Variable::Filled(item.clone()));
        }
        if let Some(value) = self.magic(host, name) {
            return Ok(Variable::Filled(value?));
        }
        if self.extra.key(name).is_present() {
            return Ok(Variable::Filled(self.extra.key(name)));
        }
        if let Some(parameter) = of_play(&self.layers.parameters) {
            return Ok(Variable::Written(parameter));
        }
        let facts = self.facts.get(host);
        if let Some(fact) = facts.and_then(|facts| facts.set.get(name)) {
            return Ok(Variable::Filled(fact.clone().ok_or(Cause::RunTime)?));
        }
        let written =
            match facts.and_then(|facts| last_with(&facts.included, name)).or_else(|| of_play(&self.layers.vars)) {
                Some(value) => Some(value),
                None => self.of_inventory(host, name)?.or_else(|| of_play(&self.layers.defaults)),
            };
        match (written, host) {
            (Some(value), _) => Ok(Variable::Written(value)),
            (None, Host::Listed(index)) if name == "ansible_host" => {
                Ok(Variable::Filled(self.inventory.hosts[*index].name()))
            }
            _ if name.starts_with("ansible_") => Err(Cause::RunTime),
            _ => Err(self.partial().map_or_else(|| Cause::Undefined(name.into()), |_| Cause::OutOfSight)),
        }
    }

    /// Why some variables are out of sight, if they are.
    pub fn partial(&self) -> Option<&Unknown> {
        self.layers.partial.as_ref().or(self.inventory.partial.as_ref())
    }

    fn of_inventory(&self, host: &Host, name: &str) -> Result<Option<Value<'t>>, Cause> {
        let find = |layers: &[Field<'t>]| {
            layers.iter().map(|layer| layer.key(name)).filter(|field| field.is_present()).collect::<Vec<_>>()
        };
        let found = match host {
            Host::Listed(index) => find(&self.inventory.layers_of(&self.inventory.hosts[*index])),
            Host::Local => find(&self.inventory.layers_of_groups(&["all"])),
            Host::Unlisted(groups) => {
                match (find(&self.inventory.layers_of_groups(groups)), find(&self.inventory.layers)) {
                    // Nobody knows which further groups it is in, so a variable counts only if one alone sets it.
                    (of_groups, anywhere) if of_groups.is_empty() && anywhere.len() > 1 => {
                        return Err(Cause::OutOfSight);
                    }
                    (of_groups, anywhere) => [of_groups, anywhere].concat(),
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
    fn magic(&self, host: &Host, name: &str) -> Option<Result<Value<'t>, Cause>> {
        let folder = |folder: &str| Value::computed(&format!("/{folder}."), Place::nowhere());
        let listed = if let Host::Listed(index) = host { Some(&self.inventory.hosts[*index]) } else { None };
        let value = match name {
            "inventory_hostname" => listed.map(|host| host.name()),
            "group_names" => listed.map(|host| self.inventory.group_names_variable(host)),
            "groups" if !self.inventory.hosts.is_empty() => {
                Some(self.groups.get_or_init(|| self.inventory.groups_variable()).clone())
            }
            "playbook_dir" => Some(folder(self.layers.playbook_folder)),
            "inventory_dir" => Some(folder(self.inventory.folder)),
            "role_path" => self.layers.role_folder.map(folder),
            "groups" | "hostvars" | "vars" | "omit" | "play_hosts" | "inventory_hostname_short" => None,
            _ => return None,
        };
        Some(value.ok_or(Cause::NotModelled))
    }

    /// The file that a task means, where `kind` is the role's folder for such files.
    pub fn find(&self, kind: &str, path: &str) -> Option<usize> {
        if let Some(from_top) = path.strip_prefix('/') {
            return self.repository.find(&paths::join("", from_top));
        }
        let Layers { role_folder, task_folder, playbook_folder, .. } = self.layers;
        let first = (kind == "tasks").then_some(task_folder);
        let folders = first.into_iter().chain(role_folder).chain([task_folder, playbook_folder]);
        let candidates =
            folders.flat_map(|folder| [paths::join(&format!("{folder}{kind}/"), path), paths::join(folder, path)]);
        candidates.into_iter().find_map(|candidate| self.repository.find(&candidate))
    }
}

impl<'t> jinja::Variables<'t> for Variables<'_, 't> {
    fn get(&self, host: Option<&str>, name: &str) -> Result<Variable<'t>, Cause> {
        match host {
            Some(host) => self.of_host(&Host::Listed(self.inventory.position(host).ok_or(Cause::OutOfSight)?), name),
            None => self.of_host(&self.host, name),
        }
    }

    fn look_up(&self, plugin: &str, path: &str) -> Option<Value<'t>> {
        let file = self.find(&format!("{plugin}s"), path)?;
        if plugin == "template" {
            self.used.borrow_mut().insert(file);
        }
        Some(self.repository.text(file))
    }

    fn documents_in(&self, string: &Value<'t>) -> Option<Vec<Value<'t>>> {
        let parsed = self.repository.documents_in(string).ok().filter(|parsed| parsed.errors.is_empty())?;
        Some(parsed.documents.into_iter().map(|document| document.value).collect())
    }
}

fn last_with<'t>(layers: &[Value<'t>], name: &str) -> Option<Value<'t>> {
    layers.iter().rev().map(|layer| layer.key(name)).find(Value::is_present)
}
