//! Whether the pod range can be cut into blocks, and into enough blocks that are large enough.

use super::prelude::*;

use crate::net::Count;
use std::collections::BTreeSet;

const DEFAULT_MAX_PODS: i64 = 110;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if !mask_flags_agree(plan, findings) {
        return;
    }
    // A CNI with a pool of its own cuts that one up, and the controller manager still cuts up the pod range.
    for role in [Role::Pods, Role::CniPool] {
        let ranges: Vec<&Range> =
            if role == Role::Pods { plan.pod_ranges().iter().collect() } else { plan.ranges_of(role).collect() };
        let is_used = if role == Role::Pods { plan.uses_node_blocks() } else { Some(true) };
        for family in Family::BOTH {
            let of_family = ranges.iter().copied().filter(|range| range.family() == family);
            let cut: Vec<(&Range, &Block)> = of_family
                .clone()
                .filter_map(|range| Some((range, range.block.as_ref().filter(|block| block.rank > Rank::Guess)?)))
                .collect();
            let faulty = cut.iter().filter(|(range, block)| !fits(plan, range, block, findings)).count();
            if faulty == 0 && !cut.is_empty() && cut.len() == of_family.count() {
                enough_blocks(plan, &cut, is_used, findings);
                large_enough(plan, cut[0].1, family, is_used, findings);
            }
        }
    }
}

/// Which mask flags the controller manager takes depends on the families of the pod range.
fn mask_flags_agree(plan: &Plan<'_>, findings: &mut Findings) -> bool {
    if !plan.profile.cuts_pod_range() {
        return true;
    }
    let Some(pods) = plan.known_pods() else { return true };
    let flags = || plan.masks.iter().filter(|mask| mask.rank == Rank::Flag && mask.prefix.is_some());
    let with_family_flag: BTreeSet<_> =
        flags().filter(|mask| mask.family.is_some()).map(|mask| mask.place.object.statement).collect();
    let before = findings.drafts.len();
    for mask in flags() {
        let is_beside_family_flag = with_family_flag.contains(&mask.place.object.statement);
        let message = match mask.family {
            None if pods.is_dual_stack() => "a dual-stack cluster takes only the -ipv4 and -ipv6 mask flags".into(),
            None if is_beside_family_flag => {
                "--node-cidr-mask-size may not be given beside its -ipv4 or -ipv6 form".into()
            }
            Some(family) if pods.of_family(family).is_none() => format!("there is no {family} pod range for this mask"),
            _ => continue,
        };
        findings
            .add(&CONFLICTING_FIELDS, &mask.place, message)
            .rejected_by(Some(Component::ControllerManager))
            .related(&pods.place, "pod range");
    }
    findings.drafts.len() == before
}

/// Whichever of the range and its block size is written, with the other as a related place.
fn blame<'f>(
    rule: &'static Rule,
    range: &Range,
    block: &Block,
    message: String,
    findings: &'f mut Findings,
) -> &'f mut Draft {
    let is_written = block.rank > Rank::Default;
    let finding =
        findings.add(rule, if range.default.is_some() && is_written { &block.place } else { &range.place }, message);
    if is_written {
        finding.related(&block.place, "the block size");
    }
    finding
}

fn fits(plan: &Plan<'_>, range: &Range, block: &Block, findings: &mut Findings) -> bool {
    let installer = plan.profile.enforcer(Check::BlockSize);
    let is_too_small = block.prefix < range.written_prefix.into();
    let by_allocator = if is_too_small || block.has_bitmap { block_fault(range, block.prefix, false) } else { None };
    let allocator = by_allocator.as_ref().and(block.allocator);
    if let Some(message) = by_allocator.or_else(|| installer.and(block_fault(range, block.prefix, true))) {
        let finding = match too_small_or_large(range, findings) {
            Some(earlier) => &mut findings.drafts[earlier],
            None => blame(&NODE_BLOCK_SIZE, range, block, message, findings),
        };
        finding.rejected_by(allocator).rejected_by(installer);
        if is_too_small {
            finding.rejected_by(plan.profile.enforcer(Check::BlockCount));
        }
    } else if block.prefix > range.family().bits().into() {
        findings.add(
            &NODE_BLOCK_SIZE,
            &block.place,
            format!("/{} is longer than an {} address", block.prefix, range.family()),
        );
    } else {
        return true;
    }
    false
}

fn enough_blocks(plan: &Plan<'_>, cut: &[(&Range, &Block)], is_used: Option<bool>, findings: &mut Findings) {
    let (nodes, refuser) = (plan.node_count(), plan.profile.enforcer(Check::BlockCount));
    let blocks = cut.iter().fold(Count(0), |sum, (range, block)| sum.plus(range.cidr.blocks(block.prefix)));
    // With ClusterCIDRs, the pod range is only one pool among several.
    if blocks.holds(nodes) || !plan.pools.is_empty() || (is_used == Some(false) && refuser.is_none()) {
        return;
    }
    let (range, block) = cut[0];
    let message = format!("{range} has {} of /{} for at least {nodes} nodes", counted(&blocks, "block"), block.prefix);
    let finding = blame(&TOO_FEW_NODE_BLOCKS, range, block, message, findings)
        .help("Use a larger range, or smaller node blocks.");
    finding.severity(if is_used.is_some() { Severity::Error } else { Severity::Warning }).rejected_by(refuser);
    let counts = plan.amounts.iter().filter(|amount| amount.quantity != Quantity::MaxPods).map(|amount| &amount.place);
    let last_node = plan.nodes.iter().rfind(|node| node.origin <= Origin::Host).map(|node| &node.place);
    for place in counts.chain(last_node).take(RELATED_PLACES) {
        // With both left to their defaults, the nodes are all that is written.
        if range.default.is_some() && block.rank <= Rank::Default && finding.place.is_same(&range.place) {
            finding.place = place.clone();
        }
        finding.related(place, "the nodes");
    }
}

fn large_enough(plan: &Plan<'_>, block: &Block, family: Family, is_used: Option<bool>, findings: &mut Findings) {
    // Kubespray makes this check itself, host by host.
    if is_used == Some(false) || plan.profile.enforcer(Check::BlockCount).is_some() {
        return;
    }
    let mut limits = plan.amounts.iter().filter(|amount| amount.quantity == Quantity::MaxPods).peekable();
    if let Some(message) = max_pods_fault(DEFAULT_MAX_PODS, family, block.prefix).filter(|_| limits.peek().is_none()) {
        // The limit is often set in a file that is not in sight.
        findings
            .add(&MAX_PODS, &block.place, message)
            .severity(Severity::Note)
            .help("Unless `maxPods` is lowered from 110.");
    }
    for limit in limits {
        if let Some(message) = max_pods_fault(limit.value, family, block.prefix) {
            findings.add(&MAX_PODS, &limit.place, message).related(
                &block.place,
                if block.rank > Rank::Default { "the block size" } else { "the block size is left to its default" },
            );
        }
    }
}
