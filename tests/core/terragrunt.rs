//! Terragrunt's units, as calls of their modules.

use crate::support::*;

const ROOT: &str = r#"
locals {
  stage = read_terragrunt_config(find_in_parent_folders("stage.hcl"))
}
inputs = merge(local.stage.locals, { name = basename(dirname(get_terragrunt_dir())) })
"#;

const NETWORK_MODULE: &str = r#"
variable "cidr" {}
variable "subnets" {
  type    = list(string)
  default = ["10.1.0.0/24", "10.1.0.0/25"]
}
resource "aws_vpc" "main" { cidr_block = var.cidr }
resource "aws_subnet" "nodes" {
  count      = length(var.subnets)
  vpc_id     = aws_vpc.main.id
  cidr_block = var.subnets[count.index]
}
output "subnet_ids" { value = aws_subnet.nodes[*].id }
"#;

const NETWORK: &str = r#"
include "root" {
  path   = find_in_parent_folders("root.hcl")
  expose = true
}
terraform { source = "${get_parent_terragrunt_dir()}/../modules//network" }
inputs = { subnets = cidrsubnets(include.root.inputs.cidr, 4, 4) }
"#;

const CLUSTER: &str = r#"
include { path = find_in_parent_folders("root.hcl") }
terraform { source = "tfr:///terraform-aws-modules/eks/aws?version=21.0.0" }
dependency "network" {
  config_path  = "../network"
  mock_outputs = { subnet_ids = ["mock"] }
}
inputs = {
  subnet_ids        = dependency.network.outputs.subnet_ids
  service_ipv4_cidr = "172.20.0.0/16"
}
"#;

fn stages(dev: &str, prod: &str, changes: &[(&str, &str)]) -> Vetted {
    let [dev, prod] = [dev, prod].map(|cidr| format!("locals {{\n  cidr = \"{cidr}\"\n}}\n"));
    let mut files = vec![
        ("live/root.hcl", ROOT),
        ("modules/network/main.tf", NETWORK_MODULE),
        ("live/dev/stage.hcl", &dev),
        ("live/dev/network/terragrunt.hcl", NETWORK),
        ("live/dev/cluster/terragrunt.hcl", CLUSTER),
        ("live/prod/stage.hcl", &prod),
        ("live/prod/network/terragrunt.hcl", NETWORK),
        ("live/prod/cluster/terragrunt.hcl", CLUSTER),
    ];
    files.retain(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    vet_files(&[&files, changes].concat())
}

fn with_network(unit: &str, beside: &[(&str, &str)]) -> Vetted {
    stages("10.0.0.0/16", "10.0.0.0/16", &[&[("live/dev/network/terragrunt.hcl", unit)], beside].concat())
}

#[test]
fn each_stage_is_a_cluster_and_the_modules_defaults_do_not_count() {
    let vetted = stages("10.0.0.0/16", "10.0.0.0/16", &[]);
    assert!(vetted.findings().is_empty() && vetted.report["summary"]["skipped"] == 0, "{:#}", vetted.report);
    let names: Vec<&str> = list(&vetted.report["clusters"]).iter().map(|cluster| text(&cluster["name"])).collect();
    assert_eq!(names, ["dev", "prod"]);
}

#[test]
fn a_cluster_meets_the_network_whose_outputs_it_uses() {
    let vetted = stages("10.0.0.0/16", "172.20.0.0/16", &[]);
    vetted.assert_alarms(&["error range-overlap: 172.20.0.0/16"]);
    let finding = vetted.findings().iter().find(|finding| finding["severity"] == "error").unwrap();
    let places = list(&finding["related"]).iter().chain([finding]);
    assert!(places.map(|place| text(&place["file"])).any(|file| file == "live/prod/stage.hcl"));
}

#[test]
fn a_source_is_found_from_the_unit_its_include_or_the_repositorys_root() {
    for source in [
        "../../../modules/network",
        "${get_repo_root()}//modules/network",
        "${path_relative_from_include()}/../modules/${basename(path_relative_to_include())}",
    ] {
        let unit = format!(
            "include {{ path = \"../../root.hcl\" }}\nterraform {{ source = \"{source}\" }}\n\
             inputs = {{ subnets = [\"10.9.0.0/24\"] }}\n"
        );
        with_network(&unit, &[]).assert_alarms(&["error not-contained: 10.9.0.0/24"]);
    }
}

#[test]
fn a_deep_merge_joins_lists_and_a_shallow_one_replaces_them() {
    let common = "terraform { source = \"../../../modules/network\" }\ninputs = { subnets = [\"10.0.0.0/20\"] }\n";
    for (strategy, alarms) in [("deep", &["error range-overlap: 10.0.1.0/24"][..]), ("shallow", &[])] {
        let unit = format!(
            "include \"common\" {{\n  path = \"../../common.hcl\"\n  merge_strategy = \"{strategy}\"\n}}\n\
             inputs = {{ subnets = [\"10.0.1.0/24\"] }}\n"
        );
        with_network(&unit, &[("live/common.hcl", common)]).assert_alarms(alarms);
    }
}

#[test]
fn what_may_be_set_out_of_sight_takes_no_default() {
    let source = "source = \"../../../modules/network\"";
    with_network(&format!("terraform {{ {source} }}"), &[]).assert_alarms(&["error range-overlap: 10.1.0.0/25"]);
    for unit in [
        format!("terraform {{ {source} }}\ninclude {{ path = \"absent.hcl\" }}"),
        format!("terraform {{ {source} }}\ninputs = merge(yamldecode(sops_decrypt_file(\"s.yaml\")), {{ a = 1 }})"),
        format!("terraform {{\n{source}\nextra_arguments \"v\" {{ required_var_files = [\"absent.tfvars\"] }}\n}}"),
        "terraform { source = \"tfr:///terraform-aws-modules/vpc/aws\" }\n\
         inputs = merge(local.absent, { private_subnets = [\"10.9.0.0/24\"] })"
            .into(),
    ] {
        with_network(&unit, &[]).assert_quiet_for_an_unknown();
    }
}

#[test]
fn a_file_of_variables_beats_the_inputs() {
    let variables = ("live/dev/network/terraform.tfvars", "subnets = [\"10.9.0.0/24\"]");
    with_network(NETWORK, &[variables]).assert_alarms(&["error not-contained: 10.9.0.0/24"]);
}

#[test]
fn units_and_files_that_need_themselves_are_unknown() {
    let unit = "terraform { source = \"../../../modules/network\" }\ninclude { path = \"terragrunt.hcl\" }\n\
                dependency \"c\" { config_path = \"../cluster\" }\n\
                inputs = { cidr = dependency.c.outputs.cidr, subnets = read_terragrunt_config(\"terragrunt.hcl\").inputs }";
    with_network(unit, &[]).assert_quiet_for_an_unknown();
}

#[test]
fn an_environment_variable_has_its_default_unless_that_is_empty() {
    for (default, alarms) in [("10.9.0.0/24", &["error not-contained: 10.9.0.0/24"][..]), ("", &[])] {
        let unit =
            NETWORK.replace("cidrsubnets(include.root.inputs.cidr, 4, 4)", &format!("[get_env(\"A\", \"{default}\")]"));
        with_network(&unit, &[]).assert_alarms(alarms);
    }
}

/// The values of `subnets` that were judged. None lies in the network.
fn judged(in_terraform: &str, rest: &str, beside: &[(&str, &str)]) -> Vec<String> {
    let unit = format!("terraform {{\nsource = \"../module\"\n{in_terraform}\n}}\n{rest}\n");
    let module = NETWORK_MODULE.replace("\"10.1.0.0/24\", \"10.1.0.0/25\"", "\"10.1.0.0/24\"");
    let module = module.replace("= var.cidr", "= \"10.0.0.0/16\"");
    let vetted = vet_files(&[&[("unit/terragrunt.hcl", &unit[..]), ("module/main.tf", &module)], beside].concat());
    let alarms = vetted.alarms();
    alarms.iter().filter_map(|alarm| alarm.strip_prefix("error not-contained: ")).map(String::from).collect()
}

const INPUTS: &str = "inputs = { subnets = [\"10.2.0.0/24\"] }";

fn extra(commands: &str, setting: &str) -> String {
    format!("extra_arguments \"x\" {{\ncommands = {commands}\n{setting}\n}}")
}

fn generating(path: &str, contents: &str) -> String {
    format!("generate \"g\" {{\npath = \"{path}\"\nif_exists = \"overwrite\"\ncontents = <<END\n{contents}\nEND\n}}")
}

#[test]
fn the_environment_and_the_command_line_beat_the_inputs() {
    let needing = "get_terraform_commands_that_need_vars()";
    for setting in [
        r#"env_vars = { TF_VAR_subnets = "[${jsonencode("10.3.0.0/24")}]" }"#,
        r#"arguments = ["-var", "subnets=${jsonencode(["10.3.0.0/24"])}"]"#,
        r#"arguments = ["-var-file=given.tfvars"]"#,
    ] {
        let beside = [("unit/given.tfvars", "subnets = [\"10.3.0.0/24\"]")];
        assert_eq!(judged(&extra(needing, setting), INPUTS, &beside), ["10.3.0.0/24"], "{setting}");
        assert_eq!(judged(&extra("[\"import\"]", setting), INPUTS, &beside), ["10.2.0.0/24"], "{setting}");
    }
}

#[test]
fn an_input_that_may_be_null_beats_the_plain_file_of_variables_alone() {
    let variables = "subnets = [\"10.3.0.0/24\"]";
    for inputs in ["inputs = { subnets = null }", "inputs = local.absent"] {
        assert_eq!(judged("", inputs, &[("unit/terraform.tfvars", variables)]), [""; 0]);
        assert_eq!(judged("", inputs, &[("unit/a.auto.tfvars", variables)]), ["10.3.0.0/24"]);
    }
}

#[test]
fn generated_files_and_the_units_own_are_part_of_the_module() {
    let overriding = "variable \"subnets\" { default = [\"10.3.0.0/24\"] }";
    let variables = generating("x.auto.tfvars", "subnets = [\"10.3.0.0/24\"]");
    assert_eq!(judged("", &format!("{INPUTS}\n{variables}"), &[]), ["10.3.0.0/24"]);
    assert_eq!(judged("", &generating("x_override.tf", overriding), &[]), ["10.3.0.0/24"]);
    assert_eq!(judged("", "", &[("unit/override.tf", overriding)]), ["10.3.0.0/24"]);
    assert_eq!(
        judged("", &generating("provider.tf", "provider \"aws\" { region = \"${uuid()}\" }"), &[]),
        ["10.1.0.0/24"]
    );
}

#[test]
fn what_is_not_modelled_hides_the_layers_below_it() {
    let hook = |program| format!("before_hook \"h\" {{\ncommands = [\"apply\"]\nexecute = [\"{program}\"]\n}}");
    assert_eq!(judged(&hook("tflint"), INPUTS, &[]), ["10.2.0.0/24"]);
    for (in_terraform, rest) in [
        (hook("./prepare.sh"), String::new()),
        ("exclude_from_copy = [\"*.tfvars\"]".into(), String::new()),
        (extra("[\"apply\"]", "env_vars = local.absent"), String::new()),
        (String::new(), "include { path = \"../absent.hcl\" }".into()),
        (String::new(), "later_feature {}".into()),
        (String::new(), generating("x.auto.tfvars", "${uuid()}")),
        (String::new(), generating("x_override.tf", "locals { a = 1 }")),
    ] {
        assert_eq!(judged(&in_terraform, &format!("{INPUTS}\n{rest}"), &[]), [""; 0], "{in_terraform}{rest}");
    }
}

#[test]
fn a_broken_unit_fails_only_if_it_may_bear_on_addresses() {
    with_network(NETWORK, &[("live/dev/bucket/terragrunt.hcl", "inputs = { name = ] }")]).assert_alarms(&[]);
    with_network("inputs = { cidr = ] }", &[]).assert_alarms(&["error syntax-error: ]"]);
}

#[test]
fn optional_files_that_are_absent_set_nothing() {
    let files = r#"optional_var_files = [find_in_parent_folders("env.tfvars", "skip"), "terraform.tfvars"]"#;
    assert_eq!(judged(&extra("[\"apply\"]", files), INPUTS, &[]), ["10.2.0.0/24"]);
}
