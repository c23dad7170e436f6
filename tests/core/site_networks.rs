//! The `reserved` option: every line is read, counted or refused.

use crate::support::*;
use serde_json::json;

const OVERLAP: &str = "error reserved-overlap: 10.244.0.0/16";
const HOST_GW: &str = "default via 192.168.1.1 dev eth0\n10.244.0.0/24 dev cni0 proto kernel scope link\n\
    10.244.1.0/24 via 192.168.1.11 dev eth0\n192.168.1.0/24 dev eth0 proto kernel scope link\n";

fn arguments(reserved: &str, more: &str) -> serde_json::Value {
    json!({ "input": stream(&[&kubeadm("10.244.0.0/16", "10.96.0.0/12"), more]), "options": { "reserved": reserved } })
}

fn with(reserved: &str) -> Vetted {
    vet_with(arguments(reserved, ""))
}

fn message(vetted: &Vetted) -> &str {
    text(&vetted.assert_alarms(&[OVERLAP]).findings()[0]["message"])
}

#[test]
fn one_finding_names_every_network_that_a_range_covers() {
    let vetted = with("10.244.1.0/24 # office\n10.9.0.0/16\n10.244.122.0/24 dev virbr0\n10.244.1.0/24\n");
    assert!(message(&vetted).ends_with("10.244.1.0/24 (office) and 10.244.122.0/24 (virbr0)"), "{}", message(&vetted));
    let many: String = (0..120).map(|third| format!("10.244.{third}.0/24\n")).collect();
    assert!(message(&with(&many)).ends_with("10.244.99.0/24 and 20 more"));
}

#[test]
fn a_network_is_read_however_it_is_listed() {
    for reserved in [
        "  10.244.7.0/24",
        "reserved:\r\n  - 10.20.0.0/16\r\n  - \"10.244.7.0/24\" # costs 5$ a day\r\n",
        "[10.20.0.0/16, 10.244.7.0/24]",
        "office: 10.244.7.0/24",
        "10.244.7.0 255.255.255.0",
        "10.244.7.0/255.255.255.0",
        "root@node1:~# ip route\n10.244.7.0/24 dev eth0\nroot@node1:~#",
        "[me@node1 ~]$ ip route get 1.1.1.1\n  10.244.7.0/24 via 10.0.0.1\n",
        "$ ifconfig\neth0: flags=4163<UP>\n  inet 10.244.7.5  netmask 255.255.255.0\n  RX packets 1\n",
        "en0: flags=8863<UP>\n\tinet6 fe80::1%en0 prefixlen 64\n\tinet 10.244.7.5 netmask 0xffffff00\n",
        "3: tun0@NONE: <UP> mtu 1500\n    inet 10.8.0.2 peer 10.244.7.0/24 scope global tun0\n",
        "10.244.7.0/24 dev lxcbr0",
        "10.244.7.0/24 dev vxlan100",
    ] {
        assert!(message(&with(reserved)).contains("10.244.7.0/24"), "{reserved}");
    }
    with("# 10.244.7.0/24 is gone\n10.20.0.0/16").assert_quiet();
}

#[test]
fn a_line_that_cannot_be_read_is_refused_by_its_number() {
    for line in [
        "  office 10.244.7.0/24",
        "- 10.244.7.0/42",
        "10.244.7.0 255.0.255.0",
        "10.244.7.0 0.0.0.255",
        "$ 10.244.7.0/24",
        "10.244.7.9 - 10.244.7.1",
        "10.20.0.0/24 - 10.250.0.0/24",
        "10.244.7.0 0.0.0.0 255.255.255.0 U 0 0 0 eth0",
    ] {
        let shown = line.replace("office", "…").replace("U 0 0 0 eth0", "… 0 0 0 …");
        let reply = reply("validate", arguments(&format!("10.20.0.0/16\n{line}\n"), ""));
        assert!(text(&reply["error"]["message"]).contains(&format!("`{}` (line 2)", shown.trim())), "{reply}");
    }
}

#[test]
fn the_clusters_own_routes_are_left_out_and_counted() {
    let on_a_node = with(HOST_GW);
    on_a_node.assert_quiet();
    assert_eq!(on_a_node.report["summary"]["routesLeftOut"], 3);
    let to_neighbour = "10.244.1.0/24 via 192.168.1.11 dev eth0\n";
    vet_with(arguments(to_neighbour, &node("b", "192.168.1.11"))).assert_quiet();
    // Nothing says that these lead to pods.
    for routes in [to_neighbour, &HOST_GW.replace(".1.11", ".1.1"), &HOST_GW.replace("10.244.0.", "10.42.0.")] {
        assert!(message(&with(routes)).contains("10.244.1.0/24"), "{routes}");
    }
}

#[test]
fn a_span_reserves_all_between_its_ends() {
    for span in ["10.128.0.0 - 10.255.255.255", "- 10.128.0.0-10.255.255.255"] {
        assert!(message(&with(span)).ends_with("10.128.0.0/9"), "{span}");
    }
    assert!(message(&with("10.243.255.250 - 10.244.0.2")).ends_with("10.244.0.0/31 and 10.244.0.2/32"));
    with("10.200.0.1 - 10.243.255.255").assert_quiet();
}

#[test]
fn a_route_through_a_vpn_leads_to_no_node() {
    for device in ["tun0", "wg0", "corp"] {
        let routes = format!("{HOST_GW}10.244.7.0/24 via 10.8.0.1 dev {device}\n");
        assert!(message(&with(&routes)).ends_with(&format!("overlaps reserved network 10.244.7.0/24 ({device})")));
    }
    with(&format!("{HOST_GW}10.244.7.0/24 via 192.168.56.12 dev enp0s8\n")).assert_quiet();
}
