//! AKS in Terraform.

use super::aks::{self, Cluster, Mode};
use crate::formats::clouds::prelude::*;
use crate::formats::clouds::resource::inner;

pub static KINDS: &[Kind] = &[
    Kind("azurerm_kubernetes_cluster", cluster),
    Kind("azurerm_kubernetes_cluster_node_pool", node_pool),
    Kind("azure/aks/azurerm", module),
    Kind("azure/aks/azurerm//v4", module),
    Kind("azure/avm-res-containerservice-managedcluster/azurerm", verified_module),
];

const PROVIDER: Validator = Validator::go(Component::Terraform);
const PROFILE: &str = "network_profile.";
const MODULE_NODES: i64 = 2;

fn cluster(own: &Resource<'_>, cx: &mut Reader<'_>) {
    own.declare(own.text("name"), cx);
    cx.plan.version(own.get("kubernetes_version").str(), Rank::Declared);
    let (profile, first_pool) = (own.get("network_profile"), own.get("default_node_pool"));
    let mode = Mode::of(own.text("network_profile.network_plugin"), own.text("network_profile.network_plugin_mode"));
    state(own, PROFILE, mode, subnet(own, first_pool, "vnet_subnet"), profile.place(), cx);
    let group = pool(own, "the default pool", first_pool, cx);
    cx.cloud(CloudFact::NodeGroup(group));
}

/// The keys of the ranges start with `prefix`.
fn state(own: &Resource<'_>, prefix: &str, mode: Mode, subnet: Option<Name>, place: Place, cx: &mut Reader<'_>) {
    let (pods, services) = (ranges(own, prefix, "pod_cidr"), ranges(own, prefix, "service_cidr"));
    let dns = own.text(&format!("{prefix}dns_service_ip"));
    let alone = match (services.first().copied(), dns) {
        (Some(services), None) => Some((services, "a service range needs `dns_service_ip` beside it")),
        (None, Some(dns)) => Some((dns, "`dns_service_ip` needs a service range beside it")),
        _ => None,
    };
    if let Some((text, message)) = alone.filter(|(text, _)| !text.is_unknown()) {
        cx.refuse(PROVIDER, &MISSING_FIELD, &text.place(), message.into());
    }
    let versions = own.texts(&format!("{prefix}ip_versions"));
    if let Some(second) = pods.get(1).or(services.get(1))
        && prefix == PROFILE
        && (versions.is_empty() || count_of(&versions) == Some(1))
    {
        cx.refuse(PROVIDER, &CONFLICTING_FIELDS, &second.place(), "a second range needs both `ip_versions`".into());
    }
    let dns = dns.filter(|_| !services.is_empty());
    aks::state(Cluster { names: vec![own.own_name()], mode, pods, services, dns, subnet, is_whole: true, place }, cx);
}

/// Dual-stack ranges stand under the plural of the key.
fn ranges<'t>(own: &Resource<'t>, prefix: &str, key: &str) -> Vec<Text<'t>> {
    let several = own.texts(&format!("{prefix}{key}s"));
    if several.is_empty() { own.texts(&format!("{prefix}{key}")) } else { several }
}

/// The module once took `KEY_id`, as the resources do, and now takes an object with an `id`.
fn subnet(own: &Resource<'_>, pool: Field<'_>, key: &str) -> Option<Name> {
    let text = given(inner(pool, &format!("{key}_id"))).or(given(inner(pool, &format!("{key}.id"))))?;
    Some(own.subnet_named_by(Some(text)))
}

/// An autoscaler's bounds count only if it is on.
fn may_scale(pool: Field<'_>) -> bool {
    inner(pool, "auto_scaling_enabled").or(inner(pool, "enable_auto_scaling")).is_on()
}

fn pool(own: &Resource<'_>, name: &str, pool: Field<'_>, cx: &mut Reader<'_>) -> NodeGroup {
    let text = |key| given(inner(pool, key));
    let start = nodes(text("node_count").or(text("count_of")).or(text("min_count")));
    let group = NodeGroup::new(name, start, nodes(text("max_count")).filter(|_| may_scale(pool)));
    let subnets = Vec::from_iter(subnet(own, pool, "vnet_subnet"));
    aks::pool(NodeGroup { subnets, ..group }, text("max_pods"), subnet(own, pool, "pod_subnet"), cx)
}

fn node_pool(own: &Resource<'_>, cx: &mut Reader<'_>) {
    let group = pool(own, own.address, own.values, cx);
    if !own.is_uncertain {
        let cluster = Some(own.named_by(own.text("kubernetes_cluster_id")));
        cx.cloud(CloudFact::NodeGroup(NodeGroup { cluster, ..group }));
    }
}

fn module(own: &Resource<'_>, cx: &mut Reader<'_>) {
    own.declare(own.text("cluster_name"), cx);
    let mode = Mode::of(own.text("network_plugin"), own.text("network_plugin_mode"));
    state(own, "net_profile_", mode, subnet(own, own.values, "vnet_subnet"), own.place(), cx);
    let (start, limit) = match may_scale(own.values) {
        true => (nodes(own.text("agents_min_count")), nodes(own.text("agents_max_count"))),
        false => (nodes_or(own.text("agents_count"), MODULE_NODES, own.place()), None),
    };
    let first = NodeGroup::new("the default pool", start, limit);
    let first = aks::pool(first, own.text("agents_max_pods"), subnet(own, own.values, "pod_subnet"), cx);
    cx.cloud(CloudFact::NodeGroup(first));
    for (name, values) in own.get("node_pools").entries() {
        let group = pool(own, name, values, cx);
        cx.cloud(CloudFact::NodeGroup(group));
    }
}

/// It speaks to Azure's API, so the provider's own checks do not apply. Its pools' inputs were once `…_node_pool`.
fn verified_module(own: &Resource<'_>, cx: &mut Reader<'_>) {
    own.declare(own.text("name"), cx);
    let first_pool = own.get("default_agent_pool").or(own.get("default_node_pool"));
    let cluster = Cluster {
        names: vec![own.own_name()],
        mode: Mode::of(own.text("network_profile.network_plugin"), own.text("network_profile.network_plugin_mode")),
        pods: ranges(own, PROFILE, "pod_cidr"),
        services: ranges(own, PROFILE, "service_cidr"),
        dns: own.text("network_profile.dns_service_ip"),
        subnet: subnet(own, first_pool, "vnet_subnet"),
        is_whole: true,
        place: own.get("network_profile").place(),
    };
    aks::state(cluster, cx);
    let others = own.get("agent_pools").or(own.get("node_pools")).entries();
    for (name, values) in [("the default pool", first_pool)].into_iter().chain(others) {
        let group = pool(own, name, values, cx);
        cx.cloud(CloudFact::NodeGroup(group));
    }
}
