//! The order in which Ansible lets an inventory's variables count.

use super::{ALL, Group, Host, Inventory};
use netvet_base::order::Order;
use netvet_base::source::Field;
use std::cmp::Reverse;

impl<'t> Inventory<'t> {
    /// A child beats its parent, and of two groups of one depth the higher priority wins, or else the later name.
    pub(super) fn rank_groups(&mut self) {
        // Deeper than this is a cycle, which Ansible refuses.
        const DEEPEST: usize = 16;
        let mut depths = vec![0; self.groups.len()];
        for _ in 0..DEEPEST {
            for (index, group) in self.groups.iter().enumerate().skip(1) {
                depths[index] = 1 + group.parents.iter().map(|&parent| depths[parent]).max().unwrap_or(0);
            }
        }
        let mut order: Vec<usize> = (0..self.groups.len()).collect();
        let priority = |group: &Group<'t>| {
            let mut written = group.inline_variables.iter().rev().map(|layer| layer.key("ansible_group_priority"));
            written.find_map(|field| field.str().parse::<i64>().ok()).unwrap_or(1)
        };
        order.order_by_key(|&index| (depths[index], priority(&self.groups[index]), self.groups[index].name));
        for (precedence, &index) in order.iter().enumerate() {
            self.groups[index].precedence = precedence;
        }
        for index in order {
            let inherited = self.groups[index].parents.iter().flat_map(|&parent| &self.groups[parent].lineage);
            self.groups[index].lineage = self.by_precedence(inherited.copied().chain([index, ALL]).collect());
        }
    }

    fn by_precedence(&self, mut groups: Vec<usize>) -> Vec<usize> {
        groups.order_by_key(|&group| Reverse(self.groups[group].precedence));
        groups.dedup();
        groups
    }

    pub(super) fn lineage(&self, groups: impl Iterator<Item = usize>) -> Vec<usize> {
        self.by_precedence(groups.flat_map(|group| &self.groups[group].lineage).copied().chain([ALL]).collect())
    }

    /// The mappings that hold a host's variables, the one that counts most first.
    pub fn layers_of(&self, host: &Host<'t>) -> Vec<Field<'t>> {
        self.layers_once_in(host, &[])
    }

    /// The same, once `group_by` has put it in further groups.
    pub fn layers_once_in(&self, host: &Host<'t>, names: &[String]) -> Vec<Field<'t>> {
        let added = names.iter().filter_map(|name| self.groups.iter().position(|group| group.name == name));
        let lineage = self.lineage(host.groups.iter().copied().chain(added));
        host.variables.iter().rev().copied().chain(self.layers_along(&lineage)).collect()
    }

    /// The same for any host of these groups.
    pub fn layers_of_groups(&self, names: &[impl AsRef<str>]) -> Vec<Field<'t>> {
        let is_named = |&group: &usize| names.iter().any(|name| name.as_ref() == self.groups[group].name);
        self.layers_along(&self.lineage((0..self.groups.len()).filter(is_named)))
    }

    /// Any group's file beats `all`'s, a playbook's beats the inventory's, and any file beats the list of hosts.
    fn layers_along(&self, lineage: &[usize]) -> Vec<Field<'t>> {
        let (all, others): (Vec<usize>, Vec<usize>) = lineage.iter().partition(|&&group| group == ALL);
        let mut layers = Vec::new();
        for (groups, tier) in [(&others, 1), (&others, 0), (&all, 1), (&all, 0)] {
            layers.extend(groups.iter().flat_map(|&group| self.groups[group].variables[tier].iter().rev()));
        }
        layers.extend(lineage.iter().flat_map(|&group| self.groups[group].inline_variables.iter().rev()));
        layers
    }
}
