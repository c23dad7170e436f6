//! Talos as repositories keep it: talhelper, Omni, machine files and plain patches.

use crate::support::*;

const TALCONFIG: &str = "\
clusterName: shed
endpoint: https://172.21.4.9:6443
clusterPodNets: [10.61.0.0/16]
clusterSvcNets: [10.71.0.0/16]
nodes:
  - {hostname: oak, ipAddress: 172.21.4.11, controlPlane: true}
  - {hostname: elm, ipAddress: 172.21.4.12}
";

fn talhelper(config: &str, others: &[(&str, &str)]) -> Vetted {
    vet_files(&[&[("talos/talconfig.yaml", config)], others].concat())
}

fn file_of(vetted: &Vetted) -> &str {
    text(&vetted.findings().iter().find(|finding| finding["severity"] != "note").unwrap()["file"])
}

fn ranges(pods: &str, services: &str) -> String {
    format!("cluster:\n  network:\n    podSubnets: [{pods}]\n    serviceSubnets: [{services}]\n")
}

fn interface(address: &str) -> String {
    format!("machine:\n  network:\n    interfaces: [{{interface: eth0, addresses: [{address}]}}]\n")
}

#[test]
fn talhelper_sets_its_ranges_against_its_nodes() {
    talhelper(TALCONFIG, &[]).assert_quiet();
    for (from, to, alarm) in [
        ("10.61.0.0/16", "172.21.0.0/16", "error address-in-range: 172.21.4.11"),
        ("10.71.0.0/16", "10.61.0.0/16", "error range-overlap: 10.61.0.0/16"),
        ("10.61.0.0/16", "10.61.0.0", "error invalid-range: 10.61.0.0"),
        ("10.61.0.0/16", "10.61.0.0/24", "error too-few-node-blocks: 10.61.0.0/24"),
        ("172.21.4.12", "172.21.4.11", "error duplicate-node-address: 172.21.4.11"),
        ("172.21.4.12", "'172.21.4.12, 10.71.0.5'", "error address-in-range: 10.71.0.5"),
        ("172.21.4.12", "172.21.4.312", "error invalid-address: 172.21.4.312"),
        ("clusterPodNets", "clusterPodNet", "warning lost-key: clusterPodNet"),
        ("172.21.4.9:6443", "172.21.4.11", "warning endpoint-port: https://172.21.4.11"),
    ] {
        talhelper(&TALCONFIG.replace(from, to), &[]).assert_alarms(&[alarm]);
    }
    talhelper(&TALCONFIG.replace("172.21.4.12", "elm.example.com"), &[]).assert_quiet();
}

#[test]
fn a_variable_is_at_fault_where_talenv_sets_it() {
    for reference in ["'${pods}'", "'$pods'", "'${pods:-10.1.0.0/16}'"] {
        let config = TALCONFIG.replace("10.61.0.0/16", reference);
        let vetted = talhelper(&config, &[("talos/talenv.yaml", "pods: 10.71.0.0/33\n")]);
        assert_eq!(file_of(vetted.assert_alarms(&["error invalid-range: 10.71.0.0/33"])), "talos/talenv.yaml");
        let secret = ("talos/talenv.sops.yaml", "pods: ENC[AES256_GCM,data:eA==,type:str]\n");
        talhelper(&config, &[("talos/talenv.yaml", "pods: 10.71.0.0/33\n"), secret]).assert_quiet_for_an_unknown();
    }
}

#[test]
fn talhelper_applies_the_patches_that_it_lists_and_no_others() {
    let patch = ("talos/patches/net.yaml", "cluster:\n  network:\n    serviceSubnets: [10.61.4.0/33]\n");
    let dns = ("talos/patches/dns.yaml", "machine:\n  kubelet:\n    clusterDNS: [10.96.0.10]\n");
    talhelper(TALCONFIG, &[dns]).assert_quiet_as(&[&["talos/talconfig.yaml"]]);
    for owner in ["patches: ['@./patches/dns.yaml']\n", "worker:\n  patches: ['@patches/dns.yaml']\n"] {
        talhelper(&[TALCONFIG, owner].concat(), &[dns]).assert_alarms(&["warning cluster-dns: 10.96.0.10"]);
    }
    let config = [TALCONFIG, "patches: ['@patches/net.yaml']\n"].concat();
    talhelper(&config, &[patch]).assert_alarms(&["error invalid-range: 10.61.4.0/33"]);

    // The patch's range replaces the faulty one.
    let config = config.replace("10.61.0.0/16", "172.21.0.0/16");
    talhelper(&config, &[(patch.0, &ranges("10.62.0.0/16", "10.71.0.0/16"))]).assert_quiet();
}

#[test]
fn a_patch_changes_the_interface_of_its_name() {
    let worker = "worker:\n  networkInterfaces: [{interface: eth0, addresses: [10.61.0.7/24]}]\n";
    let with = |patch: &str| talhelper(&format!("{TALCONFIG}{worker}  patches:\n    - |-\n      {patch}\n"), &[]);
    with("machine: {network: {interfaces: [{interface: eth0, mtu: 9000}]}}")
        .assert_alarms(&["error address-in-range: 10.61.0.7/24"]);
    with("machine: {network: {interfaces: [{interface: eth0, $patch: delete}]}}").assert_quiet();
    with("[{op: replace, path: /machine/network/interfaces/0/addresses/0, value: 10.71.0.7/24}]")
        .assert_alarms(&["error address-in-range: 10.71.0.7/24"]);
}

#[test]
fn a_patch_that_is_out_of_sight_may_move_a_default() {
    let config = "clusterName: shed\nendpoint: https://api:6443\nnodes: [{hostname: oak, ipAddress: 10.244.0.5}]\n";
    talhelper(config, &[]).assert_alarms(&["error address-in-range: 10.244.0.5"]);
    talhelper(&[config, "patches: ['@secret.yaml']\n"].concat(), &[]).assert_quiet();
}

#[test]
fn patches_in_neighbouring_folders_make_one_cluster() {
    let (node, network) = (interface("172.21.4.11/24"), ranges("172.21.0.0/16", "10.71.0.0/16"));
    vet_files(&[("talos/patches/network.yaml", &network), ("talos/nodes/oak.yaml.j2", &node)])
        .assert_alarms(&["error address-in-range: 172.21.4.11/24"]);
    let operation = "- {op: add, path: /cluster/network/podSubnets, value: [172.21.0.0/16]}\n";
    vet_files(&[("talos/patches/network.yaml", operation), ("talos/nodes/oak.yaml", &node)])
        .assert_alarms(&["error address-in-range: 172.21.4.11/24"]);
}

#[test]
fn patches_that_contradict_each_other_stay_apart() {
    let (east, west) = (ranges("172.21.0.0/16", "10.71.0.0/16"), ranges("172.22.0.0/16", "10.71.0.0/16"));
    let (in_east, in_west) = (interface("172.21.4.11/24"), interface("172.22.4.11/24"));
    let files = [
        ("talos/east/network.yaml", east.as_str()),
        ("talos/east/nodes/oak.yaml", &in_west),
        ("talos/west/network.yaml", &west),
        ("talos/west/nodes/elm.yaml", &in_east),
    ];
    vet_files(&files).assert_quiet_as(&[
        &["talos/east/network.yaml", "talos/east/nodes/oak.yaml"],
        &["talos/west/network.yaml", "talos/west/nodes/elm.yaml"],
    ]);
}

#[test]
fn several_patches_leave_the_stock_ranges_in_place() {
    let files = [
        ("talos/cni.yaml", "cluster:\n  network:\n    cni: {name: none}\n"),
        ("talos/oak.yaml", &interface("10.96.0.5/24")),
    ];
    vet_files(&files).assert_alarms(&["error address-in-range: 10.96.0.5/24"]);
    vet_files(&files[1..]).assert_quiet();
}

#[test]
fn a_charts_values_are_no_patch() {
    let values = "cluster:\n  name: shed\n  id: 1\n";
    assert_eq!(vet_files(&[("talos/values.yaml", values)]).report["summary"]["checked"], 0);
}

#[test]
fn an_omni_template_gathers_its_patches() {
    let template = "kind: Cluster\nname: shed\ntalos: {version: v1.12.0}\npatches:\n  - file: patches/net.yaml\n---\n\
        kind: ControlPlane\npatches:\n  - inline: {machine: {kubelet: {clusterDNS: [10.96.0.10]}}}\n";
    let with =
        |services| vet_files(&[("cluster.yaml", template), ("patches/net.yaml", &ranges("10.61.0.0/16", services))]);
    with("10.71.0.0/16").assert_alarms(&["warning cluster-dns: 10.96.0.10"]);
    with("10.96.0.0/16").assert_quiet();
}

const DOCUMENTS: &str = "\
version: v1alpha1
machine: {type: controlplane}
---
{apiVersion: v1alpha1, kind: KubeClusterConfig, clusterName: shed, endpoint: 'https://172.21.4.9:6443'}
---
{apiVersion: v1alpha1, kind: KubeNetworkConfig, podSubnets: [10.61.0.0/16], serviceSubnets: [10.71.0.0/16]}
---
{apiVersion: v1alpha1, kind: LinkConfig, name: eth0, addresses: [{address: 172.21.4.11/24}], routes: [{gateway: 172.21.4.1}]}
---
{apiVersion: v1alpha1, kind: Layer2VIPConfig, name: 172.21.4.9, link: eth0}
---
{apiVersion: v1alpha1, kind: KubeAPIServerConfig, apiPort: 6443}
---
{apiVersion: v1alpha1, kind: KubeletConfig, clusterDNS: [10.71.0.10]}
";

#[test]
fn the_newer_documents_make_one_machine() {
    vet(DOCUMENTS).assert_quiet();
    for (from, to, alarm) in [
        ("172.21.4.9:6443", "172.21.4.9", "warning endpoint-port: https://172.21.4.9"),
        ("apiPort: 6443", "apiPort: 443", "warning endpoint-port: https://172.21.4.9:6443"),
        ("name: 172.21.4.9", "name: 172.21.5.9", "warning virtual-ip: 172.21.5.9"),
        ("gateway: 172.21.4.1", "destination: 0.0.0.0/0", "error invalid-value: 0.0.0.0/0"),
        ("10.71.0.10", "10.96.0.10", "warning cluster-dns: 10.96.0.10"),
        (
            "controlplane}",
            "controlplane}\ncluster: {network: {dnsDomain: a}}",
            "error conflicting-fields: {dnsDomain: a}",
        ),
    ] {
        vet(&DOCUMENTS.replace(from, to)).assert_alarms(&[alarm]);
    }
}

#[test]
fn the_network_of_another_link_says_nothing_of_a_vip() {
    let storage =
        "---\n{apiVersion: v1alpha1, kind: LinkConfig, name: eth1, addresses: [{address: 192.168.9.11/24}]}\n";
    vet(&(DOCUMENTS.replace("172.21.4.11/24", "'fd00::11/64'") + storage)).assert_quiet();
}

#[test]
fn a_filter_for_node_addresses_may_be_wide_but_not_inside_a_range() {
    let with = |subnets: &str| {
        let kubelet = format!("machine:\n  kubelet:\n    nodeIP: {{validSubnets: [{subnets}]}}\n");
        vet(&(kubelet + &ranges("10.61.0.0/16", "10.71.0.0/16")))
    };
    with("10.61.4.0/24").assert_alarms(&["error range-overlap: 10.61.0.0/16"]);
    with("10.61.4.0/24, 192.168.4.0/24").assert_alarms(&["warning range-overlap: 10.61.0.0/16"]);
    with("10.0.0.0/8, '!10.61.4.0/24'").assert_quiet();
    with("10.0.0.0/8, !10.61.4.0/24").assert_alarms(&["error wrong-type: !10.61.4.0/24"]);
}

#[test]
fn a_template_with_a_loop_is_read_and_its_endpoint_is_not_on_loopback() {
    for (endpoint, expected) in [
        ("127.0.0.1:6443", &["warning unusable-address: 127.0.0.1"][..]),
        ("127.0.0.1:7445", &[]),
        ("192.168.8.5:6443", &[]),
    ] {
        let template = format!(
            "version: v1alpha1\nmachine:\n  sysfs:\n    {{% for n in cpus %}}\n    cpu{{{{ n }}}}.governor: powersave\n    \
             {{% endfor %}}\ncluster:\n  controlPlane:\n    endpoint: https://{endpoint}\n"
        );
        vet_files(&[("talos/controlplane.yaml.j2", &template)]).assert_alarms(expected);
    }
}
