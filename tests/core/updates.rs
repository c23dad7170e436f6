//! An update says what it compared.

use crate::support::*;
use serde_json::{Value, json};

fn update(old: &str, new: &str) -> Vetted {
    vet_with(json!({ "name": "new.yaml", "input": new, "old": old }))
}

/// Each note of what was not compared, as the text that it underlines.
fn not_compared(vetted: &Vetted) -> Vec<String> {
    let notes = vetted.findings().iter().filter(|finding| finding["rule"] == "not-compared");
    notes.map(|note| vetted.underlined(note)).collect()
}

fn web(namespace: &str, address: &str) -> String {
    service(&format!("web\n  namespace: '{namespace}'"), &format!("clusterIP: {address}"))
}

fn place(finding: &Value) -> Value {
    json!([finding["rule"], finding["file"], finding["span"]["start"]["line"], finding["span"]["start"]["column"]])
}

#[test]
fn an_object_with_no_old_version_is_named_and_the_others_are_counted() {
    let kept = web("", "10.96.0.20");
    let vetted = update(&kept, &stream(&[&kept, &service("db", "type: ClusterIP")]));
    assert_eq!(not_compared(&vetted), ["db"]);
    assert!(text(&vetted.findings()[0]["message"]).contains("Service/db"));
    assert_eq!(vetted.report["summary"]["compared"], 1);
    assert!(vet(&kept).findings().is_empty() && vet(&kept).report["summary"]["compared"].is_null());
    assert_eq!(not_compared(&update(&kept, "kubeadm init --pod-network-cidr=10.244.0.0/16")), ["kubeadm"]);
}

#[test]
fn a_cluster_scoped_object_is_paired_whatever_its_namespace() {
    let node = |namespace, block| {
        format!(
            "apiVersion: v1\nkind: Node\nmetadata: {{name: a, namespace: {namespace}}}\nspec:\n  podCIDR: {block}\n"
        )
    };
    update(&node("x", "10.1.0.0/24"), &node("y", "10.2.0.0/24")).assert_alarms(&["error immutable-field: 10.2.0.0/24"]);
}

#[test]
fn a_manifest_with_no_namespace_is_paired_with_the_one_live_object_of_its_name() {
    let (prod, dev, new) = (web("prod", "10.96.0.20"), web("dev", "10.96.0.21"), web("", "10.96.0.30"));
    update(&prod, &new).assert_alarms(&["error immutable-field: 10.96.0.30"]);
    for (old, new) in [(stream(&[&prod, &dev]), &new), (prod.clone(), &dev)] {
        assert_eq!(not_compared(update(&old, new).assert_alarms(&[])), ["web"]);
    }
    assert!(update(&stream(&[&prod, &dev]), &dev).findings().is_empty());
}

#[test]
fn the_kubeadm_config_map_and_a_kubeadm_file_are_versions_of_one_thing() {
    let file = |pods| kubeadm(pods, "10.96.0.0/12");
    let live = |pods| {
        let head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: kubeadm-config, namespace: kube-system}";
        format!("{head}\ndata:\n  ClusterConfiguration: |\n    {}", file(pods).replace('\n', "\n    "))
    };
    for (old, new) in [(live("10.1.0.0/16"), file("10.2.0.0/16")), (file("10.1.0.0/16"), live("10.2.0.0/16"))] {
        update(&old, &new).assert_alarms(&["error range-changed: 10.2.0.0/16"]);
    }
    assert!(update(&live("10.1.0.0/16"), &file("10.1.0.0/16")).findings().is_empty());
}

#[test]
fn a_fault_in_the_old_text_has_its_place_there() {
    let new = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    let broken = format!("\n\n{}", kubeadm("\"10.244.0.0/16", ""));
    let finding_of =
        |vetted: Vetted, rule: &str| place(vetted.findings().iter().find(|finding| finding["rule"] == rule).unwrap());
    assert_eq!(finding_of(update(&broken, &new), "syntax-error"), json!(["syntax-error", "new.yaml (old)", 6, 14]));
    let named = json!({ "input": new, "old": broken, "oldName": "live.yaml" });
    assert_eq!(finding_of(vet_with(named), "syntax-error"), json!(["syntax-error", "live.yaml", 6, 14]));
    let variables =
        json!({ "name": "group_vars/all.yml", "input": "kube_pods_subnet: 10.233.64.0/18", "old": "\na: [" });
    assert_eq!(
        finding_of(vet_with(variables), "syntax-error"),
        json!(["syntax-error", "group_vars/all.yml (old)", 2, 4])
    );
}

#[test]
fn a_range_that_was_faulty_or_is_another_clusters_is_not_compared() {
    let new = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    assert_eq!(
        not_compared(update(&kubeadm("10.244.0.0/33", "10.96.0.0/12"), &new).assert_alarms(&[])),
        ["10.244.0.0/16"]
    );
    let [east, west] = ["east", "west"].map(|name| format!("{new}clusterName: {name}\n"));
    assert_eq!(not_compared(&update(&east, &west)), ["10.244.0.0/16"]);
}

#[test]
fn an_old_version_gives_what_the_same_base_gives_in_any_language() {
    let talos =
        "version: v1alpha1\nmachine: {type: controlplane}\ncluster:\n  network:\n    podSubnets: [10.20.0.0/16]\n";
    for (name, old) in [
        ("kubeadm.yaml", &*kubeadm("10.20.0.0/16", "10.96.0.0/12")),
        ("controlplane.yaml", talos),
        ("up.sh", "PODS=10.20.0.0/16\nkubeadm init --pod-network-cidr=$PODS\n"),
        ("main.tf", "resource \"aws_vpc\" \"main\" {\n  cidr_block = \"10.20.0.0/16\"\n}\n"),
    ] {
        let input = old.replace("10.20.", "10.21.");
        let updated = vet_with(json!({ "name": name, "input": input, "old": old }));
        let reviewed =
            vet_with(json!({ "name": name, "input": input, "options": { "base": [{ "name": name, "input": old }] } }));
        assert_eq!(
            (&updated.report["valid"], &updated.report["summary"]["compared"]),
            (&json!(false), &json!(1)),
            "{name}"
        );
        assert_eq!(updated.findings(), reviewed.findings());
        assert_eq!(updated.report["changes"], reviewed.report["changes"]);
    }
}

#[test]
fn an_update_keeps_the_faults_that_its_old_version_had() {
    let overlapping = kubeadm("10.96.0.0/16", "10.96.0.0/12");
    assert_eq!(update(&overlapping, &overlapping).alarms(), vet(&overlapping).alarms());
    assert_eq!(vet(&overlapping).report["valid"], false);
}

#[test]
fn admission_only_warns_of_a_range_that_changes() {
    let object = |pods: &str| {
        json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": { "name": "east" },
            "spec": { "clusterNetwork": { "pods": { "cidrBlocks": [pods] } } } })
    };
    let warnings = |pods| {
        let request =
            json!({ "uid": "1", "operation": "UPDATE", "object": object(pods), "oldObject": object("10.1.0.0/16") });
        let response = run("admit", json!({ "request": request }));
        assert_eq!(response["allowed"], true);
        list(&response["warnings"]).iter().filter(|warning| text(warning).contains("changes from 10.1.0.0/16")).count()
    };
    assert_eq!([warnings("10.2.0.0/16"), warnings("10.1.0.0/16")], [1, 0]);
}
