use crate::rules::prelude::*;
use crate::rules::shared::allocation::Allocation;

pub static POOL_EXHAUSTED: Rule = Rule {
    id: "pool-exhausted",
    severity: Severity::Error,
    summary: "Every ClusterCIDR that selects a node is full.",
    explanation: "A dual-stack pool is full when either family is. Which nodes are left over is a forecast, in input \
        order; that some are is certain.",
    example: Example::Text {
        bad: "\
apiVersion: networking.x-k8s.io/v1
kind: ClusterCIDR
metadata:
  name: pool
spec:
  perNodeHostBits: 8
  ipv4: 10.244.0.0/24
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
",
        repair: ("/24", "/16"),
    },
};

pub(super) fn check(_: &Plan<'_>, allocation: &Allocation<'_>, findings: &mut Findings) {
    for (pool, nodes) in allocation.pools.iter().zip(&allocation.left_over).filter(|(_, nodes)| !nodes.is_empty()) {
        let message =
            format!("pool {} runs out, which leaves {} with no pod range", pool.name, counted(&nodes.len(), "node"));
        let finding = findings.add(&POOL_EXHAUSTED, &pool.ranges[0].place, message);
        also(finding.help("Add a ClusterCIDR that selects them."), nodes.iter().map(|node| &node.place), "left over");
    }
}
