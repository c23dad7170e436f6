//! A cluster against the network that it sits in. Its nodes' own subnets are the node network, which is checked as any.

use super::prelude::*;
use crate::plan::cloud::{Home, Infrastructure, NamedRange, Siting};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(home) = &plan.infrastructure.home else { return };
    let of_nodes = index_of(plan.ranges_of(Role::Nodes));
    for range in plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)) {
        if of_nodes.find(range.cidr.interval()).is_none() {
            neighbours(plan, home, range, findings);
        }
    }
    if let Some(siting) = home.siting {
        for (position, named) in siting.named_ranges.iter().enumerate() {
            named_range(&plan.infrastructure, siting, named, &siting.named_ranges[..position], findings);
        }
        limits(plan, siting, findings);
        zones(&plan.infrastructure, siting, findings);
    }
}

/// What else pods could reach, if the cluster's range did not hide it.
fn neighbours(plan: &Plan<'_>, home: &Home<'_>, range: &Range, findings: &mut Findings) {
    let (infrastructure, network) = (&plan.infrastructure, &plan.infrastructure.networks[home.network]);
    let refuser = if range.role == Role::Services { plan.profile.enforcer(Check::ServicesOverSubnets) } else { None };
    let overlaps = |other: &&Range| other.cidr.overlaps(range.cidr);
    // Those who run their own nodes often make a subnet of the very range, to keep it free.
    let is_placeholder = |subnet: &Range| subnet.cidr == range.cidr && refuser.is_none();
    let mut peers = infrastructure.peers_of(home.network);
    let of_peer = |(peer, peering): (usize, _)| {
        Some((infrastructure.networks[peer].routed().into_iter().find(overlaps)?, peering))
    };
    if let Some(subnet) = network.subnet_ranges().filter(overlaps).find(|subnet| !is_placeholder(subnet)) {
        let finding = overlap(&RANGE_OVERLAP, range, subnet, findings).severity(Severity::Warning);
        offer_move(finding.rejected_by(refuser), plan, &[range]);
    } else if let Some((block, peering)) = peers.find_map(of_peer) {
        let finding = overlap(&PEERING_OVERLAP, range, block, findings).severity(Severity::Warning);
        finding.message += ", which is peered with the cluster's network";
        offer_move(finding.related(&peering.place, "the peering"), plan, &[range]);
    } else if let Some(block) = network.blocks.iter().copied().find(overlaps).filter(|_| refuser.is_some()) {
        overlap(&RANGE_OVERLAP, range, block, findings)
            .severity(Severity::Note)
            .help("This works for as long as no subnet is added there. One that is blocks the next upgrade.");
    }
}

fn named_range(
    infrastructure: &Infrastructure<'_>,
    siting: &Siting,
    named: &NamedRange,
    earlier: &[NamedRange],
    findings: &mut Findings,
) {
    let NamedRange { role, name: Some(name), place } = named else { return };
    let subnet = infrastructure.main_subnet();
    let finding = if let Some(other) = earlier.iter().find(|other| other.name == named.name && other.role != *role) {
        let known = subnet.and_then(|subnet| subnet.secondary.iter().find(|secondary| secondary.name == *name));
        let name = match known.and_then(|secondary| secondary.range.as_ref()) {
            Some(range) => format!("{} ({name})", range.cidr),
            None => name.clone(),
        };
        let message = format!("secondary range {name} is both the {} and the {}", other.role.name(), role.name());
        findings.add(&RANGE_OVERLAP, place, message).related(&other.place, "also named here")
    } else if let Some(subnet) = subnet.filter(|subnet| subnet.lists_all_secondary)
        && subnet.secondary.iter().all(|secondary| secondary.name != *name)
    {
        let finding = findings.add(&UNKNOWN_RANGE, place, format!("the subnet has no secondary range called {name}"));
        also(finding, subnet.secondary.iter().map(|secondary| &secondary.place), "one that it has");
        also(finding, subnet.ranges.iter().map(|range| &range.place), "the subnet");
        finding
    } else {
        return;
    };
    finding.rejected_by(siting.service);
}

fn limits(plan: &Plan<'_>, siting: &Siting, findings: &mut Findings) {
    for limit in siting.limits {
        for range in plan.in_use.iter().filter(|range| range.role == limit.role && range.family() == limit.family) {
            let (rule, message) = match (prefix_fault(range, &limit.sizes), private_fault(range)) {
                (Some(message), _) => (&RANGE_SIZE, message),
                (None, Some(message)) if limit.is_private_only => (&NOT_CONTAINED, message),
                _ => continue,
            };
            findings.add(rule, &range.place, message).rejected_by(siting.service);
        }
    }
}

fn zones(infrastructure: &Infrastructure<'_>, siting: &Siting, findings: &mut Findings) {
    let Some((names, place)) = &siting.spread else { return };
    let zones: Option<Vec<&String>> = names.iter().map(|name| infrastructure.subnet(name)?.zone.as_ref()).collect();
    if let Some([first, others @ ..]) = zones.as_deref()
        && others.iter().all(|other| other == first)
    {
        let message = format!("the cluster has no subnet outside {first}, and needs them in two zones");
        findings.add(&TOO_FEW_ZONES, place, message).rejected_by(siting.service);
    }
}
