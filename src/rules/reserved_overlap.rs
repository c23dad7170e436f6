//! Ranges over networks that are spoken for.

use super::prelude::*;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let (own, site): (Vec<&Range>, _) = (plan.ranges_of(Role::Reserved).collect(), index_of(plan.site));
    let own_index = index_of(own.iter().copied());
    if own.is_empty() && plan.site.is_empty() {
        return;
    }
    for range in plan.in_use.iter().chain(plan.ranges_of(Role::Nodes)).chain(&plan.blocks_in_place_of_pods()) {
        if range.role != Role::Nodes
            && let Some(reserved) = site.find(range.cidr.interval()).map(|at| &plan.site[at])
        {
            let finding = findings.add(&RESERVED_OVERLAP, &range.place, format!("{range} overlaps {reserved}"));
            offer_move(finding.between(range.cidr.interval(), reserved.cidr.interval()), plan, &[range]);
        } else if let Some(reserved) = own_index.find(range.cidr.interval()).map(|at| own[at]) {
            offer_move(
                overlap(&RESERVED_OVERLAP, range, reserved, findings).rejected_by(reserved.owner),
                plan,
                &[range],
            );
        }
    }
}
