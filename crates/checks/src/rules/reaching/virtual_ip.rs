use crate::rules::prelude::*;
use crate::rules::shared::link::Link;
use netvet_base::net::Interval;
use std::collections::{BTreeMap, HashSet};

pub static VIRTUAL_IP: Rule = Rule {
    id: "virtual-ip",
    severity: Severity::Error,
    summary: "A virtual IP is a node's own address, or lies off the nodes' network.",
    explanation: "When the address moves to another machine, two answer for it. One that is announced by ARP is \
        reached only on the nodes' own link: that is a warning, and where no mask is in sight, the link is taken to \
        be a /16.",
    example: Example::Text {
        bad: "\
config:
  address: 192.168.10.11
env:
  cp_enable: 'true'
  vip_arp: 'true'
---
apiVersion: v1
kind: Node
metadata:
  name: server-1
status:
  addresses:
    - { type: InternalIP, address: 192.168.10.11 }
",
        repair: ("config:\n  address: 192.168.10.11", "config:\n  address: 192.168.10.10"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let mut vips: Vec<&Address> = plan.addresses.iter().copied().filter(|address| address.role.is_vip()).collect();
    if vips.is_empty() {
        return;
    }
    // Every control plane machine's file repeats the address.
    let mut seen = HashSet::new();
    vips.retain(|vip| seen.insert(vip.at.value));
    let of_nodes = plan.nodes.iter().flat_map(|&node| node.addresses.iter().map(move |at| (node, at)));
    // A live node that holds the VIP lists it after its own address.
    let is_lasting =
        |(node, at): &(&Node, &Located)| node.origin != Origin::Object || node.addresses[0].value == at.value;
    let mut held = BTreeMap::new();
    held.extend(of_nodes.filter(is_lasting).map(|(_, at)| (at.value, at)));
    let links = Family::BOTH.map(|family| Link::of(plan, family, &held));
    for vip in vips {
        if let Some(node) = held.get(&vip.at.value) {
            taken(plan, &vip.at, node, findings);
        } else if vip.role == AddressRole::Vip && !is_checked_by_owner(plan, &vip.at) {
            let (Located { value, place }, link) = (&vip.at, &links[Family::of(vip.at.value) as usize]);
            link.require(&VIRTUAL_IP, &format!("virtual IP {value}"), Interval::single(*value), place, findings);
        }
    }
}

fn taken(plan: &Plan<'_>, vip: &Located, node: &Located, findings: &mut Findings) {
    // One value that serves as both says that there is no VIP to speak of.
    if vip.place.is_same(&node.place) {
        return;
    }
    let finding = findings.add(&VIRTUAL_IP, &vip.place, format!("virtual IP {} is a node's own address", vip.value));
    finding.related(&node.place, "the node").help("Use an address of the nodes' network that no machine has.");
    // On a lone machine it has nowhere else to go.
    if plan.node_count() < 2 {
        finding.severity(Severity::Warning);
    }
}

fn is_checked_by_owner(plan: &Plan<'_>, vip: &Located) -> bool {
    plan.contained.iter().any(|member| member.place.is_same(&vip.place))
}
