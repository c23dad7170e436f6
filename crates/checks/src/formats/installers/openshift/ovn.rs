//! The ranges that OVN-Kubernetes keeps for itself. The installer can move only the IPv4 join subnet.

use super::networks::{Networks, Plugin};
use super::terms::{BY, OWNER};
use crate::formats::prelude::*;
use netvet_base::net::Count;

const JOIN: &str = "OVN's join subnet";
const DEFAULT_JOIN: Cidr = Cidr::v4(100, 64, 0, 16);
const FIXED: [(Cidr, &str); 5] = [
    (Cidr::v4(100, 88, 0, 16), "OVN's transit subnet"),
    (Cidr::v4(169, 254, 0, 17), "OVN's masquerade subnet"),
    (Cidr::v6(0xfd98, 0, 0, 64), JOIN),
    (Cidr::v6(0xfd97, 0, 0, 64), "OVN's transit subnet"),
    (Cidr::v6(0xfd69, 0, 0, 112), "OVN's masquerade subnet"),
];

const KEYS: &[Section] = &[
    Section::closed("ovnKubernetesConfig", &["ipv4"]),
    Section::closed("ovnKubernetesConfig.ipv4", &["internalJoinSubnet"]),
];

/// States the ranges, and returns the join subnet if one is written.
pub fn read(networking: Field<'_>, networks: &Networks, cx: &mut Reader<'_>) -> Option<Range> {
    let (config, plugin) = (networking.get("ovnKubernetesConfig"), networking.get("networkType"));
    if networks.plugin != Plugin::Ovn {
        if config.is_set() && !plugin.is_unknown() {
            cx.reject(BY, &CONFLICTING_FIELDS, config, "`ovnKubernetesConfig` is only for OVNKubernetes")
                .related(&plugin.place(), "the network type");
        }
        return None;
    }
    keys::check(networking, KEYS, Validator::DROPPED, cx);
    let reserved = |cidr, label: &str, place| Range {
        label: Some(label.into()),
        owner: Some(OWNER),
        ..Range::new(Role::Reserved, cidr, place)
    };
    let field = config.get("ipv4.internalJoinSubnet");
    let join = cx.range_in(field, Role::Reserved, BY).map(|range| reserved(range.cidr, JOIN, range.place));
    let default = field.is_left_out().then_some((DEFAULT_JOIN, JOIN));
    cx.plan
        .ranges(default.into_iter().chain(FIXED).map(|(cidr, label)| reserved(cidr, label, plugin.place())).collect());
    let join = require::family(join, Family::V4, Validator::UNCHECKED, cx)?;
    check_size(&join, &networks.pods, cx);
    cx.plan.range(Some(join.clone()));
    Some(join)
}

/// Each node that the pod ranges have a block for takes an address, and four more are kept back.
fn check_size(join: &Range, pods: &RangeList, cx: &mut Reader<'_>) {
    let ipv4 = pods.ranges.iter().filter(|range| range.family() == Family::V4);
    let nodes =
        ipv4.filter_map(|range| Some(range.cidr.blocks(range.block.as_ref()?.prefix))).fold(Count(0), Count::plus);
    if join.cidr.size().minus(4) < nodes {
        let message = format!("{} is too small to join the {nodes} nodes that the pod ranges allow", join.cidr);
        cx.refuse(BY, &RANGE_SIZE, &join.place, message).related(&pods.place, "the pod ranges");
    }
}
