//! Nodes that may run more pods than their block has addresses.

use super::node_blocks::usable_cuts;
use super::prelude::*;
use netvet_base::net::Count;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for limit in &plan.pod_limits {
        if let Some(NodeMask { family: Some(family), prefix: Some(prefix), rank, place }) = &limit.own_mask {
            check_limit(limit, *family, *prefix, (*rank, place), findings);
        }
    }
    for cut in usable_cuts(plan).iter().filter(|cut| cut.is_used != Some(false)) {
        let (range, block) = cut.ranges[0];
        for limit in plan.pod_limits.iter().filter(|limit| limit.own_mask.is_none()) {
            check_limit(limit, range.family(), block.prefix, (block.rank, &block.place), findings);
        }
        if plan.pod_limits.is_empty()
            && let Some(message) = max_pods_fault(plan.profile.usual_max_pods(), range.family(), block.prefix)
        {
            // The limit is often set in a file that is not in sight.
            findings
                .add(&MAX_PODS, &block.place, message)
                .severity(Severity::Note)
                .help(&format!("Unless `maxPods` is lowered from {}.", plan.profile.usual_max_pods()));
        }
    }
}

fn check_limit(limit: &PodLimit, family: Family, prefix: i64, (rank, place): (Rank, &Place), findings: &mut Findings) {
    if let Some(message) = limit.value.and_then(|max_pods| max_pods_fault(max_pods, family, prefix)) {
        let label = if rank > Rank::Default { "the block size" } else { "the block size is left to its default" };
        findings.add(&MAX_PODS, &limit.place, message).rejected_by(limit.refuser).related(place, label);
    }
}

/// Why so many pods do not fit a block, of which two addresses are never a pod's.
fn max_pods_fault(max_pods: i64, family: Family, prefix: i64) -> Option<String> {
    let room = Count::of_bits(i64::from(family.bits()) - prefix).minus(2);
    (!room.holds(max_pods))
        .then(|| format!("a node may run {max_pods} pods, but its /{prefix} block has room for {room}"))
}
