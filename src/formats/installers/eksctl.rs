//! eksctl's `ClusterConfig`. Pods take addresses from the VPC, so there is no pod range and there are no node blocks.

use crate::formats::prelude::*;
use crate::net::space;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("eksctl.io", "ClusterConfig"), read };

const BY: Validator = Validator::go(Component::Eksctl);
/// eksctl checks the syntax, and leaves the rest to the service.
const SERVICE: Validator = Validator::go(Component::Eks);

const KEYS: &[Section] = &[
    Section::open("", &["kubernetesNetworkConfig"]),
    Section::closed("kubernetesNetworkConfig", &["ipFamily", "serviceIPv4CIDR", "serviceIPv6CIDR"]),
    Section::open("vpc", &["cidr"]),
];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    cx.declare(Part::Declares, doc.name);
    keys::check(doc.root, KEYS, BY, cx);
    cx.plan.version(doc.get("metadata.version").str(), Rank::Declared);
    cx.plan.set(
        doc.root,
        &[
            Setting::Ipam(Ipam::Cni),
            Setting::DnsOffset(10),
            Setting::Enforces(Check::NodeNetworkOverlap, Component::Eks),
        ],
    );

    let subnets = ["vpc.subnets.private", "vpc.subnets.public"].into_iter().flat_map(|path| doc.get(path).entries());
    let is_existing = doc.has_any(&["vpc.id"]) || subnets.into_iter().any(|(_, subnet)| subnet.get("id").is_set());
    let default = Cidr::v4(192, 168, 0, 16);
    let vpc = cx.range_or(Key::new(Component::Eksctl, doc.root, "vpc.cidr"), Role::Nodes, default, BY);
    let vpc = vpc.filter(|vpc| vpc.default.is_none() || !is_existing);
    services(doc.get("kubernetesNetworkConfig"), cx);

    for (path, role) in [("remoteNodeNetworks", Role::Nodes), ("remotePodNetworks", Role::CniPool)] {
        for network in doc.get("remoteNetworkConfig").get(path).items() {
            let mut ranges = cx.listed_ranges(network.get("cidrs"), role, BY).ranges;
            ranges.retain(|range| vpc.as_ref().is_none_or(|vpc| require::apart(range, vpc, SERVICE, cx)));
            cx.plan.ranges(ranges);
        }
    }
    cx.plan.range(vpc);
    for group in doc.get("nodeGroups").items() {
        let server = cx.address_in(group.get("clusterDNS"), Validator::UNCHECKED);
        cx.plan.address(AddressRole::KubeletDns, server);
    }
}

/// Left out, EKS picks a service range itself, so there is no default to state.
fn services(config: Field<'_>, cx: &mut Reader<'_>) {
    let range = cx.range_in(config.get("serviceIPv4CIDR"), Role::Services, BY);
    let Some(range) = require::family(range, Family::V4, SERVICE, cx) else { return };
    if config.get("ipFamily").str().eq_ignore_ascii_case("IPv6") {
        cx.refuse(BY, &CONFLICTING_FIELDS, &range.place, "an IPv6 cluster has no `serviceIPv4CIDR`".into());
        return;
    }
    if let Some(message) = size_fault(&range, 8, 20) {
        cx.refuse(SERVICE, &RANGE_SIZE, &range.place, message);
    } else if !space::PRIVATE.iter().any(|private| private.covers(range.cidr)) {
        let message = format!("{range} is not inside 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16");
        cx.refuse(SERVICE, &NOT_CONTAINED, &range.place, message);
        return;
    }
    cx.plan.state(Fact::List(RangeList::of(Role::Services, vec![range.clone()], range.place)));
}
