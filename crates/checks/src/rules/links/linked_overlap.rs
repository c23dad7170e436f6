use crate::rules::prelude::*;
use crate::rules::registry::LinkedPair;
use netvet_base::net::overlapping_pairs;
use netvet_base::order::Order;

pub static LINKED_OVERLAP: Rule = Rule {
    id: "linked-overlap",
    severity: Severity::Error,
    summary: "Linked clusters share addresses that their link routes.",
    explanation: "Cilium's cluster mesh routes pod ranges. Submariner without Globalnet, and the `links` setting, route \
        service ranges too. It is a warning where both clusters are set up for a mesh, and neither names the other.",
    example: Example::Text {
        bad: "\
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: east}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [10.60.0.0/15]}
---
apiVersion: helm.cattle.io/v1
kind: HelmChartConfig
metadata:
  name: rke2-cilium
  labels: {cluster.x-k8s.io/cluster-name: east}
spec:
  valuesContent: |
    cluster: {name: east, id: 1}
    clustermesh: {config: {enabled: true, clusters: [{name: east}, {name: west}]}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: west}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [10.61.0.0/16]}
---
apiVersion: helm.cattle.io/v1
kind: HelmChartConfig
metadata:
  name: rke2-cilium
  labels: {cluster.x-k8s.io/cluster-name: west}
spec:
  valuesContent: |
    cluster: {name: west, id: 2}
    clustermesh: {config: {enabled: true, clusters: [{name: east}, {name: west}]}}
",
        repair: ("/15", "/16"),
    },
};

pub(super) fn check(LinkedPair { plans, bond }: &LinkedPair<'_, '_>, findings: &mut Findings) {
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
        let apart = routed.filter(|range| range.role.is_services() || !plan.profile.pods_share_node_network.is(true));
        ranges.extend(apart.chain(plan.ranges_of(Role::Nodes)).map(|range| (range, side)));
    }
    // Clusters may share a network, unless each declares another.
    let vpcs = plans.map(Plan::home_vpc);
    let are_in_two_networks =
        matches!((bond, vpcs), (Bond::Setting, [Some(ours), Some(theirs)]) if !std::ptr::eq(ours, theirs));
    for pair in overlapping_pairs(ranges.iter().map(|(range, _)| range.cidr.interval()).collect()) {
        let mut pair = [ranges[pair.0], ranges[pair.1]];
        pair.order_by_key(|&(range, side)| (range.default.is_some(), range.role == Role::Nodes, side == 0));
        let [(range, side), (other, other_side)] = pair;
        let are_networks = range.role == Role::Nodes && other.role == Role::Nodes;
        if side == other_side || (are_networks && (!are_in_two_networks || range.place.is_same(&other.place))) {
            continue;
        }
        let message =
            format!("{range} of {} overlaps {other} of {}, and {why}", plans[side].name, plans[other_side].name);
        let finding = point_at(findings.add(&LINKED_OVERLAP, &range.place, message), other);
        finding.between(range.party(), other.party()).help("`netvet suggest` finds ranges that no cluster uses.");
        if are_networks {
            // The link may run through a gateway that translates.
            finding.severity(Severity::Warning);
        }
        if let Bond::Mesh { sides, .. } = bond {
            finding.related(&sides[side].place, "the mesh");
        }
    }
}
