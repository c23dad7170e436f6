//! Groups and hosts, and the order in which Ansible lets their variables count.

use super::scope::Scope;
use super::{PartRole, patterns};
use crate::compact::CollectVec;
use crate::source::Field;
use crate::{compact, limits};
use std::collections::HashMap;

/// The groups whose hosts are nodes, under their present and their older names. The first two hold the others.
pub const NODE_GROUPS: [&str; 8] = [
    "k8s_cluster",
    "k8s-cluster",
    "kube_control_plane",
    "kube-master",
    "kube_node",
    "kube-node",
    "calico_rr",
    "calico-rr",
];

const ALL: usize = 0;
const CLUSTER: usize = 1;

#[derive(Default)]
struct Group<'t> {
    name: &'t str,
    parents: Vec<usize>,
    /// It and every group above it, the one whose variables count most first.
    lineage: Vec<usize>,
    /// Variables in the inventory itself, and in `group_vars`.
    variables: [Vec<Field<'t>>; 2],
}

pub struct Host<'t> {
    pub name: String,
    /// Where it is first listed.
    pub field: Field<'t>,
    groups: Vec<usize>,
    variables: Vec<Field<'t>>,
}

pub struct Inventory<'t> {
    groups: Vec<Group<'t>>,
    /// For each group, its position when all are sorted by how much their variables count.
    precedence: Vec<usize>,
    pub hosts: Vec<Host<'t>>,
    by_name: HashMap<String, usize>,
    /// What a default points at.
    pub root: Field<'t>,
    /// Some variables are out of sight, so no default can be assumed.
    pub is_partial: bool,
    /// Every mapping of variables, once.
    pub layers: Vec<Field<'t>>,
    listings: usize,
}

type Limited<T> = Result<T, &'static str>;

impl<'t> Inventory<'t> {
    pub fn new(parts: &[(PartRole<'t>, Field<'t>)], root: Field<'t>, is_partial: bool) -> Limited<Inventory<'t>> {
        let is_partial = is_partial || parts.iter().any(|(_, root)| root.is_in_partial());
        let (groups, precedence, hosts, layers) = Default::default();
        let mut inventory =
            Inventory { groups, precedence, hosts, by_name: HashMap::new(), root, is_partial, layers, listings: 0 };
        for name in ["all"].into_iter().chain(NODE_GROUPS) {
            let group = inventory.group(name)?;
            // Kubespray makes these children of k8s_cluster, whether or not the inventory does.
            inventory.groups[group].parents.extend((group > CLUSTER).then_some(CLUSTER));
        }
        for &(role, root) in parts {
            match role {
                PartRole::Hosts => {
                    root.entries().into_iter().try_for_each(|(name, body)| inventory.read_group(name, body, None))?
                }
                PartRole::GroupVars(_) | PartRole::Loose => {
                    let group = if let PartRole::GroupVars(name) = role { inventory.group(name)? } else { CLUSTER };
                    inventory.groups[group].variables[1].push(root);
                    inventory.layers.push(root);
                }
                PartRole::HostVars(name) => {
                    inventory.by_name.get(name).inspect(|&&host| inventory.hosts[host].variables.push(root));
                    inventory.layers.push(root);
                }
            }
        }
        inventory.rank_groups();
        Ok(inventory)
    }

    fn group(&mut self, name: &'t str) -> Limited<usize> {
        let name = if name == NODE_GROUPS[1] { NODE_GROUPS[0] } else { name };
        if let Some(known) = self.groups.iter().position(|group| group.name == name) {
            return Ok(known);
        }
        self.groups.push(Group { name, ..Group::default() });
        if self.groups.len() > limits::GROUPS {
            Err("the inventory has more than 1,000 groups")
        } else {
            Ok(self.groups.len() - 1)
        }
    }

    fn read_group(&mut self, name: &'t str, body: Field<'t>, parent: Option<usize>) -> Limited<()> {
        const TOO_MANY: &str = "the inventory has more than 20,000 hosts";
        let group = self.group(name)?;
        if let Some(parent) = parent.filter(|parent| !self.groups[group].parents.contains(parent)) {
            self.groups[group].parents.push(parent);
        }
        if body.get("vars").is_set() {
            self.groups[group].variables[0].push(body.get("vars"));
            self.layers.push(body.get("vars"));
        }
        for (pattern, variables) in body.get("hosts").entries() {
            let has_variables = variables.first_key().is_some();
            self.layers.extend(has_variables.then_some(variables));
            for name in patterns::expand(pattern, limits::HOSTS).ok_or(TOO_MANY)? {
                let index = *self.by_name.entry(name.clone()).or_insert(self.hosts.len());
                if index == self.hosts.len() {
                    self.hosts.push(Host { name, field: variables, groups: Vec::new(), variables: Vec::new() });
                }
                self.hosts[index].groups.push(group);
                self.hosts[index].variables.extend(has_variables.then_some(variables));
                self.listings += 1;
            }
            if self.hosts.len() > limits::HOSTS || self.listings > limits::HOSTS * 10 {
                return Err(TOO_MANY);
            }
        }
        body.get("children")
            .entries()
            .into_iter()
            .try_for_each(|(child, body)| self.read_group(child, body, Some(group)))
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
        let key = |index: usize| (depths[index], self.groups[index].name);
        let order = compact::order(self.groups.len(), &|a, b| key(a).cmp(&key(b)));
        self.precedence = compact::order(order.len(), &|a, b| order[a].cmp(&order[b]));
        for &index in &order {
            let inherited = self.groups[index].parents.iter().flat_map(|&parent| &self.groups[parent].lineage);
            self.groups[index].lineage = self.by_precedence(inherited.copied().chain([index, ALL]).collect_vec());
        }
    }

    fn by_precedence(&self, groups: Vec<usize>) -> Vec<usize> {
        let mut groups: Vec<usize> = compact::sorted(&groups, |&a, &b| self.precedence[b].cmp(&self.precedence[a]))
            .into_iter()
            .copied()
            .collect_vec();
        groups.dedup();
        groups
    }

    /// Whether the host is in a group of one of these names, or in a group below one.
    pub fn is_in(&self, host: &Host<'_>, names: &[&str]) -> bool {
        host.groups
            .iter()
            .flat_map(|&group| &self.groups[group].lineage)
            .any(|&group| names.contains(&self.groups[group].name))
    }

    pub fn is_node(&self, host: &Host<'_>) -> bool {
        self.is_in(host, &NODE_GROUPS[..1])
    }

    /// The variables that a host sees; without one, those of any node.
    pub fn scope<'i>(&'i self, host: Option<&'i Host<'t>>) -> Scope<'i> {
        let own = host.map_or(&[CLUSTER][..], |host| &host.groups);
        let groups =
            self.by_precedence(own.iter().flat_map(|&group| &self.groups[group].lineage).copied().collect_vec());
        let of_groups = [1, 0]
            .into_iter()
            .flat_map(|source| groups.iter().flat_map(move |&group| self.groups[group].variables[source].iter().rev()));
        let layers = host.iter().flat_map(|host| host.variables.iter().rev()).chain(of_groups).copied().collect_vec();
        Scope { inventory: self, host: host.map_or("", |host| &host.name), layers }
    }
}
