//! The pod ranges that nodes already hold.

use super::prelude::*;
use netvet_base::finding::Party;
use netvet_base::net::{Cidr, overlapping_pairs};

fn block(cidr: &Cidr, place: &Place) -> Party {
    Party { place: place.clone(), interval: cidr.interval() }
}

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let held: Vec<(&Node, &(Cidr, Place))> =
        plan.nodes.iter().flat_map(|&node| node.pod_ranges.iter().map(move |range| (node, range))).collect();
    for (later, earlier) in overlapping_pairs(held.iter().map(|(_, (cidr, _))| cidr.interval()).collect()) {
        let ((node, (cidr, place)), (other, (taken, first))) = (held[later], held[earlier]);
        if node.name != other.name {
            findings
                .add(
                    &NODE_RANGE_OVERLAP,
                    place,
                    format!("node block {cidr} overlaps {taken}, which {} holds", other.name),
                )
                .related(first, "held here")
                .between(block(cidr, place), block(taken, first));
        }
    }

    if !plan.pools.is_empty() || !plan.profile.cuts_pod_range() {
        return;
    }
    let Some(pods) = plan.known_pods() else { return };
    let mut lacking = plan
        .nodes
        .iter()
        .filter(|node| node.pod_ranges.len() == 1 && pods.is_dual_stack() && plan.uses_node_blocks() == Some(true));
    if let Some(node) = lacking.next() {
        let finding = findings.add(
            &NODE_RANGE_OUTSIDE,
            &node.pod_ranges[0].1,
            "the cluster is dual-stack, but this node keeps its one block".into(),
        );
        also(
            finding.severity(Severity::Warning).related(&pods.place, "pod range"),
            lacking.map(|node| &node.pod_ranges[0].1),
            "so does this one",
        );
    }
    let order = plan.profile.pod_range_order.get();
    let is_positional = pods.rank == Rank::Flag
        || match order {
            Some(PodRangeOrder::AsWritten) => true,
            Some(PodRangeOrder::Ipv6FirstBefore(_)) => plan.nodes.iter().all(|node| node.pod_ranges.len() != 1),
            None => false,
        };
    let mut pods = pods.clone();
    if matches!(order, Some(PodRangeOrder::Ipv6FirstBefore(release)) if plan.version < release)
        && pods.rank < Rank::Flag
        && pods.ranges[0].family() == Family::V4
    {
        pods.ranges.reverse();
    }
    let mut strays = plan.nodes.iter().filter_map(|node| {
        let is_stray = |&(index, (cidr, _)): &(usize, &(Cidr, Place))| match is_positional {
            true => pods.ranges.get(index).is_none_or(|own| !own.cidr.overlaps(*cidr)),
            false => !pods.ranges.iter().any(|own| own.cidr.overlaps(*cidr)),
        };
        node.pod_ranges.iter().enumerate().find(is_stray).map(|(_, range)| range)
    });
    let Some((cidr, place)) = strays.next() else { return };
    let message = match pods.ranges.iter().any(|own| own.cidr.overlaps(*cidr)) {
        true => format!("the node's ranges are not in the order of the cluster's, {}", pods.text()),
        false => format!("node block {cidr} is outside the cluster's pod range, {}", pods.text()),
    };
    let allocator = pods.ranges[0]
        .block
        .as_ref()
        .and_then(|block| block.allocator)
        .filter(|&own| own == Component::ControllerManager);
    let finding = findings.add(&NODE_RANGE_OUTSIDE, place, message).severity(Severity::Warning).rejected_by(allocator);
    also(finding.related(&pods.place, "pod range"), strays.map(|(_, place)| place), "so is this node's");
}
