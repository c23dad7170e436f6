//! Where each cluster's machines are, by the documents that are surely its own.

use super::layout::Layout;
use super::membership::{Basis, Entry, Group, Reason};
use crate::plan::{Fact, Role};
use netvet_base::net::{Cidr, IpAddr, space};
use netvet_base::order::distinct_in_order;
use netvet_base::paths::folders_above;
use std::collections::{BTreeSet, HashMap, HashSet};

/// Clusters go by the position of their group.
#[derive(Default)]
pub struct Sites<'s> {
    /// Environments may share a declaration. The first group that has it stands for them all.
    originals: HashMap<usize, usize>,
    /// For a cluster that nothing declares, the bundle that lists its nodes.
    pub anchors: HashMap<usize, usize>,
    real: Vec<usize>,
    /// The real ones of which no address is known.
    unplaced: Vec<usize>,
    throwaway_by_folder: HashMap<&'s str, Vec<usize>>,
    by_address: HashMap<IpAddr, BTreeSet<usize>>,
    by_network: HashMap<(IpAddr, u8), BTreeSet<usize>>,
    prefixes: HashSet<u8>,
}

impl<'s> Sites<'s> {
    pub fn of(layout: &Layout<'s>, groups: &[Group]) -> Sites<'s> {
        let (mut sites, mut by_declarer) = (Sites::default(), HashMap::new());
        for (cluster, group) in groups.iter().enumerate().filter(|(_, group)| group.basis == Basis::Declared) {
            let declarers = group.members.iter().filter(|member| member.reason == Reason::Declares);
            let declarers: Vec<Entry> = declarers.map(|member| member.entry).collect();
            let Some(&first) = declarers.first() else { continue };
            let original = *by_declarer.entry(first.statement).or_insert(cluster);
            sites.originals.insert(cluster, original);
            if original != cluster {
                continue;
            }
            if declarers.iter().all(|&entry| layout.is_throwaway(entry)) {
                sites.throwaway_by_folder.entry(layout.folder(first)).or_default().push(cluster);
            } else {
                sites.real.push(cluster);
                sites.add(cluster, group.sure_statements().flat_map(|statement| &layout.statements[statement].facts));
            }
        }
        for (cluster, group) in groups.iter().enumerate().filter(|(_, group)| group.basis == Basis::Gathered) {
            if let Some(bundle) = sole_list_of_nodes(layout, group) {
                sites.add(
                    cluster,
                    layout.bundles[bundle].statements.iter().flat_map(|&at| &layout.statements[at].facts),
                );
                sites.anchors.insert(cluster, bundle);
            }
        }
        sites
    }

    fn add<'f>(&mut self, cluster: usize, facts: impl Iterator<Item = &'f Fact>) {
        let (mut addresses, mut networks) = (Vec::new(), Vec::new());
        for fact in facts {
            match fact {
                Fact::Node(node) => addresses.extend(node.addresses.iter().map(|at| at.value)),
                Fact::Address(address) if address.role.is_outside() => addresses.push(address.at.value),
                Fact::Range(range) if matches!(range.role, Role::Nodes | Role::Link) && range.default.is_none() => {
                    networks.push(range.cidr)
                }
                _ => {}
            }
        }
        addresses.retain(|&address| space::unusable_for_node(address).is_none());
        networks.extend(addresses.iter().filter_map(|&address| space::usual_lan(address)));
        if networks.is_empty() {
            self.unplaced.push(cluster);
        }
        for address in addresses {
            self.by_address.entry(address).or_default().insert(cluster);
        }
        for network in networks {
            self.by_network.entry((network.first(), network.prefix())).or_default().insert(cluster);
            self.prefixes.insert(network.prefix());
        }
    }

    pub fn original(&self, cluster: usize) -> usize {
        self.originals.get(&cluster).copied().unwrap_or(cluster)
    }

    pub fn answering_at(&self, address: IpAddr) -> impl Iterator<Item = usize> {
        self.by_address.get(&address).into_iter().flatten().copied()
    }

    /// The clusters with a network that holds the address, in no order.
    pub fn around(&self, address: IpAddr) -> impl Iterator<Item = usize> {
        let networks = self.prefixes.iter().filter_map(move |&prefix| Cidr::new(address, prefix));
        networks.filter_map(|network| self.by_network.get(&(network.first(), network.prefix()))).flatten().copied()
    }

    /// Every cluster that a tied file may belong to: its `homes`, and those that its addresses cannot rule out.
    pub fn candidates(&self, homes: &[usize], path: &str) -> Vec<usize> {
        let open = if homes.is_empty() { &self.real } else { &self.unplaced };
        let near = folders_above(path).filter_map(|folder| self.throwaway_by_folder.get(folder)).flatten();
        distinct_in_order(homes.iter().chain(open).chain(near).copied())
    }
}

fn sole_list_of_nodes(layout: &Layout<'_>, group: &Group) -> Option<usize> {
    let is_placed = |fact: &Fact| matches!(fact, Fact::Node(node) if !node.addresses.is_empty());
    let entries = group.members.iter().filter(|member| member.reason.is_guess()).map(|member| member.entry);
    let mut bundles =
        entries.filter(|&entry| layout.statement(entry).facts.iter().any(is_placed)).map(|entry| entry.bundle);
    bundles.next().filter(|&first| bundles.all(|other| other == first))
}
