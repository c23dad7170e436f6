//! The cluster's domain, its DNS Service, and the cache on each node.

use super::cluster::{BY, Cluster};
use crate::formats::prelude::*;
use netvet_base::net::IpAddr;
use std::net::Ipv4Addr;

const DEFAULT_CACHE: IpAddr = IpAddr::V4(Ipv4Addr::new(169, 254, 20, 10));

pub fn read(cluster: &Cluster<'_>, cx: &mut Reader<'_>) {
    let (spec, dns) = (cluster.spec, cluster.spec.get("kubeDNS"));
    cx.plan.domain_or_usual(spec.get("clusterDNSDomain"));
    cx.plan.written_domain(spec.get("kubelet.clusterDomain").text(), Rank::Repeated);
    let server = cx.address_in(dns.get("serverIP"), BY);
    cx.plan.address(AddressRole::DnsService, server);
    cx.addresses_in(dns.get("upstreamNameservers"), BY);
    for (_, servers) in dns.get("stubDomains").entries() {
        cx.addresses_in(servers, BY);
    }

    let (is_cached, local) = (dns.get("nodeLocalDNS.enabled").is_on(), dns.get("nodeLocalDNS.localIP"));
    let cache = cx.address_in(local, if is_cached { BY } else { Validator::DROPPED });
    let default = (local.is_left_out() && cluster.family == Some(Family::V4)).then_some(DEFAULT_CACHE);
    // Without iptables rules, the cache cannot take over the Service's address.
    let is_bypassed = spec.get("kubeProxy.proxyMode").str() == "ipvs" || cluster.cni.get("cilium").is_set();
    let wanted = cache.as_ref().map(|cache| cache.value).or(default).filter(|_| is_cached && is_bypassed);
    cx.plan.address(AddressRole::NodeLocalDns, cache);
    for kubelet in ["kubelet", "masterKubelet", "controlPlaneKubelet"] {
        let server = cx.address_in(spec.get(kubelet).get("clusterDNS"), Validator::DROPPED);
        match server.as_ref().zip(wanted).filter(|(server, wanted)| server.value != *wanted) {
            Some((server, wanted)) => {
                let message = format!("with Cilium or IPVS, pods must ask the cache at {wanted}");
                cx.refuse(BY, &CLUSTER_DNS, &server.place, message).replace(&wanted.to_string(), false);
            }
            None => cx.plan.address(AddressRole::KubeletDns, server),
        }
    }
}
