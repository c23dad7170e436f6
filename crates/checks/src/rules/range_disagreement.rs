//! Two documents that give one setting different values.

use super::prelude::*;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for winner in
        [&plan.pods, &plan.services].into_iter().flatten().filter(|list| list.complete && !list.ranges.is_empty())
    {
        for list in
            plan.lists.iter().filter(|list| list.role == winner.role && list.complete && !list.ranges.is_empty())
        {
            // A default gives way to a written value, but not to one in another machine's file.
            let (own, other) = (&list.place, &winner.place);
            let are_peers =
                plan.is_of_machine(own) && plan.is_of_machine(other) && own.object.statement != other.object.statement;
            let is_overridden = || {
                let is_beside = |place: &Place| {
                    place.object.statement == own.object.statement
                        || (place.object.file == own.object.file && !plan.is_of_machine(place))
                };
                plan.lists
                    .iter()
                    .any(|written| written.role == list.role && written.rank > list.rank && is_beside(&written.place))
            };
            if list.has_same_ranges(winner)
                || winner.rank == Rank::Replacement
                || (list.rank == Rank::Default && (!are_peers || is_overridden()))
            {
                continue;
            }
            let default = |list: &RangeList| if list.rank == Rank::Default { ", by default" } else { "" };
            let message = format!(
                "the {} is {} here{}, and {} elsewhere{}",
                list.role.name(),
                list.text(),
                default(list),
                winner.text(),
                default(winner)
            );
            let finding =
                findings.add(&RANGE_DISAGREEMENT, &list.place, message).related(&winner.place, "the other value");
            if are_peers && list.rank != Rank::Default {
                finding.severity(Severity::Error).rejected_by(plan.profile.enforcer(Check::SameOnAllServers));
            }
        }
    }
}
