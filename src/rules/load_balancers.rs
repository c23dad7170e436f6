//! Load-balancer pools, and the addresses that Services ask of them.

use super::prelude::*;
use crate::net::{Interval, IntervalIndex, overlapping_pairs};

pub static OVERLAP: Rule = Rule {
    id: "load-balancer-overlap",
    severity: Severity::Error,
    summary: "A load-balancer pool holds a node's address, or overlaps a pod range, a service range or another \
        pool.",
    explanation: "A Service that is given a node's address takes that node off the network. A layer-2 pool inside \
        the nodes' subnet is normal, so only exact addresses are compared.",
    bad: "\
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
spec:
  addresses: [192.168.10.20-192.168.10.29]
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  addresses:
    - { type: InternalIP, address: 192.168.10.21 }
",
    repair: ("10.21", "10.11"),
};

pub static REQUESTED: Rule = Rule {
    id: "load-balancer-address",
    severity: Severity::Warning,
    summary: "A Service asks for a load-balancer address that is in no pool.",
    explanation: "The Service stays pending. This is checked only when pools are in sight.",
    bad: "\
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
spec:
  addresses: [192.168.10.20-192.168.10.29]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
    - port: 80
  type: LoadBalancer
  loadBalancerIP: 192.168.10.30
",
    repair: ("10.30", "10.25"),
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let pools = &plan.load_balancer_pools;
    if pools.is_empty() {
        return;
    }
    let intervals: Vec<Interval> = pools.iter().map(|pool| pool.interval).collect_vec();
    let nodes: Vec<&Located> =
        plan.nodes.iter().flat_map(|node| &node.addresses).chain(plan.addresses_of(AddressRole::Api)).collect_vec();
    let node_index = IntervalIndex::new(nodes.iter().map(|address| Interval::single(address.value)).collect_vec());
    let ranges: Vec<&Range> = plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)).collect_vec();
    let range_index = index_of(ranges.iter().copied());
    for pool in pools {
        if let Some(node) = node_index.find(pool.interval).map(|at| nodes[at]) {
            let message = format!("load-balancer pool {} holds node address {}", pool.interval, node.value);
            findings.add(&OVERLAP, &pool.place, message).related(&node.place, "the node");
        } else if let Some(range) = range_index.find(pool.interval).map(|at| ranges[at]) {
            let finding =
                findings.add(&OVERLAP, &pool.place, format!("load-balancer pool {} overlaps {range}", pool.interval));
            point_at(finding, range).between(pool.interval, range.cidr.interval());
            // A CNI's default pool is vast, and the values that narrow it may be out of sight.
            if range.role == Role::CniPool && range.default.is_some() {
                finding.severity(Severity::Warning);
            }
        }
    }
    for (later, earlier) in overlapping_pairs(intervals.clone()) {
        let (pool, other) = (pools[later], pools[earlier]);
        if !pool.place.is_other_version_of(&other.place) && pool.owner == other.owner {
            let finding = findings.add(
                &OVERLAP,
                &pool.place,
                format!("load-balancer pool {} overlaps pool {}", pool.interval, other.interval),
            );
            finding
                .between(pool.interval, other.interval)
                .related(&other.place, "the other pool")
                .rejected_by((pool.owner != Component::Cilium).then_some(pool.owner));
        }
    }

    let index = IntervalIndex::new(intervals);
    for address in
        plan.addresses_of(AddressRole::Requested).into_iter().filter(|_| !plan.has(Trait::UnknownLoadBalancerPool))
    {
        if index.holding(address.value).is_none() {
            let finding = findings.add(
                &REQUESTED,
                &address.place,
                format!("{} is in no load-balancer pool, so the Service stays pending", address.value),
            );
            pools.iter().take(3).for_each(|pool| _ = finding.related(&pool.place, "a pool"));
        }
    }
}
