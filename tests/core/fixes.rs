//! `fix` and `suggest`.

use crate::support::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn fixed(input: &str, allows_unsafe: bool) -> String {
    text(&run("fix", json!({ "input": input, "unsafe": allows_unsafe }))["files"][0]["text"]).into()
}

/// Respells one address or range of the text in a way that has a safe fix.
fn respell(random: &mut fastrand::Rng, input: &str) -> String {
    let (from, to) = [
        (" 10.", " 010."),
        (".0/", ".1/"),
        ("/16", "/016"),
        (" 192.", " ::ffff:192."),
        ("fd00:", "FD00:"),
        ("\n  ", "\n\u{a0} "),
    ][random.usize(..6)];
    let places: Vec<usize> = input.match_indices(from).map(|(at, _)| at).collect();
    random.choice(places).map_or(input.into(), |at| [&input[..at], to, &input[at + from.len()..]].concat())
}

#[test]
fn a_safe_fix_removes_its_finding_adds_none_and_is_idempotent() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut applied = 0;
    let outline = |report: &Value| {
        list(&report["findings"]).iter().map(|finding| json!([finding["rule"], finding["path"]])).collect::<Vec<_>>()
    };
    for case in verdict_cases() {
        let clean = text(&case["input"]);
        let of_clean = run("validate", arguments(&case, clean));
        let is_unread =
            list(&of_clean["findings"]).iter().any(|finding| finding["path"] == "" && finding["object"].is_null());
        for input in BTreeSet::from([clean.into(), respell(&mut random, clean), respell(&mut random, clean)]) {
            let result = run("fix", arguments(&case, &input));
            let output = text(&result["files"][0]["text"]);
            applied += list(&result["applied"]).len();
            assert!(
                list(&result["report"]["findings"]).iter().all(|finding| finding["fix"]["safe"] != true),
                "{input}"
            );
            // Text that did not parse hid its findings. The clean text tells which, unless it does not parse either.
            let known = [outline(&run("validate", arguments(&case, &input))), outline(&of_clean)].concat();
            assert!(
                is_unread || outline(&result["report"]).iter().all(|finding| known.contains(finding)),
                "{input}\n{:#}",
                result["report"]
            );
            let again = run("fix", arguments(&case, output));
            assert_eq!((text(&again["files"][0]["text"]), list(&again["applied"]).len()), (output, 0));
        }
    }
    assert!(applied > 200, "only {applied} fixes were applied");
}

#[test]
fn only_the_faulty_bytes_change() {
    let input = "\u{feff}# Größe\r\n".to_string()
        + &kubeadm("'10.244.1.0/16, fd00:1::/56'   # pods", "010.96.0.0/12,fd00:2::/112").replace('\n', "\r\n");
    assert_eq!(fixed(&input, false), input.replace("1.0/16, ", "0.0/16,").replace("010.", "10."));
}

#[test]
fn moving_a_range_needs_unsafe() {
    let input = kubeadm("10.100.0.0/16", "10.96.0.0/12");
    assert_eq!(fixed(&input, false), input);
    assert_eq!(fixed(&input, true), kubeadm("10.112.0.0/16", "10.96.0.0/12"));
}

#[test]
fn a_default_at_fault_gets_a_key_in_the_files_own_layout() {
    assert_eq!(
        fixed("# server\r\nnode-ip: 10.42.1.5\r\n", true),
        "# server\r\ncluster-cidr: \"10.44.0.0/16\"\r\nnode-ip: 10.42.1.5\r\n"
    );
    let k0s = "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec:\n  api:\n    address: 10.98.4.10\n";
    assert_eq!(fixed(k0s, true), k0s.replace("  api:", "  network:\n    serviceCIDR: \"10.112.0.0/12\"\n  api:"));
    let as_json = r#"{"apiVersion": "k0s.k0sproject.io/v1beta1", "kind": "ClusterConfig", "spec": {"api": {"address": "10.98.4.10"}}}"#;
    assert_eq!(
        fixed(as_json, true),
        as_json.replace(r#"{"api":"#, r#"{"network": {"serviceCIDR": "10.112.0.0/12"}, "api":"#)
    );
}

#[test]
fn brackets_come_with_the_quotes_that_they_need() {
    let config = |value: &str| {
        format!("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\ncontrolPlaneEndpoint: {value}\n")
    };
    for written in ["fd00::10:6443", "\"fd00::10:6443\"", "[fd00::10]:6443"] {
        assert_eq!(fixed(&config(written), true), config("\"[fd00::10]:6443\""));
    }
    // To kubeadm that is one valid address, so the port is a guess.
    assert_eq!(fixed(&config("fd00::10:6443"), false), config("fd00::10:6443"));
}

#[test]
fn a_fix_reaches_into_embedded_text_and_to_a_fields_twin() {
    let map = json!({ "apiVersion": "v1", "kind": "ConfigMap", "data": { "ClusterConfiguration": kubeadm("10.244.3.0/16", "10.96.0.0/12") } }).to_string();
    assert_eq!(fixed(&map, false), map.replace("244.3", "244.0"));
    let twins = service("web", "clusterIP: 10.96.0.020, clusterIPs: [10.96.0.020]");
    assert_eq!(fixed(&twins, false), twins.replace("020", "20"));
}

#[test]
fn every_suggested_plan_is_clean_and_large_enough() {
    let mut random = fastrand::Rng::with_seed(9);
    let mut planned = 0;
    for _ in 0..400 {
        let avoidable = [
            "10.0.0.0/8",
            "10.128.0.0/12",
            "10.200.0.0/13",
            "172.16.0.0/12",
            "192.168.0.0/16",
            "100.64.0.0/10",
            "fd00::/16",
        ];
        let avoid: Vec<Value> =
            avoidable.iter().filter(|_| random.bool()).map(|cidr| json!({ "cidr": cidr })).collect();
        let families = [json!(["IPv4"]), json!(["IPv6"]), json!(["IPv4", "IPv6"]), json!(["IPv6", "IPv4"])]
            [random.usize(..4)]
        .clone();
        let wanted = [14, 10, 19].map(|bits| random.u32(..bits)).map(|bits| random.u64(1..=1 << bits));
        let args = json!({ "nodes": wanted[0], "podsPerNode": wanted[1], "services": wanted[2], "families": families, "avoid": avoid });
        let reply = reply("suggest", args.clone());
        if reply["error"]["code"] == "refused" {
            continue;
        }
        planned += 1;
        let described = run(
            "describe",
            json!({ "input": reply["result"]["kubeadm"], "options": { "reserved": avoid, "kubernetesVersion": "1.30" } }),
        );
        assert_eq!(described["report"]["findings"], json!([]), "{args}");
        let cluster = &described["clusters"][0];
        let ranges =
            list(&cluster["ranges"]).iter().filter(|range| range["role"] != "reserved").map(|range| &range["cidr"]);
        assert!(ranges.eq(list(&reply["result"]["pods"]).iter().chain(list(&reply["result"]["services"]))));
        for (key, wanted) in ["nodes", "podsPerNode", "services"].into_iter().zip(wanted) {
            assert!(text(&cluster["capacity"][key]).parse::<u128>().unwrap() >= wanted.into(), "{key} of {args}");
        }
    }
    assert!(planned > 350, "only {planned} plans were made");
    assert_eq!(error_code("suggest", json!({ "nodes": 100_000 })), "refused");
    assert_eq!(error_code("suggest", json!({ "nodes": 0 })), "bad-arguments");
}

#[test]
fn a_fix_of_the_layout_leaves_the_users_data_alone() {
    let data = "data:\n  a: |\n    {\"msg\": \"Note: “hi”\"}\n    \tindented: “so”\n  b: \"Prix\u{a0}: 5\"\n";
    for indent in ["\u{a0}\u{a0}", "\t"] {
        let with = |indent: &str| format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n{indent}name: x\n{data}");
        assert_eq!(fixed(&with(indent), true), with("  "));
    }
}

#[test]
fn a_tab_is_fixed_whatever_ends_the_lines() {
    assert_eq!(fixed("a:\r\tb: 1\r", false), "a:\r  b: 1\r");
}

#[test]
fn a_range_that_an_alias_shares_is_not_moved() {
    let input = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nspec: {clusterNetwork: {pods: &a {cidrBlocks: [10.0.0.0/16]}, services: *a}}\n";
    assert_eq!(fixed(input, true), input);
}
