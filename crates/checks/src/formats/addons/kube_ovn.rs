//! kube-ovn: `Subnet`, the controller's flags, and the values of both its charts.

use crate::formats::components::Flags;
use crate::formats::prelude::*;
use netvet_base::net::space;

pub const FORMAT: Format = Format { recognises, read };

const BY: Validator = Validator::go(Component::KubeOvn);
const DEFAULT_VPC: &str = "ovn-cluster";

fn recognises(doc: &Doc<'_>) -> bool {
    doc.is("kubeovn.io", "Subnet")
        || doc.is_untyped_with(&["ipv4.POD_CIDR", "ipv4.SVC_CIDR", "ipv4.JOIN_CIDR", "networking.NET_STACK"])
        || doc.is_untyped_with(&["networking.pods.cidr.v4", "networking.pods.cidr.v6", "networking.join.cidr"])
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    if doc.kind == "Subnet" { read_subnet(doc.get("spec"), cx) } else { read_values(doc.root, cx) }
}

fn read_subnet(spec: Field<'_>, cx: &mut Reader<'_>) {
    keys::check(
        spec,
        &[Section::open("", &["cidrBlock", "gateway", "excludeIps", "allowSubnets"])],
        Validator::DROPPED,
        cx,
    );
    // An underlay may leave addresses to the network's own DHCP server.
    if spec.get("vlan").is_left_out() {
        require::field(spec, "cidrBlock", BY, cx);
    }
    let ranges = subnet(spec.get("cidrBlock").text(), cx);
    gateways(spec.get("gateway").text(), &ranges, cx);
    for text in cx.strings(spec.get("vips"), BY) {
        held(text, &ranges, cx);
    }
    for text in cx.strings(spec.get("excludeIps"), BY) {
        let (first, last) = text.as_str().split_once("..").unwrap_or((text.as_str(), text.as_str()));
        if require_lower_case(text, cx)
            && let Some((first, last)) = cx.address(text.part(first), BY).zip(cx.address(text.part(last), BY))
        {
            require::rising(&first, &last, &text.place(), BY, cx);
        }
    }
    cx.listed_ranges(spec.get("allowSubnets"), Role::Nodes, BY);
    cx.choice(spec.get("protocol"), &["IPv4", "IPv6", "Dual", "Mac"], BY);
    // Another VPC has addresses of its own, and an underlay or an attachment is meant to lie among the machines.
    let is_default = |key, default| spec.get(key).is_left_out() || spec.get(key).str() == default;
    if is_default("vpc", DEFAULT_VPC) && is_default("vlan", "") && is_default("provider", "ovn") {
        cx.plan.set(spec, &[Setting::Ipam(Ipam::Cni)]);
        let exclusive = Some(Exclusive { refuser: BY.refuser });
        cx.plan.ranges(ranges.ranges.into_iter().map(|range| Range { exclusive, ..range }).collect());
    }
}

fn require_lower_case(text: Text<'_>, cx: &mut Reader<'_>) -> bool {
    let is_upper = !text.is_unknown() && text.contains(':') && text.contains(|c: char| c.is_ascii_uppercase());
    if is_upper {
        let finding = cx.refuse(BY, &AMBIGUOUS_ADDRESS, &text.place(), format!("{text} must be in lower case"));
        finding.replace(&text.to_ascii_lowercase(), true);
    }
    !is_upper
}

/// One range, or one of each family with a comma between them. Those that kube-ovn refuses are left out.
fn subnet(text: Option<Text<'_>>, cx: &mut Reader<'_>) -> RangeList {
    let text = text.filter(|&text| !text.is_empty() && require_lower_case(text, cx));
    let Some(text) = text else {
        return RangeList { complete: false, ..RangeList::of(Role::PodSubnet, Vec::new(), Place::nowhere()) };
    };
    let mut list = cx.comma_ranges(text, Role::PodSubnet, BY);
    require::one_per_family(&mut list, BY, cx);
    for range in std::mem::take(&mut list.ranges) {
        if let Some((space, name)) = space::unusable_space(range.cidr) {
            cx.refuse(BY, &SPECIAL_RANGE, &range.place, format!("{range} overlaps {name} space {space}"));
        } else if let Some(message) = size_fault(&range, 1, 128) {
            cx.refuse(BY, &RANGE_SIZE, &range.place, message);
        } else {
            list.ranges.push(Range { owner: BY.refuser, ..range });
            continue;
        }
        list.complete = false;
    }
    list
}

/// The address and the range that holds it, as one must.
fn held<'r>(text: Text<'_>, list: &'r RangeList, cx: &mut Reader<'_>) -> Option<(Located, &'r Range)> {
    let address = require_lower_case(text, cx).then(|| cx.address(text, BY))??;
    let holder = list.ranges.iter().find(|range| range.cidr.contains(address.value));
    if holder.is_none() && list.complete {
        let message = format!("{} is not inside the subnet {}", address.value, list.text());
        cx.refuse(BY, &NOT_CONTAINED, &address.place, message).related(&list.place, "the subnet");
    }
    Some((address, holder?))
}

fn gateways(text: Option<Text<'_>>, list: &RangeList, cx: &mut Reader<'_>) {
    for part in text.filter(|text| !text.is_empty()).map_or(Vec::new(), |text| text.parts(b',')) {
        if let Some((Located { value, place }, range)) = held(part, list, cx)
            && range.cidr.host_bits() > 1
            && (value == range.cidr.first() || (value.is_ipv4() && value == range.cidr.last()))
        {
            cx.refuse(
                BY,
                &UNUSABLE_ADDRESS,
                &place,
                format!("{value} is an end of {range}, and cannot be its gateway"),
            );
        }
    }
}

/// The three networks that the controller starts with, none of which may overlap another.
struct Networks<'t> {
    pods: Option<Text<'t>>,
    gateway: Option<Text<'t>>,
    services: Option<Text<'t>>,
    join: Option<Text<'t>>,
    /// Pods take addresses of the machines' own network.
    is_underlay: bool,
}

impl Networks<'_> {
    fn read(&self, cx: &mut Reader<'_>) {
        let (pods, join) = (subnet(self.pods, cx), subnet(self.join, cx));
        gateways(self.gateway, &pods, cx);
        let services = self.services.filter(|text| !text.is_empty());
        let services = services.map_or(Vec::new(), |text| cx.comma_ranges(text, Role::CniServices, BY).ranges);
        let mark = cx.mark();
        require::disjoint(&[&pods.ranges[..], &join.ranges, &services].concat(), BY, cx);
        if cx.has_error_since(mark) {
            return;
        }
        if !self.is_underlay {
            cx.plan.ranges(pods.ranges);
        }
        cx.plan.ranges([join.ranges, services].concat());
    }
}

pub fn read_values(values: Field<'_>, cx: &mut Reader<'_>) {
    let networking = values.get("networking");
    cx.plan.set(networking, &[Setting::Ipam(Ipam::Cni)]);
    let is_underlay = networking.get("NETWORK_TYPE").or(networking.get("networkType")).str() == "vlan";
    let block = values.get(networking.get("NET_STACK").text().map_or("ipv4", Text::as_str));
    let [pods, gateway, services, join] =
        ["POD_CIDR", "POD_GATEWAY", "SVC_CIDR", "JOIN_CIDR"].map(|key| block.get(key).text());
    Networks { pods, gateway, services, join, is_underlay }.read(cx);
    for (key, stack) in [("v4", "IPv6"), ("v6", "IPv4")] {
        if networking.get("stack").text().map_or("IPv4", Text::as_str) != stack {
            let paths = ["pods.cidr", "pods.gateways", "services.cidr", "join.cidr"];
            let [pods, gateway, services, join] = paths.map(|path| networking.get(path).key(key).text());
            Networks { pods, gateway, services, join, is_underlay }.read(cx);
        }
    }
}

pub fn read_container(container: Field<'_>, cx: &mut Reader<'_>) {
    if container.get("name").str() != "kube-ovn-controller" {
        return;
    }
    let words: Vec<Text<'_>> = container.get("args").items().into_iter().filter_map(Field::text).collect();
    let flags = Flags::from_words(&words, container.place());
    cx.plan.set(container, &[Setting::Ipam(Ipam::Cni)]);
    let names = ["default-cidr", "default-gateway", "service-cluster-ip-range", "node-switch-cidr"];
    let [pods, gateway, services, join] = names.map(|name| flags.get(name));
    let is_underlay = flags.get("network-type").is_some_and(|kind| kind.as_str() == "vlan");
    Networks { pods, gateway, services, join, is_underlay }.read(cx);
}
