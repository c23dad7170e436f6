//! kind's `Cluster`.

use super::kubeadm;
use crate::formats::components::{Flags, controller_manager, kubelet};
use crate::formats::prelude::*;
use netvet_base::net::IpAddr;
use std::collections::{BTreeMap, HashMap};

pub const FORMAT: Format = Format { recognises: |doc| doc.is("kind.x-k8s.io", "Cluster"), read };

const BY: Validator = Validator::go(Component::Kind);

const KEYS: &[Section] = &[
    Section::open("", &["networking"]),
    Section::closed(
        "networking",
        &[
            "ipFamily",
            "podSubnet",
            "serviceSubnet",
            "apiServerAddress",
            "apiServerPort",
            "disableDefaultCNI",
            "kubeProxyMode",
            "dnsSearch",
        ],
    ),
];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (networking, nodes) = (doc.get("networking"), doc.get("nodes").items());
    cx.declare(Part::Declares, doc.get("name").str());
    cx.statement.is_throwaway = true;
    keys::check(doc.root, KEYS, BY, cx);
    cx.plan.set(doc.root, kubeadm::PROFILE);
    cx.plan.amount(Quantity::Nodes, Some(nodes.len().max(1) as i64), doc.get("nodes").place());
    if let Some(node) = nodes.first() {
        cx.plan.version(node.get("image").str(), Rank::Declared);
    }
    if networking.get("disableDefaultCNI").is_off() || networking.get("disableDefaultCNI").is_left_out() {
        cx.plan.set_default(networking, &[Setting::Ipam(Ipam::NodeBlocks)]);
    }
    if cx.choice(networking.get("kubeProxyMode"), &["iptables", "ipvs", "nftables", "none"], BY) == Some("none") {
        cx.plan.set(networking, &[Setting::RunsKubeProxy(false)]);
    }
    cx.address_in(networking.get("apiServerAddress"), Validator::UNCHECKED);
    cx.port(networking.get("apiServerPort"), -1, BY);
    for node in &nodes {
        port_mappings(node.get("extraPortMappings"), cx);
    }

    let patched = read_patches(&[&[doc.root][..], &nodes].concat(), cx);
    if !patched.contains("node-cidr") {
        cx.plan.usual_masks(&networking.place(), Rank::Default);
    }
    let field = networking.get("ipFamily");
    let stack = cx.choice(field, &["ipv4", "ipv6", "dual"], BY).or(field.is_left_out().then_some("ipv4"));
    for (path, role, v4, v6) in [
        ("networking.podSubnet", Role::Pods, Cidr::v4(10, 244, 0, 16), Cidr::v6(0xfd00, 0x10, 0x244, 56)),
        ("networking.serviceSubnet", Role::Services, Cidr::v4(10, 96, 0, 16), Cidr::v6(0xfd00, 0x10, 0x96, 112)),
    ] {
        let mut list = cx.comma_ranges_in(doc.get(path), role, BY);
        require::one_per_family(&mut list, BY, cx);
        let defaults = match stack {
            Some("ipv4") => vec![v4],
            Some("ipv6") => vec![v6],
            _ => vec![v4, v6],
        };
        if let Some(stray) =
            list.ranges.iter().find(|range| defaults.iter().all(|default| default.family() != range.family()))
        {
            let message =
                format!("{} is {}, which `ipFamily: {}` leaves out", stray.cidr, stray.family(), stack.unwrap_or(""));
            cx.refuse(BY, &WRONG_FAMILY, &stray.place, message).related(&field.place(), "the family");
            list.complete = false;
        }
        if role == Role::Services {
            for range in list.ranges.iter() {
                kubeadm::check_service_size(range, Validator::lenient(Component::Kubeadm), cx);
            }
        }
        if !patched.contains("Subnet") && (stack.is_some() || !list.ranges.is_empty()) {
            cx.plan.list_or(list, Key::new(Component::Kind, doc.root, path), &defaults);
        }
    }
}

fn port_mappings(mappings: Field<'_>, cx: &mut Reader<'_>) {
    // For each port and protocol, the addresses that have it. `None` stands for all.
    let mut bound: HashMap<_, BTreeMap<Option<IpAddr>, Place>> = HashMap::new();
    for mapping in mappings.items() {
        let (host_port, listen) = (mapping.get("hostPort"), mapping.get("listenAddress"));
        cx.port(mapping.get("containerPort"), -1, BY);
        cx.port(host_port, -1, BY);
        // kind passes over a mapping whose port is picked at random.
        let Some(port) = host_port.int().filter(|&port| port > 0) else {
            cx.address_in(listen, Validator::UNCHECKED);
            continue;
        };
        let address = cx.address_in(listen, BY).map(|address| address.value);
        if address.is_none() && !listen.is_left_out() {
            continue;
        }
        let address = address.filter(|address| !address.is_unspecified());
        let taken = bound.entry((port, mapping.get("protocol").str().to_ascii_uppercase())).or_default();
        let same = if address.is_some() { taken.get(&address).or(taken.get(&None)) } else { taken.values().next() };
        if let Some(first) = same {
            cx.reject(BY, &CONFLICTING_FIELDS, host_port, &format!("port {port} is mapped twice at one address"))
                .related(first, "first mapped here");
        }
        taken.insert(address, host_port.place());
    }
}

/// Reads the flags and kubelet settings in kubeadm patches. Returns what else they may change, as their text.
fn read_patches(owners: &[Field<'_>], cx: &mut Reader<'_>) -> String {
    let mut unread = String::new();
    for owner in owners {
        for patch in owner.get("kubeadmConfigPatches").items() {
            unread += if patch.str().contains("Subnet") { "Subnet" } else { "" };
            cx.embedded(patch, &mut |config, cx| match config.get("kind").str() {
                "ClusterConfiguration" => {
                    controller_manager::read_flags(&Flags::from_field(config.get("controllerManager.extraArgs")), cx)
                }
                "KubeletConfiguration" => kubelet::read_config(config, cx),
                _ => {}
            });
        }
        for entry in owner.get("kubeadmConfigPatchesJSON6902").items().iter() {
            unread += entry.get("patch").str();
        }
    }
    unread
}
