//! Clusters that must reach each other.

use crate::support::{Vetted, error_code, kubeadm, run, vet_files, vet_with};
use serde_json::{Value, json};

/// Two clusters, each in a folder with one further file.
fn folder(names: [&str; 2], ranges: [(&str, &str); 2], beside: [String; 2]) -> Value {
    let mut files = Vec::new();
    for ((name, (pods, services)), beside) in names.into_iter().zip(ranges).zip(beside) {
        let cluster = format!("{}clusterName: {name}\n", kubeadm(pods, services));
        files.push(json!({ "name": format!("{name}/kubeadm.yaml"), "input": cluster }));
        files.push(json!({ "name": format!("{name}/values.yaml"), "input": beside }));
    }
    json!({ "files": files })
}

const NAMES: [&str; 2] = ["east", "west"];
const SAME_PODS: [(&str, &str); 2] = [("10.60.0.0/15", "10.70.0.0/20"), ("10.61.0.0/16", "10.71.0.0/20")];
const SAME_SERVICES: [(&str, &str); 2] = [("10.60.0.0/16", "10.70.0.0/19"), ("10.61.0.0/16", "10.70.0.0/20")];

fn cilium(name: &str, id: u8, mesh: &str) -> String {
    format!("cluster: {{name: {name}, id: {id}}}\nclustermesh: {mesh}\nipam: {{mode: kubernetes}}\n")
}

fn open_mesh(ids: [u8; 2]) -> [String; 2] {
    [cilium("a", ids[0], "{useAPIServer: true}"), cilium("b", ids[1], "{useAPIServer: true}")]
}

fn rules(vetted: &Vetted) -> Vec<String> {
    vetted.alarms().iter().map(|alarm| alarm.split_once(' ').unwrap().1.into()).collect()
}

#[test]
fn an_inferred_mesh_gives_warnings_of_shared_pods_and_ids() {
    vet_with(folder(NAMES, SAME_PODS, open_mesh([1, 2]))).assert_alarms(&["warning linked-overlap: 10.61.0.0/16"]);
    vet_with(folder(NAMES, SAME_SERVICES, open_mesh([1, 2]))).assert_quiet_until(
        "id: 2",
        "id: 1",
        "warning duplicate-mesh-id: 1",
    );
}

#[test]
fn clusters_that_no_mesh_joins_may_share_anything() {
    let naming = |peer: &str| format!("{{config: {{enabled: true, clusters: [{{name: {peer}}}]}}}}");
    for (names, values) in [
        (NAMES, [cilium("a", 1, "{}"), cilium("b", 1, "{}")]),
        (NAMES, [cilium("a", 1, "{useAPIServer: true}"), cilium("a", 1, "{useAPIServer: true}")]),
        (NAMES, [cilium("a", 1, &naming("c")), cilium("b", 1, &naming("d"))]),
        (["staging", "production"], open_mesh([1, 1])),
    ] {
        let [cluster_a, cluster_b] = names.map(|name| format!("{name}/kubeadm.yaml"));
        let [values_a, values_b] = names.map(|name| format!("{name}/values.yaml"));
        vet_with(folder(names, SAME_PODS, values))
            .assert_quiet_as(&[&[&cluster_a, &values_a], &[&cluster_b, &values_b]]);
    }
    let named = vet_with(folder(NAMES, SAME_PODS, [cilium("a", 1, &naming("b")), cilium("b", 2, "{}")]));
    assert_eq!(rules(&named), ["linked-overlap: 10.61.0.0/16"]);
}

#[test]
fn submariner_routes_services_too_unless_globalnet_translates_them() {
    let pair = |brokers: [&str; 2], rest: &str| {
        let object = |side: usize| {
            let spec = format!("{{clusterID: c{side}, brokerK8sApiServer: {}, {rest}}}", brokers[side]);
            format!("apiVersion: submariner.io/v1alpha1\nkind: Submariner\nmetadata: {{name: s}}\nspec: {spec}\n")
        };
        vet_with(folder(NAMES, SAME_SERVICES, [0, 1].map(object)))
    };
    assert_eq!(rules(&pair(["hub", "hub"], "")), ["linked-overlap: 10.70.0.0/20"]);
    pair(["hub", "hub"], "globalCIDR: 242.0.0.0/16").assert_quiet_until(
        "globalCIDR: 242.0.0.0/16",
        "",
        "warning linked-overlap: 10.70.0.0/20",
    );
    pair(["hub", "other"], "").assert_quiet_until("other", "hub", "warning linked-overlap: 10.70.0.0/20");
    let joins = ["a", "b"].map(|id| format!("subctl join broker-info.subm --clusterid {id}\n"));
    vet_with(folder(NAMES, SAME_SERVICES, joins)).assert_alarms(&["warning linked-overlap: 10.70.0.0/20"]);
}

#[test]
fn submariners_own_copies_of_the_ranges_stand_for_clusters_that_are_out_of_sight() {
    let object = |id: &str, pods: &str| {
        let spec = format!("{{clusterID: {id}, brokerK8sApiServer: hub, clusterCIDR: {pods}}}");
        format!("apiVersion: submariner.io/v1alpha1\nkind: Submariner\nmetadata: {{name: s}}\nspec: {spec}\n")
    };
    for names in [["east/mesh.yaml", "west/mesh.yaml"], ["east.yaml", "west.yaml"]] {
        vet_files(&[(names[0], &object("east", "10.60.0.0/15")), (names[1], &object("west", "10.62.0.0/16"))])
            .assert_quiet_until("10.62.", "10.61.", "error linked-overlap: 10.61.0.0/16");
    }
}

#[test]
fn the_users_links_are_certain_and_described() {
    let with = |links: Value| {
        let mut args = folder(NAMES, SAME_SERVICES, Default::default());
        args["options"] = json!({ "links": links });
        args
    };
    for links in [json!([["east", "west"]]), json!([["*"]])] {
        vet_with(with(links.clone())).assert_alarms(&["error linked-overlap: 10.70.0.0/20"]);
        assert_eq!(run("describe", with(links))["clusters"][0]["linkedTo"], json!(["west"]));
    }
    let mistyped = vet_with(with(json!([["east", "vest"]])));
    mistyped.assert_alarms(&["warning unchecked-value: "]);
    assert!(mistyped.report["findings"].to_string().contains("`vest`"));
    assert_eq!(error_code("validate", with(json!([["east"]]))), "bad-arguments");
}
