use crate::rules::prelude::*;
use netvet_base::finding::Party;
use netvet_base::net::{Cidr, overlapping_pairs};

pub static NODE_RANGE_OVERLAP: Rule = Rule {
    id: "node-range-overlap",
    severity: Severity::Error,
    summary: "Two nodes hold overlapping pod ranges.",
    explanation: "Pods on both get the same addresses, and no controller notices.",
    example: Example::Text {
        bad: "\
apiVersion: v1
kind: Node
metadata:
  name: worker-1
spec:
  podCIDR: 10.244.0.0/23
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
spec:
  podCIDR: 10.244.1.0/24
",
        repair: ("/23", "/24"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let held: Vec<(&Node, &(Cidr, Place))> =
        plan.nodes.iter().flat_map(|&node| node.pod_ranges.iter().map(move |range| (node, range))).collect();
    for (later, earlier) in overlapping_pairs(held.iter().map(|(_, (cidr, _))| cidr.interval()).collect()) {
        let ((node, (cidr, place)), (other, (taken, first))) = (held[later], held[earlier]);
        if node.name != other.name {
            findings
                .add(
                    &NODE_RANGE_OVERLAP,
                    place,
                    format!("node block {cidr} overlaps {taken}, which {} holds", other.name),
                )
                .related(first, "held here")
                .between(block(cidr, place), block(taken, first));
        }
    }
}

fn block(cidr: &Cidr, place: &Place) -> Party {
    Party { place: place.clone(), interval: cidr.interval() }
}
