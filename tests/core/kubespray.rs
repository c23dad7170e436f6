//! An inventory as a set of files: precedence, overrides and endpoints.

use crate::support::*;
use serde_json::json;

const HOSTS: &str = "[kube_control_plane]\ncp ip=192.168.1.10 ip6=fd00::10\n[etcd:children]\nkube_control_plane\n[kube_node]\nw[01:02]\n";

#[test]
fn a_hosts_file_beats_a_groups_which_beats_the_inventory() {
    let (hosts, cluster_vars) =
        (format!("{HOSTS}[k8s_cluster:vars]\nkube_pods_subnet=192.168.0.0/16\n"), "lab/group_vars/k8s_cluster/net.yml");
    vet_files(&[("lab/hosts.ini", &hosts)]).assert_alarms(&["error address-in-range: 192.168.1.10"]);
    let all = ("lab/group_vars/all.yml", "kube_pods_subnet: 10.1.0.0/16\n");
    vet_files(&[("lab/hosts.ini", &hosts), all]).assert_quiet();
    vet_files(&[("lab/hosts.ini", &hosts), ("other/group_vars/all.yml", all.1)])
        .assert_alarms(&["error address-in-range: 192.168.1.10"]);
    let files = [
        ("lab/hosts.ini", &*hosts),
        all,
        (cluster_vars, "lan: 10.2.0.0/16\nkube_pods_subnet: '{{ lan }}'\n"),
        ("lab/host_vars/w02.yml", "ip: 10.2.0.7\n"),
    ];
    let vetted = vet_files(&files);
    let related = &vetted.assert_alarms(&["error address-in-range: 10.2.0.7"]).findings()[0]["related"][0];
    assert_eq!((text(&related["file"]), text(&related["path"])), (cluster_vars, "lan"));
}

#[test]
fn variables_are_checked_with_no_inventory_in_sight() {
    vet("kube_network_plugin: flannel\nkube_pods_subnet: 10.233.0.0/20\n")
        .assert_alarms(&["error range-overlap: 10.233.0.0/20"]);
}

#[test]
fn variables_are_filled_in_as_ansible_would() {
    let with = |pods: &str| {
        let variables = format!("lan: 192.168.0.0/16\nsite: 168\nis_lab: true\nkube_pods_subnet: \"{pods}\"\n");
        vet_files(&[("lab/hosts.ini", HOSTS), ("lab/group_vars/all.yml", &variables)])
    };
    for pods in [
        "{{ pods | default(lan) }}",
        "{{ lan if is_lab else '10.1.0.0/16' }}",
        "{% if groups['kube_node'] | length == 2 %}{{ lan }}{% endif %}",
        "192.{{ site }}.0.0/16",
        "{{ lan | ansible.utils.ipaddr('net') }}",
    ] {
        with(pods).assert_alarms(&["error address-in-range: 192.168.1.10"]);
    }
    // Kubespray's roles, or a host's facts, may well define what the inventory does not.
    for pods in ["{{ kube_other_subnet | default(lan) }}", "{{ lan if ansible_facts.lab else '' }}", "{{ lan | odd }}"]
    {
        with(pods).assert_quiet_for_an_unknown();
    }
}

#[test]
fn an_address_is_worked_out_from_a_range() {
    let with = |range: &str| {
        let dns = format!("{{{{ {range} | ipaddr('net') | ipaddr(3) | ipaddr('address') }}}}");
        vet(&format!("kube_service_addresses: 10.96.0.0/16\nold: 10.97.0.0/16\nskydns_server: \"{dns}\"\n")).alarms()
    };
    assert_eq!(with("kube_service_addresses"), [""; 0]);
    assert!(matches!(&with("old")[..], [only] if only.ends_with("cluster-dns: 10.97.0.0/16")), "{:?}", with("old"));
}

#[test]
fn an_override_is_evaluated_for_each_host_and_fixed_with_ipwrap() {
    let with = |url: &str| format!("{HOSTS}[all:vars]\netcd_peer_url=https://{url}:2380\n");
    vet(&with("{{ ip }}")).assert_quiet();
    vet(&with("{{ ip | default(ip6) }}")).assert_quiet();
    vet(&with("{{ ip6 | default(ip) }}"))
        .assert_alarms(&["error unbracketed-ipv6: https://{{ ip6 | default(ip) }}:2380"]);
    vet(&with("{{ ip6 }}")).assert_alarms(&["error unbracketed-ipv6: https://{{ ip6 }}:2380"]);
    assert_eq!(
        run("fix", json!({ "input": with("{{ ip6 }}") }))["files"][0]["text"],
        with("{{ ip6 | ansible.utils.ipwrap }}")
    );
}

#[test]
fn describe_lists_the_endpoints_that_kubespray_builds() {
    let endpoints = |variables: &str| {
        let described = run("describe", json!({ "input": format!("{HOSTS}[all:vars]\n{variables}") }));
        let lines = list(&described["clusters"][0]["endpoints"]).iter();
        lines
            .map(|endpoint| {
                format!("{} {} {}", text(&endpoint["host"]), text(&endpoint["name"]), text(&endpoint["value"]))
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        endpoints("ipv4_stack=False\nipv6_stack=True\n"),
        [
            "cp etcd_peer_url https://[fd00::10]:2380",
            "cp etcd_client_url https://[fd00::10]:2379",
            "cp kube_apiserver_endpoint https://127.0.0.1:6443",
            "w01 kube_apiserver_endpoint https://localhost:6443",
            "w02 kube_apiserver_endpoint https://localhost:6443",
            " etcd_access_addresses https://[fd00::10]:2379",
            " etcd_peer_addresses etcd1=https://[fd00::10]:2380",
            " kube_apiserver_global_endpoint https://[fd00::10]:6443",
        ]
    );
    assert_eq!(endpoints("")[0], "cp etcd_peer_url https://192.168.1.10:2380");
}

#[test]
fn an_update_of_a_variables_file_is_compared() {
    let vars = json!({ "name": "group_vars/all.yml", "input": "kube_pods_subnet: 10.2.0.0/16\n", "old": "kube_pods_subnet: 10.1.0.0/16\n" });
    vet_with(json!({ "files": [{ "name": "hosts.ini", "input": HOSTS }, vars] }))
        .assert_alarms(&["error range-changed: 10.2.0.0/16"]);
}

#[test]
fn a_slip_in_a_range_variable_is_found_and_an_ini_dictionary_is_read() {
    let with = |variables: &str| vet(&format!("{HOSTS}[all:vars]\n{variables}\n"));
    with("kube_pod_subnet=10.1.0.0/16").assert_alarms(&["warning lost-key: kube_pod_subnet"]);
    with("loadbalancer_apiserver={'address': '10.233.0.50', 'port': 6443}")
        .assert_alarms(&["error address-in-range: 10.233.0.50"]);
    with("loadbalancer_apiserver={'address': '192.0.2.9'}\nkube_apiserver_bind_address=2001:db8::11").assert_quiet();
}

#[test]
fn a_host_with_no_ip_has_the_address_that_it_is_reached_at() {
    let with = |host: &str| vet_files(&[("hosts.ini", &format!("[kube_control_plane]\nn1 {host}\n[kube_node]\nn1\n"))]);
    assert!(with("ansible_host=10.233.0.5").alarms()[0].ends_with("address-in-range: 10.233.0.5"));
    with("ansible_host=10.233.0.5 ansible_port=2201").assert_alarms(&[]);
    with("ansible_host=10.233.0.5 ip=10.50.0.5").assert_alarms(&[]);
}
