use crate::plan::cloud::LinkedNetwork;
use crate::rules::prelude::*;
use netvet_base::net::{Interval, overlapping_pairs};
use netvet_base::order::Order;

pub static DUPLICATE_NODE_ADDRESS: Rule = Rule {
    id: "duplicate-node-address",
    severity: Severity::Error,
    summary: "Two nodes have the same address.",
    explanation: "Logs, exec and overlay traffic reach the wrong machine. Virtual machines behind one NAT all report \
        the same address unless `--node-ip` names another. External addresses may be shared.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  addresses:
    - { type: InternalIP, address: 10.0.2.15 }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
status:
  addresses:
    - { type: InternalIP, address: 10.0.2.15 }
",
        repair: (
            "worker-2\nstatus:\n  addresses:\n    - { type: InternalIP, address: 10.0.2.15 }\n",
            "worker-2\nstatus:\n  addresses:\n    - { type: InternalIP, address: 10.0.2.16 }\n",
        ),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for network in &plan.infrastructure.networks {
        interfaces(network, findings);
    }
    nodes(plan, findings);
}

fn interfaces(network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let addresses = network.interfaces.iter().map(|interface| Interval::single(interface.address.value));
    for (later, earlier) in overlapping_pairs(addresses.collect()) {
        let (interface, other) = (network.interfaces[later], network.interfaces[earlier]);
        if interface.owner.is_unknown() || other.owner.is_unknown() || interface.owner == other.owner {
            continue;
        }
        let message =
            format!("{} and {} both have the address {}", other.label, interface.label, interface.address.value);
        let finding = findings.add(&DUPLICATE_NODE_ADDRESS, &interface.address.place, message);
        finding.related(&other.address.place, "also here").rejected_by(network.cloud.refuser);
        // Two hosts may each have a private bridge of that name.
        if network.cloud.refuser.is_none() {
            finding.severity(Severity::Warning);
        }
    }
}

fn nodes(plan: &Plan<'_>, findings: &mut Findings) {
    let named = plan.nodes.iter().filter(|node| node.origin != Origin::Setting);
    let mut held: Vec<(&Node, &Located)> =
        named.flat_map(|&node| node.addresses.iter().map(move |address| (node, address))).collect();
    let key = |(node, address): &(&Node, &Located)| (address.value, node.origin, node.list());
    held.order_by_key(key);
    for sharing in held.chunk_by(|a, b| key(a) == key(b)) {
        let (first, taken) = sharing[0];
        let mut others = sharing.iter().filter(|(node, _)| node.name != first.name);
        let Some((node, address)) = others.next() else { continue };
        let finding = findings.add(
            &DUPLICATE_NODE_ADDRESS,
            &address.place,
            format!("{} and {} both have the address {}", first.name, node.name, address.value),
        );
        also(
            finding.related(&taken.place, "first used here"),
            others.map(|(_, address)| &address.place),
            "also used here",
        );
        // Two files may be two drafts of one machine.
        if node.origin == Origin::File {
            finding.severity(Severity::Warning);
        }
    }
}
