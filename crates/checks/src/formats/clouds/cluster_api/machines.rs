//! Cluster API's providers that put all of a cluster's machines in one subnet: OpenStack, Hetzner and Proxmox.

use super::network::ClusterNetwork;
use crate::formats::clouds::prelude::*;
use netvet_base::net::Interval;

pub fn openstack(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    const KEY: &str = "subnet";
    let by = Validator::go(Component::OpenStack);
    let managed = doc.get("spec.managedSubnets").items();
    if let Some(&second) = managed.get(1) {
        let by = Validator::go(Component::ClusterApiOpenStack);
        cx.reject(by, &RANGE_COUNT, second, "the provider makes one subnet at most");
    }
    let mut network = ClusterNetwork::new(&providers::ANY, Component::ClusterApiOpenStack);
    let settings = managed.first().copied().unwrap_or(doc.get("spec"));
    let subnet = network.subnet(settings.get("cidr").or(settings.get("nodeCidr")), None, cx);
    let (ranges, place) = (subnet.ranges.clone(), settings.get("cidr").place());
    cx.plan.state(Fact::Network(Network { key: KEY.into(), noun: KEY, ranges, complete: true, place }));
    for end in settings.get("allocationPools").items().into_iter().flat_map(|pool| [pool.get("start"), pool.get("end")])
    {
        if let Some(address) = cx.address_in(end, by) {
            cx.plan.state(Fact::Contained(Contained::address(KEY, "pool address", &address, by.refuser)));
        }
    }
    cx.cloud(CloudFact::Subnet(subnet));
    cx.cloud(CloudFact::Siting(network.siting()));
}

pub fn hetzner(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let spec = doc.get("spec.hcloudNetwork");
    if spec.get("enabled").is_on() {
        let mut network = ClusterNetwork::new(&providers::HETZNER, Component::ClusterApiHetzner);
        let blocks = network.blocks(spec.get("cidrBlock"), Some(Cidr::v4(10, 0, 0, 16)), cx);
        network.state(blocks, cx);
        // This default does not follow the network.
        network.state_subnet(spec.get("subnetCidrBlock"), Some(Cidr::v4(10, 0, 0, 24)), cx);
        cx.cloud(CloudFact::Siting(network.siting()));
    }
}

const PROXMOX: Validator = Validator::netip(Component::ClusterApiProxmox);

pub fn proxmox(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let host = given(doc.get("spec.controlPlaneEndpoint.host"));
    let endpoint =
        host.and_then(|host| Some(Located { value: netvet_base::net::grammar::lenient(&host)?, place: host.place() }));
    for config in [doc.get("spec.ipv4Config"), doc.get("spec.ipv6Config")] {
        let pools: Vec<(Interval, Place)> = all_given(config.get("addresses"))
            .into_iter()
            .filter_map(|text| Some((pool(text, cx)?, text.place())))
            .collect();
        if let Some(endpoint) = &endpoint
            && let Some((pool, place)) = pools.iter().find(|(pool, _)| pool.contains(endpoint.value))
        {
            let message = format!("endpoint {} is among the addresses that machines get, {pool}", endpoint.value);
            cx.refuse(PROXMOX, &DUPLICATE_NODE_ADDRESS, &endpoint.place, message).related(place, "the machines' pool");
        }
        let prefix = number(given(config.get("prefix"))).and_then(|prefix| u8::try_from(prefix).ok());
        if let Some(((first, place), prefix)) = pools.first().zip(prefix) {
            let network = Cidr::new(first.first, prefix).map(|cidr| Range::new(Role::Nodes, cidr, place.clone()));
            let gateway = given(config.get("gateway")).and_then(|text| cx.address(text, PROXMOX));
            require::on_link(gateway, network.as_slice(), cx);
            cx.plan.range(network);
        }
        // A zone may bring addresses of its own.
        if pools.len() == config.get("addresses").items().len() && doc.get("spec.zoneConfig").is_left_out() {
            for (interval, place) in pools {
                cx.plan.state(Fact::Lan(LanFact::MachinePool(MachinePool { interval, place })));
            }
        }
    }
    cx.plan.address(AddressRole::ApiEndpoint, endpoint);
}

/// An address, `first-last`, or a prefix.
fn pool(text: Text<'_>, cx: &mut Reader<'_>) -> Option<Interval> {
    match text.parts(b'-')[..] {
        [first, last] => {
            let (first, last) = (cx.address(first, PROXMOX)?, cx.address(last, PROXMOX)?);
            require::rising(&first, &last, &text.place(), PROXMOX, cx)
        }
        _ if text.contains('/') => Some(cx.range(text, Role::Nodes, PROXMOX)?.cidr.interval()),
        _ => Some(Interval::single(cx.address(text, PROXMOX)?.value)),
    }
}
