//! The installers' own rules, where no conformance case holds them.

use crate::support::*;

/// The text is quiet, and each edit of it gives just that alarm, refused by that owner or by nobody.
#[track_caller]
fn assert_edits(healthy: &str, edits: &[(&str, &str, &str, &str)]) {
    vet(healthy).assert_quiet();
    for &(from, to, alarm, refuser) in edits {
        let vetted = vet(&healthy.replacen(from, to, 1));
        let finding =
            vetted.assert_alarms(&[alarm]).findings().iter().find(|finding| finding["severity"] != "note").unwrap();
        assert_eq!(list(&finding["rejectedBy"]).iter().map(text).collect::<String>(), refuser, "{alarm}");
    }
}

const OPENSHIFT: &str = "openshift-install";
const INSTALL_CONFIG: &str = "\
apiVersion: v1
baseDomain: example.com
metadata: {name: barn}
controlPlane: {replicas: 3}
networking:
  machineNetwork: [{cidr: 192.168.7.0/24}]
  clusterNetwork: [{cidr: 10.128.0.0/14, hostPrefix: 23}]
proxy: {httpProxy: 'http://192.168.7.2:3128', noProxy: '.example.com,10.0.0.0/8'}
platform:
  baremetal:
    apiVIPs: [192.168.7.5]
    ingressVIPs: [192.168.7.6]
    provisioningNetworkCIDR: 172.23.0.0/24
    provisioningDHCPRange: 172.23.0.10,172.23.0.99
    clusterProvisioningIP: 172.23.0.3
";

#[test]
fn openshift_checks_its_vips_proxy_and_provisioning_network() {
    assert_edits(
        INSTALL_CONFIG,
        &[
            (", hostPrefix: 23", "", "error missing-field: 10.128.0.0/14", OPENSHIFT),
            ("[192.168.7.5]", "[192.168.7.5, 192.168.7.7]", "error range-count: [192.168.7.5, 192.168.7.7]", OPENSHIFT),
            ("    apiVIPs", "    apiVIP: 192.168.7.8\n    apiVIPs", "error conflicting-fields: 192.168.7.8", OPENSHIFT),
            ("    ingressVIPs: [192.168.7.6]\n", "", "warning missing-field: [192.168.7.5]", ""),
            ("192.168.7.2:", "172.30.0.2:", "error address-in-range: 172.30.0.2", OPENSHIFT),
            ("'.example.com", "'*.example.com", "error invalid-value: *.example.com", OPENSHIFT),
            ("172.23.0.3", "172.23.0.30", "error conflicting-fields: 172.23.0.30", OPENSHIFT),
            (
                "172.23.0.99",
                "172.24.0.1,172.24.0.2",
                "error invalid-value: 172.23.0.10,172.24.0.1,172.24.0.2",
                OPENSHIFT,
            ),
            ("172.23.0.3", "172.22.0.3", "error not-contained: 172.22.0.3", OPENSHIFT),
        ],
    );
}

#[test]
fn the_agent_installers_hosts_belong_to_the_machine_network() {
    let host = |name: &str, role: &str, address: &str| {
        let stack = format!("{{enabled: true, address: [{{ip: {address}, prefix-length: 24}}]}}");
        format!(
            "- {{hostname: {name}, role: {role}, networkConfig: {{interfaces: [{{name: eth0, ipv4: {stack}}}]}}}}\n"
        )
    };
    let agent =
        "---\napiVersion: v1beta1\nkind: AgentConfig\nmetadata: {name: barn}\nrendezvousIP: 192.168.7.11\nhosts:\n";
    let both = [INSTALL_CONFIG, agent, &host("oak", "master", "192.168.7.11"), &host("elm", "worker", "192.168.7.12")];
    assert_edits(
        &both.concat(),
        &[
            ("ip: 192.168.7.12", "ip: 192.168.8.12", "error not-contained: 192.168.8.12", ""),
            ("ip: 192.168.7.12", "ip: 192.168.7.11", "error duplicate-node-address: 192.168.7.11", ""),
            ("ip: 192.168.7.12", "ip: 192.168.7.6", "error virtual-ip: 192.168.7.6", ""),
            ("IP: 192.168.7.11", "IP: 192.168.7.12", "error conflicting-fields: 192.168.7.12", OPENSHIFT),
            ("IP: 192.168.7.11", "IP: 192.168.7.13", "warning conflicting-fields: 192.168.7.13", ""),
        ],
    );
    // Behind the user's own load balancer, a host may be on another network.
    let routed = both.concat().replace("  baremetal:\n", "  baremetal:\n    loadBalancer: {type: UserManaged}\n");
    vet(&routed.replace("ip: 192.168.7.12", "ip: 192.168.8.12")).assert_quiet();
}

#[test]
fn k0s_refuses_an_unknown_key_only_outside_its_network_section() {
    assert_edits(
        "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec:\n  api: {externalAddress: 'api:6443'}\n  \
         network:\n    podCIDR: 10.61.0.0/16\n",
        &[
            ("    podCIDR", "  podCIDR", "error lost-key: podCIDR", "k0s"),
            ("podCIDR", "podSubnet", "warning lost-key: podSubnet", ""),
            ("    podCIDR", "    calico: {mode: bird}\n    podCIDR", "warning ineffective-setting: calico", ""),
            (
                "    podCIDR",
                "    dualStack: {IPv6podCIDR: 'fd00::/108'}\n    podCIDR",
                "warning ineffective-setting: dualStack",
                "",
            ),
            (
                "    podCIDR",
                "    nodeLocalLoadBalancing: {enabled: true}\n    podCIDR",
                "error conflicting-fields: true",
                "k0s",
            ),
            ("api:6443", "https://api", "error invalid-endpoint: https://api", ""),
        ],
    );
}

#[test]
fn kops_keeps_services_out_of_the_network_that_it_will_cut_up() {
    let cluster = "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\nspec:\n  cloudProvider: aws\n  networkCIDR: 172.20.0.0/16\n  \
        serviceClusterIPRange: 172.20.0.0/19\n  subnets: [{name: a, cidr: 172.20.32.0/19}]\n  sshAccess: [pl-1, 0.0.0.0/0]\n";
    assert_edits(
        cluster,
        &[
            (", cidr: 172.20.32.0/19", "", "warning range-overlap: 172.20.0.0/19", ""),
            ("0.0.0.0/0", "203.0.113.7/24", "error ambiguous-address: 203.0.113.7/24", "kops"),
            ("name: a,", "name: a, ipv6CIDR: '/64#G',", "error invalid-range: /64#G", "kops"),
            ("  subnets", "  nonMasqueradeCIDR: fd00::/8\n  subnets", "error invalid-value: fd00::/8", "kops"),
        ],
    );
}

#[test]
fn eksctl_keeps_ipv6_settings_to_ipv6_clusters() {
    assert_edits(
        "apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nkubernetesNetworkConfig: {ipFamily: ipv6}\n\
         vpc: {ipv6Cidr: '2001:db8::/56', ipv6Pool: pool-1}\n",
        &[
            ("ipv6}", "IPv4}", "error conflicting-fields: 2001:db8::/56", "eksctl"),
            (", ipv6Pool: pool-1", "", "error missing-field: 2001:db8::/56", "eksctl"),
            ("vpc:", "remoteNetworkConfig: {}\nvpc:", "error conflicting-fields: {}", "eksctl"),
        ],
    );
}

#[test]
fn rke2_is_joined_on_its_own_port() {
    assert_edits(
        "server: https://rke2.example.com:9345\ntoken: x\ncni: [multus, cilium]\n",
        &[
            ("9345", "6443", "warning endpoint-port: 6443", ""),
            ("https", "http", "error invalid-endpoint: http://rke2.example.com:9345", "rke2"),
            ("multus, cilium", "cilium, multus", "error conflicting-fields: cilium", "rke2"),
            ("cni: [multus, cilium]", "flannel-backend: none", "warning ineffective-setting: none", ""),
        ],
    );
    // A load balancer may listen anywhere.
    vet("server: https://rke2.example.com\ntls-san: [a]\ncni: cilium\n").assert_quiet();
}

#[test]
fn a_k3s_server_is_joined_on_the_port_that_it_listens_on() {
    let with = |server: &str, url: &str| {
        let agent = format!("server: {url}\ntoken: x\nnode-ip: 192.168.7.12\n");
        let server = format!("cluster-init: true\nnode-ip: 192.168.7.11\n{server}");
        vet_files(&[("k3s/oak.yaml", &server), ("k3s/elm.yaml", &agent)])
    };
    with("", "https://192.168.7.11").assert_alarms(&["warning endpoint-port: https://192.168.7.11"]);
    with("", "https://192.168.7.11:6443").assert_quiet();
    with("https-listen-port: 443\n", "https://192.168.7.11").assert_quiet();
}

#[test]
fn kind_maps_a_port_once_at_each_address() {
    assert_edits(
        "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nnodes:\n- extraPortMappings:\n  \
         - {hostPort: 80, listenAddress: 127.0.0.1}\n  - {hostPort: 80, listenAddress: 127.0.0.2}\n",
        &[("127.0.0.2", "'::'", "error conflicting-fields: 80", "kind")],
    );
}

#[test]
fn kubespray_hands_its_settings_to_the_chosen_cni() {
    assert_edits(
        "kube_network_plugin: cilium\nipv6_stack: true\ncilium_pool_cidr: 10.233.64.0/18\ncilium_pool_mask_size: 24\n",
        &[
            ("plugin: cilium", "plugin: flannel", "warning ineffective-setting: cilium_pool_cidr", ""),
            ("size: 24", "size: 16", "error node-block-size: 10.233.64.0/18", "cilium"),
            ("true\n", "true\nkube_network_node_prefix_ipv6: 124\n", "warning max-pods: 124", ""),
        ],
    );
}

#[test]
fn a_mistyped_address_does_not_pass_for_an_endpoints_name() {
    for template in [
        "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\ncontrolPlaneEndpoint: HOST:6443\n",
        "apiVersion: cluster.x-k8s.io/v1beta2\nkind: Cluster\nmetadata: {name: a}\nspec:\n  controlPlaneEndpoint: {host: HOST}\n",
        "apiVersion: k0s.k0sproject.io/v1beta1\nkind: ClusterConfig\nspec:\n  api: {externalAddress: HOST}\n",
        "kubeProxyReplacement: true\nk8sServiceHost: HOST\nk8sServicePort: 6443\n",
        "kube_network_plugin: calico\nkube_pods_subnet: 10.233.64.0/18\nloadbalancer_apiserver: {address: HOST, port: 6443}\n",
    ] {
        for healthy in ["192.168.10.30", "192.168.10.300.example.com", "3com"] {
            vet(&template.replace("HOST", healthy)).assert_quiet();
        }
        for mistyped in ["192.168.10.300", "192.168.10", "192.168.10.3.0"] {
            vet(&template.replace("HOST", mistyped)).assert_alarms(&[&format!("error invalid-address: {mistyped}")]);
        }
    }
}
