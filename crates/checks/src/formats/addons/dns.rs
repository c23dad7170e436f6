//! The values of the CoreDNS and NodeLocal DNS charts.

use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| is_core_dns(doc) || is_node_local(doc), read };

fn is_core_dns(doc: &Doc<'_>) -> bool {
    doc.is_untyped_with(&["service.clusterIP", "service.clusterIPs"])
        && (doc.has_any(&["isClusterService", "k8sAppLabelOverride"])
            || doc.get("service.name").str() == "kube-dns"
            || doc.path.contains("coredns"))
}

fn is_node_local(doc: &Doc<'_>) -> bool {
    doc.is_untyped_with(&["config.localDns", "config.localDnsIp"])
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    if is_core_dns(doc) { read_core_dns(doc.root, cx) } else { read_node_local(doc.root, cx) }
}

pub fn read_core_dns(values: Field<'_>, cx: &mut Reader<'_>) {
    // RKE2's chart runs the cache too.
    if values.get("nodelocal.enabled").is_on() {
        let address = cx.address_in(values.get("nodelocal.ip_address"), Validator::UNCHECKED);
        cx.plan.address(AddressRole::NodeLocalDns, address);
    }
    let (single, list) = (values.get("service.clusterIP"), values.get("service.clusterIPs"));
    let texts = if list.items().is_empty() { single.each() } else { list.items() };
    let texts = texts.into_iter().filter_map(Field::text).filter(|text| !matches!(text.as_str(), "" | "None"));
    let cluster_ips = cx.addresses(texts.collect(), Validator::SERVICE);
    if cluster_ips.is_empty() {
        return;
    }
    let name = values.get("service.name").or(values.get("fullnameOverride")).text();
    let name = name.filter(|name| !name.is_empty()).map_or("coredns", Text::as_str);
    cx.plan.state(Fact::Service(Service {
        name: format!("kube-system/{name}"),
        cluster_ips,
        first_ip_again: (!list.items().is_empty() && !single.is_blank()).then(|| single.place()),
        families: Vec::new(),
        requires_dual_stack: None,
        // A second CoreDNS often serves the LAN.
        is_dns: !values.get("isClusterService").is_off() && values.get("serviceType").str() != "LoadBalancer",
    }));
}

pub fn read_node_local(values: Field<'_>, cx: &mut Reader<'_>) {
    let listening = values.get("config.localDns").or(values.get("config.localDnsIp")).text();
    let parts = listening.filter(|text| !text.is_empty()).map_or(Vec::new(), |text| text.parts(b','));
    let listening = cx.addresses(parts, Validator::UNCHECKED);
    cx.plan.addresses(AddressRole::NodeLocalDns, listening);
    // The cache catches the lookups that pods send to this address, so it must be the one that they are given.
    let intercepted = cx.address_in(values.get("config.dnsServer"), Validator::UNCHECKED);
    cx.plan.address(AddressRole::KubeletDns, intercepted);
}
