//! Kubespray: an Ansible inventory with its groups or its variables, or those variables alone.

mod addons;
mod addresses;
mod endpoints;
mod hosts;
mod ranges;
mod scope;

use crate::formats::prelude::*;
use netvet_deploy::inventory::Inventory;
use scope::Scope;

pub const FORMAT: Format = Format { recognises, read };

const OWNER: Component = Component::Kubespray;

/// Each group has its present name and an older one.
const CONTROL_PLANE: &[&str] = &["kube_control_plane", "kube-master"];
const NODES: &[&str] = &["k8s_cluster", "k8s-cluster"];
/// Their hosts are nodes, whether or not the inventory says so.
const KINDS_OF_NODES: &[&str] =
    &["kube_control_plane", "kube-master", "kube_node", "kube-node", "calico_rr", "calico-rr"];

/// Variables that no other playbook has.
const TELLING_VARIABLES: &[&str] = &[
    "kube_pods_subnet",
    "kube_service_addresses",
    "kube_pods_subnet_ipv6",
    "kube_service_addresses_ipv6",
    "kube_network_plugin",
    "kube_network_node_prefix",
    "kube_apiserver_endpoint",
    "kube_apiserver_bind_address",
    "etcd_peer_url",
    "etcd_client_url",
    "loadbalancer_apiserver",
    "supplementary_addresses_in_ssl_keys",
    "ipv6_stack",
];

/// Those that are worth catching a slip in, and Kubespray's own that resemble them.
const RANGE_VARIABLES: &[Section] = &[Section::open(
    "",
    &[
        "kube_pods_subnet",
        "kube_pods_subnet_ipv6",
        "kube_service_addresses",
        "kube_service_addresses_ipv6",
        "calico_pool_cidr",
        "calico_pool_cidr_ipv6",
        "kube_pods_subnets",
        "kube_service_subnets",
    ],
)];

fn recognises(doc: &Doc<'_>) -> bool {
    match doc.inventory {
        Some(inventory) => [NODES, KINDS_OF_NODES, TELLING_VARIABLES].iter().any(|names| inventory.mentions(names)),
        None => doc.is_untyped_with(TELLING_VARIABLES),
    }
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let mut inventory = doc.inventory.cloned().unwrap_or_else(|| Inventory::of_variables(doc.root));
    inventory.nest(NODES, KINDS_OF_NODES);
    let is_telling = |layer: &&Field<'_>| TELLING_VARIABLES.iter().any(|name| layer.key(name).is_present());
    if inventory.hosts.is_empty() {
        inventory.root = *inventory.layers.iter().find(is_telling).unwrap_or(&inventory.root);
    }
    let folder = if doc.inventory.is_some() { inventory.folder } else { netvet_base::source::folder_of(doc.path) };
    cx.declare(Part::Declares, folder.trim_end_matches('/').rsplit('/').next().unwrap_or(""));
    for &layer in &inventory.layers {
        keys::check(layer, RANGE_VARIABLES, Validator::DROPPED, cx);
    }
    // Kubespray asserts once, with the variables of its first node.
    let scope = Scope::new(&inventory, inventory.hosts.iter().find(|host| inventory.is_in(host, NODES)));
    let families = ranges::read(&scope, cx);
    addons::read(&scope, &families, cx);
    hosts::read(&scope, &families, cx);
    endpoints::read(&scope, cx);
}
