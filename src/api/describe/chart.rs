//! A cluster's ranges and addresses as a map would draw them, with the collisions marked.

use crate::finding::{Draft, Severity};
use crate::net::{Family, Interval, IntervalIndex};
use crate::plan::{AddressRole, Located, Plan, Range, Role};
use crate::report::{Location, SourceMap};
use crate::source::Place;
use serde::Serialize;

/// No picture shows more, and each costs a search of the ranges.
const MOST_CONFLICTS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum RangeRole {
    Pods,
    Services,
    Nodes,
    LoadBalancer,
    Reserved,
}

/// Counts can pass 2^53, so they are decimal strings.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct DescribedRange {
    role: RangeRole,
    label: String,
    /// A prefix, or `first-last` for a pool that is none.
    cidr: String,
    family: Family,
    first: String,
    last: String,
    addresses: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    node_prefix: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    node_blocks: Option<String>,
    /// It is not written: its installer assumes it.
    default: bool,
    /// Positions in `ranges` of those that it overlaps or fails to fit.
    conflicts: Vec<usize>,
    /// Absent for the `reserved` option.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<Location>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct DescribedAddress {
    #[cfg_attr(test, ts(type = r#""node" | "endpoint" | "dns""#))]
    role: &'static str,
    address: String,
    family: Family,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<String>,
    /// Positions in `ranges` of those that wrongly hold it.
    conflicts: Vec<usize>,
    place: Location,
}

#[derive(Default)]
pub struct Chart {
    pub ranges: Vec<DescribedRange>,
    intervals: Vec<Interval>,
}

impl Chart {
    pub fn of(plan: &Plan<'_>, drafts: &[&Draft], source_map: &mut SourceMap<'_>) -> Chart {
        let mut chart = Chart::default();
        let others = plan.ranges.iter().copied().filter(|range| {
            !matches!(
                range.role,
                Role::LocalTraffic
                    | Role::NativeRouting
                    | Role::Link
                    | Role::NodeFilter
                    | Role::IdlePool
                    | Role::CniServices
            )
        });
        for range in plan.pod_ranges().iter().chain(plan.service_ranges()).chain(others) {
            chart.add_range(range, range.label.as_deref(), source_map);
        }
        for pool in &plan.pools {
            for range in &pool.ranges {
                chart.add_range(range, Some(&pool.name), source_map);
            }
        }
        for pool in &plan.load_balancer_pools {
            chart.add(RangeRole::LoadBalancer, "load-balancer pool", pool.interval, &pool.place, source_map);
        }
        for range in plan.site_networks() {
            chart.add_range(range, range.label.as_deref(), source_map);
        }
        let faults = drafts.iter().filter(|draft| draft.severity > Severity::Note);
        for conflict in faults.filter_map(|draft| draft.conflict).take(MOST_CONFLICTS) {
            chart.mark(conflict);
        }
        chart
    }

    fn mark(&mut self, [a, b]: [Interval; 2]) {
        let first = self.intervals.iter().position(|&own| own == a);
        // Two ranges may be the very same.
        let second = (0..self.intervals.len()).rfind(|&index| self.intervals[index] == b && Some(index) != first);
        for (own, other) in first.zip(second).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            if !self.ranges[own].conflicts.contains(&other) {
                self.ranges[own].conflicts.push(other);
            }
        }
    }

    fn add(
        &mut self,
        role: RangeRole,
        label: &str,
        interval: Interval,
        place: &Place,
        source_map: &mut SourceMap<'_>,
    ) -> &mut DescribedRange {
        self.intervals.push(interval);
        self.ranges.push(DescribedRange {
            role,
            label: label.into(),
            cidr: interval.to_string(),
            family: Family::of(interval.first),
            first: interval.first.to_string(),
            last: interval.last.to_string(),
            addresses: interval.size().to_string(),
            node_prefix: None,
            node_blocks: None,
            default: false,
            conflicts: Vec::new(),
            place: (!place.is_nowhere()).then(|| source_map.locate(place)),
        });
        &mut self.ranges[self.intervals.len() - 1]
    }

    fn add_range(&mut self, range: &Range, label: Option<&str>, source_map: &mut SourceMap<'_>) {
        let role = match range.role {
            Role::Services | Role::ExtraServices => RangeRole::Services,
            Role::Nodes => RangeRole::Nodes,
            Role::Reserved => RangeRole::Reserved,
            _ => RangeRole::Pods,
        };
        let described =
            self.add(role, label.unwrap_or(range.role.name()), range.cidr.interval(), &range.place, source_map);
        described.default = range.default.is_some();
        described.node_prefix = range.block.as_ref().map(|block| block.prefix);
        described.node_blocks = range.block.as_ref().map(|block| range.cidr.blocks(block.prefix).to_string());
    }

    pub fn addresses(&self, plan: &Plan<'_>, source_map: &mut SourceMap<'_>) -> Vec<DescribedAddress> {
        let avoided: Vec<Interval> = plan
            .in_use
            .iter()
            .filter(|range| plan.must_avoid_nodes(range))
            .map(|range| range.cidr.interval())
            .collect();
        let (avoided, all) = (IntervalIndex::new(avoided), &self.intervals);
        // The charted ranges of each role that an address may collide with.
        let indexes = [RangeRole::Pods, RangeRole::Services, RangeRole::LoadBalancer].map(|role| {
            let positions: Vec<usize> = (0..all.len()).filter(|&position| self.ranges[position].role == role).collect();
            (role, IntervalIndex::new(positions.iter().map(|&position| all[position]).collect()), positions)
        });
        let mut describe = |role: &'static str, at: &Located, node: Option<&str>| {
            let collides = |own| {
                if own == RangeRole::LoadBalancer {
                    role == "node"
                } else {
                    role != "dns" && avoided.holding(at.value).is_some()
                }
            };
            let conflicts = indexes
                .iter()
                .filter(|(own, ..)| collides(*own))
                .filter_map(|(_, index, positions)| Some(positions[index.holding(at.value)?]));
            let (address, node) = (at.value.to_string(), node.filter(|name| !name.is_empty()).map(String::from));
            DescribedAddress {
                role,
                address,
                family: Family::of(at.value),
                node,
                conflicts: conflicts.collect(),
                place: source_map.locate(&at.place),
            }
        };
        let mut addresses = Vec::new();
        for (at, node) in plan.outside_addresses() {
            addresses.push(describe(
                if node.is_some() { "node" } else { "endpoint" },
                at,
                node.map(|node| node.name.as_str()),
            ));
        }
        for at in
            [AddressRole::DnsService, AddressRole::KubeletDns].into_iter().flat_map(|role| plan.addresses_of(role))
        {
            addresses.push(describe("dns", at, None));
        }
        addresses
    }
}
