//! Gardener's `Shoot`. Its landscape may supply the ranges that it leaves out, so there are no defaults.

use crate::formats::components::kubelet;
use crate::formats::prelude::*;
use netvet_base::net::grammar::Quirk;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("core.gardener.cloud", "Shoot"), read };

const BY: Validator = Validator::go(Component::Gardener).refusing(Quirk::HostBits);
/// The first octets of the /8s that its VPN maps addresses into.
const VPN_SPACES: std::ops::RangeInclusive<u8> = 240..=244;

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (networking, kubernetes) = (doc.get("spec.networking"), doc.get("spec.kubernetes"));
    cx.declare(Part::DeclaresWorkload, doc.name);
    cx.plan.version(kubernetes.get("version").str(), Rank::Declared);
    let checks = [Check::NodeNetworkOverlap, Check::PodsWithinServices, Check::ServicesWithinPods];
    cx.plan.set(networking, &checks.map(|check| Setting::Enforces(check, Component::Gardener)));
    for (key, role) in [("pods", Role::Pods), ("services", Role::Services)] {
        if networking.get(key).is_set() {
            let list = cx.comma_ranges_in(networking.get(key), role, BY);
            cx.plan.state(Fact::List(list));
        }
    }
    let nodes = cx.range_in(networking.get("nodes"), Role::Nodes, BY);
    cx.plan.range(nodes);
    let reserved = |octet| Range {
        owner: BY.refuser,
        label: Some("Gardener's own".into()),
        ..Range::new(Role::Reserved, Cidr::v4(octet, 0, 0, 8), networking.place())
    };
    cx.plan.ranges(VPN_SPACES.map(reserved).collect());
    let workers = doc.get("spec.provider.workers");
    let of_workers = workers.items().into_iter().map(|worker| worker.get("kubernetes.kubelet"));
    let kubelets: Vec<Field<'_>> = [kubernetes.get("kubelet")].into_iter().chain(of_workers).collect();
    cx.plan.set_default(networking, &[Setting::Ipam(Ipam::NodeBlocks)]);
    node_mask(doc, &kubelets, cx);
    let least = workers.items().iter().filter_map(|worker| worker.get("minimum").int()).fold(0, i64::saturating_add);
    cx.plan.amount(Quantity::Nodes, Some(least).filter(|&nodes| nodes > 0), workers.place());
    for config in kubelets {
        kubelet::read_config(config, cx);
    }
}

/// Left out, a node's IPv4 block is the least that holds twice the pods of the fullest node. The first kubelet is the
/// cluster's.
fn node_mask(doc: &Doc<'_>, kubelets: &[Field<'_>], cx: &mut Reader<'_>) {
    let mask = doc.get("spec.kubernetes.kubeControllerManager.nodeCIDRMaskSize");
    let is_ipv6 = matches!(doc.get("spec.networking.ipFamilies").items()[..], [only] if only.str() == "IPv6");
    let family = Some(if is_ipv6 { Family::V6 } else { Family::V4 });
    let limits: Vec<Field<'_>> = kubelets.iter().map(|config| config.get("maxPods")).collect();
    if !mask.is_left_out() {
        let length = cx.integer(mask, BY);
        cx.plan.mask(family, length, Rank::Declared, mask.place());
    } else if !is_ipv6 && !limits.iter().any(|limit| limit.is_unknown()) {
        let most = limits.iter().filter_map(|limit| limit.int()).fold(limits[0].int().unwrap_or(110), i64::max);
        let bits = (2 * most.clamp(1, 1 << 20) - 1).ilog2() + 1;
        cx.plan.mask(family, Some(32 - i64::from(bits)), Rank::Default, mask.place());
    }
}
