//! A pod's further interface, with addresses that the cluster uses for something else.

use super::load_balancers::Machines;
use super::prelude::*;
use netvet_base::net::{Interval, IntervalIndex, IntervalSet};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.attachments.is_empty() {
        return;
    }
    let ranges: Vec<&Range> = plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)).collect();
    // A CNI's default pool is vast, and little of it is ever used.
    let ranges: Vec<&Range> =
        ranges.into_iter().filter(|own| own.role != Role::CniPool || own.default.is_none()).collect();
    let range_index = index_of(ranges.iter().copied());
    let pools = &plan.load_balancer_pools;
    let pool_index = IntervalIndex::new(pools.iter().map(|pool| pool.interval).collect());
    let machines = Machines::of(plan);
    for &Attachment { interval, ref excluded, ref place, is_on_node_link } in plan.attachments.iter().copied() {
        let handed_out: Vec<Interval> = IntervalSet::new(excluded).gaps_within(interval);
        let on_link = || handed_out.iter().copied().filter(|_| is_on_node_link);
        let (message, other, label) = if let Some(at) = handed_out.iter().find_map(|&run| range_index.find(run)) {
            (format!("overlap {}", ranges[at]), &ranges[at].place, ranges[at].role.name())
        } else if let Some((held, noun)) = on_link().find_map(|run| machines.within(run)) {
            (format!("hold {noun} {}", held.value), &held.place, noun)
        } else if let Some(at) = on_link().find_map(|run| pool_index.find(run)) {
            (format!("overlap load-balancer pool {}", pools[at].interval), &pools[at].place, "the pool")
        } else {
            continue;
        };
        findings
            .add(&RANGE_OVERLAP, place, format!("the attachment's addresses, {interval}, {message}"))
            .severity(Severity::Warning)
            .related(other, label);
    }
}
