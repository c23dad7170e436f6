//! Load-balancer pools, and the addresses that Services ask of them.

use super::prelude::*;
use crate::net::{Interval, IntervalIndex, overlapping_pairs};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let pools = &plan.load_balancer_pools;
    if pools.is_empty() {
        return;
    }
    let intervals: Vec<Interval> = pools.iter().map(|pool| pool.interval).collect();
    let nodes: Vec<&Located> =
        plan.nodes.iter().flat_map(|node| &node.addresses).chain(plan.addresses_of(AddressRole::Api)).collect();
    let node_index = IntervalIndex::new(nodes.iter().map(|address| Interval::single(address.value)).collect());
    let ranges: Vec<&Range> = plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)).collect();
    let range_index = index_of(ranges.iter().copied());
    for pool in pools {
        if let Some(node) = node_index.find(pool.interval).map(|at| nodes[at]) {
            let message = format!("load-balancer pool {} holds node address {}", pool.interval, node.value);
            findings.add(&LOAD_BALANCER_OVERLAP, &pool.place, message).related(&node.place, "the node");
        } else if let Some(range) = range_index.find(pool.interval).map(|at| ranges[at]) {
            let finding = findings.add(
                &LOAD_BALANCER_OVERLAP,
                &pool.place,
                format!("load-balancer pool {} overlaps {range}", pool.interval),
            );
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
                &LOAD_BALANCER_OVERLAP,
                &pool.place,
                format!("load-balancer pool {} overlaps pool {}", pool.interval, other.interval),
            );
            finding
                .between(pool.interval, other.interval)
                .related(&other.place, "the other pool")
                .rejected_by(pool.refuses_overlap.then_some(pool.owner));
        }
    }

    if plan.profile.is_unknown(Unknown::LoadBalancerPools) {
        return;
    }
    let index = IntervalIndex::new(intervals);
    for address in plan.addresses_of(AddressRole::Requested) {
        if index.holding(address.value).is_none() {
            let finding = findings.add(
                &LOAD_BALANCER_ADDRESS,
                &address.place,
                format!("{} is in no load-balancer pool, so the Service stays pending", address.value),
            );
            also(finding, pools.iter().map(|pool| &pool.place), "a pool");
        }
    }
}
