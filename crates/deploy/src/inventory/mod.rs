//! Groups and hosts.

pub mod groups;
mod patterns;
mod precedence;
pub mod text;

use netvet_base::limits::{self, Exceeded};
use netvet_base::source::yaml::SyntaxError;
use netvet_base::source::{Field, Splice, Text, Unknown, Value};
use std::collections::{HashMap, HashSet};

const ALL: usize = 0;
const UNGROUPED: usize = 1;

/// What a file is to its inventory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role<'t> {
    Hosts,
    GroupVars(&'t str),
    HostVars(&'t str),
}

#[derive(Clone, Default)]
struct Group<'t> {
    name: &'t str,
    meaning: groups::Meaning,
    parents: Vec<usize>,
    /// Those that it lists itself.
    hosts: Vec<usize>,
    /// It and every group above it, the one whose variables count most first.
    lineage: Vec<usize>,
    /// Its position when all groups are sorted by how much their variables count.
    precedence: usize,
    /// In the inventory itself.
    inline_variables: Vec<Field<'t>>,
    /// In `group_vars`: beside the inventory, and beside the playbook.
    variables: [Vec<Field<'t>>; 2],
}

#[derive(Clone)]
pub struct Host<'t> {
    pub name: String,
    /// Where it is first listed.
    pub field: Field<'t>,
    groups: Vec<usize>,
    variables: Vec<Field<'t>>,
}

impl<'t> Host<'t> {
    /// The mappings that hold for it alone.
    pub fn variables(&self) -> &[Field<'t>] {
        &self.variables
    }

    /// Its name, at the place where it is written or where its range is.
    pub fn name(&self) -> Value<'t> {
        match self.field.key_text() {
            Some(key) if key.starts_with(&self.name) => {
                let mut name = Splice::default();
                name.push_text(key.slice(0..self.name.len()));
                name.into_string()
            }
            key => Value::computed(&self.name, key.map_or_else(|| self.field.place(), Text::place)),
        }
    }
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
    /// Why some variables are out of sight, so that no default can be assumed.
    pub partial: Option<Unknown>,
    /// Every mapping of variables, once.
    pub layers: Vec<Field<'t>>,
    /// The documents that it is made of.
    pub documents: Vec<Field<'t>>,
    pub unread: Vec<Unread<'t>>,
    /// Its playbooks or its groups show that it is for none of the installers that are known by their inventories.
    pub has_other_installer: bool,
    groups: Vec<Group<'t>>,
    by_name: HashMap<String, usize>,
    listings: usize,
}

impl<'t> Inventory<'t> {
    /// Variables with no inventory in sight.
    pub fn of_variables(variables: Field<'t>) -> Inventory<'t> {
        let mut inventory = Inventory::empty(variables);
        inventory.groups[ALL].variables[0].push(variables);
        inventory.layers.push(variables);
        inventory.rank_groups();
        inventory
    }

    fn empty(root: Field<'t>) -> Inventory<'t> {
        Inventory {
            folder: "",
            hosts: Vec::new(),
            root,
            partial: root.partial(),
            layers: Vec::new(),
            documents: Vec::new(),
            unread: Vec::new(),
            has_other_installer: false,
            groups: ["all", "ungrouped"].map(|name| Group { name, ..Group::default() }).into(),
            by_name: HashMap::new(),
            listings: 0,
        }
    }

    pub fn new(documents: &[(Role<'t>, Field<'t>)], root: Field<'t>) -> Result<Inventory<'t>, Exceeded> {
        let mut inventory = Inventory::empty(root);
        inventory.read(documents, 0)?;
        Ok(inventory)
    }

    /// Adds the variables that lie beside a playbook.
    pub fn add(&mut self, documents: &[(Role<'t>, Field<'t>)]) -> Result<(), Exceeded> {
        self.read(documents, 1)
    }

    fn read(&mut self, documents: &[(Role<'t>, Field<'t>)], tier: usize) -> Result<(), Exceeded> {
        for &(role, document) in documents {
            self.documents.push(document);
            self.partial = self.partial.take().or_else(|| document.partial());
            match role {
                Role::Hosts => {
                    for (name, body) in document.entries() {
                        self.read_group(name, body, None)?;
                    }
                }
                Role::GroupVars(name) => {
                    let group = self.bounded_group(name)?;
                    self.groups[group].variables[tier].push(document);
                    self.layers.push(document);
                }
                Role::HostVars(name) => {
                    if let Some(&host) = self.by_name.get(name) {
                        self.hosts[host].variables.push(document);
                    }
                    self.layers.push(document);
                }
            }
        }
        for host in &mut self.hosts {
            host.groups.retain(|&group| group != ALL && group != UNGROUPED);
            if host.groups.is_empty() {
                host.groups.push(UNGROUPED);
            }
        }
        self.rank_groups();
        Ok(())
    }

    /// Whether it has a group or a variable of one of these names, in a file that does not parse too.
    pub fn mentions(&self, names: &[&str]) -> bool {
        let opens = |line: &str| {
            let name = line.trim_start_matches([' ', '[', '{', '"']).split([':', ']', '"']).next();
            name.is_some_and(|name| names.contains(&name))
        };
        self.hosts.iter().any(|host| self.is_in(host, names))
            || self.layers.iter().flat_map(|layer| layer.entries()).any(|(name, _)| names.contains(&name))
            || self.unread.iter().any(|unread| unread.text.lines().any(opens))
    }

    /// Counts the hosts of `children` as those of `parents` too, as a playbook's `group_by` does.
    pub fn nest(&mut self, parents: &[&'t str], children: &[&'t str]) {
        let parents: Vec<usize> = parents.iter().map(|name| self.group(name)).collect();
        for name in children {
            let child = self.group(name);
            self.groups[child].parents.extend(&parents);
        }
        self.rank_groups();
    }

    fn group(&mut self, name: &'t str) -> usize {
        self.groups.iter().position(|group| group.name == name).unwrap_or_else(|| {
            self.groups.push(Group { name, meaning: groups::Meaning::of(name), ..Group::default() });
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
        let inline = variables.first_key().map(|_| variables);
        self.layers.extend(inline);
        for name in patterns::expand(pattern, limits::HOSTS).ok_or_else(too_many)? {
            let index = *self.by_name.entry(name.clone()).or_insert(self.hosts.len());
            if index == self.hosts.len() {
                self.hosts.push(Host { name, field: variables, groups: Vec::new(), variables: Vec::new() });
            }
            self.hosts[index].groups.push(group);
            self.groups[group].hosts.push(index);
            self.hosts[index].variables.extend(inline);
            self.listings += 1;
        }
        if self.hosts.len() > limits::HOSTS || self.listings > limits::HOSTS * 10 {
            return Err(too_many());
        }
        Ok(())
    }

    /// Whether the host is in a group of one of these names, or in a group below one.
    pub fn is_in(&self, host: &Host<'_>, names: &[&str]) -> bool {
        let mut groups = host.groups.iter().flat_map(|&group| &self.groups[group].lineage);
        groups.any(|&group| names.contains(&self.groups[group].name))
    }

    pub fn group_names(&self) -> impl Iterator<Item = &'t str> {
        self.groups.iter().map(|group| group.name)
    }

    pub fn position(&self, host: &str) -> Option<usize> {
        self.by_name.get(host).copied()
    }

    /// Ansible's `groups`: the names of each group's hosts.
    pub fn groups_variable(&self) -> Value<'t> {
        let place = self.root.place();
        let hosts =
            |name| Value::list(place.clone(), self.members(name).into_iter().map(|host| self.hosts[host].name()));
        Value::map(place.clone(), self.groups.iter().map(|group| (group.name, hosts(group.name))))
    }

    /// Ansible's `group_names`.
    pub fn group_names_variable(&self, host: &Host<'t>) -> Value<'t> {
        let place = host.name().place();
        Value::list(place.clone(), self.groups_of(host).into_iter().map(|name| Value::computed(name, place.clone())))
    }

    /// The hosts of a group, then those of the groups below it.
    pub fn members(&self, name: &str) -> Vec<usize> {
        let Some(group) = self.groups.iter().position(|group| group.name == name) else { return Vec::new() };
        let listed = self.groups[group].hosts.iter().copied().filter(|_| group != UNGROUPED);
        let is_below: Vec<bool> = self.groups.iter().map(|other| other.lineage.contains(&group)).collect();
        let others = (0..self.hosts.len()).filter(|&host| self.hosts[host].groups.iter().any(|&other| is_below[other]));
        let mut seen = HashSet::new();
        listed.chain(others).filter(|&host| seen.insert(host)).collect()
    }

    /// The names of its groups and of those above them, but for `all`.
    pub fn groups_of(&self, host: &Host<'_>) -> Vec<&'t str> {
        let groups = self.lineage(host.groups.iter().copied()).into_iter().filter(|&group| group != ALL);
        groups.map(|group| self.groups[group].name).collect()
    }
}
