//! Flannel: `net-conf.json`, alone or in its ConfigMap, and its Helm values.

use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises, read };

const BY: Validator = Validator::go(Component::Flannel);
const FILE: &str = "net-conf.json";

fn recognises(doc: &Doc<'_>) -> bool {
    let is_net_conf = doc.is_untyped_with(&["Network", "IPv6Network", "Backend"])
        && (doc.has_any(&["Backend.Type", "EnableIPv6"]) || doc.path.ends_with(FILE));
    let is_values = doc.is_untyped_with(&["podCidr", "podCidrv6"])
        && (doc.has_any(&["flannel", "podCidrv6"]) || doc.path.contains("flannel"));
    doc.is_config_map_with(FILE) || is_net_conf || is_values
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    if doc.kind == "ConfigMap" {
        cx.embedded(doc.get("data").key(FILE), &mut read_net_conf);
    } else if doc.has_any(&["podCidr", "podCidrv6"]) {
        read_values(doc.root, cx);
    } else {
        read_net_conf(doc.root, cx);
    }
}

fn read_net_conf(config: Field<'_>, cx: &mut Reader<'_>) {
    let keys = &["Network", "IPv6Network", "SubnetMin", "SubnetMax", "IPv6SubnetMin", "IPv6SubnetMax"];
    let no_key_is_lost = keys::check_in_any_case(config, &[Section::open("", keys)], Validator::DROPPED, cx);
    for (family, switch, key) in [(Family::V4, "EnableIPv4", "Network"), (Family::V6, "EnableIPv6", "IPv6Network")] {
        let (enabled, field) = (config.key_in_any_case(switch), config.key_in_any_case(key));
        let is_enabled = family.pick(!enabled.is_off(), enabled.is_on());
        if is_enabled && field.is_left_out() && no_key_is_lost {
            cx.reject(BY, &MISSING_FIELD, enabled.or(field), &format!("{family} is enabled, so `{key}` is required"));
        }
        if is_enabled || enabled.is_unknown() {
            network(field, None, family, cx);
        } else {
            check_unused(field, family, cx);
        }
        check_etcd_settings(config, family, cx);
    }
    let (ipv6, backend) = (config.key_in_any_case("EnableIPv6"), config.key_in_any_case("Backend"));
    if ipv6.is_on() {
        check_ipv6_backend(backend.key_in_any_case("Type"), ipv6, cx);
    }
    cx.plan.set(config.key_in_any_case("Network"), &[Setting::NeedsNodeBlocks(Component::Flannel)]);
}

/// The whole file is decoded, so a network that is not used must still be one.
fn check_unused(field: Field<'_>, family: Family, cx: &mut Reader<'_>) {
    let range = cx.string(field, BY).and_then(|text| cx.range(text, Role::CniNetwork, BY));
    if family == Family::V4 {
        require::family(range, family, BY, cx);
    }
}

/// These too are only decoded: nothing but the etcd mode acts on them.
fn check_etcd_settings(config: Field<'_>, family: Family, cx: &mut Reader<'_>) {
    let field = |name: &str| config.key_in_any_case(&[family.pick("", "IPv6"), name].concat());
    for bound in [field("SubnetMin"), field("SubnetMax")] {
        let address = cx.string(bound, BY).and_then(|text| cx.address(text, BY));
        if let Some(address) = address.filter(|address| family == Family::V4 && address.value.is_ipv6()) {
            cx.refuse(BY, &WRONG_FAMILY, &address.place, format!("{} is not an IPv4 address", address.value));
        }
    }
    if cx.integer(field("SubnetLen"), BY).is_some_and(|length| length < 0) {
        cx.reject(BY, &INVALID_VALUE, field("SubnetLen"), "a length may not be negative");
    }
}

fn check_ipv6_backend(backend: Field<'_>, ipv6: Field<'_>, cx: &mut Reader<'_>) {
    if matches!(backend.str(), "udp" | "ipip" | "ipsec") {
        let message = format!("the {} backend carries no IPv6", backend.str());
        let finding = cx.report(&INEFFECTIVE_SETTING, &ipv6.place(), message);
        finding.related(&backend.place(), "the backend").help("Use vxlan, host-gw or wireguard.");
    }
}

pub fn read_values(values: Field<'_>, cx: &mut Reader<'_>) {
    let field = values.get("podCidr");
    // Helm drops a key that is null, and the chart then turns IPv4 off.
    let default = (!field.is_present() && field.is_left_out()).then(|| {
        cx.plan.assume(Key::new(Component::Flannel, values, "podCidr"), Role::CniNetwork, Cidr::v4(10, 244, 0, 16))
    });
    network(field, default, Family::V4, cx);
    network(values.get("podCidrv6"), None, Family::V6, cx);
    if !values.get("podCidrv6").is_blank() {
        check_ipv6_backend(values.get("flannel.backend"), values.get("podCidrv6"), cx);
    }
    cx.plan.set(field, &[Setting::NeedsNodeBlocks(Component::Flannel)]);
}

fn network(field: Field<'_>, default: Option<Range>, family: Family, cx: &mut Reader<'_>) {
    let range = cx.range_in(field, Role::CniNetwork, BY).or(default);
    // Its IPv6 parser takes either family.
    match require::family(range, family, family.pick(BY, Validator::UNCHECKED), cx) {
        None if !field.is_left_out() => cx.plan.set(field, &[Setting::Unknown(Unknown::CniNetworks)]),
        range => cx.plan.range(range.map(|range| Range { owner: Some(Component::Flannel), ..range })),
    }
}
