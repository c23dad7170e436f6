//! `describe`: each cluster's ranges, addresses, capacity, endpoints and pools.

pub mod capacity;
pub mod chart;

use super::Error;
use super::analysis::{AUTO, analyse};
use super::sources::Sources;
use crate::compact::CollectVec;
use crate::finding::Draft;
use crate::json::record;
use crate::net::Family;
use crate::node::allocator::{self, Forecast};
use crate::plan::Plan;
use crate::plan::selector::printed;
use crate::report::{Atlas, Location, Report, version_name};
use capacity::{Capacity, capacity};
use chart::{Chart, DescribedAddress, DescribedRange};

record! {
    impl Encode for struct DescribeResult {
        clusters: Vec<DescribedCluster>,
        report: Report,
    }
}

record! {
    impl Encode for struct DescribedCluster {
        name: String,
        family: &'static str = r#""IPv4" | "IPv6" | "dual-stack" | "unknown""#,
        kubernetes_version as "kubernetesVersion": String,
        ranges: Vec<DescribedRange>,
        addresses: Vec<DescribedAddress>,
        capacity: Capacity,
        endpoints: Vec<Endpoint>,
        cluster_cidrs as "clusterCIDRs": Vec<DescribedPool>,
    }
}

record! {
    impl Encode for struct Endpoint {
        name: &'static str,
        value: String,
        /// The inventory host that it is built for.
        host: Option<String>,
        place: Option<Location>,
    }
}

record! {
    impl Encode for struct DescribedPool {
        name: String,
        ipv4: Option<String>,
        ipv6: Option<String>,
        per_node_host_bits as "perNodeHostBits": i64,
        /// Empty for a pool that selects every node.
        selector: String,
        node_blocks as "nodeBlocks": String,
        /// Nodes that it serves in the forecast.
        used: usize,
        usable: bool,
        place: Location,
    }
}

pub fn describe(sources: Sources) -> Result<DescribeResult, Error> {
    let (files, options) = sources.into_files()?;
    let (mut atlas, mut clusters) = (Atlas::new(&files), Vec::new());
    let analysis = analyse(&files, &options.check()?, AUTO, &mut |plan, drafts| {
        clusters.extend(cluster(plan, drafts, &mut atlas))
    })?;
    Ok(DescribeResult { clusters, report: analysis.report(&mut atlas) })
}

/// `None` for documents that say nothing about addressing.
fn cluster(plan: &Plan<'_>, drafts: &[Draft], atlas: &mut Atlas<'_>) -> Option<DescribedCluster> {
    let chart = Chart::of(plan, drafts, atlas);
    if chart.ranges.len() == plan.site.len() && plan.nodes.is_empty() && plan.endpoints.is_empty() {
        return None;
    }
    let addresses = chart.addresses(plan, atlas);
    let has = |family| plan.in_use.iter().any(|range| range.family() == family);
    let forecast = allocator::forecast(plan);
    let endpoint = |own: &&crate::plan::Endpoint| Endpoint {
        name: own.name,
        value: own.value.clone(),
        host: own.host.clone(),
        place: own.place.as_ref().map(|place| atlas.locate(place)),
    };
    Some(DescribedCluster {
        name: plan.name.clone(),
        family: [["unknown", "IPv6"], ["IPv4", "dual-stack"]][usize::from(has(Family::V4))]
            [usize::from(has(Family::V6))],
        kubernetes_version: version_name(plan.version),
        ranges: chart.ranges,
        addresses,
        capacity: capacity(plan),
        endpoints: plan.endpoints.iter().map(endpoint).collect_vec(),
        cluster_cidrs: pools(plan, &forecast, atlas),
    })
}

fn pools(plan: &Plan<'_>, forecast: &Forecast<'_>, atlas: &mut Atlas<'_>) -> Vec<DescribedPool> {
    let mut used = vec![0; forecast.pools.len()];
    forecast
        .assignments
        .iter()
        .filter(|own| !own.ranges.is_empty())
        .filter_map(|own| own.pool)
        .for_each(|pool| used[pool] += 1);
    let describe = |(pool, used): (&&crate::plan::Pool, usize)| {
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
            place: atlas.locate(&pool.place),
        }
    };
    plan.pools.iter().zip(used).map(describe).collect_vec()
}
