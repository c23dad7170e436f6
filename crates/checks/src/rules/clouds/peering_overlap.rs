use crate::plan::cloud::{Infrastructure, Peering};
use crate::rules::prelude::*;
use crate::rules::shared::neighbours::{Neighbour, hidden_neighbours};
use netvet_base::net::overlapping_pairs;

pub static PEERING_OVERLAP: Rule = Rule {
    id: "peering-overlap",
    severity: Severity::Error,
    summary: "Peered networks share addresses.",
    explanation: "No cloud peers two networks that overlap, even where no subnet lies. Google Cloud and Azure also \
        refuse two peers of one network that do. A pod or service range over a peer is a warning: the cluster works, \
        and its pods cannot reach that peer.",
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
    for (range, neighbour) in hidden_neighbours(plan) {
        if let Neighbour::Peer(block, peering) = neighbour {
            let finding = overlap(&PEERING_OVERLAP, range, block, findings).severity(Severity::Warning);
            finding.message += ", which is peered with the cluster's network";
            offer_move(finding.related(&peering.place, "the peering"), plan, &[range]);
        }
    }
}

/// Each network comes with the peering that involves it.
fn keep_apart(infrastructure: &Infrastructure<'_>, networks: &[(usize, &Peering)], why: &str, findings: &mut Findings) {
    let mut ranges = Vec::new();
    for &(network, peering) in networks {
        ranges.extend(infrastructure.networks[network].routed().into_iter().map(|range| (range, network, peering)));
    }
    for (later, earlier) in overlapping_pairs(ranges.iter().map(|(range, ..)| range.cidr.interval()).collect()) {
        let ((range, network, peering), (other, other_network, _)) = (ranges[later], ranges[earlier]);
        if network != other_network {
            let finding = overlap(&PEERING_OVERLAP, range, other, findings);
            finding.message += &format!(", and {why}");
            finding.related(&peering.place, "the peering").rejected_by(infrastructure.networks[network].cloud.refuser);
        }
    }
}
