//! kOps' `Cluster`.

mod cluster;
mod dns;
mod network;

use crate::formats::prelude::*;
use cluster::{BY, Cluster, LOOSELY, OWNER};
use network::CloudNetwork;

pub const FORMAT: Format =
    Format { recognises: |doc| doc.is("kops.k8s.io", "Cluster") || doc.is("kops", "Cluster"), read };

const OUTER: &str = "nonMasqueradeCIDR";
const KEYS: &[Section] = &[
    Section::open("", &["networkCIDR", "additionalNetworkCIDRs", OUTER, "podCIDR", "serviceClusterIPRange", "subnets"]),
    Section::open("networking", &["calico"]),
];

/// The CNIs that have no IPv6, by their keys in either version of the API.
const IPV4_ONLY: &[&str] =
    &["kubenet", "kopeio", "flannel", "kuberouter", "kubeRouter", "amazonvpc", "amazonVPC", "gce", "gcp"];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (spec, cni) = (doc.get("spec"), doc.get("spec.networking"));
    let ranges = if doc.version == "v1alpha3" { cni } else { spec };
    cx.declare(Part::Declares, doc.name);
    keys::check(ranges, KEYS, Validator::DROPPED, cx);
    cx.plan.version(spec.get("kubernetesVersion").str(), Rank::Declared);
    let refuses = |check| Setting::Enforces(check, OWNER);
    cx.plan.set(
        spec,
        &[
            refuses(Check::NodeNetworkOverlap),
            refuses(Check::DnsInServices),
            Setting::ServicesMayLieInPods(true),
            Setting::DnsOffset(10),
        ],
    );

    let outer = outer_range(ranges, cx);
    let cloud = spec.get("cloudProvider");
    let cloud = cloud.first_key().or(cloud.text()).filter(|name| !name.is_unknown()).map_or("", Text::as_str);
    let cluster = Cluster { spec, cni, ranges, cloud, family: outer.as_ref().map(Range::family) };
    let network = network::read(&cluster, cx);
    if cluster.family == Some(Family::V6) {
        ipv6_cni(cni, cx);
    }
    pods(&cluster, outer, &network, cx);
    services(&cluster, &network, cx);
    dns::read(&cluster, cx);
    cx.listed_ranges(spec.get("kubeProxy.ipvsExcludeCidrs"), Role::NodeFilter, LOOSELY);
    if cni.get("kindnet.masquerade.enabled").is_on() {
        cx.listed_ranges(cni.get("kindnet.masquerade.nonMasqueradeCIDRs"), Role::NodeFilter, Validator::netip(OWNER));
    }
}

/// `::/0` is how kOps says IPv6, where pods take addresses from their node's subnet.
fn outer_range(ranges: Field<'_>, cx: &mut Reader<'_>) -> Option<Range> {
    let outer = cx.range_or(Key::new(OWNER, ranges, OUTER), Role::Pods, Cidr::v4(100, 64, 0, 10), BY)?;
    let written = ranges.get(OUTER).str();
    if written.contains(':') && written != "::/0" {
        cx.refuse(BY, &INVALID_VALUE, &outer.place, format!("in an IPv6 cluster, `{OUTER}` must be `::/0`"));
        return None;
    }
    Some(outer)
}

fn ipv6_cni(cni: Field<'_>, cx: &mut Reader<'_>) {
    let eni = Some(cni.get("cilium.ipam")).filter(|ipam| ipam.str() == "eni");
    for choice in IPV4_ONLY.iter().map(|key| cni.get(key)).filter(|choice| choice.is_set()).chain(eni) {
        cx.reject(BY, &WRONG_FAMILY, choice, "this networking option has no IPv6");
    }
}

fn pods(cluster: &Cluster<'_>, outer: Option<Range>, network: &CloudNetwork, cx: &mut Reader<'_>) {
    let (is_amazon_vpc, has_aliases) = (cluster.uses(&["amazonvpc", "amazonVPC"]), cluster.uses(&["gce", "gcp"]));
    let shares_network = is_amazon_vpc || cluster.cni.get("cilium.ipam").str() == "eni";
    // In these two cases, kOps works the outer range out itself.
    let is_replaced = is_amazon_vpc && cluster.ranges.get("networkCIDR").is_left_out();
    let outer = outer.filter(|outer| !(is_replaced || has_aliases && outer.default.is_some()));
    let is_apart = shares_network
        || outer.as_ref().is_none_or(|outer| network.ranges.iter().all(|block| require::apart(outer, block, BY, cx)));

    let field = cluster.ranges.get("podCIDR");
    let of_cluster = cx.range_in(field, Role::Pods, BY);
    let of_manager = cx.range_in(cluster.spec.get("kubeControllerManager.clusterCIDR"), Role::Pods, LOOSELY);
    if let Some(outer) = &outer {
        let (noun, ranges, place) = ("`nonMasqueradeCIDR`", vec![outer.clone()], outer.place.clone());
        cx.plan.state(Fact::Network(Network { key: OUTER.into(), noun, ranges, complete: true, place }));
    }
    for pods in of_cluster.iter().chain(&of_manager) {
        cx.plan.state(Fact::Contained(Contained::range(
            OUTER,
            "pod range",
            pods.cidr,
            pods.place.clone(),
            Some(OWNER),
        )));
    }
    let takes_upper_half = field.is_left_out() && cluster.family == Some(Family::V4) && !shares_network && !has_aliases;
    let upper_half = match outer {
        Some(outer) if takes_upper_half => Cidr::new(outer.cidr.last(), outer.cidr.prefix() + 1),
        _ => None,
    };
    let pods = of_cluster
        .or(of_manager)
        .or_else(|| Some(cx.plan.assume(Key::unwritable(OWNER, cluster.ranges.get(OUTER)), Role::Pods, upper_half?)));
    if let Some(pods) = pods.filter(|_| is_apart && !is_amazon_vpc) {
        cx.plan.state(Fact::List(RangeList::of(Role::Pods, vec![pods.clone()], pods.place)));
    }
}

fn services(cluster: &Cluster<'_>, network: &CloudNetwork, cx: &mut Reader<'_>) {
    const KEY: &str = "serviceClusterIPRange";
    let default =
        cluster.family.unwrap_or(Family::V4).pick(Cidr::v4(100, 64, 0, 13), Cidr::v6(0xfd00, 0x5e4f, 0xce, 108));
    let range = cx.range_or(Key::new(OWNER, cluster.ranges, KEY), Role::Services, default, BY);
    let Some(range) = range.filter(|range| cluster.family.is_some() || range.default.is_none()) else { return };
    // A part of the network that no subnet takes is free for services.
    if network.subnets.iter().all(|subnet| !subnet.cidr.overlaps(range.cidr)) {
        for block in
            network.ranges.iter().filter(|block| network.has_unassigned_subnet || range.cidr.covers(block.cidr))
        {
            require::apart(&range, block, Validator::DROPPED, cx);
        }
    }
    cx.plan.state(Fact::List(RangeList::of(Role::Services, vec![range], cluster.ranges.get(KEY).place())));
}
