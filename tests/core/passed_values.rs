//! Terraform's variables as teams pass them: from scripts, pipelines and Terraform Cloud.

use crate::support::*;

const NETWORK: &str = r#"
variable "block" {}
variable "zone" { default = "10.8.1.0/24" }
resource "aws_vpc" "core" { cidr_block = var.block }
resource "aws_subnet" "a" {
  vpc_id     = aws_vpc.core.id
  cidr_block = var.zone
}
output "id" { value = aws_vpc.core.id }
"#;
const BLOCK: &str = "block = \"10.8.0.0/16\"\n";
const ZONE: &str = "zone = \"10.8.2.0/24\"\n";
const ASTRAY: (&str, &str) = ("10.8.2.0/24", "10.9.2.0/24");
const OUTSIDE: &str = "error not-contained: 10.9.2.0/24";

#[test]
fn the_files_of_one_command_are_one_environment() {
    let workflow = "env: {ROOT: net}\njobs:\n  apply:\n    defaults: {run: {working-directory: '${{ env.ROOT }}'}}\n    \
                    steps:\n    - run: terraform plan -var-file=../a.tfvars -var-file=../${{ matrix.site }}/b.tfvars\n";
    for runner in [
        ("deploy.sh", "cd net\nterraform apply -var-file ../a.tfvars -var-file=../oslo/b.tfvars\n"),
        (
            "net/deploy.sh",
            "cd \"$(dirname \"$0\")\"\ntofu \"$1\" -var-file=../a.tfvars -var-file=\"../$SITE/b.tfvars\"\n",
        ),
        ("Makefile", "apply:\n\tterraform -chdir=net apply -var-file=../a.tfvars -var-file=../$(SITE)/b.tfvars\n"),
        (".github/workflows/apply.yml", workflow),
        (
            ".gitlab-ci.yml",
            "apply:\n  script:\n  - cd net\n  - terraform apply -var-file=../a.tfvars -var-file=../oslo/b.tfvars\n",
        ),
    ] {
        assert_breaks(
            &[("net/main.tf", NETWORK), ("a.tfvars", BLOCK), ("oslo/b.tfvars", ZONE), runner],
            ASTRAY,
            OUTSIDE,
        );
    }
}

#[test]
fn an_unknown_part_of_the_paths_is_the_same_in_each() {
    let files = [
        ("main.tf", NETWORK),
        ("blocks/east.tfvars", BLOCK),
        ("zones/east.tfvars", ZONE),
        ("blocks/west.tfvars", "block = \"10.20.0.0/16\"\n"),
        ("zones/west.tfvars", "zone = \"10.20.2.0/24\"\n"),
        ("deploy.sh", "terraform apply -var-file=blocks/$SITE.tfvars -var-file=zones/$SITE.tfvars\n"),
    ];
    assert_breaks(&files, ASTRAY, OUTSIDE);
}

#[test]
fn a_flag_beats_a_file_and_a_file_the_environment() {
    let with = |script| [("main.tf", NETWORK), ("terraform.tfvars", BLOCK), ("deploy.sh", script)];
    assert_breaks(&with("terraform apply -var zone=10.8.2.0/24\n"), ASTRAY, OUTSIDE);
    assert_breaks(&with("export TF_VAR_zone=10.8.2.0/24 TF_VAR_block=10.7.0.0/16\nterraform apply\n"), ASTRAY, OUTSIDE);
    vet_files(&with("terraform apply -var block=10.9.0.0/16 -var \"zone=$ZONE\"\n")).assert_alarms(&[]);
    vet_files(&with("terraform destroy -var zone=10.9.2.0/24\n")).assert_alarms(&[]);
}

#[test]
fn a_unit_is_checked_with_each_file_that_it_is_passed() {
    let files = [
        ("modules/net/main.tf", NETWORK),
        ("live/net/terragrunt.hcl", "terraform {\n  source = \"../../modules//net\"\n}\n"),
        ("live/dev.tfvars", BLOCK),
        ("live/prod.tfvars", &format!("{BLOCK}{ZONE}")),
        ("deploy.sh", "cd live\nterragrunt run-all apply -var-file=../$STAGE.tfvars\n"),
    ];
    assert_breaks(&files, ASTRAY, OUTSIDE);
}

const ORGANIZATION: &str = r#"
resource "tfe_variable_set" "live" { name = "live" }
resource "tfe_variable" "live" {
  for_each        = { block = "10.8.0.0/16", extra = ["10.8.2.0/24"] }
  variable_set_id = tfe_variable_set.live.id
  category        = "terraform"
  hcl             = true
  key             = each.key
  value           = provider::terraform::encode_expr(each.value)
}
resource "tfe_workspace" "net" {
  name              = "net-live"
  working_directory = "net"
}
resource "tfe_workspace_variable_set" "net" {
  workspace_id    = tfe_workspace.net.id
  variable_set_id = tfe_variable_set.live.id
}
"#;

#[test]
fn a_workspace_s_own_variable_beats_a_set_unless_that_has_priority() {
    let own = "resource \"tfe_variable\" \"own\" {\nworkspace_id = tfe_workspace.net.id\ncategory = \"terraform\"\n\
               key = \"block\"\nvalue = \"10.8.0.0/17\"\n}\n";
    let text =
        ORGANIZATION.replace("10.8.0.0/16", "10.9.0.0/16").replace("{ name = \"live\" }", "{ priority = false }");
    let files = [("net/main.tf", NETWORK), ("cloud/main.tf", &format!("{text}{own}"))];
    assert_breaks(&files, ("priority = false", "priority = true"), "error not-contained: 10.8.1.0/24");
}

#[test]
fn a_workspace_s_outputs_are_found_by_the_name_that_its_maker_gives_it() {
    let extra = "variable \"extra\" {}\ndata \"tfe_outputs\" \"net\" { workspace = \"net-live\" }\n\
                 resource \"aws_subnet\" \"b\" {\nvpc_id = data.tfe_outputs.net.values.id\ncidr_block = var.extra[0]\n}\n";
    let files = [("net/main.tf", NETWORK), ("apps/main.tf", extra), ("cloud/main.tf", ORGANIZATION)];
    assert_breaks(&files, ASTRAY, "warning not-contained: 10.9.2.0/24");
}

#[test]
fn a_state_whose_path_only_init_is_told_is_found_by_its_folder() {
    let network = format!("terraform {{\nbackend \"s3\" {{}}\n}}\n{NETWORK}");
    let extra = "variable \"bucket\" {}\ndata \"terraform_remote_state\" \"net\" {\nbackend = \"s3\"\n\
                 config = { bucket = var.bucket, key = \"production/net/terraform.tfstate\" }\n}\n\
                 resource \"aws_subnet\" \"b\" {\nvpc_id = data.terraform_remote_state.net.outputs.id\n\
                 cidr_block = \"10.8.2.0/24\"\n}\n";
    let files = [
        ("net/main.tf", network.as_str()),
        ("net/prod/net.tfvars", BLOCK),
        ("net/dev/net.tfvars", "block = \"10.8.0.0/23\"\n"),
        ("apps/main.tf", extra),
    ];
    assert_breaks(&files, ASTRAY, "warning not-contained: 10.9.2.0/24");
}

#[test]
fn what_is_counted_from_a_region_s_zones_has_at_least_two_items() {
    let zones = "data \"aws_availability_zones\" \"all\" {}\nlocals {\nnames = data.aws_availability_zones.all.names\n\
                 zones = slice(local.names, 0, min(4, length(local.names)))\n}\n";
    let module = "module \"net\" {\nsource = \"terraform-aws-modules/vpc/aws\"\ncidr = \"10.8.0.0/16\"\n\
                  public_subnets = [for i, zone in local.zones : cidrsubnet(\"10.8.0.0/16\", 8, i)]\n\
                  private_subnets = [\"10.8.2.0/24\"]\n}\n";
    let resources = "resource \"aws_vpc\" \"net\" { cidr_block = \"10.8.0.0/16\" }\n\
                     resource \"aws_subnet\" \"a\" {\ncount = length(local.zones)\nvpc_id = aws_vpc.net.id\n\
                     cidr_block = cidrsubnet(\"10.8.0.0/16\", 8, count.index)\n}\n\
                     resource \"aws_subnet\" \"b\" {\nvpc_id = aws_vpc.net.id\ncidr_block = \"10.8.2.0/24\"\n}\n";
    for user in [module, resources] {
        let text = format!("{zones}{user}");
        assert_breaks(&[("main.tf", &text)], ("10.8.2.0/24", "10.8.1.0/25"), "error range-overlap: 10.8.1.0/25");
        let narrowed = text.replace("\"all\" {}", "\"all\" { exclude_names = [\"b\"] }");
        vet_files(&[("main.tf", &narrowed.replace("10.8.2.0/24", "10.8.1.0/25"))]).assert_alarms(&[]);
    }
}

#[test]
fn a_file_of_other_resources_that_only_an_old_release_parses_costs_only_itself() {
    let network = "resource \"aws_vpc\" \"core\" { cidr_block = \"10.8.0.0/16\" }\nresource \"aws_subnet\" \"a\" {\n\
                   vpc_id = \"${aws_vpc.core.id}\"\ncidr_block = \"10.8.2.0/24\"\n}\n";
    let old = "resource \"aws_s3_bucket\" \"logs\" {\n  tags {\n    \"a/b\" = \"c\"\n  }\n}\n";
    assert_breaks(&[("main.tf", network), ("logs.tf", old)], ASTRAY, OUTSIDE);
}

#[test]
fn each_file_that_the_workspace_may_name_is_an_environment() {
    let root = "locals { site = yamldecode(file(\"${path.cwd}/sites/${terraform.workspace}.yaml\")) }\n\
                module \"net\" {\nsource = \"./net\"\nblock = local.site.block\nzone = local.site.zone\n}\n";
    let files = [
        ("main.tf", root),
        ("net/main.tf", NETWORK),
        ("sites/oslo.yaml", "block: 10.8.0.0/16\nzone: 10.8.2.0/24\n"),
        ("sites/rome.yaml", "block: 10.9.0.0/16\nzone: 10.9.3.0/24\n"),
    ];
    assert_breaks(&files, ASTRAY, OUTSIDE);
}

#[test]
fn roots_pair_by_an_environment_s_name_whatever_stray_files_there_are() {
    let network =
        NETWORK.replace("{ cidr_block = var.block }", "{\ncidr_block = var.block\ntags = { Name = var.name }\n}");
    let apps = "variable \"zone\" {}\ndata \"aws_vpc\" \"it\" { tags = { Name = \"quay\" } }\n\
                resource \"aws_subnet\" \"b\" {\nvpc_id = data.aws_vpc.it.id\ncidr_block = var.zone\n}\n";
    let files = [
        ("net/main.tf", &*format!("variable \"name\" {{}}\n{network}")),
        ("net/demo.tfvars", &format!("{BLOCK}name = \"quay\"\n")),
        ("backups/demo.tfvars", "name = \"quay\"\n"),
        ("apps/main.tf", apps),
        ("apps/demo-apps.tfvars", ZONE),
    ];
    assert_breaks(&files, ASTRAY, "warning not-contained: 10.9.2.0/24");
}
