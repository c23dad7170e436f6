//! talhelper's `talconfig.yaml`. The resolver makes the machines that it lists, with their patches.

use super::{cluster, filters};
use crate::formats::installers::kubeadm::DEFAULT_SERVICES;
use crate::formats::prelude::*;
use netvet_base::net::{grammar, name};
use netvet_deploy::talos;

pub const FORMAT: Format = Format { recognises: |doc| talos::is_talconfig(doc.root), read };

const BY: Validator = Validator::go(Component::Talhelper);

const KEYS: &[Section] = &[Section::open("", &["clusterPodNets", "clusterSvcNets", "endpoint"])];

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    // Variables declare no cluster and imply no default.
    if !talos::is_talenv(doc.path) {
        read_cluster(doc, cx);
    }
    check_nodes(doc, cx);
}

fn read_cluster(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let name = doc.get("clusterName").str();
    cx.declare(Part::DeclaresPerNode, name);
    cluster::state_profile(doc.root, cx);
    cluster::read_endpoint(doc.get("endpoint"), name, BY, cx);
    cx.plan.version(doc.get("kubernetesVersion").str(), Rank::Declared);
    cluster::check_domain(doc.get("domain"), BY, cx);
    cx.plan.domain_or_usual(doc.get("domain"));

    // talhelper passes over a key that it does not know.
    let no_key_is_lost = keys::check(doc.root, KEYS, Validator::DROPPED, cx);
    for (key, role, default) in
        [("clusterPodNets", Role::Pods, cluster::DEFAULT_PODS), ("clusterSvcNets", Role::Services, DEFAULT_SERVICES)]
    {
        let mut list = cx.listed_ranges(doc.get(key), role, BY);
        require::one_per_family(&mut list, Validator::UNCHECKED, cx);
        list.complete &= no_key_is_lost || !list.ranges.is_empty();
        cx.plan.list_or(list, Key::list(Component::Talos, doc.root, key), &[default]);
    }
}

fn check_nodes(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    for node in doc.get("nodes").items().into_iter().chain([doc.get("controlPlane"), doc.get("worker")]) {
        cx.addresses_in(node.get("nameservers"), BY);
        for rule in node.get("ingressFirewall.rules").items() {
            filters::firewall_rule(rule, cx);
        }
        let hosts = cx.word(node.get("ipAddress"), BY).map_or(Vec::new(), |text| text.parts(b','));
        for host in hosts.into_iter().map(Text::trimmed) {
            check_host(host, cx);
        }
    }
}

fn check_host(host: Text<'_>, cx: &mut Reader<'_>) {
    if !name::is_loose_dns_name(&host) {
        cx.address(host, BY);
    } else if host.split('.').all(|label| grammar::digits(label, 10).is_some()) {
        // talhelper takes `10.0.0.300` for a name.
        cx.address(host, Validator::UNCHECKED);
    }
}
