//! A filter for the nodes' addresses that lies wholly inside a pod or service range. A wider one is harmless.

use super::prelude::*;
use std::collections::BTreeSet;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let filters: Vec<&Range> = plan.ranges_of(Role::NodeFilter).collect();
    if filters.is_empty() {
        return;
    }
    let ranges: Vec<&Range> = plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)).collect();
    let index = index_of(ranges.iter().copied());
    let holder = |filter: &Range| index.holding(filter.cidr.first()).filter(|&at| ranges[at].cidr.covers(filter.cidr));
    let has_way_out =
        Family::BOTH.map(|family| filters.iter().any(|filter| filter.family() == family && holder(filter).is_none()));
    // A range that holds a node's address has its finding already.
    let mut reported: BTreeSet<usize> =
        plan.outside_addresses().iter().filter_map(|(address, _)| index.holding(address.value)).collect();
    for filter in &filters {
        let Some(range) = holder(filter).filter(|&at| reported.insert(at)).map(|at| ranges[at]) else { continue };
        let finding = overlap(&RANGE_OVERLAP, range, filter, findings);
        offer_move(finding, plan, &[range]);
        if has_way_out[filter.family() as usize] || (range.role == Role::CniPool && range.default.is_some()) {
            finding.severity(Severity::Warning);
        }
    }
}
