//! Follows playbooks on paper, host by host. A condition that cannot be known counts as met, since most only ask
//! whether the work is done already.

mod modules;
mod role;
mod tasks;

use super::jinja::Jinja;
use super::playbooks::{self, Play, Role};
use super::roles::{self, Recognised};
use super::variables::{Host, Layers, Variables};
use crate::machine::Machine;
use crate::shell::Shell;
use netvet_base::limits;
use netvet_base::source::Value;
use netvet_deploy::Repository;
use netvet_deploy::inventory::Inventory;
use std::collections::BTreeMap;

pub struct Run<'r, 't> {
    pub shell: Shell<'r, 't>,
    pub variables: Variables<'r, 't>,
    pub machines: BTreeMap<Host, Machine<'t>>,
    /// What the variables of well-known roles say of each host.
    pub recognised: BTreeMap<Host, Recognised<'t>>,
    /// Some play has more hosts than are followed.
    pub has_further_hosts: bool,
    roles: &'r [Role<'t>],
    /// The templates of objects that are filled in, each with the host that it is filled in for.
    filled_for: BTreeMap<usize, Host>,
    /// The files of tasks that are being followed.
    active: Vec<usize>,
    /// The `environment` of each play, block and task in hand.
    environments: Vec<Value<'t>>,
    /// How many conditions that cannot be known stand around the task in hand.
    doubts: usize,
}

impl<'r, 't> Run<'r, 't> {
    pub fn new(repository: &'r Repository<'t>, inventory: Inventory<'t>, roles: &'r [Role<'t>], file: usize) -> Self {
        let (machines, recognised, filled_for, has_further_hosts, active, environments, doubts) = Default::default();
        let (shell, variables) = (Shell::new(repository, file), Variables::new(repository, inventory));
        Run {
            shell,
            variables,
            machines,
            recognised,
            has_further_hosts,
            roles,
            filled_for,
            active,
            environments,
            doubts,
        }
    }

    /// Evaluates something with the variables in hand.
    pub fn jinja<T>(&mut self, evaluate: impl FnOnce(&mut Jinja<'_, 't>) -> T) -> T {
        let mut jinja = Jinja::new(&self.variables);
        let result = evaluate(&mut jinja);
        self.shell.spend(jinja.steps);
        self.shell.outcome.used.append(self.variables.used.get_mut());
        result
    }

    fn filled(&mut self, value: &Value<'t>) -> Value<'t> {
        self.jinja(|jinja| jinja.filled(value))
    }

    pub fn play(&mut self, (file, play): &Play<'t>) {
        let folder = self.shell.repository.folder(*file);
        let layers =
            Layers { vars: vec![play.key("vars")], playbook_folder: folder, task_folder: folder, ..Layers::default() };
        (self.variables.host, self.variables.layers) = (Host::Local, layers.clone());
        self.shell.file = *file;
        self.shell.outcome.used.insert(*file);
        let mut played: Vec<Host> = Vec::new();
        for host in self.hosts_of(play) {
            self.variables.layers = layers.clone();
            match self.stand_in_for(&host, &played) {
                Some(is_node) => self.on(host, |run| run.shell.state.machine.is_node |= is_node),
                None => {
                    played.push(host.clone());
                    self.on(host, |run| run.play_on_host(play));
                }
            }
        }
    }

    /// A group's first host often has other work than its second, and the rest fare as the second does. Gives whether
    /// that one is a node, unless each has settings of its own.
    fn stand_in_for(&self, host: &Host, played: &[Host]) -> Option<bool> {
        let inventory = &self.variables.inventory;
        let groups = |host: &Host| {
            if let Host::Listed(index) = host { inventory.groups_of(&inventory.hosts[*index]) } else { Vec::new() }
        };
        let second = played.iter().filter(|other| groups(other) == groups(host)).nth(1)?;
        let machine = self.machines.get(second)?;
        (machine.setups.is_empty() && !self.recognised.contains_key(second)).then_some(machine.is_node)
    }

    fn hosts_of(&mut self, play: &Value<'t>) -> Vec<Host> {
        let hosts = self.filled(&play.key("hosts"));
        let (pattern, inventory) = (playbooks::pattern(&hosts), &self.variables.inventory);
        let selected = playbooks::select(inventory, &pattern);
        self.has_further_hosts |= selected.len() > limits::PLAYED_HOSTS;
        self.shell.spend(inventory.hosts.len() * pattern.len() / 8);
        match &pattern[..] {
            _ if !selected.is_empty() => selected.into_iter().take(limits::PLAYED_HOSTS).map(Host::Listed).collect(),
            [only] if only == "localhost" || only == "127.0.0.1" => vec![Host::Local],
            [_, ..] if inventory.hosts.is_empty() => vec![Host::Unlisted(pattern)],
            _ => Vec::new(),
        }
    }

    /// Follows something with a host's variables, on its machine.
    pub fn on(&mut self, host: Host, follow: impl FnOnce(&mut Self)) {
        let name = match &host {
            Host::Listed(index) => self.variables.inventory.hosts[*index].name(),
            Host::Local => Value::computed("localhost", self.variables.inventory.root.place()),
            Host::Unlisted(groups) => Value::computed(&groups.join(","), self.variables.inventory.root.place()),
        };
        self.shell.state.machine = self.machines.remove(&host).unwrap_or_else(|| Machine::named(name));
        self.variables.host = host.clone();
        follow(self);
        self.machines.insert(host, std::mem::take(&mut self.shell.state.machine));
    }

    fn play_on_host(&mut self, play: &Value<'t>) {
        self.environments = vec![play.key("environment")];
        for prompt in play.key("vars_prompt").items() {
            self.set_fact(prompt.str_at("name"), None);
        }
        for alternatives in play.key("vars_files").each() {
            let paths = self.filled(&alternatives).each();
            let layers = self.variables_in(&paths);
            self.variables.layers.vars.extend(layers);
        }
        // Every role of a play sees the variables of the others.
        for entry in play.key("roles").items() {
            if let Some(folder) = self.role_folder(&entry) {
                self.add_role_variables(folder);
            }
        }
        self.tasks(&play.key("pre_tasks"));
        for entry in play.key("roles").items() {
            self.listed_role(&entry);
        }
        self.tasks(&play.key("tasks"));
        self.tasks(&play.key("post_tasks"));
        self.recognise(None);
    }

    /// Notes what well-known variables say of the host in hand. `role` is one that is out of sight.
    pub fn recognise(&mut self, role: Option<&str>) {
        let host = self.variables.host.clone();
        if self.recognised.get(&host).is_none_or(|earlier| !earlier.is_named)
            && let Some(found) = roles::recognise(self, role)
        {
            self.recognised.insert(host, found);
        }
    }

    /// The mappings in the first of these files that is there.
    fn variables_in(&mut self, paths: &[Value<'t>]) -> Vec<Value<'t>> {
        let file = paths.iter().find_map(|path| self.variables.find("vars", path.str()));
        let holds_secrets = |path: &Value<'t>| ["vault", "secret"].iter().any(|word| path.str().contains(word));
        self.variables.layers.is_partial |= file.is_none() && !paths.iter().any(holds_secrets);
        self.mappings_in(file)
    }

    fn mappings_in(&mut self, files: impl IntoIterator<Item = usize>) -> Vec<Value<'t>> {
        let mut mappings = Vec::new();
        for file in files {
            let parsed = self.shell.repository.parsed(file);
            self.shell.outcome.used.insert(file);
            self.variables.layers.is_partial |= !parsed.errors.is_empty();
            mappings.extend(parsed.documents.iter().map(|document| document.value.clone()));
        }
        mappings
    }

    /// A file that is being followed already is passed over.
    fn follow_file(&mut self, file: usize, follow: impl Fn(&mut Self, &Value<'t>)) {
        if self.active.len() >= limits::SCRIPT_NESTING {
            self.shell.exceed("roles and files of tasks lie more than 40 deep");
        }
        if self.active.contains(&file) || !self.shell.spend(1) {
            return;
        }
        self.active.push(file);
        let outer = std::mem::replace(&mut self.variables.layers.task_folder, self.shell.repository.folder(file));
        for root in self.mappings_in([file]) {
            follow(self, &root);
        }
        self.variables.layers.task_folder = outer;
        self.active.pop();
    }
}
