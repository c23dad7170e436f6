//! What else pods could reach in a cloud, if one of the cluster's ranges did not hide it.

use crate::plan::cloud::{Home, Peering};
use crate::rules::prelude::*;

pub enum Neighbour<'p> {
    Subnet(&'p Range),
    Peer(&'p Range, &'p Peering),
    /// Room in the cluster's network that no subnet has yet.
    Block(&'p Range),
}

/// Each range with the nearest neighbour that it hides. The nodes' subnets are the node network, and no neighbours.
pub fn hidden_neighbours<'p>(plan: &'p Plan<'_>) -> Vec<(&'p Range, Neighbour<'p>)> {
    let Some(home) = &plan.infrastructure.home else { return Vec::new() };
    let of_nodes = index_of(plan.ranges_of(Role::Nodes));
    // Pods on another site are meant to lie in its network.
    let is_remote = |range: &Range| {
        plan.ranges_of(Role::Reserved).any(|network| network.is_reserved_for(range) && network.cidr.covers(range.cidr))
    };
    plan.in_use
        .iter()
        .filter(|range| !is_remote(range))
        .filter(|range| plan.must_avoid_nodes(range) && of_nodes.find(range.cidr.interval()).is_none())
        .filter_map(|range| Some((range, nearest(plan, home, range)?)))
        .collect()
}

/// Who refuses this range over a subnet.
pub fn subnet_guard(plan: &Plan<'_>, range: &Range) -> Option<Component> {
    if range.role == Role::Services { plan.profile.enforcer(Check::ServicesOverSubnets) } else { None }
}

fn nearest<'p>(plan: &'p Plan<'_>, home: &Home<'_>, range: &Range) -> Option<Neighbour<'p>> {
    let (infrastructure, network) = (&plan.infrastructure, &plan.infrastructure.networks[home.network]);
    let is_guarded = subnet_guard(plan, range).is_some();
    let overlaps = |other: &&Range| other.cidr.overlaps(range.cidr);
    // Those who run their own nodes often make a subnet of the very range, to keep it free.
    let is_placeholder = |subnet: &Range| subnet.cidr == range.cidr && !is_guarded;
    if let Some(subnet) = network.subnet_ranges().filter(overlaps).find(|subnet| !is_placeholder(subnet)) {
        return Some(Neighbour::Subnet(subnet));
    }
    for (peer, peering) in infrastructure.peers_of(home.network).chain(infrastructure.spokes_beside(home.network)) {
        if let Some(block) = infrastructure.networks[peer].routed().into_iter().find(overlaps) {
            return Some(Neighbour::Peer(block, peering));
        }
    }
    if is_guarded { network.blocks.iter().copied().find(overlaps).map(Neighbour::Block) } else { None }
}
