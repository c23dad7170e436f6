//! Antrea: the agent's and the controller's configuration, in their ConfigMap or as Helm values.

use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises, read };

const BY: Validator = Validator::go(Component::Antrea);
const AGENT: &str = "antrea-agent.conf";
const CONTROLLER: &str = "antrea-controller.conf";

fn recognises(doc: &Doc<'_>) -> bool {
    doc.is_config_map_with(AGENT)
        || doc.is_config_map_with(CONTROLLER)
        || doc.is_untyped_with(&["trafficEncapMode", "antreaProxy", "nodeIPAM.clusterCIDRs"])
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    if doc.kind != "ConfigMap" {
        // A lone agent's file does not show what the controller does.
        return if doc.path.ends_with(AGENT) { read_agent(doc.root, cx) } else { read_values(doc.root, cx) };
    }
    let (agent, controller) = (doc.get("data").key(AGENT), doc.get("data").key(CONTROLLER));
    let (mut hands_out_addresses, mut has_own_blocks) = (true, !controller.is_set());
    cx.embedded(agent, &mut |config, cx| {
        read_agent(config, cx);
        hands_out_addresses = is_ipam(config);
    });
    cx.embedded(controller, &mut |config, cx| has_own_blocks = read_node_ipam(config.get("nodeIPAM"), cx));
    if hands_out_addresses && !has_own_blocks {
        cx.plan.set(agent, &[Setting::NeedsNodeBlocks(Component::Antrea)]);
    }
}

pub fn read_values(values: Field<'_>, cx: &mut Reader<'_>) {
    read_agent(values, cx);
    if !read_node_ipam(values.get("nodeIPAM"), cx) && is_ipam(values) {
        cx.plan.set(values.get("nodeIPAM"), &[Setting::NeedsNodeBlocks(Component::Antrea)]);
    }
}

/// Beside a cloud's CNI, or on machines that are no nodes, it only enforces policy.
fn is_ipam(config: Field<'_>) -> bool {
    let mode = config.get("trafficEncapMode");
    !mode.is_unknown()
        && !mode.str().eq_ignore_ascii_case("networkPolicyOnly")
        && config.get("nodeType").str() != "externalNode"
}

fn read_agent(config: Field<'_>, cx: &mut Reader<'_>) {
    let proxy = config.get("antreaProxy");
    if !proxy.get("enable").is_off() && !config.get("featureGates.AntreaProxy").is_off() {
        // Its own proxy learns of Services one by one, and the range is not even parsed.
        if proxy.get("proxyAll").is_on() {
            cx.listed_ranges(proxy.get("nodePortAddresses"), Role::Nodes, BY);
            cx.plan.set(proxy, &[Setting::Supplies(StandIn::ServiceProxy)]);
        }
        return;
    }
    let key = Key::new(Component::Antrea, config, "serviceCIDR");
    let ipv4 = cx.range_or(key, Role::CniServices, Cidr::v4(10, 96, 0, 12), BY);
    let ipv6 = cx.range_in(config.get("serviceCIDRv6"), Role::CniServices, BY);
    cx.plan.ranges(ipv4.into_iter().chain(ipv6).collect());
}

/// Says whether the controller hands out the node blocks itself, or may.
fn read_node_ipam(ipam: Field<'_>, cx: &mut Reader<'_>) -> bool {
    let switch = ipam.get("enableNodeIPAM").or(ipam.get("enable"));
    if !switch.is_on() {
        return switch.is_unknown();
    }
    cx.plan.set(switch, &[Setting::Ipam(Ipam::Cni)]);
    let field = ipam.get("clusterCIDRs");
    let mut list = cx.listed_ranges(field, Role::CniPool, Validator::lenient(Component::Antrea));
    if list.complete && list.ranges.is_empty() {
        cx.reject(BY, &MISSING_FIELD, field.or(switch), "node IPAM needs a range in `clusterCIDRs`");
    }
    require::one_per_family(&mut list, BY, cx);
    for key in ["serviceCIDR", "serviceCIDRv6"] {
        cx.range_in(ipam.get(key), Role::CniServices, BY);
    }
    for mut range in list.ranges {
        let family = range.family();
        let mask = ipam.get(family.pick("nodeCIDRMaskSizeIPv4", "nodeCIDRMaskSizeIPv6"));
        let size =
            cx.integer(mask, BY).filter(|&size| size != 0).or((!mask.is_unknown()).then_some(family.pick(24, 64)));
        let prefix =
            require::within(mask, size, family.pick((16, 30), (64, 126)), &format!("an {family} mask size"), BY, cx);
        let rank = if mask.is_set() { Rank::Declared } else { Rank::Default };
        range.block =
            prefix.map(|prefix| Block { prefix, rank, place: mask.place(), allocator: BY.refuser, has_bitmap: true });
        cx.plan.range(Some(range));
    }
    true
}
