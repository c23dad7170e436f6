//! Nodes that no ClusterCIDR will serve.

use super::prelude::*;
use crate::node::allocator::{self, Assignment, Outcome};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.pools.is_empty() || plan.nodes.is_empty() || plan.profile.is_unknown(Unknown::NodePools) {
        return;
    }
    let forecast = allocator::forecast(plan);
    let broken: Vec<&Pool> = forecast.pools.iter().filter(|pool| !pool.usable).collect();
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
                    .add(&NODE_RANGE_OUTSIDE, &node.pod_ranges[1].1, message)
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
    report(
        &NODE_WITHOUT_POOL,
        unselected,
        "no ClusterCIDR selects this node, so it gets no pod range",
        Severity::Warning,
    );
    report(
        &NODE_RANGE_OUTSIDE,
        unrecorded,
        "no ClusterCIDR that selects this node holds its range, so the range is not recorded as taken",
        Severity::Warning,
    );
    for (pool, nodes) in forecast.pools.iter().zip(left_over).filter(|(_, nodes)| !nodes.is_empty()) {
        let message =
            format!("pool {} runs out, which leaves {} with no pod range", pool.name, counted(&nodes.len(), "node"));
        also(
            findings.add(&POOL_EXHAUSTED, &pool.ranges[0].place, message).help("Add a ClusterCIDR that selects them."),
            nodes,
            "left over",
        );
    }
}
