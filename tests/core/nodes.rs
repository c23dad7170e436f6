//! Properties of allocation, cloud initialisation and `ipwrap`.

use crate::support::*;
use ipnet::IpNet;
use serde_json::{Value, json};

fn pool(name: &str, spec: Value) -> Value {
    json!({ "apiVersion": "networking.x-k8s.io/v1", "kind": "ClusterCIDR", "metadata": { "name": name }, "spec": spec })
}

fn bare_node(index: usize, labels: Value) -> Value {
    json!({ "apiVersion": "v1", "kind": "Node", "metadata": { "name": format!("n{index}"), "labels": labels } })
}

#[test]
fn allocated_ranges_never_overlap_and_lie_inside_their_pool() {
    let mut random = fastrand::Rng::with_seed(11);
    let (mut served, mut left_over) = (0, 0);
    for _ in 0..300 {
        let pools: Vec<Value> = (0..random.usize(1..5))
            .map(|index| {
                let mut spec = json!({ "perNodeHostBits": random.u8(6..=8), "ipv4": format!("10.0.{}.0/{}", random.u8(..3) * 4, random.u8(22..=24)) });
                if random.bool() {
                    spec["ipv6"] = format!("fd00::{}00/{}", random.u8(..3) * 4, random.u8(118..=120)).into();
                }
                if random.bool() {
                    let operator = ["In", "NotIn", "Gt", "Lt"][random.usize(..4)];
                    spec["nodeSelector"] = json!({ "nodeSelectorTerms": [{ "matchExpressions": [{ "key": "rack", "operator": operator, "values": ["2"] }] }] });
                }
                pool(&format!("p{index}"), spec)
            })
            .collect();
        let nodes =
            (0..random.usize(1..16)).map(|index| bare_node(index, json!({ "rack": random.u8(1..4).to_string() })));
        let result = run("allocate", json!({ "input": pools.iter().cloned().chain(nodes).collect::<Vec<_>>() }));
        let mut taken: Vec<IpNet> = Vec::new();
        for node in list(&result["nodes"]) {
            let Some(pool) = pools.iter().find(|pool| pool["metadata"]["name"] == node["clusterCIDR"]) else {
                assert_eq!(node["podCIDRs"], json!([]));
                left_over += 1;
                continue;
            };
            let ranges: Vec<IpNet> =
                ["ipv4", "ipv6"].iter().filter_map(|key| text(&pool["spec"][key]).parse().ok()).collect();
            assert_eq!(list(&node["podCIDRs"]).len(), ranges.len());
            for (block, range) in
                list(&node["podCIDRs"]).iter().map(|block| text(block).parse::<IpNet>().unwrap()).zip(ranges)
            {
                assert!(
                    range.contains(&block)
                        && pool["spec"]["perNodeHostBits"] == block.max_prefix_len() - block.prefix_len()
                );
                assert!(
                    taken.iter().all(|other| !other.contains(&block) && !block.contains(other)),
                    "{block} in {result}"
                );
                taken.push(block);
                served += 1;
            }
        }
    }
    assert!(served > 1000 && left_over > 100, "{served} served, {left_over} left over");
}

#[test]
fn the_single_range_skips_services_and_serves_in_the_order_of_its_flag() {
    let flags = "kube-controller-manager --allocate-node-cidrs --cluster-cidr=fd00::/32,10.0.0.0/22 --node-cidr-mask-size-ipv6=48 --service-cluster-ip-range=10.0.0.0/23";
    let nodes: Vec<Value> = (0..3).map(|index| bare_node(index, json!({}))).collect();
    let result = run(
        "allocate",
        json!({ "files": [{ "name": "a/flags", "input": flags }, { "name": "b/nodes", "input": nodes }] }),
    );
    let outline: Vec<Value> =
        list(&result["nodes"]).iter().map(|node| json!([node["reason"]["code"], node["podCIDRs"]])).collect();
    assert_eq!(
        json!(outline),
        json!([
            ["allocated", ["fd00::/48", "10.0.2.0/24"]],
            ["allocated", ["fd00:0:1::/48", "10.0.3.0/24"]],
            ["exhausted", []]
        ])
    );
}

#[test]
fn reconciling_twice_does_nothing_the_second_time() {
    let mut random = fastrand::Rng::with_seed(12);
    let mut actions = Vec::new();
    for _ in 0..2000 {
        let mut some = |all: &[Value]| -> Vec<Value> { all.iter().filter(|_| random.bool()).cloned().collect() };
        let entry = |kind: &str, address: &str| json!({ "type": kind, "address": address });
        let addresses = [
            entry("InternalIP", "10.0.0.1"),
            entry("InternalIP", "10.0.0.2"),
            entry("ExternalIP", "192.0.2.1"),
            entry("Hostname", "a"),
            entry("Hostname", "b"),
        ];
        let taint =
            |name: &str| json!({ "key": format!("node.cloudprovider.kubernetes.io/{name}"), "effect": "NoSchedule" });
        let merged = |entries: Vec<Value>| {
            entries.into_iter().flat_map(|entry| entry.as_object().unwrap().clone()).collect::<serde_json::Map<_, _>>()
        };
        let labels = [
            json!({ "failure-domain.beta.kubernetes.io/zone": "old" }),
            json!({ "topology.kubernetes.io/zone": "other" }),
        ];
        let node = json!({
            "metadata": { "labels": merged(some(&labels)), "annotations": merged(some(&[json!({ "alpha.kubernetes.io/provided-node-ip": "10.0.0.2" })])) },
            "spec": { "taints": some(&[taint("uninitialized"), taint("shutdown")]) },
            "status": { "addresses": some(&addresses), "conditions": some(&[json!({ "type": "Ready", "status": "True" })]) },
        });
        let mut instance =
            merged(some(&[json!({ "zone": "a" }), json!({ "shutdown": true }), json!({ "needsRoutes": true })]));
        instance.extend([("providerID".into(), json!("x://1")), ("addresses".into(), json!(some(&addresses)))]);
        let first = reply("reconcileNode", json!({ "node": node, "instance": instance }));
        if first["error"]["code"] != "refused" {
            let second = run("reconcileNode", json!({ "node": first["result"]["node"], "instance": instance }));
            assert_eq!(
                (&second["action"], &second["node"]),
                (&json!("none"), &first["result"]["node"]),
                "{node} {instance:?}"
            );
            actions.push(first["result"]["action"].clone());
        }
    }
    assert!(["initialize", "update", "none"].iter().all(|&action| actions.contains(&json!(action))));
}

#[test]
fn a_provider_that_needs_routes_marks_the_network_unavailable() {
    let node = json!({ "spec": { "taints": [{ "key": "node.cloudprovider.kubernetes.io/uninitialized" }] } });
    let conditions = |needs_routes| {
        run(
            "reconcileNode",
            json!({ "node": node, "instance": { "providerID": "x://1", "needsRoutes": needs_routes } }),
        )["node"]["status"]["conditions"]
            .take()
    };
    assert_eq!(
        json!([conditions(true)[0]["type"], conditions(true)[0]["status"], conditions(false)]),
        json!(["NetworkUnavailable", "True", null])
    );
}

#[test]
fn a_missing_instance_is_no_reason_to_delete() {
    assert_eq!(error_code("reconcileNode", json!({ "node": {} })), "bad-arguments");
    assert_eq!(run("reconcileNode", json!({ "node": {}, "instance": null }))["action"], "delete");
}

#[test]
fn a_wrapped_address_makes_a_url_that_parses_back_to_it() {
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..3000 {
        let groups = [(); 8].map(|()| [0, 0, 0xffff, random.u16(..)][random.usize(..4)]);
        let written = match random.bool() {
            true => groups.map(|group| format!("{group:04X}")).join(":"),
            false => std::net::Ipv4Addr::from(random.u32(..)).to_string(),
        };
        let authority = format!("{}:2379", text(&run("ipwrap", json!({ "value": written }))));
        assert_eq!(
            authority.parse::<std::net::SocketAddr>().unwrap().ip(),
            written.parse::<std::net::IpAddr>().unwrap()
        );
    }
}
