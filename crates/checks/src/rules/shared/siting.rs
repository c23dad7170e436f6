//! What a managed service asks of the ranges that it is given.

use crate::plan::cloud::{NamedRange, Siting};
use crate::rules::prelude::*;

pub enum Breach {
    Size(String),
    NotPrivate(String),
}

/// The ranges that are past one of the service's limits, each with the service.
pub fn breaches<'p>(plan: &'p Plan<'_>) -> Vec<(&'p Range, Breach, Option<Component>)> {
    let Some(siting) = plan.infrastructure.siting() else { return Vec::new() };
    let mut breaches = Vec::new();
    for limit in siting.limits {
        for range in plan.in_use.iter().filter(|range| range.role == limit.role && range.family() == limit.family) {
            let breach = match (prefix_fault(range, &limit.sizes), private_fault(range)) {
                (Some(message), _) => Breach::Size(message),
                (None, Some(message)) if limit.is_private_only => Breach::NotPrivate(message),
                _ => continue,
            };
            breaches.push((range, breach, siting.service));
        }
    }
    breaches
}

/// Each secondary range that the cluster names, with an earlier use of that name for another role.
pub fn named_ranges(siting: &Siting) -> impl Iterator<Item = (&NamedRange, Option<&NamedRange>)> {
    siting.named_ranges.iter().enumerate().map(|(position, named)| {
        let earlier = &siting.named_ranges[..position];
        (named, earlier.iter().find(|other| other.name == named.name && other.role != named.role))
    })
}
