use crate::rules::prelude::*;
use crate::rules::shared::cuts::usable_cuts;
use netvet_base::net::Count;

pub static MAX_PODS: Rule = Rule {
    id: "max-pods",
    severity: Severity::Warning,
    summary: "A node's block has fewer addresses than the node may have pods.",
    explanation: "Pods past the block's size are scheduled, and never start. It does not apply under a CNI that \
        takes further blocks of its own, as Calico does.",
    example: Example::Text {
        bad: "\
cluster-cidr: 10.42.0.0/16
kubelet-arg:
  - max-pods=400
",
        repair: ("400", "250"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for limit in &plan.pod_limits {
        if let Some(NodeMask { family: Some(family), prefix: Some(prefix), rank, place }) = &limit.block_mask {
            check_limit(limit, *family, *prefix, (*rank, place), findings);
        }
    }
    for cut in usable_cuts(plan).iter().filter(|cut| cut.is_used != Some(false)) {
        let (range, block) = cut.ranges[0];
        for limit in plan.pod_limits.iter().filter(|limit| limit.block_mask.is_none()) {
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
