//! How a Service's request for an address is worded: its keys, annotations and families, and its `externalIPs`.

use super::settings::letters;
use crate::formats::prelude::*;
use netvet_base::net::grammar;
use netvet_base::source::Cause;

pub const PINS: [(&str, Component); 6] = [
    ("metallb.io/loadBalancerIPs", Component::MetalLb),
    ("metallb.universe.tf/loadBalancerIPs", Component::MetalLb),
    ("lbipam.cilium.io/ips", Component::Cilium),
    ("io.cilium/lb-ipam-ips", Component::Cilium),
    ("kube-vip.io/loadbalancerIPs", Component::KubeVip),
    ("projectcalico.org/loadBalancerIPs", Component::Calico),
];
pub const CLOUD_PINS: [&str; 3] = [
    "service.beta.kubernetes.io/azure-load-balancer-ipv4",
    "service.beta.kubernetes.io/azure-load-balancer-ipv6",
    "service.beta.kubernetes.io/aws-load-balancer-private-ipv4-addresses",
];
const AZURE_INTERNAL: &str = "service.beta.kubernetes.io/azure-load-balancer-internal";
const GOOGLE_TYPES: [&str; 2] = ["networking.gke.io/load-balancer-type", "cloud.google.com/load-balancer-type"];
const SUBNETS: [&str; 2] = [
    "service.beta.kubernetes.io/azure-load-balancer-internal-subnet",
    "networking.gke.io/internal-load-balancer-subnet",
];
const FIELDS: [&str; 2] = ["loadBalancerIP", "externalIPs"];

/// A slip in an address leaves the Service without it. Other text may be a placeholder, or a chart's own word.
pub fn validator_of(pin: Text<'_>) -> Validator {
    let starts_with_digits = |part: &str| part.starts_with(|first: char| first.is_ascii_digit());
    let is_dotted = pin.contains('.') && pin.split('.').take(2).all(starts_with_digits);
    let is_numeric = (is_dotted || pin.contains("::") || grammar::digits(&pin, 10).is_some_and(|number| number > 0))
        && !pin.contains(['x', 'X', '<', '*', '_', '?']);
    if is_numeric { Validator::UNCHECKED } else { Validator::DROPPED }
}

/// A pin that is one `${NAME}`, with no value in sight.
pub fn variable_in(pin: Text<'_>) -> Option<(String, Place)> {
    let name = pin.strip_prefix("${")?.strip_suffix('}')?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    // Where no tool in sight fills it in, each file may be given another value.
    let is_hidden = pin.unknown().is_some_and(|why| matches!(why.cause, Cause::OutOfSight | Cause::Secret));
    (is_name && is_hidden).then(|| (pin.as_str().into(), pin.place()))
}

fn starts_with_address(value: Field<'_>) -> bool {
    value.each().first().and_then(|first| grammar::lenient(first.str().split(',').next()?.trim())).is_some()
}

/// The pinning annotation that this one was meant to be.
pub fn meant_annotation((key, value): (&str, Field<'_>)) -> Option<&'static str> {
    if !starts_with_address(value) {
        return None;
    }
    let name = letters(key);
    let mut pins = PINS.iter().map(|&(pin, _)| pin).chain(CLOUD_PINS);
    let is_about_pins = name.contains("lbipam") || name.contains("loadbalancerip");
    let mut of_provider = PINS.iter().filter(|(_, provider)| is_about_pins && name.contains(&letters(provider.name())));
    pins.find(|pin| keys::resembles(key, pin)).or_else(|| of_provider.next().map(|&(pin, _)| pin))
}

/// Reports what would pin a Service that has no pin, if it were spelt and placed right. `is_standard` says that the
/// keys are known to be a Service's own: other charts have spellings of theirs.
pub fn report_lost_pins(spec: Field<'_>, annotations: &[Field<'_>], is_standard: bool, cx: &mut Reader<'_>) {
    for entry in annotations.iter().flat_map(|map| map.entries()) {
        if let Some(meant) = meant_annotation(entry) {
            report_lost(entry.1, Validator::UNCHECKED, format!("Did you mean `{meant}`?"), cx);
        }
    }
    for value in annotations.iter().map(|map| map.key(FIELDS[0])).filter(|&value| starts_with_address(value)) {
        report_lost(value, Validator::DROPPED, "It belongs beside `type`.".into(), cx);
    }
    let by = if is_standard { Validator::UNCHECKED } else { Validator::DROPPED };
    for (key, value) in [spec.entries(), spec.key("labels").entries()].concat() {
        let is_variant = !is_standard && ["loadbalancerip", "externalip"].iter().any(|&v| letters(key).starts_with(v));
        if PINS.iter().any(|&(pin, _)| pin == key) {
            report_lost(value, by, "It belongs under `annotations`.".into(), cx);
        } else if key != "annotations"
            && keys::resembles(key, "annotations")
            && PINS.iter().any(|(pin, _)| value.key(pin).is_set())
        {
            report_lost(value, by, "Did you mean `annotations`?".into(), cx);
        } else if !is_variant
            && starts_with_address(value)
            && let Some(meant) = FIELDS.iter().find(|&&field| field != key && keys::resembles(key, field))
        {
            report_lost(value, by, format!("Did you mean `{meant}`?"), cx);
        }
    }
}

/// In a Service object, where a wrong indent leaves them.
pub fn report_misplaced(service: Field<'_>, cx: &mut Reader<'_>) {
    let (spec, metadata) = (service.key("spec"), service.key("metadata"));
    let fields = FIELDS.iter().flat_map(|key| [service.key(key), metadata.key(key)]).map(|value| (value, "spec"));
    let pins = PINS
        .iter()
        .flat_map(|(key, _)| [metadata, metadata.key("labels"), spec.key("annotations")].map(|map| map.key(key)));
    for (value, home) in fields.chain(pins.map(|value| (value, "metadata.annotations"))) {
        report_lost(value, Validator::UNCHECKED, format!("It belongs under `{home}`."), cx);
    }
}

fn report_lost(value: Field<'_>, by: Validator, help: String, cx: &mut Reader<'_>) {
    if let Some(key) = value.key_text().filter(|key| !value.is_blank() && !key.is_unknown()) {
        cx.refuse(by, &LOST_KEY, &key.place(), format!("nothing reads {key} here, so the address is lost")).help(&help);
    }
}

pub fn read(spec: Field<'_>, annotations: &[Field<'_>], pinned: &[Located], cx: &mut Reader<'_>) {
    let mut written: Vec<(Component, &'static str, Text<'_>)> = Vec::new();
    for (key, provider) in PINS {
        let text = annotations.iter().find_map(|map| map.key(key).text()).filter(|text| !text.is_empty());
        written.extend(text.map(|text| (provider, key, text)));
    }
    if let [(_, key, first), .., (_, other_key, other)] = written[..]
        && [first, other].iter().all(|text| grammar::lenient(text).is_some())
        && first.as_str() != other.as_str()
    {
        let message = format!("`{key}` asks for {first}, and `{other_key}` for {other}");
        cx.refuse(Validator::DROPPED, &CONFLICTING_FIELDS, &first.place(), message)
            .related(&other.place(), "the other request");
    }
    let (policy, families) = (spec.key("ipFamilyPolicy"), spec.key("ipFamilies").items());
    if let [only] = families[..]
        && (policy.str() == "SingleStack" || policy.is_left_out())
        && let Some(family) = Family::named(only.str())
        && let Some(at) = pinned.iter().find(|at| Family::of(at.value) != family)
    {
        let message = format!("the Service has only {family}, so it cannot serve {}", at.value);
        cx.refuse(Validator::DROPPED, &WRONG_FAMILY, &at.place, message).related(&only.place(), "its family");
    }
    if !spec.key("loadBalancerIP").is_blank() {
        written.clear();
    }
    let subnet = match annotations.iter().flat_map(|map| SUBNETS.map(|key| map.key(key))).find(|it| !it.is_left_out()) {
        None => cloud::Own::Inherited,
        Some(name) if name.is_unknown() => cloud::Own::Unknown,
        Some(name) => cloud::Own::Known(name.str().into()),
    };
    let is_internal = |map: &Field<'_>| {
        map.key(AZURE_INTERNAL).is_on()
            || GOOGLE_TYPES.iter().any(|key| map.key(key).str().eq_ignore_ascii_case("internal"))
    };
    let internal = if annotations.iter().any(is_internal) { pinned.to_vec() } else { Vec::new() };
    let annotations: Vec<_> = written.into_iter().map(|(provider, key, text)| (provider, key, text.place())).collect();
    let requires_dual_stack = (policy.str() == "RequireDualStack").then(|| policy.place());
    if !annotations.is_empty() || requires_dual_stack.is_some() || !internal.is_empty() {
        cx.plan.state(Fact::Request(Request { annotations, requires_dual_stack, internal, subnet }));
    }
}

/// A chart may list its ports, or key them by name. A Gateway has listeners.
pub fn ports_of(spec: Field<'_>) -> Vec<(i64, String)> {
    let port = |port: Field<'_>| {
        let protocol = if port.key("protocol").is_templated() { return None } else { port.key("protocol").str() };
        let protocol = if matches!(protocol, "UDP" | "SCTP") { protocol } else { "TCP" };
        port.key("port").int().filter(|_| !port.key("enabled").is_off()).map(|number| (number, protocol.into()))
    };
    let ports = spec.key("ports").or(spec.key("listeners"));
    let keyed = ports.entries().into_iter().map(|(_, port)| port);
    ports.items().into_iter().chain(keyed).filter_map(port).collect()
}

pub fn claim_external(owner: &str, spec: Field<'_>, addresses: Vec<Located>, cx: &mut Reader<'_>) {
    for at in addresses {
        let ports = ports_of(spec);
        let medium = Medium::Service { ports, is_local: spec.key("externalTrafficPolicy").str() == "Local" };
        cx.plan.state(Fact::Claim(Claim { owner: owner.into(), address: at.value, place: at.place, medium }));
    }
}

/// Some charts take one address where a Service has a list.
pub fn read_external(owner: Option<&str>, spec: Field<'_>, is_standard: bool, cx: &mut Reader<'_>) {
    let list = spec.key("externalIPs");
    if list.type_of() == Type::List || (is_standard && !list.is_blank()) {
        let texts = cx.list(list, Validator::UNCHECKED).into_iter().filter_map(Field::text);
        let addresses = texts.filter(|text| !text.is_empty()).filter_map(|text| cx.address(text, validator_of(text)));
        let addresses = addresses.collect();
        if let Some(owner) = owner {
            claim_external(owner, spec, addresses, cx);
        }
    }
}
