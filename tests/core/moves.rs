//! A move takes every copy of a range and every address that must follow it, or is not offered.

use crate::support::*;
use serde_json::{Value, json};

type Files = Vec<(String, String)>;

fn arguments(files: &Files, reserved: &[&str]) -> Value {
    let files: Vec<Value> = files.iter().map(|(name, input)| json!({ "name": name, "input": input })).collect();
    let reserved: Vec<Value> = reserved.iter().map(|cidr| json!({ "cidr": cidr })).collect();
    json!({ "files": files, "options": { "reserved": reserved } })
}

fn fix(files: &Files, reserved: &[&str]) -> (Files, Value) {
    let mut args = arguments(files, reserved);
    args["unsafe"] = true.into();
    let result = run("fix", args);
    let file = |file: &Value| (text(&file["name"]).into(), text(&file["text"]).into());
    (list(&result["files"]).iter().map(file).collect(), result)
}

fn files(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

fn replaced(files: &Files, from: &str, to: &str) -> Files {
    files.iter().map(|(name, text)| (name.clone(), text.replace(from, to))).collect()
}

/// Nothing is changed, and the help names the place that is in the way.
#[track_caller]
fn assert_not_offered(files: &Files, reserved: &[&str], why: &str) {
    let (after, result) = fix(files, reserved);
    assert_eq!(&after, files);
    let findings = list(&result["report"]["findings"]);
    assert!(findings.iter().all(|finding| finding["fix"].is_null()));
    assert!(findings.iter().any(|finding| text(&finding["help"]).contains(why)), "{findings:#?}");
}

fn policy(blocks: &[&str]) -> String {
    let peers: Vec<String> = blocks.iter().map(|cidr| format!("{{ipBlock: {{cidr: \"{cidr}\"}}}}")).collect();
    format!(
        "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\nmetadata: {{name: allow}}\nspec:\n  ingress:\n  - from: [{}]\n",
        peers.join(", ")
    )
}

fn static_pod(program: &str, flags: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: {program}, namespace: kube-system}}\nspec:\n  containers:\n  \
         - name: {program}\n    command: [{program}, {flags}]\n"
    )
}

/// A kubeadm cluster that repeats its ranges in a random choice of places. `pods` and `services` are two octets.
fn repeating(random: &mut fastrand::Rng, pods: &str, services: &str, node_address: &str) -> Files {
    let (pod_range, service_range) = (format!("{pods}.0.0/16"), format!("{services}.0.0/16"));
    let mut config = kubeadm(&pod_range, &service_range);
    let extras = [
        format!("controllerManager:\n  extraArgs:\n  - {{name: cluster-cidr, value: {pod_range}}}\n"),
        format!("apiServer:\n  certSANs: [{services}.0.1, {node_address}]\n"),
        format!("# Pods: {pod_range}\n"),
    ];
    config.extend(extras.into_iter().filter(|_| random.bool()));
    let embedded = json!({ "Network": pod_range }).to_string();
    let copies = [
        format!("apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [{services}.0.10]\n"),
        format!("apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\nclusterCIDR: {pod_range}\n"),
        static_pod("kube-apiserver", &format!("--service-cluster-ip-range={service_range}")),
        static_pod("kube-controller-manager", &format!("--allocate-node-cidrs=true, --cluster-cidr={pod_range}")),
        service("db", &format!("clusterIP: {services}.3.7, clusterIPs: [{services}.3.7]")),
        service("cache", &format!("clusterIP: &ip {services}.3.8, clusterIPs: [*ip]")),
        policy(&[&pod_range, "0.0.0.0/0"]),
        format!("apiVersion: v1\nkind: Node\nmetadata: {{name: b}}\nspec: {{podCIDR: {pods}.2.0/24, podCIDRs: [{pods}.2.0/24]}}\n"),
        json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "kube-flannel-cfg" }, "data": { "net-conf.json": embedded } })
            .to_string()
            + "\n",
    ];
    let mut files = vec![("cluster.yaml".to_string(), stream(&[&config, &node("a", node_address)]))];
    for (index, copy) in copies.into_iter().enumerate() {
        match random.usize(..3) {
            0 => files[0].1 += &format!("---\n{copy}"),
            1 => files.push((format!("{index}.yaml"), copy)),
            _ => {}
        }
    }
    if random.usize(..6) == 0 {
        files.push(("firewall.conf".into(), format!("allow {pod_range}\nallow {service_range}\n")));
    }
    files
}

#[test]
fn a_move_leaves_no_old_copy_and_no_new_finding() {
    let mut random = fastrand::Rng::with_seed(22);
    let (mut moved, mut refused) = (0, 0);
    for _ in 0..400 {
        let (pods, services) = (format!("10.{}", random.u8(200..250)), format!("10.{}", random.u8(96..112)));
        let old = if random.bool() { &pods } else { &services };
        let (intruder, is_reserved) = (format!("{old}.200."), random.bool());
        let network = format!("{intruder}0/24");
        let node_address = if is_reserved { "192.168.1.5".into() } else { format!("{intruder}5") };
        let before = repeating(&mut random, &pods, &services, &node_address);
        let (after, result) = fix(&before, &[network.as_str()][..usize::from(is_reserved)]);
        if before.iter().any(|(name, _)| name == "firewall.conf") {
            assert_eq!(after, before);
            refused += 1;
            continue;
        }
        let all = |files: &Files| files.iter().map(|(_, text)| text.as_str()).collect::<String>();
        assert_eq!(all(&after).matches(&node_address).count(), all(&before).matches(&node_address).count());
        assert!(!all(&after).replace(&node_address, "").contains(&format!("{old}.")), "{}\n{result:#}", all(&after));
        assert_eq!(result["report"]["findings"], json!([]), "{}", all(&after));
        assert_eq!(list(&result["applied"]).len(), 1);
        moved += 1;
    }
    assert!(moved > 300 && refused > 30, "{moved} moved, {refused} refused");
}

#[test]
fn every_servers_file_moves_and_a_default_gets_its_key() {
    let first = "cluster-init: true\ntls-san: [k.example.com]\ncluster-cidr: 10.42.0.0/16\nnode-ip: 10.42.5.5\n";
    let second = "server: https://k.example.com:6443\ntls-san: [k.example.com]\nnode-ip: 10.42.5.6\n";
    let (after, result) = fix(&files(&[("a/config.yaml", first), ("b/config.yaml", second)]), &[]);
    assert_eq!(after[0].1, first.replace("42.0.0", "44.0.0"));
    assert_eq!(after[1].1, format!("cluster-cidr: \"10.44.0.0/16\"\n{second}"));
    assert_eq!(result["report"]["findings"], json!([]));
}

#[test]
fn ipv6_addresses_follow_in_any_spelling() {
    let pinned = service("db", "clusterIP: \"fd00:2::a\", externalIPs: []") + "# was FD00:2:0::A\n";
    let before = files(&[("a.yaml", &stream(&[&kubeadm("fd00:1::/56", "fd00:2::/112"), &pinned]))]);
    let expected = replaced(&replaced(&before, "fd00:2::", "fd00:2::1:"), "FD00:2:0::A", "fd00:2::1:a");
    assert_eq!(fix(&before, &["fd00:2::100/120"]).0, replaced(&expected, "1:/112", "1:0/112"));
}

#[test]
fn a_neighbour_of_a_node_stays_and_a_stranger_stops_the_move() {
    let with = |block: &str| {
        let config =
            stream(&[&kubeadm("192.168.0.0/16", "10.96.0.0/12"), &node("a", "192.168.1.10"), &policy(&[block])]);
        files(&[("a.yaml", &config)])
    };
    assert_eq!(fix(&with("192.168.1.1/32"), &[]).0, replaced(&with("192.168.1.1/32"), "192.168.0.0", "10.128.0.0"));
    assert_not_offered(&with("192.168.7.0/24"), &[], "a.yaml:21 may or may not have to follow");
}

#[test]
fn a_list_of_the_private_networks_is_no_copy() {
    let private = policy(&["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"]);
    let config = stream(&[&kubeadm("192.168.0.0/16", "10.96.0.0/12"), &node("a", "192.168.1.10")]);
    assert_not_offered(&files(&[("a.yaml", &config), ("policy.yaml", &private)]), &[], "policy.yaml:6");
}

#[test]
fn a_copy_in_a_file_that_was_not_read_stops_the_move_unless_it_is_a_comment() {
    let with = |line: &str| files(&[("a.yaml", &kubeadm("10.244.0.0/16", "10.96.0.0/12")), ("bgp.conf", line)]);
    assert_not_offered(&with("\nnetwork 10.244.0.0/16\n"), &["10.244.9.0/24"], "bgp.conf:2 must follow");
    assert!(fix(&with("# not 10.244.0.0/16\n"), &["10.244.9.0/24"]).0[0].1.contains("10.245.0.0/16"));
}

#[test]
fn another_cluster_keeps_the_same_range() {
    let (config, allow) = (kubeadm("10.244.0.0/16", "10.96.0.0/12"), policy(&["10.244.0.0/16"]));
    let crowded = stream(&[&config, &node("a", "10.244.9.9"), &allow]);
    let before = files(&[
        ("a/k.yaml", &crowded),
        ("b/k.yaml", &config),
        ("b/allow.yaml", &allow),
        ("b/x.conf", "10.244.0.0/16"),
    ]);
    let (after, _) = fix(&before, &[]);
    assert_eq!((&after[0].1, &after[1..]), (&crowded.replace("244.0.0", "245.0.0"), &before[1..]));
}

#[test]
fn a_shared_base_moves_for_all_its_clusters_or_not_at_all() {
    let base = kubeadm("10.244.0.0/16", "10.96.0.0/12") + "metadata: {name: k}\n";
    let overlay = "resources: [../base, node.yaml]\n";
    let with = |dev_node: &str| {
        files(&[
            ("base/kustomization.yaml", "resources: [k.yaml]\n"),
            ("base/k.yaml", &base),
            ("dev/kustomization.yaml", overlay),
            ("dev/node.yaml", &node("a", dev_node)),
            ("prod/kustomization.yaml", overlay),
            ("prod/node.yaml", &node("a", "10.245.0.9")),
        ])
    };
    assert_not_offered(&with("10.244.0.9"), &[], "base/k.yaml:4 is shared with another cluster");
    let both = with("192.168.1.9");
    assert_eq!(fix(&both, &["10.244.9.0/24"]).0, replaced(&both, "10.244.0.0", "10.246.0.0"));
}

#[test]
fn a_range_that_is_put_together_is_not_rewritten() {
    let config = kubeadm("${NET:=10.244}.0.0/16", "10.96.0.0/12");
    assert_not_offered(&files(&[("a.yaml", &config)]), &["10.244.9.0/24"], "a.yaml:4 is worked out");
    let whole = files(&[("a.yaml", &kubeadm("${PODS:=10.244.0.0/16}", "10.96.0.0/12"))]);
    assert_eq!(fix(&whole, &["10.244.9.0/24"]).0, replaced(&whole, "244", "245"));
}

#[test]
fn fix_makes_as_many_moves_as_it_takes() {
    let pool = |index: usize| {
        format!(
            "apiVersion: networking.x-k8s.io/v1\nkind: ClusterCIDR\nmetadata: {{name: p{index}}}\n\
             spec: {{perNodeHostBits: 4, ipv4: 10.200.{index}.0/24}}\n---\n"
        )
    };
    let (_, result) = fix(&files(&[("a.yaml", &(0..40).map(pool).collect::<String>())]), &["10.200.0.0/16"]);
    assert_eq!((list(&result["applied"]).len(), &result["unfinished"]), (40, &Value::Null));
    assert_eq!(result["report"]["findings"], json!([]));
}

#[test]
fn the_new_range_avoids_addresses_that_no_format_reads() {
    let before = files(&[("a.yaml", &kubeadm("10.244.0.0/16", "10.96.0.0/12")), ("nfs.conf", "server 10.245.3.3\n")]);
    assert_eq!(fix(&before, &["10.244.9.0/24"]).0, replaced(&before, "10.244.", "10.246."));
}

#[test]
fn a_range_that_a_running_cluster_has_is_not_moved() {
    let config = kubeadm("10.244.0.0/16", "10.96.0.0/12");
    let applied = |old: &str| {
        let args = json!({ "input": stream(&[&config, &node("a", "10.244.0.9")]), "old": old, "unsafe": true });
        list(&run("fix", args)["applied"]).len()
    };
    assert_eq!([applied(&config), applied(&node("a", "10.244.0.9"))], [0, 1]);
}

#[test]
fn an_inventorys_variables_move_together() {
    let variables =
        "kube_service_addresses: 10.233.0.0/18\nskydns_server: 10.233.0.3\nno_proxy: localhost,10.233.0.0/18\n";
    let hosts = "[kube_control_plane]\na ip=10.233.9.9\n[kube_node]\na\n[etcd]\na\n";
    let before = files(&[("lab/hosts.ini", hosts), ("lab/group_vars/all.yml", variables)]);
    assert_eq!(fix(&before, &[]).0, replaced(&before, "10.233.0.", "10.233.128."));
}

#[test]
fn a_pool_that_two_clusters_share_does_not_flip_between_them() {
    let pool = "apiVersion: projectcalico.org/v3\nkind: IPPool\nmetadata: {name: a}\nspec: {cidr: 10.1.0.0/16}\n";
    let config = |pods: &str| kubeadm(pods, "10.96.0.0/12") + "metadata: {name: k}\n";
    let before = files(&[
        ("base/kustomization.yaml", "resources: [pool.yaml]\n"),
        ("base/pool.yaml", pool),
        ("dev/kustomization.yaml", "resources: [../base, k.yaml]\n"),
        ("dev/k.yaml", &config("10.1.0.0/16")),
        ("prod/kustomization.yaml", "resources: [../base, k.yaml]\n"),
        ("prod/k.yaml", &config("10.2.0.0/16")),
    ]);
    let (after, result) = fix(&before, &[]);
    assert_eq!((&after, &result["unfinished"]), (&before, &Value::Null));
    assert_eq!(result["report"]["findings"][0]["rule"], "cni-range-mismatch");
}

#[test]
fn a_flux_variable_is_edited_where_it_is_written() {
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps, namespace: flux-system}\n\
                spec:\n  path: ./apps\n  postBuild:\n    substitute: {PODS: 10.244.0.0/16}\n";
    let config = stream(&[&kubeadm("${PODS}", "10.96.0.0/12"), &policy(&["${PODS}"])]);
    let before = files(&[("clusters/lab/apps.yaml", flux), ("apps/cluster.yaml", &config)]);
    assert_eq!(fix(&before, &["10.244.9.0/24"]).0, replaced(&before, "10.244.", "10.245."));
}

#[test]
fn a_terraform_literal_moves_and_a_computed_range_does_not() {
    let with = |range: &str| {
        let module = format!(
            "variable \"base\" {{\n  default = \"172.20.0.0/16\"\n}}\nresource \"aws_eks_cluster\" \"a\" {{\n  name = \"a\"\n  \
             kubernetes_network_config {{\n    service_ipv4_cidr = {range}\n  }}\n}}\n"
        );
        files(&[("main.tf", &module)])
    };
    assert_eq!(fix(&with("var.base"), &["172.20.9.0/24"]).0, replaced(&with("var.base"), "172.20.", "172.21."));
    assert_not_offered(&with("cidrsubnet(var.base, 4, 0)"), &["172.20.9.0/24"], "No fix is offered");
}

#[test]
fn a_copy_that_is_encoded_or_encrypted_stops_a_move() {
    let with = |entry: &str| {
        let secret = format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ndata:\n  {entry}\n");
        files(&[("kubeadm.yaml", &kubeadm("10.100.0.0/16", "10.96.0.0/12")), ("secret.yaml", &secret)])
    };
    // Either range could move, so each has a copy.
    assert_not_offered(&with("a: MTAuMTAwLjAuMC8xNiwxMC45Ni4wLjAvMTI="), &[], "secret.yaml:5 is encoded");
    assert_not_offered(&with("POD_CIDR: ENC[AES256_GCM,data:AAAA]"), &[], "secret.yaml:5 is encrypted");
    for entry in ["a: MTkyLjE2OC4xLjE=", "PASSWORD: ENC[AES256_GCM,data:AAAA]"] {
        assert_ne!(fix(&with(entry), &[]).0, with(entry));
    }
}

#[test]
fn a_copy_in_a_file_that_the_command_passes_over_stops_a_move() {
    let before = kubeadm("10.100.0.0/16", "10.96.0.0/12");
    let after = |name: &str, text: &str| {
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("private")).unwrap();
        for (name, text) in [("kubeadm.yaml", &before[..]), (".gitignore", "private/\n*.env\n"), (name, text)] {
            std::fs::write(home.path().join(name), text).unwrap();
        }
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_netvet"));
        let output = command.args(["fix", "--unsafe", "."]).current_dir(&home).output().unwrap();
        (std::fs::read_to_string(home.path().join("kubeadm.yaml")).unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    for name in ["firewall.nft", "site.env", "private/routes.py"] {
        let (text, output) = after(name, "\nallow 10.100.0.0/16 10.96.0.0/12\n");
        assert!(text == before && output.contains(&format!("{name}:2")), "{output}");
        assert_ne!(after(name, "allow 192.168.1.0/24 10.0.0.0/8\n").0, before);
    }
}
