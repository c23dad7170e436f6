//! k0s's `ClusterConfig`, alone or inside a k0sctl `Cluster`.

use crate::formats::components::{Flags, api_server, controller_manager};
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises, read };

const BY: Validator = Validator::go(Component::K0s);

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
        let address = cx.address_in(host.get("privateAddress"), Validator::UNCHECKED);
        let name =
            host.get("hostname").text().map_or_else(|| format!("host {}", index + 1), |name| name.as_str().into());
        // A controller alone runs no pods, and gets no node block.
        cx.plan.node(
            &name,
            if host.get("role").str() == "controller" { Origin::Setting } else { Origin::Host },
            Vec::from_iter(address),
        );
    }
    // The configuration may also be a document of its own in the same file.
    if doc.get("spec.k0s.config").is_set() {
        read_spec(doc.get("spec.k0s.config.spec"), cx);
    } else {
        cx.statement.part = Part::Member;
    }
}

fn read_spec(spec: Field<'_>, cx: &mut Reader<'_>) {
    let network = spec.get("network");
    let dual_stack = network.key_in_any_case("dualStack");
    let is_dual = dual_stack.get("enabled").is_on();
    let no_key_is_lost = keys::check_in_any_case(spec, KEYS, Validator::DROPPED, cx);
    let api = cx.address_in(spec.get("api.address"), BY);
    let primary =
        Family::named(network.get("primaryAddressFamily").str()).or(api.as_ref().map(|api| Family::of(api.value)));
    api_server::advertise(api, cx);

    for (key, ipv6_key, role, default) in [
        ("network.podCIDR", "IPv6podCIDR", Role::Pods, Cidr::v4(10, 244, 0, 16)),
        ("network.serviceCIDR", "IPv6serviceCIDR", Role::Services, Cidr::v4(10, 96, 0, 12)),
    ] {
        let field = network.key_in_any_case(&key["network.".len()..]);
        let assumed = (field.is_left_out() && no_key_is_lost)
            .then(|| cx.plan.assume(Key::new(Component::K0s, spec, key), role, default));
        let mut ranges = vec![cx.range_in(field, role, BY).or(assumed)];
        if is_dual {
            let field = dual_stack.key_in_any_case(ipv6_key);
            if field.is_left_out() && no_key_is_lost {
                require::field(dual_stack, ipv6_key, BY, cx);
            }
            let ipv6 = cx.range_in(field, role, BY);
            ranges =
                vec![require::family(ranges.remove(0), Family::V4, BY, cx), require::family(ipv6, Family::V6, BY, cx)];
            if role == Role::Services
                && let Some(range) = &ranges[1]
                && let Some(message) = size_fault(range, 0, 20)
            {
                cx.refuse(BY, &RANGE_SIZE, &range.place, message);
            }
            if primary == Some(Family::V6) {
                ranges.reverse();
            }
        }
        let complete = ranges.iter().all(Option::is_some) && !dual_stack.get("enabled").is_unknown();
        cx.plan.state(Fact::List(RangeList {
            complete,
            ..RangeList::of(role, ranges.into_iter().flatten().collect(), field.place())
        }));
    }

    cx.plan.domain_or_usual(network.key_in_any_case("clusterDomain"));
    let provider = network.get("provider");
    cx.plan.set(
        network,
        &[
            Setting::DnsOffset(10),
            Setting::PodRangeOrder(PodRangeOrder::Ipv6FirstBefore(36)),
            Setting::Enforces(Check::SameFamilies, Component::K0s),
        ],
    );
    match provider.str() {
        "" | "kuberouter" => cx.plan.set_default(provider, &[Setting::Ipam(Ipam::NodeBlocks)]),
        "calico" => cx.plan.set(provider, &[Setting::Ipam(Ipam::Cni)]),
        _ => {}
    }
    if network.get("kubeProxy.disabled").is_on() {
        cx.plan.set(network, &[Setting::RunsKubeProxy(false)]);
    }
    if !spec.is_in_partial() {
        for family in Family::BOTH {
            cx.plan.mask(Some(family), Some(family.pick(24, 117)), Rank::Default, network.place());
        }
    }
    controller_manager::read_flags(&Flags::from_field(spec.get("controllerManager.extraArgs")), cx);
    for instance in network.get("controlPlaneLoadBalancing.keepalived.vrrpInstances").items() {
        for address in instance.get("virtualIPs").items() {
            let address = cx.interface_address(address, BY);
            cx.plan.address(AddressRole::Endpoint, address);
        }
    }
}
