//! `lookups`, and `admit` with the objects of a live cluster.

use crate::support::*;
use serde_json::{Map, Value, json};

fn object(api_version: &str, kind: &str, name: &str, spec: Value) -> Value {
    json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": name }, "spec": spec })
}

fn pool(name: &str, addresses: &str) -> Value {
    object("metallb.io/v1beta1", "IPAddressPool", name, json!({ "addresses": [addresses] }))
}

fn service_cidr(name: &str, cidr: &str) -> Value {
    object("networking.k8s.io/v1", "ServiceCIDR", name, json!({ "cidrs": [cidr] }))
}

fn service_at(address: &str) -> Value {
    object("v1", "Service", "web", json!({ "clusterIP": address, "ports": [{ "port": 80 }] }))
}

fn balancer_at(address: &str) -> Value {
    object(
        "v1",
        "Service",
        "web",
        json!({ "type": "LoadBalancer", "loadBalancerIP": address, "ports": [{ "port": 80 }] }),
    )
}

fn workload(name: &str, pods: &str) -> Value {
    object(
        "cluster.x-k8s.io/v1beta2",
        "Cluster",
        name,
        json!({ "clusterNetwork": { "pods": { "cidrBlocks": [pods] } } }),
    )
}

fn kubeadm_config(pods: &str, services: &str) -> Value {
    let metadata = json!({ "name": "kubeadm-config", "namespace": "kube-system" });
    json!({ "metadata": metadata, "data": { "ClusterConfiguration": kubeadm(pods, services) } })
}

/// As the API server lists it, with no type. What deployed it says nothing about the request.
fn listed_node() -> Value {
    let labels = json!({ "kustomize.toolkit.fluxcd.io/name": "nodes", "cluster.x-k8s.io/cluster-name": "self" });
    let metadata =
        json!({ "name": "n1", "labels": labels, "annotations": { "note": "kubeadm init \u{7f}\u{85}\u{2028} ${X}" } });
    let addresses = json!([{ "type": "InternalIP", "address": "192.168.10.11" }]);
    json!({ "metadata": metadata, "spec": { "podCIDRs": ["10.244.1.0/24"] }, "status": { "addresses": addresses } })
}

fn site() -> Value {
    json!({
        "configmaps": [kubeadm_config("10.244.0.0/16", "10.96.0.0/12")],
        "servicecidrs": [service_cidr("kubernetes", "10.96.0.0/12"), service_cidr("more", "10.112.0.0/20")],
        "ipaddresspools": [pool("lan", "192.168.10.200-192.168.10.220")],
        "nodes": [listed_node()],
        "clusters": [workload("east", "10.1.0.0/16")],
    })
}

fn site_with(resource: &str, objects: &[Value]) -> Value {
    let mut site = site();
    site[resource] = objects.into();
    site
}

fn create(object: Value) -> Value {
    json!({ "request": { "uid": "1", "operation": "CREATE", "object": object } })
}

fn resources(args: &Value) -> Vec<String> {
    let wanted = run("lookups", json!({ "request": args["request"], "options": args["options"] }));
    list(&wanted["lookups"]).iter().map(|lookup| text(&lookup["resource"]).into()).collect()
}

/// What an engine does: it lists what is asked for, and a kind that the site lacks is empty.
fn reply_in(site: &Value, mut args: Value) -> Value {
    let answer = |resource: String| (resource.clone(), site.get(resource).cloned().unwrap_or(json!([])));
    args["live"] = resources(&args).into_iter().map(answer).collect::<Map<_, _>>().into();
    reply("admit", args)
}

#[track_caller]
fn assert_refused(reply: &Value, ending: &str) {
    assert!(reply["result"]["status"]["message"].as_str().is_some_and(|message| message.ends_with(ending)), "{reply}");
}

#[track_caller]
fn assert_admitted(reply: &Value) {
    assert_eq!(*reply, json!({ "result": { "uid": "1", "allowed": true } }));
}

#[test]
fn what_the_cluster_holds_already_is_refused_and_named() {
    let calico = object("crd.projectcalico.org/v1", "IPPool", "new", json!({ "cidr": "10.112.0.0/16" }));
    for (object, ending) in [
        (pool("new", "192.168.10.210-192.168.10.230"), "see IPAddressPool/lan (load-balancer-overlap)"),
        (pool("new", "192.168.10.8/29"), "see Node/n1 (load-balancer-overlap)"),
        (service_cidr("new", "192.168.10.0/25"), "see Node/n1 (address-in-range)"),
        (service_cidr("new", "10.244.0.0/20"), "see ConfigMap/kubeadm-config (range-overlap)"),
        (service_at("10.113.0.5"), "see ServiceCIDR/kubernetes (cluster-ip-unavailable)"),
    ] {
        assert_refused(&reply_in(&site(), create(object)), ending);
    }
    assert!(text(&reply_in(&site(), create(calico))["result"]["status"]["message"]).contains("ServiceCIDR/more"));
    for object in [
        pool("new", "192.168.10.221-192.168.10.230"),
        pool("lan", "192.168.10.200-192.168.10.230"),
        service_cidr("new", "10.113.0.0/20"),
        service_cidr("kubernetes", "10.96.0.0/12"),
        service_at("10.112.0.5"),
        balancer_at("192.168.10.201"),
    ] {
        assert_admitted(&reply_in(&site(), create(object)));
    }
    let outside = reply_in(&site(), create(balancer_at("192.168.10.99")));
    assert!(text(&outside["result"]["warnings"][0]).ends_with("(load-balancer-address)"), "{outside}");
}

#[test]
fn only_what_the_kind_needs_is_listed() {
    assert_eq!(resources(&create(service_at("10.96.0.5"))), ["configmaps", "servicecidrs"]);
    assert!(resources(&create(balancer_at("192.168.10.201"))).contains(&"ipaddresspools".into()));
    let deletion = json!({ "request": { "uid": "1", "operation": "DELETE", "oldObject": pool("lan", "10.0.0.0/24") } });
    for args in [
        create(object("networking.k8s.io/v1", "NetworkPolicy", "a", json!({}))),
        create(object("whereabouts.cni.cncf.io/v1alpha1", "IPPool", "a", json!({}))),
        create(workload("west", "10.1.0.0/16")),
        deletion,
    ] {
        assert!(resources(&args).is_empty(), "{args}");
    }
}

#[test]
fn other_clusters_count_only_where_the_settings_link_them() {
    let linked = |pods, links: Value| {
        let mut args = create(workload("west", pods));
        args["options"] = json!({ "links": links });
        reply_in(&site(), args)
    };
    for links in [json!([["east", "west"]]), json!([["*"]])] {
        assert_refused(&linked("10.1.0.0/16", links.clone()), "see Cluster/east (linked-overlap)");
        assert_admitted(&linked("10.2.0.0/16", links));
    }
    assert_admitted(&linked("10.1.0.0/16", json!([["west", "north"]])));
}

#[test]
fn the_cluster_outranks_what_was_once_written_about_it() {
    let moved = site_with("servicecidrs", &[service_cidr("kubernetes", "10.50.0.0/16")]);
    let with_stale_context = |object| {
        let mut args = create(object);
        args["context"] = json!({ "input": kubeadm("10.200.0.0/16", "10.60.0.0/16") });
        reply_in(&moved, args)
    };
    assert_admitted(&with_stale_context(service_at("10.50.0.5")));
    assert_refused(&with_stale_context(pool("new", "10.244.9.0/24")), "kubeadm-config (load-balancer-overlap)");
}

#[test]
fn with_no_record_of_the_pod_range_the_nodes_blocks_do_not_raise_false_alarms() {
    assert_admitted(&reply_in(&site_with("configmaps", &[]), create(service_cidr("new", "10.113.0.0/20"))));
}

#[test]
fn a_fault_in_the_cluster_stops_neither_other_requests_nor_its_repair() {
    let broken = site_with("ipaddresspools", &[pool("lan", "192.168.10.0/33")]);
    let other = &reply_in(&broken, create(pool("new", "192.168.20.0/28")))["result"];
    assert!(other["allowed"] == true && text(&other["warnings"][0]).contains("IPAddressPool/lan"), "{other}");
    assert_admitted(&reply_in(&broken, create(pool("lan", "192.168.20.0/28"))));

    let (over_node, overlapping) = (pool("lan", "192.168.10.8/29"), pool("twin", "192.168.10.8/30"));
    let update = json!({ "uid": "1", "operation": "UPDATE", "object": over_node, "oldObject": over_node });
    let kept = reply_in(&site_with("ipaddresspools", &[over_node, overlapping]), json!({ "request": update }));
    assert!(kept["result"]["allowed"] == true && list(&kept["result"]["warnings"]).len() == 2, "{kept}");
}

#[test]
fn a_list_that_is_missing_or_of_something_else_is_an_error() {
    let mut unanswered = create(service_at("10.96.0.5"));
    unanswered["live"] = json!({ "configmaps": [] });
    assert!(text(&reply("admit", unanswered)["error"]["message"]).contains("`servicecidrs`"));
    for stranger in [json!(null), json!("text"), json!({}), object("example.com/v1", "Node", "n1", json!({}))] {
        let reply = reply_in(&site_with("nodes", &[listed_node(), stranger]), create(pool("new", "10.9.0.0/24")));
        assert!(text(&reply["error"]["message"]).contains("`nodes`"), "{reply}");
    }
}

/// All that a host has to pass on of an object.
fn masked(object: &Value, lookup: &Value) -> Value {
    let mut kept = json!({});
    for field in list(&lookup["fields"]).iter().map(text).chain(["apiVersion", "kind"]) {
        if let Some(value) = object.pointer(&format!("/{}", field.replace('.', "/"))) {
            *field.split('.').fold(&mut kept, |parent, key| &mut parent[key]) = value.clone();
        }
    }
    if let (Some(Value::Object(annotations)), Value::Array(keys)) =
        (kept.pointer_mut("/metadata/annotations"), &lookup["annotations"])
    {
        annotations.retain(|key, _| keys.contains(&json!(key)));
    }
    kept
}

#[test]
fn what_a_lookup_leaves_out_has_no_bearing() {
    let annotated = |key: &str, value: &str| {
        let metadata = json!({ "name": "n2", "labels": { "pool": "a" }, "annotations": { key: value, "note": "x" } });
        json!({ "metadata": metadata })
    };
    let server = r#"["server","--cluster-cidr","10.8.0.0/16"]"#;
    let in_pool_a = json!({ "matchExpressions": [{ "key": "pool", "operator": "In", "values": ["a"] }] });
    let selecting =
        json!({ "ipv4": "10.9.0.0/24", "perNodeHostBits": 8, "nodeSelector": { "nodeSelectorTerms": [in_pool_a] } });
    let waiting = |name| json!({ "metadata": { "name": name, "labels": { "pool": "a" } } });
    for (nodes, object, named) in [
        (vec![annotated("alpha.kubernetes.io/provided-node-ip", "10.8.0.1")], pool("new", "10.8.0.0/28"), "Node/n2"),
        (vec![annotated("k3s.io/node-args", server)], pool("new", "10.8.0.0/28"), "Node/n2"),
        (vec![annotated("rke2.io/node-args", server)], pool("new", "10.8.0.0/28"), "Node/n2"),
        (
            vec![waiting("n2"), waiting("n3")],
            object("networking.x-k8s.io/v1", "ClusterCIDR", "new", selecting),
            "(pool-exhausted)",
        ),
    ] {
        let args = create(object);
        let wanted = run("lookups", args.clone());
        let of_nodes = list(&wanted["lookups"]).iter().find(|lookup| lookup["kind"] == "Node").unwrap();
        let least: Vec<Value> = nodes.iter().map(|node| masked(node, of_nodes)).collect();
        let reply = reply_in(&json!({ "nodes": least }), args.clone());
        assert!(reply["result"].to_string().contains(named), "{reply}");
        assert_eq!(reply, reply_in(&json!({ "nodes": nodes }), args));
    }
}
