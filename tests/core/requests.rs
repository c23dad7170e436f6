//! The JSON of requests and replies.

use crate::support::*;
use serde_json::{Value, json};

fn call(op: &str, args: &str) -> String {
    netvet::call(&format!(r#"{{"op":"{op}","args":{args}}}"#))
}

#[test]
fn an_argument_error_names_the_key_and_the_value() {
    for (op, args, key, value) in [
        ("validate", r#"{"input": 1.10}"#, "`input`", "1.10"),
        ("validate", r#"{"input": 57}"#, "`input`", "57"),
        ("validate", r#"{"input": "", "options": {"grouping": "all"}}"#, "`options.grouping`", "all"),
        ("validate", r#"{"input": "", "options": {"kubernetesVersion": 1.30}}"#, "kubernetesVersion`", "1.30"),
        ("validate", r#"{"input": "", "options": {"rules": {"cluster-dns": "loud"}}}"#, "cluster-dns`", "loud"),
        ("validate", r#"{"input": "", "options": {"reserved": [{"cidr": "::/129"}]}}"#, "reserved`", "::/129"),
        ("fix", r#"{"files": [{"name": "a", "input": "", "required": "yes"}]}"#, "`files[0].required`", "yes"),
        ("fix", r#"{"input": "", "unsafe": 17}"#, "`unsafe`", "17"),
        ("fix", r#"{"input": "", "usnafe": true}"#, "`usnafe`", "unknown"),
        ("suggest", r#"{"nodes": -3}"#, "`nodes`", "-3"),
        ("admit", r#"{"request": {"uid": "1", "operation": "PATCH"}}"#, "`request.operation`", "PATCH"),
        ("settings", r#"{"input": "version: 1\nexclude: vendor"}"#, "`exclude`", "vendor"),
    ] {
        let reply: Value = serde_json::from_str(&call(op, args)).unwrap();
        let message = text(&reply["error"]["message"]);
        assert_eq!(reply["error"]["code"], "bad-arguments", "{args}");
        assert!(message.contains(key) && message.contains(value), "{message}");
    }
}

#[test]
fn an_instance_that_is_left_out_deletes_no_node() {
    assert_eq!(error_code("reconcileNode", json!({ "node": {} })), "bad-arguments");
    assert_eq!(run("reconcileNode", json!({ "node": {}, "instance": null }))["action"], "delete");
}

#[test]
fn an_object_that_passes_through_keeps_its_key_order_and_numbers() {
    let volume = r#"{"z":1.10,"a":123456789012345678901234567890,"m":{"y":1e+400,"b":null}}"#;
    let args = format!(r#"{{"volume":{volume}}}"#);
    assert_eq!(call("volumeAffinity", &args), format!(r#"{{"result":{args}}}"#));
}

#[test]
fn half_a_surrogate_pair_is_replaced() {
    let reply = call("ipwrap", r#"{"value": ["\ud83d", "\ude00\ud83d\ud83d\ude00", "\\ud83d\ude00", "\\\uD83Dx"]}"#);
    let expected = json!({ "result": ["\u{fffd}", "\u{fffd}\u{fffd}😀", "\\ud83d\u{fffd}", "\\\u{fffd}x"] });
    assert_eq!(reply, expected.to_string());
}

#[test]
fn a_request_may_be_nested_200_deep() {
    // The request and its arguments are two of the levels.
    let nested = |depth: usize| format!(r#"{{"value":{}"\"[[\\"{}}}"#, "[".repeat(depth - 2), "]".repeat(depth - 2));
    assert!(call("ipwrap", &nested(200)).starts_with(r#"{"result""#));
    assert!(call("ipwrap", &nested(201)).starts_with(r#"{"error":{"code":"limit""#));
}

#[test]
fn a_request_with_too_many_values_is_refused() {
    let args = format!(r#"{{"value":[{}0]}}"#, "0,".repeat(8_000_000));
    assert!(call("ipwrap", &args).starts_with(r#"{"error":{"code":"limit""#));
}

/// The types say that an optional field is absent, and serde writes `null` unless it is told to skip the field.
#[test]
fn no_report_holds_a_null() {
    fn holds_null(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().any(holds_null),
            Value::Object(entries) => entries.values().any(holds_null),
            _ => value.is_null(),
        }
    }
    let rules = run("rules", json!({}));
    assert!(!holds_null(&rules));
    for rule in list(&rules) {
        for op in ["describe", "allocate", "fix"] {
            let answer = run(op, json!({ "input": rule["bad"] }));
            assert!(!holds_null(&answer), "{answer}");
        }
    }
}

/// `call` decodes straight from the text, and `run` is given values.
#[track_caller]
fn assert_decoded_alike(op: &str, args: &str) -> String {
    let reply = call(op, args);
    assert_eq!(reply, netvet::ENGINE.run(op, serde_json::from_str(args).unwrap()), "{args}");
    reply
}

#[test]
fn every_escape_in_an_input_is_decoded() {
    let input = r#""apiVersion: v1\r\nkind: Service # \"\\n\/\t\u00e9\ud83d\ude00\u0041\u0042é\nspec: {clusterIP: ' 10.0.0.1'}""#;
    for args in [format!(r#"{{"input": {input}}}"#), format!(r#"{{"files": [{{"input": {input}, "name": "a"}}]}}"#)] {
        assert!(assert_decoded_alike("fix", &args).contains(r#"Service # \"\\n/\té😀ABé\nspec"#));
    }
    assert_decoded_alike("fix", r#"{"input": "a: b # \b\f"}"#);
}

#[test]
fn the_layout_of_an_objects_json_has_no_bearing() {
    let service = r#"{ "apiVersion" : "v1", "kin\u0064": "Service",
        "metadata": {"name": "a\/\ud83d\ude00", "finalizers": [
            "cat <<EOF"
        ]},
        "spec": {"clusterIP": "10.0.0.25\u0036", "externalIPs": ["\u003cx\u003e", "\u00a010.0.0.1", 1.10]}}"#;
    for indent in ["", "  ", "\t", "\r"] {
        let object = service.lines().map(|line| format!("{indent}{}\n", line.trim())).collect::<String>();
        let request = format!(r#"{{"uid": "1", "operation": "CREATE", "object": {object}}}"#);
        for (op, args) in [
            ("admit", format!(r#"{{"request": {request}}}"#)),
            ("validate", format!(r#"{{"input": {object}}}"#)),
            ("validate", format!(r#"{{"input": [{object}, {object}], "old": {object}}}"#)),
        ] {
            assert!(assert_decoded_alike(op, &args).contains("10.0.0.256"));
        }
    }
}

#[test]
fn faulty_arguments_get_one_error_however_they_are_decoded() {
    for (op, args) in [
        ("validate", r#"{"files": {"input": ""}}"#),
        ("validate", r#"{"files": [7]}"#),
        ("validate", r#"{"input": true}"#),
        ("validate", "[]"),
        ("admit", r#"[{"uid": "1", "operation": "DELETE"}, null, null, null]"#),
        ("admit", r#"{"request": {"uid": "1", "operation": "DELETE"}, "live": {"nodes": {}}}"#),
        ("admit", r#"{"request": {"uid": 1.10, "operation": "DELETE"}}"#),
    ] {
        assert!(assert_decoded_alike(op, args).contains("bad-arguments"), "{args}");
    }
    assert!(netvet::call(r#"["rules", {}]"#).contains("has no `op`"));
}
