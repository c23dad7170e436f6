//! Cluster API's provider for Google Cloud.

use super::network::ClusterNetwork;
use crate::formats::clouds::google::gke::{self, Choice};
use crate::formats::clouds::google::network;
use crate::formats::clouds::prelude::*;

pub fn cluster(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let subnets = subnets(doc, cx);
    cx.cloud(CloudFact::Siting(Siting::new(&providers::GOOGLE, ClusterNetwork::name(), subnets)));
}

pub fn managed_network(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    subnets(doc, cx);
}

fn subnets(doc: &Doc<'_>, cx: &mut Reader<'_>) -> Vec<Name> {
    let mut names = Vec::new();
    for (position, entry) in doc.get("spec.network.subnets").items().into_iter().enumerate() {
        let secondary = entry.get("secondaryCidrBlocks").entries();
        let secondary: Vec<_> = secondary.into_iter().map(|(_, range)| (range.key_text(), given(range))).collect();
        let (name, label) =
            (ClusterNetwork::subnet_name(position), known(given(entry.get("name"))).unwrap_or("the subnet"));
        let linked = (vec![name.clone()], ClusterNetwork::name());
        let subnet = network::subnet(label, linked, given(entry.get("cidrBlock")), &secondary, cx);
        cx.cloud(CloudFact::Subnet(subnet));
        names.push(name);
    }
    names
}

pub fn managed(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (spec, network) = (doc.get("spec"), doc.get("spec.clusterNetwork"));
    // Without aliases, the provider does not pass the two ranges on.
    let choice =
        |path| Choice { name: None, block: given(network.get(path)).filter(|_| network.get("useIPAliases").is_on()) };
    let cluster = gke::Cluster {
        network: ClusterNetwork::name(),
        pods: choice("pod.cidrBlock"),
        services: choice("service.cidrBlock"),
        control_plane: given(network.get("privateCluster.controlPlaneCidrBlock")),
        is_autopilot: spec.get("enableAutopilot").is_on(),
        is_open: choice("pod.cidrBlock").block.is_none(),
        zones: gke::zones(known(given(spec.get("location"))), &[]),
        ..gke::Cluster::default()
    };
    gke::state(cluster, &spec.place(), cx);
}

pub fn managed_pool(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let text = |path| given(doc.get("spec").get(path));
    let pods = Choice { name: text("nodeNetwork.podRangeName"), block: text("nodeNetwork.podRangeCidrBlock") };
    let pod_source = gke::pod_source(doc.name, pods, cx);
    let group = NodeGroup::new(doc.name, nodes(text("scaling.minCount")), nodes(text("scaling.maxCount")));
    cx.cloud(CloudFact::NodeGroup(NodeGroup {
        max_pods: number_override(text("maxPodsPerNode")),
        pod_source,
        ..group
    }));
}
