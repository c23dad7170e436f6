//! Networks across root modules, hubs, and modules that are out of sight.

use crate::support::*;
use serde_json::json;

fn block(header: &str, lines: &[&str]) -> String {
    format!("{header} {{\n{}\n}}\n", lines.join("\n").replace('\'', "\"")).replace('\'', "\"")
}

fn company(name: &str, lines: &[&str]) -> String {
    block(&format!("module '{name}'"), &[&["source = 'git::https://example.org/parts.git//part'"], lines].concat())
}

fn vpc(name: &str, range: &str) -> String {
    let lines = ["source = 'terraform-aws-modules/vpc/aws'", &format!("name = '{name}'"), &format!("cidr = '{range}'")];
    block(&format!("module '{name}'"), &lines)
}

fn eks(lines: &[&str]) -> String {
    block("module 'eks'", &[&["source = 'terraform-aws-modules/eks/aws'", "name = 'tern'"], lines].concat())
}

fn attachment(name: &str) -> String {
    let lines = ["transit_gateway_id = 'tgw-0a1b2c3d'", &format!("vpc_id = module.{name}.vpc_id")];
    block(&format!("resource 'aws_ec2_transit_gateway_vpc_attachment' '{name}'"), &lines)
}

fn azure_subnet(name: &str, group: &str, range: &str) -> String {
    let (group, range) = (format!("resource_group_name = '{group}'"), format!("address_prefixes = ['{range}']"));
    let lines = [&format!("name = '{name}'"), "virtual_network_name = 'core'", &group, &range];
    block(&format!("resource 'azurerm_subnet' '{name}'"), &lines)
}

const SERVICES: &str = "service_ipv4_cidr = '172.24.0.0/20'";
const INTO_VPC: (&str, &str) = ("172.24.0.0/20", "10.8.16.0/20");

#[test]
fn an_unknown_module_is_read_by_its_arguments_and_only_warned_of() {
    let text = company("net", &["address_space = ['10.8.0.0/16']", "app_subnet_cidr = '10.8.1.0/24'"])
        + &company("db", &["virtual_network_name = module.net.name", "address_prefixes = ['10.8.2.0/24']"]);
    let files = [("main.tf", text.as_str())];
    assert_breaks(&files, ("10.8.1.0/24", "10.9.1.0/24"), "warning not-contained: 10.9.1.0/24");
    assert_breaks(&files, ("10.8.2.0/24", "10.8.1.0/25"), "warning range-overlap: 10.8.1.0/25");
}

#[test]
fn what_an_unknown_module_may_only_refer_to_is_not_a_subnet() {
    let lines = ["vpc_cidr = '10.8.0.0/16'", "subnet_cidr = '10.8'", "allowed_subnets = ['10.9.0.0/24']"];
    vet_files(&[("main.tf", &company("net", &lines))]).assert_alarms(&[]);
}

#[test]
fn a_state_is_joined_in_the_environment_of_the_same_name() {
    let backend = "backend 's3' {\nbucket = 'states'\nkey = 'net'\n}";
    let network = block("terraform", &[backend])
        + &block("variable 'range'", &[])
        + &block("resource 'aws_vpc' 'main'", &["cidr_block = var.range"])
        + &block("output 'id'", &["value = aws_vpc.main.id"]);
    let state = ["backend = 's3'", "config = { bucket = 'states', key = 'net' }"];
    let cluster = block("data 'terraform_remote_state' 'net'", &state)
        + &block("variable 'services'", &[])
        + &eks(&["vpc_id = data.terraform_remote_state.net.outputs.id", "service_ipv4_cidr = var.services"]);
    let files = [
        ("net/main.tf", network.as_str()),
        ("net/dev.tfvars", "range = \"172.24.0.0/16\"\n"),
        ("net/prod.tfvars", "range = \"10.8.0.0/16\"\n"),
        ("eks/main.tf", &cluster),
        ("eks/prod.tfvars", "services = \"172.24.0.0/20\"\n"),
    ];
    assert_breaks(&files, INTO_VPC, "warning range-overlap: 10.8.16.0/20");
}

#[test]
fn a_tag_finds_a_network_unless_several_have_it() {
    let cluster =
        block("data 'aws_vpc' 'it'", &["tags = { Name = 'quay' }"]) + &eks(&["vpc_id = data.aws_vpc.it.id", SERVICES]);
    let network = vpc("quay", "10.8.0.0/16");
    let files = [("net/main.tf", network.as_str()), ("eks/main.tf", &cluster)];
    assert_breaks(&files, INTO_VPC, "warning range-overlap: 10.8.16.0/20");

    let cluster = cluster.replace(INTO_VPC.0, INTO_VPC.1);
    let tied = vet_files(&[("a/main.tf", &network), ("b/main.tf", &network), ("eks/main.tf", &cluster)]);
    tied.assert_alarms(&[]);
    assert!(tied.findings().iter().any(|finding| text(&finding["message"]).contains("none was joined")));
}

#[test]
fn of_several_networks_of_one_name_the_nearest_is_meant() {
    let cluster =
        block("data 'aws_vpc' 'it'", &["tags = { Name = 'quay' }"]) + &eks(&["vpc_id = data.aws_vpc.it.id", SERVICES]);
    let (ours, theirs) = (vpc("quay", "10.8.0.0/16"), vpc("quay", "172.24.0.0/16"));
    let files = [("a/net/main.tf", ours.as_str()), ("b/net/main.tf", &theirs), ("a/eks/main.tf", &cluster)];
    assert_breaks(&files, INTO_VPC, "warning range-overlap: 10.8.16.0/20");
}

#[test]
fn subnets_that_roots_add_to_one_network_stay_apart() {
    let (a, b) = (azure_subnet("a", "east", "10.8.1.0/24"), azure_subnet("b", "west", "10.8.1.0/25"));
    assert_breaks(&[("a/main.tf", &a), ("b/main.tf", &b)], ("west", "east"), "warning range-overlap: 10.8.1.0/25");
    vet_files(&[("dev/main.tf", &a), ("prod/main.tf", &b.replace("west", "east"))]).assert_alarms(&[]);
}

#[test]
fn networks_on_one_transit_gateway_stay_apart() {
    let (a, b) = (vpc("a", "10.8.0.0/16") + &attachment("a"), vpc("b", "10.9.0.0/17") + &attachment("b"));
    let (change, alarm) = (("10.9.", "10.8."), "warning peering-overlap: 10.8.0.0/17");
    assert_breaks(&[("main.tf", &format!("{a}{b}"))], change, alarm);
    assert_breaks(&[("a/main.tf", &a), ("b/main.tf", &b)], change, alarm);
}

#[test]
fn the_service_range_that_eks_chooses_counts_against_a_linked_network() {
    let text = [vpc("a", "10.8.0.0/16"), attachment("a"), vpc("b", "172.21.0.0/16"), attachment("b")].concat()
        + &eks(&["vpc_id = module.a.vpc_id"]);
    assert_breaks(&[("main.tf", &text)], ("172.21.", "172.20."), "warning peering-overlap: module \"eks\"");
}

#[test]
fn linked_clusters_networks_are_compared() {
    let root = |name: &str, range| vpc("a", range) + &eks(&["vpc_id = module.a.vpc_id"]).replace("tern", name);
    let files = json!([
        { "name": "east/main.tf", "input": root("east", "10.8.0.0/16") },
        { "name": "west/main.tf", "input": root("west", "10.8.0.0/17") },
    ]);
    vet_with(json!({ "files": files })).assert_alarms(&[]);
    vet_with(json!({ "files": files, "options": { "links": [["east", "west"]] } }))
        .assert_alarms(&["warning linked-overlap: 10.8.0.0/17"]);
}

#[test]
fn cloud_posse_subnets_lead_to_their_vpc_even_in_a_partly_unknown_list() {
    let subnets = "subnet_ids = concat(module.subnets.private_subnet_ids, var.more)";
    let text = block("module 'vpc'", &["source = 'cloudposse/vpc/aws'", "ipv4_primary_cidr_block = '10.8.0.0/16'"])
        + &block("module 'subnets'", &["source = 'cloudposse/dynamic-subnets/aws'", "vpc_id = module.vpc.vpc_id"])
        + &block("variable 'more'", &[])
        + &block("module 'eks'", &["source = 'cloudposse/eks-cluster/aws'", subnets, SERVICES]);
    assert_breaks(&[("main.tf", &text)], INTO_VPC, "error range-overlap: 10.8.16.0/20");
}

#[test]
fn a_trimmed_workspace_and_a_common_file_each_make_environments() {
    let maps = ["all = { a = '10.8.0.0/16', b = '10.9.0.0/16' }", "stage = trimprefix(terraform.workspace, 'x-')"];
    let text = block("locals", &maps) + &block("resource 'aws_vpc' 'it'", &["cidr_block = local.all[local.stage]"]);
    assert_breaks(&[("main.tf", &text)], ("10.9.0.0/16", "10.9.0.0/29"), "error range-size: 10.9.0.0/29");

    let text = block("variable 'range'", &[]) + &block("resource 'aws_vpc' 'it'", &["cidr_block = var.range"]);
    let files = [
        ("net/main.tf", text.as_str()),
        ("stages/a/common.tfvars", "range = \"10.9.0.0/16\"\n"),
        ("stages/b/common.tfvars", "range = \"10.8.0.0/16\"\n"),
    ];
    assert_breaks(&files, ("10.9.0.0/16", "10.9.0.0/29"), "error range-size: 10.9.0.0/29");
}

fn vnet(name: &str, range: &str) -> String {
    let lines = [&format!("name = '{name}'"), "resource_group_name = 'east'", &format!("address_space = ['{range}']")];
    block(&format!("resource 'azurerm_virtual_network' '{name}'"), &lines)
}

#[test]
fn spokes_that_roots_peer_with_one_hub_stay_apart() {
    let spoke = |name: &str, range| {
        let hub = block("data 'azurerm_virtual_network' 'hub'", &["name = 'hub'", "resource_group_name = 'core'"]);
        let near = format!("virtual_network_name = '{name}'");
        let lines = [near.as_str(), "remote_virtual_network_id = data.azurerm_virtual_network.hub.id"];
        vnet(name, range) + &hub + &block("resource 'azurerm_virtual_network_peering' 'up'", &lines)
    };
    let (a, b, change) = (spoke("a", "10.8.0.0/16"), spoke("b", "10.9.0.0/17"), ("10.9.", "10.8."));
    assert_breaks(&[("a/main.tf", &a), ("b/main.tf", &b)], change, "warning peering-overlap: 10.8.0.0/17");
    vet_files(&[("a/main.tf", &a), ("b/main.tf", &spoke("a", "10.8.0.0/17"))]).assert_alarms(&[]);
}

#[test]
fn the_hubs_of_a_virtual_wan_and_their_networks_stay_apart() {
    let hub = |name: &str, range: &str, network: &str| {
        let (hub, network) = (
            format!("virtual_hub_id = azurerm_virtual_hub.{name}.id"),
            format!("remote_virtual_network_id = azurerm_virtual_network.{network}.id"),
        );
        let lines = ["virtual_wan_id = azurerm_virtual_wan.all.id", &format!("address_prefix = '{range}'")];
        block(&format!("resource 'azurerm_virtual_hub_connection' '{name}'"), &[&hub, &network])
            + &block(&format!("resource 'azurerm_virtual_hub' '{name}'"), &lines)
    };
    let text = block("resource 'azurerm_virtual_wan' 'all'", &[])
        + &hub("north", "10.1.0.0/23", "a")
        + &hub("south", "10.2.0.0/23", "b")
        + &vnet("a", "10.8.0.0/16")
        + &vnet("b", "10.9.0.0/17");
    assert_breaks(&[("main.tf", &text)], ("10.9.", "10.8."), "warning peering-overlap: 10.8.0.0/17");
    assert_breaks(&[("main.tf", &text)], ("10.9.", "10.1."), "warning peering-overlap: 10.1.0.0/17");
}

#[test]
fn modules_link_networks_too() {
    let networks = vpc("a", "10.8.0.0/16") + &vpc("b", "10.9.0.0/17");
    let attachments = "vpc_attachments = { a = { vpc_id = module.a.vpc_id }, b = { vpc_id = module.b.vpc_id } }";
    let on_hub = |name: &str| {
        company(
            &format!("to_{name}"),
            &["transit_gateway_id = 'tgw-0a1b2c3d'", &format!("vpc_id = module.{name}.vpc_id")],
        )
    };
    for link in [
        block("module 'hub'", &["source = 'terraform-aws-modules/transit-gateway/aws'", attachments]),
        company("link", &["requestor_vpc_id = module.a.vpc_id", "acceptor_vpc_id = module.b.vpc_id"]),
        on_hub("a") + &on_hub("b"),
    ] {
        assert_breaks(
            &[("main.tf", &format!("{networks}{link}"))],
            ("10.9.", "10.8."),
            "warning peering-overlap: 10.8.0.0/17",
        );
    }
}

#[test]
fn the_readers_of_one_state_meet_in_its_network_and_on_its_gateway() {
    let core = vpc("core", "10.8.0.0/16")
        + &block("resource 'aws_ec2_transit_gateway' 'hub'", &[])
        + &block("output 'vpc'", &["value = module.core.vpc_id"])
        + &block("output 'hub'", &["value = aws_ec2_transit_gateway.hub.id"]);
    let reader = |name: &str, subnet: &str, network: &str| {
        let outputs = format!("data.terraform_remote_state.{name}.outputs");
        block(
            &format!("data 'terraform_remote_state' '{name}'"),
            &["backend = 'local'", "config = { path = '../core/x' }"],
        ) + &block(
            "resource 'aws_subnet' 'own'",
            &[&format!("vpc_id = {outputs}.vpc"), &format!("cidr_block = '{subnet}'")],
        ) + &vpc(name, network)
            + &attachment(name).replace("\"tgw-0a1b2c3d\"", &format!("{outputs}.hub"))
    };
    let (a, b) = (reader("a", "10.8.1.0/24", "10.20.0.0/16"), reader("b", "10.8.2.0/25", "10.21.0.0/17"));
    let files = [("core/main.tf", core.as_str()), ("a/main.tf", &a), ("b/main.tf", &b)];
    assert_breaks(&files, ("10.8.2.", "10.8.1."), "warning range-overlap: 10.8.1.0/25");
    assert_breaks(&files, ("10.21.", "10.20."), "warning peering-overlap: 10.20.0.0/17");
}

#[test]
fn a_site_lies_outside_the_cluster_s_ranges_and_its_network() {
    let (network, cluster) = (vpc("quay", "10.8.0.0/16"), eks(&["vpc_id = module.quay.vpc_id"]));
    let tunnel = block("resource 'aws_vpn_connection_route' 'office'", &["destination_cidr_block = '172.21.4.0/24'"]);
    let lines = ["route_table_id = module.quay.default_route_table_id", "transit_gateway_id = 'tgw-0a1b2c3d'"];
    let route =
        block("resource 'aws_route' 'office'", &[lines[0], lines[1], "destination_cidr_block = '172.21.4.0/24'"]);
    let elsewhere =
        block("data 'aws_vpc' 'it'", &["tags = { Name = 'quay' }"]) + &eks(&["vpc_id = data.aws_vpc.it.id"]);
    let (change, alarm) = (("172.21.", "172.20."), "warning route-destination: 172.20.4.0/24");
    for link in [&tunnel, &route] {
        assert_breaks(&[("main.tf", &format!("{network}{cluster}{link}"))], change, alarm);
        assert_breaks(&[("net/main.tf", &format!("{network}{link}")), ("eks/main.tf", &elsewhere)], change, alarm);
        let summary = link.replace("172.21.4.0/24", "172.16.0.0/12");
        vet_files(&[("main.tf", &format!("{network}{cluster}{summary}"))]).assert_alarms(&[]);
    }
    let files = [("main.tf", format!("{network}{tunnel}"))];
    assert_breaks(&[(files[0].0, &files[0].1)], ("172.21.", "10.8."), "warning route-destination: 10.8.4.0/24");
}

#[test]
fn a_module_s_defaults_are_those_of_the_release_that_it_is_held_to() {
    let subnet = block(
        "resource 'google_compute_subnetwork' 'a'",
        &["name = 'a'", "network = 'n'", "ip_cidr_range = '10.0.0.0/20'"],
    );
    let alarms = |version: &str| {
        let source = "source = 'terraform-google-modules/kubernetes-engine/google//modules/private-cluster'";
        let lines = [source, &format!("version = '{version}'"), "subnetwork = 'a'", "enable_private_nodes = true"];
        vet_files(&[("main.tf", &format!("{subnet}{}", block("module 'gke'", &lines)))]).alarms()
    };
    for version in ["34.0.0", "~> 34.0", "~> 33.1.2", ">= 30, < 35.0", "<= 34.2"] {
        assert!(matches!(&alarms(version)[..], [only] if only.starts_with("error range-overlap")), "{version}");
    }
    for version in ["35.0.0", "~> 35.0", ">= 30", "< 35.0.1", "!= 34.0.0"] {
        assert!(alarms(version).is_empty(), "{version}");
    }
    let network = block("module 'net'", &["source = 'Azure/vnet/azurerm'", "subnet_prefixes = ['10.0.1.0/24']"]);
    assert_breaks(&[("main.tf", &network)], ("10.0.1.", "10.1.1."), "error not-contained: 10.1.1.0/24");
}

#[test]
fn a_company_s_modules_are_read_for_each_cloud() {
    let app = |name, range: &str| {
        company(
            name,
            &["virtual_network = { name = 'core', resource_group_name = 'east' }", &format!("subnet_cidr = '{range}'")],
        )
    };
    let azure = app("a", "10.8.1.0/24") + &app("b", "10.8.2.0/25");
    assert_breaks(&[("main.tf", &azure)], ("10.8.2.", "10.8.1."), "warning range-overlap: 10.8.1.0/25");

    let google = company("net", &["project_id = 'p'", "subnets = [{ name = 'a', ip_cidr_range = '10.8.0.0/20' }]"])
        + &company("gke", &["subnetwork = 'a'", "master_ipv4_cidr_block = '10.9.0.0/28'"]);
    assert_breaks(&[("main.tf", &google)], ("10.9.", "10.8."), "warning range-overlap: 10.8.0.0/28");

    let aws = company("net", &["vpc_cidr = '10.8.0.0/16'", "private_cidr_blocks = ['10.8.1.0/24']"])
        + &company("eks", &["vpc_id = module.net.vpc_id", SERVICES]).replace("//part\"", "//eks\"");
    assert_breaks(&[("main.tf", &aws)], INTO_VPC, "warning range-overlap: 10.8.16.0/20");
    assert_breaks(&[("main.tf", &aws)], ("10.8.1.", "10.9.1."), "warning not-contained: 10.9.1.0/24");
}

#[test]
fn a_root_s_variables_for_pods_and_services_stay_apart_and_are_reported_once() {
    let variables = block("variable 'pod_cidr'", &["default = '10.42.0.0/16'"])
        + &block("variable 'service_cidr'", &["default = '10.43.0.0/20'"]);
    let (change, unseen) = (("10.43.", "10.42."), vpc("quay", "10.8.0.0/16"));
    assert_breaks(&[("main.tf", &format!("{variables}{unseen}"))], change, "warning range-overlap: 10.42.0.0/20");
    let profile = "network_profile {\npod_cidr = var.pod_cidr\nservice_cidr = var.service_cidr\ndns_service_ip = cidrhost(var.service_cidr, 10)\n}";
    let seen = variables + &block("resource 'azurerm_kubernetes_cluster' 'a'", &[profile]);
    let alarms = vet_files(&[("main.tf", &seen.replace(change.0, change.1))]).alarms();
    assert!(matches!(&alarms[..], [only] if only.starts_with("error range-overlap")), "{alarms:?}");
}

#[test]
fn a_hypervisor_s_machines_on_one_bridge_have_addresses_of_their_own() {
    let machine = |name: &str, bridge: &str, address: &str| {
        let lines =
            [format!("network {{ bridge = '{bridge}' }}"), format!("ipconfig0 = 'ip={address}/24,gw=10.8.0.1'")];
        block(&format!("resource 'proxmox_vm_qemu' '{name}'"), &[&lines[0], &lines[1]])
    };
    let text = machine("a", "lan", "10.8.0.5") + &machine("b", "lan", "10.8.0.6") + &machine("c", "lab", "10.8.0.5");
    assert_breaks(&[("main.tf", &text)], ("10.8.0.6", "10.8.0.5"), "warning duplicate-node-address: 10.8.0.5");
}
