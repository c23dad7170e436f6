//! What a word in a path does to the verdict.

use crate::support::*;
use serde_json::json;

const POOL: &str = "10.244.5.10-10.244.5.50";

/// A cluster, and a pool inside its pod range at this path. Whether the two were compared.
fn is_compared(path: &str, options: serde_json::Value) -> bool {
    let files = [
        json!({ "name": "cluster/kubeadm.yaml", "input": kubeadm("10.244.0.0/16", "10.96.0.0/12") }),
        json!({ "name": path, "input": metallb("edge", POOL) }),
    ];
    vet_with(json!({ "files": files, "options": options })).alarms().iter().any(|alarm| alarm.ends_with(POOL))
}

#[test]
fn a_word_in_an_applications_name_turns_no_check_off() {
    for name in
        ["vendor-portal", "docs-site", "example.com", "legacy-billing", "speed-test", "old-town", "patch-manager"]
    {
        assert!(is_compared(&format!("apps/{name}/pool.yaml"), json!({})), "{name}");
    }
}

#[test]
fn what_a_whole_name_sets_aside_is_compared_once_the_user_lists_it() {
    for folder in ["examples", "test", "vendor", "archive", "docs"] {
        let path = format!("{folder}/pool.yaml");
        assert!(!is_compared(&path, json!({})), "{folder}");
        assert!(is_compared(&path, json!({ "clusters": { "home": ["cluster", folder] } })), "{folder}");
    }
}
