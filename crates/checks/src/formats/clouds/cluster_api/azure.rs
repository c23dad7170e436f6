//! Cluster API's provider for Azure. Its stock network is all of 10.0.0.0/8, so only subnets are the nodes'.

use super::network::ClusterNetwork;
use crate::formats::clouds::azure::aks::{self, Mode};
use crate::formats::clouds::prelude::*;
use netvet_base::net::{IpAddr, grammar};

const OWNER: Component = Component::ClusterApiAzure;
const BY: Validator = Validator::go(OWNER);
const DEFAULT_NETWORK: Cidr = Cidr::v4(10, 0, 0, 8);
const DEFAULT_CONTROL_PLANE: Cidr = Cidr::v4(10, 0, 0, 16);

pub fn cluster(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (spec, mut network) = (doc.get("spec.networkSpec"), ClusterNetwork::new(&providers::AZURE, OWNER));
    let (vnet, list) = (spec.get("vnet"), spec.get("subnets"));
    // A network that is there already has ranges of its own, whatever the defaults say.
    let is_new = ["id", "resourceGroup"].iter().all(|key| vnet.get(key).is_left_out()) && !list.is_unknown();
    let blocks = network.blocks(vnet.get("cidrBlocks"), is_new.then_some(DEFAULT_NETWORK), cx);
    network.state(blocks, cx);

    let mut subnets: Vec<(&str, Field<'_>)> =
        list.items().into_iter().map(|subnet| (subnet.get("role").str(), subnet.get("cidrBlocks"))).collect();
    for role in ["control-plane", "node"] {
        if is_new && !subnets.iter().any(|&(listed, _)| listed == role || listed == "cluster") {
            subnets.push((role, list.get("cidrBlocks")));
        }
    }
    let mut node_defaults = (1..=u8::MAX).map(|second| Cidr::v4(10, second, 0, 16));
    for (role, blocks) in subnets {
        let default = if role == "node" { node_defaults.next() } else { Some(DEFAULT_CONTROL_PLANE) };
        let is_control_plane = matches!(role, "control-plane" | "cluster");
        let subnet = network.subnet(blocks, default.filter(|_| is_new && (is_control_plane || role == "node")), cx);
        if is_control_plane {
            internal_load_balancer(spec.get("apiServerLB"), &subnet, cx);
        }
        cx.cloud(CloudFact::Subnet(subnet));
    }
    cx.cloud(CloudFact::Siting(network.siting()));
}

fn internal_load_balancer(balancer: Field<'_>, subnet: &Subnet, cx: &mut Reader<'_>) {
    const KEY: &str = "control plane subnet";
    let Some(first) = subnet.ranges.first().filter(|_| balancer.get("type").str() == "Internal") else { return };
    let (ranges, place) = (subnet.ranges.clone(), first.place.clone());
    cx.plan.state(Fact::Network(Network { key: KEY.into(), noun: KEY, ranges, complete: true, place }));
    let front_ends = balancer.get("frontendIPs");
    let mut addresses: Vec<Located> =
        front_ends.items().into_iter().filter_map(|front_end| cx.address_in(front_end.get("privateIP"), BY)).collect();
    if front_ends.is_left_out() {
        addresses.push(Located { value: IpAddr::from([10, 0, 0, 100]), place: balancer.get("type").place() });
    }
    for address in &addresses {
        cx.plan.state(Fact::Contained(Contained::address(KEY, "internal load balancer", address, Some(OWNER))));
    }
}

/// The pod and service ranges are the `Cluster`'s.
pub fn managed(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (spec, mut network) = (doc.get("spec"), ClusterNetwork::new(&providers::AZURE, OWNER));
    cx.plan.version(spec.get("version").str(), Rank::Declared);
    let (plugin, plugin_mode) = (given(spec.get("networkPlugin")), given(spec.get("networkPluginMode")));
    let mode = if plugin.is_none() && plugin_mode.is_none() { Mode::Flat } else { Mode::of(plugin, plugin_mode) };
    let (block, subnet) = match known(plugin_mode) {
        Some("overlay") => (Cidr::v4(10, 224, 0, 12), Cidr::v4(10, 224, 0, 16)),
        _ => (DEFAULT_NETWORK, Cidr::v4(10, 240, 0, 16)),
    };
    let vnet = spec.get("virtualNetwork");
    let is_new = vnet.get("resourceGroup").is_left_out();
    let blocks = network.blocks(vnet.get("cidrBlock"), is_new.then_some(block), cx);
    network.state(blocks, cx);
    network.state_subnet(vnet.get("subnet.cidrBlock"), is_new.then_some(subnet), cx);

    let dns = given(spec.get("dnsServiceIP"));
    if let Some(text) = dns.filter(|text| grammar::lenient(text).is_some() && !text.ends_with(".10")) {
        cx.refuse(BY, &CLUSTER_DNS, &text.place(), format!("cluster DNS {text} does not end in .10"));
    }
    let (names, pods, services) = Default::default();
    let (subnet, is_whole) = (network.subnets.pop(), !spec.is_in_partial());
    aks::state(aks::Cluster { names, mode, pods, services, dns, subnet, is_whole, place: spec.place() }, cx);
}

pub fn managed_pool(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let text = |path| given(doc.get("spec").get(path));
    let mut group = NodeGroup::new(doc.name, nodes(text("scaling.minSize")), nodes(text("scaling.maxSize")));
    group.subnets.extend(text("subnetName").map(|_| Name::unknown()));
    let group = aks::pool(group, aks::Pool { max_pods: text("maxPods"), ..aks::Pool::default() }, cx);
    cx.cloud(CloudFact::NodeGroup(group));
}
