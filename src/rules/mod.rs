//! Cross-checks, each written once against the plan. None of them sees YAML, or knows which format stated a fact.

mod address_in_range;
pub mod cluster_dns;
mod cni_mismatch;
mod duplicate_address;
mod family_mismatch;
mod load_balancers;
mod missing_pod_range;
mod node_blocks;
mod node_ranges;
mod pools;
mod prelude;
mod primary_family;
mod range_disagreement;
mod range_overlap;
mod reserved_overlap;
mod service_range_size;
mod services;
mod special_range;
mod volumes;

use crate::finding::{Findings, Rule};
use crate::formats::faults;
use crate::plan::Plan;

/// Each check, with the rules that it defines.
type Check = (fn(&Plan<'_>, &mut Findings), &'static [&'static Rule]);

static CHECKS: &[Check] = &[
    (range_overlap::check, &[]),
    (address_in_range::check, &[&address_in_range::RULE]),
    (reserved_overlap::check, &[&reserved_overlap::RULE]),
    (special_range::check, &[&special_range::RULE]),
    (family_mismatch::check, &[&family_mismatch::RULE]),
    (primary_family::check, &[&primary_family::RULE]),
    (range_disagreement::check, &[&range_disagreement::RULE]),
    (cni_mismatch::check, &[&cni_mismatch::RULE]),
    (missing_pod_range::check, &[&missing_pod_range::RULE]),
    (node_blocks::check, &[&node_blocks::TOO_FEW]),
    (service_range_size::check, &[]),
    (cluster_dns::check, &[&cluster_dns::RULE]),
    (services::check, &[&services::ADDRESS, &services::FAMILY]),
    (load_balancers::check, &[&load_balancers::OVERLAP, &load_balancers::REQUESTED]),
    (duplicate_address::check, &[&duplicate_address::RULE]),
    (node_ranges::check, &[&node_ranges::OVERLAP, &node_ranges::OUTSIDE]),
    (pools::check, &[&pools::NO_POOL, &pools::EXHAUSTED]),
    (volumes::check, &[&volumes::RULE]),
];

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    CHECKS.iter().for_each(|(check, _)| check(plan, findings));
}

/// Every rule: those of the formats, then those of the cross-checks.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    faults::ALL.iter().chain(CHECKS.iter().flat_map(|(_, rules)| *rules)).copied()
}
