//! What becomes a document. All else is evaluated only as far as these depend on it.

use super::hcl::Block;
use netvet_base::net::mention::mentions;
use netvet_deploy::cloud::Meaning;

/// Types of resources and data sources that are part of a network.
const NETWORK_TYPES: &[&str] = &[
    "aws_ec2_transit_gateway_vpc_attachment",
    "aws_route",
    "aws_route_table",
    "aws_subnet",
    "aws_vpc",
    "aws_vpc_ipv4_cidr_block_association",
    "aws_vpc_ipv6_cidr_block_association",
    "aws_vpc_peering_connection",
    "aws_vpn_connection_route",
    "azurerm_local_network_gateway",
    "azurerm_subnet",
    "azurerm_virtual_hub",
    "azurerm_virtual_hub_connection",
    "azurerm_virtual_network",
    "azurerm_virtual_network_peering",
    "azurerm_vpn_site",
    "google_compute_global_address",
    "google_compute_network",
    "google_compute_network_peering",
    "google_compute_subnetwork",
    "google_compute_vpn_tunnel",
    "hcloud_network",
    "hcloud_network_subnet",
    "oci_core_subnet",
    "oci_core_vcn",
    "oci_core_virtual_network",
];

/// All other types.
const TYPES: &[&str] = &[
    "aws_eks_cluster",
    "aws_eks_node_group",
    "aws_instance",
    "azurerm_kubernetes_cluster",
    "azurerm_kubernetes_cluster_node_pool",
    "azurerm_linux_virtual_machine",
    "azurerm_route",
    "azurerm_route_table",
    "google_compute_firewall",
    "google_compute_instance",
    "google_compute_route",
    "google_container_cluster",
    "google_container_node_pool",
    "hcloud_load_balancer_network",
    "hcloud_network_route",
    "hcloud_server",
    "hcloud_server_network",
    "helm_release",
    "oci_containerengine_cluster",
    "oci_containerengine_node_pool",
    "proxmox_virtual_environment_vm",
    "proxmox_vm_qemu",
    "talos_machine_configuration",
    "talos_machine_configuration_apply",
];

/// Types that are common, and say too little for a module to be worked out for their sake alone.
const ATTENDANTS: &[&str] = &[
    "aws_eks_addon",
    "aws_security_group",
    "aws_security_group_rule",
    "aws_vpc_security_group_ingress_rule",
    "azurerm_network_security_group",
    "azurerm_network_security_rule",
];

/// Registry modules as `OWNER/NAME/PROVIDER`, in lower case. Their submodules count too.
const MODULES: &[&str] = &[
    "azure/aks/azurerm",
    "azure/avm-res-containerservice-managedcluster/azurerm",
    "cloudposse/eks-cluster/aws",
    "hcloud-talos/talos/hcloud",
    "kube-hetzner/kube-hetzner/hcloud",
    "terraform-aws-modules/eks/aws",
    "terraform-google-modules/kubernetes-engine/google",
];

/// Those that make networks.
const NETWORK_MODULES: &[&str] = &[
    "azure/avm-res-network-virtualnetwork/azurerm",
    "azure/network/azurerm",
    "azure/vnet/azurerm",
    "cloudposse/dynamic-subnets/aws",
    "cloudposse/transit-gateway/aws",
    "cloudposse/vpc/aws",
    "terraform-aws-modules/transit-gateway/aws",
    "terraform-aws-modules/vpc/aws",
    "terraform-google-modules/network/google",
];

/// A module with one of these in its name takes ranges that others make.
const ONLOOKERS: [&str; 7] = ["firewall", "gateway", "nsg", "route", "rule", "security", "vpn"];

/// Arguments, of a resource of any type, that a machine runs when it first starts.
pub const USER_DATA: [&str; 4] = ["custom_data", "metadata_startup_script", "user_data", "user_data_base64"];
/// Types whose `part` blocks make user data.
const CLOUD_INIT: [&str; 2] = ["cloudinit_config", "template_cloudinit_config"];
const PROVISIONERS: [&str; 2] = ["file", "remote-exec"];

pub fn sets_machines_up(block: &Block) -> bool {
    let provisions =
        || block.blocks.iter().any(|inner| inner.kind == "provisioner" && PROVISIONERS.contains(&inner.label(0)));
    let has_user_data = || USER_DATA.iter().any(|name| block.argument(name).is_some());
    CLOUD_INIT.contains(&block.label(0)) || (block.kind == "resource" && (provisions() || has_user_data()))
}

pub fn is_type(name: &str) -> bool {
    NETWORK_TYPES.contains(&name) || TYPES.contains(&name) || super::manifests::TYPES.contains(&name)
}

pub fn is_attendant(block: &Block) -> bool {
    block.kind == "resource" && ATTENDANTS.contains(&block.label(0))
}

pub fn is_module(source: &str) -> bool {
    let name = source.split("//").next().unwrap_or(source);
    MODULES.contains(&name) || NETWORK_MODULES.contains(&name)
}

/// Whether it calls a module that is out of sight and unknown, with arguments whose names say what they are.
pub fn is_telling_call(block: &Block) -> bool {
    let Some(source) = block.literal("source").filter(|_| block.kind == "module") else { return false };
    let is_out_of_sight = !source.starts_with('.') || source.contains(".terraform/");
    let source = super::registry::normalise(source);
    let is_hub = source.contains("transit") && block.argument("transit_gateway_id").is_some();
    let is_onlooker =
        !is_hub && source.rsplit('/').take(2).any(|name| ONLOOKERS.iter().any(|word| name.contains(word)));
    is_out_of_sight
        && !is_module(&source)
        && !is_onlooker
        && Meaning::are_telling(block.arguments.iter().map(|argument| argument.name.as_str()))
}

/// Whether it makes a network, or a part of one, and no cluster.
pub fn is_of_network(block: &Block) -> bool {
    let source = super::registry::normalise(block.literal("source").unwrap_or(""));
    let is_of_cluster =
        |name: &str| matches!(Meaning::of(name), Some(Meaning::Services | Meaning::Profile | Meaning::ControlPlane));
    NETWORK_TYPES.contains(&block.label(0)) && block.kind != "module"
        || NETWORK_MODULES.contains(&source.split("//").next().unwrap_or(""))
        || is_telling_call(block) && !block.arguments.iter().any(|argument| is_of_cluster(&argument.name))
}

/// Whether a file could declare any of these, or call a local module that does. It spares all others a parse.
pub fn may_be_in(text: &str) -> bool {
    let arguments = text.lines().filter_map(|line| Some(line.split_once('=')?.0.trim()));
    is_json(text)
        || may_make_workspaces(text)
        || may_be_declared_in(text)
        || local_sources(text).next().is_some()
        || (sources(text).next().is_some() && Meaning::are_telling(arguments))
}

/// Whether a file could make a workspace of Terraform Cloud, or a variable for one.
pub fn may_make_workspaces(text: &str) -> bool {
    ["\"tfe_variable", "\"tfe_workspace"].iter().any(|sign| text.contains(sign))
        || (text.contains("working_directory") && text.contains("workspace"))
}

pub fn may_be_declared_in(text: &str) -> bool {
    let may_declare = |line: &str| {
        let mut words = line.split([' ', '\t', '"']).filter(|word| !word.is_empty());
        match (words.next().unwrap_or(""), words.next().unwrap_or("")) {
            ("resource" | "data", kind) => is_type(kind) || CLOUD_INIT.contains(&kind),
            ("provisioner", kind) => PROVISIONERS.contains(&kind),
            (argument, _) => USER_DATA.contains(&argument),
        }
    };
    text.lines().any(may_declare)
        || sources(text).any(|source| is_module(&super::registry::normalise(source)))
        || (is_json(text) && text.split('"').any(is_type))
}

/// Whether a file writes an address out, or speaks of a range.
pub fn holds_addresses(text: &str) -> bool {
    text.contains("cidr") || mentions(text).any(|found| !found.address.is_unspecified() && !found.address.is_loopback())
}

pub fn local_sources(text: &str) -> impl Iterator<Item = &str> {
    sources(text).filter(|source| source.starts_with('.'))
}

fn sources(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.split_once("source")?.1.trim_start().strip_prefix('=')?.split('"').nth(1))
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}
