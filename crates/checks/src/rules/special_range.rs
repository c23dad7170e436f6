//! Cluster ranges in space that has another purpose.

use super::prelude::*;
use netvet_base::net::space;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for range in plan.in_use.iter().filter(|range| range.default.is_none()) {
        let (severity, what) = if let Some((space, name)) = space::unusable_space(range.cidr) {
            (Severity::Error, format!("overlaps {name} space {space}"))
        } else if space::is_public_ipv4(range.cidr) && plan.must_avoid_nodes(range) {
            (Severity::Warning, "holds public addresses, whose owners pods will not be able to reach".into())
        } else if range.cidr.overlaps(space::SITE_LOCAL) {
            (Severity::Warning, format!("overlaps the deprecated site-local space {}", space::SITE_LOCAL))
        } else if range.cidr.overlaps(space::DOCKER_BRIDGE) {
            (Severity::Note, format!("overlaps {}, which Docker takes on any host that runs it", space::DOCKER_BRIDGE))
        } else {
            continue;
        };
        let finding = findings.add(&SPECIAL_RANGE, &range.place, format!("{range} {what}")).severity(severity);
        finding.about(range.party());
        if severity > Severity::Note {
            offer_move(finding, plan, &[range]);
        }
    }
}
