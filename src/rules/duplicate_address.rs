//! Two machines with one address.

use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "duplicate-node-address",
    severity: Severity::Error,
    summary: "Two nodes have the same address.",
    explanation: "Logs, exec and overlay traffic reach the wrong machine. Virtual machines behind one NAT all report \
        the same address unless `--node-ip` names another. External addresses may be shared.",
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
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let named = plan.nodes.iter().filter(|node| node.origin != Origin::Setting);
    let held: Vec<(&Node, &Located)> =
        named.flat_map(|&node| node.addresses.iter().map(move |address| (node, address))).collect_vec();
    let key = |(node, address): &(&Node, &Located)| (address.value, node.origin);
    for sharing in sorted(&held, |a, b| key(a).cmp(&key(b))).chunk_by(|a, b| key(a) == key(b)) {
        let (first, taken) = sharing[0];
        let mut others = sharing.iter().filter(|(node, _)| node.name != first.name);
        let Some((node, address)) = others.next() else { continue };
        let finding = findings.add(
            &RULE,
            &address.place,
            format!("{} and {} both have the address {}", first.name, node.name, address.value),
        );
        also(
            finding.related(&taken.place, "first used here"),
            others.map(|(_, address)| &address.place).collect_vec(),
            "also used here",
        );
        // Two files may be two drafts of one machine.
        if node.origin == Origin::File {
            finding.severity(Severity::Warning);
        }
    }
}
