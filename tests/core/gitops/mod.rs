//! Flux, Argo CD, Helm, helmfile and Fleet: what is checked is what they would apply, at the line to edit.

mod argo;
mod flux;
mod helm;
mod templates;

use crate::support::*;
use serde_json::{Value, json};

const BACKWARDS: &str = "192.168.8.60-192.168.8.50";
const POOL: &str = "192.168.8.50-192.168.8.60";

fn at(vetted: &Vetted, location: &Value) -> String {
    format!("{}: {}", text(&location["file"]), vetted.underlined(location))
}

/// Each error and warning as `severity rule file: underlined text`.
#[track_caller]
fn assert_placed(files: &[(&str, &str)], expected: &[&str]) -> Vetted {
    let vetted = vet_files(files);
    let alarms = vetted.findings().iter().filter(|finding| finding["severity"] != "note");
    let placed = |one: &Value| format!("{} {} {}", text(&one["severity"]), text(&one["rule"]), at(&vetted, one));
    assert_eq!(alarms.map(placed).collect::<Vec<_>>(), expected, "{:#}", vetted.report["findings"]);
    vetted
}

fn related(vetted: &Vetted) -> Vec<String> {
    vetted.findings().iter().flat_map(|finding| list(&finding["related"])).map(|place| at(vetted, place)).collect()
}

fn arguments(files: &[(&str, &str)]) -> Value {
    json!({ "files": files.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect::<Vec<_>>() })
}

/// The files that `fix` changes, with their new text.
fn fixed(files: &[(&str, &str)]) -> Vec<(String, String)> {
    let result = run("fix", arguments(files));
    let after = list(&result["files"]).iter().map(|file| (text(&file["name"]), text(&file["text"])));
    after.filter(|file| !files.contains(file)).map(|(name, text)| (name.into(), text.into())).collect()
}

/// `spec` is the inside of a flow mapping.
fn object(api_version: &str, kind: &str, name: &str, spec: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {{{spec}}}\n")
}

fn pinned(name: &str, address: &str) -> String {
    service(name, &format!("type: LoadBalancer, loadBalancerIP: \"{address}\""))
}

/// Cilium's values, as one line.
fn pods(range: &str) -> String {
    format!("{{ipam: {{operator: {{clusterPoolIPv4PodCIDRList: [\"{range}\"]}}}}}}")
}
