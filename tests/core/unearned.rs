//! What was not looked at does not pass for sound.

use crate::support::*;
use serde_json::{Value, json};

fn warnings(report: &Value) -> Vec<&str> {
    let warnings = list(&report["findings"]).iter().filter(|finding| finding["severity"] == "warning");
    warnings.map(|finding| text(&finding["message"])).collect()
}

fn two_clusters(options: Value) -> Value {
    let file = |name: &str| {
        let input = kubeadm("10.244.0.0/16", "10.96.0.0/12") + "clusterName: " + name;
        json!({ "name": format!("{name}/kubeadm.yaml"), "input": input })
    };
    run("validate", json!({ "files": [file("harbour"), file("quay")], "options": options }))
}

#[test]
fn a_setting_that_matches_nothing_is_a_warning_where_it_is_in_sight() {
    for (mut options, mistyped) in [
        (json!({ "clusters": { "main": ["harbour", "aps"] } }), "`aps`"),
        (json!({ "links": [["harbour", "qauy"]] }), "`qauy`"),
    ] {
        let report = two_clusters(options.clone());
        assert!(matches!(warnings(&report)[..], [only] if only.contains(mistyped)), "{report}");
        options["root"] = json!({ "folder": "/site", "namesFrom": "/site", "searched": ["harbour", "quay"] });
        assert_eq!(warnings(&two_clusters(options.clone())), [""; 0]);
        options["root"]["searched"] = json!(["."]);
        assert_eq!(warnings(&two_clusters(options)).len(), 1);
    }
}

#[test]
fn a_template_is_opened_and_read_whatever_its_last_extension() {
    for (extension, tag) in [("in", "@NAME@"), ("erb", "<%= @name %>"), ("ftl", "${name}"), ("liquid", "{{ name }}")] {
        let name = format!("kubeadm.yaml.{extension}");
        assert_eq!(run("paths", json!({ "found": [name, "kubeadm.yaml.gpg"] }))["open"], json!([name]));
        let template = kubeadm("10.100.0.0/16", "10.96.0.0/12") + &format!("clusterName: \"{tag}\"\n");
        vet_files(&[(&name, &template), ("notes.yaml", "")]).assert_alarms(&["error range-overlap: 10.96.0.0/12"]);
    }
}

#[test]
fn a_templates_branches_raise_no_false_alarm() {
    for [start, otherwise, end] in [
        ["<% if @large %>", "<% else %>", "<% end %>"],
        ["<%- if @large -%>", "<%- else -%>", "<%- end -%>"],
        ["<#if large>", "<#else>", "</#if>"],
        ["{{#large}}", "{{/large}}{{^large}}", "{{/large}}"],
        ["{{#if large}}", "{{else}}", "{{/if}}"],
    ] {
        let branches = format!("{start}\n  podSubnet: 10.8.0.0/14\n{otherwise}\n  podSubnet: 10.8.0.0/16\n{end}\n");
        let template = kubeadm("", "10.96.0.0/12").replace("  podSubnet: \n", &branches);
        let vetted = vet_files(&[("kubeadm.yaml.in", &template), ("notes.yaml", "")]);
        let rules: Vec<&str> = vetted.findings().iter().map(|finding| text(&finding["rule"])).collect();
        let is_admission = |rule: &&str| ["unchecked-value", "unread-addressing", "nothing-checked"].contains(rule);
        assert!(!rules.is_empty() && rules.iter().all(is_admission), "{start}: {rules:?}");
    }
}

#[test]
fn a_document_whose_kind_is_indented_is_named() {
    let spec = "spec:\n  addresses: [10.0.0.0/24]\n";
    for (head, rule) in [
        ("apiVersion: metallb.io/v1beta1\n  kind: IPAddressPool\nmetadata:\n  name: lan\n", "syntax-error"),
        ("kind: IPAddressPool\n apiVersion: metallb.io/v1beta1\nmetadata:\n  name: lan\n", "syntax-error"),
        ("apiVersion: metallb.io/v1beta1\nmetadata:\n  name: lan\n  kind: IPAddressPool\n", "lost-key"),
    ] {
        let vetted = vet_files(&[("pool.yaml", &format!("{head}{spec}")), ("notes.yaml", "")]);
        assert!(matches!(&vetted.alarms()[..], [only] if only.contains(rule)), "{head}{:?}", vetted.alarms());
    }
}

#[test]
fn a_talconfig_in_a_fence_keeps_its_nodes() {
    let bare =
        "clusterName: home\nendpoint: https://192.168.20.5:6443\nnodes:\n  - {hostname: a, ipAddress: 10.244.0.5}\n";
    for input in [bare.into(), format!("Mine is:\n\n```yaml\n{bare}```\nThanks!\n")] {
        vet(&input).assert_alarms(&["error address-in-range: 10.244.0.5"]);
    }
}

#[test]
fn a_limit_that_one_file_passes_costs_only_that_file() {
    let nested = format!("{}more: {}", metallb("lan", "192.168.1.0/28"), "[".repeat(300));
    for (name, input, severity) in [
        ("office/hosts.ini", "[desktops]\npc[00001:25000].corp\n", "note"),
        ("office/hosts.ini", "[kube_node]\nn[00001:25000] ip=10.96.0.5\n", "warning"),
        ("apps/pool.yaml", &nested, "warning"),
    ] {
        let vetted = vet_files(&[("k.yaml", &kubeadm("10.100.0.0/16", "10.96.0.0/12")), (name, input)]);
        let [overlap, limit] = vetted.findings() else { panic!("{}", vetted.report) };
        assert_eq!([&overlap["rule"], &limit["file"], &limit["severity"]], ["range-overlap", name, severity]);
        let alone = reply("validate", json!({ "name": name, "input": input }));
        assert!(alone["error"]["code"] == "limit" && text(&alone["error"]["message"]).starts_with(name), "{alone}");
    }
}

#[test]
fn a_script_that_is_too_large_to_follow_is_a_warning() {
    let script = format!("NET=10.96.0.0/16\nkubeadm init --pod-network-cidr $NET\n#{}\n", "x".repeat(4 << 20));
    let report = vet_files(&[("up.sh", &script), ("notes.yaml", "")]).report;
    assert!(warnings(&report).iter().any(|message| message.contains("4 MiB")), "{report}");
}
