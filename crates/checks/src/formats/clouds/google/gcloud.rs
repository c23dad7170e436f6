//! `gcloud`'s commands that make networks, clusters and node pools.

use super::gke::{self, Choice, Cluster};
use super::{network, traffic};
use crate::formats::clouds::command::{self, Command, Subcommand};
use crate::formats::clouds::prelude::*;
use crate::formats::components::Flags;

static SUBCOMMANDS: &[Subcommand] = &[
    Subcommand(&["container", "clusters", "create"], |command, cx| cluster(command, false, cx)),
    Subcommand(&["container", "clusters", "create-auto"], |command, cx| cluster(command, true, cx)),
    Subcommand(&["container", "node-pools", "create"], node_pool),
    Subcommand(&["compute", "networks", "subnets", "create"], subnet),
    // The subnet then has two statements, and neither is taken for the whole of it.
    Subcommand(&["compute", "networks", "subnets", "update"], subnet),
    Subcommand(&["compute", "networks", "peerings", "create"], peering),
    Subcommand(&["compute", "firewall-rules", "create"], traffic::firewall_command),
    Subcommand(&["compute", "routes", "create"], traffic::route_command),
];

const DEFAULT_NODES: i64 = 3;

pub fn takes(arguments: &[Text<'_>]) -> bool {
    command::is_among(SUBCOMMANDS, arguments)
}

pub fn read(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    command::read(SUBCOMMANDS, flags, cx);
}

/// The `key=value` pairs of a flag.
fn pairs<'t>(command: &Command<'_, 't>, flag: &str) -> Vec<(Option<Text<'t>>, Option<Text<'t>>)> {
    let pair = |text: Text<'t>| match text.as_str().split_once('=') {
        Some((key, value)) => (Some(text.part(key)), Some(text.part(value))),
        None => (Some(text), None),
    };
    command.flags.parts(flag).into_iter().map(pair).collect()
}

fn subnet(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let (name, flags) = (command.subject(), &command.flags);
    let names = vec![command.name(name).within(known(flags.get("region")))];
    let secondary = [pairs(command, "secondary-range"), pairs(command, "add-secondary-ranges")].concat();
    let network = command.name(flags.get("network")).within(known(flags.get("project")));
    let mut subnet =
        network::subnet(known(name).unwrap_or("the subnet"), (names, network), flags.get("range"), &secondary, cx);
    subnet.lists_all_secondary &= flags.has("range") && !command.is_open();
    cx.cloud(CloudFact::Subnet(subnet));
}

fn peering(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let ends = ["network", "peer-network"].map(|flag| command.name(command.flags.get(flag)));
    cx.cloud(CloudFact::Peering(Peering { ends, place: command.place() }));
}

fn cluster(command: &Command<'_, '_>, is_autopilot: bool, cx: &mut Reader<'_>) {
    let (flags, label) = (&command.flags, known(command.subject()).unwrap_or(""));
    cx.declare(Part::Declares, label);
    let location = known(command.any(&["location", "region", "zone", "z"]));
    let mut network = command.name(flags.get("network"));
    let mut subnet = command.name(flags.get("subnetwork")).within(location.map(gke::region_of));
    let is_range = |(key, _): &(Option<Text<'_>>, _)| known(*key) == Some("range");
    let new_range = pairs(command, "create-subnetwork").into_iter().find(is_range).and_then(|(_, range)| range);
    if let Some(range) = new_range.filter(|range| !range.starts_with('/')) {
        // Both are told apart from any other by the range.
        subnet = command.name(Some(range.slice(0..range.find('/').unwrap_or(range.len()))));
        if network.is_unknown() {
            network = subnet.clone();
        }
        let created = network::subnet("", (vec![subnet.clone()], network.clone()), Some(range), &[], cx);
        cx.cloud(CloudFact::Subnet(created));
    }
    let choice = |name, block| Choice { name: flags.get(name), block: flags.get(block) };
    let node_locations = flags.parts("node-locations");
    let is_regional = flags.has("region") && node_locations.is_empty();
    let cluster = Cluster {
        label,
        names: vec![command.name(command.subject()).within(location)],
        network,
        subnet,
        pods: choice("cluster-secondary-range-name", "cluster-ipv4-cidr"),
        services: choice("services-secondary-range-name", "services-ipv4-cidr"),
        control_plane: flags.get("master-ipv4-cidr"),
        max_pods: flags.get("default-max-pods-per-node"),
        is_autopilot,
        is_tight: flags.is_on("disable-pod-cidr-overprovision"),
        is_open: command.is_open(),
        zones: if is_regional { gke::ZONES_OF_A_REGION } else { gke::zones(location, &node_locations) },
        ..Cluster::default()
    };
    gke::state(cluster, &command.place(), cx);
    if !is_autopilot {
        cx.cloud(CloudFact::NodeGroup(group("the default pool", command)));
    }
}

fn node_pool(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let (flags, name) = (&command.flags, known(command.subject()).unwrap_or("a pool"));
    let cluster = command.name(flags.get("cluster")).within(known(command.any(&["location", "region", "zone", "z"])));
    let pod_source = match flags.has("create-pod-ipv4-range") {
        true => Own::Unknown,
        false => gke::pod_source(name, Choice { name: flags.get("pod-ipv4-range"), block: None }, cx),
    };
    let zones = gke::pool_zones(&flags.parts("node-locations"));
    cx.cloud(CloudFact::NodeGroup(NodeGroup { cluster: Some(cluster), zones, pod_source, ..group(name, command) }));
}

fn group(name: &str, command: &Command<'_, '_>) -> NodeGroup {
    let flags = &command.flags;
    let start = nodes_or(flags.get("num-nodes"), DEFAULT_NODES, command.place());
    let start = per_zone(start.filter(|count| !count.is_default || !command.is_open()));
    let limit = nodes(flags.get("total-max-nodes")).or(per_zone(nodes(flags.get("max-nodes"))));
    NodeGroup { max_pods: number_override(flags.get("max-pods-per-node")), ..NodeGroup::new(name, start, limit) }
}
