//! Routes that would announce more than the pool whose addresses they are for.

use super::prelude::*;
use std::collections::BTreeMap;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.aggregations.is_empty() {
        return;
    }
    // For each owner and family, the narrowest run of each pool, and under no name that of all.
    let mut narrowest: BTreeMap<(Component, u8, Option<&str>), (u8, &LoadBalancerPool)> = BTreeMap::new();
    for &pool in &plan.load_balancer_pools {
        let (prefix, bits) = (pool.interval.widest_prefix(), Family::of(pool.interval.first).bits());
        for name in [None, pool.name.as_deref()] {
            let known = narrowest.entry((pool.owner, bits, name)).or_insert((prefix, pool));
            if prefix > known.0 {
                *known = (prefix, pool);
            }
        }
    }
    for Aggregation { owner, pools, family, prefix, place } in &plan.aggregations {
        let names = pools.iter().map(|name| Some(name.as_str())).chain(pools.is_empty().then_some(None));
        let mut runs = names.filter_map(|name| narrowest.get(&(*owner, family.bits(), name)));
        if let Some((widest, pool)) = runs.find(|(widest, _)| widest > prefix) {
            let message = format!("a /{prefix} route is wider than any prefix within pool {}", pool.interval);
            findings
                .add(&NOT_CONTAINED, place, message)
                .rejected_by(Some(*owner))
                .related(&pool.place, "the pool")
                .help(&format!("Use a length from {widest} to {}.", family.bits()));
        }
    }
}
