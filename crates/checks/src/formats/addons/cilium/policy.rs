//! Cilium's network policies: the ranges among their peers.

use crate::formats::addons::copies::state_peers;
use crate::formats::prelude::*;
use netvet_base::net::grammar;

const NODE_ENTITIES: [&str; 5] = ["all", "cluster", "host", "kube-apiserver", "remote-node"];

pub fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let mut peers = Vec::new();
    for spec in doc.get("specs").or(doc.get("spec")).each() {
        for (rules, [plain, set, entities]) in [
            ("ingress", ["fromCIDR", "fromCIDRSet", "fromEntities"]),
            ("egress", ["toCIDR", "toCIDRSet", "toEntities"]),
        ] {
            for rule in spec.key(rules).items() {
                // Policies add up, so this one may be what lets the traffic of another through.
                if NODE_ENTITIES.iter().any(|entity| rule.key(entities).holds(entity)) {
                    cx.plan.set(rule, &[Setting::PoliciesReachNodes(true)]);
                }
                let of_sets = rule.key(set).items().into_iter().map(|entry| entry.key("cidr"));
                peers.extend(rule.key(plain).items().into_iter().chain(of_sets));
            }
        }
    }
    let mut read = |peer: Field<'_>| {
        let text = cx.word(peer, Validator::UNCHECKED)?;
        let cidr = match grammar::lenient(&text) {
            Some(address) => Cidr::new(address, Family::of(address).bits())?,
            None => cx.interface(text, Validator::UNCHECKED)?.1,
        };
        Some((cidr, text.place()))
    };
    let peers = peers.into_iter().map(&mut read).collect();
    state_peers("CIDR", peers, cx);
}
