//! Pools, and the addresses that Services, Gateways and charts pin.

use crate::support::*;

const POOL: &str = "192.168.10.20-192.168.10.29";

fn balanced(name: &str, annotations: &str, spec: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Service\nmetadata: {{name: {name}, annotations: {{{annotations}}}}}\n\
         spec: {{type: LoadBalancer, ports: [{{port: 80}}], {spec}}}\n"
    )
}

fn pinned(name: &str, address: &str) -> String {
    balanced(name, &format!("metallb.io/loadBalancerIPs: {address}"), "")
}

fn release(name: &str, chart: &str, values: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\n\
         spec: {{chart: {{spec: {{chart: {chart}}}}}, values: {values}}}\n"
    )
}

fn with_pool(documents: &[&str]) -> Vetted {
    vet(&stream(&[&[metallb("lan", POOL).as_str()], documents].concat()))
}

#[test]
fn a_pool_that_is_the_whole_lan_is_a_fault_only_if_a_service_can_get_a_nodes_address() {
    let lan = |services: &[&str]| {
        let (pool, node) = (metallb("lan", "192.168.10.0/24"), node("n1", "192.168.10.11"));
        vet(&stream(&[&[pool.as_str(), &node], services].concat()))
    };
    let (web, unpinned) = (pinned("web", "192.168.10.80"), balanced("db", "", ""));
    lan(&[&web]).assert_quiet();
    lan(&[&web, &unpinned]).assert_alarms(&["warning load-balancer-overlap: 192.168.10.0/24"]);
    lan(&[&unpinned]).assert_alarms(&["error load-balancer-overlap: 192.168.10.0/24"]);
    lan(&[&web, &pinned("db", "192.168.10.11")]).assert_alarms(&["error load-balancer-address: 192.168.10.11"]);
}

#[test]
fn a_pool_may_hold_neither_a_node_nor_the_virtual_ip() {
    let vip = |address| {
        release("vip", "kube-vip", &format!("{{config: {{address: {address}}}, env: {{cp_enable: 'true'}}}}"))
    };
    let fault = format!("error load-balancer-overlap: {POOL}");
    with_pool(&[&vip("192.168.10.25")]).assert_alarms(&[&fault]);
    with_pool(&[&node("n1", "192.168.10.21"), &pinned("web", "192.168.10.25")]).assert_alarms(&[&fault]);
    with_pool(&[&vip("192.168.10.19"), &node("n1", "192.168.10.11")]).assert_quiet();
}

#[test]
fn an_address_is_found_wherever_a_chart_or_a_gateway_pins_it() {
    let gateway = "apiVersion: gateway.networking.k8s.io/v1\nkind: Gateway\nmetadata: {name: edge}\nspec: ";
    for document in [
        release("a", "ingress-nginx", "{controller: {service: {loadBalancerIP: ADDRESS}}}"),
        release("a", "traefik", "{service: {type: LoadBalancer, spec: {loadBalancerIP: ADDRESS}}}"),
        release("a", "app-template", "{service: {app: {annotations: {metallb.io/loadBalancerIPs: ADDRESS}}}}"),
        release("a", "redis", "{serviceAnnotations: {metallb.universe.tf/loadBalancerIPs: ADDRESS}}"),
        format!("{gateway}{{infrastructure: {{annotations: {{metallb.io/loadBalancerIPs: ADDRESS}}}}}}\n"),
        format!("{gateway}{{gatewayClassName: istio, addresses: [{{value: ADDRESS}}]}}\n"),
    ] {
        with_pool(&[&document.replace("ADDRESS", "192.168.10.25")]).assert_quiet();
        with_pool(&[&document.replace("ADDRESS", "192.168.10.30")])
            .assert_alarms(&["error load-balancer-address: 192.168.10.30"]);
    }
}

#[test]
fn a_pin_that_is_not_this_pools_business_is_quiet() {
    for (document, excuse, in_its_place) in [
        (
            release("a", "app", "{service: {enabled: false, loadBalancerIP: 192.168.10.30}}"),
            "enabled: false",
            "enabled: true",
        ),
        (
            release("a", "app", "{service: {type: ClusterIP, loadBalancerIP: 192.168.10.30}}"),
            "ClusterIP",
            "LoadBalancer",
        ),
        (release("a", "app", "{service: {loadBalancerIP: '${ADDRESS}'}}"), "${ADDRESS}", "192.168.10.30"),
        (
            balanced("web", "kube-vip.io/loadbalancerIPs: 192.168.10.30", ""),
            "kube-vip.io/loadbalancerIPs",
            "metallb.io/loadBalancerIPs",
        ),
        (
            balanced("web", "", "loadBalancerIP: 192.168.10.30, loadBalancerClass: tailscale"),
            ", loadBalancerClass: tailscale",
            "",
        ),
        (
            balanced("web", "", "loadBalancerIP: 192.168.10.30, loadBalancerClass: kube-vip.io/kube-vip-class"),
            ", loadBalancerClass: kube-vip.io/kube-vip-class",
            "",
        ),
    ] {
        with_pool(&[&document]).assert_quiet_until(excuse, in_its_place, "error load-balancer-address: 192.168.10.30");
    }
}

#[test]
fn two_services_share_an_address_only_with_one_key_and_different_ports() {
    let twice = ["error load-balancer-address: 192.168.10.25"];
    let sharing = |name, key| {
        balanced(name, &format!("metallb.io/loadBalancerIPs: 192.168.10.25, metallb.io/allow-shared-ip: {key}"), "")
    };
    let on_udp = |service: String| service.replace("port: 80", "port: 80, protocol: UDP");
    with_pool(&[&pinned("web", "192.168.10.25"), &pinned("db", "192.168.10.25")]).assert_alarms(&twice);
    with_pool(&[&sharing("web", "a"), &on_udp(sharing("db", "b"))]).assert_alarms(&twice);
    with_pool(&[&sharing("web", "a"), &sharing("db", "a")]).assert_alarms(&twice);
    with_pool(&[&sharing("web", "a"), &on_udp(sharing("db", "a"))]).assert_quiet();

    let chart = release("mail", "app", "{service: {loadBalancerIP: 192.168.10.25}}");
    with_pool(&[&chart, &pinned("web", "192.168.10.25")]).assert_alarms(&twice);
    with_pool(&[&chart, &pinned("mail-smtp", "192.168.10.25")]).assert_quiet();
    let in_cloud = |name| balanced(name, "", "loadBalancerIP: 203.0.113.9");
    vet(&stream(&[&in_cloud("tcp"), &on_udp(in_cloud("udp"))])).assert_quiet_alone();
}

#[test]
fn a_pool_that_is_named_must_exist_and_hold_the_address() {
    let other = metallb("dmz", "192.168.20.0/28");
    let asking = |annotations| with_pool(&[&other, &balanced("web", annotations, "")]);
    asking("metallb.io/address-pool: dmz, metallb.io/loadBalancerIPs: 192.168.20.5").assert_quiet();
    asking("metallb.io/address-pool: wan").assert_alarms(&["error load-balancer-address: wan"]);
    asking("metallb.io/address-pool: dmz, metallb.io/loadBalancerIPs: 192.168.10.25")
        .assert_alarms(&["error load-balancer-address: 192.168.10.25"]);
}

#[test]
fn metallb_takes_one_request_for_one_address_of_each_family() {
    vet(&balanced("web", "metallb.io/loadBalancerIPs: 10.1.0.5", "loadBalancerIP: 10.1.0.5"))
        .assert_alarms(&["warning conflicting-fields: 10.1.0.5"]);
    vet(&pinned("web", "'10.1.0.5,10.1.0.6'")).assert_alarms(&["warning range-count: 10.1.0.5,10.1.0.6"]);
    vet(&pinned("web", "'10.1.0.5, fd00::5'")).assert_quiet_alone();
    let avoiding = metallb("lan", "10.1.0.0/23") + "  avoidBuggyIPs: true\n";
    vet(&stream(&[&avoiding, &pinned("web", "10.1.0.255")]))
        .assert_alarms(&["error load-balancer-address: 10.1.0.255"]);
    vet(&stream(&[&avoiding, &pinned("web", "10.1.0.254")])).assert_quiet();
}

#[test]
fn a_live_services_address_is_held_against_the_pools_and_the_ranges() {
    let live = |name, address| {
        balanced(name, "", "") + &format!("status: {{loadBalancer: {{ingress: [{{ip: {address}}}]}}}}\n")
    };
    with_pool(&[&live("web", "192.168.10.25")]).assert_quiet();
    with_pool(&[&live("web", "192.168.10.40")]).assert_alarms(&["warning load-balancer-address: 192.168.10.40"]);
    with_pool(&[&live("web", "192.168.10.25"), &pinned("db", "192.168.10.25")])
        .assert_alarms(&["error load-balancer-address: 192.168.10.25"]);
    vet(&stream(&[&kubeadm("10.244.0.0/16", ""), &live("web", "10.244.3.4")]))
        .assert_alarms(&["error address-in-range: 10.244.3.4"]);
    // k3s's own load balancer gives every Service the nodes' addresses.
    vet(&stream(&[&node("n1", "192.168.10.11"), &live("web", "192.168.10.11"), &live("db", "192.168.10.11")]))
        .assert_quiet();
}

#[test]
fn pools_are_found_in_every_form() {
    let config = "address-pools: [{name: lan, addresses: [RANGE]}]";
    let config_map =
        |name, data: &str| format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata: {data}\n");
    let object = "{apiVersion: metallb.io/v1beta1, kind: IPAddressPool, spec: {addresses: [RANGE]}}";
    for document in [
        release("lb", "metallb", &format!("{{configInline: {{{config}}}}}")),
        release("lb", "metallb", &format!("{{configInline: '{config}'}}")),
        release("lb", "raw", &format!("{{resources: [{object}]}}")),
        release("lb", "kube-vip-cloud-provider", "{cm: {data: {range-global: RANGE}}}"),
        config_map("bgp-config", &format!("{{config.yaml: '{config}'}}")),
        config_map("kubevip", "{range-global: RANGE}"),
    ] {
        let beside = |address| vet(&stream(&[&document.replace("RANGE", POOL), &node("n1", address)]));
        beside("192.168.10.19").assert_quiet();
        beside("192.168.10.20").assert_alarms(&[&format!("error load-balancer-overlap: {POOL}")]);
    }
}

#[test]
fn an_aggregate_must_fit_the_widest_prefix_of_its_own_pools() {
    let advertised = |spec: &str| {
        let advertisement = format!("apiVersion: metallb.io/v1beta1\nkind: BGPAdvertisement\nspec: {spec}\n");
        with_pool(&[&metallb("wide", "10.8.0.0/24"), &advertisement])
    };
    advertised("{aggregationLength: 30}").assert_quiet();
    advertised("{aggregationLength: 29}").assert_alarms(&["error not-contained: 29"]);
    advertised("{aggregationLength: 24, ipAddressPools: [wide]}").assert_quiet();
    advertised("{aggregationLength: 24, ipAddressPoolSelectors: [{matchLabels: {a: b}}]}").assert_quiet();
    advertised("{aggregationLength: 33}").assert_alarms(&["error invalid-value: 33"]);
}

#[test]
fn beside_a_remote_base_the_pools_in_sight_count_once_they_serve_most_services() {
    let with = |addresses: &[&str]| {
        let services: Vec<String> = addresses.iter().enumerate().map(|(n, at)| pinned(&format!("s{n}"), at)).collect();
        let kustomization = "resources: [pool.yaml, services.yaml, 'https://git.example.com/apps?ref=main']\n";
        let (pool, services) = (metallb("lan", POOL), services.join("---\n"));
        vet_files(&[("kustomization.yaml", kustomization), ("pool.yaml", &pool), ("services.yaml", &services)])
    };
    with(&["192.168.10.21", "192.168.10.30"]).assert_quiet();
    with(&["192.168.10.21", "192.168.10.22", "192.168.10.30"])
        .assert_alarms(&["warning load-balancer-address: 192.168.10.30"]);
}

#[test]
fn one_name_in_two_namespaces_is_two_services() {
    let web = |namespace| pinned(&format!("web, namespace: {namespace}"), "192.168.10.25");
    with_pool(&[&web("shop"), &web("blog")]).assert_alarms(&["error load-balancer-address: 192.168.10.25"]);
    with_pool(&[&web("shop"), &pinned("web", "192.168.10.25")]).assert_quiet();
}

#[test]
fn a_pool_holds_the_control_planes_endpoint_only_for_a_service_that_pins_it() {
    let cluster = kubeadm("10.244.0.0/16", "") + "controlPlaneEndpoint: 192.168.10.25:6443\n";
    with_pool(&[&cluster]).assert_alarms(&[&format!("warning load-balancer-overlap: {POOL}")]);
    with_pool(&[&cluster, &pinned("kube-api", "192.168.10.25")]).assert_quiet();
}

#[test]
fn cilium_keeps_a_mapped_block_apart_from_its_ipv4_twin() {
    let pool = "apiVersion: cilium.io/v2\nkind: CiliumLoadBalancerIPPool\nmetadata: {name: lan}\n\
        spec: {blocks: [{cidr: 192.168.3.0/28}, {cidr: '::ffff:192.168.0.0/112'}]}\n";
    let alarms = vet(&stream(&[pool, &node("n1", "192.168.1.11")])).alarms();
    assert!(alarms.iter().all(|alarm| !alarm.contains("load-balancer-overlap")), "{alarms:?}");
}
