//! Machines that must agree: with each other, with their network, and on where the API is.

use crate::support::{cluster, kubeadm, metallb, service, stream, vet, vet_files};

fn talos(name: &str, endpoint: &str, nodes: &[String]) -> String {
    format!("clusterName: {name}\nendpoint: https://{endpoint}:6443\nnodes:\n{}", nodes.concat())
}

fn host(address: &str) -> String {
    format!("- {{hostname: n{}, ipAddress: {address}, controlPlane: true}}\n", address.replace('.', "-"))
}

fn wired(address: &str, gateway: &str, vip: &str) -> String {
    let link = format!(
        "{{interface: eth0, addresses: [{address}/24], routes: [{{network: 0.0.0.0/0, gateway: {gateway}}}], vip: {{ip: {vip}}}}}"
    );
    host(address).replace("}\n", &format!(", networkInterfaces: [{link}]}}\n"))
}

fn two_wired_nodes() -> String {
    talos(
        "home",
        "10.8.0.5",
        &[wired("10.8.0.11", "10.8.0.1", "10.8.0.5"), wired("10.8.0.12", "10.8.0.2", "'10.8.0.5'")],
    )
}

#[test]
fn the_virtual_ip_is_the_endpoint_on_every_node() {
    let healthy = vet_files(&[("talconfig.yaml", &two_wired_nodes())]);
    healthy.assert_quiet_until("'10.8.0.5'", "10.8.0.6", "warning api-address: 10.8.0.6");
    healthy.assert_quiet_until("//10.8.0.5", "//10.8.0.7", "warning api-address: 10.8.0.7");
}

#[test]
fn cilium_seeks_the_api_at_a_machine_or_at_the_endpoint() {
    let cluster = talos("home", "10.8.0.5", &[host("10.8.0.11")]);
    for healthy in ["10.8.0.5", "10.8.0.11", "127.0.0.1"] {
        let setting = format!("k8sServiceHost: {healthy}");
        let cilium = format!("kubeProxyReplacement: true\nipam: {{mode: kubernetes}}\n{setting}\n");
        let report = vet_files(&[("talconfig.yaml", &cluster), ("cilium.yaml", &cilium)]);
        for faulty in ["10.8.0.50", "10.9.0.11", "192.168.1.254"] {
            report.assert_quiet_until(
                &setting,
                &format!("k8sServiceHost: {faulty}"),
                &format!("warning api-address: {faulty}"),
            );
        }
    }
}

#[test]
fn the_certificate_names_the_address_at_which_the_api_is_sought() {
    let server = "cluster-init: true\nnode-ip: 10.8.0.11\ntls-san: [10.8.0.5]\n";
    let agent = "server: https://10.8.0.5:6443\ntoken: x\nnode-ip: 10.8.0.12\n";
    let joined = vet_files(&[("k3s/server.yaml", server), ("k3s/agent.yaml", agent)]);
    joined.assert_quiet_until("[10.8.0.5]", "[api.example.com]", "warning api-address: 10.8.0.5");
    let templated = server.replace("10.8.0.5", "'{{ vip }}'");
    vet_files(&[("k3s/server.yaml", &templated), ("k3s/agent.yaml", agent)]).assert_alarms(&[]);

    let kube_vip = "config: {address: 10.8.0.5}\nenv: {cp_enable: 'true'}\n";
    vet(&stream(&[server, kube_vip])).assert_quiet_until("[10.8.0.5]", "[10.8.0.6]", "warning api-address: 10.8.0.6");
}

#[test]
fn a_gateway_is_on_its_interfaces_network() {
    let off = "warning off-network: 10.8.1.2";
    vet_files(&[("talconfig.yaml", &two_wired_nodes())]).assert_quiet_until("10.8.0.2", "10.8.1.2", off);
    let netplan = "network:\n  ethernets:\n    eth0:\n      addresses: [10.8.0.11/24]\n      \
        routes: [{to: default, via: 10.8.1.2, on-link: true}]\n";
    vet_files(&[("netplan/50.yaml", netplan)]).assert_quiet_until(", on-link: true", "", off);
}

#[test]
fn a_node_that_continues_the_numbers_is_on_its_fellows_network() {
    let nodes = ["10.8.0.11", "10.8.0.12", "10.8.7.40"].map(host);
    let healthy = vet_files(&[("talconfig.yaml", &talos("home", "10.8.0.11", &nodes))]);
    healthy.assert_quiet_until("10.8.7.40", "10.8.7.13", "warning off-network: 10.8.7.13");
}

fn advertisement(kind: &str) -> String {
    format!("apiVersion: metallb.io/v1beta1\nkind: {kind}Advertisement\nmetadata: {{name: all}}\n")
}

#[test]
fn a_pool_that_only_arp_announces_is_on_the_nodes_network() {
    let with = |pool, kind| {
        let pool = stream(&[&metallb("lan", pool), &advertisement(kind)]);
        vet_files(&[("talconfig.yaml", &two_wired_nodes()), ("pool.yaml", &pool)])
    };
    let off = "warning off-network: 10.8.1.64/28";
    with("10.8.0.64/28", "L2").assert_quiet_until("10.8.0.64", "10.8.1.64", off);
    with("10.8.1.64/28", "BGP").assert_quiet_until("BGP", "L2", off);
}

#[test]
fn clusters_with_different_machines_on_one_lan_share_no_pool() {
    let with = |second_node| {
        vet_files(&[
            ("clusters/dev/talconfig.yaml", &talos("east", "10.8.0.11", &[host("10.8.0.11")])),
            ("clusters/dev/pool.yaml", &metallb("lan", "10.8.0.64/28")),
            ("clusters/test/talconfig.yaml", &talos("west", second_node, &[host(second_node)])),
            ("clusters/test/pool.yaml", &metallb("lan", "10.8.0.72/29")),
        ])
    };
    // With the same machines, they are two sites.
    with("10.8.0.11").assert_alarms(&[]);
    with("10.8.0.21").assert_alarms(&["warning shared-lan: 10.8.0.72/29"]);
}

#[test]
fn a_pool_of_the_whole_lan_may_not_hold_another_clusters_pool() {
    let web = service("web", "type: LoadBalancer, loadBalancerIP: 10.8.0.200");
    vet_files(&[
        ("clusters/dev/talconfig.yaml", &talos("east", "10.8.0.11", &[host("10.8.0.11")])),
        ("clusters/dev/pool.yaml", &stream(&[&metallb("lan", "10.8.0.192/26"), &web])),
        ("clusters/test/talconfig.yaml", &talos("west", "10.8.0.21", &[host("10.8.0.21")])),
        ("clusters/test/pool.yaml", &metallb("lan", "10.8.0.72/29")),
    ])
    .assert_quiet_until("10.8.0.192/26", "10.8.0.0/24", "warning shared-lan: 10.8.0.72/29");
}

#[test]
fn host_local_serves_one_pod_of_a_shared_network() {
    let network = "apiVersion: k8s.cni.cncf.io/v1\nkind: NetworkAttachmentDefinition\nmetadata: {name: lan}\nspec:\n  \
        config: '{\"type\": \"macvlan\", \"ipam\": {\"type\": \"host-local\", \"subnet\": \"10.6.0.0/24\"}}'\n";
    let workload = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec:\n  replicas: 1\n  \
        template: {metadata: {annotations: {k8s.v1.cni.cncf.io/networks: default/lan@net1}}}\n";
    vet(&stream(&[network, workload])).assert_quiet_until(
        "replicas: 1",
        "replicas: 2",
        "warning host-local-network: host-local",
    );
}

#[test]
fn dockers_bridge_matters_where_the_nodes_run_docker() {
    let init = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n\
        nodeRegistration: {criSocket: 'unix:///run/containerd.sock'}\n";
    let healthy = vet(&stream(&[init, &kubeadm("172.16.0.0/14", "10.96.0.0/12")]));
    healthy.assert_quiet_until("containerd", "cri-dockerd", "warning special-range: 172.16.0.0/14");
}

#[test]
fn a_k0sctl_host_is_a_node_unless_its_address_is_a_gateways() {
    let hosts = "apiVersion: k0sctl.k0sproject.io/v1beta1\nkind: Cluster\nspec:\n  hosts:\n  \
        - {role: worker, ssh: {address: 10.8.0.11}}\n  - {role: worker, ssh: {address: 10.8.0.11, port: 2222}}\n";
    vet(hosts).assert_quiet_until("2222", "22", "error duplicate-node-address: 10.8.0.11");
}

#[test]
fn a_pool_of_machines_addresses_holds_the_replicas() {
    let cluster =
        cluster("a", "10.244.0.0/16", "10.96.0.0/16") + "  infrastructureRef: {kind: ProxmoxCluster, name: a}\n";
    let proxmox = "apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1\nkind: ProxmoxCluster\nmetadata: {name: a}\n\
        spec:\n  ipv4Config: {addresses: [10.8.0.20-10.8.0.22], prefix: 24, gateway: 10.8.0.1}\n";
    let machines = "apiVersion: cluster.x-k8s.io/v1beta2\nkind: MachineDeployment\nmetadata: {name: a}\n\
        spec: {clusterName: a, replicas: 3}\n";
    let healthy = vet(&stream(&[&cluster, proxmox, machines]));
    healthy.assert_quiet_until("replicas: 3", "replicas: 4", "error too-few-addresses: 10.8.0.20-10.8.0.22");
}

#[test]
fn a_proxmox_machine_that_is_called_a_node_has_the_address_of_its_variable() {
    let block = "initialization {\n ip_config {\n ipv4 {\n address = \"${each.value}/24\"\n }\n }\n }";
    let line = "ipconfig0 = \"ip=${each.value}/24,gw=10.8.0.1\"";
    for (kind, setting) in [("proxmox_virtual_environment_vm", block), ("proxmox_vm_qemu", line)] {
        let machines = format!(
            "variable \"hosts\" {{\n default = {{ a = \"10.8.0.11\", b = \"10.8.0.12\" }}\n}}\n\
             resource \"{kind}\" \"k8s\" {{\n for_each = var.hosts\n name = each.key\n {setting}\n}}\n"
        );
        let with =
            |text: &str| vet_files(&[("kubeadm.yaml", &kubeadm("10.60.0.0/16", "10.61.0.0/16")), ("main.tf", text)]);
        with(&machines).assert_quiet_until("10.8.0.12", "10.60.0.12", "warning address-in-range: 10.60.0.12");
        with(&machines.replace("k8s", "files").replace("10.8.0.12", "10.60.0.12")).assert_alarms(&[]);
    }
}
