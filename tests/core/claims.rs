//! Addresses that applications claim, and their copies of the cluster's ranges.

use crate::support::*;

const CILIUM_POOL: &str = "apiVersion: cilium.io/v2\nkind: CiliumLoadBalancerIPPool\nmetadata: {name: lan}\n\
                           spec: {blocks: [{cidr: 192.168.10.32/28}]}\n";

fn object(api_version: &str, kind: &str, spec: &str) -> String {
    format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: one}}\nspec: {spec}\n")
}

fn release(name: &str, chart: &str, values: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\n\
         spec: {{chart: {{spec: {{chart: {chart}}}}}, values: {values}}}\n"
    )
}

fn app(values: &str) -> String {
    release("wiki", "app-template", values)
}

fn in_cluster(documents: &[&str]) -> Vetted {
    let (ranges, node) = (kubeadm("10.60.0.0/16", "10.61.0.0/16"), node("n1", "192.168.10.11"));
    vet(&stream(&[&[ranges.as_str(), &node], documents].concat()))
}

#[test]
fn a_list_that_holds_another_installers_range_in_place_of_the_clusters_is_stale() {
    for (values, right, stale) in [
        ("{env: {APP_TRUSTED_PROXIES: '127.0.0.1, 10.60.0.0/16'}}", "10.60.0.0/16", "10.42.0.0/16"),
        ("{args: [--web.trustedIPs=10.60.0.0/16]}", "10.60.0.0/16", "10.244.0.0/16"),
        ("{file: \"http:\\n  trusted_proxies:\\n  - 10.60.0.0/16\"}", "10.60.0.0/16", "10.42.0.0/16"),
        ("{env: [{name: FIREWALL_OUTBOUND_SUBNETS, value: 10.61.0.0/16}]}", "10.61.0.0/16", "10.96.0.0/12"),
        ("{NOT_ROUTED_TO_GATEWAY_CIDRS: 10.60.0.0/16 10.61.0.0/16}", "10.61.0.0/16", "10.61.0.0/18"),
    ] {
        in_cluster(&[&app(values)]).assert_alarms(&[]);
        in_cluster(&[&app(&values.replace(right, stale))]).assert_alarms(&[&format!("warning stale-copy: {stale}")]);
    }
}

#[test]
fn a_list_for_other_networks_or_with_a_harmless_leftover_is_quiet() {
    for values in [
        "{trustedProxies: [192.168.10.0/24, 192.168.1.1/24]}",
        "{TRUSTED_PROXY_1: 10.42.0.0/16, TRUSTED_PROXY_2: 10.0.0.0/8}",
        "{TRUSTED_PROXY_1: 10.42.0.0/16, TRUSTED_PROXY_2: '${PODS}'}",
        "{trustedProxies: [10.42.0.0/16, private_ranges]}",
        "{trustedProxies: [10.60.0.0/24]}",
        "{proxy: {enabled: false, trustedProxies: [10.42.0.0/16]}}",
    ] {
        in_cluster(&[&app(values)]).assert_alarms(&[]);
    }
}

#[test]
fn some_charts_must_cover_avoid_or_name_something_of_the_clusters() {
    for (chart, values, right, wrong) in [
        ("linkerd-control-plane", "{clusterNetworks: 10.0.0.0/8}", "10.0.0.0/8", "10.60.0.0/16"),
        ("mailu", "{subnet: 10.0.0.0/8}", "10.0.0.0/8", "172.16.0.0/16"),
        ("hcloud-cloud-controller-manager", "{networking: {clusterCIDR: 10.0.0.0/8}}", "10.0.0.0/8", "10.9.0.0/16"),
        ("wireguard", "{serverAddress: 172.20.0.1/24}", "172.20.0.1/24", "10.61.0.1/24"),
        ("kube-prometheus-stack", "{kubeProxy: {endpoints: [192.168.10.11] }}", "[192.168.10.11] ", "[192.168.1.11]"),
    ] {
        let alarm = format!("warning stale-copy: {}", wrong.trim_matches(['[', ']']));
        in_cluster(&[&release("one", chart, values)]).assert_quiet_until(right, wrong, &alarm);
    }
}

#[test]
fn cilium_matches_a_node_with_no_range_unless_it_is_told_to() {
    let policy =
        object("networking.k8s.io/v1", "NetworkPolicy", "{egress: [{to: [{ipBlock: {cidr: 192.168.10.11/32}}]}]}");
    let cilium = release("cilium", "cilium", "{ipam: {mode: kubernetes}, policyCIDRMatchMode: nodes}");
    in_cluster(&[&policy, &cilium]).assert_quiet_until(
        "policyCIDRMatchMode",
        "x",
        "warning stale-copy: 192.168.10.11/32",
    );
    let entity = object("cilium.io/v2", "CiliumNetworkPolicy", "{egress: [{toEntities: [kube-apiserver]}]}");
    in_cluster(&[&policy, &cilium.replace("policyCIDRMatchMode", "x"), &entity]).assert_alarms(&[]);
}

#[test]
fn a_pod_that_calls_the_api_server_must_not_do_so_through_a_proxy() {
    let env = "[{name: HTTPS_PROXY, value: 'http://proxy:3128'}, {name: NO_PROXY, value: '.svc,10.61.0.1'}]";
    let pod = object("v1", "Pod", &format!("{{serviceAccountName: sync, containers: [{{env: {env}}}]}}"));
    for document in [pod.clone(), release("one", "cert-manager", &format!("{{extraEnv: {env}}}"))] {
        in_cluster(&[&document]).assert_quiet_until(",10.61.0.1'", "'", "warning no-proxy: .svc");
    }
    in_cluster(&[&pod.replace("serviceAccountName", "hostname").replace(",10.61.0.1", "")]).assert_alarms(&[]);
}

#[test]
fn a_pin_that_is_misspelt_misplaced_or_another_providers_is_lost() {
    let annotated = app("{service: {type: LoadBalancer, annotations: {lbipam.cilium.io/ips: 192.168.10.33}}}");
    let plain = service("web", "type: LoadBalancer, loadBalancerIP: 192.168.10.34");
    for (right, wrong, alarm) in [
        ("lbipam.cilium.io/ips", "lbipam.cilium.io/ip", "error lost-key: lbipam.cilium.io/ip"),
        ("annotations", "labels", "error lost-key: lbipam.cilium.io/ips"),
        ("loadBalancerIP", "LoadBalancerIP", "error lost-key: LoadBalancerIP"),
        ("lbipam.cilium.io/ips", "metallb.io/loadBalancerIPs", "warning load-balancer-provider: 192.168.10.33"),
        ("name: web", "name: web\n  externalIPs: [192.168.10.7]", "error lost-key: externalIPs"),
        ("10.34", "10.340", "error invalid-address: 192.168.10.340"),
        ("10.33", "10.10.33", "error invalid-address: 192.168.10.10.33"),
    ] {
        in_cluster(&[CILIUM_POOL, &annotated, &plain]).assert_quiet_until(right, wrong, alarm);
    }
    let own_spelling = release("dns", "resolver", "{service: {type: LoadBalancer, loadBalancerIp: 192.168.10.35}}");
    in_cluster(&[CILIUM_POOL, &own_spelling]).assert_alarms(&[]);
}

#[test]
fn two_providers_may_not_both_serve_every_service() {
    let (chart, pool) = (release("lb", "metallb", "{loadBalancerClass: lan}"), metallb("lan", "192.168.10.64/28"));
    let alarm = "warning load-balancer-provider: [{cidr: 192.168.10.32/28}]";
    in_cluster(&[CILIUM_POOL, &chart, &pool]).assert_quiet_until("loadBalancerClass", "x", alarm);
}

#[test]
fn an_operators_resource_is_read_as_a_charts_values_are() {
    let spec = "{proxy: {type: LoadBalancer, loadBalancerIP: 192.168.10.33}}";
    let database = object("db.example.org/v1", "Database", spec);
    let found = vet(&stream(&[CILIUM_POOL, &database.replace("10.33", "10.99")])).alarms();
    assert!(matches!(&found[..], [alarm] if alarm.ends_with("load-balancer-address: 192.168.10.99")), "{found:?}");
    vet(&stream(&[CILIUM_POOL, &database])).assert_quiet();
}

#[test]
fn an_external_ip_is_shared_only_on_other_ports_and_by_every_node() {
    let web = service("web", "externalIPs: [192.168.10.7]");
    let chart = app("{service: {externalTrafficPolicy: Cluster, externalIPs: [192.168.10.7], ports: {a: {port: 53}}}}");
    for (right, wrong) in [("port: 53", "port: 80"), ("Policy: Cluster", "Policy: Local")] {
        vet(&stream(&[&web, &chart])).assert_quiet_until(right, wrong, "warning duplicate-claim: 192.168.10.7");
    }
    vet(&chart).assert_quiet_until("[192.168.10.7]", "192.168.10.7", "error wrong-type: 192.168.10.7");
}

#[test]
fn a_static_address_on_a_multus_network_is_one_pods_alone() {
    let attached = |name, network, address| {
        let annotation = format!(r#"'[{{"name": "{network}", "ips": ["{address}/24"]}}]'"#);
        release(name, "app-template", &format!("{{podAnnotations: {{k8s.v1.cni.cncf.io/networks: {annotation}}}}}"))
    };
    let pods = [attached("a", "iot", "10.7.0.2"), attached("b", "iot", "10.7.0.3"), attached("c", "lab", "10.7.0.2")];
    let vetted = in_cluster(&[&pods[0], &pods[1], &pods[2]]);
    vetted.assert_quiet_until("10.7.0.3", "10.7.0.2", "error duplicate-claim: 10.7.0.2/24");
    vetted.assert_quiet_until("10.7.0.3", "192.168.10.11", "warning duplicate-claim: 192.168.10.11/24");
}

#[test]
fn peers_routes_and_cephs_ranges_take_one_form_each() {
    let cilium = |kind, spec| object("cilium.io/v2", kind, spec);
    let routes = r#"{config: '{"ipam": {"type": "static", "routes": [{"dst": "10.0.10.0/23"}]}}'}"#;
    for (document, right, wrong, rule) in [
        (
            cilium("CiliumBGPClusterConfig", "{bgpInstances: [{peers: [{peerAddress: 10.0.0.2}]}]}"),
            "10.0.0.2",
            "10.0.0.2/32",
            "address",
        ),
        (
            cilium("CiliumBGPPeeringPolicy", "{virtualRouters: [{neighbors: [{peerAddress: 10.0.0.2/32}]}]}"),
            "10.0.0.2/32",
            "10.0.0.2",
            "range",
        ),
        (object("projectcalico.org/v3", "BGPPeer", "{peerIP: '10.0.0.2:179'}"), "10.0.0.2", "10.0.0.256", "address"),
        (object("k8s.cni.cncf.io/v1", "NetworkAttachmentDefinition", routes), "10.0.10.0/23", "10.0.10.0/21", "range"),
        (
            object("ceph.rook.io/v1", "CephCluster", "{network: {addressRanges: {public: [10.0.1.5/32]}}}"),
            "10.0.1.5/32",
            "10.0.1.5",
            "range",
        ),
    ] {
        vet(&document).assert_quiet_until(right, wrong, &format!("error invalid-{rule}: {wrong}"));
    }
}

#[test]
fn an_internal_load_balancer_lies_in_the_clusters_network() {
    let cluster = r#"
resource "azurerm_virtual_network" "shop" {
  name          = "shop"
  address_space = ["10.20.0.0/16"]
}
resource "azurerm_subnet" "nodes" {
  virtual_network_name = azurerm_virtual_network.shop.name
  address_prefixes     = ["10.20.0.0/20"]
}
resource "azurerm_kubernetes_cluster" "shop" {
  name = "shop"
  default_node_pool { vnet_subnet_id = azurerm_subnet.nodes.id }
}
"#;
    let ingress = app("{service: {annotations: {service.beta.kubernetes.io/azure-load-balancer-ipv4: 10.20.1.9}}}");
    let vetted = vet_files(&[("main.tf", cluster), ("ingress.yaml", &ingress)]);
    vetted.assert_quiet_until("10.20.1.9", "10.30.1.9", "warning load-balancer-provider: 10.30.1.9");
    let internal = "service.beta.kubernetes.io/azure-load-balancer-internal";
    let annotations = format!("{{{internal}: 'true', {internal}-subnet: edge}}");
    let ingress = app(&format!("{{service: {{loadBalancerIP: 10.20.99.9, annotations: {annotations}}}}}"));
    let vetted = vet_files(&[("main.tf", cluster), ("ingress.yaml", &ingress)]);
    vetted.assert_quiet_until("-subnet: edge", "-note: edge", "warning load-balancer-provider: 10.20.99.9");
}

#[test]
fn k3s_must_leave_services_to_metallb() {
    let addons = stream(&[&release("lb", "metallb", "{speaker: {}}"), &metallb("lan", "192.168.10.64/28")]);
    let vetted =
        vet_files(&[("k3s/config.yaml", "cluster-init: true\ndisable: [servicelb]\n"), ("k3s/lb.yaml", &addons)]);
    vetted.assert_quiet_until("servicelb", "traefik", "warning load-balancer-provider: cluster-init: true");
}

#[test]
fn a_service_is_given_only_addresses_of_its_families_from_one_pool() {
    let pools = stream(&[&metallb("four", "192.168.10.64/28"), &metallb("six", "'fd00:7::/120'")]);
    let web = |spec: &str| stream(&[&pools, &service("web", &format!("type: LoadBalancer, {spec}"))]);
    let alarm = "warning load-balancer-provider: RequireDualStack";
    vet(&web("ipFamilyPolicy: PreferDualStack")).assert_quiet_until("Prefer", "Require", alarm);
    let pinned = web("ipFamilies: [IPv6], loadBalancerIP: 'fd00:7::5'");
    vet(&pinned).assert_quiet_until("[IPv6]", "[IPv4]", "warning wrong-family: fd00:7::5");
    vet(&pinned).assert_quiet_until("ipFamilies: [IPv6]", "ipFamily: IPv6", "warning lost-key: ipFamily");
    in_cluster(&[&web("loadBalancerIP: 'fd00:7::5'")]).assert_alarms(&["warning load-balancer-provider: fd00:7::5"]);
}

#[test]
fn another_installers_range_or_dns_address_is_stale_under_any_key_that_speaks_of_networks() {
    for (document, right, stale) in [
        (app("{env: {POD_CIDR: 10.60.0.0/16}}"), "10.60.0.0/16", "10.42.0.0/16"),
        (app("{dnsConfig: {nameservers: [10.61.0.10]}}"), "10.61.0.10", "10.43.0.10"),
        (app("{env: {RESOLVER: '10.61.0.10:53'}}"), "10.61.0.10:53", "10.96.0.10:53"),
        (app("{service: {dns: {clusterIP: 10.61.0.53}}}"), "10.61.0.53", "10.62.0.53"),
        (app("{env: {TRUSTED_PROXIES: '127.0.0.1,10.0.0.0/8'}}"), "10.0.0.0/8", "172.16.0.0/12"),
        (
            release("a", "kubelet-csr-approver", "{providerIpPrefixes: [192.168.10.0/24]}"),
            "192.168.10.0/24",
            "10.9.0.0/24",
        ),
        (
            object("traefik.io/v1alpha1", "Middleware", "{ipAllowList: {sourceRange: [10.60.0.0/16]}}"),
            "10.60.0.0/16",
            "10.244.0.0/16",
        ),
        (
            "apiVersion: v1\nkind: ConfigMap\ndata: {TRUSTED_PROXIES: 10.60.0.0/16}\n".into(),
            "10.60.0.0/16",
            "10.42.0.0/16",
        ),
    ] {
        in_cluster(&[&document]).assert_alarms(&[]);
        in_cluster(&[&document.replace(right, stale)]).assert_alarms(&[&format!("warning stale-copy: {stale}")]);
    }
    for other_clusters in [release("a", "vcluster", "{serviceCIDR: 10.43.0.0/16}"), app("{title: 10.42.0.0/16}")] {
        in_cluster(&[&other_clusters]).assert_alarms(&[]);
    }
}

fn entry(name: &str, port: u16, annotations: &str) -> String {
    format!("{name}: {{type: LoadBalancer, ports: {{a: {{port: {port}}}}}, annotations: {{{annotations}}}}}")
}

#[test]
fn two_services_of_one_release_may_share_an_address_only_by_a_key_and_on_other_ports() {
    let shared = "lbipam.cilium.io/ips: 192.168.10.40, lbipam.cilium.io/sharing-key: k";
    let healthy = app(&format!("{{service: {{{}, {}}}}}", entry("a", 80, shared), entry("b", 81, shared)));
    for (right, wrong) in [("port: 81", "port: 80"), (", lbipam.cilium.io/sharing-key: k", "")] {
        in_cluster(&[CILIUM_POOL, &healthy]).assert_quiet_until(
            right,
            wrong,
            "error load-balancer-address: 192.168.10.40",
        );
    }
}

#[test]
fn a_gateways_claims_are_judged_as_a_services_are() {
    let wiki = app(&format!("{{service: {{{}}}}}", entry("a", 80, "lbipam.cilium.io/ips: 192.168.10.40")));
    let gateway = |more: &str| {
        let spec = format!("{{gatewayClassName: envoy, listeners: [{{port: 80}}], {more}}}");
        object("gateway.networking.k8s.io/v1", "Gateway", &spec)
    };
    let pin = "{annotations: {lbipam.cilium.io/ips: 192.168.10.41}}";
    let pinned = gateway(&format!("infrastructure: {pin}"));
    in_cluster(&[CILIUM_POOL, &pinned]).assert_quiet_until("io/ips", "io/ip", "error lost-key: lbipam.cilium.io/ip");
    in_cluster(&[CILIUM_POOL, &wiki, &gateway("addresses: [{value: 192.168.10.41}]")]).assert_quiet_until(
        "10.41",
        "10.40",
        "warning duplicate-claim: 192.168.10.40",
    );
    let spec = format!("{{provider: {{kubernetes: {{envoyService: {pin}}}}}}}");
    let template = object("gateway.envoyproxy.io/v1alpha1", "EnvoyProxy", &spec).replace("one", "proxy");
    in_cluster(&[CILIUM_POOL, &template, &template.replace("name: proxy", "name: own"), &pinned]).assert_alarms(&[]);
    in_cluster(&[CILIUM_POOL, &wiki, &template]).assert_quiet_until(
        "10.41",
        "10.40",
        "error load-balancer-address: 192.168.10.40",
    );
}

#[test]
fn a_slip_in_a_pin_or_a_pool_is_found_however_it_is_made() {
    let wiki = app(&format!("{{service: {{{}}}}}", entry("a", 80, "lbipam.cilium.io/ips: 192.168.10.40")));
    for (right, wrong, alarm) in [
        ("192.168.10.40", "40", "error invalid-address: 40"),
        ("192.168.10.40", "192.168.10.4O", "error invalid-address: 192.168.10.4O"),
        ("192.168.10.40", "192.168.10.x", "warning invalid-address: 192.168.10.x"),
        ("lbipam.cilium.io/ips", "cilium.io/loadBalancerIPs", "error lost-key: cilium.io/loadBalancerIPs"),
        ("annotations", "annotation", "error lost-key: annotation"),
        ("cidr: 192.168.10.32/28", "start: 192.168.10.32, end: 192.168.10.47", "warning lost-key: end"),
    ] {
        in_cluster(&[CILIUM_POOL, &wiki]).assert_quiet_until(right, wrong, alarm);
    }
}

#[test]
fn a_fault_in_a_pools_name_or_type_hides_no_stray_address() {
    let web =
        service("web\n  annotations: {metallb.io/address-pool: other}", "type: LoadBalancer, loadBalancerIP: 10.9.0.1");
    let stray = "error load-balancer-address: 10.9.0.1";
    vet(&stream(&[&metallb("lan", "192.168.10.32/28"), &web]))
        .assert_alarms(&["error load-balancer-address: other", stray]);
    let config =
        release("metallb", "metallb", "{configInline: {address-pools: [{name: other, addresses: 192.168.10.32/28}]}}");
    vet(&stream(&[&config, &web])).assert_alarms(&["error wrong-type: 192.168.10.32/28", stray]);
}
