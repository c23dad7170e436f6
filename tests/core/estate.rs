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
