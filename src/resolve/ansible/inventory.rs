//! Groups and hosts, and the order in which Ansible lets their variables count.

use super::files::Role;
use super::patterns;
use super::scope::Scope;
use crate::limits::{self, Exceeded};
use crate::source::Field;
use crate::source::yaml::SyntaxError;
use std::cmp::Reverse;
use std::collections::HashMap;

const ALL: usize = 0;

/// What a playbook adds to the inventory that it is run on.
#[derive(Clone, Copy)]
pub struct Playbook {
    /// The names of the group that it configures.
    pub groups: &'static [&'static str],
    /// Groups whose hosts it counts as that group's, whether or not the inventory does.
    pub children: &'static [&'static str],
    /// Its roles' defaults, as templates.
    pub default: fn(&Scope<'_>, &str) -> Option<&'static str>,
}

#[derive(Clone, Default)]
struct Group<'t> {
    name: &'t str,
    parents: Vec<usize>,
    /// It and every group above it, the one whose variables count most first.
    lineage: Vec<usize>,
    /// Its position when all groups are sorted by how much their variables count.
    precedence: usize,
    /// In the inventory itself.
    inline_variables: Vec<Field<'t>>,
    /// In `group_vars`.
    variables: Vec<Field<'t>>,
}

#[derive(Clone)]
pub struct Host<'t> {
    pub name: String,
    /// Where it is first listed.
    pub field: Field<'t>,
    groups: Vec<usize>,
    variables: Vec<Field<'t>>,
}

/// A file of the inventory that does not parse.
#[derive(Clone)]
pub struct Unread<'t> {
    pub file: usize,
    pub error: SyntaxError,
    pub is_variables: bool,
    pub text: &'t str,
}

#[derive(Clone)]
pub struct Inventory<'t> {
    pub folder: &'t str,
    pub hosts: Vec<Host<'t>>,
    /// What a default points at.
    pub root: Field<'t>,
    /// Some variables are out of sight, so no default can be assumed.
    pub is_partial: bool,
    /// Every mapping of variables, once.
    pub layers: Vec<Field<'t>>,
    /// The documents that it is made of.
    pub documents: Vec<Field<'t>>,
    pub unread: Vec<Unread<'t>>,
    /// The same, of the previous version.
    pub unread_old: Vec<Unread<'t>>,
    /// The previous version, if this is an update.
    pub old: Option<Box<Inventory<'t>>>,
    pub(super) playbook: Playbook,
    groups: Vec<Group<'t>>,
    by_name: HashMap<String, usize>,
    listings: usize,
}

impl<'t> Inventory<'t> {
    /// Variables with no inventory in sight.
    pub fn of_variables(variables: Field<'t>) -> Inventory<'t> {
        let mut inventory = Inventory::empty(variables);
        inventory.groups[ALL].variables.push(variables);
        inventory.layers.push(variables);
        inventory.rank_groups();
        inventory
    }

    fn empty(root: Field<'t>) -> Inventory<'t> {
        Inventory {
            folder: "",
            hosts: Vec::new(),
            root,
            is_partial: root.is_in_partial(),
            layers: Vec::new(),
            documents: Vec::new(),
            unread: Vec::new(),
            unread_old: Vec::new(),
            old: None,
            playbook: Playbook { groups: &["all"], children: &[], default: |_, _| None },
            groups: vec![Group { name: "all", ..Group::default() }],
            by_name: HashMap::new(),
            listings: 0,
        }
    }

    pub(super) fn new(documents: &[(Role<'t>, Field<'t>)], root: Field<'t>) -> Result<Inventory<'t>, Exceeded> {
        let mut inventory = Inventory::empty(root);
        for &(role, document) in documents {
            inventory.documents.push(document);
            inventory.is_partial |= document.is_in_partial();
            match role {
                Role::Hosts => {
                    for (name, body) in document.entries() {
                        inventory.read_group(name, body, None)?;
                    }
                }
                Role::GroupVars(name) => {
                    let group = inventory.bounded_group(name)?;
                    inventory.groups[group].variables.push(document);
                    inventory.layers.push(document);
                }
                Role::HostVars(name) => {
                    if let Some(&host) = inventory.by_name.get(name) {
                        inventory.hosts[host].variables.push(document);
                    }
                    inventory.layers.push(document);
                }
            }
        }
        inventory.rank_groups();
        Ok(inventory)
    }

    /// Whether it has a group or a variable of one of these names, in a file that does not parse too.
    pub fn mentions(&self, names: &[&str]) -> bool {
        let opens = |line: &str| {
            let name = line.trim_start_matches([' ', '[', '{', '"', '\u{feff}']).split([':', ']', '"']).next();
            name.is_some_and(|name| names.contains(&name))
        };
        self.hosts.iter().any(|host| self.is_in(host, names))
            || self.layers.iter().flat_map(|layer| layer.entries()).any(|(name, _)| names.contains(&name))
            || self.unread.iter().any(|unread| unread.text.lines().any(opens))
    }

    /// The inventory as this playbook sees it.
    pub fn under(&self, playbook: Playbook) -> Inventory<'t> {
        let mut inventory = Inventory { playbook, ..self.clone() };
        let parents: Vec<usize> = playbook.groups.iter().map(|name| inventory.group(name)).collect();
        for name in playbook.children {
            let child = inventory.group(name);
            inventory.groups[child].parents.extend(&parents);
        }
        inventory.rank_groups();
        inventory
    }

    fn group(&mut self, name: &'t str) -> usize {
        self.groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            self.groups.push(Group { name, ..Group::default() });
            self.groups.len() - 1
        })
    }

    fn bounded_group(&mut self, name: &'t str) -> Result<usize, Exceeded> {
        let group = self.group(name);
        if group >= limits::GROUPS {
            return Err(Exceeded("the inventory has more than 1,000 groups".into()));
        }
        Ok(group)
    }

    fn read_group(&mut self, name: &'t str, body: Field<'t>, parent: Option<usize>) -> Result<(), Exceeded> {
        let group = self.bounded_group(name)?;
        if let Some(parent) = parent.filter(|parent| !self.groups[group].parents.contains(parent)) {
            self.groups[group].parents.push(parent);
        }
        if body.get("vars").is_set() {
            self.groups[group].inline_variables.push(body.get("vars"));
            self.layers.push(body.get("vars"));
        }
        for (pattern, variables) in body.get("hosts").entries() {
            self.read_hosts(pattern, variables, group)?;
        }
        for (child, body) in body.get("children").entries() {
            self.read_group(child, body, Some(group))?;
        }
        Ok(())
    }

    fn read_hosts(&mut self, pattern: &str, variables: Field<'t>, group: usize) -> Result<(), Exceeded> {
        let too_many = || Exceeded("the inventory has more than 20,000 hosts".into());
        let own = variables.first_key().map(|_| variables);
        self.layers.extend(own);
        for name in patterns::expand(pattern, limits::HOSTS).ok_or_else(too_many)? {
            let index = *self.by_name.entry(name.clone()).or_insert(self.hosts.len());
            if index == self.hosts.len() {
                self.hosts.push(Host { name, field: variables, groups: Vec::new(), variables: Vec::new() });
            }
            self.hosts[index].groups.push(group);
            self.hosts[index].variables.extend(own);
            self.listings += 1;
        }
        if self.hosts.len() > limits::HOSTS || self.listings > limits::HOSTS * 10 {
            return Err(too_many());
        }
        Ok(())
    }

    /// A child beats its parent, and of two groups of one depth the later name wins.
    fn rank_groups(&mut self) {
        // Deeper than this is a cycle, which Ansible refuses.
        const DEEPEST: usize = 16;
        let mut depths = vec![0; self.groups.len()];
        for _ in 0..DEEPEST {
            for (index, group) in self.groups.iter().enumerate().skip(1) {
                depths[index] = 1 + group.parents.iter().map(|&parent| depths[parent]).max().unwrap_or(0);
            }
        }
        let mut order: Vec<usize> = (0..self.groups.len()).collect();
        order.sort_by_key(|&index| (depths[index], self.groups[index].name));
        for (precedence, &index) in order.iter().enumerate() {
            self.groups[index].precedence = precedence;
        }
        for index in order {
            let inherited = self.groups[index].parents.iter().flat_map(|&parent| &self.groups[parent].lineage);
            self.groups[index].lineage = self.by_precedence(inherited.copied().chain([index, ALL]).collect());
        }
    }

    fn by_precedence(&self, mut groups: Vec<usize>) -> Vec<usize> {
        groups.sort_by_key(|&group| Reverse(self.groups[group].precedence));
        groups.dedup();
        groups
    }

    /// Whether the host is in a group of one of these names, or in a group below one.
    pub fn is_in(&self, host: &Host<'_>, names: &[&str]) -> bool {
        let mut groups = host.groups.iter().flat_map(|&group| &self.groups[group].lineage);
        groups.any(|&group| names.contains(&self.groups[group].name))
    }

    /// Whether the playbook configures the host.
    pub fn is_node(&self, host: &Host<'_>) -> bool {
        self.is_in(host, self.playbook.groups)
    }

    /// The variables that a host sees; without one, those of any host that the playbook configures.
    pub fn scope<'i>(&'i self, host: Option<&'i Host<'t>>) -> Scope<'i> {
        let own: Vec<&Group<'t>> = match host {
            Some(host) => host.groups.iter().map(|&group| &self.groups[group]).collect(),
            None => self.groups.iter().filter(|group| self.playbook.groups.contains(&group.name)).collect(),
        };
        let groups = self.by_precedence(own.iter().flat_map(|group| &group.lineage).copied().collect());
        let of_files = groups.iter().flat_map(|&group| self.groups[group].variables.iter().rev());
        let inline = groups.iter().flat_map(|&group| self.groups[group].inline_variables.iter().rev());
        let of_host = host.iter().flat_map(|host| host.variables.iter().rev());
        let layers = of_host.chain(of_files).chain(inline).copied().collect();
        Scope { inventory: self, host: host.map_or("", |host| &host.name), layers }
    }
}
