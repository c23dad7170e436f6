//! The shape of a report: places, versions, counts and the user's own settings.

use crate::support::*;
use serde_json::{Value, json};

#[test]
fn a_span_covers_the_faulty_part_in_utf16_columns() {
    let vetted = vet(
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking: {dnsDomain: \"😀\", podSubnet: '10.1.0.0/16,fd00::/129'}\n",
    );
    let finding = vetted.findings().last().unwrap();
    assert_eq!(finding["span"], json!({ "start": { "line": 3, "column": 55 }, "end": { "line": 3, "column": 65 } }));
    assert_eq!(
        (&finding["path"], &finding["segments"]),
        (&json!("networking.podSubnet"), &json!(["networking", "podSubnet"]))
    );
}

#[test]
fn a_path_goes_through_a_list_and_on_into_embedded_text() {
    let dump = "apiVersion: v1\nitems:\n- {apiVersion: v1, kind: Secret}\n- apiVersion: v1\n  data:\n    net-conf.json: |\n      {\"Network\": \"10.1.0.0/33\"}\n  kind: ConfigMap\n  metadata: {name: flannel}\nkind: List\n";
    let vetted = vet(dump);
    let finding = &vetted.assert_alarms(&["error invalid-range: 10.1.0.0/33"]).findings()[0];
    assert_eq!(
        (text(&finding["path"]), text(&finding["object"])),
        ("items[1].data[net-conf.json].Network", "ConfigMap/flannel")
    );
    assert_eq!([&vetted.report["summary"]["checked"], &vetted.report["summary"]["skipped"]], [1, 1]);
}

/// Items of a list are released as they are read, and documents are kept whole. Both must give the same findings.
#[test]
fn a_list_gives_the_findings_of_its_items_as_documents() {
    let outline = |vetted: Vetted| {
        vetted
            .findings()
            .iter()
            .map(|finding| json!([finding["rule"], finding["severity"], finding["message"]]))
            .collect::<Vec<_>>()
    };
    let mut random = fastrand::Rng::with_seed(10);
    let mut objects: Vec<String> = verdict_cases()
        .iter()
        .flat_map(|case| text(&case["input"]).split("---\n").map(String::from).collect::<Vec<_>>())
        .collect();
    objects.retain(|object| object.starts_with("apiVersion") && object.contains("\nkind:"));
    for _ in 0..600 {
        let chosen: Vec<&str> =
            (0..random.usize(1..5)).map(|_| objects[random.usize(..objects.len())].as_str()).collect();
        let items: String =
            chosen.iter().map(|object| format!("- {}\n", object.trim_end().replace('\n', "\n  "))).collect();
        let (as_list, as_documents) =
            (vet(&format!("apiVersion: v1\nitems:\n{items}kind: List\n")), vet(&stream(&chosen)));
        // A syntax error ends its document, which for a list is all that follows.
        if as_documents.findings().iter().all(|finding| finding["path"] != "" || finding["object"].is_string()) {
            assert_eq!(outline(as_list), outline(as_documents), "{items}");
        }
    }
}

#[test]
fn an_item_may_use_an_anchor_of_an_earlier_one() {
    let list = "kind: NodeList\napiVersion: v1\nitems:\n- {metadata: {name: a}, spec: &s {podCIDR: 10.1.0.0/24}}\n- {metadata: {name: b}, spec: *s}\n";
    let vetted = vet(list);
    assert_eq!(
        vetted.assert_alarms(&["error node-range-overlap: 10.1.0.0/24"]).findings()[0]["path"],
        "items[1].spec.podCIDR"
    );
}

#[test]
fn parsed_objects_are_documents_with_no_spans_and_no_fixes() {
    let node = |range: &str| json!({ "apiVersion": "v1", "kind": "Node", "spec": { "podCIDRs": [range] } });
    let report = run("validate", json!({ "input": [node("10.1.0.0/24"), node("10.2.0.1/24")] }));
    let [finding] = list(&report["findings"]) else { panic!("{report}") };
    assert_eq!((&finding["document"], &finding["segments"]), (&json!(1), &json!(["spec", "podCIDRs", 0])));
    assert!(finding["span"].is_null() && finding["fix"].is_null());
}

#[test]
fn the_version_is_the_options_or_the_inputs_or_the_newest() {
    let web = service("web", "externalIPs: [192.168.001.5]");
    let named = stream(&[&web, &(kubeadm("10.244.0.0/16", "") + "kubernetesVersion: v1.35.2\n")]);
    let judged = |input: &str, version: Value| {
        let report = run("validate", json!({ "input": input, "options": { "kubernetesVersion": version } }));
        json!([report["kubernetesVersion"], report["valid"]])
    };
    assert_eq!(judged(&web, Value::Null), json!(["1.36", false]));
    assert_eq!(judged(&named, Value::Null), json!(["1.35", true]));
    assert_eq!(judged(&named, json!("1.36")), json!(["1.36", false]));
    let built_in =
        "apiVersion: networking.k8s.io/v1alpha1\nkind: ClusterCIDR\nspec: {ipv4: 10.1.0.0/16, perNodeHostBits: 8}\n";
    assert_eq!(judged(built_in, Value::Null), json!(["1.28", true]));
}

#[test]
fn levels_change_severity_but_never_who_refuses() {
    let with = |level| {
        run("validate", json!({ "input": kubeadm("x", ""), "options": { "rules": { "invalid-range": level } } }))
    };
    assert_eq!(with("off")["findings"], json!([]));
    let lowered = with("note");
    assert_eq!(json!([lowered["valid"], lowered["findings"][0]["rejectedBy"]]), json!([true, ["kubeadm"]]));
}

#[test]
fn a_comment_silences_one_rule_on_its_line_or_the_next() {
    let public = "172.32.0.0/16";
    vet(&kubeadm(&format!("{public} # netvet: ignore cluster-dns, special-range"), "")).assert_quiet_until(
        "netvet: ignore",
        "netvet: heed",
        "warning special-range: 172.32.0.0/16",
    );
    vet(&kubeadm(public, "").replace("  pod", "  # netvet: ignore special-range\n  pod")).assert_quiet_until(
        "netvet: ignore",
        "netvet: heed",
        "warning special-range: 172.32.0.0/16",
    );
    vet(&kubeadm(&format!("{public} # netvet: ignore range-overlap"), ""))
        .assert_alarms(&["warning special-range: 172.32.0.0/16"]);
}

#[test]
fn version_1_of_the_settings_file_opens_whole() {
    let file = "version: 1\nkubernetesVersion: 1.30\ngrouping: one\nreserved:\n  - {cidr: 10.0.0.0/16, name: office}\n  - 10.9.0.0/16\nrules:\n  special-range: off\nexclude: [vendor/]\nstrict: true\n";
    let reserved = json!([{ "cidr": "10.0.0.0/16", "name": "office" }, "10.9.0.0/16"]);
    let options = json!({ "kubernetesVersion": "1.30", "grouping": "one", "reserved": reserved, "rules": { "special-range": "off" } });
    assert_eq!(
        run("settings", json!({ "input": file })),
        json!({ "options": options, "exclude": ["vendor/"], "strict": true })
    );
    for bad in ["", "strict: true", "version: 2", "version: 1\nreserve: []", "version: 1\nstrict: maybe", "version: ["]
    {
        assert_eq!(error_code("settings", json!({ "input": bad })), "bad-arguments", "{bad}");
    }
}

#[test]
fn describe_gives_capacity_and_marks_collisions() {
    let input = stream(&[&kubeadm("10.96.0.0/16,fd00:1::/56", "10.96.0.0/12,fd00:2::/112"), &node("a", "fd00:1::5")]);
    let cluster = &run("describe", json!({ "input": input }))["clusters"][0];
    assert_eq!(
        cluster["capacity"],
        json!({ "nodes": "0", "nodesLeft": "0", "podsPerNode": "110", "services": "65535" })
    );
    let ranges: Vec<Value> = list(&cluster["ranges"])
        .iter()
        .map(|range| json!([range["role"], range["addresses"], range["conflicts"]]))
        .collect();
    let expected = json!([
        ["pods", "65536", [2]],
        ["pods", "4722366482869645213696", []],
        ["services", "1048576", [0]],
        ["services", "65536", []]
    ]);
    assert_eq!(
        (json!(ranges), &cluster["family"], &cluster["addresses"][0]["conflicts"]),
        (expected, &json!("dual-stack"), &json!([1]))
    );
}
