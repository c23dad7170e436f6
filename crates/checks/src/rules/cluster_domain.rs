//! Documents of one cluster that disagree on its DNS domain.

use super::prelude::*;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let settings = plan.domains.iter().filter(|domain| domain.rank > Rank::Repeated);
    let Some(winner) = settings.rev().max_by_key(|domain| domain.rank) else { return };
    let Some(served) = &winner.name else { return };
    for domain in &plan.domains {
        let Some(name) = domain.name.as_ref().filter(|&name| name != served) else { continue };
        let message = match domain.rank {
            Rank::Repeated => format!("pods are told of the domain `{name}`, but the cluster's DNS serves `{served}`"),
            // A default gives way to a written value, and any value to its replacement.
            Rank::Default => continue,
            _ if winner.rank == Rank::Replacement => continue,
            _ => format!("the cluster's domain is `{name}` here, and `{served}` elsewhere"),
        };
        findings
            .add(&RANGE_DISAGREEMENT, &domain.place, message)
            .related(&winner.place, "the cluster's domain")
            .replace(served, false);
    }
}
