//! kOps' `Cluster`.

use crate::formats::prelude::*;
use crate::net::grammar::Quirk;

pub const FORMAT: Format =
    Format { recognises: |doc| doc.is("kops.k8s.io", "Cluster") || doc.is("kops", "Cluster"), read };

const OWNER: Component = Component::Kops;
const BY: Validator = Validator::go(OWNER).refusing(Quirk::HostBits);

const KEYS: &[Section] = &[
    Section::open(
        "",
        &["networkCIDR", "additionalNetworkCIDRs", "nonMasqueradeCIDR", "podCIDR", "serviceClusterIPRange", "subnets"],
    ),
    Section::open("networking", &["calico"]),
];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (spec, cni) = (doc.get("spec"), doc.get("spec.networking"));
    cx.declare(Part::Declares, doc.name);
    // v1alpha3 moves the ranges in beside the CNI.
    let ranges = if doc.version == "v1alpha3" { cni } else { spec };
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
    let networks = networks(ranges, spec.get("cloudProvider"), cx);

    let is_amazon_vpc = cni.get("amazonvpc").is_present() || cni.get("amazonVPC").is_present();
    let is_vpc_native = is_amazon_vpc
        || cni.get("cilium.ipam").str() == "eni"
        || ["gce", "gcp"].iter().any(|key| cni.get(key).is_present());
    let outer = cx.range_or(Key::new(OWNER, ranges, "nonMasqueradeCIDR"), Role::Pods, Cidr::v4(100, 64, 0, 10), BY);
    // `::/0` is how kOps says IPv6, where pods take addresses from their node's subnet.
    let family = outer.as_ref().map(Range::family);
    let is_apart = is_vpc_native
        || outer.as_ref().is_none_or(|outer| networks.iter().all(|network| require::apart(outer, network, BY, cx)));

    let written = cx
        .range_in(ranges.get("podCIDR"), Role::Pods, BY)
        .or_else(|| cx.range_in(spec.get("kubeControllerManager.clusterCIDR"), Role::Pods, BY));
    if let Some((pods, outer)) = written.as_ref().zip(outer.as_ref())
        && !is_vpc_native
    {
        let (key, ranges, place) = ("nonMasqueradeCIDR", vec![outer.clone()], outer.place.clone());
        cx.plan.state(Fact::Network(Network {
            key: key.into(),
            noun: "`nonMasqueradeCIDR`",
            ranges,
            complete: true,
            place,
        }));
        cx.plan.state(Fact::Contained(Contained::range(key, "pod range", pods.cidr, pods.place.clone(), Some(OWNER))));
    }
    let takes_upper_half = ranges.get("podCIDR").is_left_out() && family == Some(Family::V4) && !is_vpc_native;
    let upper_half = match outer {
        Some(outer) if takes_upper_half => Cidr::new(outer.cidr.last(), outer.cidr.prefix() + 1),
        _ => None,
    };
    let pods = written.or_else(|| {
        Some(cx.plan.assume(Key::unwritable(OWNER, ranges.get("nonMasqueradeCIDR")), Role::Pods, upper_half?))
    });
    if let Some(pods) = pods
        && is_apart
        && !is_amazon_vpc
    {
        cx.plan.state(Fact::List(RangeList::of(Role::Pods, vec![pods.clone()], pods.place)));
    }
    let services = ranges.get("serviceClusterIPRange");
    let default = family.unwrap_or(Family::V4).pick(Cidr::v4(100, 64, 0, 13), Cidr::v6(0xfd00, 0x5e4f, 0xce, 108));
    let range = cx.range_or(Key::new(OWNER, ranges, "serviceClusterIPRange"), Role::Services, default, BY);
    if let Some(range) = range.filter(|range| family.is_some() || range.default.is_none()) {
        cx.plan.state(Fact::List(RangeList::of(Role::Services, vec![range], services.place())));
    }

    cx.plan.domain_or_usual(spec.get("clusterDNSDomain"));
    cx.plan.written_domain(spec.get("kubelet.clusterDomain").text(), Rank::Repeated);
    for (path, role) in [
        ("kubeDNS.serverIP", AddressRole::DnsService),
        ("kubeDNS.nodeLocalDNS.localIP", AddressRole::NodeLocalDns),
        ("kubelet.clusterDNS", AddressRole::KubeletDns),
    ] {
        let address = cx.address_in(spec.get(path), BY);
        cx.plan.address(role, address);
    }
}

/// States the subnets, and returns the network ranges that must hold them.
fn networks(spec: Field<'_>, cloud: Field<'_>, cx: &mut Reader<'_>) -> Vec<Range> {
    let field = spec.get("networkCIDR");
    let default = match cloud.first_key().or(cloud.text()).map_or("", Text::as_str) {
        // An existing network has a range of its own.
        _ if spec.get("networkID").is_set() || !field.is_left_out() => None,
        "aws" => Some(Cidr::v4(172, 20, 0, 16)),
        "azure" => Some(Cidr::v4(10, 0, 0, 16)),
        _ => None,
    };
    let first = cx
        .range_in(field, Role::Nodes, BY)
        .or_else(|| Some(cx.plan.assume(Key::new(OWNER, spec, "networkCIDR"), Role::Nodes, default?)));
    let more = cx.listed_ranges(spec.get("additionalNetworkCIDRs"), Role::Nodes, BY);
    let complete = first.is_some() && more.complete;
    let networks: Vec<Range> = first.into_iter().chain(more.ranges).collect();

    let mut subnets = Vec::new();
    for subnet in spec.get("subnets").items() {
        subnets.extend(cx.range_in(subnet.get("cidr"), Role::Nodes, BY));
        // `/64#a` is the VPC's tenth /64, whose addresses are not known yet.
        if !subnet.get("ipv6CIDR").str().starts_with('/') {
            let range = cx.range_in(subnet.get("ipv6CIDR"), Role::Nodes, BY);
            cx.plan.range(range);
        }
    }
    let (key, ranges) = ("networkCIDR", networks.clone());
    cx.plan.state(Fact::Network(Network { key: key.into(), noun: "network", ranges, complete, place: field.place() }));
    for subnet in &subnets {
        cx.plan.state(Fact::Contained(Contained::range(key, "subnet", subnet.cidr, subnet.place.clone(), Some(OWNER))));
    }
    cx.plan.ranges(subnets);
    networks
}
