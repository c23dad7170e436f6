//! Nothing is lost in reading, and what is not YAML yet, or at all, is no syntax error.

use crate::support::*;
use serde_json::json;

const HEALTHY_FILE: &str = "metal/kubeadm.yaml";

fn healthy() -> String {
    kubeadm("10.244.0.0/16", "10.96.0.0/12")
}

/// A file that nobody named, beside a healthy one.
fn in_folder(name: &str, input: &str) -> Vetted {
    vet_files(&[(HEALTHY_FILE, &healthy()), (name, input)])
}

fn named(name: &str, input: &str) -> Vetted {
    vet_with(json!({ "name": name, "input": input }))
}

#[test]
fn a_missing_separator_is_one_finding_where_the_second_document_starts() {
    let init = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nlocalAPIEndpoint: {advertiseAddress: 192.168.1.10}\n";
    let (web, other) = (service("web", "type: ClusterIP"), "apiVersion: example.com/v1\nkind: Widget\n");
    for [first, second] in [[init, &healthy()], [&web, &service("db", "type: ClusterIP")], [&web, other]] {
        let input = [first, second].concat();
        let vetted = in_folder("both.yaml", &input);
        let finding = &vetted.assert_alarms(&["warning lost-key: apiVersion"]).findings()[0];
        assert_eq!(finding["span"]["start"]["line"], first.lines().count() + 1);
        assert_eq!(run("fix", json!({ "input": input, "unsafe": true }))["files"][0]["text"], stream(&[first, second]));
    }
    in_folder("twice.yaml", &format!("{web}kind: Service\n")).assert_quiet();
    in_folder("others.yaml", &[other, &other.replace("Widget", "Gadget")].concat()).assert_quiet_as(&[&[HEALTHY_FILE]]);
}

#[test]
fn a_missing_separator_is_found_in_a_file_that_a_tool_deploys() {
    let both = [service("web", "type: ClusterIP"), service("db", "type: ClusterIP")].concat();
    vet_files(&[("kustomization.yaml", "resources: [both.yaml]\n"), ("both.yaml", &both)])
        .assert_alarms(&["warning lost-key: apiVersion"]);
}

#[test]
fn a_broken_file_of_a_known_kind_is_a_finding_in_a_folder() {
    let item = r#"{"apiVersion":"v1","kind":"Service","metadata":{"name":"a \" }"},"spec":{"ports":[]"#;
    for (input, at) in [
        (item.into(), "{"),
        (format!("[{item}"), "{"),
        (format!(r#"{{"apiVersion":"v1","items":[{item}"#), "{"),
        (r#"{"kind":"NodeList","apiVersion":"v1","items":[{"metadata":{"name":"a"#.into(), "\""),
        ("apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Service\n  spec: \"a\n".into(), "\""),
        ("- kind: Service\n  apiVersion: v1\n  spec: \"a\n".into(), "\""),
        ("# Rendered from {{ values }}\napiVersion: v1\nkind: Service\nspec: \"a\n".into(), "\""),
    ] {
        in_folder("bad.json", &input).assert_alarms(&[&format!("error syntax-error: {at}")]);
        in_folder("bad.json", &input.replace("Service", "Widget").replace("Node", "Widget"))
            .assert_quiet_as(&[&[HEALTHY_FILE]]);
    }
}

#[test]
fn a_misspelt_type_key_is_named_and_hides_nothing() {
    for (key, written) in [("apiVersion", "apiversion"), ("apiVersion", "api_version"), ("kind", "Kind")] {
        in_folder("other/bad.yaml", &kubeadm("10.0.0.0/33", "10.96.0.0/12").replace(key, written))
            .assert_alarms(&[&format!("warning lost-key: {written}"), "error invalid-range: 10.0.0.0/33"]);
    }
    in_folder("other.yaml", "apiversion: example.com/v1\nkind: Widget\n").assert_quiet_as(&[&[HEALTHY_FILE]]);
}

#[test]
fn a_here_document_in_a_config_map_is_a_string() {
    let script = "apiVersion: v1\nkind: ConfigMap\ndata:\n  run.sh: |\n    cat <<EOF\n    hello\n    EOF\n";
    vet(&format!("    # generated\n{script}---\n{}", kubeadm("10.0.0.0/33", "")))
        .assert_alarms(&["error invalid-range: 10.0.0.0/33"]);
}

#[test]
fn a_comment_does_not_decide_what_a_file_is() {
    let inventory =
        "all:\n  hosts:\n    a: {ip: 192.168.1.300}\n  children:\n    kube_control_plane:\n      hosts: {a: }\n";
    for comment in ["", "# becomes apiVersion: kubeadm.k8s.io/v1beta4\n"] {
        named("hosts.yaml", &format!("{comment}{inventory}")).assert_alarms(&["error invalid-address: 192.168.1.300"]);
    }
}

#[test]
fn what_kubectls_reader_refuses_is_refused() {
    let web = service("web", "type: ClusterIP");
    for (rest, at) in [
        ("x:\n-\ta: 1\n", "\t"),
        ("x:\n- \ta\n", "\t"),
        ("---apiVersion: v1\n", "---apiVersion: v1"),
        ("----\n", "----"),
        ("--- {apiVersion: v1, kind: Node}\n", "{apiVersion: v1, kind: Node}"),
    ] {
        in_folder("web.yaml", &format!("{web}{rest}")).assert_alarms(&[&format!("error syntax-error: {at}")]);
    }
    for rest in ["x:\ta\n", "x: [a,\n\tb]\n", "---# next\n", "--- # next\n", "x: |\n  ---a\n"] {
        vet(&format!("{web}{rest}")).assert_quiet_alone();
    }
}

#[test]
fn a_lower_case_placeholder_counts_only_in_a_file_that_is_called_a_template() {
    let text = service("web", "type: ExternalName, externalName: service_address");
    vet_files(&[("web.yaml", &text)]).assert_alarms(&["error invalid-name: service_address"]);
    let template = vet_files(&[("web.template.yaml", &text)]);
    template.assert_quiet_for_an_unknown();
    assert_eq!(template.findings()[0]["rule"], "unchecked-value");
    vet_files(&[("template.yaml", &service("web", "clusterIP: 10.96.0.300"))])
        .assert_alarms(&["error invalid-address: 10.96.0.300"]);
}

#[test]
fn a_placeholder_is_unknown_and_the_rest_is_checked() {
    for pods in ["@POD_CIDR@", "@@pods@@", "%PODS%", "10.@NET@.0.0/16"] {
        vet(&kubeadm(pods, "10.96.0.0/33")).assert_alarms(&["error invalid-range: 10.96.0.0/33"]);
    }
    vet(&kubeadm("@10.244.0.0/16", "")).assert_alarms(&["error syntax-error: @"]);
}

#[test]
fn a_template_that_is_not_yaml_yet_is_a_note() {
    for (name, rest) in [("k.yaml", "@EXTRA@\n"), ("k.yaml", "$EXTRA\n"), ("k.yaml.tpl", "[[ if extra ]]\n")] {
        let vetted = named(name, &(healthy() + rest));
        assert!(vetted.findings().iter().any(|finding| finding["rule"] == "unchecked-value"), "{}", vetted.report);
        assert_eq!(vetted.report["valid"], true);
    }
}

#[test]
fn a_file_of_another_language_is_never_a_syntax_error() {
    let program = "x = {\n  name: 'net'\n  kind: [\n";
    let lookalike = "apiVersion: \"v1\"\nkind: \"Service\"\nspec: {\n\tports: [\n";
    for (name, input) in [("main.bicep", program), ("a.xyz", program), ("Makefile", program), ("web.cue", lookalike)] {
        named(name, input).assert_alarms(&["warning nothing-checked: "]);
        in_folder(name, input).assert_quiet_as(&[&[HEALTHY_FILE]]);
    }
    for (name, input) in [("a.yaml", program), ("web.conf", lookalike)] {
        assert_eq!(named(name, input).findings()[0]["rule"], "syntax-error");
    }
}

#[test]
fn only_a_comment_silences_a_finding() {
    let with = |before: &str, after: &str| {
        vet(&format!("apiVersion: v1\nkind: Service\n{before}spec: {{clusterIP: 10.96.0.999, {after}\n"))
    };
    for (before, after) in [
        ("", "x: \"a \\\" # netvet: ignore invalid-address b\"}"),
        ("", "x: 'it''s # netvet: ignore invalid-address b'}"),
        ("x: |\n  # netvet: ignore invalid-address\n", "}"),
    ] {
        with(before, after).assert_alarms(&["error invalid-address: 10.96.0.999"]);
    }
    with("", "x: it's} # why # netvet: ignore invalid-address").assert_quiet_until(
        "netvet: ignore",
        "netvet: heed",
        "error invalid-address: 10.96.0.999",
    );
    with("x: a\n  # netvet: ignore invalid-address\n", "}").assert_quiet_until(
        "netvet: ignore",
        "netvet: heed",
        "error invalid-address: 10.96.0.999",
    );
}

#[test]
fn no_list_is_cut_short() {
    let addresses: String = (1..99).map(|host| format!("10.0.0.{host}, ")).collect();
    let input =
        format!("apiVersion: v1\nbaseDomain: e.com\nplatform:\n  baremetal:\n    apiVIPs: [{addresses}10.0.0.999]\n");
    assert!(vet(&input).alarms().contains(&"error invalid-address: 10.0.0.999".into()));
}

#[test]
fn a_list_within_a_list_is_read_and_an_item_of_no_kind_is_counted() {
    let bad = json!({ "apiVersion": "v1", "kind": "Service", "spec": { "clusterIP": "10.96.0.999" } });
    let list = |items| json!({ "apiVersion": "v1", "kind": "List", "items": items });
    let vetted = vet(&list(json!([list(json!([bad])), { "spec": {} }])).to_string());
    assert_eq!(vetted.assert_alarms(&["error invalid-address: 10.96.0.999"]).report["summary"]["skipped"], 1);
}

#[test]
fn the_caller_can_state_the_type_of_bare_items_and_is_told_how() {
    let items = json!([{ "metadata": { "name": "a" }, "spec": { "podCIDR": "10.244.0.0/33" } }]);
    for input in [items.clone(), items.to_string().into(), json!({ "items": items })] {
        let unstated = &run("validate", json!({ "input": input }))["findings"][0];
        assert!(unstated["rule"] == "nothing-checked" && text(&unstated["help"]).contains("itemType"), "{unstated}");
        let report = run("validate", json!({ "input": input, "itemType": { "apiVersion": "v1", "kind": "Node" } }));
        let finding = &report["findings"][0];
        assert_eq!(json!([finding["rule"], finding["object"]]), json!(["invalid-range", "Node/a"]));
    }
}

#[test]
fn a_limit_names_its_file_and_an_unrelated_file_passes_none() {
    let deep = "[".repeat(300);
    in_folder("data.json", &deep).assert_quiet_as(&[&[HEALTHY_FILE]]);
    let addresses = format!("externalIPs: [{}]", "x,".repeat(200_001));
    for input in [format!("{}x: {deep}", healthy()), service("web", &addresses)] {
        let files = json!([{ "name": "a.yaml", "input": "" }, { "name": "big.yaml", "input": input }]);
        let report = run("validate", json!({ "files": files }));
        let is_named = |finding: &serde_json::Value| finding["file"] == "big.yaml" && finding["severity"] == "warning";
        assert!(list(&report["findings"]).iter().any(is_named), "{report}");
    }
}

#[test]
fn a_fault_in_the_settings_names_its_place() {
    for (rest, place) in [
        ("rules:\n  address-in-range: warn\n", "rules.address-in-range"),
        ("reserved: [10.0.0.0/8]\nreserved: [192.168.0.0/16]\n", "line 2: `reserved`"),
        ("rules:\n\ta: b\n", "line 3: a tab"),
    ] {
        let reply = reply("settings", json!({ "input": format!("version: 1\n{rest}") }));
        assert!(text(&reply["error"]["message"]).contains(place), "{reply}");
    }
}
