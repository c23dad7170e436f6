//! Cluster API's control planes for Talos, k3s and RKE2. Each takes the `Cluster`'s ranges, or else its own defaults.

use crate::formats::clouds::prelude::*;
use crate::formats::clouds::talos::{read_operations, read_patches, state_defaults};

const K3S_PODS: Cidr = Cidr::v4(10, 42, 0, 16);
const K3S_SERVICES: Cidr = Cidr::v4(10, 43, 0, 16);

fn control_plane(spec: Field<'_>, cx: &mut Reader<'_>) {
    cx.plan.version(spec.get("version").str(), Rank::Declared);
    cx.plan.amount(Quantity::Nodes, spec.get("replicas").int(), spec.get("replicas").place());
    cx.plan.set(spec, &[Setting::DnsOffset(10)]);
}

pub fn talos(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    control_plane(doc.get("spec"), cx);
    state_defaults(doc.get("spec"), cx);
    for config in ["init", "controlplane"].map(|key| doc.get("spec.controlPlaneConfig").get(key)) {
        read_patches(config.get("strategicPatches"), cx);
        read_operations(config.get("configPatches"), cx);
    }
}

pub fn k3s(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let server = doc.get("spec.kthreesConfigSpec.serverConfig");
    rancher(doc.get("spec"), server, Component::K3s, cx);
    // The Cluster's ranges only fill these in where they are left out.
    for (key, role) in [("clusterCidr", Role::Pods), ("serviceCidr", Role::Services)] {
        if let Some(text) = given(server.get(key)) {
            let list = cx.comma_ranges(text, role, Validator::go(Component::K3s));
            cx.plan.state(Fact::List(RangeList { rank: Rank::Flag, ..list }));
        }
    }
}

pub fn rke2(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    rancher(doc.get("spec"), doc.get("spec.serverConfig"), Component::Rke2, cx);
}

fn rancher(spec: Field<'_>, server: Field<'_>, owner: Component, cx: &mut Reader<'_>) {
    control_plane(spec, cx);
    cx.plan.set(spec, &[Setting::Enforces(Check::SameFamilies, owner)]);
    cx.plan.default_list(Role::Pods, &[K3S_PODS], owner, &spec.place());
    cx.plan.default_list(Role::Services, &[K3S_SERVICES], owner, &spec.place());
    let dns = given(server.get("clusterDNS")).map_or(Vec::new(), |list| list.parts(b','));
    let dns = cx.addresses(dns, Validator::go(owner));
    cx.plan.addresses(AddressRole::DnsService, dns);
    cx.plan.written_domain(server.get("clusterDomain").text(), Rank::Declared);
}
