//! What a cloud refuses in one network: blocks or subnets that overlap, and an address that is given twice.

use super::prelude::*;
use crate::plan::cloud::LinkedNetwork;
use netvet_base::net::{Interval, overlapping_pairs};
use std::collections::BTreeMap;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for network in &plan.infrastructure.networks {
        if keep_apart(&network.blocks, network, findings) {
            further_blocks(network, findings);
        }
        keep_apart(&network.allocated(), network, findings);
        interfaces(network, findings);
        if network.cloud.has_one_zone {
            zones(network, findings);
        }
    }
}

/// Says whether the ranges are apart. A range that covers several others is one fault.
fn keep_apart(ranges: &[&Range], network: &LinkedNetwork<'_>, findings: &mut Findings) -> bool {
    let mut covered: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (later, earlier) in overlapping_pairs(ranges.iter().map(|range| range.cidr.interval()).collect()) {
        let (wider, narrower) =
            if ranges[earlier].cidr.covers(ranges[later].cidr) { (earlier, later) } else { (later, earlier) };
        covered.entry(wider).or_default().push(narrower);
    }
    for (&wider, narrower) in &covered {
        let (range, other) = match narrower[..] {
            [only] => (wider.max(only), wider.min(only)),
            _ => (wider, narrower[0]),
        };
        let finding = overlap(&RANGE_OVERLAP, ranges[range], ranges[other], findings);
        also(finding, narrower[1..].iter().map(|&at| &ranges[at].place), "also overlapped");
        for &at in &narrower[1..] {
            finding.between(ranges[wider].party(), ranges[at].party());
        }
        finding.rejected_by(network.cloud.refuser);
    }
    covered.is_empty()
}

fn further_blocks(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let Some(first) = network.vpc.filter(|vpc| vpc.complete).and_then(|vpc| vpc.blocks.first()) else { return };
    for further in network.blocks[1..].iter().filter(|further| !(network.cloud.may_add)(first.cidr, further.cidr)) {
        let message = format!("{} cannot be added as a further block of {first}", further.cidr);
        point_at(findings.add(&RESERVED_OVERLAP, &further.place, message), first)
            .rejected_by(network.cloud.refuser)
            .help("Take a free block next to the first one, or one from 100.64.0.0/10.");
    }
}

fn interfaces(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let addresses = network.interfaces.iter().map(|interface| Interval::single(interface.address.value));
    for (later, earlier) in overlapping_pairs(addresses.collect()) {
        let (own, other) = (network.interfaces[later], network.interfaces[earlier]);
        if own.owner.is_unknown() || other.owner.is_unknown() || own.owner == other.owner {
            continue;
        }
        let message = format!("{} and {} both have the address {}", other.label, own.label, own.address.value);
        findings
            .add(&DUPLICATE_NODE_ADDRESS, &own.address.place, message)
            .related(&other.address.place, "also here")
            .rejected_by(network.cloud.refuser);
    }
}

fn zones(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let certain = network.subnets.iter().filter(|subnet| !subnet.is_uncertain);
    let mut zoned = certain.filter_map(|subnet| subnet.zone.as_ref().zip(subnet.ranges.first()));
    let Some((first_zone, first)) = zoned.next() else { return };
    if let Some((zone, range)) = zoned.find(|&(zone, _)| zone != first_zone) {
        let message = format!("{range} is in {zone}, but its network has a subnet in {first_zone}, and spans one zone");
        point_at(findings.add(&CONFLICTING_FIELDS, &range.place, message), first).rejected_by(network.cloud.refuser);
    }
}
