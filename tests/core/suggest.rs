//! `suggest` for each target, and beside a repository.

use crate::support::{error_code, kubeadm, list, reply, run, text};
use ipnet::IpNet;
use serde_json::{Value, json};

const TARGETS: [&str; 7] = ["kubeadm", "k3s", "talos", "kind", "eks", "gke", "aks"];

fn ranges(plan: &Value) -> Vec<IpNet> {
    let networks = list(&plan["networks"]).iter().map(|network| &network["cidr"]);
    list(&plan["pods"])
        .iter()
        .chain(list(&plan["services"]))
        .chain(networks)
        .map(|cidr| text(cidr).parse().unwrap())
        .collect()
}

fn overlap(a: &IpNet, b: &IpNet) -> bool {
    a.contains(b) || b.contains(a)
}

#[test]
fn every_plan_is_clean_in_its_own_format_and_holds_its_nodes() {
    let mut random = fastrand::Rng::with_seed(7);
    for target in TARGETS {
        let mut planned = 0;
        for _ in 0..40 {
            let scale = 10u32.pow(random.u32(1..4));
            let (nodes, pods) = (random.u32(1..scale * 2), random.u32(10..=250));
            let stacks = [json!(["IPv4"]), json!(["IPv6"]), json!(["IPv4", "IPv6"]), json!(["IPv6", "IPv4"])];
            let families = &stacks[if TARGETS[..4].contains(&target) { random.usize(..4) } else { 0 }];
            let avoid = &["10.0.0.0/8", "172.16.0.0/13"][..random.usize(..3)];
            let args = json!({
                "target": target, "nodes": nodes, "podsPerNode": pods, "services": random.u32(1..30_000),
                "families": families, "avoid": avoid,
            });
            let reply = reply("suggest", args.clone());
            if reply["error"]["code"] == "refused" {
                continue;
            }
            planned += 1;
            let plan = &reply["result"];
            let read = json!({ "name": plan["fileName"], "input": plan["config"], "options": { "reserved": avoid } });
            let described = run("describe", read);
            assert_eq!(described["report"]["findings"], json!([]), "{args}");
            let cluster = &described["clusters"][0];
            assert!(
                list(&cluster["ranges"]).iter().any(|range| range["cidr"] == plan["services"][0]),
                "{args}: {cluster}"
            );
            let limits = list(&cluster["fit"]["limits"]).iter().filter_map(|limit| limit["nodesThatFit"].as_u64());
            let room = limits.map(u128::from).chain(text(&cluster["capacity"]["nodes"]).parse()).min();
            assert!(room >= Some(nodes.into()), "{args}: {cluster}");
            if TARGETS[4..].contains(&target) {
                assert_eq!(cluster["capacity"]["podsPerNode"], pods.to_string(), "{args}");
            }
        }
        assert!(planned >= 30, "only {planned} plans were made for {target}");
    }
}

#[test]
fn each_plan_avoids_the_repository_and_so_the_plans_before_it() {
    let computed = "resource \"aws_vpc\" \"a\" {\n  cidr_block = \"10.${130 + 1}.0.0/16\"\n}\n";
    let mut files = vec![
        json!({ "name": "old/kubeadm.yaml", "input": kubeadm("10.128.0.0/15", "10.130.0.0/16") }),
        json!({ "name": "net/main.tf", "input": computed }),
        json!({ "name": "vpn.yaml", "input": "office: 10.132.0.0/14\nallow: [10.0.0.0/8, 0.0.0.0/0]\n" }),
    ];
    let mut taken: Vec<IpNet> = ["10.128.0.0/14", "10.132.0.0/14"].map(|range| range.parse().unwrap()).into();
    for target in TARGETS {
        let plan = run("suggest", json!({ "target": target, "nodes": 50, "files": files }));
        for range in ranges(&plan) {
            assert!(!taken.iter().any(|other| overlap(&range, other)), "{target} took {range}");
        }
        taken.extend(ranges(&plan));
        files.push(json!({ "name": format!("{target}/{}", text(&plan["fileName"])), "input": plan["config"] }));
    }
}

#[test]
fn what_a_cloud_cannot_give_is_refused() {
    for args in [
        json!({ "target": "eks", "nodes": 3000 }),
        json!({ "target": "gke", "nodes": 3, "podsPerNode": 300 }),
        json!({ "target": "gke", "nodes": 3, "services": 70_000 }),
        json!({ "target": "aks", "nodes": 3, "families": ["IPv6"] }),
    ] {
        assert_eq!(error_code("suggest", args), "refused");
    }
}
