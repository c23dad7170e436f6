//! Joining across folders, and the account of what was read.

use crate::support::*;
use serde_json::{Value, json};

const OVER_PODS: &str = "warning load-balancer-overlap: 10.244.0.10-10.244.0.20";

fn named(name: &str, pods: &str) -> String {
    kubeadm(pods, "10.96.0.0/12") + &format!("clusterName: {name}\n")
}

fn config() -> String {
    kubeadm("10.244.0.0/16", "10.96.0.0/12")
}

fn pool_in_pods() -> String {
    metallb("lan", "10.244.0.10-10.244.0.20")
}

fn request(files: &[(&str, &str)], options: Value) -> Value {
    let files: Vec<Value> = files.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect();
    json!({ "files": files, "options": options })
}

const KIND: &str = "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n";

#[test]
fn the_one_real_cluster_adopts_a_sibling_folder_and_says_how_to_confirm_it() {
    let files = [("metal/kubeadm.yaml", &*named("attic", "10.244.0.0/16")), ("apps/net/pool.yaml", &pool_in_pods())];
    let vetted = vet_files(&files);
    let help = text(&vetted.assert_alarms(&[OVER_PODS]).findings()[0]["help"]);
    assert!(help.contains("`clusters: {attic: [apps, metal]}`"), "{help}");
    vet_with(request(&files, json!({ "clusters": { "attic": ["apps", "metal"] } })))
        .assert_alarms(&[&OVER_PODS.replace("warning", "error")]);
}

#[test]
fn a_name_in_the_path_chooses_among_clusters_and_a_tie_is_reported() {
    let (east, west, pool) = (named("east", "10.244.0.0/16"), named("west", "10.32.0.0/16"), pool_in_pods());
    let with = |path| vet_files(&[("metal/a.yaml", &east), ("metal/b.yaml", &west), (path, &pool)]);
    assert_eq!(with("apps/East/pool.yaml").assert_alarms(&[OVER_PODS]).findings()[0]["cluster"], "east");
    with("apps/west/east/pool.yaml")
        .assert_quiet_as(&[&["metal/a.yaml"], &["metal/b.yaml", "apps/west/east/pool.yaml"]]);
    let tied = with("apps/pool.yaml");
    tied.assert_quiet_as(&[&["metal/a.yaml"], &["metal/b.yaml"]]);
    assert_eq!((&tied.report["unjoined"], list(&tied.report["clusters"]).len()), (&json!(["apps/pool.yaml"]), 2));
}

#[test]
fn the_folder_that_tells_two_clusters_apart_is_their_name() {
    let (main, storage, pool) = (config(), kubeadm("10.32.0.0/16", "10.96.0.0/12"), pool_in_pods());
    let with =
        |path| vet_files(&[("metal/main/etc/c.yaml", &main), ("metal/storage/etc/c.yaml", &storage), (path, &pool)]);
    with("apps/main/storage/pool.yaml").assert_alarms(&[OVER_PODS]);
    with("apps/storage/pool.yaml")
        .assert_quiet_as(&[&["metal/main/etc/c.yaml"], &["metal/storage/etc/c.yaml", "apps/storage/pool.yaml"]]);
}

#[test]
fn a_throwaway_cluster_adopts_nothing_outside_its_folder() {
    let (config, pool) = (config(), pool_in_pods());
    vet_files(&[("laptop/kind.yaml", KIND), ("apps/pool.yaml", &pool)])
        .assert_quiet_as(&[&["laptop/kind.yaml"], &["apps/pool.yaml"]]);
    vet_files(&[("samples/kubeadm.yaml", &config), ("apps/pool.yaml", &pool)])
        .assert_quiet_as(&[&["samples/kubeadm.yaml"], &["apps/pool.yaml"]]);
    vet_files(&[("laptop/kind.yaml", KIND), ("laptop/apps/pool.yaml", &pool)]).assert_alarms(&[OVER_PODS]);
    let real = kubeadm("10.32.0.0/16", "10.96.0.0/12");
    vet_files(&[("kind.yaml", KIND), ("metal/c.yaml", &real), ("apps/pool.yaml", &pool)])
        .assert_quiet_as(&[&["kind.yaml"], &["metal/c.yaml", "apps/pool.yaml"]]);
    vet_files(&[("laptop/kind.yaml", KIND), ("metal/c.yaml", &config), ("apps/pool.yaml", &pool)])
        .assert_alarms(&[OVER_PODS]);
}

#[test]
fn samples_archives_and_test_data_join_nothing() {
    let (config, pool) = (config(), pool_in_pods());
    for path in [".archive/pool.yaml", "apps/_old/pool.yaml", "docs/examples/pool.yaml", "apps/pool.sample.yaml"] {
        vet_files(&[("kubeadm.yaml", &config), (path, &pool)]).assert_quiet_as(&[&["kubeadm.yaml"]]);
    }
    vet_files(&[("examples/a/kubeadm.yaml", &config), ("examples/b/pool.yaml", &pool)]).assert_alarms(&[OVER_PODS]);
    vet_files(&[("kubeadm.yaml", &config), ("apps/latest/pool.yaml", &pool)]).assert_alarms(&[OVER_PODS]);
}

#[test]
fn a_cluster_is_held_against_each_environment_that_it_may_run_and_no_other() {
    let (config, bad, good) = (config(), pool_in_pods(), metallb("wan", "192.168.9.10-192.168.9.20"));
    let with = |cluster, bad_at, good_at| vet_files(&[(cluster, &config), (bad_at, &bad), (good_at, &good)]);
    with("metal/c.yaml", "apps/dev/pool.yaml", "apps/production/pool.yaml").assert_alarms(&[OVER_PODS]);
    with("metal/production.yaml", "apps/dev/pool.yaml", "apps/prod/pool.yaml")
        .assert_quiet_as(&[&["metal/production.yaml", "apps/prod/pool.yaml"], &["apps/dev/pool.yaml"]]);
    with("metal/dev.yaml", "apps/pool-prod.yaml", "apps/pool.yaml")
        .assert_quiet_as(&[&["metal/dev.yaml", "apps/pool.yaml"], &["apps/pool-prod.yaml"]]);
    with("metal/c.yaml", "clusters/oslo/pool.yaml", "clusters/bergen/pool.yaml").assert_quiet_as(&[
        &["metal/c.yaml"],
        &["clusters/oslo/pool.yaml"],
        &["clusters/bergen/pool.yaml"],
    ]);
    with("metal/c.yaml", "clusters/oslo/pool.yaml", "apps/pool.yaml").assert_alarms(&[OVER_PODS]);
    with("metal/c.yaml", "clusters/prod/pool.yaml", "clusters/dev/pool.yaml").assert_alarms(&[OVER_PODS]);
    with("metal/c.yaml", "clusters/dev/pool.yaml", "clusters/prod/pool.yaml")
        .assert_quiet_as(&[&["metal/c.yaml", "clusters/prod/pool.yaml"], &["clusters/dev/pool.yaml"]]);
    vet_files(&[("metal/c.yaml", &config), ("laptop/kind.yaml", KIND), ("apps/dev/pool.yaml", &bad)])
        .assert_quiet_as(&[&["metal/c.yaml"], &["laptop/kind.yaml"], &["apps/dev/pool.yaml"]]);
}

#[test]
fn overlays_of_one_base_are_rivals_whatever_they_are_called() {
    let (config, base) = (config(), metallb("lan", "192.168.9.10-192.168.9.20"));
    let overlay = "resources: [../base, more.yaml]\n";
    vet_files(&[
        ("metal/c.yaml", &config),
        ("base/kustomization.yaml", "resources: [pool.yaml]\n"),
        ("base/pool.yaml", &base),
        ("red/kustomization.yaml", overlay),
        ("red/more.yaml", &metallb("red", "192.168.8.10-192.168.8.20")),
        ("blue/kustomization.yaml", overlay),
        ("blue/more.yaml", &metallb("blue", "192.168.8.10-192.168.8.20")),
    ])
    .assert_quiet_as(&[
        &["metal/c.yaml", "base/pool.yaml", "blue/more.yaml"],
        &["metal/c.yaml", "base/pool.yaml", "red/more.yaml"],
    ]);
}

#[test]
fn files_that_declare_no_cluster_are_one_unless_their_folders_repeat_each_other() {
    let (a, b) = (metallb("a", "192.168.9.10-192.168.9.20"), metallb("b", "192.168.9.15-192.168.9.30"));
    vet_files(&[("a.yaml", &a), ("b.yaml", &b)])
        .assert_alarms(&["warning load-balancer-overlap: 192.168.9.15-192.168.9.30"]);
    vet_files(&[("oslo/a.yaml", &a), ("bergen/b.yaml", &b)]).assert_quiet_as(&[&["oslo/a.yaml"], &["bergen/b.yaml"]]);
    assert_eq!(vet_files(&[("net/a.yaml", &a), ("metal/n.yaml", &node("n", "192.168.9.12"))]).alarms().len(), 1);
}

#[test]
fn the_settings_outrank_every_guess_and_take_stars_and_a_root() {
    let (east, west, pool) = (named("east", "10.244.0.0/16"), named("west", "10.32.0.0/16"), pool_in_pods());
    let files = [("a.yaml", &*east), ("west/b.yaml", &west), ("west/lb/pool.yaml", &pool)];
    let options = json!({ "root": { "folder": "/repo", "namesFrom": "/repo/infra" }, "clusters": { "main": ["infra/a.yaml", "./infra/*/lb/"] } });
    let vetted = vet_with(request(&files, options));
    assert_eq!(vetted.assert_alarms(&[&OVER_PODS.replace("warning", "error")]).findings()[0]["cluster"], "main");
    assert_eq!(error_code("validate", request(&files, json!({ "clusters": { "main": [] } }))), "bad-arguments");
}

#[test]
fn the_report_says_what_each_cluster_lacked_and_describe_why_each_file_joined() {
    let files = [("metal/c.yaml", &*named("attic", "10.244.0.0/16")), ("apps/n.yaml", &node("n", "192.168.9.12"))];
    let described = run("describe", request(&files, json!({})));
    let account = &described["report"]["clusters"][0];
    let lacked: Vec<&str> = list(&account["lacks"]).iter().map(|lack| text(&lack["fact"])).collect();
    assert_eq!((&account["files"], &account["guessed"], lacked), (&json!(2), &json!(1), vec!["cni", "site-networks"]));
    assert_eq!(
        described["clusters"][0]["files"],
        json!([
            { "file": "metal/c.yaml", "reason": "declares", "guessed": false },
            { "file": "apps/n.yaml", "reason": "only-cluster", "guessed": true },
        ])
    );
}

#[test]
fn a_range_that_kustomize_takes_is_unread_only_if_it_is_deployed() {
    let web = service("web", "type: ClusterIP");
    let platform = "apiVersion: example.org/v1\nkind: Platform\nmetadata: {name: p}\nspec: {podCIDR: 10.42.0.0/16}\n";
    let values = "podCIDR: 10.42.0.0/16\n";
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: p}\n\
                   spec: {chart: {spec: {chart: site}}, values: {podCIDR: 10.42.0.0/16}}\n";
    let built =
        |steps: &str, input| vet_files(&[("kustomization.yaml", steps), ("web.yaml", &web), ("site.yaml", input)]);
    for (steps, input) in [
        ("resources: [web.yaml, site.yaml]", platform),
        ("resources: [web.yaml, site.yaml]", release),
        ("resources: [web.yaml]\nconfigMapGenerator: [{name: site, files: [site.yaml]}]", values),
        ("resources: [web.yaml]\nhelmCharts: [{name: site, valuesFile: site.yaml}]", values),
    ] {
        built(steps, input).assert_alarms(&["warning unread-addressing: 10.42.0.0/16"]);
    }
    let removal = "patches: [{target: {kind: Platform}, patch: '[{op: remove, path: /spec/podCIDR}]'}]";
    built(&format!("resources: [web.yaml, site.yaml]\n{removal}"), platform).assert_quiet_until(
        "target: {kind: Platform}",
        "target: {kind: Other}",
        "warning unread-addressing: 10.42.0.0/16",
    );
}

#[test]
fn a_range_that_was_not_read_is_named() {
    let web = service("web", "type: ClusterIP");
    let beside_web = |input: &str| vet_files(&[("web.yaml", &web), ("site.yaml", input)]);
    for input in [
        "kind: Platform\nspec:\n  podCIDR: 10.42.0.0/16\n",
        "network:\n  services:\n    cidrBlocks:\n    - 10.42.0.0/16\n",
        "{\"clusterNetwork\": [{\"cidr\": \"10.42.0.0/16\"}]}",
        "K8S_SERVICE_SUBNET: '10.42.0.0/16'\n",
    ] {
        beside_web(input).assert_alarms(&["warning unread-addressing: 10.42.0.0/16"]);
        let with_cluster = vet_files(&[("c.yaml", &config()), ("site.yaml", input)]);
        assert_eq!(with_cluster.findings()[0]["severity"], "note");
    }
    for input in [
        "allow: [10.42.0.0/16]\n",
        "service:\n  loadBalancerSourceRanges: [10.42.0.0/16]\n",
        "# podCIDR: 10.42.0.0/16\n",
        "cluster:\n  office: 10.42.0.0/16\n",
        "podCIDR: 0.0.0.0/0\n",
    ] {
        assert!(beside_web(input).findings().is_empty(), "{input}");
    }
}
