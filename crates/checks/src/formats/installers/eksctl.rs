//! eksctl's `ClusterConfig`. Pods take addresses from the VPC, so there is no pod range and there are no node blocks.

use crate::formats::clouds::eksctl as in_aws;
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("eksctl.io", "ClusterConfig"), read };

const BY: Validator = Validator::go(Component::Eksctl);
/// eksctl checks the syntax, and leaves the rest to the service.
const SERVICE: Validator = Validator::go(Component::Eks);

const KEYS: &[Section] = &[
    Section::open("", &["kubernetesNetworkConfig"]),
    Section::closed("kubernetesNetworkConfig", &["ipFamily", "serviceIPv4CIDR", "serviceIPv6CIDR"]),
    Section::open("vpc", &["cidr", "ipv6Cidr", "extraCIDRs", "extraIPv6CIDRs", "publicAccessCIDRs"]),
];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    cx.declare(Part::Declares, doc.name);
    keys::check(doc.root, KEYS, BY, cx);
    cx.plan.version(doc.get("metadata.version").str(), Rank::Declared);

    let is_ipv6 = is_ipv6(doc.get("kubernetesNetworkConfig.ipFamily"), cx);
    let vpc = vpc(doc.root, cx);
    services(doc.get("kubernetesNetworkConfig"), is_ipv6, cx);
    ipv6_settings(doc.get("vpc"), is_ipv6, cx);
    remote_networks(doc.get("remoteNetworkConfig"), vpc.as_ref(), is_ipv6, cx);
    for group in doc.get("nodeGroups").items() {
        let server = cx.address_in(group.get("clusterDNS"), Validator::UNCHECKED);
        cx.plan.address(AddressRole::KubeletDns, server);
    }
}

/// `None` if it cannot be known.
fn is_ipv6(family: Field<'_>, cx: &mut Reader<'_>) -> Option<bool> {
    match family.str().to_ascii_lowercase().as_str() {
        "" if family.is_left_out() => Some(false),
        "ipv4" => Some(false),
        "ipv6" => Some(true),
        _ => cx.choice(family, &["IPv4", "IPv6"], BY).and(None),
    }
}

/// States the VPC with all that is in it, and returns its range unless only AWS knows it.
fn vpc(root: Field<'_>, cx: &mut Reader<'_>) -> Option<Range> {
    for key in ["extraCIDRs", "extraIPv6CIDRs", "publicAccessCIDRs"] {
        cx.listed_ranges(root.get("vpc").get(key), Role::NodeFilter, BY);
    }
    let mut subnets = Vec::new();
    for topology in ["private", "public"] {
        for (key, subnet) in root.get("vpc.subnets").get(topology).entries() {
            subnets.push((topology, key, cx.range_in(subnet.get("cidr"), Role::Nodes, BY)));
        }
    }
    let vpc = cx.range_or(Key::new(Component::Eksctl, root, "vpc.cidr"), Role::Nodes, Cidr::v4(192, 168, 0, 16), BY);
    if root.get("vpc.id").is_present() || root.get("vpc.subnets").is_templated() || !subnets.is_empty() {
        let vpc = vpc.filter(|vpc| vpc.default.is_none());
        cx.plan.range(vpc.clone());
        in_aws::state(root, None, subnets, cx);
        return vpc;
    }
    let vpc = require::family(vpc, Family::V4, BY, cx);
    if let Some((vpc, message)) = vpc.as_ref().and_then(|vpc| Some((vpc, size_fault(vpc, 8, 16)?))) {
        cx.refuse(BY, &RANGE_SIZE, &vpc.place, message);
    }
    in_aws::state(root, vpc.as_ref(), subnets, cx);
    vpc
}

fn ipv6_settings(vpc: Field<'_>, is_ipv6: Option<bool>, cx: &mut Reader<'_>) {
    let (range, pool) = (vpc.get("ipv6Cidr"), vpc.get("ipv6Pool"));
    let mut written = [range, pool, vpc.get("extraIPv6CIDRs")]
        .into_iter()
        .filter(|field| !field.is_blank() && !field.each().is_empty());
    match (is_ipv6, written.next()) {
        (Some(false), Some(first)) => {
            cx.reject(BY, &CONFLICTING_FIELDS, first, "this is only for a cluster with `ipFamily: IPv6`");
        }
        (Some(true), _) if vpc.get("autoAllocateIPv6").is_on() => {
            cx.reject(BY, &CONFLICTING_FIELDS, vpc.get("autoAllocateIPv6"), "this is only for an IPv4 cluster");
        }
        (Some(true), _) if !range.is_blank() && !vpc.get("id").is_blank() => {
            cx.reject(BY, &CONFLICTING_FIELDS, range, "an existing VPC has its IPv6 range already");
        }
        (Some(true), _) if !range.is_blank() => require::needed(pool, "ipv6Pool", range, "`ipv6Cidr`", BY, cx),
        (Some(true), _) if !pool.is_blank() => require::needed(range, "ipv6Cidr", pool, "`ipv6Pool`", BY, cx),
        _ => {}
    }
}

/// The networks of hybrid nodes. eksctl counts them, and EKS reads them.
fn remote_networks(config: Field<'_>, vpc: Option<&Range>, is_ipv6: Option<bool>, cx: &mut Reader<'_>) {
    if config.is_set() && is_ipv6 == Some(true) {
        cx.reject(BY, &CONFLICTING_FIELDS, config, "an IPv6 cluster has no remote networks");
    }
    for (key, role) in [("remoteNodeNetworks", Role::Nodes), ("remotePodNetworks", Role::CniPool)] {
        let networks = config.get(key).items();
        if let Some(&second) = networks.get(1) {
            cx.reject(BY, &RANGE_COUNT, second, &format!("`{key}` takes one entry, which may list several ranges"));
        }
        for network in networks {
            let mut ranges = cx.listed_ranges(network.get("cidrs"), role, SERVICE).ranges;
            ranges.retain(|range| vpc.is_none_or(|vpc| require::apart(range, vpc, SERVICE, cx)));
            cx.plan.ranges(ranges);
        }
    }
}

/// Left out, EKS picks a service range itself, so there is no default to state.
fn services(config: Field<'_>, is_ipv6: Option<bool>, cx: &mut Reader<'_>) {
    let range = cx.range_in(config.get("serviceIPv4CIDR"), Role::Services, BY);
    let Some(range) = require::family(range, Family::V4, SERVICE, cx) else { return };
    if is_ipv6 == Some(true) {
        cx.refuse(BY, &CONFLICTING_FIELDS, &range.place, "an IPv6 cluster has no `serviceIPv4CIDR`".into());
        return;
    }
    cx.plan.state(Fact::List(RangeList::of(Role::Services, vec![range.clone()], range.place)));
}
