//! Installers and clouds that take one file each.

use crate::support::*;

#[test]
fn each_has_its_ranges_compared() {
    let shoot = "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\nmetadata: {name: a}\nspec:\n  networking: \
                 {nodes: 10.180.0.0/16, pods: 100.96.0.0/11, services: 100.64.0.0/13}\n";
    let rke = "nodes:\n- {address: 192.168.4.2, user: a, role: [controlplane]}\nservices:\n  kubelet: {cluster_dns_server: 10.43.0.10}\n";
    let microk8s = "version: 0.1.0\nextraCNIEnv:\n  IPv4_SERVICE_CIDR: 10.94.0.0/24\n";
    let pulumi = "config:\n  shop:podCidr: 10.120.0.0/16\n  shop:serviceCidr: 10.121.0.0/20\n  other:serviceCidr: 10.120.0.0/20\n";
    let nodeadm = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  cluster: {cidr: 10.100.0.0/16}\n  \
                   kubelet: {config: {clusterDNS: [10.100.0.10]}}\n";
    let oracle = "resource \"oci_core_vcn\" \"a\" {\n  cidr_blocks = [\"10.0.0.0/16\"]\n}\n\
                  resource \"oci_core_subnet\" \"a\" {\n  vcn_id = oci_core_vcn.a.id\n  cidr_block = \"10.0.1.0/24\"\n}\n";
    for (name, text, healthy, faulty, rule) in [
        ("shoot.yaml", shoot, "100.96.0.0/11", "10.180.0.0/17", "range-overlap"),
        ("cluster.yml", rke, "10.43.0.10", "10.96.0.10", "cluster-dns"),
        ("launch.yaml", microk8s, "10.94.0.0/24", "10.1.4.0/24", "range-overlap"),
        ("Pulumi.live.yaml", pulumi, "10.121.0.0/20", "10.120.16.0/20", "range-overlap"),
        ("node.yaml", nodeadm, "10.100.0.10", "172.20.0.10", "cluster-dns"),
        ("main.tf", oracle, "10.0.1.0/24", "10.1.1.0/24", "not-contained"),
    ] {
        vet_files(&[(name, text)]).assert_alarms(&[]);
        let alarms = vet_files(&[(name, &text.replace(healthy, faulty))]).alarms();
        assert!(matches!(&alarms[..], [only] if only.contains(rule)), "{name}: {alarms:?}");
    }
}

#[test]
fn each_has_its_owners_defaults_and_limits() {
    let shoot = "apiVersion: core.gardener.cloud/v1beta1\nkind: Shoot\nmetadata: {name: a}\nspec:\n  networking: \
                 {pods: 100.96.0.0/22}\n  provider:\n    workers: [{minimum: 3, kubernetes: {kubelet: {maxPods: 128}}}]\n";
    let rke = "services:\n  kube-api: {service_cluster_ip_range: 10.43.0.0/20}\nnetwork: {plugin: canal}\n";
    let microk8s =
        "extraCNIEnv: {IPv6_SUPPORT: true, IPv6_CLUSTER_CIDR: 'fd02::/64', IPv6_SERVICE_CIDR: 'fd99::/108'}\n";
    let oracle = "resource \"oci_core_vcn\" \"a\" { cidr_blocks = [\"10.0.0.0/16\"] }\n\
                  resource \"oci_containerengine_cluster\" \"a\" {\n vcn_id = oci_core_vcn.a.id\n \
                  options {\n kubernetes_network_config { pods_cidr = \"10.1.0.0/23\" }\n }\n}\n\
                  resource \"oci_containerengine_node_pool\" \"a\" {\n cluster_id = oci_containerengine_cluster.a.id\n \
                  node_config_details { size = 4 }\n}\n";
    for (name, text, healthy, faulty, rule) in [
        ("shoot.yaml", shoot, "128", "129", "too-few-node-blocks"),
        ("shoot.yaml", shoot, "100.96.0.0", "242.96.0.0", "reserved-overlap"),
        ("shoot.yaml", shoot, "100.96.0.0", "100.96.1.0", "error ambiguous-address"),
        ("cluster.yml", rke, "10.43.0.0", "10.44.0.0", "cluster-dns"),
        ("cluster.yml", rke, "10.43.0.0/20", "'10.43.0.0/20,fd98::/108'", "conflicting-fields"),
        ("launch.yaml", microk8s, ", IPv6_SERVICE_CIDR: 'fd99::/108'", "", "missing-field"),
        ("main.tf", oracle, "10.1.0.0", "10.0.8.0", "range-overlap"),
        ("main.tf", oracle, "size = 4", "size = 5", "too-few-addresses"),
    ] {
        vet_files(&[(name, text)]).assert_alarms(&[]);
        let alarms = vet_files(&[(name, &text.replace(healthy, faulty))]).alarms();
        assert!(alarms.iter().any(|alarm| alarm.contains(rule)), "{name}, {faulty}: {alarms:?}");
    }
}

#[test]
fn the_runtime_of_microk8s_must_not_send_its_ranges_to_a_proxy() {
    let environment =
        |exempt: &str| format!("HTTPS_PROXY=http://proxy.example:3128\nNO_PROXY={exempt}\nulimit -n 65536\n");
    vet_files(&[("containerd-env", &environment("10.1.0.0/16,10.152.183.0/24"))]).assert_alarms(&[]);
    vet_files(&[("containerd-env", &environment("localhost"))]).assert_alarms(&["warning no-proxy: localhost"]);
}

#[test]
fn a_program_is_named_with_the_command_that_shows_its_cluster() {
    let vetted = vet_files(&[("cdk.json", "{\"app\": \"node app.js\"}"), ("shop.yaml", &service("shop", ""))]);
    vetted.assert_alarms(&[]);
    assert!(vetted.findings().iter().any(|finding| text(&finding["help"]).contains("cdk synth")));
}

#[test]
fn an_inventory_that_sets_the_components_flags_is_not_kubespray() {
    let hosts = "[kube_master]\n192.168.50.5\n[kube_node]\n192.168.50.6\n[all:vars]\nPODS=10.233.0.0/16\nSERVICES=10.68.0.0/16\n";
    let tasks = "- template: {src: unit.j2, dest: /etc/systemd/system/kube-controller-manager.service}\n";
    let unit = "[Service]\nExecStart=/opt/kube-controller-manager --allocate-node-cidrs --cluster-cidr={{ PODS }} \
                --service-cluster-ip-range={{ SERVICES }}\n";
    vet_files(&[
        ("inventory/hosts", hosts),
        ("site.yml", "- hosts: kube_master\n  roles: [control]\n"),
        ("roles/control/tasks/main.yml", tasks),
        ("roles/control/templates/unit.j2", unit),
    ])
    .assert_quiet_until("10.68.0.0/16", "10.233.4.0/24", "warning range-overlap: 10.233.4.0/24");
}

#[test]
fn kubeasz_is_known_by_its_inventory() {
    let hosts = "[kube_master]\n192.168.1.1\n[kube_node]\n192.168.1.4\n[all:vars]\nSERVICE_CIDR=10.68.0.0/16\nCLUSTER_CIDR=172.20.0.0/16\n";
    vet_files(&[("hosts", hosts)]).assert_alarms(&[]);
    let alarms = vet_files(&[("hosts", &hosts.replace("172.20", "192.168"))]).alarms();
    assert!(alarms.iter().any(|alarm| alarm.contains("address-in-range")), "{alarms:?}");
}
