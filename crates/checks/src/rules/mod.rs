//! Every rule, one to a file, by topic. A rule's check is written once against the plan: it sees no YAML, and does not
//! know which format stated a fact.

mod clouds;
mod fields;
mod links;
mod nodes;
mod pods;
mod prelude;
mod ranges;
mod reaching;
mod registry;
mod services;
mod shared;
mod text;
mod updates;
mod values;

pub use clouds::*;
pub use fields::*;
pub use links::*;
pub use netvet_deploy::rules::*;
pub use nodes::*;
pub use pods::*;
pub use ranges::*;
pub use reaching::*;
pub use registry::LinkedPair;
pub use services::*;
pub use text::*;
pub use updates::*;
pub use values::*;

use crate::plan::Plan;
use netvet_base::finding::{Findings, Rule};
use registry::CrossCheck;
use shared::allocation::Allocation;

/// In the order of the manual. The checks run in it too, so that later ones can defer to a finding of `range-size`.
static TOPICS: &[&[(&Rule, CrossCheck)]] = &[
    text::RULES,
    values::RULES,
    fields::RULES,
    ranges::RULES,
    pods::RULES,
    services::RULES,
    nodes::RULES,
    reaching::RULES,
    clouds::RULES,
    links::RULES,
    updates::RULES,
];

fn registered() -> impl Iterator<Item = &'static (&'static Rule, CrossCheck)> {
    TOPICS.iter().copied().flatten()
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    registered().map(|&(rule, _)| rule)
}

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let allocation = Allocation::of(plan);
    for (_, check) in registered() {
        match check {
            CrossCheck::Cluster(check) | CrossCheck::ClusterAndLast(check, _) => check(plan, findings),
            CrossCheck::Allocation(check) => check(plan, &allocation, findings),
            CrossCheck::Link(_) | CrossCheck::AllClusters(_) | CrossCheck::Elsewhere => {}
        }
    }
    for (_, check) in registered() {
        if let CrossCheck::ClusterAndLast(_, last) = check {
            last(plan, findings);
        }
    }
}

/// Each finding's `clusters` are positions among the plans.
pub fn check_together(plans: &[&Plan<'_>], findings: &mut Findings) {
    for (_, check) in registered() {
        if let CrossCheck::AllClusters(check) = check {
            check(plans, findings);
        }
    }
}

/// Findings stand in the second cluster, unless only the first has something written.
pub fn check_link(pair: &LinkedPair<'_, '_>, findings: &mut Findings) {
    for (_, check) in registered() {
        if let CrossCheck::Link(check) = check {
            check(pair, findings);
        }
    }
}
