//! A finding about a taken or stray address offers a free one.

use crate::support::*;
use serde_json::{Value, json};

fn pinned(name: &str, address: &str) -> String {
    service(name, &format!("type: LoadBalancer, loadBalancerIP: {address}"))
}

fn pool() -> String {
    metallb("lan", "192.168.1.10-192.168.1.14")
}

/// Each fix as its first edit's line and text.
fn offers(vetted: &Vetted) -> Vec<String> {
    let fixes = vetted.findings().iter().map(|finding| &finding["fix"]).filter(|fix| !fix.is_null());
    let offer = |fix: &Value| {
        assert_eq!(fix["safe"], false);
        format!("{}: {}", fix["edits"][0]["span"]["start"]["line"], text(&fix["edits"][0]["text"]))
    };
    fixes.map(offer).collect()
}

#[test]
fn each_finding_gets_another_address_and_the_first_is_what_free_gives() {
    let services =
        [("a", "1.10"), ("b", "1.10"), ("c", "2.10")].map(|(name, end)| pinned(name, &format!("192.168.{end}")));
    let args =
        json!({ "input": stream(&[&pool(), &services.join("---\n")]), "options": { "reserved": ["192.168.1.11/32"] } });
    assert_eq!(offers(&vet_with(args.clone())), ["18: 192.168.1.12", "24: 192.168.1.13"]);

    let with = |key: &str, value: Value| {
        let mut args = args.clone();
        args[key] = value;
        args
    };
    assert_eq!(run("free", with("within", "lan".into()))["free"], json!(["192.168.1.12"]));
    let fixed = run("fix", with("unsafe", true.into()));
    assert!(list(&fixed["report"]["findings"]).iter().all(|finding| finding["rule"] != "load-balancer-address"));
    assert_eq!(run("fix", args)["applied"], json!([]));
}

#[test]
fn an_external_ip_is_taken_and_a_full_pool_offers_nothing() {
    let stray = pinned("a", "192.168.2.10");
    let external = service("b", "externalIPs: [192.168.1.10]");
    assert_eq!(offers(&vet(&stream(&[&pool(), &stray, &external]))), ["12: 192.168.1.11"]);
    let full = vet(&stream(&[&metallb("lan", "192.168.1.10/32"), &stray, &pinned("c", "192.168.1.10")]));
    assert_eq!(offers(full.assert_alarms(&["error load-balancer-address: 192.168.2.10"])), [""; 0]);
}

#[test]
fn the_service_that_the_base_has_keeps_its_address() {
    let (running, new) = (pinned("old", "192.168.1.10"), pinned("new", "192.168.1.10"));
    let base = json!([{ "name": "a.yaml", "input": stream(&[&pool(), &running]) }]);
    let vetted = vet_with(json!({ "input": stream(&[&pool(), &new, &running]), "options": { "base": base } }));
    assert_eq!(offers(&vetted), ["12: 192.168.1.11"]);
}

#[test]
fn a_cluster_ip_is_offered_past_those_of_the_api_and_dns() {
    let services = [service("a", "clusterIP: 10.96.0.11"), service("b", "clusterIP: 10.200.0.5")].join("---\n");
    assert_eq!(offers(&vet(&stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/12"), &services]))), ["17: 10.96.0.12"]);
}

#[test]
fn a_gateway_and_the_start_of_a_service_range_are_not_free() {
    let machine = "version: v1alpha1\nmachine:\n  network:\n    interfaces:\n    - interface: eth0\n      \
                   addresses: [192.168.1.2/24]\n      routes: [{network: 0.0.0.0/0, gateway: 192.168.1.1}]\n\
                   cluster: {network: {serviceSubnets: [10.96.0.0/12]}}\n";
    let free = |within| run("free", json!({ "input": machine, "within": within }))["free"][0].clone();
    assert_eq!([free("192.168.1.0/24"), free("10.96.0.0/12")], ["192.168.1.3", "10.96.0.11"]);
    vet(&stream(&[machine, &metallb("lan", "192.168.1.0/24"), &pinned("a", "192.168.1.9")])).assert_quiet_until(
        "1.9}",
        "1.1}",
        "warning load-balancer-address: 192.168.1.1",
    );
}
