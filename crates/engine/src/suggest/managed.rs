//! Plans for EKS, GKE and AKS, by each one's own arithmetic, written as Terraform.

use super::{Layout, Needs, Space, bits_for};
use netvet_base::finding::joined;
use netvet_base::net::{Cidr, Family, IntervalSet, space};
use netvet_checks::node::Refusal;
use netvet_checks::plan::cloud::providers::{AWS, AZURE, GOOGLE};
use std::ops::RangeInclusive;

const ZONES: usize = 3;
/// The host bits of AWS's largest block.
const VPC_BLOCK_BITS: u8 = 16;
/// AKS keeps this for itself, and AWS adds none of its upper half to a VPC.
const TOP_OF_172: Cidr = Cidr::v4(172, 30, 0, 15);
const AKS_POOL_NODES: u32 = 1000;

/// An IPv4 range for so many addresses, within a cloud's bounds on host bits.
fn take(space: &mut Space, what: &str, addresses: u64, bounds: RangeInclusive<u8>) -> Result<Cidr, Refusal> {
    let least = bits_for(addresses).max(*bounds.start());
    if least > *bounds.end() {
        return Err(Refusal(format!(
            "the {what} would be a /{}, and the widest is a /{}",
            32 - i32::from(least),
            32 - bounds.end()
        )));
    }
    space.take(Family::V4, &[(bits_for(addresses) + 1).clamp(least, *bounds.end()), least])
}

fn check(needs: &Needs, service: &str, nodes: u32, pods: RangeInclusive<u32>) -> Result<(), Refusal> {
    let why = if needs.families != [Family::V4] {
        format!("the cloud chooses IPv6 ranges, so a plan for {service} is for IPv4 alone")
    } else if needs.nodes > nodes || !pods.contains(&needs.pods_per_node) {
        format!("a plan for {service} is for up to {nodes} nodes, with {} to {} pods on each", pods.start(), pods.end())
    } else {
        return Ok(());
    };
    Err(Refusal(why))
}

/// The four quarters of a range.
fn quarters(range: Cidr) -> Vec<Cidr> {
    let mut used = IntervalSet::new(&[]);
    let next = |_| {
        let quarter = used.first_free(range, range.prefix() + 2, range.first())?;
        used.insert(quarter.interval());
        Some(quarter)
    };
    (0..4).filter_map(next).collect()
}

/// A node takes an address of its zone's subnet, and /28s for its pods. A quarter of the network is left for load balancers.
pub fn plan_eks(needs: &Needs, mut space: Space) -> Result<Layout, Refusal> {
    check(needs, "EKS", 5000, 1..=737)?;
    space.avoid(TOP_OF_172);
    let in_zone = u64::from(needs.nodes.div_ceil(ZONES as u32) * (needs.pods_per_node.next_multiple_of(16) + 1))
        + u64::from(AWS.kept_addresses);
    if bits_for(in_zone) > VPC_BLOCK_BITS {
        return Err(Refusal(format!("each zone needs {in_zone} addresses, and a subnet holds at most 65,536")));
    }
    let network = take(&mut space, "network", in_zone * 4, 10..=VPC_BLOCK_BITS + 2)?;
    space.avoid(space::SHARED);
    let services = take(&mut space, "service range", u64::from(needs.services) + 2, 8..=20)?;

    let parts = quarters(network);
    let blocks = if network.host_bits() > VPC_BLOCK_BITS { parts.clone() } else { vec![network] };
    let mut networks: Vec<_> = blocks.into_iter().map(|block| ("VPC", block)).collect();
    networks.extend(quarters(parts[0]).into_iter().take(ZONES).map(|subnet| ("public subnet", subnet)));
    networks.extend(parts[1..].iter().map(|&subnet| ("private subnet", subnet)));
    Ok(Layout { pods: parts[1..].into(), services: vec![services], masks: Vec::new(), networks })
}

/// A node's block holds twice its pods.
pub fn plan_gke(needs: &Needs, mut space: Space) -> Result<Layout, Refusal> {
    check(needs, "GKE", 15_000, 8..=256)?;
    // The default pool has a node in each zone until it is removed.
    let (nodes, block_bits) = (u64::from(needs.nodes).max(2 * ZONES as u64), bits_for(needs.pods_per_node * 2));
    let pods = take(&mut space, "pod range", nodes << block_bits, 8..=23)?;
    let services = take(&mut space, "service range", u64::from(needs.services) + 2, 7..=16)?;
    let subnet = take(&mut space, "subnet", nodes + u64::from(GOOGLE.kept_addresses), 8..=20)?;
    Ok(Layout {
        pods: vec![pods],
        services: vec![services],
        masks: vec![32 - block_bits],
        networks: vec![("node subnet", subnet)],
    })
}

/// Under Azure CNI Overlay, each node takes a /24 and one address of the subnet. An upgrade adds a tenth.
pub fn plan_aks(needs: &Needs, mut space: Space) -> Result<Layout, Refusal> {
    check(needs, "AKS", 5000, 10..=250)?;
    space.avoid(TOP_OF_172);
    let nodes = needs.nodes.max(least_aks_nodes(needs));
    let nodes = u64::from(nodes + nodes.div_ceil(10));
    let pods = take(&mut space, "pod range", nodes << 8, 8..=24)?;
    let services = take(&mut space, "service range", u64::from(needs.services) + 2, 7..=19)?;
    let network = take(&mut space, "network", (nodes + u64::from(AZURE.kept_addresses)) * 4, 10..=20)?;
    let networks = vec![("virtual network", network), ("node subnet", quarters(network)[0])];
    Ok(Layout { pods: vec![pods], services: vec![services], masks: vec![24], networks })
}

/// A pool must have room for 30 pods.
fn least_aks_nodes(needs: &Needs) -> u32 {
    30u32.div_ceil(needs.pods_per_node)
}

fn named(layout: &Layout, name: &str) -> Vec<String> {
    layout.networks.iter().filter(|(network, _)| *network == name).map(|(_, range)| format!("\"{range}\"")).collect()
}

pub fn eks(needs: &Needs, layout: &Layout) -> String {
    let (blocks, services, nodes) = (named(layout, "VPC"), layout.services[0], needs.nodes);
    let (first, further) = (&blocks[0], joined(&blocks[1..], ", "));
    let pods = needs.pods_per_node;
    // The smaller has 27 slots for a /28.
    let size = if pods > 27 * 16 { "xlarge" } else { "large" };
    let [public, private] = ["public subnet", "private subnet"].map(|name| named(layout, name).join(", "));
    format!(
        r#"data "aws_availability_zones" "all" {{}}

module "vpc" {{
  source  = "terraform-aws-modules/vpc/aws"
  version = "~> 6.0"

  name                  = "cluster"
  cidr                  = {first}
  secondary_cidr_blocks = [{further}]
  azs                   = slice(data.aws_availability_zones.all.names, 0, {ZONES})
  public_subnets        = [{public}]
  private_subnets       = [{private}]
  enable_nat_gateway    = true
}}

module "eks" {{
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 21.0"

  name              = "cluster"
  vpc_id            = module.vpc.vpc_id
  subnet_ids        = module.vpc.private_subnets
  service_ipv4_cidr = "{services}"

  addons = {{
    coredns    = {{}}
    kube-proxy = {{}}
    vpc-cni = {{
      before_compute       = true
      configuration_values = jsonencode({{ env = {{ ENABLE_PREFIX_DELEGATION = "true" }} }})
    }}
  }}

  eks_managed_node_groups = {{
    main = {{
      instance_types = ["m7i.{size}"]
      min_size       = 1
      desired_size   = 1
      max_size       = {nodes}

      cloudinit_pre_nodeadm = [{{
        content_type = "application/node.eks.aws"
        content      = <<-EOT
          apiVersion: node.eks.aws/v1alpha1
          kind: NodeConfig
          spec:
            kubelet:
              config:
                maxPods: {pods}
        EOT
      }}]
    }}
  }}
}}
"#
    )
}

pub fn gke(needs: &Needs, layout: &Layout) -> String {
    let (subnet, pods, services) = (layout.networks[0].1, layout.pods[0], layout.services[0]);
    let Needs { nodes, pods_per_node, .. } = needs;
    format!(
        r#"variable "region" {{}}

resource "google_compute_network" "cluster" {{
  name                    = "cluster"
  auto_create_subnetworks = false
}}

resource "google_compute_subnetwork" "nodes" {{
  name          = "nodes"
  region        = var.region
  network       = google_compute_network.cluster.id
  ip_cidr_range = "{subnet}"

  secondary_ip_range {{
    range_name    = "pods"
    ip_cidr_range = "{pods}"
  }}
  secondary_ip_range {{
    range_name    = "services"
    ip_cidr_range = "{services}"
  }}
}}

resource "google_container_cluster" "cluster" {{
  name                      = "cluster"
  location                  = var.region
  network                   = google_compute_network.cluster.id
  subnetwork                = google_compute_subnetwork.nodes.id
  default_max_pods_per_node = {pods_per_node}
  initial_node_count        = 1
  remove_default_node_pool  = true

  ip_allocation_policy {{
    cluster_secondary_range_name  = "pods"
    services_secondary_range_name = "services"
  }}
}}

resource "google_container_node_pool" "main" {{
  name    = "main"
  cluster = google_container_cluster.cluster.id

  autoscaling {{
    total_min_node_count = 1
    total_max_node_count = {nodes}
  }}
}}
"#
    )
}

pub fn aks(needs: &Needs, layout: &Layout) -> String {
    let (network, subnet, pods, services) =
        (layout.networks[0].1, layout.networks[1].1, layout.pods[0], layout.services[0]);
    let least = least_aks_nodes(needs);
    let (nodes, most, dns) = (needs.nodes.clamp(least, AKS_POOL_NODES), needs.pods_per_node, layout.dns());
    let note = if needs.nodes > nodes {
        "    # A pool holds 1,000 nodes. The ranges leave room for further pools.\n"
    } else {
        ""
    };
    format!(
        r#"variable "location" {{}}
variable "resource_group" {{}}

resource "azurerm_virtual_network" "cluster" {{
  name                = "cluster"
  location            = var.location
  resource_group_name = var.resource_group
  address_space       = ["{network}"]
}}

resource "azurerm_subnet" "nodes" {{
  name                 = "nodes"
  resource_group_name  = var.resource_group
  virtual_network_name = azurerm_virtual_network.cluster.name
  address_prefixes     = ["{subnet}"]
}}

resource "azurerm_kubernetes_cluster" "cluster" {{
  name                = "cluster"
  dns_prefix          = "cluster"
  location            = var.location
  resource_group_name = var.resource_group

  identity {{
    type = "SystemAssigned"
  }}
  default_node_pool {{
{note}    name                 = "main"
    vnet_subnet_id       = azurerm_subnet.nodes.id
    max_pods             = {most}
    auto_scaling_enabled = true
    min_count            = {least}
    max_count            = {nodes}
  }}
  network_profile {{
    network_plugin      = "azure"
    network_plugin_mode = "overlay"
    pod_cidr            = "{pods}"
    service_cidr        = "{services}"
    dns_service_ip      = "{dns}"
  }}
}}
"#
    )
}
