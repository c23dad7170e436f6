//! The pod ranges that nodes already hold.

use super::prelude::*;
use crate::net::{Cidr, overlapping_pairs};

pub static OVERLAP: Rule = Rule {
    id: "node-range-overlap",
    severity: Severity::Error,
    summary: "Two nodes hold overlapping pod ranges.",
    explanation: "Pods on both get the same addresses, and no controller notices.",
    bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.244.0.0/23
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
spec:
  podCIDR: 10.244.1.0/24
",
    repair: ("/23", "/24"),
};

pub static OUTSIDE: Rule = Rule {
    id: "node-range-outside",
    severity: Severity::Error,
    summary: "A node holds a pod range that the cluster's ranges do not account for.",
    explanation: "The controller manager matches a node's ranges to its own by position, and exits when one is \
        outside its range or in the other order. Under ClusterCIDRs, a range in no pool that selects its node can be \
        handed out again.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.244.0.0/16
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.245.1.0/24
",
    repair: ("10.245", "10.244"),
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let held: Vec<(&Node, &(Cidr, Place))> =
        plan.nodes.iter().flat_map(|&node| node.pod_ranges.iter().map(move |range| (node, range))).collect_vec();
    for (later, earlier) in overlapping_pairs(held.iter().map(|(_, (cidr, _))| cidr.interval()).collect_vec()) {
        let ((node, (cidr, place)), (other, (taken, first))) = (held[later], held[earlier]);
        if node.name != other.name {
            findings
                .add(&OVERLAP, place, format!("node block {cidr} overlaps {taken}, which {} holds", other.name))
                .related(first, "held here");
        }
    }

    let Some(pods) = plan.known_pods().filter(|_| plan.pools.is_empty() && !plan.has(Trait::NoNodeBlocks)) else {
        return;
    };
    let mut lacking = plan
        .nodes
        .iter()
        .filter(|node| node.pod_ranges.len() == 1 && pods.is_dual_stack() && plan.uses_node_blocks() == Some(true));
    if let Some(node) = lacking.next() {
        let finding = findings.add(
            &OUTSIDE,
            &node.pod_ranges[0].1,
            "the cluster is dual-stack, but this node keeps its one block".into(),
        );
        also(
            finding.severity(Severity::Warning).related(&pods.place, "pod range"),
            lacking.map(|node| &node.pod_ranges[0].1).collect_vec(),
            "so does this one",
        );
    }
    let reorders_before = plan
        .traits()
        .iter()
        .find_map(|&(kind, _)| if let Trait::Ipv6PodsFirstBefore(release) = kind { Some(release) } else { None });
    // What other installers pass on is not known.
    let is_positional = pods.rank == Rank::Flag
        || plan.has(Trait::Kubeadm)
        || (reorders_before.is_some() && plan.nodes.iter().all(|node| node.pod_ranges.len() != 1));
    let mut pods = pods.clone();
    if reorders_before.is_some_and(|release| plan.version < release)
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
    let finding = findings.add(&OUTSIDE, place, message).severity(Severity::Warning).rejected_by(allocator);
    also(finding.related(&pods.place, "pod range"), strays.map(|(_, place)| place).collect_vec(), "so is this node's");
}
