//! Addresses and routes that are written out: in a network's IPAM, and in the annotation that attaches a pod to it.

use crate::formats::prelude::*;
use netvet_base::net::grammar::{self, Quirk};

pub const ANNOTATION: &str = "k8s.v1.cni.cncf.io/networks";

const BY: Validator = Validator::UNCHECKED;

pub fn read_ipam(ipam: Field<'_>, cx: &mut Reader<'_>) {
    for entry in ipam.key("addresses").items() {
        if let Some(text) = cx.word(entry.key("address"), BY) {
            cx.interface(text, BY);
        }
        cx.address_in(entry.key("gateway"), BY);
    }
    for route in ipam.key("routes").items() {
        cx.address_in(route.key("gw"), BY);
        let Some(text) = cx.word(route.key("dst"), BY) else { continue };
        match grammar::range(&text) {
            // The plugin hands it to the kernel as it is written.
            Ok(parsed) if parsed.quirks.has(Quirk::HostBits) && parsed.address.is_ipv4() => {
                let message = format!("{text} has bits set past its prefix, and Linux adds no such route");
                cx.refuse(BY, &INVALID_RANGE, &text.place(), message).replace(&parsed.cidr.to_string(), false);
            }
            _ => {
                cx.interface(text, BY);
            }
        }
    }
}

/// Only the annotation's JSON form holds addresses. `namespace` is the pod's.
pub fn read_annotation(owner: &str, namespace: &str, annotation: Field<'_>, cx: &mut Reader<'_>) {
    if !annotation.str().contains("\"ips\"") || annotation.str().contains("{{") {
        return;
    }
    cx.embedded(annotation, &mut |networks, cx| {
        for network in networks.items() {
            let home = network.key("namespace").text().map_or(namespace, Text::as_str);
            for address in network.key("ips").each() {
                let Some(at) = cx.interface_address(address, BY) else { continue };
                let medium = Medium::Interface([home, "/", network.key("name").str()].concat());
                cx.plan.state(Fact::Claim(Claim { owner: owner.into(), address: at.value, place: at.place, medium }));
            }
        }
    });
}
