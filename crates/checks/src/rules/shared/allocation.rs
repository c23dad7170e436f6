//! The nodes that ClusterCIDRs fail. The forecast is costly, so it is made once for all the rules that read it.

use crate::node::allocator::{self, Assignment, Outcome};
use crate::rules::prelude::*;

#[derive(Default)]
pub struct Allocation<'f> {
    pub pools: Vec<Pool>,
    /// No pool selects them.
    pub unselected: Vec<&'f Node>,
    /// They hold a range that is in none of their pools.
    pub unrecorded: Vec<&'f Node>,
    /// They hold two families, and the pool at this position has one.
    pub wider_than_pool: Vec<(&'f Node, usize)>,
    /// For each pool, the nodes that come after it is full.
    pub left_over: Vec<Vec<&'f Node>>,
}

impl<'f> Allocation<'f> {
    pub fn of(plan: &Plan<'f>) -> Allocation<'f> {
        let mut allocation = Allocation::default();
        if plan.pools.is_empty() || plan.nodes.is_empty() || plan.profile.is_unknown(Unknown::NodePools) {
            return allocation;
        }
        let forecast = allocator::forecast(plan);
        let broken: Vec<&Pool> = forecast.pools.iter().filter(|pool| !pool.usable).collect();
        allocation.left_over = vec![Vec::new(); forecast.pools.len()];
        for Assignment { node, pool, outcome, .. } in forecast.assignments {
            match (outcome, pool) {
                (Outcome::Held, Some(pool)) if node.pod_ranges.len() > forecast.pools[pool].ranges.len() => {
                    allocation.wider_than_pool.push((node, pool));
                }
                (Outcome::Held, Some(_)) | (Outcome::Allocated, _) => {}
                // The fault in the pool that was meant for it is the cause.
                _ if node.unknown || broken.iter().any(|pool| allocator::selects(pool, node)) => {}
                (Outcome::Held, None) => allocation.unrecorded.push(node),
                (Outcome::NoPool, _) => allocation.unselected.push(node),
                (Outcome::Exhausted, Some(pool)) => allocation.left_over[pool].push(node),
                _ => {}
            }
        }
        Allocation { pools: forecast.pools, ..allocation }
    }
}
