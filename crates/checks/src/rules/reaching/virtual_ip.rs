use crate::rules::prelude::*;
use netvet_base::net::{Cidr, IpAddr, space};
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

/// Where no mask is in sight, this is taken for the widest that a LAN gets.
const WIDEST_LAN: u8 = 16;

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
    for vip in vips {
        if let Some(node) = held.get(&vip.at.value) {
            taken(plan, &vip.at, node, findings);
        } else if vip.role == AddressRole::Vip && !is_checked_by_owner(plan, &vip.at) {
            off_link(plan, &vip.at, &held, findings);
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

fn off_link(plan: &Plan<'_>, vip: &Located, nodes: &BTreeMap<IpAddr, &Located>, findings: &mut Findings) {
    let family = Family::of(vip.value);
    let is_link = |range: &&Range| matches!(range.role, Role::Nodes | Role::Link) && range.family() == family;
    let networks: Vec<&Range> = plan.ranges.iter().copied().filter(is_link).collect();
    // A node that is in none of them shows that there is a further network, of unknown size.
    let index = index_of(networks.iter().copied());
    let elsewhere = || nodes.values().filter(|at| Family::of(at.value) == family && index.holding(at.value).is_none());
    let may_be_beside = |node: &&Located| {
        // A public or an overlay's address is often only the one to log in at.
        let is_on_lan = space::PRIVATE.iter().any(|private| private.contains(node.value));
        !is_on_lan || Cidr::new(node.value, WIDEST_LAN).is_some_and(|lan| lan.contains(vip.value))
    };
    if index.holding(vip.value).is_some() || elsewhere().any(may_be_beside) {
        return;
    }
    let (message, place, label) = match (networks.first(), elsewhere().next()) {
        (Some(network), _) => (format!("is outside {network}"), &network.place, "the nodes' network"),
        (None, Some(node)) => (format!("is far from the nodes, such as {}", node.value), &node.place, "a node"),
        (None, None) => return,
    };
    findings
        .add(&VIRTUAL_IP, &vip.place, format!("virtual IP {} {message}", vip.value))
        .severity(Severity::Warning)
        .related(place, label)
        .help("It is announced only on the nodes' own link. Use a free address of that network.");
}
