use crate::plan::cloud::{Infrastructure, Peering};
use crate::rules::prelude::*;
use crate::rules::shared::neighbours::{Neighbour, hidden_neighbours};
use netvet_base::net::{overlapping_pairs, space};
use netvet_base::order::Order;

pub static PEERING_OVERLAP: Rule = Rule {
    id: "peering-overlap",
    severity: Severity::Error,
    summary: "Peered networks share addresses.",
    explanation: "No cloud peers two networks that overlap, even where no subnet lies. Google Cloud and Azure also \
        refuse two peers of one network that do. A pod or service range over a peer is a warning: the cluster works, \
        and its pods cannot reach that peer. So is an overlap on a transit gateway or a virtual hub, whose route tables \
        may keep the two apart.",
    example: Example::Text {
        bad: "\
az network vnet create -n hub --address-prefixes 10.10.0.0/15
az network vnet create -n spoke --address-prefixes 10.11.0.0/16
az network vnet peering create -n up --vnet-name spoke --remote-vnet hub
",
        repair: ("/15", "/16"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let infrastructure = &plan.infrastructure;
    for &([a, b], peering) in &infrastructure.peerings {
        keep_apart(infrastructure, &[(a, peering), (b, peering)], "their networks are peered", findings);
    }
    let are_peered = |a: usize, b: usize| infrastructure.peers_of(a).any(|(peer, _)| peer == b);
    for (hub, _) in infrastructure.networks.iter().enumerate().filter(|(_, network)| network.cloud.keeps_peers_apart) {
        // Peers that are peered with each other have been compared.
        let mut spokes: Vec<(usize, &Peering)> = Vec::new();
        for (peer, peering) in infrastructure.peers_of(hub) {
            if infrastructure.peers_of(peer).count() == 1 || !spokes.iter().any(|&(other, _)| are_peered(peer, other)) {
                spokes.push((peer, peering));
            }
        }
        keep_apart(infrastructure, &spokes, "their networks are peers of the same one", findings);
    }
    for spokes in &infrastructure.hubs {
        keep_spokes_apart(infrastructure, spokes, findings);
    }
    check_chosen_services(infrastructure, findings);
    for (range, neighbour) in hidden_neighbours(plan) {
        if let Neighbour::Peer(block, peering) = neighbour {
            let finding = overlap(&PEERING_OVERLAP, range, block, findings).severity(Severity::Warning);
            let is_spoke = infrastructure.hubs.iter().flatten().any(|&(_, spoke)| std::ptr::eq(spoke, peering));
            let (how, link) = if is_spoke { ("on one hub", "the attachment") } else { ("peered", "the peering") };
            finding.message += &format!(", which is {how} with the cluster's network");
            offer_move(finding.related(&peering.place, link), plan, &[range]);
        }
    }
}

/// Each network comes with the peering that involves it.
fn keep_apart(infrastructure: &Infrastructure<'_>, networks: &[(usize, &Peering)], why: &str, findings: &mut Findings) {
    let mut ranges = Vec::new();
    for &(network, peering) in networks {
        ranges.extend(infrastructure.networks[network].routed().into_iter().map(|range| (range, network, peering)));
    }
    // Each deployment must word a collision the same, for it to be one finding.
    ranges.order_by_key(|(range, ..)| range.place.object.statement);
    for (later, earlier) in overlapping_pairs(ranges.iter().map(|(range, ..)| range.cidr.interval()).collect()) {
        let ((range, network, peering), (other, other_network, _)) = (ranges[later], ranges[earlier]);
        if network != other_network {
            let finding = overlap(&PEERING_OVERLAP, range, other, findings);
            finding.message += &format!(", and {why}");
            finding.related(&peering.place, "the peering").rejected_by(infrastructure.networks[network].cloud.refuser);
        }
    }
}

/// Teams repeat the shared address space in each network on purpose, and do not route it.
fn keep_spokes_apart(infrastructure: &Infrastructure<'_>, spokes: &[(usize, &Peering)], findings: &mut Findings) {
    let mut ranges = Vec::new();
    for &(network, spoke) in spokes {
        let routed = infrastructure.networks[network].routed().into_iter();
        ranges.extend(routed.filter(|range| !space::SHARED.covers(range.cidr)).map(|range| (range, network, spoke)));
    }
    ranges.order_by_key(|(range, ..)| range.place.object.statement);
    for (later, earlier) in overlapping_pairs(ranges.iter().map(|(range, ..)| range.cidr.interval()).collect()) {
        let ((range, network, spoke), (other, other_network, _)) = (ranges[later], ranges[earlier]);
        if network != other_network {
            let finding = overlap(&PEERING_OVERLAP, range, other, findings).severity(Severity::Warning);
            finding.message += ", and their networks are attached to one hub";
            finding.related(&spoke.place, "the attachment");
        }
    }
}

/// EKS chooses its service range to suit the cluster's own VPC, and looks at no other.
fn check_chosen_services(infrastructure: &Infrastructure<'_>, findings: &mut Findings) {
    let Some((chosen, place)) = infrastructure.chosen_services() else { return };
    for (other, link) in infrastructure.linked_to_home() {
        for block in other.routed().into_iter().filter(|block| block.cidr.overlaps(chosen)) {
            let message = format!("EKS's default service range {chosen} overlaps {block}, which its VPC is linked to");
            let finding = point_at(findings.add(&PEERING_OVERLAP, place, message), block).severity(Severity::Warning);
            finding.related(&link.place, "the link").help("Set `service_ipv4_cidr` before the cluster is made.");
        }
    }
}
