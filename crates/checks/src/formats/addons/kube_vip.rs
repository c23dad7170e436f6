//! kube-vip: its container, its Helm values, and the pools of its cloud provider.

use crate::formats::prelude::*;
use netvet_base::net::grammar;

pub const FORMAT: Format = Format { recognises, read };

/// A pool is parsed only when a Service asks for an address from it.
const POOLS: Validator = Validator::UNCHECKED;

fn recognises(doc: &Doc<'_>) -> bool {
    (doc.is("", "ConfigMap") && !pools(doc.get("data")).is_empty() && doc.name.replace('-', "").contains("kubevip"))
        || doc.is_untyped_with(&["env.vip_arp", "env.cp_enable", "cm.data.cidr-global", "cm.data.range-global"])
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    if doc.kind == "ConfigMap" {
        read_pools(doc.get("data"), cx);
    } else {
        read_values(doc.root, cx);
    }
}

/// The values of the chart `kube-vip` or `kube-vip-cloud-provider`.
pub fn read_values(values: Field<'_>, cx: &mut Reader<'_>) {
    read_pools(values.get("cm.data"), cx);
    let env = values.get("env");
    if env.get("svc_enable").is_on() && !env.get("lb_class_only").is_on() {
        cx.plan.set(env, &[Setting::AnnouncesAnyAddress(true)]);
    }
    // The chart passes the address on only for the control plane, and turns ARP on unless told otherwise.
    if env.get("cp_enable").is_on() {
        let is_on_link = !env.get("vip_arp").is_off() && !env.get("bgp_enable").is_on();
        state_vip(env.get("address").or(values.get("config.address")), is_on_link, cx);
    }
}

pub fn read_container(container: Field<'_>, cx: &mut Reader<'_>) {
    if !container.get("image").str().contains("kube-vip") && container.get("name").str() != "kube-vip" {
        return;
    }
    let variables = container.get("env").items();
    let variable = |name| Some(variables.iter().rfind(|variable| variable.get("name").str() == name)?.get("value"));
    let is_on = |name| variable(name).is_some_and(Field::is_on);
    if is_on("svc_enable") && !is_on("lb_class_only") {
        cx.plan.set(container, &[Setting::AnnouncesAnyAddress(true)]);
    }
    if let Some(address) = variable("address").or(variable("vip_address"))
        && is_on("cp_enable")
    {
        state_vip(address, is_on("vip_arp") && !is_on("bgp_enable"), cx);
    }
}

fn state_vip(field: Field<'_>, is_on_link: bool, cx: &mut Reader<'_>) {
    let Some(text) = field.text().filter(|text| !text.is_empty()) else { return };
    for part in text.parts(b',').into_iter().map(Text::trimmed) {
        // It may be a name, which kube-vip looks up.
        let is_name = part.contains(|c: char| c.is_ascii_alphabetic()) && !part.contains([':', '/']);
        if !is_name || part.is_unknown() {
            let vip = cx.address(part, Validator::UNCHECKED).filter(|at| !at.value.is_unspecified());
            cx.plan.address(if is_on_link { AddressRole::Vip } else { AddressRole::RoutedVip }, vip);
        }
    }
}

/// The keys `cidr-NAMESPACE` and `range-NAMESPACE`, where `global` serves every other namespace.
fn pools<'t>(data: Field<'t>) -> Vec<(&'t str, Field<'t>)> {
    data.entries().into_iter().filter(|(key, _)| key.starts_with("cidr-") || key.starts_with("range-")).collect()
}

fn read_pools(data: Field<'_>, cx: &mut Reader<'_>) {
    for (key, value) in pools(data) {
        for text in value.text().map_or(Vec::new(), |text| text.parts(b',')) {
            let interval = match text.as_str().split_once('-') {
                _ if !cx.is_known(text, POOLS) => None,
                _ if key.starts_with("cidr-") => cx.range(text, Role::Nodes, POOLS).map(|range| range.cidr.interval()),
                Some((first, last)) => {
                    let ends = cx.address(text.part(first), POOLS).zip(cx.address(text.part(last), POOLS));
                    ends.and_then(|(first, last)| require::rising(&first, &last, &text.place(), POOLS, cx))
                }
                None => {
                    let message = format!("{text} is not two addresses with a hyphen between them");
                    let finding = cx.refuse(POOLS, &INVALID_RANGE, &text.place(), message);
                    if grammar::range(&text).is_ok() {
                        finding.help("A prefix belongs under a key that starts with `cidr-`.");
                    }
                    None
                }
            };
            // `0.0.0.0/32` asks the network's DHCP server for each address.
            let interval = interval.filter(|interval| !interval.last.is_unspecified());
            cx.plan.load_balancer_pool(interval, text.place(), Component::KubeVip, POOLS);
        }
    }
}
