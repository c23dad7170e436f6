//! Nodes that no ClusterCIDR will serve.

use super::node_ranges::OUTSIDE;
use super::prelude::*;
use crate::node::allocator::{self, Assignment, Outcome};

pub static NO_POOL: Rule = Rule {
    id: "node-without-pool",
    severity: Severity::Warning,
    summary: "No ClusterCIDR selects a node.",
    explanation: "The node gets no pod range, and so runs no pod. A pool with no selector serves as a last resort.",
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
};

pub static EXHAUSTED: Rule = Rule {
    id: "pool-exhausted",
    severity: Severity::Error,
    summary: "Every ClusterCIDR that selects a node is full.",
    explanation: "A dual-stack pool is full when either family is. Which nodes are left over is a forecast, in input \
        order; that some are is certain.",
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
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.pools.is_empty() || plan.nodes.is_empty() || plan.has(Trait::UnknownPool) {
        return;
    }
    let forecast = allocator::forecast(plan);
    let broken: Vec<&Pool> = forecast.pools.iter().filter(|pool| !pool.usable).collect_vec();
    let (mut unselected, mut unrecorded, mut left_over) =
        (Vec::new(), Vec::new(), vec![Vec::new(); forecast.pools.len()]);
    for Assignment { node, pool, outcome, .. } in &forecast.assignments {
        match (outcome, *pool) {
            (Outcome::Held, Some(pool)) if node.pod_ranges.len() > forecast.pools[pool].ranges.len() => {
                let message = format!(
                    "the node holds two families, and its pool {} has one, which crashes the controller",
                    forecast.pools[pool].name
                );
                findings
                    .add(&OUTSIDE, &node.pod_ranges[1].1, message)
                    .severity(Severity::Warning)
                    .related(&forecast.pools[pool].place, "the pool");
            }
            (Outcome::Held, Some(_)) | (Outcome::Allocated, _) => {}
            // The fault in the pool that was meant for it is the cause.
            _ if node.unknown || broken.iter().any(|pool| allocator::selects(pool, node)) => {}
            (Outcome::Held, None) => unrecorded.push(&node.pod_ranges[0].1),
            (Outcome::NoPool, _) => unselected.push(&node.place),
            (Outcome::Exhausted, Some(pool)) => left_over[pool].push(&node.place),
            _ => {}
        }
    }

    let mut report = |rule, mut places: Vec<&Place>, message: &str, severity| {
        if !places.is_empty() {
            let finding = findings.add(rule, places.remove(0), message.into()).severity(severity);
            also(finding.related(&plan.pools[0].place, "a pool"), places, "nor this one");
        }
    };
    report(&NO_POOL, unselected, "no ClusterCIDR selects this node, so it gets no pod range", Severity::Warning);
    report(
        &OUTSIDE,
        unrecorded,
        "no ClusterCIDR that selects this node holds its range, so the range is not recorded as taken",
        Severity::Warning,
    );
    for (pool, nodes) in forecast.pools.iter().zip(left_over).filter(|(_, nodes)| !nodes.is_empty()) {
        let message =
            format!("pool {} runs out, which leaves {} with no pod range", pool.name, counted(&nodes.len(), "node"));
        also(
            findings.add(&EXHAUSTED, &pool.ranges[0].place, message).help("Add a ClusterCIDR that selects them."),
            nodes,
            "left over",
        );
    }
}
