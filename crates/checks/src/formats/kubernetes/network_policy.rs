//! `NetworkPolicy`: its `ipBlock` peers.

use super::api_server::SERVER;
use crate::formats::addons::copies;
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("networking.k8s.io", "NetworkPolicy"), read };

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let mut blocks = Vec::new();
    for (direction, peers) in [("spec.ingress", "from"), ("spec.egress", "to")] {
        for peer in doc.get(direction).items().into_iter().flat_map(|rule| rule.get(peers).items()) {
            if peer.get("ipBlock").is_set() {
                blocks.push(ip_block(peer, cx).map(|range| (range.cidr, range.place)));
            }
        }
    }
    copies::state_peers("ipBlock", blocks, cx);
}

fn ip_block(peer: Field<'_>, cx: &mut Reader<'_>) -> Option<Range> {
    let block = peer.get("ipBlock");
    if peer.get("podSelector").is_set() || peer.get("namespaceSelector").is_set() {
        let finding = cx.reject(SERVER, &CONFLICTING_FIELDS, peer, "a peer with `ipBlock` may have no selector");
        finding.help("Make the selector a peer of its own, with its own dash.");
    }
    require::field(block, "cidr", SERVER, cx);
    let outer = cx.range_in(block.get("cidr"), Role::Nodes, SERVER);
    for hole in cx.listed_ranges(block.get("except"), Role::Nodes, SERVER).ranges {
        let holds =
            |outer: &&Range| outer.cidr.contains(hole.cidr.first()) && outer.written_prefix < hole.written_prefix;
        if let Some(outer) = outer.as_ref().filter(|outer| !holds(outer)) {
            let message = format!("{} is not a smaller range inside {}", hole.cidr, outer.cidr);
            let finding = cx.refuse(SERVER, &NOT_CONTAINED, &hole.place, message);
            finding.related(&outer.place, "the block").about(hole.party()).about(outer.party());
        }
    }
    outer
}
