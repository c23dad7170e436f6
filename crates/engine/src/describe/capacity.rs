//! How many nodes, pods and Services a plan has room for.

use netvet_base::net::{Count, Family, IntervalSet, overlapping_pairs};
use netvet_base::order::Order;
use netvet_checks::node::allocator::Forecast;
use netvet_checks::node::room;
use netvet_checks::plan::{Plan, Pool, Range, Role, Unknown};
use serde::Serialize;

/// What the smaller family allows. A figure that cannot be known is absent.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Capacity {
    /// Node blocks that can be handed out, which those under the service range cannot; or a smaller node network's hosts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<String>,
    /// How many more can join. Absent unless the input has nodes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes_left: Option<String>,
    /// Why `nodes` is absent, as the end of a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes_unknown: Option<&'static str>,
    /// Addresses in all, where pods do not take theirs from one block a node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pods: Option<String>,
    /// The lower of `maxPods` and the addresses for pods in the smallest node block.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pods_per_node: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub services: Option<String>,
}

/// Blocks in all, and those that no node has yet.
type Blocks = Result<(Count, Count), &'static str>;

pub fn capacity(plan: &Plan<'_>, forecast: &Forecast<'_>) -> Capacity {
    let is_cnis = plan.pools.is_empty() && plan.uses_node_blocks() == Some(false);
    let usable: Vec<&Pool> = forecast.pools.iter().filter(|pool| pool.usable).collect();
    let ranges = if is_cnis { cni_pools(plan) } else { usable.iter().flat_map(|pool| &pool.ranges).collect() };
    let is_cut = ranges.iter().all(|range| range.block.is_some() && !(is_cnis && range.role == Role::Pods));
    let blocks = if is_cnis { blocks_of_cni(&ranges, is_cut) } else { blocks_of_allocator(plan, forecast, &usable) };
    let hosts = plan.profile.room_for_nodes.get().map(|hosts| Count(hosts as u128));
    let blocks = blocks.map(|(all, free)| (hosts.map_or(all, |hosts| all.min(hosts)), free));

    let listed = Count(plan.node_count().max(0) as u128);
    let nodes_left = blocks.ok().filter(|_| listed.0 > 0).map(|(all, free)| free.min(all.minus(listed.0)));
    let services: Vec<&Range> = plan.in_use.iter().filter(|range| range.role.is_services()).collect();
    let text = |count: Option<Count>| count.map(|count| count.to_string());
    Capacity {
        nodes: text(blocks.ok().map(|(all, _)| all)),
        nodes_left: text(nodes_left),
        nodes_unknown: blocks.err(),
        pods: text(if is_cut { None } else { addresses(&ranges, |_| 0) }),
        pods_per_node: text(if ranges.is_empty() && plan.pod_limits_of_cloud().is_empty() {
            None
        } else {
            pods_per_node(plan, if is_cut { &ranges } else { &[] })
        }),
        // The first address of a range is not usable, nor in IPv4 the last.
        services: text(addresses(&services, |family| family.pick(2, 1))),
    }
}

/// A CNI with no pool of its own uses the pod range.
fn cni_pools<'p>(plan: &'p Plan<'_>) -> Vec<&'p Range> {
    let pools: Vec<&Range> = plan.ranges_of(Role::CniPool).collect();
    if pools.is_empty() { plan.known_pods().iter().flat_map(|pods| &pods.ranges).collect() } else { pools }
}

fn blocks_of_cni(pools: &[&Range], is_cut: bool) -> Blocks {
    if pools.is_empty() || !is_cut {
        return Err("the CNI hands out pod addresses itself, and not as one block a node");
    }
    let all = room::nodes_in(pools.iter().copied(), &IntervalSet::default());
    Ok((all, all))
}

fn blocks_of_allocator(plan: &Plan<'_>, forecast: &Forecast<'_>, usable: &[&Pool]) -> Blocks {
    let ranges = usable.iter().flat_map(|pool| &pool.ranges).map(|range| range.cidr.interval());
    if plan.profile.is_unknown(Unknown::NodePools) && !plan.pools.is_empty() {
        Err("a pool is templated or out of sight")
    } else if forecast.pools.is_empty() {
        Err("no pod range is known")
    } else if !plan.profile.cuts_pod_range() && usable.is_empty() {
        Err("the controller manager does not hand out node blocks here")
    } else if usable.is_empty() {
        Err("the size of a node's block is unknown, or its allocator cannot start")
    } else if usable.len() > 1 && !overlapping_pairs(ranges.collect()).is_empty() {
        Err("pools that overlap compete for the same blocks")
    } else {
        let beside = |taken| usable.iter().fold(Count(0), |sum, pool| sum.plus(room::nodes_in(&pool.ranges, taken)));
        Ok((beside(&forecast.withheld), beside(&forecast.taken)))
    }
}

/// `cut` are the ranges of which a node has one block.
fn pods_per_node(plan: &Plan<'_>, cut: &[&Range]) -> Option<Count> {
    // What a kubelet is told replaces what its cloud would choose.
    let of_kubelets: Vec<_> = plan.pod_limits.iter().map(|limit| limit.value).collect();
    let limits = if of_kubelets.is_empty() { plan.pod_limits_of_cloud() } else { of_kubelets };
    let limits: Vec<i64> = limits.into_iter().collect::<Option<_>>()?;
    let max_pods = limits.into_iter().min().unwrap_or(plan.profile.usual_max_pods());
    let in_block =
        |range: &&Range| Some(Count::of_bits(i64::from(range.family().bits()) - range.block.as_ref()?.prefix).minus(2));
    cut.iter().filter_map(in_block).chain([Count(max_pods.max(0) as u128)]).min()
}

/// The addresses of the smaller family, less those of each range that are `unusable`.
fn addresses(ranges: &[&Range], unusable: fn(Family) -> u128) -> Option<Count> {
    let mut ordered = ranges.to_vec();
    ordered.order_by_key(|range| (range.cidr.first(), range.cidr.prefix()));
    ordered.dedup_by(|inner, outer| outer.cidr.covers(inner.cidr));
    let of_family = |family: Family| {
        let of_family = ordered.iter().filter(|range| range.family() == family);
        of_family.map(|range| range.cidr.size().minus(unusable(family))).reduce(Count::plus)
    };
    Family::BOTH.into_iter().filter_map(of_family).min()
}
