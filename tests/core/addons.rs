//! Each add-on's own verdicts, and what its facts are held against.

use crate::support::*;
use serde_json::json;

/// The document is quiet with `good` in place of `VALUE`, and raises the alarm with `bad`.
#[track_caller]
fn assert_pair(document: &str, good: &str, bad: &str, alarm: &str) {
    vet(&document.replace("VALUE", good)).assert_alarms(&[]);
    vet(&document.replace("VALUE", bad)).assert_alarms(&[alarm]);
}

fn beside_kubeadm(document: &str) -> String {
    stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/12"), document])
}

fn object(api_version: &str, kind: &str, spec: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\nspec: {spec}\n")
}

#[test]
fn core_dns_must_be_where_pods_look_for_it() {
    let values = beside_kubeadm("service: {name: kube-dns, clusterIP: VALUE}\n");
    assert_pair(&values, "10.96.0.10", "10.43.0.10", "error cluster-ip-unavailable: 10.43.0.10");
    assert_pair(&values, "10.96.0.10", "10.96.0.53", "warning cluster-dns: 10.96.0.53");
    let kubelet = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [10.96.0.53]\n";
    vet(&stream(&[&values.replace("VALUE", "10.96.0.53"), kubelet])).assert_quiet();
    let cache = beside_kubeadm("config: {localDns: 169.254.20.11, dnsServer: VALUE}\n");
    assert_pair(&cache, "10.96.0.10", "172.20.0.10", "warning cluster-dns: 172.20.0.10");
}

#[test]
fn a_k3s_servers_recorded_command_line_gives_the_ranges() {
    let server = |arguments: &str, address| {
        node("n1", address).replace("n1\n", &format!("n1\n  annotations: {{k3s.io/node-args: '[{arguments}]'}}\n"))
    };
    let moved = r#""server","--cluster-cidr","10.52.0.0/16""#;
    assert_pair(&server(moved, "VALUE"), "10.42.0.5", "10.52.0.5", "error address-in-range: 10.52.0.5");
    assert_pair(&server(r#""server""#, "VALUE"), "10.52.0.5", "10.43.0.5", "error address-in-range: 10.43.0.5");
    vet(&server(r#""agent""#, "10.43.0.5")).assert_quiet();
}

#[test]
fn cilium_needs_a_native_range_only_for_what_it_masquerades() {
    let native = "routingMode: native\nipam: {mode: kubernetes}\n";
    vet(native).assert_alarms(&["error missing-field: native"]);
    for way_out in ["enableIPv4Masquerade: false", "ipMasqAgent: {enabled: true}", "enableIPv4Masquerade: ${ON}"] {
        vet(&format!("{native}{way_out}\n")).assert_quiet_alone();
    }
    let dual =
        format!("{native}ipv4NativeRoutingCIDR: 10.0.0.0/8\nipv6: {{enabled: true}}\nenableIPv6Masquerade: VALUE\n");
    assert_pair(&dual, "false", "true", "error missing-field: native");
    assert_pair("routingMode: VALUE\n", "tunnel", "vxlan", "error invalid-value: vxlan");
}

#[test]
fn without_kube_proxy_cilium_must_replace_it_and_know_the_api_server() {
    let cluster = kubeadm("10.244.0.0/16", "") + "proxy: {disabled: true}\n";
    let with = |values: &str| vet(&stream(&[&cluster, &format!("ipam: {{mode: kubernetes}}\n{values}\n")]));
    with("kubeProxyReplacement: true").assert_alarms(&["warning without-kube-proxy: true"]);
    with("kubeProxyReplacement: false\nk8sServiceHost: localhost")
        .assert_alarms(&["warning without-kube-proxy: false"]);
    with("kubeProxyReplacement: true\nk8sServiceHost: localhost").assert_quiet();
    with("kubeProxyReplacement: true\n---\nipam: {mode: kubernetes}\nk8sServiceHost: auto").assert_quiet();
    vet(&beside_kubeadm("ipam: {mode: kubernetes}\nkubeProxyReplacement: true\n")).assert_quiet();
}

#[test]
fn calico_holds_a_pool_to_its_use() {
    let pool = |rest: String| object("projectcalico.org/v3", "IPPool", &format!("{{cidr: 10.8.0.0/24, {rest}}}"));
    let balancing = "allowedUses: [LoadBalancer]";
    assert_pair(
        &pool("ipipMode: Always, vxlanMode: VALUE".into()),
        "Never",
        "CrossSubnet",
        "error conflicting-fields: CrossSubnet",
    );
    assert_pair(&pool(format!("{balancing}, vxlanMode: VALUE")), "Never", "Always", "error conflicting-fields: Always");
    assert_pair(
        &pool(format!("{balancing}, nodeSelector: VALUE")),
        "all()",
        "has(a)",
        "error conflicting-fields: has(a)",
    );
    assert_pair(&pool(String::from("allowedUses: [VALUE]")), "Tunnel", "Pods", "error invalid-value: Pods");
}

#[test]
fn calicos_operator_has_rules_of_its_own() {
    let installation =
        |network: &str| object("operator.tigera.io/v1", "Installation", &format!("{{calicoNetwork: {network}}}"));
    let ipv6 = installation("{ipPools: [{cidr: 'fd00:8::/64', encapsulation: VALUE}]}");
    assert_pair(&ipv6, "VXLAN", "IPIP", "error conflicting-fields: IPIP");
    vet(&beside_kubeadm(&ipv6.replace("VALUE", "None"))).assert_alarms(&["error cni-range-mismatch: fd00:8::/64"]);
    let detection = installation("{nodeAddressAutodetectionV4: {firstFound: VALUE, interface: eth1}}");
    assert_pair(&detection, "false", "true", "error conflicting-fields: eth1");
    let pool = installation("{ipPools: [{cidr: 10.244.0.0/16}]}");
    assert_pair(
        &stream(&[&kubeadm("VALUE", ""), &pool]),
        "10.244.0.0/16",
        "",
        "error missing-pod-range: 10.244.0.0/16",
    );
}

#[test]
fn flannel_refuses_a_network_that_leaves_out_the_first_node() {
    let refusers = |network| {
        let vetted = vet(&beside_kubeadm(&format!("{{Network: {network}, Backend: {{Type: vxlan}}}}\n")));
        vetted.assert_alarms(&[&format!("error cni-range-mismatch: {network}")]).findings()[0]["rejectedBy"].clone()
    };
    assert_eq!([refusers("10.32.0.0/16"), refusers("10.244.0.0/17")], [json!(["flannel"]), json!([])]);
    let dual = "{Network: 10.8.0.0/16, EnableIPv6: true, IPv6Network: 'fd00::/56', Backend: {Type: VALUE}}\n";
    assert_pair(dual, "vxlan", "udp", "warning ineffective-setting: true");
}

#[test]
fn a_kube_ovn_subnet_holds_its_gateway_and_overlaps_nothing_of_its_vpc() {
    let subnet = |spec| object("kubeovn.io/v1", "Subnet", spec);
    let gateway = subnet("{cidrBlock: 10.16.0.0/16, gateway: VALUE}");
    assert_pair(&gateway, "10.16.0.1", "10.17.0.1", "error not-contained: 10.17.0.1");
    assert_pair(&gateway, "10.16.0.1", "10.16.0.0", "error unusable-address: 10.16.0.0");
    let excluded = subnet("{cidrBlock: 10.16.0.0/16, excludeIps: [10.16.0.5..VALUE]}");
    assert_pair(&excluded, "10.16.0.9", "10.16.0.1", "error invalid-range: 10.16.0.5..10.16.0.1");
    let second = subnet("{cidrBlock: 10.16.8.0/24, vpc: VALUE}").replace("name: a", "name: b");
    let both = beside_kubeadm(&stream(&[&subnet("{cidrBlock: 10.16.0.0/16}"), &second]));
    assert_pair(&both, "tenant", "ovn-cluster", "error range-overlap: 10.16.8.0/24");
    let values = beside_kubeadm("ipv4: {POD_CIDR: 10.16.0.0/16, SVC_CIDR: VALUE}\n");
    assert_pair(&values, "10.96.0.0/12", "10.43.0.0/16", "warning cni-range-mismatch: 10.43.0.0/16");
}

#[test]
fn antrea_reads_its_service_range_only_without_its_own_proxy() {
    let values = beside_kubeadm("antreaProxy: {enable: VALUE}\nserviceCIDR: 10.43.0.0/16\n");
    assert_pair(&values, "true", "false", "warning cni-range-mismatch: 10.43.0.0/16");
    let ipam = "nodeIPAM: {enable: true, clusterCIDRs: [10.8.0.0/14], nodeCIDRMaskSizeIPv4: VALUE}\n";
    assert_pair(ipam, "24", "31", "error invalid-value: 31");
    let waiting = stream(&[&kubeadm("", ""), "trafficEncapMode: VALUE\n"]);
    assert_pair(&waiting, "networkPolicyOnly", "encap", "error missing-pod-range: trafficEncapMode: encap");
}

fn attachment(ipam: &str) -> String {
    object(
        "k8s.cni.cncf.io/v1",
        "NetworkAttachmentDefinition",
        &format!("\n  config: |\n    {{type: macvlan, ipam: {{{ipam}}}}}"),
    )
}

#[test]
fn whereabouts_hands_out_all_that_is_not_set_aside() {
    let with = |rest| attachment(&format!("type: whereabouts, {rest}"));
    let gateway = with("range: 10.8.0.0/24, gateway: 10.8.0.1, exclude: [VALUE]");
    assert_pair(&gateway, "10.8.0.0/30", "10.8.0.2", "warning address-in-range: 10.8.0.1");
    assert_pair(
        &with("range: 10.8.0.0/24, range_end: VALUE"),
        "10.8.0.9",
        "10.8.1.9",
        "warning not-contained: 10.8.1.9",
    );
    assert_pair(&with("range: VALUE-10.8.0.9/24"), "10.8.0.5", "10.7.0.5", "error not-contained: 10.7.0.5");
    vet(&with("range: 10.8.0.225/28, exclude: [10.8.0.229/30]")).assert_quiet_alone();
    let beside_node = stream(&[&with("range: 10.8.0.0/24, range_start: VALUE"), &node("n1", "10.8.0.11")]);
    assert_pair(&beside_node, "10.8.0.100", "10.8.0.10", "warning range-overlap: 10.8.0.0/24");
    assert_pair(
        &beside_kubeadm(&with("range: VALUE")),
        "10.8.0.0/24",
        "10.96.4.0/24",
        "warning range-overlap: 10.96.4.0/24",
    );
}

#[test]
fn host_local_refuses_what_it_cannot_allocate_from() {
    let with = |rest| attachment(&format!("type: host-local, {rest}"));
    assert_pair(&with("subnet: VALUE"), "10.8.0.0/30", "10.8.0.0/31", "error range-size: 10.8.0.0/31");
    assert_pair(&with("subnet: VALUE"), "usePodCidr", "10.8.0.1/24", "error ambiguous-address: 10.8.0.1/24");
    assert_pair(
        &with("subnet: 10.8.0.0/24, rangeStart: 10.8.0.20, rangeEnd: VALUE"),
        "10.8.0.30",
        "10.8.0.10",
        "error not-contained: 10.8.0.10",
    );
    assert_pair(&with("subnet: 10.8.0.0/24, gateway: VALUE"), "10.8.0.1", "10.8.1.1", "error not-contained: 10.8.1.1");
    let set = with("ranges: [[{subnet: 10.8.0.0/24}, {subnet: 'VALUE'}]]");
    assert_pair(&set, "10.8.1.0/24", "10.8.0.128/25", "error range-overlap: 10.8.0.128/25");
    assert_pair(&set, "10.8.1.0/24", "fd00::/64", "error wrong-family: fd00::/64");
}

#[test]
fn a_virtual_ip_is_free_and_on_the_nodes_link_unless_it_is_routed() {
    let nodes = stream(&[&node("n1", "192.168.10.11"), &node("n2", "192.168.10.12")]);
    let with = |variables| {
        let container = format!(
            "{{name: kube-vip, env: [{{name: cp_enable, value: 'true'}}, {{name: address, value: VALUE}}, {variables}]}}"
        );
        stream(&[&nodes, &object("v1", "Pod", &format!("{{containers: [{container}]}}"))])
    };
    let (by_arp, by_bgp) = (with("{name: vip_arp, value: 'true'}"), with("{name: bgp_enable, value: 'true'}"));
    assert_pair(&by_arp, "192.168.10.10", "192.168.10.12", "error virtual-ip: 192.168.10.12");
    assert_pair(&by_arp, "api.example.com", "10.0.0.10", "warning virtual-ip: 10.0.0.10");
    assert_pair(&by_bgp, "10.0.0.10", "192.168.10.12", "error virtual-ip: 192.168.10.12");
}

#[test]
fn no_proxy_must_cover_each_range_in_a_form_that_go_reads() {
    let cluster = kubeadm("10.244.0.0/16", "10.96.0.0/12")
        + "apiServer:\n  extraEnvs:\n  - {name: https_proxy, value: 'http://proxy:3128'}\n  - {name: no_proxy, value: 'VALUE'}\n";
    for bad in ["10.96.0.0/12", "10.96.0.0/16,10.244.0.0/16", "10.*"] {
        assert_pair(&cluster, "10.0.0.0/8", bad, &format!("warning no-proxy: {bad}"));
    }
    for good in ["*", "${NO_PROXY},localhost", "10.96.0.0/13, 10.104.0.0/13, 10.244.0.0/16"] {
        vet(&cluster.replace("VALUE", good)).assert_quiet();
    }
}

#[test]
fn each_machine_that_joins_needs_a_block() {
    let join = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\n";
    let cluster = stream(&[&kubeadm("VALUE", ""), join, join]);
    assert_pair(&cluster, "10.244.0.0/22", "10.244.0.0/23", "warning too-few-node-blocks: 10.244.0.0/23");
}

#[test]
fn the_newest_releases_have_verdicts_of_their_own() {
    let by = |version, input: &str| vet_with(json!({ "input": input, "options": { "kubernetesVersion": version } }));
    let old_api = kubeadm("10.244.0.0/16", "").replace("v1beta4", "v1beta3");
    vet(&old_api).assert_quiet();
    by("1.37", &old_api).assert_alarms(&["error api-version: kubeadm.k8s.io/v1beta3"]);

    let proxy =
        "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nnodePortAddresses: [localhost]\n";
    by("1.36", proxy).assert_alarms(&["error invalid-range: localhost"]);
    by("1.37", proxy).assert_quiet_alone();

    let loopback = "kube-apiserver --advertise-address=127.0.0.1\n";
    by("1.36", loopback).assert_alarms(&["warning unusable-address: 127.0.0.1"]);
    by("1.37", loopback).assert_alarms(&["error unusable-address: 127.0.0.1"]);

    let external = service("web", "externalIPs: [192.168.10.5]");
    assert_eq!(["1.35", "1.36"].map(|version| by(version, &external).findings().len()), [0, 1]);
    assert_eq!(by("1.42", &external).report["kubernetesVersion"], "1.37");
    assert_eq!(vet(&(kubeadm("", "") + "kubernetesVersion: v1.42.0\n")).report["kubernetesVersion"], "1.37");
}

#[test]
fn ciliums_chart_read_a_single_pool_before_1_14() {
    let values = "{ipam: {operator: {clusterPoolIPv4PodCIDR: 10.96.0.0/16, clusterPoolIPv4PodCIDRList: []}}}";
    let with = |version: &str| {
        let release = format!(
            "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: cilium}}\n\
             spec: {{chart: {{spec: {{chart: cilium, version: '{version}'}}}}, values: {values}}}\n"
        );
        vet(&stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/12"), &release])).alarms().join("; ")
    };
    for version in ["1.12.3", "*"] {
        assert!(with(version).contains("range-overlap") && !with(version).contains("lost-key"), "{}", with(version));
    }
    assert!(with("1.14.4").contains("lost-key: clusterPoolIPv4PodCIDR"));
}
