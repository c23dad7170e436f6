//! The cluster that a call's arguments speak of.

use super::{is_range, texts};
use crate::formats::clouds::aws::eks;
use crate::formats::clouds::azure::aks::{self, Mode};
use crate::formats::clouds::google::gke;
use crate::formats::clouds::prelude::*;
use netvet_deploy::cloud::Meaning;

pub fn read(call: &Resource<'_>, cx: &mut Reader<'_>) {
    if !eks_cluster(call, cx) && !gke_cluster(call, cx) {
        other_cluster(call, cx);
    }
}

/// The provider's name for EKS's service range, beside subnets. A module for its nodes takes both too.
fn eks_cluster(call: &Resource<'_>, cx: &mut Reader<'_>) -> bool {
    let services = call.any_text(&["service_ipv4_cidr", "cluster_service_ipv4_cidr"]).filter(is_range);
    let is_for_nodes = ["node", "worker", "karpenter"].iter().any(|word| call.kind.contains(word));
    if services.is_none() || is_for_nodes || !call.kind.contains("eks") {
        return false;
    }
    call.declare(call.any_text(&["cluster_name", "name"]), cx);
    eks::services(services, None, Validator::go(Component::Eks), cx);
    let subnets = call.subnets_named_by(call.get("subnet_ids"));
    let siting = eks::siting(call.named_by(call.text("vpc_id")), subnets, &call.place(), cx);
    cx.cloud(CloudFact::Siting(Siting { names: vec![call.name()], ..siting }));
    true
}

/// A firewall's module takes the control plane's range too, but no subnet.
fn gke_cluster(call: &Resource<'_>, cx: &mut Reader<'_>) -> bool {
    let Some((control_plane, subnet)) =
        call.text("master_ipv4_cidr_block").filter(is_range).zip(call.text("subnetwork"))
    else {
        return false;
    };
    call.declare(call.any_text(&["cluster_name", "name"]), cx);
    let choice = |key| gke::Choice { name: None, block: call.text(key).filter(is_range) };
    let cluster = gke::Cluster {
        label: call.address,
        names: vec![call.name()],
        network: call.named_by(call.text("network")),
        subnet: call.subnet_named_by(Some(subnet)).within(known(call.text("region"))),
        pods: choice("cluster_ipv4_cidr_block"),
        services: choice("services_ipv4_cidr_block"),
        control_plane: Some(control_plane),
        is_open: true,
        coexists: !call.is_uncertain,
        zones: 1,
        ..gke::Cluster::default()
    };
    gke::state(cluster, &call.place(), cx);
    true
}

/// Only AKS's own settings show that the call makes a cluster: an add-on takes the two ranges too.
fn other_cluster(call: &Resource<'_>, cx: &mut Reader<'_>) {
    let profile = Some(call.get("network_profile")).filter(|it| it.type_of() == Type::Map).unwrap_or(call.values);
    let ranges = |meaning| texts(profile, meaning).into_iter().filter(is_range).collect::<Vec<_>>();
    let (pods, services) = (ranges(Meaning::Pods), ranges(Meaning::Services));
    let dns = texts(profile, Meaning::DnsAddress).first().copied();
    if dns.is_none() || services.is_empty() {
        let mut both = cx.ranges(&pods, call.place(), Role::Pods, Validator::UNCHECKED).ranges;
        both.extend(cx.ranges(&services, call.place(), Role::Services, Validator::UNCHECKED).ranges);
        require::disjoint(&both, Validator::UNCHECKED, cx);
        return;
    }
    call.declare(call.text("name"), cx);
    let mode = match given(profile.get("network_plugin")) {
        None => Mode::Other,
        plugin => Mode::of(plugin, given(profile.get("network_plugin_mode"))),
    };
    let subnet = Some(call.subnet_named_by(call.text("vnet_subnet_id")));
    let (names, place) = (vec![call.name()], call.place());
    aks::state(aks::Cluster { names, mode, pods, services, dns, subnet, is_whole: false, place }, cx);
}
