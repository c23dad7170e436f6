//! Kubespray's pod and service ranges, their defaults, and its assertions on them.

use super::OWNER;
use super::addresses;
use super::scope::Scope;
use crate::formats::addons::metallb;
use crate::formats::installers::kubeadm;
use crate::formats::prelude::*;
use netvet_base::net::grammar::{self, Quirk};
use netvet_base::net::prefix_length;

const BY: Validator = Validator::go(OWNER).refusing(Quirk::HostBits);

/// A variable and its default, for IPv4 and for IPv6.
type Pair = [(&'static str, &'static str); 2];
const PODS: Pair = [("kube_pods_subnet", "10.233.64.0/18"), ("kube_pods_subnet_ipv6", "fd85:ee78:d8a6:8607::1:0/112")];
const SERVICES: Pair =
    [("kube_service_addresses", "10.233.0.0/18"), ("kube_service_addresses_ipv6", "fd85:ee78:d8a6:8607::1000/116")];

/// `kube_network_plugin`, unless it cannot be known.
pub fn plugin<'s>(scope: &'s Scope<'_>) -> Option<&'s str> {
    match scope.get("kube_network_plugin") {
        Some(field) => (!field.is_templated()).then(|| field.str()),
        None => scope.is_left_out("kube_network_plugin").then_some("calico"),
    }
}

/// States the ranges, and returns the families whose stack is on.
pub fn read(scope: &Scope<'_>, cx: &mut Reader<'_>) -> Vec<Family> {
    let root = scope.inventory.root;
    let stacks = [
        scope.switch("ipv4_stack", Some(true)),
        scope.switch("ipv6_stack", scope.switch("enable_dual_stack_networks", Some(false))),
    ];
    let families: Vec<Family> =
        Family::BOTH.into_iter().zip(stacks).filter(|&(_, on)| on == Some(true)).map(|(family, _)| family).collect();
    for text in ["ipv4_stack", "ipv6_stack", "enable_dual_stack_networks"]
        .into_iter()
        .filter_map(|name| scope.get(name)?.text())
    {
        false_as_text(text, cx);
    }

    for (role, pair) in [(Role::Pods, PODS), (Role::Services, SERVICES)] {
        let ranges: Vec<Range> =
            families.iter().filter_map(|&family| range(scope, pair[family as usize], family, role, cx)).collect();
        let place = ranges
            .iter()
            .find(|range| range.default.is_none())
            .map_or_else(|| root.place(), |range| range.place.clone());
        let complete = ranges.len() == families.len() && !ranges.is_empty() && stacks.iter().all(Option::is_some);
        cx.plan.state(Fact::List(RangeList { complete, ..RangeList::of(role, ranges, place) }));
    }
    cx.plan.set(root, &[Setting::Enforces(Check::PodsWithinServices, OWNER), Setting::DnsOffset(3)]);
    if let Some(version) = scope.get("kube_version") {
        cx.plan.version(version.str(), Rank::Declared);
    }
    if scope.switch("kube_proxy_remove", None) == Some(true) {
        cx.plan.set(root, &[Setting::RunsKubeProxy(false)]);
    }
    node_blocks(scope, &families, cx);
    domain(scope, cx);

    for (name, role) in [("skydns_server", AddressRole::DnsService), ("nodelocaldns_ip", AddressRole::NodeLocalDns)] {
        let address =
            scope.get(name).filter(|field| !field.is_templated()).and_then(|field| addresses::address(field, cx));
        cx.plan.address(role, address);
    }
    if scope.switch("metallb_enabled", None) == Some(true) {
        let pools = scope.get("metallb_config.address_pools").map_or(Vec::new(), Field::entries);
        for (_, pool) in pools {
            metallb::read_addresses(pool.get("ip_range"), cx);
        }
    }
    families
}

/// `dns_domain` is `cluster_name` unless it is set, and the sample inventory sets it to just that.
fn domain(scope: &Scope<'_>, cx: &mut Reader<'_>) {
    for name in ["dns_domain", "cluster_name"] {
        if let Some(field) = scope.get(name) {
            return cx.plan.domain(scope.value(name).as_deref(), Rank::Declared, field.place());
        }
        if !scope.is_left_out(name) {
            return;
        }
    }
    cx.plan.domain(Some(USUAL_DOMAIN), Rank::Default, scope.inventory.root.place());
}

/// The assertions convert `"false"` to a boolean, and the templates do not.
fn false_as_text(text: Text<'_>, cx: &mut Reader<'_>) {
    if text.field().type_of() == Type::String
        && ["false", "no", "off"].iter().any(|word| text.eq_ignore_ascii_case(word))
    {
        let finding = cx.refuse(
            Validator::DROPPED,
            &WRONG_TYPE,
            &text.place(),
            format!("{text} is a string here, and Kubespray's templates take it for true"),
        );
        finding.help("Write False, with a capital and no quotes.");
        if !text.is_in_quotes() {
            finding.replace_with_name("False");
        }
    }
}

fn range(
    scope: &Scope<'_>,
    (name, default): (&str, &str),
    family: Family,
    role: Role,
    cx: &mut Reader<'_>,
) -> Option<Range> {
    let Some(field) = scope.get(name) else {
        if !scope.is_left_out(name) {
            return None;
        }
        let default = grammar::range(default).ok()?;
        return Some(cx.plan.assume(Key::unwritable(OWNER, scope.inventory.root), role, default.cidr));
    };
    let text = cx.string(field, BY)?;
    // A dotted mask passes the assertion, and goes on unchanged to kubeadm.
    let with_dotted_mask =
        text.split_once('/').filter(|(_, mask)| mask.contains(['.', ':'])).and_then(|(address, mask)| {
            let parsed = grammar::range(&format!("{address}/{}", prefix_length(mask, family)?)).ok()?;
            (parsed.quirks.first_of(BY.refuses).is_none() && parsed.cidr.host_bits() > 0).then_some(())
        });
    let range =
        cx.range(text, role, if with_dotted_mask.is_some() { Validator::lenient(Component::Kubeadm) } else { BY })?;
    if range.cidr.host_bits() == 0 {
        cx.refuse(BY, &RANGE_SIZE, &range.place, format!("{range} is a single address, not a network"));
        return None;
    }
    if role == Role::Services {
        kubeadm::check_service_size(&range, Validator::lenient(Component::Kubeadm), cx);
    }
    require::family(Some(range), family, Validator::DROPPED, cx)
}

/// The node prefix of a family, and where it is written if it is.
pub fn node_prefix<'s>(scope: &'s Scope<'_>, family: Family) -> (Option<i64>, Option<Field<'s>>) {
    scope.number(family.pick("kube_network_node_prefix", "kube_network_node_prefix_ipv6"), family.pick(24, 120))
}

fn node_blocks(scope: &Scope<'_>, families: &[Family], cx: &mut Reader<'_>) {
    let root = scope.inventory.root;
    let Some(plugin) = plugin(scope) else { return };
    let is_host_local = plugin == "calico" && scope.switch("calico_ipam_host_local", None) == Some(true);
    if is_host_local || matches!(plugin, "flannel" | "kube-router" | "cilium") {
        cx.plan.set_default(root, &[Setting::Ipam(Ipam::NodeBlocks)]);
    }
    if plugin != "calico" {
        cx.plan.set(root, &[Setting::Enforces(Check::BlockCount, OWNER)]);
    } else if !is_host_local {
        cx.plan.set(root, &[Setting::Ipam(Ipam::Cni), Setting::BlockAllocator(BlockAllocator::Other)]);
    }
    for &family in families {
        let (prefix, field) = node_prefix(scope, family);
        cx.plan.mask(
            Some(family),
            prefix,
            if field.is_some() { Rank::Declared } else { Rank::Default },
            field.unwrap_or(root).place(),
        );
        if plugin == "calico"
            && let Some(pool) = scope.get(family.pick("calico_pool_cidr", "calico_pool_cidr_ipv6"))
            && let Some(range) = cx.range_in(pool, Role::CniPool, Validator::go(OWNER))
        {
            cx.plan.set(root, &[Setting::Enforces(Check::PoolInsidePods, OWNER)]);
            let range = require::family(Some(range), family, BY, cx);
            cx.plan.range(range);
        }
    }
}
