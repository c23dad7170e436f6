//! The figures of `describe`, and their agreement with `validate` and `allocate`.

use crate::support::*;
use serde_json::{Value, json};

fn capacity(input: &str) -> Value {
    run("describe", json!({ "input": input }))["clusters"][0]["capacity"].take()
}

fn bare_node(name: &str) -> String {
    format!("apiVersion: v1\nkind: Node\nmetadata: {{name: {name}}}\n")
}

fn kubelet(max_pods: &str) -> String {
    format!("apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: {max_pods}\n")
}

/// Up to three clusters with few blocks, and their nodes in the same file, beside it, below it or apart from all.
fn repository(random: &mut fastrand::Rng) -> Vec<Value> {
    let mut files = Vec::new();
    for name in &["east", "west", "lab"][..random.usize(1..=3)] {
        let mut pods = format!("10.96.0.0/{}", random.u8(21..=23));
        let mut services =
            [format!("10.96.1.0/{}", random.u8(24..=26)), "10.200.0.0/16".into()][random.usize(..2)].clone();
        if random.usize(..3) == 0 {
            pods += &format!(",fd00:1::/{}", random.u8(61..=63));
            services += ",fd00:2::/112";
        }
        let mut config = kubeadm(&pods, &services) + &format!("clusterName: {name}\n");
        let count = random.usize(..10);
        for index in (0..count).chain(0..count.min(random.usize(..3))) {
            let node = bare_node(&format!("{name}-{index}"));
            match ["", name, &format!("{name}/nodes"), "elsewhere"][random.usize(..4)] {
                "" => config += &format!("---\n{node}"),
                folder => files.push(json!({ "name": format!("{folder}/{}.yaml", files.len()), "input": node })),
            }
        }
        files.push(json!({ "name": format!("{name}/kubeadm.yaml"), "input": config }));
    }
    files
}

#[test]
fn validate_describe_and_allocate_agree_on_grouping_and_capacity() {
    let mut random = fastrand::Rng::with_seed(23);
    let (mut roomy, mut full) = (0, 0);
    for _ in 0..300 {
        let args = json!({ "files": repository(&mut random) });
        let [report, described, allocated] = ["validate", "describe", "allocate"].map(|op| run(op, args.clone()));
        assert_eq!((&described["report"], &allocated["report"]), (&report, &report), "{args:#}");
        for cluster in list(&described["clusters"]) {
            let Ok(room) = text(&cluster["capacity"]["nodes"]).parse::<usize>() else { continue };
            let name = text(&cluster["name"]);
            let is_member = |node: &&Value| match node["cluster"].as_str() {
                Some(cluster) => cluster == name,
                None => text(&node["name"]).starts_with(name) && node["reason"]["code"] != "no-allocator",
            };
            let nodes: Vec<&Value> = list(&allocated["nodes"]).iter().filter(is_member).collect();
            let served = nodes.iter().filter(|node| node["reason"]["code"] == "allocated").count();
            assert_eq!(served, room.min(nodes.len()), "{name} in {args:#}");
            let left = (!nodes.is_empty()).then(|| (room - served).to_string());
            assert_eq!(cluster["capacity"]["nodesLeft"], json!(left), "{name} in {args:#}");
            let is_short =
                |finding: &Value| finding["rule"] == "too-few-node-blocks" && text(&finding["file"]).starts_with(name);
            assert_eq!(list(&report["findings"]).iter().any(is_short), served < nodes.len(), "{name} in {args:#}");
            *if served < nodes.len() { &mut full } else { &mut roomy } += 1;
        }
    }
    assert!(roomy > 100 && full > 100, "{roomy} had room, {full} were full");
}

#[test]
fn blocks_under_the_service_range_are_no_room() {
    assert_eq!(capacity(&kubeadm("10.96.0.0/22", "10.96.0.0/23"))["nodes"], "2");
    assert_eq!(capacity(&kubeadm("10.96.0.0/22", "10.97.0.0/23"))["nodes"], "4");
}

#[test]
fn the_default_pool_counts_beside_built_in_ones() {
    let pool = "apiVersion: networking.k8s.io/v1alpha1\nkind: ClusterCIDR\nmetadata: {name: a}\n\
                spec: {perNodeHostBits: 8, ipv4: 10.1.0.0/23}\n";
    let room = capacity(&stream(&[&kubeadm("10.244.0.0/22", "10.96.0.0/12"), pool, &bare_node("a")]));
    assert_eq!((&room["nodes"], &room["nodesLeft"]), (&json!("6"), &json!("5")));
}

#[test]
fn pods_a_node_is_the_lower_of_the_block_and_max_pods() {
    let config = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    assert_eq!(capacity(&config)["podsPerNode"], "110");
    for (max_pods, expected) in [("50", json!("50")), ("300", json!("254")), ("${MAX}", Value::Null)] {
        assert_eq!(capacity(&stream(&[&config, &kubelet(max_pods)]))["podsPerNode"], expected);
    }
}

#[test]
fn calico_has_room_for_pods_and_a_reason_for_no_count_of_nodes() {
    let pool = "apiVersion: projectcalico.org/v3\nkind: IPPool\nmetadata: {name: a}\nspec: {cidr: 10.244.0.0/18}\n";
    let kubespray = "kube_network_plugin: calico\nkube_pods_subnet: 10.233.64.0/18\n";
    for input in [&stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/12"), pool]), kubespray] {
        let room = capacity(input);
        assert_eq!(
            (&room["nodes"], &room["pods"], &room["podsPerNode"]),
            (&Value::Null, &json!("16384"), &json!("110"))
        );
        assert!(text(&room["nodesUnknown"]).contains("CNI"));
    }
    assert_eq!(capacity(&kubespray.replace("calico", "flannel"))["nodes"], "64");
}

#[test]
fn one_node_listed_twice_is_one_node() {
    let with = |second: &str| stream(&[&kubeadm("10.244.0.0/24", "10.96.0.0/12"), &bare_node("a"), &bare_node(second)]);
    vet(&with("a")).assert_quiet();
    vet(&with("b")).assert_alarms(&["warning too-few-node-blocks: 10.244.0.0/24"]);
    assert_eq!(list(&run("allocate", json!({ "input": with("a") }))["nodes"]).len(), 1);
}

#[test]
fn a_controller_that_cannot_start_serves_nobody() {
    let holding = |block: &str| {
        let held = bare_node("a") + &format!("spec: {{podCIDR: {block}}}\n");
        let input = stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/12"), &held, &bare_node("b")]);
        run("allocate", json!({ "input": input }))["nodes"][1]["reason"]["code"].take()
    };
    assert_eq!([holding("10.244.0.0/24"), holding("10.1.0.0/24")], ["allocated", "no-allocator"]);
}

#[test]
fn openshift_has_a_max_pods_of_its_own() {
    let config = "apiVersion: v1\nbaseDomain: example.com\nmetadata: {name: a}\nplatform: {none: {}}\n\
                  networking:\n  clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}]\n";
    assert_eq!((&capacity(config)["nodes"], &capacity(config)["podsPerNode"]), (&json!("512"), &json!("250")));
}
