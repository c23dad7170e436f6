//! `az`'s commands that make networks, clusters and node pools.

use super::aks::{self, Cluster, Mode, Pool};
use super::{network, traffic};
use crate::formats::clouds::command::{self, Command, Subcommand};
use crate::formats::clouds::prelude::*;
use crate::formats::components::Flags;

static SUBCOMMANDS: &[Subcommand] = &[
    Subcommand(&["aks", "create"], cluster),
    Subcommand(&["aks", "update"], authorized_ranges),
    Subcommand(&["aks", "nodepool", "add"], node_pool),
    Subcommand(&["network", "vnet", "create"], virtual_network),
    Subcommand(&["network", "vnet", "update"], updated_network),
    Subcommand(&["network", "vnet", "subnet", "create"], subnet),
    Subcommand(&["network", "vnet", "peering", "create"], peering),
    Subcommand(&["network", "route-table", "route", "create"], |command, cx| {
        traffic::destination(command.flags.get("address-prefix"), cx)
    }),
];

const NAME: &[&str] = &["name", "n"];
const PREFIXES: &[&str] = &["address-prefixes", "address-prefix"];
const DEFAULT_SPACE: Cidr = Cidr::v4(10, 0, 0, 16);
const DEFAULT_NODES: i64 = 3;

pub fn takes(arguments: &[Text<'_>]) -> bool {
    command::is_among(SUBCOMMANDS, arguments)
}

pub fn read(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    command::read(SUBCOMMANDS, flags, cx);
}

fn in_resource_group(command: &Command<'_, '_>, flags: &[&str]) -> Name {
    command.name(command.any(flags)).within(command.any(&["resource-group", "g"]).map(Text::as_str))
}

fn virtual_network(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let (name, label) = (in_resource_group(command, NAME), known(command.any(NAME)).unwrap_or(""));
    let spaces = command.several(PREFIXES);
    // `az` takes a flag by the start of its name, and an address pool in place of a range.
    let may_have_space = command.flags.all().any(|(flag, _)| flag.starts_with("ad") || flag.starts_with("ipam"));
    if spaces.is_empty() && !may_have_space && !command.is_open() {
        let ranges = CloudRanges::new(&providers::AZURE, label);
        let space = ranges.assumed(DEFAULT_SPACE, ranges.cloud.network, Component::Azure, command.place());
        state_vpc(ranges, vec![name.clone()], vec![Some(space)], cx);
    } else {
        network::state_network(label, vec![name.clone()], &spaces, cx);
    }
    let prefixes = command.several(&["subnet-prefixes", "subnet-prefix"]);
    if !prefixes.is_empty() {
        state_subnet(command, (command.flags.get("subnet-name"), command.any(NAME)), name, &prefixes, cx);
    }
}

/// Its address space may then be any.
fn updated_network(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let network = in_resource_group(command, NAME);
    cx.cloud(CloudFact::FurtherBlock(FurtherBlock { cloud: &providers::AZURE, network, block: None }));
}

fn subnet(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let (names, network) =
        ((command.any(NAME), command.flags.get("vnet-name")), in_resource_group(command, &["vnet-name"]));
    state_subnet(command, names, network, &command.several(PREFIXES), cx);
}

fn state_subnet(
    command: &Command<'_, '_>,
    (name, network_name): (Option<Text<'_>>, Option<Text<'_>>),
    network: Name,
    prefixes: &[Text<'_>],
    cx: &mut Reader<'_>,
) {
    let names = vec![command.name(name).within(network_name.map(Text::as_str))];
    let subnet = network::read_subnet(known(name).unwrap_or(""), names, network, prefixes, cx);
    cx.cloud(CloudFact::Subnet(subnet));
}

fn peering(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    if !command.flags.has("peer-complete-vnets") {
        let ends = [in_resource_group(command, &["vnet-name"]), command.name(command.flags.get("remote-vnet"))];
        cx.cloud(CloudFact::Peering(Peering { ends, place: command.place() }));
    }
}

/// An id ends in `NETWORK/subnets/NAME`.
fn subnet_with_id(command: &Command<'_, '_>, flag: &str) -> Option<Name> {
    let id = command.flags.get(flag)?;
    Some(command.name(Some(id)).within(id.as_str().rsplit('/').nth(2)))
}

fn cluster(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let flags = &command.flags;
    cx.declare(Part::Declares, known(command.any(NAME)).unwrap_or(""));
    cx.plan.version(known(command.any(&["kubernetes-version", "k"])).unwrap_or(""), Rank::Declared);
    let ranges = |several, one| if flags.has(several) { flags.parts(several) } else { Vec::from_iter(flags.get(one)) };
    let cluster = Cluster {
        names: vec![in_resource_group(command, NAME)],
        mode: Mode::of(flags.get("network-plugin"), flags.get("network-plugin-mode")),
        pods: ranges("pod-cidrs", "pod-cidr"),
        services: ranges("service-cidrs", "service-cidr"),
        dns: flags.get("dns-service-ip"),
        subnet: subnet_with_id(command, "vnet-subnet-id"),
        is_whole: !command.is_open(),
        place: command.place(),
    };
    aks::state(cluster, cx);
    let group = pool("the default pool", true, command, cx);
    cx.cloud(CloudFact::NodeGroup(group));
    authorized_ranges(command, cx);
}

fn authorized_ranges(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let texts: Vec<_> = command.flags.parts("api-server-authorized-ip-ranges").into_iter().map(Text::trimmed).collect();
    let is_in_network = command.flags.has("enable-apiserver-vnet-integration");
    traffic::authorized_ranges(&texts, is_in_network, Validator::go(Component::Azure), cx);
}

fn node_pool(command: &Command<'_, '_>, cx: &mut Reader<'_>) {
    let is_system = known(command.flags.get("mode")) == Some("System");
    let group = pool(known(command.any(NAME)).unwrap_or("a pool"), is_system, command, cx);
    cx.cloud(CloudFact::NodeGroup(NodeGroup { cluster: Some(in_resource_group(command, &["cluster-name"])), ..group }));
}

fn pool(name: &str, is_system: bool, command: &Command<'_, '_>, cx: &mut Reader<'_>) -> NodeGroup {
    let start = nodes_or(command.any(&["node-count", "c"]), DEFAULT_NODES, command.place());
    let start = start.filter(|count| !count.is_default || !command.is_open());
    let subnets = Vec::from_iter(subnet_with_id(command, "vnet-subnet-id"));
    let group = NodeGroup { subnets, ..NodeGroup::new(name, start, nodes(command.flags.get("max-count"))) };
    let settings = Pool {
        max_pods: command.any(&["max-pods", "m"]),
        pod_subnet: subnet_with_id(command, "pod-subnet-id"),
        allocation: command.flags.get("pod-ip-allocation-mode"),
        surge: command.flags.get("max-surge"),
        is_system,
    };
    aks::pool(group, settings, cx)
}
