//! How many nodes, pods and Services a plan has room for.

use crate::net::{Count, Family, overlapping_pairs};
use crate::node::allocator;
use crate::plan::{Plan, Range, Role};
use serde::Serialize;

/// What the smaller family allows. A figure that cannot be known is absent.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Capacity {
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<String>,
    /// Addresses for pods in the smallest node block. `maxPods` may allow fewer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pods_per_node: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    services: Option<String>,
}

pub fn capacity(plan: &Plan<'_>) -> Capacity {
    let least = |of_family: &dyn Fn(Family) -> Option<Count>| {
        Family::BOTH.into_iter().filter_map(of_family).min().map(|count| count.to_string())
    };
    let pooled = plan.pools.iter().filter(|pool| pool.usable).flat_map(|pool| &pool.ranges);
    let cut: Vec<&Range> = match plan.uses_node_blocks() {
        _ if !plan.pools.is_empty() => pooled.collect(),
        Some(false) => plan.ranges_of(Role::CniPool).collect(),
        _ => plan.pod_ranges().iter().collect(),
    };
    let services: Vec<&Range> = plan.in_use.iter().filter(|range| range.role.is_services()).collect();
    let blocks = |range: &Range| Some(range.cidr.blocks(range.block.as_ref()?.prefix));
    let room =
        |range: &&Range| Some(Count::of_bits(i64::from(range.family().bits()) - range.block.as_ref()?.prefix).minus(2));
    let nodes = match plan.pools.len() {
        0 => least(&|family| total(&cut, family, &blocks)),
        // Pools that share a range compete for it, so no single figure is true.
        _ if !overlapping_pairs(cut.iter().map(|range| range.cidr.interval()).collect()).is_empty() => None,
        _ => Some(
            plan.pools
                .iter()
                .filter(|pool| pool.usable)
                .fold(Count(0), |sum, pool| sum.plus(allocator::capacity(&pool.ranges)))
                .to_string(),
        ),
    };
    Capacity {
        nodes,
        pods_per_node: cut.iter().filter_map(room).min().map(|count| count.to_string()),
        // The first address of a range is not usable, nor in IPv4 the last.
        services: least(&|family| total(&services, family, &|range| Some(range.cidr.size().minus(family.pick(2, 1))))),
    }
}

/// The sum over the ranges of a family, without those that lie inside another.
fn total(ranges: &[&Range], family: Family, count: &dyn Fn(&Range) -> Option<Count>) -> Option<Count> {
    let mut ordered: Vec<&Range> = ranges.iter().copied().filter(|range| range.family() == family).collect();
    ordered.sort_by_key(|range| (range.cidr.first(), range.cidr.prefix()));
    let (mut sum, mut reach) = (None, None);
    for range in ordered {
        if reach < Some(range.cidr.first()) {
            (sum, reach) = (Some(count(range)?.plus(sum.unwrap_or_default())), Some(range.cidr.last()));
        }
    }
    sum
}
