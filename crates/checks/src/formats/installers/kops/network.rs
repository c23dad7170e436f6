//! The cloud network: its ranges, its subnets, and the lists that open it to others.

use super::cluster::{BY, Cluster, OWNER};
use crate::formats::prelude::*;
use netvet_base::net::{grammar, space};

const UNIQUE_LOCAL: Cidr = Cidr::v6(0xfc00, 0, 0, 7);

pub struct CloudNetwork {
    pub ranges: Vec<Range>,
    pub subnets: Vec<Range>,
    /// kOps picks the range of some subnet itself.
    pub has_unassigned_subnet: bool,
}

pub fn read(cluster: &Cluster<'_>, cx: &mut Reader<'_>) -> CloudNetwork {
    let (ranges, complete) = ranges(cluster, cx);
    let (key, place) = ("networkCIDR", cluster.ranges.get("networkCIDR").place());
    cx.plan.state(Fact::Network(Network { key: key.into(), noun: "network", ranges: ranges.clone(), complete, place }));

    let (mut subnets, mut has_unassigned_subnet) = (Vec::new(), false);
    for subnet in cluster.ranges.get("subnets").items() {
        has_unassigned_subnet |= subnet.get("cidr").is_left_out();
        if let Some(range) = cx.range_in(subnet.get("cidr"), Role::Nodes, BY) {
            cx.plan.state(Fact::Contained(Contained::range(
                key,
                "subnet",
                range.cidr,
                range.place.clone(),
                Some(OWNER),
            )));
            subnets.push(range);
        }
        let ipv6 = ipv6_subnet(subnet.get("ipv6CIDR"), cluster, cx);
        cx.plan.range(ipv6);
        if subnet.get("type").str() == "DualStack" && cluster.family == Some(Family::V4) {
            cx.reject(BY, &WRONG_FAMILY, subnet.get("type"), "only an IPv6 cluster has dual-stack subnets");
        }
        if cluster.cloud == "aws" {
            routes(subnet.get("additionalRoutes"), &ranges, cx);
        }
    }
    cx.plan.ranges(subnets.clone());
    for path in ["sshAccess", "kubernetesApiAccess", "api.access", "nodePortAccess"] {
        for source in cx.strings(cluster.spec.get(path), BY) {
            if !source.starts_with("pl-") {
                cx.range(source, Role::NodeFilter, BY);
            } else if cluster.is_on_another_cloud_than("aws") {
                cx.refuse(
                    BY,
                    &INVALID_RANGE,
                    &source.place(),
                    format!("{source} is a prefix list, which only AWS has"),
                );
            }
        }
    }
    CloudNetwork { ranges, subnets, has_unassigned_subnet }
}

/// The network's ranges, and whether they are all known.
fn ranges(cluster: &Cluster<'_>, cx: &mut Reader<'_>) -> (Vec<Range>, bool) {
    let (field, more) = (cluster.ranges.get("networkCIDR"), cluster.ranges.get("additionalNetworkCIDRs"));
    let is_existing = !cluster.ranges.get("networkID").is_blank();
    let default = match cluster.cloud {
        _ if is_existing || !field.is_left_out() => None,
        "aws" => Some(Cidr::v4(172, 20, 0, 16)),
        "azure" => Some(Cidr::v4(10, 0, 0, 16)),
        _ => None,
    };
    let written = cx.range_in(field, Role::Nodes, BY);
    if let Some(range) = &written {
        let is_private =
            space::PRIVATE.iter().chain([&UNIQUE_LOCAL]).any(|private| private.contains(range.cidr.first()));
        let fault = match cluster.cloud {
            "gce" => Some("on GCE, a network has no range of its own"),
            "digitalocean" | "do" | "linode" if is_existing => {
                Some("on this cloud, `networkID` excludes `networkCIDR`")
            }
            "digitalocean" | "do" | "linode" if !is_private => Some("on this cloud, a network's range must be private"),
            _ => None,
        };
        if let Some(fault) = fault {
            cx.reject(BY, &CONFLICTING_FIELDS, field, fault);
            return (Vec::new(), false);
        }
    }
    if !more.items().is_empty() && cluster.is_on_another_cloud_than("aws") {
        cx.reject(BY, &CONFLICTING_FIELDS, more, "only on AWS can a network have further ranges");
    }
    let first =
        written.or_else(|| Some(cx.plan.assume(Key::new(OWNER, cluster.ranges, "networkCIDR"), Role::Nodes, default?)));
    let more = cx.listed_ranges(more, Role::Nodes, BY);
    let complete = first.is_some() && more.complete;
    (first.into_iter().chain(more.ranges).collect(), complete)
}

fn ipv6_subnet(field: Field<'_>, cluster: &Cluster<'_>, cx: &mut Reader<'_>) -> Option<Range> {
    let text = cx.word(field, BY)?;
    if cluster.is_on_another_cloud_than("aws") {
        cx.reject(BY, &CONFLICTING_FIELDS, field, "only on AWS can a subnet have an `ipv6CIDR`");
        return None;
    }
    // `/64#a` is the VPC's tenth /64, whose addresses are not known yet.
    let Some(notation) = text.strip_prefix('/') else {
        let range = cx.range(text, Role::Nodes, BY);
        return require::family(range, Family::V6, BY, cx);
    };
    let is_valid = notation.split_once('#').is_some_and(|(length, number)| {
        let is_number = grammar::digits(number, 16).is_some() && !number.contains(char::is_uppercase);
        is_number && grammar::digits(length, 10).is_some_and(|length| length <= 128)
    });
    if !is_valid {
        cx.reject(BY, &INVALID_RANGE, field, &format!("{text} is not a length and a number in hex, such as /64#a"));
    }
    None
}

fn routes(routes: Field<'_>, network: &[Range], cx: &mut Reader<'_>) {
    let mut taken: std::collections::HashSet<String> = network.iter().map(|range| range.cidr.to_string()).collect();
    for route in routes.items() {
        let Some(range) = cx.range_in(route.get("cidr"), Role::NodeFilter, BY) else { continue };
        let is_inside = || network.iter().any(|block| block.cidr.contains(range.cidr.first()));
        if !taken.insert(route.get("cidr").str().into()) {
            cx.refuse(BY, &CONFLICTING_FIELDS, &range.place, format!("{} has a route already", range.cidr));
        } else if route.get("target").str().starts_with("pcx-") && is_inside() {
            let message = format!("{} starts inside the network, so it cannot lead to a peer", range.cidr);
            cx.refuse(BY, &RANGE_OVERLAP, &range.place, message);
        }
    }
}
