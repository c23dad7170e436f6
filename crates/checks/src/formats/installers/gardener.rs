//! Gardener's `Shoot`. Its landscape may supply the ranges that it leaves out, so there are no defaults.

use crate::formats::components::kubelet;
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("core.gardener.cloud", "Shoot"), read };

const BY: Validator = Validator::go(Component::Gardener);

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
    let mask = kubernetes.get("kubeControllerManager.nodeCIDRMaskSize");
    if let Some(length) = cx.integer(mask, BY) {
        cx.plan.mask(None, Some(length), Rank::Declared, mask.place());
    }
    let workers = doc.get("spec.provider.workers");
    let least = workers.items().iter().filter_map(|worker| worker.get("minimum").int()).fold(0, i64::saturating_add);
    cx.plan.amount(Quantity::Nodes, Some(least).filter(|&nodes| nodes > 0), workers.place());
    kubelet::read_config(kubernetes.get("kubelet"), cx);
}
