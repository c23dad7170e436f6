use crate::rules::prelude::*;
use crate::rules::shared::allocation::Allocation;

pub static NODE_WITHOUT_POOL: Rule = Rule {
    id: "node-without-pool",
    severity: Severity::Warning,
    summary: "No ClusterCIDR selects a node.",
    explanation: "The node gets no pod range, and so runs no pod. A pool with no selector serves as a last resort.",
    example: Example::Text {
        bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/24
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - { key: rack, operator: Exists }
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
",
        repair: ("worker-1\n", "worker-1\n  labels: { rack: r1 }\n"),
    },
};

pub(super) fn check(plan: &Plan<'_>, allocation: &Allocation<'_>, findings: &mut Findings) {
    let Some((first, others)) = allocation.unselected.split_first() else { return };
    let message = "no ClusterCIDR selects this node, so it gets no pod range".into();
    let finding = findings.add(&NODE_WITHOUT_POOL, &first.place, message).related(&plan.pools[0].place, "a pool");
    also(finding, others.iter().map(|node| &node.place), "nor this one");
}
