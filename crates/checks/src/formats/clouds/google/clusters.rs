//! GKE in Terraform.

use super::gke::{self, Choice, Cluster};
use super::traffic;
use crate::formats::clouds::prelude::*;
use crate::formats::clouds::resource::inner;

pub static KINDS: &[Kind] = &[
    Kind("google_container_cluster", cluster),
    Kind("google_container_node_pool", node_pool),
    Kind("terraform-google-modules/kubernetes-engine/google", module),
    Kind("terraform-google-modules/kubernetes-engine/google//modules/private-cluster*", module),
    Kind("terraform-google-modules/kubernetes-engine/google//modules/safer-cluster*", module),
    Kind("terraform-google-modules/kubernetes-engine/google//modules/beta-*", module),
];

/// In each zone.
const MODULE_MAX_NODES: i64 = 100;
const MODULE_CONTROL_PLANE: Cidr = Cidr::v4(10, 0, 0, 28);

fn cluster(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    resource.declare(resource.text("name"), cx);
    let (location, policy) =
        (known(resource.text("location")), |path| inner(resource.get("ip_allocation_policy"), path));
    let choice = |name, block| Choice { name: given(policy(name)), block: given(policy(block)) };
    let mut pods = choice("cluster_secondary_range_name", "cluster_ipv4_cidr_block");
    match resource.text("cluster_ipv4_cidr") {
        Some(routed) if !routed.is_unknown() && !resource.get("ip_allocation_policy").items().is_empty() => {
            let message = "`cluster_ipv4_cidr` is for a cluster that has no `ip_allocation_policy`";
            cx.refuse(Validator::go(Component::Terraform), &CONFLICTING_FIELDS, &routed.place(), message.into());
        }
        routed => pods.block = pods.block.or(routed),
    }
    let cluster = Cluster {
        label: resource.address,
        names: vec![resource.name(), resource.named_by(resource.text("name")).within(location)],
        network: resource.named_by(resource.text("network")),
        subnet: resource.subnet_named_by(resource.text("subnetwork")).within(location.map(gke::region_of)),
        pods,
        services: choice("services_secondary_range_name", "services_ipv4_cidr_block"),
        further_pod_names: all_given(policy("additional_pod_ranges_config.pod_range_names")),
        control_plane: resource.text("private_cluster_config.master_ipv4_cidr_block"),
        default_control_plane: None,
        max_pods: resource.text("default_max_pods_per_node"),
        is_autopilot: resource.get("enable_autopilot").is_on(),
        is_tight: policy("pod_cidr_overprovision_config.disabled").is_on(),
        is_open: !policy("additional_ip_ranges_config").each().is_empty() || policy("auto_ipam_config.enabled").is_on(),
        coexists: !resource.is_uncertain,
        zones: gke::zones(location, &resource.texts("node_locations")),
    };
    gke::state(cluster, &resource.place(), cx);

    traffic::authorized_networks(resource.get("master_authorized_networks_config.cidr_blocks"), cx);
    default_pool(resource, false, cx);
    for pool in resource.get("node_pool").items() {
        let group = group(known(given(pool.get("name"))).unwrap_or("a pool"), pool, resource, cx);
        cx.cloud(CloudFact::NodeGroup(group));
    }
}

/// GKE makes this pool with the cluster, even if it is then removed.
fn default_pool(cluster: &Resource<'_>, is_always_removed: bool, cx: &mut Reader<'_>) {
    let removes = cluster.get("remove_default_node_pool");
    let is_transient = is_always_removed || !(removes.is_left_out() || removes.is_off());
    let start = per_zone(nodes(cluster.text("initial_node_count"))).filter(|start| start.nodes > 0);
    if start.is_some() {
        cx.cloud(CloudFact::NodeGroup(NodeGroup { is_transient, ..NodeGroup::new("the default pool", start, None) }));
    }
}

fn node_pool(pool: &Resource<'_>, cx: &mut Reader<'_>) {
    if !pool.is_uncertain {
        let cluster = Some(pool.named_by(pool.text("cluster")).within(known(pool.text("location"))));
        let group = group(pool.address, pool.values, pool, cx);
        cx.cloud(CloudFact::NodeGroup(NodeGroup { cluster, ..group }));
    }
}

/// `resource` is the pool, or the cluster that lists it.
fn group(name: &str, pool: Field<'_>, resource: &Resource<'_>, cx: &mut Reader<'_>) -> NodeGroup {
    let text = |path| given(inner(pool, path));
    let start =
        per_zone(nodes(text("node_count").or(text("initial_node_count")).or(text("autoscaling.min_node_count"))));
    let limit = nodes(text("autoscaling.total_max_node_count")).or(per_zone(nodes(text("autoscaling.max_node_count"))));
    let pods = Choice { name: text("network_config.pod_range"), block: text("network_config.pod_ipv4_cidr_block") };
    // Unless it creates the range, its block only restates one that exists.
    let pod_source = match pods.block {
        Some(_) if !inner(pool, "network_config.create_pod_range").is_on() => Own::Unknown,
        _ => gke::pod_source(name, pods, cx),
    };
    let overprovisioning = inner(pool, "network_config.pod_cidr_overprovision_config.disabled");
    NodeGroup {
        subnets: Vec::from_iter(text("network_config.subnetwork").map(|subnet| resource.subnet_named_by(Some(subnet)))),
        has_tight_blocks: overprovisioning.is_on() || overprovisioning.is_templated(),
        zones: gke::pool_zones(&all_given(pool.get("node_locations"))),
        max_pods: number_override(text("max_pods_per_node")),
        pod_source,
        ..NodeGroup::new(name, start, limit)
    }
}

fn module(module: &Resource<'_>, cx: &mut Reader<'_>) {
    module.declare(module.text("name"), cx);
    let (region, zones) = (known(module.text("region")), module.texts("zones"));
    let is_regional = module.get("regional").is_left_out() || module.get("regional").is_on();
    let is_autopilot = module.kind.contains("autopilot");
    let is_safer = module.kind.contains("safer-cluster");
    // The module passes the control plane's range on only where no subnet is named for it.
    let private_nodes = module.get("enable_private_nodes");
    let is_public = private_nodes.is_off() || (private_nodes.is_left_out() && !is_safer && module.is_before([33, 0]));
    let has_control_plane_range = !is_public && module.text("private_endpoint_subnetwork").is_none();
    let had_default = module.kind.contains("private-cluster")
        && !private_nodes.is_templated()
        && module.is_before(if is_autopilot { [30, 3] } else { [35, 0] });
    let cluster = Cluster {
        label: module.address,
        names: vec![module.name(), module.named_by(module.text("name"))],
        network: module.named_by(module.text("network")),
        subnet: module.subnet_named_by(module.text("subnetwork")).within(region),
        pods: Choice { name: module.text("ip_range_pods"), block: None },
        services: Choice { name: module.text("ip_range_services"), block: None },
        further_pod_names: module.texts("additional_ip_range_pods"),
        control_plane: if has_control_plane_range { module.text("master_ipv4_cidr_block") } else { None },
        default_control_plane: ((is_safer || had_default) && has_control_plane_range).then_some(MODULE_CONTROL_PLANE),
        max_pods: module.text("default_max_pods_per_node"),
        is_autopilot,
        is_open: !module.get("additional_ip_ranges_config").each().is_empty(),
        coexists: !module.is_uncertain,
        zones: gke::pool_zones(&zones).unwrap_or(if is_regional { gke::ZONES_OF_A_REGION } else { 1 }),
        ..Cluster::default()
    };
    gke::state(cluster, &module.place(), cx);
    traffic::authorized_networks(module.get("master_authorized_networks"), cx);
    default_pool(module, is_safer, cx);
    if module.get("node_pools").is_left_out() && !is_autopilot {
        let start = per_zone(nodes_or(None, 1, module.place()));
        cx.cloud(CloudFact::NodeGroup(NodeGroup::new("the module's own pool", start, None)));
    }
    for pool in module.get("node_pools").items().into_iter().filter(|pool| !pool.is_templated()) {
        let group = module_group(pool, cx);
        cx.cloud(CloudFact::NodeGroup(group));
    }
}

fn module_group(pool: Field<'_>, cx: &mut Reader<'_>) -> NodeGroup {
    let text = |key| given(pool.get(key));
    let count = |text, default| per_zone(nodes_or(text, default, pool.place()));
    let (start, limit) = match pool.get("autoscaling") {
        autoscaling if autoscaling.is_off() => (count(text("node_count"), 1), None),
        autoscaling if autoscaling.is_templated() => (None, None),
        _ if text("total_max_count").is_some() => (nodes(text("total_min_count")), nodes(text("total_max_count"))),
        _ => (count(text("initial_node_count").or(text("min_count")), 1), count(text("max_count"), MODULE_MAX_NODES)),
    };
    let name = known(text("name")).unwrap_or("a pool");
    NodeGroup {
        zones: gke::pool_zones(&text("node_locations").map_or(Vec::new(), |list| list.parts(b','))),
        max_pods: number_override(text("max_pods_per_node")),
        pod_source: gke::pod_source(name, Choice { name: text("pod_range"), block: None }, cx),
        ..NodeGroup::new(name, start, limit)
    }
}
