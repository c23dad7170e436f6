//! `admit`.

use crate::support::*;
use serde_json::{Value, json};

fn pool(ipv4: &str) -> Value {
    json!({ "apiVersion": "networking.x-k8s.io/v1", "kind": "ClusterCIDR", "metadata": { "name": "a" }, "spec": { "ipv4": ipv4, "perNodeHostBits": 8 } })
}

fn workload_cluster(pods: &str) -> Value {
    let network = json!({ "pods": { "cidrBlocks": [pods] }, "services": { "cidrBlocks": ["10.96.0.0/12"] } });
    json!({ "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster", "metadata": { "name": "a" }, "spec": { "clusterNetwork": network } })
}

fn request(object: Value, old: Value) -> Value {
    json!({ "uid": "1", "operation": if old.is_null() { "CREATE" } else { "UPDATE" }, "object": object, "oldObject": old, "dryRun": false })
}

/// In a cluster whose own configuration has a fault that touches no admitted object.
fn admit(object: Value, old: Value) -> Value {
    let context = stream(&[
        &kubeadm("10.244.0.0/16", "10.96.0.0/12"),
        &node("n", "10.244.0.5"),
        &service("web", "clusterIP: 10.96.0.7"),
    ]);
    let options = json!({ "reserved": [{ "cidr": "192.168.0.0/20", "name": "office" }] });
    run("admit", json!({ "request": request(object, old), "context": { "input": context }, "options": options }))
}

#[test]
fn context_and_reserved_refuse_what_the_api_server_accepts() {
    assert_eq!(admit(pool("10.1.0.0/16"), Value::Null), json!({ "uid": "1", "allowed": true }));
    for (object, cause) in [(pool("10.96.0.0/16"), "spec.ipv4: "), (workload_cluster("192.168.0.0/16"), "office")] {
        let response = admit(object, Value::Null);
        assert!(response["allowed"] == false && text(&response["status"]["message"]).contains(cause), "{response}");
    }
    // A workload cluster may repeat the ranges of the cluster that admits it.
    assert_eq!(admit(workload_cluster("10.244.0.0/16"), Value::Null), json!({ "uid": "1", "allowed": true }));
}

#[test]
fn an_update_is_not_refused_for_a_fault_that_the_object_had() {
    let kept = admit(workload_cluster("192.168.0.0/16"), workload_cluster("192.168.0.0/16"));
    assert!(kept["allowed"] == true && list(&kept["warnings"]).len() == 1, "{kept}");
    assert_eq!(admit(workload_cluster("10.100.0.0/16"), workload_cluster("192.168.0.0/16"))["allowed"], false);
    assert_eq!(admit(pool("10.2.0.0/16"), pool("10.1.0.0/16"))["allowed"], false);
}

#[test]
fn an_object_does_not_collide_with_its_own_copy_in_the_context() {
    let service = |name| json!({ "apiVersion": "v1", "kind": "Service", "metadata": { "name": name }, "spec": { "clusterIP": "10.96.0.7" } });
    assert_eq!(
        json!([admit(service("web"), Value::Null)["allowed"], admit(service("other"), Value::Null)["allowed"]]),
        json!([true, false])
    );
}

#[test]
fn a_template_is_plain_text_and_so_is_a_comment() {
    for pods in ["${PODS}", "${PODS:=10.1.0.0/16}", "{{ pods }}", "x # netvet: ignore invalid-range"] {
        assert_eq!(admit(workload_cluster(pods), Value::Null)["allowed"], false, "{pods}");
    }
}

#[test]
fn what_is_filled_in_after_admission_stays_unknown_and_a_control_plane_is_not_this_clusters() {
    let config = json!({
        "initConfiguration": { "localAPIEndpoint": { "advertiseAddress": "{{ ds.meta_data.local_ipv4 }}" } },
        "clusterConfiguration": { "controllerManager": { "extraArgs": [{ "name": "cluster-cidr", "value": "172.20.0.0/16" }] } },
    });
    let control_plane = json!({ "apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "KubeadmControlPlane", "spec": { "kubeadmConfigSpec": config } });
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "spec": { "containers": [{ "command": ["kubelet", "--node-ip=$(HOST_IP)"] }] } });
    for object in [control_plane, pod] {
        assert_eq!(admit(object, Value::Null), json!({ "uid": "1", "allowed": true }));
    }
}

#[test]
fn deletes_and_unknown_kinds_are_allowed() {
    assert_eq!(
        admit(json!({ "apiVersion": "v1", "kind": "Secret" }), Value::Null),
        json!({ "uid": "1", "allowed": true })
    );
    assert_eq!(
        run("admit", json!({ "request": { "uid": "1", "operation": "DELETE", "oldObject": pool("x") } }))["allowed"],
        true
    );
}

#[test]
fn warnings_fit_the_api_servers_limits() {
    let addresses: Vec<Value> =
        (0..99).map(|n| json!({ "type": "InternalIP", "address": format!("{n}\n{}", "😀".repeat(99)) })).collect();
    let response =
        admit(json!({ "apiVersion": "v1", "kind": "Node", "status": { "addresses": addresses } }), Value::Null);
    let warnings: Vec<&str> = list(&response["warnings"]).iter().map(text).collect();
    assert!(warnings.len() > 5 && warnings.concat().len() <= 4096);
    assert_eq!(warnings[warnings.len() - 1], format!("and {} more warnings", 100 - warnings.len()));
    assert!(warnings.iter().all(|warning| warning.len() <= 256 && !warning.contains('\n')));
}

#[test]
fn what_cannot_be_judged_is_an_error_and_never_allowed() {
    let good = request(pool("10.1.0.0/16"), Value::Null);
    for args in [
        json!({ "request": { "uid": "1", "operation": "CREATE" } }),
        json!({ "request": { "uid": "1", "operation": "UPDATE", "object": pool("10.1.0.0/16") } }),
        json!({ "request": { "uid": "1", "object": pool("x") } }),
        json!({ "request": good, "context": { "input": stream(&[&node("n", "10.0.0.1"), "a: ["]) } }),
        json!({ "request": good, "context": { "input": "kind: Nothing" } }),
    ] {
        assert_eq!(error_code("admit", args.clone()), "bad-arguments", "{args}");
    }
}

/// The reply for a Service that asks for this address.
fn admit_address(address: &str, context: &[&str]) -> Value {
    let object = json!({ "apiVersion": "v1", "kind": "Service", "spec": { "clusterIP": address } });
    let files: Vec<Value> = context
        .iter()
        .zip(1..)
        .map(|(input, n)| json!({ "name": format!("s{n}/config.yaml"), "input": input }))
        .collect();
    let options = json!({ "grouping": "auto", "rules": { "invalid-range": "off" } });
    reply(
        "admit",
        json!({ "request": request(object, Value::Null), "context": { "files": files }, "options": options }),
    )
}

#[test]
fn several_files_of_one_cluster_and_workload_clusters_beside_it_are_used_rightly() {
    let config = kubeadm("10.244.0.0/16", "10.43.0.0/16");
    let workload = cluster("w", "10.244.0.0/16", "10.1.0.0/16");
    let (first, second) = ("cluster-init: true\n", "server: https://k.example.com:6443\ncluster-cidr: 10.42.0.0/16\n");
    let only = cluster("self", "10.244.0.0/16", "10.43.0.0/16");
    for context in
        [&[first, second][..], &[&config, &workload], &[&stream(&[&workload, &config])], &[&config, &config], &[&only]]
    {
        assert_eq!(admit_address("10.43.0.20", context)["result"]["allowed"], true, "{context:?}");
        let refusal = &admit_address("10.1.0.20", context)["result"]["status"]["message"];
        assert!(text(refusal).starts_with("spec.clusterIP: cluster IP 10.1.0.20"), "{context:?}: {refusal}");
    }
}

#[test]
fn a_context_that_would_turn_a_check_off_is_refused_with_its_place() {
    let with = |services| kubeadm("10.244.0.0/16", services);
    let workload = |services| cluster("w", "10.244.0.0/16", services);
    for (context, place) in [
        (vec![with("10.96.0.0/122")], "s1/config.yaml, line 5"),
        (vec![with("${SERVICES}")], "s1/config.yaml, line 5"),
        (vec![with("10.96.0.0/12").replace("serviceSubnet", "serviceSubset")], "s1/config.yaml, line 5"),
        (vec![with("10.96.0.0/12"), metallb("lan", "10.0.0.0/33")], "s2/config.yaml, line 6"),
        (vec![metallb("lan", "10.0.0.0/28").replace("addresses", "adresses")], "s1/config.yaml, line"),
        (vec![with("10.96.0.0/12"), with("10.1.0.0/16")], "s2/config.yaml, line 5"),
        (vec![workload("10.96.0.0/12"), workload("10.1.0.0/16")], "s2/config.yaml, line 10"),
    ] {
        let reply = admit_address("10.1.0.20", &context.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(text(&reply["error"]["message"]).contains(place), "{context:?}: {reply}");
    }
}

#[test]
fn a_range_that_netvet_does_not_read_makes_the_context_unusable() {
    let config = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    let unknown = |spec: &str| format!("apiVersion: example.com/v1\nkind: Network\nspec:\n  {spec}\n");
    let misspelt = metallb("lan", "10.0.0.10-10.0.0.20").replace("IPAddressPool", "IPAdressPool");
    for (context, place) in [
        (vec![config.clone(), unknown("podCIDR: 10.8.0.0/16")], "s2/config.yaml, line 4"),
        (vec![stream(&[&config, &unknown("blocks: [fd00:8::/56]")])], "s1/config.yaml, line 10"),
        (vec![misspelt, config.clone()], "s1/config.yaml, line 6"),
        (vec![config.clone(), "overlay_net: 10.8.0.0/16".into()], "s2/config.yaml, line 1"),
    ] {
        let reply = admit_address("10.96.0.20", &context.iter().map(String::as_str).collect::<Vec<_>>());
        assert!(text(&reply["error"]["message"]).contains(place), "{context:?}: {reply}");
    }
    let script = json!({ "name": "up.sh", "input": "POD_CIDR=10.8.0.0/16\n./install \"$POD_CIDR\"\n" });
    let context = json!({ "files": [{ "name": "kubeadm.yaml", "input": config }, script] });
    let refusal = reply("admit", json!({ "request": request(pool("10.8.0.0/16"), Value::Null), "context": context }));
    assert!(text(&refusal["error"]["message"]).contains("up.sh, line 1"), "{refusal}");

    for harmless in [
        "podCIDR: 10.244.0.0/16",
        "size: 3 # was 10.8.0.0/16",
        "egress: [{to: 10.8.0.0/16}]",
        "routes: [0.0.0.0/0, 10.8.0.1/32]",
    ] {
        let reply = admit_address("10.96.0.20", &[&config, &unknown(harmless)]);
        assert_eq!(reply["result"], json!({ "uid": "1", "allowed": true }), "{harmless}: {reply}");
    }
}

#[test]
fn a_fault_in_the_context_that_loses_no_range_is_a_warning() {
    let config = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    let init = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nlocalAPIEndpoint:\n  ";
    for (context, place) in [
        (format!("{config}  dnsDomian: cluster.local\n"), "line 6"),
        (stream(&[&config, &format!("{init}advertiseAddress: 192.0.2.300\n")]), "line 10"),
        (stream(&[&config, &format!("{init}bindPort: [6443]\n")]), "line 10"),
    ] {
        let good = &admit_address("10.96.0.20", &[&context])["result"];
        assert!(good["allowed"] == true && text(&good["warnings"][0]).contains(place), "{context}: {good}");
        assert_eq!(admit_address("10.1.0.20", &[&context])["result"]["allowed"], false, "{context}");
    }
}
