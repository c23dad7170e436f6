//! Peered networks that share addresses.

use super::prelude::*;
use crate::plan::cloud::{Infrastructure, Peering};
use netvet_base::net::overlapping_pairs;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let infrastructure = &plan.infrastructure;
    for &([a, b], peering) in &infrastructure.peerings {
        keep_apart(infrastructure, &[(a, peering), (b, peering)], "their networks are peered", findings);
    }
    let are_peered = |a: usize, b: usize| infrastructure.peers_of(a).any(|(peer, _)| peer == b);
    for (hub, _) in infrastructure.networks.iter().enumerate().filter(|(_, own)| own.cloud.keeps_peers_apart) {
        // Peers that are peered with each other have been compared.
        let mut spokes: Vec<(usize, &Peering)> = Vec::new();
        for (peer, peering) in infrastructure.peers_of(hub) {
            if infrastructure.peers_of(peer).count() == 1 || !spokes.iter().any(|&(other, _)| are_peered(peer, other)) {
                spokes.push((peer, peering));
            }
        }
        keep_apart(infrastructure, &spokes, "their networks are peers of the same one", findings);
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
