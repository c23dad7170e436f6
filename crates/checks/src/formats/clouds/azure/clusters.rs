//! AKS in Terraform.

use super::aks::{self, Cluster, Mode, Pool};
use super::traffic;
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
const FIRST_POOL: &str = "the default pool";
const PROFILE: &str = "network_profile.";
const MODULE_NODES: i64 = 2;

fn cluster(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    resource.declare(resource.text("name"), cx);
    cx.plan.version(resource.get("kubernetes_version").str(), Rank::Declared);
    let (profile, first_pool) =
        (resource.get("network_profile"), resource.get("default_node_pool").or(resource.get("agent_pool_profile")));
    let mode =
        Mode::of(resource.text("network_profile.network_plugin"), resource.text("network_profile.network_plugin_mode"));
    state(resource, PROFILE, mode, subnet(resource, first_pool, "vnet_subnet"), profile.place(), cx);
    let group = pool(resource, FIRST_POOL, first_pool, cx);
    cx.cloud(CloudFact::NodeGroup(group));
    authorized_ranges(resource, cx);
}

/// The resource once had the list at its top, as the module still does.
fn authorized_ranges(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    let lists = ["api_server_access_profile.authorized_ip_ranges", "api_server_authorized_ip_ranges"];
    let is_in_network = resource.text("api_server_access_profile.subnet_id").is_some();
    traffic::authorized_ranges(&lists.map(|path| resource.texts(path)).concat(), is_in_network, Validator::DROPPED, cx);
}

/// The keys of the ranges start with `prefix`.
fn state(resource: &Resource<'_>, prefix: &str, mode: Mode, subnet: Option<Name>, place: Place, cx: &mut Reader<'_>) {
    let (pods, services) = (ranges(resource, prefix, "pod_cidr"), ranges(resource, prefix, "service_cidr"));
    let dns = resource.text(&format!("{prefix}dns_service_ip"));
    let alone = match (services.first().copied(), dns) {
        (Some(services), None) => Some((services, "a service range needs `dns_service_ip` beside it")),
        (None, Some(dns)) => Some((dns, "`dns_service_ip` needs a service range beside it")),
        _ => None,
    };
    if let Some((text, message)) = alone.filter(|(text, _)| !text.is_unknown()) {
        cx.refuse(PROVIDER, &MISSING_FIELD, &text.place(), message.into());
    }
    let versions = resource.texts(&format!("{prefix}ip_versions"));
    if let Some(second) = pods.get(1).or(services.get(1))
        && prefix == PROFILE
        && (versions.is_empty() || count_of(&versions) == Some(1))
    {
        cx.refuse(PROVIDER, &CONFLICTING_FIELDS, &second.place(), "a second range needs both `ip_versions`".into());
    }
    let dns = dns.filter(|_| !services.is_empty());
    aks::state(Cluster { names: vec![resource.name()], mode, pods, services, dns, subnet, is_whole: true, place }, cx);
}

/// Dual-stack ranges stand under the plural of the key.
fn ranges<'t>(resource: &Resource<'t>, prefix: &str, key: &str) -> Vec<Text<'t>> {
    let several = resource.texts(&format!("{prefix}{key}s"));
    if several.is_empty() { resource.texts(&format!("{prefix}{key}")) } else { several }
}

/// The module once took `KEY_id`, as the resources do, and now takes an object with an `id`.
fn subnet(resource: &Resource<'_>, pool: Field<'_>, key: &str) -> Option<Name> {
    let text = given(inner(pool, &format!("{key}_id"))).or(given(inner(pool, &format!("{key}.id"))))?;
    Some(resource.subnet_named_by(Some(text)))
}

/// An autoscaler's bounds count only if it is on.
fn may_scale(pool: Field<'_>) -> bool {
    inner(pool, "auto_scaling_enabled").or(inner(pool, "enable_auto_scaling")).is_on()
}

fn pool(resource: &Resource<'_>, name: &str, pool: Field<'_>, cx: &mut Reader<'_>) -> NodeGroup {
    let text = |key| given(inner(pool, key));
    let start = nodes(text("node_count").or(text("count_of")).or(text("min_count")));
    let group = NodeGroup::new(name, start, nodes(text("max_count")).filter(|_| may_scale(pool)));
    let subnets = Vec::from_iter(subnet(resource, pool, "vnet_subnet"));
    let settings = Pool {
        max_pods: text("max_pods"),
        pod_subnet: subnet(resource, pool, "pod_subnet"),
        allocation: text("pod_ip_allocation_mode"),
        surge: text("upgrade_settings.max_surge"),
        is_system: name == FIRST_POOL || known(text("mode")) == Some("System"),
    };
    aks::pool(NodeGroup { subnets, ..group }, settings, cx)
}

fn node_pool(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    let group = pool(resource, resource.address, resource.values, cx);
    if !resource.is_uncertain {
        let cluster = Some(resource.named_by(resource.text("kubernetes_cluster_id")));
        cx.cloud(CloudFact::NodeGroup(NodeGroup { cluster, ..group }));
    }
}

fn module(module: &Resource<'_>, cx: &mut Reader<'_>) {
    module.declare(module.text("cluster_name"), cx);
    let plugin = module.text("network_plugin");
    let mode = if plugin.is_none() { Mode::Kubenet } else { Mode::of(plugin, module.text("network_plugin_mode")) };
    authorized_ranges(module, cx);
    state(module, "net_profile_", mode, subnet(module, module.values, "vnet_subnet"), module.place(), cx);
    let (start, limit) = match may_scale(module.values) {
        true => (nodes(module.text("agents_min_count")), nodes(module.text("agents_max_count"))),
        false => (nodes_or(module.text("agents_count"), MODULE_NODES, module.place()), None),
    };
    let settings = Pool {
        max_pods: module.text("agents_max_pods"),
        pod_subnet: subnet(module, module.values, "pod_subnet"),
        allocation: None,
        surge: module.text("agents_pool_max_surge"),
        is_system: true,
    };
    let first = aks::pool(NodeGroup::new(FIRST_POOL, start, limit), settings, cx);
    cx.cloud(CloudFact::NodeGroup(first));
    for (name, values) in module.get("node_pools").entries() {
        let group = pool(module, name, values, cx);
        cx.cloud(CloudFact::NodeGroup(group));
    }
}

/// It speaks to Azure's API, so the provider's own checks do not apply. Its pools' inputs were once `…_node_pool`.
fn verified_module(module: &Resource<'_>, cx: &mut Reader<'_>) {
    module.declare(module.text("name"), cx);
    let first_pool = module.get("default_agent_pool").or(module.get("default_node_pool"));
    let cluster = Cluster {
        names: vec![module.name()],
        mode: Mode::of(
            module.text("network_profile.network_plugin"),
            module.text("network_profile.network_plugin_mode"),
        ),
        pods: ranges(module, PROFILE, "pod_cidr"),
        services: ranges(module, PROFILE, "service_cidr"),
        dns: module.text("network_profile.dns_service_ip"),
        subnet: subnet(module, first_pool, "vnet_subnet"),
        is_whole: true,
        place: module.get("network_profile").place(),
    };
    aks::state(cluster, cx);
    authorized_ranges(module, cx);
    let others = module.get("agent_pools").or(module.get("node_pools")).entries();
    for (name, values) in [(FIRST_POOL, first_pool)].into_iter().chain(others) {
        let group = pool(module, name, values, cx);
        cx.cloud(CloudFact::NodeGroup(group));
    }
}
