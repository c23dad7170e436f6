//! Checks between two linked clusters.

mod mesh_id;
mod routed_ranges;

use crate::plan::{Bond, Plan};
use netvet_base::finding::Findings;

pub struct Link<'l, 'f> {
    pub plans: [&'l Plan<'f>; 2],
    pub bond: Bond<'f>,
}

static CHECKS: &[fn(&Link<'_, '_>, &mut Findings)] = &[routed_ranges::check, mesh_id::check];

/// Findings stand in the second cluster, unless only the first has something written.
pub fn check(link: &Link<'_, '_>, findings: &mut Findings) {
    for check in CHECKS {
        check(link, findings);
    }
}
