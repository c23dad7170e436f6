//! Clouds' networks and managed clusters. The provider's documented cases are in `tests/conformance`.

use crate::support::*;
use serde_json::json;

fn terraform(text: &str) -> Vetted {
    vet_files(&[("main.tf", text)])
}

/// `text` is quiet, and raises `alarm` alone once `healthy` is replaced by `faulty`.
#[track_caller]
fn assert_breaks(name: &str, text: &str, (healthy, faulty): (&str, &str), alarm: &str) -> Vetted {
    assert!(text.contains(healthy));
    vet_files(&[(name, text)]).assert_alarms(&[]);
    let vetted = vet_files(&[(name, &text.replacen(healthy, faulty, 1))]);
    vetted.assert_alarms(&[alarm]);
    vetted
}

fn refusers(vetted: &Vetted) -> Vec<&str> {
    vetted.findings().iter().flat_map(|finding| list(&finding["rejectedBy"])).map(text).collect()
}

const EKS: &str = r#"
resource "aws_vpc" "main" { cidr_block = "10.20.0.0/16" }
resource "aws_vpc_ipv4_cidr_block_association" "pods" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "100.64.0.0/16"
}
resource "aws_subnet" "a" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.20.0.0/27"
  availability_zone = "eu-west-1a"
}
resource "aws_subnet" "b" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.20.1.0/27"
  availability_zone = "eu-west-1b"
}
resource "aws_subnet" "c" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.20.2.0/27"
}
resource "aws_eks_cluster" "wren" {
  name = "wren"
  vpc_config { subnet_ids = [aws_subnet.a.id, aws_subnet.b.id] }
  kubernetes_network_config { service_ipv4_cidr = "172.20.0.0/16" }
  remote_network_config {
    remote_node_networks { cidrs = ["10.90.0.0/16"] }
  }
}
resource "aws_eks_node_group" "web" {
  cluster_name = aws_eks_cluster.wren.name
  subnet_ids   = [aws_subnet.a.id, aws_subnet.b.id]
  scaling_config {
    desired_size = 3
    max_size     = 54
  }
}
"#;

#[test]
fn aws_refuses_what_its_networks_cannot_hold() {
    for (change, alarm, refuser) in [
        (("100.64.0.0/16", "172.24.0.0/16"), "error reserved-overlap: 172.24.0.0/16", "aws"),
        (("100.64.0.0/16", "10.20.128.0/17"), "error range-overlap: 10.20.128.0/17", "aws"),
        (("10.20.2.0/27", "10.21.2.0/27"), "error not-contained: 10.21.2.0/27", "aws"),
        (("10.20.2.0/27", "10.20.2.1/27"), "error ambiguous-address: 10.20.2.1/27", "terraform"),
        (("172.20.0.0/16", "172.20.0.0/25"), "error range-size: 172.20.0.0/25", "eks"),
        (("1b", "1a"), "error too-few-zones: [aws_subnet.a.id, aws_subnet.b.id]", "eks"),
        (("10.90.0.0/16", "10.20.0.0/15"), "error reserved-overlap: 10.20.0.0/16", "eks"),
    ] {
        assert_eq!(refusers(&assert_breaks("main.tf", EKS, change, alarm)), [refuser]);
    }
}

#[test]
fn one_cause_among_many_subnets_is_one_finding() {
    assert_breaks("main.tf", EKS, ("10.20.0.0/16", "10.21.0.0/16"), "error not-contained: 10.21.0.0/16");
    assert_breaks("main.tf", EKS, ("10.20.2.0/27", "10.20.0.0/20"), "error range-overlap: 10.20.0.0/20");
}

#[test]
fn subnets_that_are_cut_too_small_from_one_value_are_one_finding() {
    let vpc = "locals { cidr = \"10.0.0.0/16\" }\nmodule \"vpc\" {\n source = \"terraform-aws-modules/vpc/aws\"\n \
               cidr = local.cidr\n private_subnets = cidrsubnets(local.cidr, 6, 6, 6)\n}\n";
    assert_breaks("main.tf", vpc, ("/16", "/24"), "error range-size: 10.0.0.0/24");
}

#[test]
fn eks_accepts_more_nodes_than_addresses_and_cannot_start_them() {
    assert_breaks("main.tf", EKS, ("= 54", "= 55"), "warning too-few-addresses: 10.20.0.0/27");
    let vetted = assert_breaks("main.tf", EKS, ("size = 3", "size = 55"), "error too-few-addresses: 10.20.0.0/27");
    assert_eq!(refusers(&vetted), [""; 0]);
}

#[test]
fn subnets_of_a_network_out_of_sight_are_still_kept_apart() {
    let subnets = |first: &str, second: &str, count: &str| {
        terraform(&format!(
            "variable \"one\" {{}}\nvariable \"other\" {{}}\n\
             resource \"aws_subnet\" \"a\" {{\n vpc_id = {first}\n cidr_block = \"10.0.0.0/20\"\n}}\n\
             resource \"aws_subnet\" \"b\" {{\n count = {count}\n vpc_id = {second}\n cidr_block = \"10.0.1.0/24\"\n}}\n"
        ))
    };
    subnets("var.one", "var.one", "1").assert_alarms(&["error range-overlap: 10.0.1.0/24"]);
    subnets("var.one", "var.other", "1").assert_quiet();
    subnets("var.one", "var.one", "var.other ? 1 : 0").assert_quiet();
}

const GKE: &str = r#"
resource "google_compute_network" "main" {
  name                    = "main"
  auto_create_subnetworks = false
}
resource "google_compute_subnetwork" "nodes" {
  name          = "nodes"
  network       = google_compute_network.main.name
  ip_cidr_range = "10.8.0.0/24"
  secondary_ip_range {
    range_name    = "pods"
    ip_cidr_range = "10.130.0.0/18"
  }
  secondary_ip_range {
    range_name    = "services"
    ip_cidr_range = "11.0.0.0/20"
  }
}
resource "google_compute_global_address" "sql" {
  purpose       = "VPC_PEERING"
  network       = google_compute_network.main.id
  address       = "10.9.0.0"
  prefix_length = 16
}
resource "google_container_cluster" "lark" {
  name       = "lark"
  location   = "europe-west4"
  subnetwork = "nodes"
  ip_allocation_policy {
    cluster_secondary_range_name  = "pods"
    services_secondary_range_name = "services"
  }
  private_cluster_config { master_ipv4_cidr_block = "172.16.0.0/28" }
}
resource "google_container_node_pool" "web" {
  cluster    = google_container_cluster.lark.name
  node_count = 2
  autoscaling { max_node_count = 21 }
}
"#;

#[test]
fn gke_takes_its_ranges_from_the_subnet_by_name() {
    for (change, alarm) in [
        (("name  = \"pods\"", "name  = \"pod\""), "error unknown-range: pod"),
        (("range_name = \"services\"", "range_name = \"pods\""), "error range-overlap: pods"),
        (("11.0.0.0/20", "11.0.0.0/14"), "error range-size: 11.0.0.0/14"),
        (("11.0.0.0/20", "10.130.16.0/20"), "error range-overlap: 10.130.16.0/20"),
        (("172.16.0.0/28", "172.16.0.0/27"), "error range-size: 172.16.0.0/27"),
        (("10.9.0.0", "10.8.0.0"), "error range-overlap: 10.8.0.0"),
        (("= false", "= true"), "error range-overlap: 10.130.0.0/18"),
        (("= 21", "= 22"), "warning too-few-addresses: 10.130.0.0/18"),
        (("10.8.0.0/24", "10.8.0.0/29"), "error too-few-addresses: 10.8.0.0/29"),
    ] {
        assert_breaks("main.tf", GKE, change, alarm);
    }
    terraform(&GKE.replace("max_node_count = 21", "total_max_node_count = 64")).assert_quiet();
}

#[test]
fn the_only_subnet_of_a_module_has_its_secondary_ranges_whatever_its_name() {
    let module = r#"
variable "name" {}
module "network" {
  source           = "terraform-google-modules/network/google"
  subnets          = [{ subnet_name = var.name, subnet_ip = "10.0.0.0/24", subnet_region = "us-east1" }]
  secondary_ranges = { (var.name) = [{ range_name = "${var.name}-pods", ip_cidr_range = "10.1.0.0/16" }] }
}
"#;
    assert_breaks("main.tf", module, ("10.1.", "10.0."), "error range-overlap: 10.0.0.0/16");
}

#[test]
fn two_gke_clusters_of_one_network_need_control_plane_ranges_of_their_own() {
    let second = "resource \"google_container_cluster\" \"pipit\" {\n subnetwork = \"nodes\"\n \
                  private_cluster_config { master_ipv4_cidr_block = \"172.16.1.0/28\" }\n}\n";
    let both = [GKE, second].concat();
    assert_breaks("main.tf", &both, ("172.16.1.0", "172.16.0.0"), "error range-overlap: 172.16.0.0/28");
}

#[test]
fn describe_says_how_many_nodes_fit_and_what_runs_out_first() {
    let described = run("describe", json!({ "files": [{ "name": "main.tf", "input": GKE }] }));
    let cluster = &described["clusters"][0];
    let limits = list(&cluster["fit"]["limits"]).iter();
    let limits: Vec<_> =
        limits.map(|limit| json!([limit["cidrs"], limit["nodesThatFit"], limit["nodesAtMost"]])).collect();
    assert_eq!(limits, [json!(["10.130.0.0/18", 64, 63]), json!(["10.8.0.0/24", 252, 63])]);
    let subnets = list(&cluster["subnets"]);
    assert_eq!(subnets.len(), 5);
    assert_eq!((text(&subnets[0]["usableAddresses"]), &subnets[0]["holdsNodes"]), ("252", &json!(true)));
}

const AKS: &str = r#"
resource "azurerm_virtual_network" "main" {
  name          = "main"
  address_space = ["10.4.0.0/16"]
}
resource "azurerm_subnet" "nodes" {
  virtual_network_name = azurerm_virtual_network.main.name
  address_prefixes     = ["10.4.0.0/24"]
}
resource "azurerm_subnet" "data" {
  virtual_network_name = "main"
  address_prefixes     = ["10.4.8.0/24"]
}
resource "azurerm_kubernetes_cluster" "swift" {
  default_node_pool {
    vnet_subnet_id = azurerm_subnet.nodes.id
    node_count     = 3
  }
  network_profile {
    network_plugin = "azure"
    service_cidr   = "10.5.8.0/22"
    dns_service_ip = "10.5.8.10"
  }
}
resource "azurerm_kubernetes_cluster_node_pool" "web" {
  kubernetes_cluster_id = azurerm_kubernetes_cluster.swift.id
  node_count            = 4
}
"#;

#[test]
fn aks_without_overlay_takes_an_address_for_every_pod_of_every_pool() {
    assert_breaks("main.tf", AKS, ("= 4", "= 5"), "warning too-few-addresses: 10.4.0.0/24");
    let vetted = assert_breaks("main.tf", AKS, ("= 4", "= 6"), "error too-few-addresses: 10.4.0.0/24");
    assert_eq!(refusers(&vetted), ["aks"]);
}

#[test]
fn aks_services_avoid_every_subnet_but_not_the_whole_network() {
    terraform(&AKS.replace("10.5.8.", "10.4.8.")).assert_alarms(&["error range-overlap: 10.4.8.0/22"]);
    terraform(&AKS.replace("10.5.8.", "10.4.16.")).assert_quiet();
}

#[test]
fn aks_settings_that_do_not_go_together() {
    for (change, alarm) in [
        (("10.5.8.10", "10.5.8.1"), "error cluster-dns: 10.5.8.1"),
        (("dns_service_ip = \"10.5.8.10\"", ""), "error missing-field: 10.5.8.0/22"),
        (("\"azure\"", "\"azure\"\npod_cidr = \"10.244.0.0/16\""), "error conflicting-fields: 10.244.0.0/16"),
        (("= 4", "= 4\nmax_pods = 8"), "error invalid-value: 8"),
    ] {
        assert_breaks("main.tf", AKS, change, alarm);
    }
}

#[test]
fn the_verified_aks_module_takes_a_service_range_without_a_dns_address() {
    let module = "module \"aks\" {\n source = \"Azure/avm-res-containerservice-managedcluster/azurerm\"\n \
                  network_profile = { service_cidr = \"10.8.0.0/16\" }\n}\n";
    assert_breaks("main.tf", module, ("10.8.", "10.244."), "error range-overlap: 10.244.0.0/16");
}

#[test]
fn azure_keeps_the_spokes_of_a_hub_apart() {
    let script = "az network vnet create -n hub --address-prefixes 10.0.0.0/16\n\
        az network vnet create -n east --address-prefixes 10.1.0.0/16\n\
        az network vnet create -n west --address-prefixes 10.3.0.0/16 10.2.0.0/16\n\
        az network vnet peering create --vnet-name hub --remote-vnet east\n\
        az network vnet peering create --vnet-name hub --remote-vnet west\n";
    assert_breaks("net.sh", script, ("10.2.0.0/16", "10.1.0.0/17"), "error peering-overlap: 10.1.0.0/17");
}

#[test]
fn aws_lets_two_peers_of_one_vpc_overlap() {
    let vpc = |name, block| format!("resource \"aws_vpc\" \"{name}\" {{ cidr_block = \"{block}\" }}\n");
    let peering = |name| {
        format!(
            "resource \"aws_vpc_peering_connection\" \"{name}\" {{\n vpc_id = aws_vpc.hub.id\n peer_vpc_id = aws_vpc.{name}.id\n}}\n"
        )
    };
    let networks = [vpc("hub", "10.0.0.0/16"), vpc("a", "10.1.0.0/16"), vpc("b", "10.1.0.0/16")].concat();
    let all = [networks, peering("a"), peering("b")].concat();
    assert_breaks("main.tf", &all, ("10.1.0.0/16", "10.0.8.0/21"), "error peering-overlap: 10.0.8.0/21");
}

const HETZNER: &str = r#"
resource "hcloud_network" "main" { ip_range = "10.0.0.0/8" }
resource "hcloud_network_subnet" "nodes" {
  network_id = hcloud_network.main.id
  ip_range   = "10.0.1.0/24"
}
resource "hcloud_server" "first" {
  network {
    network_id = hcloud_network.main.id
    ip         = "10.0.1.11"
  }
}
resource "hcloud_server_network" "second" {
  server_id  = 42
  network_id = hcloud_network.main.id
  ip         = "10.0.1.12"
}
data "talos_machine_configuration" "this" {
  cluster_name     = "tern"
  cluster_endpoint = "https://10.0.1.11:6443"
  config_patches   = [yamlencode({ cluster = { network = { podSubnets = ["10.32.0.0/16"] } } })]
}
resource "helm_release" "cilium" {
  chart  = "cilium"
  values = [yamlencode({ ipam = { mode = "kubernetes" }, routingMode = "native" })]
  set    = [{ name = "ipv4NativeRoutingCIDR", value = "10.32.0.0/15" }]
}
"#;

#[test]
fn a_talos_cluster_meets_the_network_and_the_charts_that_it_is_deployed_with() {
    assert_breaks("main.tf", HETZNER, ("10.0.1.12", "10.0.2.12"), "error not-contained: 10.0.2.12");
    assert_breaks("main.tf", HETZNER, ("10.0.1.12", "10.0.1.11"), "error duplicate-node-address: 10.0.1.11");
    assert_breaks("main.tf", HETZNER, ("10.32.0.0/15", "10.34.0.0/15"), "error cni-range-mismatch: 10.34.0.0/15");
    terraform(&HETZNER.replace("10.32.0.0", "10.0.0.0")).assert_alarms(&["error range-overlap: 10.0.0.0/16"]);
}

#[test]
fn a_hetzner_subnet_keeps_clear_of_routes_and_of_other_zones() {
    let resource = |kind, body| format!("resource \"hcloud_network_{kind} {{\n network_id = 7\n {body}\n}}\n");
    let all = [
        resource("subnet\" \"a\"", "ip_range = \"10.0.1.0/24\"\n network_zone = \"eu-central\""),
        resource("subnet\" \"b\"", "network_zone = \"eu-central\"\n ip_range = \"10.0.2.0/24\""),
        resource("route\" \"out\"", "destination = \"0.0.0.0/0\""),
    ]
    .concat();
    assert_breaks("main.tf", &all, ("0.0.0.0/0", "10.0.2.0/25"), "error range-overlap: 10.0.2.0/25");
    assert_breaks("main.tf", &all, ("eu-central\"\n ip", "us-east\"\n ip"), "error conflicting-fields: 10.0.2.0/24");
}

#[test]
fn a_talos_patch_out_of_sight_leaves_the_ranges_unknown() {
    let with_patches = |patches: &str| {
        terraform(&format!(
            "variable \"patch\" {{}}\ndata \"talos_machine_configuration\" \"this\" {{\n \
             cluster_endpoint = \"https://10.244.0.5:6443\"\n config_patches = [{patches}]\n}}\n"
        ))
    };
    with_patches("").assert_alarms(&["error address-in-range: 10.244.0.5"]);
    with_patches("var.patch").assert_quiet_for_an_unknown();
}

#[test]
fn the_node_that_a_talos_configuration_is_applied_to_is_a_machine_of_the_cluster() {
    let with_node = |node: &str| {
        let apply =
            |name| format!("resource \"talos_machine_configuration_apply\" \"{name}\" {{\n node = {node}\n}}\n");
        terraform(&format!("{HETZNER}variable \"node\" {{}}\n{}{}", apply("first"), apply("again")))
    };
    with_node("\"10.32.0.7\"").assert_alarms(&["error address-in-range: 10.32.0.7"]);
    for node in ["\"10.0.1.11\"", "\"127.0.0.1\"", "\"head.example.com\"", "var.node"] {
        with_node(node).assert_quiet();
    }
}

#[test]
fn the_objects_that_terraform_applies_are_checked_with_their_values() {
    let pool =
        "apiVersion: metallb.io/v1beta1\nkind: IPAddressPool\nmetadata: {name: a}\nspec: {addresses: [\"${pool}\"]}\n";
    let filled = r#"templatefile("pool.yaml", { pool = local.pool })"#;
    let inline =
        r#"{ apiVersion = "metallb.io/v1beta1", kind = "IPAddressPool", spec = { addresses = [local.pool] } }"#;
    for (kind, argument) in [
        ("kubectl_manifest", format!("yaml_body = {filled}")),
        ("kubectl_manifest", format!("yaml_body = yamlencode({inline})")),
        ("kubernetes_manifest", format!("manifest = yamldecode({filled})")),
        ("kubernetes_manifest", format!("manifest = {inline}")),
    ] {
        let with = |range: &str| {
            let main =
                format!("{HETZNER}locals {{\n pool = {range}\n}}\nresource \"{kind}\" \"a\" {{\n {argument}\n}}\n");
            vet_files(&[("main.tf", &main), ("pool.yaml", pool)])
        };
        with("\"192.168.7.0/28\"").assert_quiet_until(
            "192.168.7.0/28",
            "10.32.7.0/28",
            "error load-balancer-overlap: 10.32.7.0/28",
        );
        with("data.external.pool.result").assert_quiet_for_an_unknown();
        with("\"\"").assert_quiet_for_an_unknown();
    }
}

#[test]
fn a_secondary_range_is_found_through_the_network_modules_outputs() {
    let modules = r#"
module "vpc" {
  source           = "terraform-google-modules/network/google"
  network_name     = "main"
  subnets          = [{ subnet_name = "nodes", subnet_ip = "10.10.0.0/24", subnet_region = "europe-west1" }]
  secondary_ranges = { nodes = [{ range_name = "pods", ip_cidr_range = "10.20.0.0/16" }] }
}
module "gke" {
  source        = "terraform-google-modules/kubernetes-engine/google"
  name          = "tern"
  network       = module.vpc.network_name
  subnetwork    = module.vpc.subnets_names[0]
  ip_range_pods = module.vpc.subnets_secondary_ranges[0][0].range_name
}
"#;
    terraform(modules).assert_quiet();
    assert!(terraform(&modules.replace("10.20.0.0/16", "10.20.0.0/26")).alarms()[0].ends_with(": 10.20.0.0/26"));
}

#[test]
fn kube_hetzner_has_k3s_defaults_and_a_subnet_for_each_pool() {
    let module = "module \"k3s\" {\n source = \"kube-hetzner/kube-hetzner/hcloud\"\n \
                  agent_nodepools = [{ count = 1 }, { count = 1 }]\n cluster_ipv4_cidr = \"10.2.0.0/16\"\n}\n";
    assert_breaks("kube.tf", module, ("10.2.", "10.1."), "error range-overlap: 10.1.0.0/16");
    assert_breaks("kube.tf", module, ("10.2.", "10.43."), "error range-overlap: 10.43.0.0/16");
}

fn workload(pods: &str, (key, group, kind): (&str, &str, &str), spec: &str) -> String {
    let referrer = cluster("crake", pods, "172.20.0.0/16") + &format!("  {key}: {{kind: {kind}, name: other}}\n");
    let other = format!(
        "apiVersion: {group}.cluster.x-k8s.io/v1beta2\nkind: {kind}\nmetadata: {{name: other}}\nspec: {spec}\n"
    );
    stream(&[&referrer, &other, &cluster("rail", "10.0.0.0/16", "172.20.0.0/16")])
}

#[test]
fn a_pod_range_over_the_providers_default_network() {
    for (kind, spec) in [("AWSCluster", "{}"), ("HetznerCluster", "{hcloudNetwork: {enabled: true}}")] {
        let all = workload("10.8.0.0/16", ("infrastructureRef", "infrastructure", kind), spec);
        let vetted = assert_breaks("crake.yaml", &all, ("10.8.", "10.0."), "error range-overlap: 10.0.0.0/16");
        assert_eq!(refusers(&vetted), [""; 0]);
    }
    for (kind, spec, made) in [
        ("AWSCluster", "{network: {vpc: {id: vpc-1}}}", "{}"),
        ("HetznerCluster", "{hcloudNetwork: {}}", "{hcloudNetwork: {enabled: true}}"),
    ] {
        vet(&workload("10.0.0.0/16", ("infrastructureRef", "infrastructure", kind), spec)).assert_quiet_until(
            spec,
            made,
            "error range-overlap: 10.0.0.0/16",
        );
    }
    vet(&workload("10.0.0.0/16", ("controlPlaneRef", "controlplane", "AWSManagedControlPlane"), "{}"))
        .assert_quiet_as(&[&[""], &[""]]);
}

#[test]
fn other_control_planes_bring_their_own_settings() {
    let with = |kind, spec| workload("10.8.0.0/16", ("controlPlaneRef", "controlplane", kind), spec);
    let rke2 = with("RKE2ControlPlane", "{serverConfig: {clusterDNS: 172.20.0.10}}");
    assert_breaks("crake.yaml", &rke2, ("172.20.0.10", "10.43.0.10"), "error cluster-dns: 10.43.0.10");
    let k3s = with("KThreesControlPlane", "{kthreesConfigSpec: {serverConfig: {clusterCidr: 10.8.0.0/16}}}");
    assert_breaks("crake.yaml", &k3s, ("Cidr: 10.8.", "Cidr: 10.9."), "warning range-disagreement: [10.8.0.0/16]");
    let patch = "{controlPlaneConfig: {controlplane: {configPatches: [{path: /cluster/network/podSubnets, value: [10.9.0.0/16]}]}}}";
    let talos = with("TalosControlPlane", patch);
    assert_breaks("crake.yaml", &talos, ("10.9.", "172.20."), "error range-overlap: 172.20.0.0/16");
}

#[test]
fn a_network_is_guessed_to_be_a_clusters_only_if_its_machines_are_called_nodes() {
    for (machine, alarms) in [("masters", &["warning range-overlap: 10.7.0.0/16"][..]), ("mail", &[])] {
        let network = format!(
            "resource \"aws_vpc\" \"main\" {{ cidr_block = \"10.7.0.0/16\" }}\n\
             resource \"aws_subnet\" \"a\" {{\n  vpc_id = aws_vpc.main.id\n  cidr_block = \"10.7.1.0/24\"\n}}\n\
             resource \"aws_instance\" \"{machine}\" {{ subnet_id = aws_subnet.a.id }}\n"
        );
        let cluster = kubeadm("10.7.0.0/16", "10.96.0.0/12");
        let file = |name, input| json!({ "name": name, "input": input, "required": false });
        vet_with(json!({ "files": [file("cloud/main.tf", &network), file("setup/kubeadm.yaml", &cluster)] }))
            .assert_alarms(alarms);
    }
}
