//! What a managed cluster's nodes take of its network, and how many pods they run.

use crate::support::*;
use serde_json::Value;

fn described(name: &str, text: &str) -> Value {
    run("describe", vet_files(&[(name, text)]).args)["clusters"][0].take()
}

fn pods_per_node(name: &str, text: &str) -> Value {
    described(name, text)["capacity"]["podsPerNode"].take()
}

const EKS: &str = r#"
module "vpc" {
  source                       = "terraform-aws-modules/vpc/aws"
  cidr                         = "10.24.0.0/16"
  private_subnets              = ["10.24.0.0/27", "10.24.0.32/27"]
  enable_ipv6                  = true
  private_subnet_ipv6_prefixes = [3, 4]
}
module "eks" {
  source     = "terraform-aws-modules/eks/aws"
  subnet_ids = module.vpc.private_subnets
  ip_family  = "ipv4"
  addons     = { vpc-cni = {} }
  eks_managed_node_groups = { web = { instance_types = ["m6i.large"], desired_size = 5, max_size = 5 } }
}
"#;

const EKSCTL: &str = "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: a}\nvpc: {cidr: 10.8.0.0/24}\n\
                      managedNodeGroups:\n- {name: web, instanceType: m6i.large, desiredCapacity: 8}\n";

fn with_cni(setting: &str) -> String {
    EKS.replace(
        "vpc-cni = {}",
        &format!("vpc-cni = {{ configuration_values = jsonencode({{ env = {{ {setting} }} }}) }}"),
    )
}

#[test]
fn an_eks_node_fills_an_interface_unless_its_cni_is_told_not_to() {
    let alarm = "warning too-few-addresses: 10.24.0.0/27";
    vet_files(&[("main.tf", EKS)]).assert_quiet_until("m6i.large", "m6i.xlarge", alarm);
    let sparing = with_cni("WARM_IP_TARGET = \"2\"").replace("m6i.large", "m6i.xlarge");
    vet_files(&[("main.tf", &sparing)]).assert_quiet_until("WARM_IP_TARGET", "WARM_ENI_TARGET", alarm);
    let prefixes = with_cni("ENABLE_PREFIX_DELEGATION = \"false\"");
    vet_files(&[("main.tf", &prefixes)]).assert_quiet_until("false", "true", alarm);
    vet(EKSCTL).assert_quiet_until("Capacity: 8", "Capacity: 9", "warning too-few-addresses: 10.8.0.0/24");
}

#[test]
fn the_cni_may_be_set_up_by_its_chart_or_its_own_objects() {
    let crowded = EKSCTL.replace("Capacity: 8", "Capacity: 9");
    let chart = "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: cni}\n\
                 spec: {chart: aws-vpc-cni, valuesContent: 'env: {WARM_IP_TARGET: 2}'}\n";
    let object =
        "apiVersion: crd.k8s.amazonaws.com/v1alpha1\nkind: ENIConfig\nmetadata: {name: a}\nspec: {subnet: a}\n";
    let alarm = "warning too-few-addresses: 10.8.0.0/24";
    vet(&stream(&[&crowded, chart])).assert_quiet_until("WARM_IP_TARGET", "WARM_ENI_TARGET", alarm);
    vet(&stream(&[&crowded, object])).assert_quiet_until("ENIConfig", "PolicyEndpoint", alarm);
}

#[test]
fn cloudformation_states_the_same_of_eks() {
    let stack = "Resources:\n  Net: {Type: 'AWS::EC2::VPC', Properties: {CidrBlock: 10.8.0.0/16}}\n  \
                 Nodes: {Type: 'AWS::EC2::Subnet', Properties: {VpcId: !Ref Net, CidrBlock: 10.8.0.0/26}}\n  \
                 Shop:\n    Type: AWS::EKS::Cluster\n    Properties:\n      ResourcesVpcConfig: {SubnetIds: [!Ref Nodes]}\n      \
                 RemoteNetworkConfig: {RemoteNodeNetworks: [{Cidrs: [10.90.0.0/16]}]}\n  \
                 Web:\n    Type: AWS::EKS::Nodegroup\n    Properties:\n      ClusterName: !Ref Shop\n      \
                 InstanceTypes: [m6i.large]\n      ScalingConfig: {DesiredSize: 5}\n";
    let stack = vet_files(&[("stack.yaml", stack)]);
    stack.assert_quiet_until("Size: 5", "Size: 6", "warning too-few-addresses: 10.8.0.0/26");
    stack.assert_quiet_until("10.90.0.0/16", "10.8.0.0/15", "error reserved-overlap: 10.8.0.0/16");
}

#[test]
fn an_eks_node_runs_the_pods_that_its_instance_type_allows() {
    for (instance_type, pods) in
        [("t3.medium", "17"), ("m6i.large", "29"), ("c7g.4xlarge", "110"), ("r5.8xlarge", "234")]
    {
        assert_eq!(pods_per_node("main.tf", &EKS.replace("m6i.large", instance_type)), pods);
    }
    assert_eq!(pods_per_node("main.tf", &EKS.replace("m6i.large", "z99.large")), Value::Null);
    assert_eq!(pods_per_node("main.tf", &with_cni("ENABLE_PREFIX_DELEGATION = \"true\"")), "110");
    assert_eq!(pods_per_node("cluster.yaml", EKSCTL), "29");
    assert_eq!(pods_per_node("cluster.yaml", &EKSCTL.replace("name: web", "name: web, maxPodsPerNode: 20")), "20");
}

#[test]
fn eks_lacks_no_pod_range() {
    for (name, text) in [("main.tf", EKS), ("cluster.yaml", EKSCTL)] {
        let lacks = vet_files(&[(name, text)]).report["clusters"][0]["lacks"].to_string();
        assert!(lacks.contains("service-range") && !lacks.contains("pod-range"), "{lacks}");
    }
}

#[test]
fn aws_gives_each_ipv6_subnet_a_part_of_its_own() {
    let cluster = vet_files(&[("main.tf", &EKS.replace("\"ipv4\"", "\"ipv6\""))]);
    cluster.assert_quiet_until("[3, 4]", "[3, 3]", "error range-overlap: 3");
    cluster.assert_quiet_until("[3, 4]", "[3, 256]", "error range-function-fails: 256");
    cluster.assert_quiet_until("= true", "= false", "error subnet-without-ipv6: ipv6");
    let subnet = |name: &str, third: u8| {
        format!(
            "resource \"aws_subnet\" \"{name}\" {{\n vpc_id = aws_vpc.a.id\n cidr_block = \"10.0.{third}.0/24\"\n \
             ipv6_cidr_block = \"2001:db8:0:{third}::/64\"\n}}\n"
        )
    };
    let vpc = "resource \"aws_vpc\" \"a\" {\n cidr_block = \"10.0.0.0/16\"\n ipv6_cidr_block = \"2001:db8::/56\"\n}\n";
    let network = vet_files(&[("main.tf", &[vpc, &subnet("a", 1), &subnet("b", 2)].concat())]);
    network.assert_quiet_until("0:2::/64", "0:2::/80", "error range-size: 2001:db8:0:2::/80");
    network.assert_quiet_until("0:2::/64", "0:1::/64", "error range-overlap: 2001:db8:0:1::/64");
    network.assert_quiet_until("0:2::/64", "9:2::/64", "error not-contained: 2001:db8:9:2::/64");
}

const AKS: &str = r#"az network vnet create -g a -n main --address-prefixes 10.8.0.0/16 --subnet-name nodes --subnet-prefix 10.8.0.0/28
az network vnet subnet create -g a --vnet-name main -n pods --address-prefixes 10.8.1.0/24
NODES=$(az network vnet subnet show -g a --vnet-name main -n nodes --query id -o tsv)
PODS=$(az network vnet subnet show -g a --vnet-name main -n pods --query id -o tsv)
az aks create -g a -n shop --network-plugin azure --vnet-subnet-id "$NODES" --pod-subnet-id "$PODS" --node-count 2 --max-pods 31
az aks nodepool add -g a --cluster-name shop -n web --pod-subnet-id "$PODS" --node-count 6 --max-surge 50% --pod-ip-allocation-mode Dynamic
"#;

#[test]
fn aks_counts_the_surge_static_blocks_and_a_pools_pods() {
    let script = vet_files(&[("up.sh", AKS)]);
    script.assert_quiet_until("50%", "51%", "warning too-few-addresses: 10.8.0.0/28");
    script.assert_quiet_until("50%", "4", "warning too-few-addresses: 10.8.0.0/28");
    script.assert_quiet_until("Dynamic", "StaticBlock", "error too-few-addresses: 10.8.1.0/24");
    script.assert_quiet_until("pods 31", "pods 14", "error invalid-value: 14");
    assert_eq!(pods_per_node("up.sh", AKS), "31");
}

#[test]
fn each_of_the_plugins_of_aks_has_its_own_limits() {
    for (flags, pods) in [("", "250"), (" --network-plugin kubenet", "110"), (" --network-plugin azure", "30")] {
        assert_eq!(pods_per_node("up.sh", &format!("az aks create --name a{flags}\n")), pods);
    }
    vet("az aks create --name a --network-plugin kubenet --pod-cidr 10.64.0.0/14 --max-count 400\n")
        .assert_quiet_until("400", "401", "warning too-few-addresses: 401");
}

#[test]
fn the_default_pool_of_gke_must_fit_until_it_is_removed() {
    let cluster = r#"resource "google_container_cluster" "a" {
  location                 = "europe-west4"
  initial_node_count       = 1
  remove_default_node_pool = true
  ip_allocation_policy { cluster_ipv4_cidr_block = "10.8.0.0/22" }
}
resource "google_container_node_pool" "a" {
  cluster           = google_container_cluster.a.id
  node_count        = 2
  max_pods_per_node = 32
}
"#;
    vet_files(&[("main.tf", cluster)]).assert_quiet_until("/22", "/23", "error too-few-addresses: 10.8.0.0/23");
    vet_files(&[("main.tf", cluster)]).assert_quiet_until("true", "false", "error too-few-addresses: 10.8.0.0/22");
    assert_eq!(pods_per_node("main.tf", cluster), "32");
    vet("gcloud container clusters create-auto a --cluster-ipv4-cidr 10.8.0.0/21\n").assert_quiet_until(
        "/21",
        "/28",
        "error too-few-addresses: 10.8.0.0/28",
    );
}

#[test]
fn an_older_private_cluster_module_has_a_range_for_the_control_plane() {
    let cluster = r#"resource "google_compute_subnetwork" "nodes" { ip_cidr_range = "10.0.0.0/20" }
module "gke" {
  source               = "terraform-google-modules/kubernetes-engine/google//modules/private-cluster"
  version              = "~> 35.0"
  subnetwork           = google_compute_subnetwork.nodes.id
  enable_private_nodes = true
}
"#;
    vet_files(&[("main.tf", cluster)]).assert_quiet_until("~> 35.0", "~> 34.0", "error range-overlap: 10.0.0.0/20");
    vet_files(&[("main.tf", &cluster.replace("~> 35.0", ">= 34.0"))]).assert_alarms(&[]);
}

#[test]
fn the_node_network_of_openshift_bounds_its_nodes() {
    let config = "apiVersion: v1\nbaseDomain: example.com\nplatform: {none: {}}\ncontrolPlane: {replicas: 3}\n\
                  compute: [{replicas: 27}]\nnetworking:\n  machineNetwork: [{cidr: 192.168.1.0/27}]\n";
    assert_eq!(described("install-config.yaml", config)["capacity"]["nodes"], "30");
    vet(config).assert_quiet_until("replicas: 27", "replicas: 28", "warning too-few-addresses: 192.168.1.0/27");
}

#[test]
fn a_gateways_subnet_holds_no_nodes() {
    let hub = "az network vnet create -n hub --address-prefixes 10.30.0.0/20 --subnet-name GatewaySubnet --subnet-prefix 10.30.0.0/26\n";
    let cluster = described("hub.sh", hub);
    assert_eq!(cluster["subnets"][0]["holdsNodes"], false);
    assert!(list(&cluster["ranges"]).is_empty(), "{cluster}");
}
