//! The variables that a task sees, in Ansible's order of precedence.

use crate::shell::Shell;
use netvet_base::jinja::{self, Jinja, Variable};
use netvet_base::paths;
use netvet_base::source::{Cause, Field, Place, Unknown, Value, folder_of};
use netvet_deploy::Repository;
use netvet_deploy::inventory::Inventory;
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// By `set_fact` and `register`.
    pub set: Named<'t>,
    /// By `include_vars`.
    pub included: Named<'t>,
    /// By `group_by`: those that it is in, and those that it may be in.
    pub groups: Vec<String>,
    pub possible_groups: Vec<String>,
}

#[derive(Default)]
pub struct Named<'t> {
    pub variables: BTreeMap<String, Result<Variable<'t>, Cause>>,
    /// Why any other name may be among them too.
    pub unseen: Option<Cause>,
}

/// The layers that a play, its roles and its tasks add. Each list beats those above it, and its last counts most. One
/// that is unknown as a whole hides all below it.
#[derive(Clone, Default)]
pub struct Layers<'t> {
    /// Of every role that the play shows to all its tasks, and then of the roles in hand.
    pub play_defaults: Vec<Value<'t>>,
    pub role_defaults: Vec<Value<'t>>,
    /// The inventory's variables come here.
    pub play_vars: Vec<Value<'t>>,
    pub role_vars: Vec<Value<'t>>,
    /// Of blocks, imports and tasks.
    pub task_vars: Vec<Value<'t>>,
    /// The facts come here.
    pub role_parameters: Vec<Value<'t>>,
    pub include_parameters: Vec<Value<'t>>,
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
    pub inventory: Cow<'r, Inventory<'t>>,
    pub host: Host,
    pub layers: Layers<'t>,
    pub facts: HashMap<Host, Facts<'t>>,
    /// What Vagrant passes on the command line, which beats all else.
    pub extra: Value<'t>,
    /// Names that a task sets on other hosts than its own.
    pub set_elsewhere: BTreeSet<String>,
    /// The templates that look-ups have filled in.
    used: RefCell<BTreeSet<usize>>,
    groups: OnceCell<Value<'t>>,
}

impl<'r, 't> Variables<'r, 't> {
    pub fn new(repository: &'r Repository<'t>, inventory: Cow<'r, Inventory<'t>>) -> Self {
        let (layers, facts, extra, set_elsewhere, used, groups) = Default::default();
        Variables { repository, inventory, host: Host::Local, layers, facts, extra, set_elsewhere, used, groups }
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
        let of_play = |lists: &[&[Value<'t>]]| {
            let mut lists = lists.iter().filter(|_| *host == self.host);
            lists.find_map(|layers| last_with(layers, name))
        };
        if let Some((_, item)) = self.layers.items.iter().rfind(|(variable, _)| variable == name) {
            return Ok(Variable::Filled(item.clone()));
        }
        if let Some(value) = self.magic(host, name) {
            return Ok(Variable::Filled(value?));
        }
        if self.extra.key(name).is_present() {
            return Ok(Variable::Filled(self.extra.key(name)));
        }
        let (layers, facts) = (&self.layers, self.facts.get(host));
        let found = of_play(&[&layers.include_parameters, &layers.role_parameters])
            .or_else(|| self.set_elsewhere.contains(name).then_some(Err(Cause::RunTime)))
            .or_else(|| facts.and_then(|facts| facts.set.get(name).or_else(|| facts.included.get(name))))
            .or_else(|| of_play(&[&layers.task_vars, &layers.role_vars, &layers.play_vars]))
            .or_else(|| self.of_inventory(host, name).map(|found| found.map(Variable::Written)).transpose())
            .or_else(|| of_play(&[&layers.role_defaults, &layers.play_defaults]));
        match (found, host) {
            (Some(found), _) => found,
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
        let (added, possible) =
            self.facts.get(host).map_or((&[][..], &[][..]), |facts| (&facts.groups[..], &facts.possible_groups[..]));
        if !possible.is_empty() {
            let of_all = self.inventory.layers_of_groups(&["all"]);
            if find(&self.inventory.layers_of_groups(possible)).len() > find(&of_all).len() {
                return Err(Cause::RunTime);
            }
        }
        let found = match host {
            Host::Listed(index) => find(&self.inventory.layers_once_in(&self.inventory.hosts[*index], added)),
            Host::Local => find(&self.inventory.layers_of_groups(added)),
            Host::Unlisted(groups) => {
                match (find(&self.inventory.layers_of_groups(&[groups, added].concat())), find(&self.inventory.layers))
                {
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
            "group_names" => listed.map(|listed| {
                let mut names = self.inventory.group_names_variable(listed);
                if let Some(facts) = self.facts.get(host) {
                    let place = names.place();
                    names.items_mut().extend(facts.groups.iter().map(|name| Value::computed(name, place.clone())));
                    if !facts.possible_groups.is_empty() {
                        names.items_mut().push(Value::placeholder(Cause::RunTime, "", place));
                    }
                }
                names
            }),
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
        self.folders_for(kind).iter().find_map(|folder| self.repository.find(&paths::join(folder, path)))
    }

    fn folders_for(&self, kind: &str) -> Vec<String> {
        let Layers { role_folder, task_folder, playbook_folder, .. } = self.layers;
        let first = (kind == "tasks").then_some(task_folder);
        let folders = first.into_iter().chain(role_folder).chain([task_folder, playbook_folder]);
        folders.flat_map(|folder| [format!("{folder}{kind}/"), folder.into()]).collect()
    }

    /// The files that a path with an unknown part may mean.
    pub fn candidates(&self, kind: &str, path: &Value<'t>) -> Vec<usize> {
        let (start, end) = known_ends(path);
        let (folder, start) = start.split_at(folder_of(start).len());
        let mut folders = self.folders_for(kind);
        // With nothing to go by, only the folders that are kept for such files.
        folders.retain(|base| !(folder.is_empty() && start.is_empty()) || base.ends_with(&format!("{kind}/")));
        let mut files = BTreeSet::new();
        for base in folders {
            let base =
                paths::join_folder(if folder.starts_with('/') { "" } else { &base }, folder.trim_start_matches('/'));
            let fits = |&file: &usize| {
                let rest = &self.repository.path(file)[base.len()..];
                rest.starts_with(start) && rest.ends_with(end)
            };
            files.extend(self.repository.under(&base).filter(fits));
        }
        files.into_iter().collect()
    }
}

impl<'t> Named<'t> {
    fn get(&self, name: &str) -> Option<Result<Variable<'t>, Cause>> {
        self.variables.get(name).cloned().or_else(|| self.unseen.clone().filter(|_| can_be_hidden(name)).map(Err))
    }

    /// Something out of sight may have set any of them.
    pub fn hide_all(&mut self, cause: Cause) {
        self.variables.retain(|name, _| !can_be_hidden(name));
        self.unseen = Some(cause);
    }
}

/// How a host is reached is the inventory's business.
fn can_be_hidden(name: &str) -> bool {
    !name.starts_with("ansible_")
}

/// The text before the first unknown piece, and after the last.
pub fn known_ends<'v>(text: &'v Value<'_>) -> (&'v str, &'v str) {
    let start = text.str().split_once('$').map_or("", |(start, _)| start);
    (start, text.str().rsplit_once('}').map_or("", |(_, end)| end))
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

fn last_with<'t>(layers: &[Value<'t>], name: &str) -> Option<Result<Variable<'t>, Cause>> {
    layers.iter().rev().find_map(|layer| match layer.as_placeholder() {
        Some(unknown) => can_be_hidden(name).then(|| Err(unknown.cause.clone())),
        None => Some(layer.key(name)).filter(Value::is_present).map(|value| Ok(Variable::Written(value))),
    })
}
