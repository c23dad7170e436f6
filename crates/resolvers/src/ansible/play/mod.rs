//! Follows playbooks on paper, host by host. A condition that cannot be known counts as met, since most only ask
//! whether the work is done already.

mod facts;
mod keywords;
mod modules;
mod role;
mod tasks;

use super::bearing::Bearing;
use super::playbooks::{self, Play};
use super::roles::{self, Recognised};
use super::variables::{Host, Layers, Variables};
use crate::machine::Machine;
use crate::shell::Shell;
use netvet_base::jinja::{Jinja, printed};
use netvet_base::limits;
use netvet_base::source::{Cause, Value};
use netvet_deploy::Repository;
use netvet_deploy::inventory::{Inventory, groups};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub struct Run<'r, 't> {
    pub shell: Shell<'r, 't>,
    pub variables: Variables<'r, 't>,
    pub machines: BTreeMap<Host, Machine<'t>>,
    /// What the variables of well-known roles say of each host.
    pub recognised: BTreeMap<Host, Recognised<'t>>,
    /// Some play has more hosts than are followed.
    pub has_further_hosts: bool,
    bearing: &'r Bearing<'r, 't>,
    /// The templates of objects that are filled in, each with the host that it is filled in for.
    filled_for: HashMap<usize, Host>,
    /// The files of tasks that are being followed.
    active: Vec<usize>,
    /// The play in hand, and then each role, block and task in hand, for their keywords.
    owners: Vec<Value<'t>>,
    /// How many conditions that cannot be known stand around the task in hand.
    doubts: usize,
    /// The tasks in hand may not be run at all, or speak of no cluster, so only the variables that they set count.
    is_for_variables_only: bool,
    /// Of the play in hand on the host in hand.
    progress: Progress<'t>,
}

#[derive(Default)]
struct Progress<'t> {
    leads_to_cluster: bool,
    is_first_host: bool,
    has_ended: bool,
    has_notified: bool,
    /// The roles that are not run again.
    completed: BTreeSet<&'t str>,
    /// The handlers' files of its roles, if they set variables.
    handlers: BTreeSet<usize>,
}

/// What hosts that fare alike have in common.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'t> {
    groups: Vec<&'t str>,
    variables: Vec<(&'t str, String)>,
}

impl<'r, 't> Run<'r, 't> {
    pub fn new(
        repository: &'r Repository<'t>,
        inventory: Cow<'r, Inventory<'t>>,
        bearing: &'r Bearing<'r, 't>,
        file: usize,
    ) -> Self {
        let (machines, recognised, filled_for, has_further_hosts, active, owners, doubts) = Default::default();
        let (shell, variables) = (Shell::new(repository, file), Variables::new(repository, inventory));
        Run {
            shell,
            variables,
            machines,
            recognised,
            has_further_hosts,
            bearing,
            filled_for,
            active,
            owners,
            doubts,
            is_for_variables_only: false,
            progress: Progress::default(),
        }
    }

    /// Evaluates something with the variables in hand.
    pub fn jinja<T>(&mut self, evaluate: impl FnOnce(&mut Jinja<'_, 't>) -> T) -> T {
        self.variables.evaluate(&mut self.shell, evaluate)
    }

    fn filled(&mut self, value: &Value<'t>) -> Value<'t> {
        self.jinja(|jinja| jinja.filled(value))
    }

    /// Follows plays that see the same inventory. Those that speak of no cluster are followed only on hosts that do.
    pub fn plays(&mut self, plays: &[Play<'t>]) {
        let listed = (0..self.variables.inventory.hosts.len()).map(Host::Listed);
        let telling: HashSet<Host> = listed.chain([Host::Local]).filter(|host| self.is_telling(host)).collect();
        let may_be_telling = self.variables.inventory.hosts.is_empty() || !telling.is_empty();
        for play in plays.iter().filter(|play| play.leads_to_cluster || may_be_telling) {
            self.shell.is_of_cluster |= play.leads_to_cluster;
            self.play(play, &telling);
        }
    }

    /// Whether a host's groups, its variables or an earlier play speak of a cluster.
    fn is_telling(&self, host: &Host) -> bool {
        let inventory = &self.variables.inventory;
        let layers = match host {
            Host::Listed(index) if inventory.is_called_a_node(&inventory.hosts[*index]) => return true,
            Host::Listed(index) => inventory.layers_of(&inventory.hosts[*index]),
            Host::Unlisted(names)
                if names.iter().any(|name| groups::names_kubernetes(name) || groups::duty(&[name]).is_some()) =>
            {
                return true;
            }
            Host::Unlisted(names) => inventory.layers_of_groups(names),
            Host::Local => inventory.layers_of_groups(&["all"]),
        };
        self.variables.extra.is_set()
            || self.machines.get(host).is_some_and(|machine| machine.is_node)
            || layers.iter().flat_map(|layer| layer.tree().sources()).any(|(file, _)| self.bearing.has_sign(file))
    }

    fn play(&mut self, Play { file, value: play, imports, leads_to_cluster }: &Play<'t>, telling: &HashSet<Host>) {
        let folder = self.shell.repository.folder(*file);
        let play_vars = [play].into_iter().chain(imports).flat_map(|owner| owner.key("vars").each()).collect();
        let layers = Layers { play_vars, playbook_folder: folder, task_folder: folder, ..Layers::default() };
        (self.variables.host, self.variables.layers) = (Host::Local, layers.clone());
        self.shell.file = *file;
        self.shell.outcome.used.insert(*file);
        let mut played: BTreeMap<Likeness<'t>, Vec<Host>> = BTreeMap::new();
        let mut count = 0;
        let mut hosts = self.hosts_of(play);
        hosts.retain(|host| {
            let is_new =
                matches!(host, Host::Unlisted(_)) || self.machines.get(host).is_some_and(|machine| machine.is_node);
            *leads_to_cluster || telling.contains(host) || (is_new && self.is_telling(host))
        });
        for host in hosts {
            self.variables.layers = layers.clone();
            let alike = played.entry(self.likeness(&host, *leads_to_cluster)).or_default();
            match self.stand_in_among(alike) {
                Some(is_node) => self.on(host, |run| run.shell.state.machine.is_node |= is_node),
                None if self.has_room_for_host(count) => {
                    if count >= limits::PLAYED_HOSTS {
                        self.shell.spend(limits::STEPS_A_PLAYED_HOST);
                    }
                    self.progress = Progress {
                        leads_to_cluster: *leads_to_cluster,
                        is_first_host: count == 0,
                        ..Progress::default()
                    };
                    count += 1;
                    alike.push(host.clone());
                    self.on(host, |run| run.imported_play(play, imports));
                }
                None => {}
            }
        }
    }

    /// Whether one more host is followed, after `count` others.
    pub fn has_room_for_host(&mut self, count: usize) -> bool {
        let has_room = count < limits::PLAYED_HOSTS || self.shell.spent() < limits::SCRIPT_STEPS / 2;
        self.has_further_hosts |= !has_room;
        has_room
    }

    fn likeness(&self, host: &Host, heeds_variables: bool) -> Likeness<'t> {
        let Host::Listed(index) = host else { return Likeness::default() };
        let (inventory, mut likeness) = (&self.variables.inventory, Likeness::default());
        likeness.groups = inventory.groups_of(&inventory.hosts[*index]);
        let variables = inventory.hosts[*index].variables().iter().flat_map(|layer| layer.entries());
        for (name, value) in variables.filter(|(name, _)| heeds_variables && !name.starts_with("ansible_")) {
            likeness.variables.push((name, printed(&value.into()).str().into()));
        }
        likeness
    }

    fn imported_play(&mut self, play: &Value<'t>, imports: &[Value<'t>]) {
        match imports.split_first() {
            Some((import, outer)) if outer.len() < limits::SCRIPT_NESTING => {
                self.when(import, |run| run.imported_play(play, outer))
            }
            _ => self.under(play, keywords::are_known(play, ""), |run| run.play_on_host(play)),
        }
    }

    /// A group's first host often has other work than its second, and the rest fare as the second does. Gives whether
    /// that one is a node, unless each has its own settings.
    fn stand_in_among(&self, alike: &[Host]) -> Option<bool> {
        let second = alike.get(1)?;
        let machine = self.machines.get(second)?;
        (machine.setups.is_empty() && !self.recognised.contains_key(second)).then_some(machine.is_node)
    }

    fn hosts_of(&mut self, play: &Value<'t>) -> Vec<Host> {
        let hosts = self.filled(&play.key("hosts"));
        let (pattern, inventory) = (playbooks::pattern(&hosts), &self.variables.inventory);
        let selected = playbooks::select(inventory, &pattern);
        self.shell.spend(inventory.hosts.len() * pattern.len() / 8);
        match &pattern[..] {
            _ if !selected.is_empty() => selected.into_iter().map(Host::Listed).collect(),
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
        for prompt in play.key("vars_prompt").items() {
            self.forget(prompt.str_at("name"));
        }
        for alternatives in play.key("vars_files").each() {
            let paths = self.filled(&alternatives).each();
            let layers = self.layers_in(&paths);
            self.variables.layers.play_vars.extend(layers);
        }
        self.show_roles_of(play);
        self.tasks(&play.key("pre_tasks"));
        self.run_handlers();
        for entry in play.key("roles").items() {
            self.listed_role(&entry);
        }
        self.tasks(&play.key("tasks"));
        self.run_handlers();
        self.tasks(&play.key("post_tasks"));
        self.run_handlers();
        self.recognise(None);
    }

    /// Only the run can tell which were notified, so what any of them sets is unknown.
    fn run_handlers(&mut self) {
        if !self.progress.has_notified {
            return;
        }
        let of_play = self.owners[0].key("handlers");
        self.for_variables_only(|run| {
            run.tasks(&of_play);
            for file in run.progress.handlers.clone() {
                run.follow_file(file, Self::tasks);
            }
        });
    }

    /// Notes what well-known variables say of the host in hand. `role` is one that is out of sight.
    pub fn recognise(&mut self, role: Option<&str>) {
        let host = self.variables.host.clone();
        if self.recognised.get(&host).is_none_or(|earlier| !earlier.is_named)
            && let Some(found) = roles::recognise(&self.variables, &mut self.shell, role)
        {
            self.recognised.insert(host, found);
        }
    }

    fn mappings_in(&mut self, files: impl IntoIterator<Item = usize>) -> Vec<Value<'t>> {
        let mut mappings = Vec::new();
        for file in files {
            let parsed = self.shell.repository.parsed(file);
            self.shell.outcome.used.insert(file);
            if !parsed.errors.is_empty() && self.variables.layers.partial.is_none() {
                self.variables.layers.partial =
                    Some(Cause::Invalid.at(self.shell.repository.text(file).slice(0..0).place()));
            }
            mappings.extend(parsed.documents.iter().map(|document| document.value.clone()));
        }
        mappings
    }

    /// A file that is being followed already is passed over.
    fn follow_file(&mut self, file: usize, mut follow: impl FnMut(&mut Self, &Value<'t>)) {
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
