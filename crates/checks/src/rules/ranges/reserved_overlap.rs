use crate::plan::cloud::LinkedNetwork;
use crate::rules::prelude::*;
use netvet_base::limits;
use netvet_base::net::overlapping_pairs;
use std::collections::HashSet;

pub static RESERVED_OVERLAP: Rule = Rule {
    id: "reserved-overlap",
    severity: Severity::Error,
    summary: "A pod or service range overlaps a network that the site or the CNI already uses.",
    explanation: "Pods cannot reach whatever lives in that network. The site's networks come from the `reserved` \
        option; OVN-Kubernetes keeps some for itself.",
    example: Example::Text {
        bad: "\
apiVersion: v1
baseDomain: example.com
platform:
  none: {}
networking:
  clusterNetwork:
    - { cidr: 100.64.0.0/15, hostPrefix: 23 }
",
        repair: ("100.64", "100.68"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for network in &plan.infrastructure.networks {
        further_blocks(network, findings);
        created_network(network, plan, findings);
    }
    reserved_networks(plan, findings);
    subnets_of_pods(plan, findings);
}

/// Only a warning, since the site's plan may list a part of the subnet itself. A route to one host is left alone.
fn subnets_of_pods(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(home) = plan.infrastructure.home.as_ref().filter(|_| plan.pods_draw_on_subnets()) else { return };
    for range in home.subnets.iter().flat_map(|subnet| &subnet.ranges) {
        let is_inside = |reserved: &&Range| {
            reserved.cidr != range.cidr && range.cidr.covers(reserved.cidr) && reserved.cidr.host_bits() > 0
        };
        let inside: Vec<&Range> = plan.site_networks().filter(is_inside).collect();
        if !inside.is_empty() {
            report(range, &inside, findings)
                .severity(Severity::Warning)
                .help("Pods take any address of this subnet. Move it, unless the reserved network is a part of it.");
        }
    }
}

fn further_blocks(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let Some(first) = network.vpc.filter(|vpc| vpc.complete).and_then(|vpc| vpc.blocks.first()) else { return };
    // Blocks that overlap have their finding already.
    if !overlapping_pairs(network.blocks.iter().map(|block| block.cidr.interval()).collect()).is_empty() {
        return;
    }
    for further in network.blocks[1..].iter().filter(|further| !(network.cloud.may_add)(first.cidr, further.cidr)) {
        let message = format!("{} cannot be added as a further block of {first}", further.cidr);
        point_at(findings.add(&RESERVED_OVERLAP, &further.place, message), first)
            .rejected_by(network.cloud.refuser)
            .help("Take a free block next to the first one, or one from 100.64.0.0/10.");
    }
}

/// The site's plan may well list the network itself, its subnets, and routes inside those.
fn created_network(network: &LinkedNetwork<'_>, plan: &Plan<'_>, findings: &mut Findings) {
    let is_its_part = |reserved: &Range| {
        network.blocks.iter().any(|block| block.cidr == reserved.cidr)
            || network
                .subnets
                .iter()
                .flat_map(|subnet| subnet.all_ranges())
                .any(|range| range.cidr.covers(reserved.cidr))
    };
    let is_checked_elsewhere = |range: &&Range| plan.in_use.iter().any(|used| used.cidr == range.cidr);
    for range in network.routed().into_iter().filter(|range| network.vpc.is_some() && !is_checked_elsewhere(range)) {
        let overlapping = plan.site_networks().filter(|reserved| reserved.cidr.overlaps(range.cidr));
        let covered: Vec<&Range> = overlapping.filter(|reserved| !is_its_part(reserved)).collect();
        if !covered.is_empty() {
            report(range, &covered, findings);
        }
    }
}

/// Ranges over networks that are spoken for.
fn reserved_networks(plan: &Plan<'_>, findings: &mut Findings) {
    let reserved: Vec<&Range> = plan.ranges_of(Role::Reserved).chain(plan.site_networks()).collect();
    if reserved.is_empty() {
        return;
    }
    let index = index_of(reserved.iter().copied());
    for range in plan.in_use.iter().chain(plan.ranges_of(Role::Nodes)).chain(&plan.blocks_in_place_of_pods()) {
        if index.find(range.cidr.interval()).is_none() {
            continue;
        }
        // Nodes are meant to be on the site's networks.
        let applies = |network: &Range| {
            (range.role != Role::Nodes || !network.place.is_nowhere()) && !network.is_reserved_for(range)
        };
        let mut seen = HashSet::new();
        let covered = reserved.iter().copied().filter(|network| network.cidr.overlaps(range.cidr) && applies(network));
        let covered: Vec<&Range> =
            covered.filter(|network| seen.insert((network.cidr.first(), network.cidr.prefix()))).collect();
        if !covered.is_empty() {
            offer_move(report(range, &covered, findings), plan, &[range]);
        }
    }
}

/// One finding names every network. Those that a document reserves come before the site's, which have no place.
fn report<'f>(range: &Range, covered: &[&Range], findings: &'f mut Findings) -> &'f mut Draft {
    let (first, others) = (covered[0], &covered[1..]);
    let finding = if first.place.is_nowhere() {
        findings.add(&RESERVED_OVERLAP, &range.place, format!("{range} overlaps {first}"))
    } else {
        overlap(&RESERVED_OVERLAP, range, first, findings)
    };
    let (named, unnamed) = others.split_at(others.len().min(limits::NAMED_NETWORKS - 1));
    for (position, network) in named.iter().enumerate() {
        let label = network.label.as_ref().map_or(String::new(), |label| format!(" ({label})"));
        let joint = if position + 1 == others.len() { " and" } else { "," };
        finding.message += &format!("{joint} {}{label}", network.cidr);
        if !network.place.is_nowhere() {
            point_at(finding, network);
        }
    }
    if !unnamed.is_empty() {
        finding.message += &format!(" and {} more", unnamed.len());
    }
    for network in covered {
        finding.rejected_by(network.owner).between(range.party(), network.party());
    }
    finding
}
