//! One cluster, as `describe` shows it.

use super::escape::printable;
use super::page::Page;
use super::style::bold;
use super::table::{Cell, table};
use super::words::{amount, count, file_and_line};
use super::{account, cloud};
use netvet_base::paths::folders_above;
use netvet_checks::report::ClusterAccount;
use netvet_engine::describe::{DescribedCluster, DescribedPool, DescribedRange};
use std::collections::HashSet;

pub fn lines(page: Page, cluster: &DescribedCluster, ClusterAccount { lacks, .. }: &ClusterAccount) -> Vec<String> {
    let pools = &cluster.cluster_cidrs;
    let ranges = || cluster.ranges.iter().filter(|range| pools.iter().all(|pool| pool.name != range.label));
    let places = ranges().filter_map(|range| range.place.as_ref()).chain(pools.iter().map(|pool| &pool.place));
    let home = shared_path(&places.filter_map(|place| place.file.as_deref()).collect::<Vec<_>>());
    let mut seen = HashSet::new();
    let endpoints =
        cluster.endpoints.iter().filter(|endpoint| seen.insert((endpoint.name, &endpoint.host, &endpoint.value)));
    let endpoints = endpoints.map(|endpoint| [endpoint.name.into(), (&endpoint.host).into(), (&endpoint.value).into()]);
    let lacks = lacks.iter().map(|lack| [account::name_of(lack.fact).into(), lack.checks.join(", ").into()]);
    let sections = [
        table(
            page,
            Some(["ROLE", "RANGE", "ADDRESSES", "NODE BLOCKS", "SET AT"]),
            ranges().map(|range| range_row(range, home)),
        ),
        table(page, Some(["POOL", "RANGE", "BLOCK", "USED", "SELECTOR"]), pools.iter().map(pool_row)),
        table(page, Some(["ENDPOINT", "HOST", "VALUE"]), endpoints),
        cloud::subnet_lines(page, cluster.subnets.as_deref().unwrap_or_default()),
        capacity_lines(cluster),
        cluster.fit.as_ref().map(|fit| cloud::fit_lines(page, fit)).unwrap_or_default(),
        if cluster.files.len() > 1 { account::file_lines(&cluster.files) } else { Vec::new() },
        table(page, Some(["NOT KNOWN", "CHECKS THAT LACK IT"]), lacks),
    ];

    let family = if cluster.family == "unknown" { String::new() } else { format!("{}, ", cluster.family) };
    let mut lines =
        vec![format!("{} ({family}Kubernetes {})", bold(&printable(&cluster.name)), cluster.kubernetes_version)];
    if !home.is_empty() && home != cluster.name {
        lines.push(format!("in {}", printable(home)));
    }
    for section in sections.iter().filter(|section| !section.is_empty()) {
        lines.push(String::new());
        lines.extend(section.iter().map(|line| format!("  {line}").trim_end().into()));
    }
    lines
}

/// The one file, or else the innermost folder that holds them all.
fn shared_path<'f>(files: &[&'f str]) -> &'f str {
    let Some(&first) = files.first() else { return "" };
    if files.iter().all(|&file| file == first) {
        return first;
    }
    folders_above(first).find(|folder| files.iter().all(|file| file.starts_with(folder))).unwrap_or_default()
}

fn range_row(range: &DescribedRange, home: &str) -> [Cell; 5] {
    let blocks = range.node_blocks.as_ref().zip(range.node_prefix);
    let blocks = blocks.map(|(blocks, prefix)| format!("{} of /{prefix}", amount(blocks)));
    let place = range.place.as_ref().map(file_and_line).unwrap_or_default();
    let within_home = place.strip_prefix(home).unwrap_or(&place);
    let set_at = match within_home.strip_prefix(':') {
        _ if range.default => "(default)".into(),
        Some(line) => format!("line {line}"),
        None => within_home.into(),
    };
    [(&range.label).into(), (&range.cidr).into(), amount(&range.addresses).into(), (&blocks).into(), set_at.into()]
}

fn pool_row(pool: &DescribedPool) -> [Cell; 5] {
    let families = [(&pool.ipv4, 32), (&pool.ipv6, 128)].into_iter();
    let (ranges, blocks): (Vec<_>, Vec<_>) = families
        .filter_map(|(range, bits)| Some((range.clone()?, format!("/{}", bits - pool.per_node_host_bits))))
        .unzip();
    let usage =
        if pool.usable { format!("{} of {}", amount(pool.used), amount(&pool.node_blocks)) } else { "unusable".into() };
    let selector = if pool.selector.is_empty() { "(every node)" } else { &pool.selector };
    [(&pool.name).into(), ranges.into(), blocks.into(), usage.into(), selector.into()]
}

/// A cloud's nodes and pods have a table to themselves.
fn capacity_lines(DescribedCluster { capacity, fit, .. }: &DescribedCluster) -> Vec<String> {
    let (mut room, mut lines) = (Vec::new(), Vec::new());
    if fit.is_none() {
        let left = capacity.nodes_left.as_ref().map(|left| format!(" ({} left)", amount(left))).unwrap_or_default();
        room.extend(capacity.nodes.as_ref().map(|nodes| count(nodes, "node") + &left));
        room.extend(capacity.pods.as_ref().map(|pods| count(pods, "pod")));
        room.extend(capacity.pods_per_node.as_ref().map(|pods| count(pods, "pod") + " a node"));
        lines.extend(capacity.nodes_unknown.map(|why| format!("No figure for nodes: {why}.")));
    }
    room.extend(capacity.services.as_ref().map(|services| count(services, "Service")));
    if !room.is_empty() {
        lines.insert(0, format!("Room for {}.", room.join(", ")));
    }
    lines
}
