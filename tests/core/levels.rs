//! A level says how sure netvet is, and the addresses can make it sure of a guess.

use crate::support::{Vetted, metallb, node, service, stream, vet, vet_files};

fn talos(name: &str, lan: &str, first: u8, services: &str) -> String {
    format!(
        "clusterName: {name}\nendpoint: https://{lan}.{first}:6443\nclusterPodNets: [10.42.0.0/16]\n\
         clusterSvcNets: [{services}]\nnodes:\n- {{hostname: a, ipAddress: {lan}.{first}, controlPlane: true}}\n"
    )
}

fn pinned(name: &str, address: &str) -> String {
    service(name, &format!("type: LoadBalancer, loadBalancerIP: {address}"))
}

/// A pool, and a Service that needs the service range 10.96.0.0/12.
fn add_ons(pool: &str) -> String {
    stream(&[&metallb("lan", pool), &service("dns", "clusterIP: 10.96.0.10")])
}

const SURE: &str = "error cluster-ip-unavailable: 10.96.0.10";
const LIKELY: &str = "warning cluster-ip-unavailable: 10.96.0.10";

#[test]
fn a_pool_on_the_nodes_network_bears_a_guess_out() {
    let cluster = talos("home", "192.168.20", 11, "10.43.0.0/16");
    for (pool, alarm) in [("192.168.20.64/28", SURE), ("192.168.30.64/28", LIKELY)] {
        vet_files(&[("talos/talconfig.yaml", &cluster), ("apps/all.yaml", &add_ons(pool))]).assert_alarms(&[alarm]);
    }
}

#[test]
fn a_list_of_nodes_needs_no_installer_to_bear_a_guess_out() {
    vet_files(&[("nodes.yaml", &node("a", "192.168.20.70")), ("apps/pool.yaml", &metallb("lan", "192.168.20.64/28"))])
        .assert_alarms(&["error load-balancer-overlap: 192.168.20.64/28"]);
}

#[test]
fn naming_the_endpoint_bears_a_guess_out() {
    let cluster = talos("home", "192.168.20", 11, "10.43.0.0/16");
    let cilium = "kubeProxyReplacement: true\nk8sServiceHost: 192.168.20.11\nipam: {mode: kubernetes}\n\
        routingMode: native\nipv4NativeRoutingCIDR: 10.42.0.0/16\nnativeRoutingCIDR: 10.1.0.0/16\n";
    let vet = |range| {
        let values = cilium.replace("10.42.0.0/16", range);
        vet_files(&[("talos/talconfig.yaml", &cluster), ("cilium/values.yaml", &values)])
    };
    // The retired key hides nothing.
    let retired = "warning lost-key: nativeRoutingCIDR";
    vet("10.42.0.0/16").assert_alarms(&[retired]);
    vet("10.42.0.0/20").assert_alarms(&["warning cni-range-mismatch: 10.42.0.0/20", retired]);
    vet("10.69.0.0/16").assert_alarms(&["error cni-range-mismatch: 10.69.0.0/16", retired]);
}

fn two_on_one_lan(path: &str, pool: &str, services_of_second: &str) -> Vetted {
    vet_files(&[
        ("talos/oslo/talconfig.yaml", &talos("oslo", "192.168.20", 11, "10.43.0.0/16")),
        ("talos/lyon/talconfig.yaml", &talos("lyon", "192.168.20", 21, services_of_second)),
        (path, &add_ons(pool)),
    ])
}

#[test]
fn a_fault_that_every_candidate_has_needs_no_guess() {
    two_on_one_lan("apps/oslo/all.yaml", "192.168.20.64/28", "10.44.0.0/16").assert_alarms(&[SURE]);
    two_on_one_lan("apps/oslo/all.yaml", "192.168.20.64/28", "10.96.0.0/16").assert_alarms(&[LIKELY]);
}

#[test]
fn a_tie_is_tried_with_each_candidate() {
    two_on_one_lan("apps/all.yaml", "192.168.20.64/28", "10.44.0.0/16").assert_alarms(&[SURE]);
    two_on_one_lan("apps/all.yaml", "192.168.30.64/28", "10.44.0.0/16").assert_alarms(&[LIKELY]);
    let suits_one = two_on_one_lan("apps/all.yaml", "192.168.20.64/28", "10.96.0.0/16");
    assert_eq!(suits_one.assert_alarms(&[]).report["unjoined"][0], "apps/all.yaml");
}

#[test]
fn two_drafts_of_a_pool_prove_nothing() {
    let report = vet_files(&[
        ("talos/talconfig.yaml", &talos("home", "192.168.20", 11, "10.43.0.0/16")),
        ("apps/a.yaml", &metallb("first", "192.168.20.64/28")),
        ("apps/b.yaml", &metallb("second", "192.168.20.64/27")),
    ]);
    report.assert_alarms(&["warning load-balancer-overlap: 192.168.20.64/27"]);
}

#[test]
fn with_no_pool_two_services_clash_on_one_port() {
    let other_port = pinned("mail", "10.0.0.9").replace("80", "25");
    vet(&stream(&[&pinned("web", "10.0.0.9"), &other_port])).assert_quiet_until(
        "port: 25",
        "port: 80",
        "error load-balancer-address: 10.0.0.9",
    );
}
