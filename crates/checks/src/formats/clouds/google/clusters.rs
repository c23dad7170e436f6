//! GKE in Terraform.

use super::gke::{self, Choice, Cluster};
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

fn cluster(own: &Resource<'_>, cx: &mut Reader<'_>) {
    own.declare(own.text("name"), cx);
    let (location, policy) = (known(own.text("location")), |path| inner(own.get("ip_allocation_policy"), path));
    let choice = |name, block| Choice { name: given(policy(name)), block: given(policy(block)) };
    let mut pods = choice("cluster_secondary_range_name", "cluster_ipv4_cidr_block");
    match own.text("cluster_ipv4_cidr") {
        Some(routed) if !routed.is_unknown() && !own.get("ip_allocation_policy").items().is_empty() => {
            let message = "`cluster_ipv4_cidr` is for a cluster that has no `ip_allocation_policy`";
            cx.refuse(Validator::go(Component::Terraform), &CONFLICTING_FIELDS, &routed.place(), message.into());
        }
        routed => pods.block = pods.block.or(routed),
    }
    let cluster = Cluster {
        label: own.address,
        names: vec![own.own_name(), own.named_by(own.text("name")).within(location)],
        network: own.named_by(own.text("network")),
        subnet: own.subnet_named_by(own.text("subnetwork")).within(location.map(gke::region_of)),
        pods,
        services: choice("services_secondary_range_name", "services_ipv4_cidr_block"),
        further_pod_names: all_given(policy("additional_pod_ranges_config.pod_range_names")),
        control_plane: own.text("private_cluster_config.master_ipv4_cidr_block"),
        max_pods: own.text("default_max_pods_per_node"),
        is_autopilot: own.get("enable_autopilot").is_on(),
        is_tight: policy("pod_cidr_overprovision_config.disabled").is_on(),
        is_open: !policy("additional_ip_ranges_config").each().is_empty() || policy("auto_ipam_config.enabled").is_on(),
        coexists: !own.is_uncertain,
        zones: gke::zones(location, &own.texts("node_locations")),
    };
    gke::state(cluster, &own.place(), cx);

    let removes_first_pool = own.get("remove_default_node_pool");
    if let Some(start) = per_zone(nodes(own.text("initial_node_count")))
        && (removes_first_pool.is_left_out() || removes_first_pool.is_off())
    {
        cx.cloud(CloudFact::NodeGroup(NodeGroup::new("the default pool", Some(start), None)));
    }
    for pool in own.get("node_pool").items() {
        let group = group(known(given(pool.get("name"))).unwrap_or("a pool"), pool, cx);
        cx.cloud(CloudFact::NodeGroup(group));
    }
}

fn node_pool(pool: &Resource<'_>, cx: &mut Reader<'_>) {
    if !pool.is_uncertain {
        let cluster = Some(pool.named_by(pool.text("cluster")).within(known(pool.text("location"))));
        let group = group(pool.address, pool.values, cx);
        cx.cloud(CloudFact::NodeGroup(NodeGroup { cluster, ..group }));
    }
}

fn group(name: &str, pool: Field<'_>, cx: &mut Reader<'_>) -> NodeGroup {
    let text = |path| given(inner(pool, path));
    let start =
        per_zone(nodes(text("node_count").or(text("initial_node_count")).or(text("autoscaling.min_node_count"))));
    let limit = nodes(text("autoscaling.total_max_node_count")).or(per_zone(nodes(text("autoscaling.max_node_count"))));
    let pods = Choice { name: text("network_config.pod_range"), block: text("network_config.pod_ipv4_cidr_block") };
    NodeGroup {
        zones: gke::own_zones(&all_given(pool.get("node_locations"))),
        max_pods: own_number(text("max_pods_per_node")),
        pod_source: gke::pod_source(name, pods, cx),
        ..NodeGroup::new(name, start, limit)
    }
}

fn module(own: &Resource<'_>, cx: &mut Reader<'_>) {
    own.declare(own.text("name"), cx);
    let (region, zones) = (known(own.text("region")), own.texts("zones"));
    let is_regional = own.get("regional").is_left_out() || own.get("regional").is_on();
    let is_autopilot = own.kind.contains("autopilot");
    let cluster = Cluster {
        label: own.address,
        names: vec![own.own_name(), own.named_by(own.text("name"))],
        network: own.named_by(own.text("network")),
        subnet: own.subnet_named_by(own.text("subnetwork")).within(region),
        pods: Choice { name: own.text("ip_range_pods"), block: None },
        services: Choice { name: own.text("ip_range_services"), block: None },
        further_pod_names: own.texts("additional_ip_range_pods"),
        control_plane: own.text("master_ipv4_cidr_block").filter(|_| !own.get("enable_private_nodes").is_off()),
        max_pods: own.text("default_max_pods_per_node"),
        is_autopilot,
        is_open: !own.get("additional_ip_ranges_config").each().is_empty(),
        coexists: !own.is_uncertain,
        zones: gke::own_zones(&zones).unwrap_or(if is_regional { gke::ZONES_OF_A_REGION } else { 1 }),
        ..Cluster::default()
    };
    gke::state(cluster, &own.place(), cx);
    if own.get("node_pools").is_left_out() && !is_autopilot {
        let start = per_zone(nodes_or(None, 1, own.place()));
        cx.cloud(CloudFact::NodeGroup(NodeGroup::new("the default pool", start, None)));
    }
    for pool in own.get("node_pools").items().into_iter().filter(|pool| !pool.is_templated()) {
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
        zones: gke::own_zones(&text("node_locations").map_or(Vec::new(), |list| list.parts(b','))),
        max_pods: own_number(text("max_pods_per_node")),
        pod_source: gke::pod_source(name, Choice { name: text("pod_range"), block: None }, cx),
        ..NodeGroup::new(name, start, limit)
    }
}
