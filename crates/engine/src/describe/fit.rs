//! A cloud cluster's subnets, how many nodes they have room for, and what runs out first.

use netvet_base::finding::joined;
use netvet_base::order::Order;
use netvet_checks::plan::cloud::{Budget, Load, PodSupply};
use netvet_checks::plan::{Plan, Range};
use netvet_checks::report::{Location, SourceMap};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct DescribedSubnet {
    /// What the cloud calls such a range: a subnet, a secondary range, and so on.
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub cidr: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone: Option<String>,
    /// Without those that the cloud keeps.
    pub usable_addresses: String,
    pub holds_nodes: bool,
    pub place: Location,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Fit {
    /// Pods take the nodes' own addresses as they start, so fewer nodes fit than any figure here says.
    pub pods_share_subnets: bool,
    /// The one that runs out first comes first.
    pub limits: Vec<FitLimit>,
}

/// Ranges that some of the nodes draw on together.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct FitLimit {
    /// Such as `subnet` or `pod range`.
    pub kind: &'static str,
    /// Joined by commas.
    pub cidrs: String,
    /// Of the group that takes most.
    pub addresses_per_node: i64,
    pub nodes_that_fit: i64,
    pub nodes_at_start: i64,
    /// With every autoscaler at its maximum.
    pub nodes_at_most: i64,
    pub place: Location,
}

/// All that the cluster's network gives out, in order of address.
pub fn subnets(plan: &Plan<'_>, has_nodes: bool, source_map: &mut SourceMap<'_>) -> Vec<DescribedSubnet> {
    let Some(home) = &plan.infrastructure.home else { return Vec::new() };
    let network = &plan.infrastructure.networks[home.network];
    let mut ranges: Vec<_> = network.added_ranges.iter().map(|&range| (range, None)).collect();
    for &subnet in &network.subnets {
        let is_primary = |range: &Range| subnet.ranges.iter().any(|primary| primary.cidr == range.cidr);
        ranges.extend(subnet.all_ranges().map(|range| (range, is_primary(range).then_some(subnet))));
    }
    ranges.order_by_key(|(range, _)| range.cidr.first());
    let mut described = Vec::new();
    for (range, subnet) in ranges {
        let kept = subnet.map_or(0, |subnet| subnet.cloud.kept_addresses);
        described.push(DescribedSubnet {
            kind: range.noun(),
            name: range.label.as_deref().map(String::from),
            cidr: range.cidr.to_string(),
            zone: subnet.and_then(|subnet| subnet.zone.clone()),
            usable_addresses: range.cidr.size().minus(kept.into()).to_string(),
            holds_nodes: has_nodes
                && subnet.is_some_and(|subnet| home.subnets.iter().any(|&used| std::ptr::eq(used, subnet))),
            place: source_map.locate(&range.place),
        });
    }
    described
}

/// `None` if no range that the nodes draw on is in sight.
pub fn fit(plan: &Plan<'_>, source_map: &mut SourceMap<'_>) -> Option<Fit> {
    let pods_share_subnets = plan.infrastructure.siting()?.pod_supply == PodSupply::SubnetOnDemand;
    let mut limits: Vec<FitLimit> = plan.budgets().iter().map(|budget| limit(budget, source_map)).collect();
    limits.order_by_key(|limit| limit.nodes_that_fit - limit.nodes_at_most);
    (!limits.is_empty()).then_some(Fit { pods_share_subnets, limits })
}

fn limit(budget: &Budget<'_>, source_map: &mut SourceMap<'_>) -> FitLimit {
    FitLimit {
        kind: if budget.is_cut_into_blocks { "pod range" } else { budget.ranges[0].noun() },
        cidrs: joined(budget.ranges.iter().map(|range| range.cidr), ","),
        addresses_per_node: budget.most_per_node(),
        nodes_that_fit: budget.nodes_that_fit(),
        nodes_at_start: budget.demand(|load| load.start.as_ref()).0,
        nodes_at_most: budget.demand(Load::peak).0,
        place: source_map.locate(&budget.ranges[0].place),
    }
}
