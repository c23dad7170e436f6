//! Virtual networks and AKS in Azure's own terms, as Bicep and ARM's JSON write them. Keys are in lower case.

use super::aks::{self, Cluster, Mode, Pool};
use super::network::{read_subnet, state_network};
use super::traffic;
use crate::formats::clouds::prelude::*;

pub static KINDS: &[Kind] = &[
    Kind("microsoft.network/virtualnetworks", |it, cx| network(it, "properties.addressspace.addressprefixes", cx)),
    Kind("avm/res/network/virtual-network", |it, cx| network(it, "properties.addressprefixes", cx)),
    Kind("microsoft.network/virtualnetworks/subnets", subnet),
    Kind("microsoft.network/virtualnetworks/virtualnetworkpeerings", peering),
    Kind("microsoft.containerservice/managedclusters", cluster),
    Kind("avm/res/container-service/managed-cluster", verified_cluster),
    Kind("microsoft.containerservice/managedclusters/agentpools", agent_pool),
];

fn label<'t>(resource: &Resource<'t>) -> &'t str {
    known(resource.text("name")).unwrap_or(resource.address)
}

fn network(network: &Resource<'_>, path: &str, cx: &mut Reader<'_>) {
    // The verified module also takes the id of an address pool here.
    let mut spaces = network.texts(path);
    spaces.retain(|space| !space.starts_with('/'));
    state_network(label(network), vec![network.name()], &spaces, cx);
}

fn subnet(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    let prefixes = one_or_several(resource.get("properties"), "addressprefix", "addressprefixes");
    let network = resource.named_by(resource.text("parent"));
    let subnet = read_subnet(label(resource), vec![resource.name()], network, &prefixes, cx);
    cx.cloud(CloudFact::Subnet(Subnet { is_uncertain: resource.is_uncertain, ..subnet }));
}

fn one_or_several<'t>(parent: Field<'t>, one: &str, several: &str) -> Vec<Text<'t>> {
    let listed = all_given(parent.key(several));
    if listed.is_empty() { all_given(parent.key(one)) } else { listed }
}

fn peering(peering: &Resource<'_>, cx: &mut Reader<'_>) {
    let is_whole = peering.get("properties.peercompletevnets");
    if !peering.is_uncertain && (is_whole.is_left_out() || is_whole.is_on()) {
        let remote =
            peering.any_text(&["properties.remotevirtualnetwork.id", "properties.remotevirtualnetworkresourceid"]);
        let ends = [peering.text("parent"), remote].map(|id| peering.named_by(id));
        cx.cloud(CloudFact::Peering(Peering { ends, place: peering.place() }));
    }
}

fn cluster(cluster: &Resource<'_>, cx: &mut Reader<'_>) {
    state(cluster, cluster.get("properties.networkprofile"), &["properties.agentpoolprofiles"], cx);
}

fn verified_cluster(module: &Resource<'_>, cx: &mut Reader<'_>) {
    let first = ["properties.primaryagentpoolprofile", "properties.primaryagentpoolprofiles"];
    state(module, module.get("properties"), &[first[0], first[1], "properties.agentpools"], cx);
}

fn state(resource: &Resource<'_>, profile: Field<'_>, pool_lists: &[&str], cx: &mut Reader<'_>) {
    resource.declare(resource.text("name"), cx);
    cx.plan.version(known(resource.text("properties.kubernetesversion")).unwrap_or(""), Rank::Declared);
    let lists = pool_lists.iter().map(|path| resource.get(path));
    let pools: Vec<Field<'_>> =
        lists.flat_map(|list| if list.is_templated() { vec![list] } else { list.each() }).collect();
    let mode = Mode::of(given(profile.key("networkplugin")), given(profile.key("networkpluginmode")));
    let cluster = Cluster {
        names: vec![resource.name()],
        mode,
        // Templates that serve several plugins pass it to all, and only Azure's tools object.
        pods: if mode == Mode::Flat { Vec::new() } else { one_or_several(profile, "podcidr", "podcidrs") },
        services: one_or_several(profile, "servicecidr", "servicecidrs"),
        dns: given(profile.key("dnsserviceip")),
        subnet: pools.first().and_then(|&pool| pool_subnet(resource, pool, "vnet")),
        // With no pool, it changes a cluster that exists.
        is_whole: !pools.is_empty(),
        place: profile.place(),
    };
    aks::state(cluster, cx);
    let access = resource.get("properties.apiserveraccessprofile").or(resource.get("properties"));
    let is_in_network = given(access.key("subnetid")).is_some() || access.key("enablevnetintegration").is_on();
    traffic::authorized_ranges(&all_given(access.key("authorizedipranges")), is_in_network, Validator::DROPPED, cx);
    for values in pools.into_iter().filter(|pool| !pool.is_templated()) {
        let group = pool(resource, known(given(values.key("name"))).unwrap_or("a pool"), values, cx);
        cx.cloud(CloudFact::NodeGroup(group));
    }
}

fn pool_subnet(resource: &Resource<'_>, pool: Field<'_>, kind: &str) -> Option<Name> {
    let id = ["subnetid", "subnetresourceid"].iter().find_map(|key| given(pool.key(&format!("{kind}{key}"))))?;
    Some(resource.named_by(Some(id)))
}

fn pool(resource: &Resource<'_>, name: &str, pool: Field<'_>, cx: &mut Reader<'_>) -> NodeGroup {
    let text = |key| given(pool.key(key));
    let limit = nodes(text("maxcount")).filter(|_| pool.key("enableautoscaling").is_on());
    let group = NodeGroup::new(name, nodes(text("count")), limit);
    let subnets = Vec::from_iter(pool_subnet(resource, pool, "vnet"));
    let settings = Pool {
        max_pods: text("maxpods"),
        pod_subnet: pool_subnet(resource, pool, "pod"),
        allocation: text("podipallocationmode"),
        surge: given(pool.get("upgradesettings.maxsurge")).or(text("maxsurge")),
        is_system: known(text("mode")) == Some("System"),
    };
    aks::pool(NodeGroup { subnets, ..group }, settings, cx)
}

fn agent_pool(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    let group = pool(resource, label(resource), resource.get("properties"), cx);
    if !resource.is_uncertain {
        cx.cloud(CloudFact::NodeGroup(NodeGroup {
            cluster: Some(resource.named_by(resource.text("parent"))),
            ..group
        }));
    }
}
