//! Linked clusters that share addresses which the link routes.

use super::Link;
use crate::rules::prelude::*;
use netvet_base::net::overlapping_pairs;

pub fn check(Link { plans, bond }: &Link<'_, '_>, findings: &mut Findings) {
    let (routes_services, why) = match bond {
        Bond::Setting => (true, "the settings link them"),
        Bond::Mesh { sides, .. } if sides.iter().any(|side| side.translates) => return,
        Bond::Mesh { sides: [side, _], .. } => match side.kind {
            MeshKind::Cilium => (false, "Cilium's cluster mesh joins them"),
            MeshKind::Submariner => (true, "Submariner joins them"),
        },
        Bond::Peering => return,
    };
    let mut ranges: Vec<(&Range, usize)> = Vec::new();
    for (side, plan) in plans.iter().enumerate() {
        let routed = plan.in_use.iter().filter(|range| routes_services || !range.role.is_services());
        // Pods that live among the nodes may share a subnet with another cluster's, since the network hands addresses out.
        let own = routed.filter(|range| range.role.is_services() || !plan.profile.pods_share_node_network.is(true));
        ranges.extend(own.chain(plan.ranges_of(Role::Nodes)).map(|range| (range, side)));
    }
    for pair in overlapping_pairs(ranges.iter().map(|(range, _)| range.cidr.interval()).collect()) {
        let mut pair = [ranges[pair.0], ranges[pair.1]];
        pair.sort_by_key(|&(range, side)| (range.default.is_some(), range.role == Role::Nodes, side == 0));
        let [(range, side), (other, other_side)] = pair;
        if side == other_side || (range.role == Role::Nodes && other.role == Role::Nodes) {
            continue;
        }
        let message =
            format!("{range} of {} overlaps {other} of {}, and {why}", plans[side].name, plans[other_side].name);
        let finding = point_at(findings.add(&LINKED_OVERLAP, &range.place, message), other);
        finding.between(range.party(), other.party()).help("`netvet suggest` finds ranges that no cluster uses.");
        if let Bond::Mesh { sides, .. } = bond {
            finding.related(&sides[side].place, "the mesh");
        }
    }
}
