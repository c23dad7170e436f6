//! A change, held against its base.

use crate::support::*;
use serde_json::{Value, json};

fn named(files: &[(&str, &str)]) -> Value {
    files.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect()
}

fn against(base: &[(&str, &str)], now: &[(&str, &str)]) -> Vetted {
    vet_with(json!({ "files": named(now), "options": { "base": named(base) } }))
}

/// The same file, before and after one replacement.
fn edited(name: &str, text: &str, from: &str, to: &str) -> Vetted {
    against(&[(name, text)], &[(name, &text.replace(from, to))])
}

fn table(vetted: &Vetted) -> Vec<String> {
    let row = |change: &Value| ["kind", "holder", "from", "to"].map(|key| text(&change[key])).join("|");
    list(&vetted.report["changes"]).iter().map(row).collect()
}

fn pinned(name: &str, address: &str) -> String {
    service(name, &format!("type: LoadBalancer, loadBalancerIP: {address}"))
}

fn rules(vetted: &Vetted) -> Vec<&str> {
    vetted.findings().iter().map(|finding| text(&finding["rule"])).collect()
}

#[test]
fn a_new_service_range_is_an_error_until_that_very_change_is_accepted() {
    let [first, second, third] =
        ["10.96.0.0/16", "10.97.0.0/16", "10.98.0.0/16"].map(|range| cluster("east", "10.1.0.0/16", range));
    let vetted = against(&[("a/old.yaml", &first)], &[("b/new.yaml", &second)]);
    vetted.assert_alarms(&["error range-changed: 10.97.0.0/16"]);
    assert_eq!(table(&vetted), ["services||10.96.0.0/16|10.97.0.0/16"]);

    let accept = "east: 10.96.0.0/16 -> 10.97.0.0/16";
    assert!(text(&vetted.findings()[0]["help"]).contains(accept));
    let accepting = |was: &str, is: &str| {
        vet_with(json!({ "input": is, "options": { "base": named(&[("c.yaml", was)]), "accept": [accept] } }))
    };
    accepting(&first, &second).assert_quiet();
    accepting(&second, &third).assert_alarms(&["error range-changed: 10.98.0.0/16"]);
}

#[test]
fn another_cluster_is_no_change_of_the_first() {
    let [east, west] =
        [("east", "10.1.0.0/16"), ("west", "10.2.0.0/16")].map(|(name, pods)| cluster(name, pods, "10.96.0.0/16"));
    let vetted = against(&[("c.yaml", &east)], &[("c.yaml", &west)]);
    vetted.assert_quiet();
    assert!(table(&vetted).contains(&"pods|||10.2.0.0/16".into()));
}

#[test]
fn a_value_that_moves_into_a_variable_is_no_change_and_its_fault_is_not_new() {
    let vetted = against(
        &[("up.sh", "kubeadm init --pod-network-cidr=10.96.0.0/16\n")],
        &[("up.sh", "PODS=10.96.0.0/16\nkubeadm init --pod-network-cidr=$PODS\n")],
    );
    assert_eq!((rules(&vetted), table(&vetted)), (vec![], vec![]));
    assert_eq!(vetted.report["summary"]["inBase"], 1);
}

#[test]
fn a_further_party_to_an_old_fault_is_new() {
    let two = stream(&[
        &metallb("lan", "192.168.1.10-192.168.1.20"),
        &pinned("a", "192.168.1.10"),
        &pinned("b", "192.168.1.10"),
    ]);
    let three = stream(&[&two, &pinned("c", "192.168.1.10")]);
    assert_eq!(rules(&against(&[("a.yaml", &two)], &[("a.yaml", &three)])), ["load-balancer-address"]);
    for (was, is) in [(&two, &two), (&three, &two)] {
        let vetted = against(&[("a.yaml", was)], &[("a.yaml", is)]);
        assert_eq!((rules(&vetted), &vetted.report["summary"]["inBase"]), (vec![], &json!(1)));
    }
}

#[test]
fn a_pinned_address_that_moves_is_a_warning() {
    let text = stream(&[&metallb("lan", "192.168.1.10-192.168.1.20"), &pinned("a", "192.168.1.11")]);
    edited("a.yaml", &text, "1.11", "1.12").assert_alarms(&["warning breaking-change: 192.168.1.12"]);
}

const VPC: &str = r#"resource "aws_vpc" "main" { cidr_block = "10.20.0.0/16" }
resource "aws_subnet" "nodes" {
  vpc_id     = aws_vpc.main.id
  cidr_block = cidrsubnet(aws_vpc.main.cidr_block, 4, 0)
}
"#;

#[test]
fn a_network_and_the_subnets_cut_from_it_get_one_finding() {
    let vetted = edited("main.tf", VPC, "10.20.", "10.21.");
    vetted.assert_alarms(&["error breaking-change: 10.21.0.0/16"]);
    assert_eq!(table(&vetted).len(), 2);
}

#[test]
fn google_widens_a_subnet_in_place_and_replaces_it_to_shrink() {
    let subnet =
        "resource \"google_compute_subnetwork\" \"a\" {\n  network = \"n\"\n  ip_cidr_range = \"10.8.0.0/22\"\n}\n";
    let wider = edited("main.tf", subnet, "/22", "/21");
    assert_eq!((rules(&wider), table(&wider).len()), (vec![], 1));
    edited("main.tf", subnet, "/22", "/23").assert_alarms(&["error breaking-change: 10.8.0.0/23"]);
}

#[test]
fn a_terraform_state_is_a_base() {
    let vpc = json!({ "address": "aws_vpc.main", "mode": "managed", "type": "aws_vpc", "values": { "cidr_block": "10.9.0.0/16" } });
    let state = json!({ "format_version": "1.0", "values": { "root_module": { "resources": [vpc] } } }).to_string();
    against(&[("state.json", &state)], &[("main.tf", VPC)]).assert_alarms(&["error breaking-change: 10.20.0.0/16"]);
}

#[test]
fn a_dump_that_pairs_with_nothing_is_no_pass() {
    let [east, west, live] = ["east", "west", "north"].map(|name| cluster(name, "10.1.0.0/16", "10.96.0.0/16"));
    assert_eq!(
        rules(&against(&[("live.yaml", &live)], &[("east.yaml", &east), ("west.yaml", &west)])),
        ["not-compared"]
    );
}

#[test]
fn a_dump_beside_its_repository_is_no_second_cluster() {
    let file = kubeadm("10.1.0.0/16", "10.96.0.0/16") + "clusterName: lyon\n";
    let metadata = json!({ "name": "kubeadm-config" });
    let dump = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": { "ClusterConfiguration": file } });
    vet_files(&[("lyon/kubeadm.yaml", &file), ("live.json", &dump.to_string())]).assert_quiet();
}

#[test]
fn a_family_that_is_added_is_a_warning_and_a_copy_may_be_corrected() {
    let file = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    let dual = kubeadm("10.244.0.0/16,fd00:1::/56", "10.96.0.0/12,fd00:2::/112");
    against(&[("k.yaml", &file)], &[("k.yaml", &dual)])
        .assert_alarms(&["warning range-changed: fd00:1::/56", "warning range-changed: fd00:2::/112"]);
    let proxy =
        "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nclusterCIDR: 10.1.0.0/16\n";
    edited("proxy.yaml", proxy, "10.1.", "10.2.").assert_alarms(&[]);
}

#[test]
fn the_last_pool_may_not_go_from_under_a_pinned_address() {
    let (pool, web) = (metallb("lan", "192.168.1.10-192.168.1.20"), pinned("a", "192.168.1.11"));
    let file = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    let base = stream(&[&file, &pool, &web]);
    against(&[("a.yaml", &base)], &[("a.yaml", &stream(&[&file, &web]))])
        .assert_alarms(&["warning breaking-change: 192.168.1.11"]);
    against(&[("a.yaml", &base)], &[("a.yaml", &file)]).assert_alarms(&[]);
}
