//! A CNI that waits for node blocks that nothing hands out.

use super::prelude::*;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    // A pool, or a node that holds a block, shows that something else hands blocks out.
    if !plan.pools.is_empty() || plan.nodes.iter().any(|node| !node.pod_ranges.is_empty()) {
        return;
    }
    let has_range = plan.lists.iter().any(|list| list.role == Role::Pods && !list.ranges.is_empty());
    let turned_off = plan.profile.block_allocator.place_of(BlockAllocator::Nobody);
    let (cause, why, severity) = match (plan.pods.as_ref().filter(|pods| pods.complete && !has_range), turned_off) {
        (Some(pods), _) => (&pods.place, "the cluster has no pod range", Severity::Error),
        // Somebody may be setting each node's block by hand.
        (None, Some(place)) => (place, "the controller manager hands none out", Severity::Warning),
        (None, None) => return,
    };
    for &(cni, place) in &plan.profile.needs_node_blocks {
        let finding =
            findings.add(&MISSING_POD_RANGE, place, format!("{} needs a block for each node, but {why}", cni.name()));
        finding
            .severity(severity)
            .related(cause, why)
            .help("Give the cluster a pod range to allocate from, before it is created.");
    }
}
