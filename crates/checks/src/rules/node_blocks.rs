//! Whether the pod range can be cut into blocks, and into enough of them.

use super::prelude::*;

use crate::node::{allocator, room};
use netvet_base::net::Count;

/// The ranges of one role and family whose block size is known.
pub struct Cut<'p> {
    pub ranges: Vec<(&'p Range, &'p Block)>,
    /// No range of that role and family is left out.
    is_complete: bool,
    /// Whether pods take their addresses from these blocks; `None` if no CNI is in sight.
    pub is_used: Option<bool>,
}

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for trial in &plan.block_checks {
        installers_trial(trial, findings);
    }
    let conflicts = plan.conflicting_mask_flags();
    if let Some(pods) = plan.known_pods()
        && !conflicts.is_empty()
    {
        for (mask, message) in conflicts {
            findings
                .add(&CONFLICTING_FIELDS, &mask.place, message)
                .rejected_by(Some(Component::ControllerManager))
                .related(&pods.place, "pod range");
        }
        return;
    }
    for cut in cuts(plan) {
        for (range, block) in &cut.ranges {
            report_misfit(plan, range, block, findings);
        }
        if is_usable(plan, &cut) {
            enough_blocks(plan, &cut.ranges, cut.is_used, findings);
        }
    }
}

/// The cuts in which this check finds no fault of size, for others to build on.
pub fn usable_cuts<'p>(plan: &'p Plan<'_>) -> Vec<Cut<'p>> {
    if !plan.conflicting_mask_flags().is_empty() {
        return Vec::new();
    }
    cuts(plan).into_iter().filter(|cut| is_usable(plan, cut)).collect()
}

/// A CNI with a pool of its own cuts that one up, and the controller manager still cuts up the pod range.
fn cuts<'p>(plan: &'p Plan<'_>) -> Vec<Cut<'p>> {
    let pods: Vec<&Range> = plan.pod_ranges().iter().collect();
    let pools: Vec<&Range> = plan.ranges_of(Role::CniPool).collect();
    let with_block = |range: &'p Range| Some((range, range.block.as_ref().filter(|block| block.rank > Rank::Guess)?));
    let mut cuts = Vec::new();
    for (all, is_used) in [(pods, plan.uses_node_blocks()), (pools, Some(true))] {
        for family in Family::BOTH {
            let of_family = || all.iter().copied().filter(|range| range.family() == family);
            let ranges: Vec<_> = of_family().filter_map(with_block).collect();
            if !ranges.is_empty() {
                cuts.push(Cut { is_complete: ranges.len() == of_family().count(), ranges, is_used });
            }
        }
    }
    cuts
}

fn is_usable(plan: &Plan<'_>, cut: &Cut<'_>) -> bool {
    let fits = |&(range, block): &(&Range, &Block)| misfit(plan, range, block).is_none() && !is_too_long(range, block);
    cut.is_complete && cut.ranges.iter().all(fits)
}

fn installers_trial(BlockCheck { range, block, ignored_flag }: &BlockCheck, findings: &mut Findings) {
    let Some(message) = block_fault(range, block.prefix, true) else { return };
    let finding = blame(&NODE_BLOCK_SIZE, range, block, message, findings).rejected_by(block.allocator);
    if let Some((flag, installer)) = ignored_flag.as_ref().zip(block.allocator) {
        finding
            .related(flag, &format!("{} ignores this flag", installer.name()))
            .help("Use node-cidr-mask-size-ipv4 or -ipv6.");
    }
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
    finding.about(range.party());
    if is_written {
        finding.related(&block.place, "the block size");
    }
    finding
}

/// Why the range cannot be cut into blocks of length `prefix`. `limits_ipv4`: the limit on blocks holds for IPv4 too.
fn block_fault(range: &Range, prefix: i64, limits_ipv4: bool) -> Option<String> {
    match prefix.saturating_sub(range.written_prefix.into()) {
        ..0 => Some(format!("{range} is smaller than one /{prefix} node block")),
        gap if gap > MOST_IPV6_BLOCK_BITS && (limits_ipv4 || range.family() == Family::V6) => {
            Some(format!("{range} holds more than 65,536 node blocks of /{prefix}"))
        }
        _ => None,
    }
}

fn is_too_small(range: &Range, block: &Block) -> bool {
    block.prefix < range.written_prefix.into()
}

fn is_too_long(range: &Range, block: &Block) -> bool {
    block.prefix > range.family().bits().into()
}

/// Why the allocator or the installer refuses the block size, and the allocator if it is the one.
fn misfit(plan: &Plan<'_>, range: &Range, block: &Block) -> Option<(String, Option<Component>)> {
    if (block.has_bitmap || is_too_small(range, block))
        && let Some(message) = block_fault(range, block.prefix, false)
    {
        return Some((message, block.allocator));
    }
    plan.profile.enforcer(Check::BlockSize)?;
    Some((block_fault(range, block.prefix, true)?, None))
}

fn report_misfit(plan: &Plan<'_>, range: &Range, block: &Block, findings: &mut Findings) {
    if let Some((message, allocator)) = misfit(plan, range, block) {
        let finding = match too_small_or_large(range, findings) {
            Some(earlier) => &mut findings.drafts[earlier],
            None => blame(&NODE_BLOCK_SIZE, range, block, message, findings),
        };
        finding.rejected_by(allocator).rejected_by(plan.profile.enforcer(Check::BlockSize));
        if is_too_small(range, block) && range.role == Role::Pods {
            finding.rejected_by(plan.profile.enforcer(Check::BlockCount));
        }
    } else if is_too_long(range, block) {
        let message = format!("/{} is longer than an {} address", block.prefix, range.family());
        findings.add(&NODE_BLOCK_SIZE, &block.place, message);
    }
}

fn enough_blocks(plan: &Plan<'_>, cut: &[(&Range, &Block)], is_used: Option<bool>, findings: &mut Findings) {
    let (nodes, refuser) = (plan.node_count(), plan.profile.enforcer(Check::BlockCount));
    let (range, block) = cut[0];
    let all = cut.iter().fold(Count(0), |sum, (range, block)| sum.plus(range.cidr.blocks(block.prefix)));
    let is_allocators = range.role == Role::Pods && plan.known_pods().is_some();
    let ranges = cut.iter().map(|&(range, _)| range);
    let blocks = if is_allocators { room::nodes_in(ranges, &allocator::withheld(plan)) } else { all };
    // An installer counts the blocks under the service range too.
    let refuser = refuser.filter(|_| range.role == Role::Pods && !all.holds(nodes));
    // With ClusterCIDRs, the pod range is only one pool among several.
    if blocks.holds(nodes) || !plan.pools.is_empty() || (is_used == Some(false) && refuser.is_none()) {
        return;
    }
    // With no block left at all, the overlap is the cause.
    if blocks.0 == 0 && all.0 > 0 {
        return;
    }
    let beside = if blocks < all { " outside the service range" } else { "" };
    let blocks = counted(&blocks, "block");
    let message = format!("{range} has {blocks} of /{}{beside} for at least {nodes} nodes", block.prefix);
    let finding = blame(&TOO_FEW_NODE_BLOCKS, range, block, message, findings)
        .help("Use a larger range, or smaller node blocks.");
    finding.severity(if is_used.is_some() { Severity::Error } else { Severity::Warning }).rejected_by(refuser);
    let counts = plan.amounts.iter().map(|amount| &amount.place);
    let last_node = plan.nodes.iter().rfind(|node| node.origin <= Origin::File).map(|node| &node.place);
    for place in counts.chain(last_node).take(RELATED_PLACES) {
        // With both left to their defaults, the nodes are all that is written.
        if range.default.is_some() && block.rank <= Rank::Default && finding.place.is_same(&range.place) {
            finding.place = place.clone();
        }
        finding.related(place, "the nodes");
    }
}
