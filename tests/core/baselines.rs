//! A baseline covers the faults that it recorded, with their parties, and no others.

use crate::support::*;
use serde_json::{Value, json};

fn with_nodes(head: &str, addresses: &[&str]) -> String {
    addresses.iter().fold(head.into(), |text, address| {
        text + "---\n" + &node("a", address).replace("name: a", &format!("name: n{address}"))
    })
}

fn baseline_of(input: &str) -> Value {
    run("baseline", json!({ "input": input }))
}

fn is_covered(input: &str, baseline: &Value) -> bool {
    assert!(!vet(input).alarms().is_empty());
    vet_with(json!({ "input": input, "options": { "baseline": baseline } })).alarms().is_empty()
}

#[test]
fn a_further_party_is_a_new_fault() {
    for head in [metallb("lan", "10.244.0.0/28"), kubeadm("10.244.0.0/16", "10.96.0.0/12")] {
        let baseline = baseline_of(&with_nodes(&head, &["10.244.0.5", "10.244.0.6"]));
        assert_eq!(baseline["version"], 2);
        assert!(is_covered(&format!("# moved\n{}", with_nodes(&head, &["10.244.0.5", "10.244.0.6"])), &baseline));
        assert!(is_covered(&with_nodes(&head, &["10.244.0.5"]), &baseline));
        assert!(!is_covered(&with_nodes(&head, &["10.244.0.5", "10.244.0.6", "10.244.0.7"]), &baseline));
        assert!(!is_covered(&with_nodes(&head, &["10.244.0.5", "10.244.0.4"]), &baseline));
    }
}

#[test]
fn mending_the_first_party_leaves_the_others_covered() {
    let talconfig = |hosts: &[u8]| {
        let nodes = hosts.iter().map(|host| format!("  - {{hostname: n{host}, ipAddress: 10.244.0.{host}}}\n"));
        format!("clusterName: home\nendpoint: https://k8s.example.com:6443\nnodes:\n{}", nodes.collect::<String>())
    };
    assert!(is_covered(&talconfig(&[6]), &baseline_of(&talconfig(&[5, 6]))));
}

#[test]
fn another_reserved_network_is_a_new_fault() {
    let input = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    let baseline = run("baseline", json!({ "input": input, "options": { "reserved": "10.244.1.0/24" } }));
    let with =
        |reserved| vet_with(json!({ "input": input, "options": { "reserved": reserved, "baseline": baseline } }));
    with("10.244.1.0/24").assert_alarms(&[]);
    with("10.244.9.0/24").assert_alarms(&["error reserved-overlap: 10.244.0.0/16"]);
}

#[test]
fn version_1_covers_what_it_covered() {
    let entry = |rule, key, text| json!({ "file": "", "rule": rule, "object": "ClusterConfiguration", "keys": ["networking", key], "text": text });
    let findings =
        [entry("range-overlap", "serviceSubnet", "10.96.0.0/12"), entry("invalid-range", "podSubnet", "none")];
    let baseline = json!({ "version": 1, "findings": findings });
    assert!(is_covered(&kubeadm("10.100.0.0/16", "10.96.0.0/12"), &baseline));
    assert!(is_covered(&kubeadm("none", "10.96.0.0/12"), &baseline));
    assert!(!is_covered(&kubeadm("10.100.0.0/33", "10.96.0.0/12"), &baseline));
}
