//! Faults between documents, each beside the healthy set-up that resembles it.

use crate::support::*;
use serde_json::json;

fn stock() -> String {
    kubeadm("10.244.0.0/16", "10.96.0.0/12")
}

fn kubelet(settings: &str) -> String {
    format!("apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n{settings}\n")
}

#[test]
fn a_default_is_named_and_the_finding_points_at_what_is_written() {
    let vetted = vet(&kubeadm("10.100.0.0/16", ""));
    let message = text(&vetted.assert_alarms(&["error range-overlap: 10.100.0.0/16"]).findings()[0]["message"]);
    assert!(message.contains("10.96.0.0/12 (the kubeadm default)"), "{message}");
}

#[test]
fn cluster_api_faults_that_the_webhook_admits_name_no_component() {
    for (pods, services) in
        [("10.0.0.0/8", "10.96.0.0/12"), ("10.1.0.0/16, 10.2.0.0/16", "10.96.0.0/12"), ("10.1.0.0/16", "'fd00::/112'")]
    {
        let vetted = vet(&cluster("a", pods, services));
        let [finding] = vetted.findings() else { panic!("{}", vetted.report) };
        assert_eq!((&finding["severity"], &finding["rejectedBy"]), (&json!("error"), &json!([])));
    }
}

#[test]
fn two_components_that_refuse_one_thing_give_one_finding() {
    let vetted = vet(&kubeadm("10.244.0.0/25", "10.96.0.0/12"));
    assert_eq!(
        vetted.assert_alarms(&["error node-block-size: 10.244.0.0/25"]).findings()[0]["rejectedBy"],
        json!(["kube-controller-manager", "kubeadm"])
    );
}

#[test]
fn one_value_that_is_too_small_for_pods_and_for_services_gets_each_components_verdict() {
    let script = "X=10.0.0.0/31\nkube-apiserver --service-cluster-ip-range=$X\n\
        kube-controller-manager --allocate-node-cidrs --cluster-cidr=$X\n";
    let vetted = vet_files(&[("up.sh", script)]);
    let verdicts: Vec<_> = vetted.findings().iter().map(|found| json!([found["rule"], found["rejectedBy"]])).collect();
    assert_eq!(
        json!(verdicts),
        json!([
            ["node-block-size", ["kube-controller-manager"]],
            ["range-overlap", []],
            ["range-size", ["kube-apiserver"]]
        ])
    );
}

#[test]
fn what_a_template_hides_proves_nothing() {
    let dns = kubelet("clusterDNS: [10.96.0.10]");
    vet(&stream(&[&kubeadm("10.244.0.0/16", "10.200.0.0/16"), &dns]))
        .assert_alarms(&["warning cluster-dns: 10.96.0.10"]);
    for services in ["${SERVICES}", "'{{ services }}'", "10.200.0.0/16,${MORE}", "$SERVICES", "<service-cidr>"] {
        vet(&stream(&[&kubeadm("10.244.0.0/16", services), &dns]).replace("10.96.0.10", "10.200.0.10"))
            .assert_quiet_for_an_unknown();
        vet(&kubeadm("10.100.0.0/16", services)).assert_quiet_for_an_unknown();
    }
    let branches = "\n{{ if .A }}\n      - 10.1.0.0/16\n{{ else }}\n      - 10.2.0.0/16\n{{ end }}";
    vet(&cluster("a", "X", "10.96.0.0/12").replace(" [X]", branches)).assert_quiet_for_an_unknown();
    vet(&cluster("a", "${PODS:=10.100.0.0/16}", "10.96.0.0/12")).assert_alarms(&["error range-overlap: 10.96.0.0/12"]);
}

#[test]
fn the_sites_networks_come_from_ranges_or_from_ip_route_and_ip_addr() {
    let routes = "default via 10.244.7.1 dev eth0\n10.244.7.0/24 dev eth0 proto kernel scope link src 10.244.7.5\n";
    let addresses = "1: lo: <LOOPBACK,UP> mtu 65536\n    inet 127.0.0.1/8 scope host lo\n2: eth0: <UP> mtu 1500\n    link/ether 52:54:00:12:34:56 brd ff:ff:ff:ff:ff:ff\n    inet 10.244.7.5/24 brd 10.244.7.255 scope global eth0\n       valid_lft forever preferred_lft forever\n";
    let with = |reserved| vet_with(json!({ "input": stock(), "options": { "reserved": reserved } }));
    for reserved in [
        json!([{ "cidr": "10.244.7.0/24", "name": "office" }]),
        json!(routes),
        json!([addresses]),
        json!("eth0 UP 10.244.7.5/24 fe80::1/64"),
    ] {
        assert_eq!(
            with(reserved).assert_alarms(&["error reserved-overlap: 10.244.0.0/16"]).report["summary"]["siteUnknown"],
            false
        );
    }
    // On a node of the running cluster, these routes are the pod range itself.
    with(json!("10.244.0.0/24 dev cni0 proto kernel\n10.244.1.0/24 via 10.244.1.0 dev flannel.1\nblackhole 10.244.2.0/26 proto bird\n")).assert_quiet();
    assert_eq!(vet(&stock()).report["summary"]["siteUnknown"], true);
}

#[test]
fn an_address_as_an_external_name_is_only_a_note() {
    let vetted = vet(&service("web", "type: ExternalName, externalName: 192.168.1.5"));
    assert_eq!(vetted.assert_alarms(&[]).findings()[0]["rule"], "ineffective-setting");
}

#[test]
fn a_further_service_range_makes_room_for_a_cluster_ip() {
    let web = service("web", "clusterIP: 10.200.0.5");
    let extra =
        "apiVersion: networking.k8s.io/v1\nkind: ServiceCIDR\nmetadata: {name: more}\nspec: {cidrs: [10.200.0.0/20]}\n";
    vet(&stream(&[&stock(), &web])).assert_alarms(&["error cluster-ip-unavailable: 10.200.0.5"]);
    vet(&stream(&[&stock(), &web, extra])).assert_quiet();
}

#[test]
fn a_node_local_cache_may_listen_on_any_address() {
    let dns = kubelet("clusterDNS: [10.10.10.10]");
    let cache = "apiVersion: apps/v1\nkind: DaemonSet\nspec: {template: {spec: {containers: [{image: 'k8s-dns-node-cache:1', args: [-localip, 10.10.10.10]}]}}}\n";
    vet(&stream(&[&stock(), &dns])).assert_alarms(&["warning cluster-dns: 10.10.10.10"]);
    vet(&stream(&[&stock(), &dns, cache])).assert_quiet();
}

#[test]
fn helm_values_are_read_inside_a_release_or_a_chart_config() {
    let values = "{ipam: {operator: {clusterPoolIPv4PodCIDRList: [192.168.0.0/16]}}, kubeProxyReplacement: true}";
    let release = format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  chart: {{spec: {{chart: cilium}}}}\n  values: {values}\n"
    );
    let config = |name: &str| {
        format!(
            "apiVersion: helm.cattle.io/v1\nkind: HelmChartConfig\nmetadata: {{name: {name}}}\nspec:\n  valuesContent: |\n    {values}\n"
        )
    };
    let node = node("a", "192.168.1.5");
    vet(&stream(&[&release, &node])).assert_alarms(&["error address-in-range: 192.168.1.5"]);
    vet(&stream(&[&config("cilium"), &node])).assert_alarms(&["error address-in-range: 192.168.1.5"]);
    // RKE2's chart takes addresses from node blocks, so the pool is not used.
    vet(&stream(&[&config("rke2-cilium"), &node])).assert_quiet();
}

#[test]
fn an_older_charts_pool_key_is_lost_unless_it_holds_the_stock_value() {
    let values = |pool: &str| format!("ipam:\n  operator:\n    clusterPoolIPv4PodCIDR: {pool}\n");
    vet(&values("10.42.0.0/16")).assert_alarms(&["warning lost-key: clusterPoolIPv4PodCIDR"]);
    vet(&values("10.0.0.0/8")).assert_quiet();
}

#[test]
fn kops_v1alpha3_has_its_ranges_under_networking() {
    let config = |version: &str| {
        format!(
            "apiVersion: kops.k8s.io/{version}\nkind: Cluster\nspec:\n  networking:\n    networkCIDR: 10.0.0.0/16\n    subnets: [{{cidr: 10.1.0.0/24}}]\n"
        )
    };
    vet(&config("v1alpha3")).assert_alarms(&["error not-contained: 10.1.0.0/24"]);
    vet(&config("v1alpha2")).assert_alarms(&["warning lost-key: networkCIDR", "warning lost-key: subnets"]);
}

#[test]
fn a_talos_patch_implies_no_default_and_no_machine_of_its_own() {
    let patch = "machine:\n  network:\n    interfaces: [{interface: eth0, addresses: [10.244.1.5/24]}]\n";
    let whole = format!("version: v1alpha1\n{patch}cluster:\n  controlPlane: {{endpoint: 'https://api:6443'}}\n");
    vet(patch).assert_quiet();
    vet(&whole).assert_alarms(&["error address-in-range: 10.244.1.5/24"]);
    vet_files(&[("a.yaml", &whole.replace("10.244", "10.1")), ("b.yaml", &patch.replace("10.244", "10.1"))])
        .assert_quiet();
}

#[test]
fn installers_are_read_from_a_command_line() {
    let init =
        "$ sudo kubeadm init \\\n  --pod-network-cidr \"192.168.0.0/16\" --apiserver-advertise-address=192.168.1.5\n";
    vet(init).assert_alarms(&["error address-in-range: 192.168.1.5"]);
    vet("curl -sfL https://get.example | sh -s - server --cluster-cidr=10.43.0.0/16")
        .assert_alarms(&["error range-overlap: 10.43.0.0/16"]);
    vet("kubelet --node-ip=::").assert_quiet_alone();
}

#[test]
fn a_misspelt_or_misplaced_key_is_found_and_a_neighbour_is_not() {
    let calico = |spec: &str| format!("apiVersion: operator.tigera.io/v1\nkind: Installation\nspec: {{{spec}}}\n");
    vet(&kubelet("clusterDns: [10.96.0.10]")).assert_alarms(&["warning lost-key: clusterDns"]);
    vet(&calico("ipPools: [{cidr: 10.1.0.0/16}]")).assert_alarms(&["warning lost-key: ipPools"]);
    vet("cluster-init: true\ncluster-cdir: 10.1.0.0/16\n").assert_alarms(&["warning lost-key: cluster-cdir"]);
    vet(&(stock() + "  podSubnet: 10.245.0.0/16\n")).assert_alarms(&["warning lost-key: podSubnet"]);
    vet("cluster-init: true\nbind-address: 10.1.0.5\nnode-name: 10.1.0.5\nnode-external-dns: 10.1.0.5\n")
        .assert_quiet();
}

#[test]
fn an_update_may_not_move_a_range_but_may_write_out_a_default() {
    let update = |old: String, new: String| vet_with(json!({ "input": new, "old": old }));
    update(stock(), kubeadm("10.244.0.0/16", "10.112.0.0/12")).assert_alarms(&["error range-changed: 10.112.0.0/12"]);
    update(kubeadm("10.244.0.0/16", ""), stock()).assert_quiet();
}

#[test]
fn a_cni_is_held_against_whatever_shows_where_pods_live() {
    let flannel = "Network: 10.244.0.0/16\nBackend: {Type: vxlan}\n";
    let holding = |block: &str| node("a", "192.168.1.5") + &format!("spec: {{podCIDR: {block}}}\n");
    vet(&stream(&[flannel, &holding("10.200.0.0/24")])).assert_alarms(&["error cni-range-mismatch: 10.244.0.0/16"]);
    vet(&stream(&[flannel, &holding("10.244.1.0/24")])).assert_quiet();
    vet(&holding("192.168.1.0/24")).assert_alarms(&["error address-in-range: 192.168.1.5"]);

    let off = stock() + "controllerManager: {extraArgs: [{name: allocate-node-cidrs, value: 'false'}]}\n";
    vet(&stream(&[&off, flannel])).assert_alarms(&["warning missing-pod-range: 10.244.0.0/16"]);

    let cilium =
        |native: &str| format!("ipam: {{mode: kubernetes}}\nroutingMode: native\nipv4NativeRoutingCIDR: {native}\n");
    vet(&stream(&[&stock(), &cilium("10.9.0.0/16")])).assert_alarms(&["error cni-range-mismatch: 10.9.0.0/16"]);
    vet(&stream(&[&stock(), &cilium("10.0.0.0/8")])).assert_quiet();
}

#[test]
fn calicos_own_default_applies_only_without_a_pod_range() {
    let (calico, node) =
        ("apiVersion: operator.tigera.io/v1\nkind: Installation\nspec: {}\n", node("a", "192.168.1.5"));
    vet(&stream(&[&kubeadm("", ""), calico, &node])).assert_alarms(&["warning address-in-range: 192.168.1.5"]);
    vet(&stream(&[&stock(), calico, &node])).assert_quiet();
}

#[test]
fn the_public_range_that_gke_gives_to_services_is_quiet() {
    vet(&kubeadm("10.244.0.0/16", "34.118.224.0/20")).assert_quiet();
    vet(&kubeadm("10.244.0.0/16", "34.118.240.0/20")).assert_alarms(&["warning special-range: 34.118.240.0/20"]);
}

#[test]
fn k0s_changed_the_order_of_its_pod_ranges_in_1_36() {
    let k0s = "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec: {network: {dualStack: {enabled: true, IPv6podCIDR: 'fd00::/108', IPv6serviceCIDR: 'fd01::/108'}}}\n";
    let input = stream(&[k0s, &(node("a", "192.168.1.5") + "spec: {podCIDRs: [fd00::800/117, 10.244.1.0/24]}\n")]);
    let by = |version| vet_with(json!({ "input": input, "options": { "kubernetesVersion": version } }));
    by("1.35").assert_quiet();
    by("1.36").assert_alarms(&["error node-range-outside: fd00::800/117"]);
}

#[test]
fn a_join_implies_a_second_node_and_cilium_needs_a_real_api_address() {
    let join = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: JoinConfiguration\n";
    vet(&stream(&[&kubeadm("10.244.0.0/24", ""), join])).assert_alarms(&["warning too-few-node-blocks: 10.244.0.0/24"]);
    let cilium = "ipam: {mode: kubernetes}\nkubeProxyReplacement: true\nk8sServiceHost: 10.96.0.1\n";
    vet(&stream(&[&stock(), cilium])).assert_alarms(&["error address-in-range: 10.96.0.1"]);
}

#[test]
fn every_installer_states_its_domain() {
    let talos =
        "version: v1alpha1\ncluster:\n  controlPlane: {endpoint: 'https://api:6443'}\n  network: {dnsDomain: DOMAIN}\n";
    for installer in [
        &(stock() + "  dnsDomain: DOMAIN\n"),
        "cluster-init: true\ncluster-domain: DOMAIN\n",
        talos,
        "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec:\n  network:\n    clusterDomain: DOMAIN\n",
        "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec:\n  clusterDNSDomain: DOMAIN\n",
        &(cluster("a", "10.244.0.0/16", "10.96.0.0/12") + "    serviceDomain: DOMAIN\n"),
        "kube_network_plugin: calico\ncluster_name: DOMAIN\n",
        "kube_network_plugin: calico\ncluster_name: DOMAIN\ndns_domain: '{{ cluster_name }}'\n",
    ] {
        let with = |served: &str, told: &str| {
            let files = [installer.replace("DOMAIN", served), kubelet(&format!("clusterDomain: {told}"))];
            let files = json!([{ "name": "a.yaml", "input": files[0] }, { "name": "b.yaml", "input": files[1] }]);
            vet_with(json!({ "files": files, "options": { "grouping": "one" } }))
        };
        with("prod.internal", "cluster.local").assert_alarms(&["warning range-disagreement: cluster.local"]);
        with("prod.internal", "Prod.Internal.").assert_quiet();
        with("'{{ unknown }}'", "prod.internal").assert_quiet_until(
            "'{{ unknown }}'",
            "lab.internal",
            "warning range-disagreement: prod.internal",
        );
    }
}

#[test]
fn a_domain_that_is_left_out_is_the_usual_one_unless_a_patch_sets_it() {
    let k3s = |told: &str| format!("cluster-init: true\nkubelet-arg: [cluster-domain={told}]\n");
    vet(&k3s("prod.internal")).assert_alarms(&["warning range-disagreement: prod.internal"]);
    vet(&k3s("cluster.local")).assert_quiet();
    let drop_in = ("k3s/config.yaml.d/dns.yaml", "cluster-domain: prod.internal\ntls-san: [api]\n");
    vet_files(&[("k3s/config.yaml", &k3s("prod.internal")), drop_in]).assert_quiet();
}

#[test]
fn a_subnet_must_lie_within_one_range_of_its_network() {
    let kops = |more: &str, subnet: &str| {
        vet(&format!(
            "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec:\n  networkCIDR: 10.0.0.0/16\n  \
             additionalNetworkCIDRs: ['{more}']\n  subnets: [{{cidr: {subnet}}}]\n"
        ))
    };
    kops("10.1.0.0/16", "10.1.4.0/24").assert_quiet();
    kops("${MORE}", "10.2.4.0/24").assert_quiet_for_an_unknown();
    kops("10.1.0.0/16", "10.0.0.0/15").assert_alarms(&["error not-contained: 10.0.0.0/15"]);
    let outside = kops("10.1.0.0/16", "10.2.4.0/24");
    assert_eq!(
        outside.assert_alarms(&["error not-contained: 10.2.4.0/24"]).findings()[0]["rejectedBy"],
        json!(["kops"])
    );
}

#[test]
fn kube_proxys_range_is_held_against_every_pool_however_many() {
    let pool = |second: u8, third: u8| {
        format!("apiVersion: crd.projectcalico.org/v1\nkind: IPPool\nspec: {{cidr: 10.{second}.{third}.0/24}}\n---\n")
    };
    let inside: String = (0..100).map(|third| pool(244, third)).collect();
    let proxy =
        "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nclusterCIDR: 10.244.0.0/16\n";
    vet(&format!("{inside}{proxy}")).assert_quiet();
    for second in [243, 245] {
        vet(&format!("{inside}{}{proxy}", pool(second, 0)))
            .assert_alarms(&["warning cni-range-mismatch: 10.244.0.0/16"]);
    }
}

#[test]
fn every_mask_flag_is_checked_however_many() {
    let manager =
        |flag: &str| format!("kube-controller-manager --allocate-node-cidrs --cluster-cidr=10.244.0.0/16 {flag}\n");
    let sound = manager("--node-cidr-mask-size-ipv4=24").repeat(20);
    vet(&sound).assert_quiet();
    vet(&(sound + &manager("--node-cidr-mask-size-ipv6=64"))).assert_alarms(&["error conflicting-fields: 64"]);
}

#[test]
fn a_cni_in_sight_outranks_the_one_that_an_installer_brings() {
    let k3s = "cluster-init: true\nkubelet-arg: [max-pods=400]\n";
    let calico = "apiVersion: operator.tigera.io/v1\nkind: Installation\nspec: {}\n";
    vet(k3s).assert_alarms(&["warning max-pods: 400"]);
    vet(&stream(&[k3s, calico])).assert_quiet();
    vet(&stream(&[calico, k3s])).assert_quiet();
}

#[test]
fn a_pod_limit_is_held_against_the_block_whether_or_not_the_installer_asserts_it() {
    let with = |plugin: &str, limit: u16| vet(&format!("kube_network_plugin: {plugin}\nkubelet_max_pods: {limit}\n"));
    with("flannel", 300).assert_alarms(&["error max-pods: 300"]);
    with("none", 300).assert_alarms(&["warning max-pods: 300"]);
    with("flannel", 250).assert_quiet();
    with("calico", 300).assert_quiet();
}
