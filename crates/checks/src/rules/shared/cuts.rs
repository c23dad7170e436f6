//! How pod ranges are cut into node blocks.

use crate::rules::prelude::*;

/// The ranges of one role and family whose block size is known.
pub struct Cut<'p> {
    pub ranges: Vec<(&'p Range, &'p Block)>,
    /// No range of that role and family is left out.
    is_complete: bool,
    /// Whether pods take their addresses from these blocks; `None` if no CNI is in sight.
    pub is_used: Option<bool>,
}

/// The cuts that have no fault of size, for other rules to build on.
pub fn usable_cuts<'p>(plan: &'p Plan<'_>) -> Vec<Cut<'p>> {
    cuts(plan).into_iter().filter(|cut| is_usable(plan, cut)).collect()
}

/// A CNI with a separate pool cuts that one up, and the controller manager still cuts up the pod range.
pub fn cuts<'p>(plan: &'p Plan<'_>) -> Vec<Cut<'p>> {
    // The controller manager does not start at all.
    if !plan.conflicting_mask_flags().is_empty() {
        return Vec::new();
    }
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

/// Whichever of the range and its block size is written, with the other as a related place.
pub fn blame<'f>(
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
pub fn block_fault(range: &Range, prefix: i64, limits_ipv4: bool) -> Option<String> {
    match prefix.saturating_sub(range.written_prefix.into()) {
        ..0 => Some(format!("{range} is smaller than one /{prefix} node block")),
        gap if gap > MOST_IPV6_BLOCK_BITS && (limits_ipv4 || range.family() == Family::V6) => {
            Some(format!("{range} holds more than 65,536 node blocks of /{prefix}"))
        }
        _ => None,
    }
}

pub fn is_too_small(range: &Range, block: &Block) -> bool {
    block.prefix < range.written_prefix.into()
}

pub fn is_too_long(range: &Range, block: &Block) -> bool {
    block.prefix > range.family().bits().into()
}

/// Why the allocator or the installer refuses the block size, and the allocator if it is the one.
pub fn misfit(plan: &Plan<'_>, range: &Range, block: &Block) -> Option<(String, Option<Component>)> {
    if (block.has_bitmap || is_too_small(range, block))
        && let Some(message) = block_fault(range, block.prefix, false)
    {
        return Some((message, block.allocator));
    }
    plan.profile.enforcer(Check::BlockSize)?;
    Some((block_fault(range, block.prefix, true)?, None))
}
