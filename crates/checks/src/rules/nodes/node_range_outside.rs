use crate::rules::prelude::*;
use crate::rules::shared::allocation::Allocation;
use netvet_base::net::Cidr;

pub static NODE_RANGE_OUTSIDE: Rule = Rule {
    id: "node-range-outside",
    severity: Severity::Error,
    summary: "A node holds a pod range that the cluster's ranges do not account for.",
    explanation: "The controller manager matches a node's ranges to its own by position, and exits when one is \
        outside its range or in the other order. Under ClusterCIDRs, a range in no pool that selects its node can be \
        handed out again.",
    example: Example::Text {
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
    },
};

pub(super) fn check(plan: &Plan<'_>, allocation: &Allocation<'_>, findings: &mut Findings) {
    if !plan.pools.is_empty() {
        outside_pools(plan, allocation, findings);
    } else if plan.profile.cuts_pod_range()
        && let Some(pods) = plan.known_pods()
    {
        lacking_a_family(plan, pods, findings);
        outside_pod_range(plan, pods, findings);
    }
}

fn outside_pools(plan: &Plan<'_>, allocation: &Allocation<'_>, findings: &mut Findings) {
    for &(node, pool) in &allocation.wider_than_pool {
        let Pool { name, place, .. } = &allocation.pools[pool];
        let message = format!("the node holds two families, and its pool {name} has one, which crashes the controller");
        findings
            .add(&NODE_RANGE_OUTSIDE, &node.pod_ranges[1].1, message)
            .severity(Severity::Warning)
            .related(place, "the pool");
    }
    let mut unrecorded = allocation.unrecorded.iter().map(|node| &node.pod_ranges[0].1);
    if let Some(first) = unrecorded.next() {
        let message = "no ClusterCIDR that selects this node holds its range, so the range is not recorded as taken";
        let finding = findings.add(&NODE_RANGE_OUTSIDE, first, message.into()).severity(Severity::Warning);
        also(finding.related(&plan.pools[0].place, "a pool"), unrecorded, "nor this one");
    }
}

fn lacking_a_family(plan: &Plan<'_>, pods: &RangeList, findings: &mut Findings) {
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
}

fn outside_pod_range(plan: &Plan<'_>, pods: &RangeList, findings: &mut Findings) {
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
            true => pods.ranges.get(index).is_none_or(|range| !range.cidr.overlaps(*cidr)),
            false => !pods.ranges.iter().any(|range| range.cidr.overlaps(*cidr)),
        };
        node.pod_ranges.iter().enumerate().find(is_stray).map(|(_, range)| range)
    });
    let Some((cidr, place)) = strays.next() else { return };
    let message = match pods.ranges.iter().any(|range| range.cidr.overlaps(*cidr)) {
        true => format!("the node's ranges are not in the order of the cluster's, {}", pods.text()),
        false => format!("node block {cidr} is outside the cluster's pod range, {}", pods.text()),
    };
    let allocator = pods.ranges[0]
        .block
        .as_ref()
        .and_then(|block| block.allocator)
        .filter(|&allocator| allocator == Component::ControllerManager);
    let finding = findings.add(&NODE_RANGE_OUTSIDE, place, message).severity(Severity::Warning).rejected_by(allocator);
    also(finding.related(&pods.place, "pod range"), strays.map(|(_, place)| place), "so is this node's");
}
