//! Which documents belong together.

use crate::support::*;
use serde_json::json;

fn pods_over_lan() -> String {
    kubeadm("192.168.0.0/16", "10.96.0.0/12")
}

#[test]
fn a_join_in_one_file_is_an_error_and_a_join_by_folder_a_warning() {
    let (config, node) = (pods_over_lan(), node("a", "192.168.1.5"));
    vet(&stream(&[&config, &node])).assert_alarms(&["error address-in-range: 192.168.1.5"]);
    vet_files(&[("prod/kubeadm.yaml", &config), ("prod/nodes/a.yaml", &node)])
        .assert_alarms(&["warning address-in-range: 192.168.1.5"]);
    vet_files(&[("prod/kubeadm.yaml", &config), ("dev/a.yaml", &node)])
        .assert_quiet_as(&[&["prod/kubeadm.yaml"], &["dev/a.yaml"]]);
}

#[test]
fn a_tie_joins_nothing_and_two_clusters_may_share_ranges() {
    let (config, node) = (pods_over_lan(), node("a", "192.168.1.5"));
    let other = config.replace("192.168.0.0", "172.20.0.0");
    vet_files(&[("dev.yaml", &config), ("prod.yaml", &other), ("a.yaml", &node)])
        .assert_quiet_as(&[&["dev.yaml"], &["prod.yaml"]]);
    vet(&stream(&[&config, &config])).assert_quiet_as(&[&[""], &[""]]);
    vet(&stream(&[&config, &other, &node])).assert_quiet_as(&[&[""], &[""]]);
    vet(&stream(&[&config, &config, &node])).assert_alarms(&["warning address-in-range: 192.168.1.5"]);
}

#[test]
fn the_option_overrides_the_layout() {
    let (config, node) = (pods_over_lan(), node("a", "192.168.1.5"));
    let files = json!([{ "name": "a/kubeadm.yaml", "input": config }, { "name": "b/node.yaml", "input": node }]);
    vet_with(json!({ "files": files, "options": { "grouping": "one" } }))
        .assert_alarms(&["error address-in-range: 192.168.1.5"]);
    vet_with(json!({ "input": stream(&[&config, &node]), "options": { "grouping": "none" } }))
        .assert_quiet_as(&[&[""], &[""]]);
}

#[test]
fn nodes_join_a_cluster_api_cluster_only_by_reference_or_in_its_file() {
    let (blue, green) =
        (cluster("blue", "192.168.0.0/16", "10.96.0.0/12"), cluster("green", "172.20.0.0/16", "10.96.0.0/12"));
    let node = node("a", "192.168.1.5");
    let of = |name: &str| {
        node.replace("  name: a", &format!("  name: a\n  annotations: {{cluster.x-k8s.io/cluster-name: {name}}}"))
    };
    vet_files(&[("blue.yaml", &blue), ("node.yaml", &node)]).assert_quiet_as(&[&["blue.yaml"], &["node.yaml"]]);
    vet(&stream(&[&blue, &node])).assert_alarms(&["error address-in-range: 192.168.1.5"]);
    vet(&stream(&[&blue, &of("management")])).assert_quiet_as(&[&[""], &[""]]);
    let vetted = vet_files(&[("a/blue.yaml", &blue), ("a/green.yaml", &green), ("b/node.yaml", &of("blue"))]);
    assert_eq!(vetted.assert_alarms(&["error address-in-range: 192.168.1.5"]).findings()[0]["cluster"], "blue");
}

#[test]
fn servers_that_name_one_endpoint_are_compared() {
    let first = "cluster-init: true\nnode-ip: 192.168.1.10\ncluster-cidr: 10.52.0.0/16\n";
    let second = |host: &str, pods: &str| format!("server: https://{host}:6443\ntls-san: [x]\n{pods}");
    let both = |second: &str| vet_files(&[("a/config.yaml", first), ("b/config.yaml", second)]);
    both(&second("192.168.1.10", "cluster-cidr: 10.53.0.0/16\n"))
        .assert_alarms(&["error range-disagreement: 10.53.0.0/16"]);
    both(&second("192.168.1.10", "")).assert_alarms(&["warning range-disagreement: server: https://192.168.1.10:6443"]);
    both(&second("192.168.1.10", "cluster-cidr: 10.52.0.0/16\n")).assert_quiet();
    both(&second("192.168.2.10", "cluster-cidr: 10.53.0.0/16\n"))
        .assert_quiet_as(&[&["a/config.yaml"], &["b/config.yaml"]]);
}

#[test]
fn overlays_and_patches_are_not_held_against_their_base() {
    let (dev, prod) = (metallb("lan", "192.168.9.10-192.168.9.20"), metallb("lan", "192.168.9.15-192.168.9.30"));
    vet_files(&[
        ("kubeadm.yaml", &kubeadm("10.244.0.0/16", "10.96.0.0/12")),
        ("dev/pool.yaml", &dev),
        ("prod/pool.yaml", &prod),
    ])
    .assert_quiet_as(&[&["kubeadm.yaml", "dev/pool.yaml"], &["kubeadm.yaml", "prod/pool.yaml"]]);

    let partial =
        "apiVersion: networking.x-k8s.io/v1\nkind: ClusterCIDR\nmetadata: {name: a}\nspec: {ipv4: 10.1.0.0/16}\n";
    vet_files(&[("dev/kustomization.yaml", "patches:\n- path: ../common/pool.yaml\n"), ("common/pool.yaml", partial)])
        .assert_quiet_as(&[&["common/pool.yaml"]]);
    vet_files(&[("dev/kustomization.yaml", "resources:\n- pool.yaml\n"), ("dev/pool.yaml", partial)])
        .assert_alarms(&["error missing-field: spec"]);
}

#[test]
fn in_a_folder_only_netvets_own_files_have_syntax_errors() {
    let good = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    let helm = "apiVersion: v1\nkind: Service\nspec:\n  clusterIP: {{ .Values.ip }}\n{{ toYaml .Values.more | indent 2 }}: [\n";
    let vetted = vet_files(&[
        ("a.yaml", &good),
        ("ci.yml", "on: [push\n"),
        ("chart/templates/web.yaml", helm),
        ("deep.json", &"[".repeat(999)),
    ]);
    assert_eq!((vetted.findings().len(), &vetted.report["summary"]["skipped"]), (0, &json!(3)));
    vet_files(&[("a.yaml", &good), ("b/b.yaml", &(good.clone() + "  x: [\n"))])
        .assert_alarms(&["error syntax-error: ["]);
}

#[test]
fn a_host_name_means_the_nearest_machine_of_that_name() {
    let first = |pods: &str| format!("cluster-init: true\nnode-name: master\ncluster-cidr: {pods}\n");
    let second = |pods: &str| format!("server: https://master:6443\ncluster-cidr: {pods}\n");
    let (dev, prod) = ("10.52.0.0/16", "10.62.0.0/16");
    vet_files(&[
        ("dev/1.yaml", &first(dev)),
        ("dev/2.yaml", &second(dev)),
        ("prod/1.yaml", &first(prod)),
        ("prod/2.yaml", &second(prod)),
    ])
    .assert_quiet_as(&[&["dev/1.yaml", "dev/2.yaml"], &["prod/1.yaml", "prod/2.yaml"]]);
    vet(&stream(&[&first(dev), &second(prod).replace("master", "vip")]))
        .assert_alarms(&["error range-disagreement: 10.62.0.0/16"]);
}

#[test]
fn a_k3s_drop_in_replaces_or_appends() {
    let base = ("rancher/k3s/config.yaml", "cluster-cidr: 10.43.0.0/16\n");
    vet_files(&[base]).assert_alarms(&["error range-overlap: 10.43.0.0/16"]);
    vet_files(&[
        base,
        ("rancher/k3s/config.yaml.d/a.yaml", "cluster-cidr: 10.52.0.0/16\nnode-external-ip+: [203.0.113.5]\n"),
    ])
    .assert_quiet();
}

#[test]
fn each_clusters_paths_confirm_it_and_move_no_file() {
    let policy = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: a}\n\
        spec: {egress: [to: [ipBlock: {cidr: 10.9.0.0/16}]]}\n";
    let (config, overlay) = (kubeadm("10.244.0.0/16", "10.96.0.0/12"), "resources: [pool.yaml, policy.yaml]");
    let (dev, prod) = (metallb("lan", "192.168.1.16/28"), metallb("lan", "192.168.1.32/28"));
    let files = [
        ("install/kubeadm.yaml", &*config),
        ("lb/overlays/dev/kustomization.yaml", overlay),
        ("lb/overlays/dev/policy.yaml", policy),
        ("lb/overlays/dev/pool.yaml", &dev),
        ("lb/overlays/prod/kustomization.yaml", overlay),
        ("lb/overlays/prod/policy.yaml", policy),
        ("lb/overlays/prod/pool.yaml", &prod),
    ];
    let described = run("describe", vet_files(&files).args);
    let paths: Vec<_> = list(&described["clusters"]).iter().map(|cluster| cluster["paths"].clone()).collect();
    assert_eq!(paths, [json!(["install", "lb/overlays/dev"]), json!(["install", "lb/overlays/prod"])]);
}

#[test]
fn a_listed_root_goes_where_it_is_listed_whatever_its_folder_is_called() {
    let sync = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: lb}\n\
        spec: {path: ./lb, sourceRef: {kind: GitRepository, name: flux-system}}\n";
    let files = json!([
        { "name": "install/kubeadm.yaml", "input": pods_over_lan() },
        { "name": "clusters/dev/lb.yaml", "input": sync },
        { "name": "lb/pool.yaml", "input": metallb("lan", "192.168.1.16/28") },
    ]);
    let errors = |clusters| vet_with(json!({ "files": files, "options": { "clusters": clusters } })).alarms().len();
    assert_eq!(errors(json!({ "dev": ["install"] })), 1);
    assert_eq!(errors(json!({ "dev": ["install"], "laptop": ["clusters/dev"] })), 0);
}
