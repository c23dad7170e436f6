//! The native engine parses on all cores, and gives the bytes of one that parses nothing ahead.

use crate::support::{text, verdict_cases};
use netvet_engine::Engine;
use serde_json::json;

#[test]
fn parsing_ahead_changes_no_byte() {
    let odd = [
        "- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: 10.0.0.256}}\n",
        "apiVersion: v1\nkind: ServiceList\nitems:\n- {metadata: {name: a}, spec: {clusterIP: 10.0.0.256}}\n",
        "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {clusterIP: !vault 10.0.0.256}\n",
        "apiVersion: v1\nkind: Service\nmetadata: {name: a}\n{{ if .x }}\nspec: {clusterIP: 10.0.0.256}\n{{ end }}\n",
        "--- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: 10.0.0.1}}\n",
        "```\napiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {clusterIP: 10.0.0.256}\n```\n",
        "apiVersion: v1\nkind: Service\nspec: [\n",
    ];
    let cases = verdict_cases();
    let inputs = cases.iter().step_by(9).map(|case| text(&case["input"])).chain(odd).chain(odd);
    let mut files = Vec::new();
    for (number, input) in inputs.enumerate() {
        files.push(json!({ "name": format!("{number}/a.yaml"), "input": input }));
        if number % 2 == 0 {
            files.push(json!({ "name": format!("{number}/kustomization.yaml"), "input": "resources: [a.yaml]" }));
        }
    }
    let request = json!({ "op": "validate", "args": { "files": files } }).to_string();
    let reply = netvet::call(&request);
    assert!(files.len() > 100 && reply.matches("\"rule\"").count() > 30, "{reply}");
    assert!(reply == Engine::new(netvet_resolvers::ALL).call(&request));
}
