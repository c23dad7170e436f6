//! A subnet or an address outside the network that must hold it.

use super::prelude::*;
use crate::plan::cloud::{Interface, LinkedNetwork};
use std::collections::BTreeMap;

/// When so many members are outside and none is inside, it is the network that is wrong.
const ALL_OF_SEVERAL: usize = 3;

/// The ranges of one network.
struct Holder<'p> {
    noun: &'p str,
    ranges: Vec<&'p Range>,
    place: &'p Place,
}

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let mut by_key: BTreeMap<&str, (Vec<&Network>, Vec<&Contained>)> = BTreeMap::new();
    for network in &plan.networks {
        by_key.entry(&network.key).or_default().0.push(network);
    }
    for member in &plan.contained {
        by_key.entry(&member.network).or_default().1.push(member);
    }
    for (parts, members) in by_key.values() {
        if let Some(first) = parts.first().filter(|_| parts.iter().all(|part| part.complete)) {
            let ranges = parts.iter().flat_map(|part| &part.ranges).collect();
            check_members(Holder { noun: first.noun, ranges, place: &first.place }, members, findings);
        }
    }
    for network in &plan.infrastructure.networks {
        subnets(network, findings);
        interfaces(network, findings);
    }
}

fn subnets(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let Some(first) = network.blocks.first().filter(|_| network.complete) else { return };
    let ranges = network.subnets.iter().flat_map(|subnet| &subnet.ranges);
    let member = |range: &Range| Contained {
        name: range.to_string(),
        ..Contained::range("", "", range.cidr, range.place.clone(), network.cloud.refuser)
    };
    let members: Vec<Contained> = ranges.map(member).collect();
    let holder = Holder { noun: network.cloud.network, ranges: network.blocks.clone(), place: &first.place };
    check_members(holder, &members.iter().collect::<Vec<_>>(), findings);
}

/// A network that is made elsewhere may have further subnets.
fn interfaces(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let are_all_known = network.vpc.is_some() && network.subnets.iter().all(|subnet| !subnet.ranges.is_empty());
    let mut ranges: Vec<&Range> = network.subnets.iter().flat_map(|subnet| &subnet.ranges).collect();
    let mut noun = "subnet";
    if !are_all_known || ranges.is_empty() {
        (ranges, noun) = (if network.complete { network.blocks.clone() } else { Vec::new() }, network.cloud.network);
    }
    let Some(&first) = ranges.first() else { return };
    let member = |own: &&Interface| Contained::address("", "address", &own.address, network.cloud.refuser);
    let members: Vec<Contained> = network.interfaces.iter().map(member).collect();
    check_members(Holder { noun, ranges, place: &first.place }, &members.iter().collect::<Vec<_>>(), findings);
}

fn check_members(Holder { noun, ranges, place }: Holder<'_>, members: &[&Contained], findings: &mut Findings) {
    let Some(first) = ranges.first() else { return };
    let index = index_of(ranges.iter().copied());
    let mut network = format!("{noun} {}", first.cidr);
    if let Some(default) = &first.default {
        network += &format!(" (the {} default)", default.owner.name());
    }
    if ranges.len() > 1 {
        network += &format!(" or its {}", counted(&(ranges.len() - 1), "other range"));
    }
    // Of the ranges that hold its first address, the index gives the one that reaches furthest.
    let is_outside = |member: &&Contained| {
        index.holding(member.interval.first).is_none_or(|at| !ranges[at].cidr.contains(member.interval.last))
    };
    let outside: Vec<&Contained> = members.iter().copied().filter(is_outside).collect();
    if outside.len() == members.len() && outside.len() >= ALL_OF_SEVERAL {
        let message = format!("{} and {} more are not inside {network}", outside[0].name, outside.len() - 1);
        let finding = findings.add(&NOT_CONTAINED, place, message).rejected_by(outside[0].refuser);
        return also(finding, outside.iter().map(|member| &member.place), "outside it");
    }
    for member in outside {
        findings
            .add(&NOT_CONTAINED, &member.place, format!("{} is not inside {network}", member.name))
            .rejected_by(member.refuser)
            .about(member.party())
            .related(place, "the range that must hold it");
    }
}
