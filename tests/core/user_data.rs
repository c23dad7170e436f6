//! Clusters that Terraform makes by what it gives its machines to run.

use crate::support::*;

const NETWORK: &str = r#"
variable "pods" {}
variable "token" {}
resource "hcloud_network" "main" { ip_range = "10.0.0.0/8" }
resource "hcloud_network_subnet" "nodes" {
  network_id = hcloud_network.main.id
  ip_range   = "10.7.0.0/24"
}
"#;

const CLOUD_CONFIG: &str = "#cloud-config
write_files:
  - path: /etc/rancher/k3s/config.yaml
    content: |
      token: ${token}
      cluster-cidr: ${pods}
runcmd:
%{ if is_first ~}
  - curl -sfL https://get.k3s.io | sh -s - server --cluster-init
%{ else ~}
  - curl -sfL https://get.k3s.io | sh -s - server --server https://api.example.com:6443
%{ endif ~}
";

const SCRIPT: &str = "#!/bin/sh\nkubeadm init --token ${token} --pod-network-cidr=${pods}\n";

/// The pod range is quiet beside the nodes' subnet, and is reported in the `.tfvars` once it covers it.
#[track_caller]
fn assert_reaches_cluster(machines: &str) {
    let main = format!("{NETWORK}{machines}");
    let with = |pods: &str| {
        let variables = format!("pods = \"{pods}\"");
        let mut files = vec![("k3s.tftpl", CLOUD_CONFIG), ("init.sh.tpl", SCRIPT)];
        files.retain(|(name, _)| machines.contains(name));
        files.extend([("main.tf", &*main), ("terraform.tfvars", &variables)]);
        vet_files(&files)
    };
    let healthy = with("10.42.0.0/16");
    healthy.assert_quiet();
    assert_eq!(list(&healthy.report["clusters"]).len(), 1);
    with("10.7.0.0/16").assert_alarms(&["error range-overlap: 10.7.0.0/16"]);
}

#[test]
fn a_cloud_config_is_filled_in_for_each_server() {
    assert_reaches_cluster(
        r#"resource "hcloud_server" "server" {
  count     = 3
  user_data = templatefile("k3s.tftpl", { pods = var.pods, token = var.token, is_first = count.index == 0 })
}"#,
    );
}

#[test]
fn a_script_counts_however_it_is_packed() {
    let filled = r#"templatefile("init.sh.tpl", { pods = var.pods, token = var.token })"#;
    assert_reaches_cluster(&format!("resource \"any_vm\" \"a\" {{\n  custom_data = base64encode({filled})\n}}"));
    assert_reaches_cluster(&format!("data \"cloudinit_config\" \"a\" {{\n  part {{ content = {filled} }}\n}}"));
    assert_reaches_cluster(
        r#"data "template_file" "a" {
  template = file("init.sh.tpl")
  vars     = { pods = var.pods, token = var.token }
}
resource "any_vm" "a" { user_data = data.template_file.a.rendered }"#,
    );
}

#[test]
fn provisioners_that_reach_one_host_set_up_one_machine() {
    assert_reaches_cluster(
        r#"resource "hcloud_server" "server" {}
resource "terraform_data" "configuration" {
  connection { host = hcloud_server.server.ipv4_address }
  provisioner "file" {
    content     = yamlencode({ cluster-cidr = var.pods })
    destination = "/etc/rancher/k3s/config.yaml"
  }
}
resource "terraform_data" "installation" {
  provisioner "remote-exec" {
    connection { host = hcloud_server.server.ipv4_address }
    inline = ["set -e", "curl -sfL https://get.k3s.io | sh -s - --disable traefik"]
  }
}"#,
    );
}
