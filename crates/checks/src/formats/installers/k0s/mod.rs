//! k0s's `ClusterConfig`, alone or inside a k0sctl `Cluster`.

mod api;
mod validator;

use crate::formats::components::{Flags, controller_manager};
use crate::formats::prelude::*;
use netvet_base::finding::Minor;
use netvet_base::net::name;
use validator::BY;

pub const FORMAT: Format = Format { recognises, read };

/// The first release that checks the size of an IPv6 service range.
const LIMITS_IPV6_FROM: Minor = 35;

const KEYS: &[Section] = &[
    Section::open("", &["network"]),
    Section::open("network", &["podCIDR", "serviceCIDR", "dualStack"]),
    Section::closed("network.dualStack", &["enabled", "IPv6podCIDR", "IPv6serviceCIDR"]),
];

fn recognises(doc: &Doc<'_>) -> bool {
    let is_cluster = doc.kind.eq_ignore_ascii_case("Cluster");
    (doc.group == "k0s.k0sproject.io" && (is_cluster || doc.kind == "ClusterConfig"))
        || (doc.group == "k0sctl.k0sproject.io" && is_cluster)
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    cx.declare(Part::Declares, doc.name);
    if doc.group == "k0s.k0sproject.io" {
        return read_spec(doc.get("spec"), cx);
    }
    cx.plan.version(doc.get("spec.k0s.version").str(), Rank::Declared);
    let hosts = doc.get("spec.hosts");
    let workers = hosts.items().iter().filter(|host| host.get("role").str() != "controller").count();
    cx.plan.amount(Quantity::Nodes, Some(workers as i64), hosts.place());
    for (index, host) in hosts.items().into_iter().enumerate() {
        read_host(host, index, cx);
    }
    // The configuration may also be a document of its own in the same file.
    if doc.get("spec.k0s.config").is_set() {
        read_spec(doc.get("spec.k0s.config.spec"), cx);
    } else {
        cx.statement.part = Part::Member;
    }
}

fn read_host(host: Field<'_>, index: usize, cx: &mut Reader<'_>) {
    let (private, connection) = (host.get("privateAddress"), host.get("ssh").or(host.get("openSSH")));
    let mut login = connection.get("address").text().and_then(|text| urls::host_address(text, cx));
    login.take_if(|login| login.value.is_loopback());
    // At another port, or behind a bastion, the address may be one that several hosts share.
    let is_direct = connection.get("port").int().is_none_or(|port| port == 22)
        && !connection.get("port").is_unknown()
        && connection.get("bastion").is_left_out();
    let address = cx.address_in(private, Validator::UNCHECKED).or_else(|| login.take_if(|_| is_direct));
    cx.plan.address(AddressRole::Endpoint, login);
    let Some(address) = address else { return };
    let name = host.get("hostname").text().map_or_else(|| format!("host {}", index + 1), |name| name.as_str().into());
    // A controller alone runs no pods, and gets no node block.
    let origin = if host.get("role").str() == "controller" { Origin::Setting } else { Origin::Host };
    let node = Node::new(&name, origin, address.place.clone(), vec![address]);
    cx.plan.state(Fact::Node(Node { ordered: private.is_set(), ..node }));
}

fn read_spec(spec: Field<'_>, cx: &mut Reader<'_>) {
    let network = spec.get("network");
    let no_key_is_lost = check_keys(spec, cx);
    let of_api = api::read(spec, cx);
    let chosen = cx.choice(network.get("primaryAddressFamily"), &["IPv4", "IPv6"], BY).and_then(Family::named);
    let primary = chosen.unwrap_or(of_api);
    let dual_stack = network.key_in_any_case("dualStack");
    for (key, ipv6_key, role, default) in [
        ("network.podCIDR", "IPv6podCIDR", Role::Pods, Cidr::v4(10, 244, 0, 16)),
        ("network.serviceCIDR", "IPv6serviceCIDR", Role::Services, Cidr::v4(10, 96, 0, 12)),
    ] {
        let (field, ipv6) = (network.key_in_any_case(&key["network.".len()..]), dual_stack.key_in_any_case(ipv6_key));
        let assumed = (field.is_left_out() && no_key_is_lost)
            .then(|| cx.plan.assume(Key::new(Component::K0s, spec, key), role, default));
        let main = required(field, cx).and_then(|text| cx.range(text, role, BY)).or(assumed);
        let mut ranges = if dual_stack.get("enabled").is_on() {
            if ipv6.is_left_out() {
                cx.reject(BY, &MISSING_FIELD, dual_stack.get("enabled"), &format!("dual stack needs `{ipv6_key}`"));
            }
            let ipv6 = cx.range_in(ipv6, role, BY);
            vec![require::family(main, Family::V4, BY, cx), require::family(ipv6, Family::V6, BY, cx)]
        } else {
            vec![main]
        };
        if primary == Family::V6 {
            ranges.reverse();
        }
        let complete = ranges.iter().all(Option::is_some) && !dual_stack.get("enabled").is_unknown();
        let list = RangeList { complete, ..RangeList::of(role, ranges.into_iter().flatten().collect(), field.place()) };
        if role == Role::Services {
            services(&list, dual_stack.get("enabled").is_on(), cx);
        }
        cx.plan.state(Fact::List(list));
    }
    if dual_stack.get("enabled").is_left_out() && !dual_stack.key_in_any_case("IPv6podCIDR").is_blank() {
        require::chosen(dual_stack, "`enabled: true`", dual_stack.get("enabled"), cx);
    }

    let domain = network.key_in_any_case("clusterDomain");
    if let Some(text) = required(domain, cx).filter(|text| !text.is_unknown() && !name::is_loose_dns_name(text)) {
        cx.refuse(BY, &INVALID_NAME, &text.place(), format!("{text} is not a DNS name"));
    }
    cx.plan.domain_or_usual(domain);
    provider(network, dual_stack.get("enabled"), cx);
    let order = Setting::PodRangeOrder(PodRangeOrder::Ipv6FirstBefore(36));
    cx.plan.set(network, &[order, Setting::Enforces(Check::SameFamilies, Component::K0s)]);
    if network.get("kubeProxy.disabled").is_on() {
        cx.plan.set(network, &[Setting::RunsKubeProxy(false)]);
    }
    if !spec.is_in_partial() {
        for family in Family::BOTH {
            cx.plan.mask(Some(family), Some(family.pick(24, 117)), Rank::Default, network.place());
        }
    }
    controller_manager::read_flags(&Flags::from_field(spec.get("controllerManager.extraArgs")), cx);
}

/// k0s refuses an unknown key of `spec`. `network` has a decoder of its own, which passes over one.
fn check_keys(spec: Field<'_>, cx: &mut Reader<'_>) -> bool {
    let mark = cx.mark();
    keys::check_in_any_case(spec, KEYS, Validator::DROPPED, cx);
    for (_, value) in spec.entries() {
        if let Some(key) = value.key_text() {
            cx.refuse_since(mark, &key.place(), BY);
        }
    }
    cx.mark() == mark
}

/// A setting whose default an empty string does not bring back.
fn required<'t>(field: Field<'t>, cx: &mut Reader<'_>) -> Option<Text<'t>> {
    let text = cx.string(field, BY)?;
    if text.is_empty() {
        cx.reject(BY, &MISSING_FIELD, field, "this may be left out, but not empty");
    }
    (!text.is_empty()).then_some(text)
}

fn services(list: &RangeList, is_dual: bool, cx: &mut Reader<'_>) {
    // The limit for IPv6 alone is the wrong way round, and is what k0s enforces.
    let (least, most) = if is_dual { (0, 20) } else { (20, 128) };
    if let Some(range) = list.of_family(Family::V6)
        && let Some(message) = size_fault(range, least, most)
    {
        cx.refuse(BY, &RANGE_SIZE, &range.place, message).versions(LIMITS_IPV6_FROM..Minor::MAX);
    }
    let is_tiny = list.ranges.first().is_some_and(|range| range.cidr.host_bits() < 4);
    cx.plan.set_at(&list.place, Rank::Declared, &[Setting::DnsOffset(if is_tiny { 2 } else { 10 })]);
}

fn provider(network: Field<'_>, dual_stack: Field<'_>, cx: &mut Reader<'_>) {
    let (field, calico) = (network.get("provider"), network.get("calico"));
    match cx.choice(field, &["kuberouter", "calico", "custom"], BY).or(field.is_left_out().then_some("kuberouter")) {
        Some("kuberouter") => {
            cx.plan.set_default(field, &[Setting::Ipam(Ipam::NodeBlocks)]);
            require::chosen(calico, "Calico", field, cx);
        }
        Some("calico") => {
            cx.plan.set(field, &[Setting::Ipam(Ipam::Cni)]);
            let mode = calico.get("mode");
            if dual_stack.is_on() && mode.str() != "bird" && !mode.is_unknown() {
                cx.reject(BY, &CONFLICTING_FIELDS, mode.or(field), "for dual stack, Calico needs `mode: bird`")
                    .related(&dual_stack.place(), "dual stack is on");
            }
        }
        _ => {}
    }
}
