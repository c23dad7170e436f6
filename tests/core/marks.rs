//! The map says what the findings say.

use crate::support::*;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// Rules that set ranges or addresses against each other, so that each of their findings has something to mark.
const ABOUT_ADDRESSES: [&str; 17] = [
    "range-overlap",
    "address-in-range",
    "reserved-overlap",
    "special-range",
    "not-contained",
    "cni-range-mismatch",
    "duplicate-node-address",
    "node-range-overlap",
    "node-range-outside",
    "cluster-dns",
    "cluster-ip-unavailable",
    "load-balancer-overlap",
    "pool-exhausted",
    "too-few-addresses",
    "peering-overlap",
    "linked-overlap",
    "virtual-ip",
];

fn marked(described: &Value) -> Vec<&Value> {
    let clusters = list(&described["clusters"]).iter();
    let lists = clusters.flat_map(|cluster| ["ranges", "addresses", "networks", "implicated"].map(|key| &cluster[key]));
    lists.filter_map(Value::as_array).flatten().filter(|subject| subject["faults"].is_array()).collect()
}

fn value(subject: &Value) -> &str {
    text(subject.get("address").unwrap_or(&subject["cidr"]))
}

fn marks(args: Value) -> Vec<String> {
    let name =
        |subject: &Value| format!("{} {}", text(subject.get("label").unwrap_or(&subject["role"])), value(subject));
    marked(&run("describe", args)).into_iter().map(name).collect()
}

fn flannel(network: &str) -> String {
    let object = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: kube-flannel-cfg}\n";
    format!("{object}data:\n  net-conf.json: '{{\"Network\": \"{network}\"}}'\n")
}

fn kubelet(dns: &str) -> String {
    format!("apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nclusterDNS: [{dns}]\n")
}

fn node_with_block(name: &str, address: &str, block: &str) -> String {
    format!("{}\nspec: {{podCIDRs: [{block}]}}\n", node(name, address).trim_end())
}

/// Returns the rules that were marked.
fn assert_marks_are_findings(args: Value) -> BTreeSet<String> {
    let described = run("describe", args.clone());
    let cause = |fault: &Value| (text(&fault["rule"]).to_owned(), text(&fault["message"]).to_owned());
    let findings = list(&described["report"]["findings"]).iter().filter(|finding| finding["severity"] != "note");
    let found: BTreeSet<_> = findings.map(cause).collect();
    let drawn: BTreeSet<_> = marked(&described).into_iter().flat_map(|mark| list(&mark["faults"])).map(cause).collect();
    assert!(drawn.is_subset(&found), "{:?} has no finding in {args}", drawn.difference(&found));
    let unmarked: Vec<_> = found.difference(&drawn).filter(|(rule, _)| ABOUT_ADDRESSES.contains(&&**rule)).collect();
    assert!(unmarked.is_empty(), "{unmarked:?} has no mark in {args}");
    drawn.into_iter().map(|(rule, _)| rule).collect()
}

#[test]
fn in_random_clusters_each_mark_has_a_finding_and_each_finding_a_mark() {
    let mut seed = 1_u64;
    let mut below = |bound: u64| {
        seed = seed * 48271 % 2_147_483_647;
        seed % bound
    };
    let mut rules = BTreeSet::new();
    for _ in 0..300 {
        let [pods, services, network, reserved] =
            [(); 4].map(|()| format!("10.{}.0.0/{}", below(5) * 2, 15 + below(2)));
        let [a, b, dns, pinned] = [(); 4].map(|()| format!("10.{}.0.{}", below(10), 10 + below(2)));
        let [first, second, pool] = [(); 3].map(|()| format!("10.{}.0.0/24", below(10)));
        let documents = [
            flannel(&network),
            kubelet(&dns),
            node_with_block("a", &a, &first),
            node_with_block("b", &b, &second),
            metallb("lan", &pool),
            service("web", &format!("clusterIP: {pinned}")),
        ];
        let installer = kubeadm(&pods, &services);
        let mut chosen = vec![installer.as_str()];
        chosen.extend(documents.iter().filter(|_| below(4) > 0).map(String::as_str));
        rules.extend(assert_marks_are_findings(
            json!({ "input": stream(&chosen), "options": { "reserved": reserved } }),
        ));
    }
    assert!(rules.len() >= 10, "only {rules:?} came up");
}

#[test]
fn the_same_holds_for_every_rules_example() {
    let mut rules = BTreeSet::new();
    for rule in list(&run("rules", json!({}))) {
        let name = if text(&rule["bad"]).contains("resource \"") { "main.tf" } else { "example.yaml" };
        let mut args = json!({ "input": rule["bad"], "name": name, "old": rule["old"] });
        // Only a cluster has a map.
        if name != "main.tf" && list(&run("describe", args.clone())["clusters"]).is_empty() {
            args["input"] = stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/12"), text(&rule["bad"])]).into();
        }
        rules.extend(assert_marks_are_findings(args));
    }
    let missed: Vec<_> = ABOUT_ADDRESSES.iter().filter(|rule| !rules.contains(**rule)).collect();
    assert!(missed.is_empty(), "no example has a mark for {missed:?}");
}

#[test]
fn of_two_equal_ranges_only_the_one_at_fault_is_marked() {
    let input = stream(&[&kubeadm("10.100.0.0/16", "10.96.0.0/12"), &flannel("10.100.0.0/16")]);
    assert_eq!(marks(json!({ "input": input })), ["pod range 10.100.0.0/16", "service range 10.96.0.0/12"]);
}

#[test]
fn of_subnets_cut_from_one_value_only_those_at_fault_are_marked() {
    let subnet = |name: &str, bits: u8, number: u8| {
        let cidr = format!("cidrsubnet(aws_vpc.main.cidr_block, {bits}, {number})");
        format!("resource \"aws_subnet\" \"{name}\" {{\n  vpc_id = aws_vpc.main.id\n  cidr_block = {cidr}\n}}\n")
    };
    let vpc = "resource \"aws_vpc\" \"main\" {\n  cidr_block = \"10.0.0.0/16\"\n}\n";
    let input = [vpc.into(), subnet("a", 4, 0), subnet("b", 8, 1), subnet("c", 4, 1)].concat();
    let described = run("describe", json!({ "input": input, "name": "main.tf" }));
    assert_eq!(list(&described["clusters"][0]["networks"]).len(), 4);
    assert_eq!(marked(&described).into_iter().map(value).collect::<Vec<_>>(), ["10.0.0.0/20", "10.0.1.0/24"]);
}

#[test]
fn every_node_in_a_pool_is_marked_and_none_once_the_rule_is_off() {
    let nodes = [node("a", "192.168.0.17"), node("b", "192.168.0.18"), node("c", "192.168.0.5")];
    let input = stream(&[&metallb("lan", "192.168.0.16/28"), &nodes[0], &nodes[1], &nodes[2]]);
    let expected = ["load-balancer pool 192.168.0.16/28", "node 192.168.0.17", "node 192.168.0.18"];
    assert_eq!(marks(json!({ "input": input })), expected);
    assert!(marks(json!({ "input": input, "options": { "rules": { "load-balancer-overlap": "off" } } })).is_empty());
}

#[test]
fn there_is_no_forecast_where_the_cni_has_a_pool_of_its_own() {
    let forecast = |ipam: &str| {
        let config = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: cilium-config}}\ndata: {{{ipam}}}\n");
        let input = stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/12"), &node("a", "192.168.0.1"), &config]);
        run("describe", json!({ "input": input }))["clusters"][0]["forecast"].clone()
    };
    assert_eq!(forecast("ipam: kubernetes")[0]["podCIDRs"], json!(["10.244.0.0/24"]));
    assert_eq!(forecast("ipam: cluster-pool, cluster-pool-ipv4-cidr: 10.50.0.0/16"), Value::Null);
}
