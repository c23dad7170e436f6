//! OpenShift's and OKD's `install-config.yaml`, and the agent installer's `agent-config.yaml`.

pub mod agent;
mod families;
mod networks;
mod ovn;
mod provisioning;
mod proxy;
mod terms;
mod vips;

use crate::formats::prelude::*;
use networks::Networks;
use terms::{HOST_NETWORK, MACHINE_NETWORK, OWNER, Platform, cluster_named};

pub const FORMAT: Format = Format {
    recognises: |doc| doc.version == "v1" && doc.is_untyped_with(&["baseDomain"]) && doc.has_any(&["platform"]),
    read,
};

const KEYS: &[Section] = &[
    Section::open("", &["networking"]),
    Section::closed(
        "networking",
        &[
            "networkType",
            "machineNetwork",
            "clusterNetwork",
            "serviceNetwork",
            "clusterNetworkMTU",
            "ovnKubernetesConfig",
            "machineCIDR",
            "serviceCIDR",
            "clusterNetworks",
            "type",
        ],
    ),
];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let networking = doc.get("networking");
    let (name, settings) = doc.get("platform").entries().pop().unwrap_or(("", doc.get("platform")));
    let platform = Platform { name, settings };
    cx.declare(Part::Declares, doc.name);
    cx.statement.answers_to.push(cluster_named(doc.name));
    let no_key_is_lost = keys::check(doc.root, KEYS, Validator::DROPPED, cx);
    let checks = [Check::PodsWithinServices, Check::ServicesWithinPods, Check::NodeNetworkOverlap];
    cx.plan.set(networking, &[Setting::UsualMaxPods(250)]);
    cx.plan.set(networking, &checks.map(|check| Setting::Enforces(check, OWNER)));
    let pools = [doc.get("controlPlane"), doc.get("arbiter")].into_iter().chain(doc.get("compute").items());
    let machines = pools.filter_map(|pool| pool.get("replicas").int()).fold(0, i64::saturating_add);
    cx.plan.amount(Quantity::Nodes, Some(machines), doc.get("compute").place());

    let mut networks = Networks::read(networking, platform, no_key_is_lost, cx);
    families::check(&mut networks, platform, cx);
    let join = ovn::read(networking, &networks, cx);
    vips::read(platform, &networks, cx);
    proxy::check(doc.get("proxy"), &networks, join.as_ref(), cx);
    if platform.name == "baremetal" {
        provisioning::check(settings, &networks.machines, cx);
    }

    let holds_every_host = platform.balances_itself() || machines == 1;
    for key in [Some(MACHINE_NETWORK), holds_every_host.then_some(HOST_NETWORK)].into_iter().flatten() {
        let RangeList { ranges, complete, place, .. } = networks.machines.clone();
        cx.plan.state(Fact::Network(Network { key: key.into(), noun: "machine network", ranges, complete, place }));
    }
    let written =
        networks.machines.ranges.iter().filter(|range| range.default.is_none() && range.family() == Family::V4);
    // A /31 or a /32 names hosts, and keeps none of its addresses.
    let hosts = |range: &Range| (1 << range.cidr.host_bits()) - if range.cidr.host_bits() > 1 { 2 } else { 0 };
    if let Some(first) = written.clone().next().filter(|_| networks.machines.complete) {
        cx.plan.set_at(&first.place, Rank::Declared, &[Setting::RoomForNodes(written.map(hosts).sum())]);
    }
    cx.plan.ranges(networks.machines.ranges);
    cx.plan.state(Fact::List(networks.pods));
    cx.plan.state(Fact::List(networks.services));
}
