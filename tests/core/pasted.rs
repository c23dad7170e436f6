//! Text with no name of its own, and the plans that the playground opens.

use crate::support::{kubeadm, list, run, text, vet, vet_with};
use serde_json::{Value, json};

const TERRAFORM: &str = "/* The\nnetwork */\n// of the lab\nlocals {\n  ranges = [for size in [33] : \"10.0.0.0/${size}\"]\n}\n\
    resource \"aws_vpc\" \"a\" {\n  cidr_block = true ? \"10.0.0.0/33\" : local.ranges[0]\n}\n";
const SCRIPT: &str = "export PODS=10.0.0.0/33\nkubeadm init --pod-network-cidr \"$PODS\"\n";
const BICEP: &str = "resource net 'Microsoft.Network/virtualNetworks@2024-01-01' = {\n  name: 'lab'\n  \
    properties: {\n    addressSpace: {\n      addressPrefixes: ['10.0.0.0/33']\n    }\n  }\n}\n";

#[test]
fn piped_or_unnamed_text_is_read_in_its_own_language() {
    for input in [TERRAFORM, SCRIPT, BICEP] {
        for args in [json!({ "input": input }), json!({ "input": input, "name": "<stdin>" })] {
            vet_with(args).assert_alarms(&["error invalid-range: 10.0.0.0/33"]);
        }
    }
}

#[test]
fn a_command_is_read_behind_a_prompt() {
    for prompt in ["[user@cp1 ~]$", "[root@cp1 ~]#", "root@cp1:~#", "(venv) user@cp1:~$", "user@mac lab %", "❯"] {
        vet(&format!("{prompt} sudo kubeadm init --pod-network-cidr 10.0.0.0/33\n"))
            .assert_alarms(&["error invalid-range: 10.0.0.0/33"]);
    }
}

#[test]
fn a_paste_changes_a_name_only_for_another_language() {
    let yaml = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    for (name, start, expected) in [
        ("a/values.yaml", TERRAFORM, json!("a/main.tf")),
        ("network.tf", TERRAFORM, Value::Null),
        ("network.tf", &yaml, json!("cluster.yaml")),
        ("network.tf", SCRIPT, json!("install.sh")),
        ("up.sh", "apt-get update\n", Value::Null),
        ("up.sh", &yaml, json!("cluster.yaml")),
        ("hosts.ini", "[all]\nnode1 ip=10.0.0.1\n", Value::Null),
    ] {
        assert_eq!(run("paths", json!({ "pasted": { "name": name, "start": start } }))["readAs"], expected, "{name}");
    }
}

/// The planner's file for 60 pods a node, with a part of its first pod range reserved or not.
fn described_plan(target: &str, is_overlapped: bool) -> Value {
    let plan = run("suggest", json!({ "target": target, "nodes": 200, "podsPerNode": 60 }));
    let part = format!("{}/26", text(&plan["pods"][0]).split('/').next().unwrap());
    let reserved = if is_overlapped { vec![part] } else { Vec::new() };
    run("describe", json!({ "name": plan["fileName"], "input": plan["config"], "options": { "reserved": reserved } }))
}

#[test]
fn a_cloud_plan_has_its_pod_range_and_its_pods_a_node() {
    for target in ["gke", "aks"] {
        assert_eq!(described_plan(target, false)["clusters"][0]["capacity"]["podsPerNode"], "60");
    }
    let eks = described_plan("eks", false);
    let lacks: Vec<&str> =
        list(&eks["report"]["clusters"][0]["lacks"]).iter().map(|lack| text(&lack["fact"])).collect();
    assert_eq!(lacks, ["site-networks"]);
}

#[test]
fn a_reserved_network_among_a_clouds_pods_is_reported() {
    assert_eq!(described_plan("eks", true)["report"]["findings"][0]["rule"], "reserved-overlap");
    let gke = described_plan("gke", true);
    assert!(gke["report"]["findings"][0]["fix"].is_object(), "{}", gke["report"]["findings"]);
}
