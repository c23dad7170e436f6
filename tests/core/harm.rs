//! A fix harms nothing else: no signature, no other user of the value, and no linked cluster.

use crate::support::*;
use serde_json::{Value, json};

const SOPS: &str = "sops:\n  mac: ENC[AES256_GCM,data:ZmFrZQ==,type:str]\n";

fn only_fix(files: &[(&str, &str)]) -> Value {
    let vetted = vet_files(files);
    let alarms: Vec<&Value> = vetted.findings().iter().filter(|finding| finding["severity"] != "note").collect();
    assert_eq!(alarms.len(), 1, "{:#}", vetted.report["findings"]);
    alarms[0]["fix"].clone()
}

fn advertising(address: &str) -> String {
    format!(
        "---\napiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\nlocalAPIEndpoint:\n  advertiseAddress: {address}\n"
    )
}

#[test]
fn a_signed_file_gets_no_fix_and_no_move() {
    for faulty in [kubeadm("10.244.1.0/16", "10.96.0.0/12"), kubeadm("10.100.0.0/16", "10.96.0.0/12")] {
        assert!(only_fix(&[("k.yaml", &faulty)]).is_object());
        assert!(only_fix(&[("k.yaml", &(faulty + SOPS))]).is_null());
    }
}

#[test]
fn a_fix_to_a_variable_is_safe_only_while_it_has_no_other_user() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec:\n  path: ./apps\n  \
        sourceRef: {kind: GitRepository, name: flux-system}\n  postBuild:\n    substitute:\n      LAN: 192.168.1.1/24\n";
    let policy = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {name: s}\nspec:\n  egress:\n    - to:\n        \
        - ipBlock:\n            cidr: ${LAN}\n";
    let play = "- hosts: server\n  tasks:\n    - shell: kubeadm init --pod-network-cidr {{ bridge }}\n";
    let anchored = kubeadm("&net 10.244.0.1/16", "10.96.0.0/12");
    let cases: [(&[(&str, &str)], &str); 6] = [
        (&[("up.sh", "NET=10.244.0.1/16\nkubeadm init --pod-network-cidr $NET\n")], "ip addr add $NET dev cni0\n"),
        (
            &[(
                "main.tf",
                "locals {\n  net = \"10.0.0.1/16\"\n}\nresource \"aws_vpc\" \"m\" {\n  cidr_block = local.net\n}\n",
            )],
            "output \"gateway\" { value = split(\"/\", local.net)[0] }\n",
        ),
        (
            &[("hosts.ini", "[server]\nm\n"), ("group_vars/all.yml", "bridge: 10.244.0.1/16\n"), ("site.yml", play)],
            "    - shell: ip addr add {{ bridge }} dev cni0\n",
        ),
        (
            &[("hosts.ini", "[kube_node]\nm\n"), ("group_vars/all.yml", "kube_pods_subnet: 10.244.0.1/16\n")],
            "bridge_address: \"{{ kube_pods_subnet }}\"\n",
        ),
        (
            &[("clusters/home/a.yaml", flux), ("apps/policy.yaml", policy)],
            "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: router}\ndata:\n  address: ${LAN}\n",
        ),
        (&[("k.yaml", &anchored)], "featureGates: {bridge: *net}\n"),
    ];
    for (files, other_user) in cases {
        assert_eq!(only_fix(files)["safe"], true, "{files:?}");
        let (&(name, input), others) = files.split_last().unwrap();
        let shared = format!("{input}{other_user}");
        assert_eq!(only_fix(&[others, &[(name, &shared)]].concat())["safe"], false, "{shared}");
    }
}

#[test]
fn a_move_avoids_the_ranges_of_linked_clusters() {
    let files = json!([
        { "name": "lyon/k.yaml", "input": kubeadm("100.65.0.0/16", "172.28.0.0/20") + &advertising("172.28.0.11") },
        { "name": "paris/k.yaml", "input": kubeadm("100.68.0.0/16", "172.28.16.0/20") },
    ]);
    let fixed = |options| run("fix", json!({ "files": files, "unsafe": true, "options": options }));
    assert!(text(&fixed(json!({}))["files"][0]["text"]).contains("172.28.16.0/20"));
    let linked = fixed(json!({ "links": [["*"]] }));
    assert!(text(&linked["files"][0]["text"]).contains("172.28.32.0/20"), "{linked}");
    assert_eq!((list(&linked["applied"]).len(), &linked["report"]["valid"]), (1, &json!(true)));
}

#[test]
fn a_baseline_is_no_copy_that_blocks_a_move() {
    let faulty = kubeadm("10.244.0.0/16", "172.28.0.0/20") + &advertising("172.28.0.11");
    let baseline = run("baseline", json!({ "input": faulty })).to_string();
    assert!(baseline.contains("172.28.0.0/20"));
    assert!(only_fix(&[("k.yaml", &faulty), ("known.json", &baseline)]).is_object());
    assert!(only_fix(&[("k.yaml", &faulty), ("known.json", "[\"172.28.0.0/20\"]")]).is_null());
}
