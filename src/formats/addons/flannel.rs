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
        }
    }
    cx.plan.set(config.key_in_any_case("Network"), &[Setting::NeedsNodeBlocks(Component::Flannel)]);
}

pub fn read_values(values: Field<'_>, cx: &mut Reader<'_>) {
    let field = values.get("podCidr");
    let default = (!field.is_set() && field.is_left_out()).then(|| {
        cx.plan.assume(Key::new(Component::Flannel, values, "podCidr"), Role::CniNetwork, Cidr::v4(10, 244, 0, 16))
    });
    network(field, default, Family::V4, cx);
    network(values.get("podCidrv6"), None, Family::V6, cx);
    cx.plan.set(field, &[Setting::NeedsNodeBlocks(Component::Flannel)]);
}

fn network(field: Field<'_>, default: Option<Range>, family: Family, cx: &mut Reader<'_>) {
    let range = cx.range_in(field, Role::CniNetwork, BY).or(default);
    match require::family(range, family, BY, cx) {
        None if !field.is_left_out() => cx.plan.set(field, &[Setting::Unknown(Unknown::CniNetworks)]),
        range => cx.plan.range(range.map(|range| Range { owner: Some(Component::Flannel), ..range })),
    }
}
