//! The BGP peers of Cilium and Calico.

use crate::formats::prelude::*;
use netvet_base::net::endpoint;

pub const FORMAT: Format = Format {
    recognises: |doc| match doc.kind {
        "CiliumBGPClusterConfig" | "CiliumBGPPeeringPolicy" => doc.group == "cilium.io",
        kind => kind == "BGPPeer" && doc.group.ends_with("projectcalico.org"),
    },
    read,
};

const BY: Validator = Validator::UNCHECKED;

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let peers = |routers, peers| doc.get(routers).items().into_iter().flat_map(move |router| router.key(peers).items());
    for peer in peers("spec.bgpInstances", "peers") {
        cx.address_in(peer.key("peerAddress"), BY);
    }
    // Cilium's older resource takes the address with a length.
    for peer in peers("spec.virtualRouters", "neighbors") {
        if let Some(text) = cx.word(peer.key("peerAddress"), BY) {
            cx.interface(text, BY);
        }
    }
    if let Some(text) = cx.word(doc.get("spec.peerIP"), BY) {
        cx.address(endpoint::split_host_port(text.as_str()).map_or(text, |(host, _)| text.part(host)), BY);
    }
}
