//! Talos machine configuration: the `v1alpha1` document, its patches, and the newer documents beside it.

use super::kubeadm::DEFAULT_SERVICES;
use crate::formats::components::{Flags, api_server, controller_manager, etcd, kubelet};
use crate::formats::prelude::*;
use crate::net::endpoint;
use crate::net::grammar::Quirk;

pub const FORMAT: Format = Format { recognises, read };

const BY: Validator = Validator::go(Component::Talos);
const DEFAULT_PODS: Cidr = Cidr::v4(10, 244, 0, 16);

const KEYS: &[Section] = &[
    Section::open("cluster", &["network"]),
    Section::closed("cluster.network", &["podSubnets", "serviceSubnets", "dnsDomain", "cni"]),
    Section::open("machine.network", &["interfaces", "nameservers"]),
];

fn recognises(doc: &Doc<'_>) -> bool {
    let is_document = doc.group.is_empty()
        && doc.version == "v1alpha1"
        && matches!(
            doc.kind,
            "KubeNetworkConfig" | "LinkConfig" | "BondConfig" | "VLANConfig" | "BridgeConfig" | "Layer2VIPConfig"
        );
    let is_machine = doc.is_untyped_with(&["machine", "cluster"]) && doc.get("version").str() == "v1alpha1";
    is_document
        || is_machine
        || doc.is_untyped_with(&[
            "cluster.network.podSubnets",
            "cluster.network.serviceSubnets",
            "machine.network.interfaces",
        ])
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    match doc.kind {
        "" => machine(doc, cx),
        "KubeNetworkConfig" => network_document(doc.root, cx),
        "Layer2VIPConfig" => {
            let address = cx.address_in(doc.get("name"), BY);
            cx.plan.address(AddressRole::Endpoint, address);
        }
        _ => {
            let addresses: Vec<_> = doc
                .get("addresses")
                .items()
                .into_iter()
                .filter_map(|entry| cx.interface_address(entry.get("address"), BY))
                .collect();
            state_machine("", addresses, false, cx);
        }
    }
}

fn machine(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (machine, cluster) = (doc.get("machine"), doc.get("cluster"));
    // A whole configuration has its version and its endpoint. Anything less is a patch, and implies no default.
    let url = cluster.get("controlPlane.endpoint");
    let is_whole = doc.has_any(&["version"]) && url.is_set();
    if is_whole {
        cx.declare(Part::DeclaresPerNode, cluster.get("clusterName").str());
        cx.plan.set(cluster, &[Setting::DnsOffset(10)]);
    } else {
        doc.root.tree().set_partial(true);
    }
    let name = cluster.get("clusterName").str();
    let handle = |name: String| Handle::Name { installer: "talos", name };
    if let Some(url) = cx.word(url, BY).filter(|&url| urls::is_bracketed(url, Validator::UNCHECKED, cx)) {
        match endpoint::url_flaw(&url).or((!url.contains("://")).then_some("it has no scheme, such as https://")) {
            Some(flaw) => {
                cx.refuse(BY, &INVALID_ENDPOINT, &url.place(), format!("{url} is not a usable URL: {flaw}"));
            }
            None => urls::state_endpoint("controlPlane.endpoint", url, cx),
        }
        cx.statement.refers_to.push(handle(format!("{name} at {}", url.as_str())));
    } else if !cluster.get("clusterName").is_blank() {
        cx.statement.refers_to.push(handle(name.into()));
    }
    cx.statement.answers_to.push(handle(name.into()));

    let no_key_is_lost = keys::check(doc.root, KEYS, BY, cx);
    for (path, role, default) in
        [("network.podSubnets", Role::Pods, DEFAULT_PODS), ("network.serviceSubnets", Role::Services, DEFAULT_SERVICES)]
    {
        // Talos does not validate these lists.
        let mut list = cx.listed_ranges(cluster.get(path), role, Validator::UNCHECKED);
        require::one_per_family(&mut list, Validator::UNCHECKED, cx);
        list.complete &= no_key_is_lost || !list.ranges.is_empty();
        cx.plan.list_or(list, Key::list(Component::Talos, cluster, path), &[default]);
    }
    if is_whole {
        cx.plan.domain_or_usual(cluster.get("network.dnsDomain"));
    } else {
        cx.plan.written_domain(cluster.get("network.dnsDomain").text(), Rank::Replacement);
    }
    interfaces(machine.get("network"), doc.path, cx);
    components(machine, cluster, cx);
}

fn interfaces(network: Field<'_>, path: &str, cx: &mut Reader<'_>) {
    let (mut addresses, mut is_static) = (Vec::new(), !network.is_in_partial());
    for interface in network.get("interfaces").items() {
        // These carry local aliases, such as a DNS cache's, and no traffic between nodes.
        if interface.get("interface").str() == "lo" || interface.get("dummy").is_on() || interface.get("ignore").is_on()
        {
            continue;
        }
        for link in [interface].into_iter().chain(interface.get("vlans").items()) {
            let written = [cx.list(link.get("addresses"), BY), link.get("cidr").each()].concat();
            let before = addresses.len();
            addresses.extend(written.iter().filter_map(|&address| cx.interface_address(address, BY)));
            is_static &= !link.get("dhcp").is_on() && addresses.len() - before == written.len();
            let vip = cx.address_in(link.get("vip.ip"), BY);
            cx.plan.address(AddressRole::Endpoint, vip);
        }
    }
    let hostname = network.get("hostname");
    // A patch with no hostname may be for any machine.
    state_machine(
        if hostname.is_blank() && !network.is_in_partial() { path } else { hostname.str() },
        addresses,
        is_static,
        cx,
    );
}

/// Talos picks the node's address by the cluster's family, not by the order written.
fn state_machine(name: &str, mut addresses: Vec<Located>, complete: bool, cx: &mut Reader<'_>) {
    addresses.retain(|address| crate::net::space::unusable_for_node(address.value).is_none());
    if let Some(place) = addresses.first().map(|first| first.place.clone()) {
        let origin = if name.is_empty() { Origin::Setting } else { Origin::File };
        cx.plan.state(Fact::Node(Node { ordered: false, complete, ..Node::new(name, origin, place, addresses) }));
    }
}

fn components(machine: Field<'_>, cluster: Field<'_>, cx: &mut Reader<'_>) {
    let servers = cx.addresses_in(machine.get("kubelet.clusterDNS"), Validator::DROPPED);
    cx.plan.addresses(AddressRole::KubeletDns, servers);
    let max_pods = machine.get("kubelet.extraConfig.maxPods");
    cx.plan.pod_limit(max_pods.int(), max_pods.place());
    cx.plan.version(cluster.get("apiServer.image").or(machine.get("kubelet.image")).str(), Rank::Declared);
    kubelet::read_flags(&Flags::from_field(machine.get("kubelet.extraArgs")), cx);
    api_server::read_flags(&Flags::from_field(cluster.get("apiServer.extraArgs")), cx);
    controller_manager::read_flags(&Flags::from_field(cluster.get("controllerManager.extraArgs")), cx);
    etcd::read_flags(&Flags::from_field(cluster.get("etcd.extraArgs")), cx);
    if cluster.get("proxy.disabled").is_on() {
        cx.plan.set(cluster, &[Setting::RunsKubeProxy(false)]);
    }
    // A worker's file does not show the control plane's settings.
    if matches!(machine.get("type").str(), "controlplane" | "init") && !machine.is_in_partial() {
        cx.plan.usual_masks(&cluster.place(), Rank::Default);
        if matches!(cluster.get("network.cni.name").str(), "" | "flannel") {
            cx.plan.set_default(cluster, &[Setting::Ipam(Ipam::NodeBlocks)]);
        }
    }
}

/// `KubeNetworkConfig`, which Talos validates more strictly than the lists that it replaces.
fn network_document(config: Field<'_>, cx: &mut Reader<'_>) {
    let by = Validator::netip(Component::Talos).refusing(Quirk::HostBits);
    let keys = &[
        "apiVersion",
        "kind",
        "podSubnets",
        "serviceSubnets",
        "dnsDomain",
        "nodeCIDRMaskSizeIPv4",
        "nodeCIDRMaskSizeIPv6",
    ];
    keys::check(config, &[Section::closed("", keys)], by, cx);
    cx.plan.set(config, &[Setting::Enforces(Check::BlockSize, Component::Talos)]);
    for (key, role, most) in [("podSubnets", Role::Pods, 128), ("serviceSubnets", Role::Services, 20)] {
        let mut list = cx.listed_ranges(config.get(key), role, by);
        require::one_per_family(&mut list, by, cx);
        for range in &list.ranges {
            if let Some(message) = size_fault(range, 4, most) {
                cx.refuse(by, &RANGE_SIZE, &range.place, message);
            }
        }
        if !config.get(key).each().is_empty() {
            cx.plan.state(Fact::List(list));
        }
    }
    cx.plan.written_domain(config.get("dnsDomain").text(), Rank::Declared);
    cx.plan.usual_masks(&config.place(), Rank::Default);
    for family in Family::BOTH {
        let field = config.get(family.pick("nodeCIDRMaskSizeIPv4", "nodeCIDRMaskSizeIPv6"));
        if field.is_set() {
            let prefix = cx.integer(field, by);
            cx.plan.mask(Some(family), prefix, Rank::Declared, field.place());
        }
    }
}
