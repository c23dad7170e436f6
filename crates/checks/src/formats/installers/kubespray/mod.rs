//! Kubespray: an Ansible inventory with its groups or its variables, or those variables alone.

mod addons;
mod addresses;
mod endpoints;
mod hosts;
mod ranges;

use crate::formats::prelude::*;
use netvet_deploy::inventory::{Inventory, Playbook, Scope};

pub const FORMAT: Format = Format { recognises, read };

const OWNER: Component = Component::Kubespray;

/// Each group has its present name and an older one.
const CONTROL_PLANE: &[&str] = &["kube_control_plane", "kube-master"];
const PLAYBOOK: Playbook = Playbook {
    groups: &["k8s_cluster", "k8s-cluster"],
    children: &["kube_control_plane", "kube-master", "kube_node", "kube-node", "calico_rr", "calico-rr"],
    default,
};

/// Variables that no other playbook has.
const OWN_VARIABLES: &[&str] = &[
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
        Some(inventory) => {
            [PLAYBOOK.groups, PLAYBOOK.children, OWN_VARIABLES].iter().any(|names| inventory.mentions(names))
        }
        None => doc.is_untyped_with(OWN_VARIABLES),
    }
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let mut inventory = match doc.inventory {
        Some(inventory) => inventory.under(PLAYBOOK),
        None => Inventory::of_variables(doc.root).under(PLAYBOOK),
    };
    let is_own = |layer: &&Field<'_>| OWN_VARIABLES.iter().any(|name| layer.key(name).is_present());
    if inventory.hosts.is_empty() {
        inventory.root = *inventory.layers.iter().find(is_own).unwrap_or(&inventory.root);
    }
    let folder = if doc.inventory.is_some() { inventory.folder } else { netvet_base::source::folder_of(doc.path) };
    cx.declare(Part::Declares, folder.trim_end_matches('/').rsplit('/').next().unwrap_or(""));
    for &layer in &inventory.layers {
        keys::check(layer, RANGE_VARIABLES, Validator::DROPPED, cx);
    }
    // Kubespray asserts once, with the variables of its first node.
    let scope = inventory.scope(inventory.hosts.iter().find(|host| inventory.is_node(host)));
    let families = ranges::read(&scope, cx);
    addons::read(&scope, &families, cx);
    hosts::read(&inventory, &scope, &families, cx);
    endpoints::read(&inventory, &scope, cx);
}

/// Kubespray's own definitions of the variables that overrides are built from.
fn default(scope: &Scope<'_>, name: &str) -> Option<&'static str> {
    let by_stack = |v4, v6| Some(if scope.switch("ipv4_stack", Some(true))? { v4 } else { v6 });
    Some(match name {
        "access_ip" => "{{ip}}",
        "access_ip6" => "{{ip6}}",
        "main_ip" => by_stack("{{ip}}", "{{ip6}}")?,
        "main_access_ip" => by_stack("{{access_ip}}", "{{access_ip6}}")?,
        "etcd_address" => "{{main_ip}}",
        "etcd_access_address" | "etcd_events_access_address" => "{{main_access_ip}}",
        "etcd_peer_url" => "https://{{etcd_access_address|ipwrap}}:2380",
        "etcd_client_url" => "https://{{etcd_access_address|ipwrap}}:2379",
        "etcd_events_peer_url" => "https://{{etcd_events_access_address|ipwrap}}:2382",
        "etcd_events_client_url" => "https://{{etcd_events_access_address|ipwrap}}:2383",
        "kube_apiserver_port" => "6443",
        "kube_apiserver_bind_address" => "::",
        "loadbalancer_apiserver.port" | "loadbalancer_apiserver_port" => "{{kube_apiserver_port}}",
        _ => return None,
    })
}
