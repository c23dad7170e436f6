//! A subnet or an address outside the network that must hold it.

use super::prelude::*;
use std::collections::BTreeMap;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let mut by_key: BTreeMap<&str, (Vec<&Network>, Vec<&Contained>)> = BTreeMap::new();
    for network in &plan.networks {
        by_key.entry(&network.key).or_default().0.push(network);
    }
    for member in &plan.contained {
        by_key.entry(&member.network).or_default().1.push(member);
    }
    for (parts, members) in by_key.values() {
        if parts.iter().all(|part| part.complete) {
            check_members(parts, members, findings);
        }
    }
}

fn check_members(parts: &[&Network], members: &[&Contained], findings: &mut Findings) {
    let ranges: Vec<&Range> = parts.iter().flat_map(|part| &part.ranges).collect();
    let Some(first) = ranges.first() else { return };
    let index = index_of(ranges.iter().copied());
    let mut network = format!("{} {}", parts[0].noun, first.cidr);
    if let Some(default) = &first.default {
        network += &format!(" (the {} default)", default.owner.name());
    }
    if ranges.len() > 1 {
        network += &format!(" or its {}", counted(&(ranges.len() - 1), "other range"));
    }
    for member in members {
        // Of the ranges that hold its first address, the index gives the one that reaches furthest.
        let holder = index.holding(member.interval.first).map(|at| ranges[at]);
        if holder.is_none_or(|holder| !holder.cidr.contains(member.interval.last)) {
            findings
                .add(&NOT_CONTAINED, &member.place, format!("{} is not inside {network}", member.name))
                .rejected_by(member.refuser)
                .related(&parts[0].place, "the range that must hold it");
        }
    }
}
