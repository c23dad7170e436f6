//! Modules that make a whole cluster, with its network: kube-hetzner for k3s, and hcloud-talos.

use crate::formats::clouds::prelude::*;
use providers::HETZNER;

pub static KINDS: &[Kind] = &[Kind("kube-hetzner/kube-hetzner/hcloud", k3s), Kind("hcloud-talos/talos/hcloud", talos)];

const MODULE: Component = Component::TerraformModule;
/// kube-hetzner cuts its network into this many subnets, one for each node pool.
const USUAL_SUBNETS: i64 = 256;

/// States the cluster and its network, and returns the network's block.
fn cluster(module: &Resource<'_>, default: Cidr, existing: &str, cx: &mut Reader<'_>) -> Option<Range> {
    module.declare(module.text("cluster_name"), cx);
    cx.plan.set(module.values, &[Setting::DnsOffset(10), Setting::Ipam(Ipam::NodeBlocks)]);
    cx.plan.usual_masks(&module.place(), Rank::Default);
    let ranges = CloudRanges::new(&HETZNER, "");
    let block = match module.text("network_ipv4_cidr") {
        None => Some(ranges.assumed(default, HETZNER.network, MODULE, module.place())),
        written => ranges.block(written, cx),
    };
    let made = block.clone().filter(|_| module.texts(existing).is_empty());
    state_vpc(ranges, vec![module.name()], vec![made], cx);
    block
}

fn list(module: &Resource<'_>, key: &str, role: Role, default: Cidr, by: Validator, cx: &mut Reader<'_>) {
    match module.text(key) {
        Some(text) => state_list(&text.parts(b','), role, by, cx),
        None => cx.plan.default_list(role, &[default], MODULE, &module.place()),
    }
}

fn state_subnets(module: &Resource<'_>, ranges: Vec<Range>, cx: &mut Reader<'_>) {
    let mut names = Vec::new();
    for (index, range) in ranges.into_iter().enumerate() {
        names.push(module.output("subnets", &index));
        cx.cloud(CloudFact::Subnet(Subnet::new(&HETZNER, names[index..].into(), module.name(), vec![range])));
    }
    cx.cloud(CloudFact::Siting(Siting::new(&HETZNER, module.name(), names)));
}

fn k3s(module: &Resource<'_>, cx: &mut Reader<'_>) {
    let (network, by) =
        (cluster(module, Cidr::v4(10, 0, 0, 8), "existing_network_id", cx), Validator::go(Component::K3s));
    list(module, "cluster_ipv4_cidr", Role::Pods, Cidr::v4(10, 42, 0, 16), by, cx);
    list(module, "service_ipv4_cidr", Role::Services, Cidr::v4(10, 43, 0, 16), by, cx);
    let dns = module.text("cluster_dns_ipv4").and_then(|text| cx.address(text, by));
    cx.plan.address(AddressRole::DnsService, dns);
    let routed =
        module.text("cilium_ipv4_native_routing_cidr").filter(|_| known(module.text("cni_plugin")) == Some("cilium"));
    let routed = routed.and_then(|text| cx.range(text, Role::NativeRouting, Validator::go(Component::Cilium)));
    cx.plan.range(routed);

    for pool in ["agent_nodepools", "control_plane_nodepools"].into_iter().flat_map(|key| module.get(key).items()) {
        cx.plan.amount(Quantity::Nodes, number(given(pool.get("count"))), pool.get("count").place());
    }
    let subnets = subnets_of_pools(module, network.as_ref(), cx);
    state_subnets(module, subnets, cx);
}

/// Agents' pools take subnets from the start of the network, unless they name one, and the control plane's from its end.
fn subnets_of_pools(module: &Resource<'_>, network: Option<&Range>, cx: &mut Reader<'_>) -> Vec<Range> {
    // Release 3 renamed the input.
    let amount = number_or(module.any_text(&["subnet_count", "subnet_amount"]), USUAL_SUBNETS)
        .and_then(|amount| u32::try_from(amount).ok());
    let is_by_pool = module.text("network_subnet_mode").is_none_or(|mode| mode.as_str() == "per_nodepool");
    let Some(amount) = amount.filter(|amount| amount.is_power_of_two() && is_by_pool) else { return Vec::new() };
    let cut = |position: u32| {
        let cidr = network?.cidr.part(amount.ilog2() as u8, position.into())?;
        Some(Range { cidr, noun: Some("node pool's subnet"), ..network?.clone() })
    };
    let (agents, servers) = (module.get("agent_nodepools").items(), module.get("control_plane_nodepools").items());
    let mut subnets: Vec<Range> = Vec::new();
    for (pool, position) in agents.iter().zip(0..amount).chain(servers.iter().zip((0..amount).rev())) {
        match given(pool.get("subnet_ip_range")) {
            None => subnets.extend(cut(position).filter(|cut| subnets.iter().all(|taken| taken.cidr != cut.cidr))),
            written => subnets.extend(CloudRanges::new(&HETZNER, "").subnet(written, cx)),
        }
    }
    subnets
}

fn talos(module: &Resource<'_>, cx: &mut Reader<'_>) {
    cluster(module, Cidr::v4(10, 0, 0, 16), "network_id", cx);
    list(module, "pod_ipv4_cidr", Role::Pods, Cidr::v4(10, 0, 16, 20), Validator::UNCHECKED, cx);
    list(module, "service_ipv4_cidr", Role::Services, Cidr::v4(10, 0, 8, 21), Validator::UNCHECKED, cx);
    for key in ["control_plane_count", "worker_count"] {
        cx.plan.amount(Quantity::Nodes, number(module.text(key)), module.get(key).place());
    }
    for list in ["control_plane_nodes", "worker_nodes"].map(|key| module.get(key)) {
        cx.plan.amount(Quantity::Nodes, (!list.items().is_empty()).then(|| list.items().len() as i64), list.place());
    }
    let ranges = CloudRanges::new(&HETZNER, "");
    let subnet = match module.text("node_ipv4_cidr") {
        None => Some(ranges.assumed(Cidr::v4(10, 0, 1, 24), "subnet", MODULE, module.place())),
        written => ranges.subnet(written, cx),
    };
    state_subnets(module, Vec::from_iter(subnet), cx);
}
