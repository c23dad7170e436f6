//! `describe`: each cluster's ranges, addresses, capacity, endpoints and pools.

pub mod capacity;
pub mod chart;
pub mod fit;
mod marks;
mod subjects;

pub use chart::DescribedRange;
pub use fit::{DescribedSubnet, Fit, FitLimit};
pub use subjects::RangeRole;

use super::Error;
use super::allocate::{AllocatedNode, nodes_of};
use super::analysis::{Cluster, ClusterFile, Survey, files_of};
use super::clusters::ClusterPaths;
use super::options::Options;
use crate::Engine;
use crate::unopened::{self, Search};
use capacity::{Capacity, capacity};
use chart::{Chart, DescribedAddress};
use netvet_base::finding::Draft;
use netvet_base::net::Family;
use netvet_base::selector::printed;
use netvet_base::source::{File, masked_endpoints};
use netvet_checks::node::allocator::{self, Forecast, Outcome};
use netvet_checks::plan::{Group, Grouping, Layout, Plan, Territory};
use netvet_checks::report::{Location, Report, SourceMap, version_name};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DescribeResult {
    pub clusters: Vec<DescribedCluster>,
    pub report: Report,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DescribedCluster {
    pub name: String,
    #[cfg_attr(feature = "typescript", ts(type = r#""IPv4" | "IPv6" | "dual-stack" | "unknown""#))]
    pub family: &'static str,
    pub kubernetes_version: String,
    pub ranges: Vec<DescribedRange>,
    pub addresses: Vec<DescribedAddress>,
    /// The networks that it sits in and their subnets, unless `ranges` has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub networks: Option<Vec<DescribedRange>>,
    /// Whatever else an error or a warning is about: a node's block, a Service's address, a copy of a range.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub implicated: Option<Vec<DescribedRange>>,
    /// What `allocate` gives for its nodes. Absent where pods take no addresses from nodes' blocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub forecast: Option<Vec<AllocatedNode>>,
    pub capacity: Capacity,
    pub endpoints: Vec<Endpoint>,
    #[serde(rename = "clusterCIDRs")]
    pub cluster_cidrs: Vec<DescribedPool>,
    /// The files that say anything of its addressing, and why each joined.
    pub files: Vec<ClusterFile>,
    /// What to give the `clusters` option under this name, to confirm every guess.
    pub paths: Vec<String>,
    /// The clusters that a peering, a mesh or the `links` option joins it to.
    pub linked_to: Vec<String>,
    /// Of the cloud network that it sits in.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub subnets: Option<Vec<DescribedSubnet>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub fit: Option<Fit>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Endpoint {
    pub name: &'static str,
    pub value: String,
    /// The inventory host that it is built for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct DescribedPool {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ipv4: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ipv6: Option<String>,
    pub per_node_host_bits: i64,
    /// Empty for a pool that selects every node.
    pub selector: String,
    pub node_blocks: String,
    /// Nodes that it serves in the forecast.
    pub used: usize,
    pub usable: bool,
    pub place: Location,
}

pub fn describe(engine: Engine, files: &[File], options: Options) -> Result<DescribeResult, Error> {
    describe_beside(engine, files, options, unopened::NOTHING)
}

pub fn describe_beside(
    engine: Engine,
    files: &[File],
    options: Options,
    search: Search<'_>,
) -> Result<DescribeResult, Error> {
    let choices = options.check()?;
    let survey = Survey::of(engine, files, &choices)?.beside(search);
    let (analysis, mut source_map) = (survey.check(&choices, Grouping::Auto)?, SourceMap::new(files));
    let (findings, territory) = (analysis.by_cluster(), Territory::new(&analysis.layout));
    let surroundings = Surroundings {
        clusters: &analysis.clusters,
        layout: &analysis.layout,
        territory: &territory,
        settings: &choices.clusters,
    };
    let describe = |listed: &Cluster<'_>| cluster(listed, &findings[listed.index], &surroundings, &mut source_map);
    let clusters = analysis.listed().map(describe).collect();
    Ok(DescribeResult { clusters, report: analysis.report(&mut source_map) })
}

/// All the clusters, and where their files lie.
struct Surroundings<'a, 's> {
    clusters: &'a [Cluster<'s>],
    layout: &'a Layout<'s>,
    territory: &'a Territory<'a, 's>,
    settings: &'a ClusterPaths,
}

fn cluster(
    Cluster { plan, group, linked_to, is_mere_network, .. }: &Cluster<'_>,
    drafts: &[&Draft],
    Surroundings { clusters, layout, territory, settings }: &Surroundings<'_, '_>,
    source_map: &mut SourceMap<'_>,
) -> DescribedCluster {
    let Chart { ranges, addresses, networks, implicated } = Chart::of(plan, drafts, source_map);
    let has = |family| plan.in_use.iter().any(|range| range.family() == family);
    let forecast = allocator::forecast(plan);
    let endpoint = |endpoint: &&netvet_checks::plan::Endpoint| Endpoint {
        name: endpoint.name,
        value: masked_endpoints(&endpoint.value),
        host: endpoint.host.clone(),
        place: endpoint.place.as_ref().map(|place| source_map.locate(place)),
    };
    let endpoints = plan.endpoints.iter().map(endpoint).collect();
    DescribedCluster {
        name: plan.name.clone(),
        family: match (has(Family::V4), has(Family::V6)) {
            (true, true) => "dual-stack",
            (true, false) => "IPv4",
            (false, true) => "IPv6",
            (false, false) => "unknown",
        },
        kubernetes_version: version_name(plan.version),
        ranges,
        addresses,
        networks: (!networks.is_empty()).then_some(networks),
        implicated: (!implicated.is_empty()).then_some(implicated),
        forecast: serves_pods(plan, &forecast).then(|| nodes_of(&forecast, source_map)),
        capacity: capacity(plan, &forecast),
        endpoints,
        cluster_cidrs: pools(plan, &forecast, source_map),
        files: files_of(group, layout),
        paths: settings.written(paths_that_count(group, layout, territory)),
        linked_to: linked_to.iter().map(|&other| clusters[other].plan.name.clone()).collect(),
        subnets: Some(fit::subnets(plan, !is_mere_network, source_map)).filter(|subnets| !subnets.is_empty()),
        fit: fit::fit(plan, source_map),
    }
}

/// What states no fact may be guessed into several clusters, and confirming it would bring its folder along.
fn paths_that_count<'s>(group: &Group, layout: &Layout<'s>, territory: &Territory<'_, 's>) -> Vec<&'s str> {
    let paths = territory.of(group);
    let telling = group.members.iter().filter(|member| {
        let statement = &layout.statements[member.entry.statement];
        !statement.facts.is_empty() || statement.declares()
    });
    telling.map(|member| paths[&member.entry.bundle]).collect()
}

/// A CNI with a pool of its own ignores the blocks that nodes are given.
fn serves_pods(plan: &Plan<'_>, forecast: &Forecast<'_>) -> bool {
    let are_ignored = plan.pools.is_empty() && plan.uses_node_blocks() == Some(false);
    !are_ignored && forecast.assignments.iter().any(|assignment| assignment.outcome != Outcome::NoAllocator)
}

fn pools(plan: &Plan<'_>, forecast: &Forecast<'_>, source_map: &mut SourceMap<'_>) -> Vec<DescribedPool> {
    let mut used = vec![0; forecast.pools.len()];
    for assignment in &forecast.assignments {
        if let Some(pool) = assignment.pool
            && !assignment.ranges.is_empty()
        {
            used[pool] += 1;
        }
    }
    let describe = |(pool, used): (&&netvet_checks::plan::Pool, usize)| {
        let range =
            |family| pool.ranges.iter().find(|range| range.family() == family).map(|range| range.cidr.to_string());
        DescribedPool {
            name: pool.name.clone(),
            ipv4: range(Family::V4),
            ipv6: range(Family::V6),
            per_node_host_bits: pool.host_bits,
            selector: pool.selector.as_deref().map_or(String::new(), printed),
            node_blocks: allocator::capacity(&pool.ranges).to_string(),
            used,
            usable: pool.usable,
            place: source_map.locate(&pool.place),
        }
    };
    plan.pools.iter().zip(used).map(describe).collect()
}
