//! The address at which pods look for the cluster's DNS.

use super::prelude::*;
use crate::net::{Interval, IntervalIndex, IpAddr, space};

pub static RULE: Rule = Rule {
    id: "cluster-dns",
    severity: Severity::Warning,
    summary: "The cluster DNS address is outside the service range, or is not the DNS Service's.",
    explanation: "Pods send every lookup to this address. Being inside the service range is not enough: it must be \
        the DNS Service's cluster IP. A cache on each node, usually at a link-local address, is fine.",
    bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  serviceSubnet: 10.200.0.0/16
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
clusterDNS: [10.96.0.10]
",
    repair: ("10.96.0.10", "10.200.0.10"),
};

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let chosen = plan.addresses_of(AddressRole::DnsService);
    let outside = |address: &Located| plan.service_range_missed_by(address.value);
    for (address, range) in chosen.iter().filter_map(|address| Some((address, outside(address)?))) {
        let finding = findings.add(&RULE, &address.place, format!("cluster DNS {} is outside {range}", address.value));
        point_at(finding.severity(Severity::Error).rejected_by(plan.refuser(Check::DnsInServices)), range);
        derived(plan, range).map(|meant| finding.replace(&meant.to_string(), false));
    }

    let servers = plan.addresses_of(AddressRole::KubeletDns);
    if servers.is_empty() {
        return;
    }
    let dns_services =
        plan.service_objects.iter().filter(|service| service.is_dns).flat_map(|service| &service.cluster_ips);
    let known = dns_services.chain(chosen.iter().copied()).next();
    let expected = known.map(|known| known.value).or_else(|| derived(plan, plan.known_services()?.ranges.first()?));
    let mut served: Vec<IpAddr> =
        plan.service_objects.iter().flat_map(|service| &service.cluster_ips).map(|at| at.value).collect_vec();
    served.extend(chosen.iter().chain(&plan.addresses_of(AddressRole::NodeLocalDns)).map(|at| at.value));
    served.extend(plan.outside_addresses().iter().map(|(at, _)| at.value));
    served.extend(plan.service_ranges().iter().filter(|_| known.is_none()).filter_map(|range| derived(plan, range)));
    let served = IntervalIndex::new(served.into_iter().map(Interval::single).collect_vec());
    // A cache on each node listens outside the service range on purpose.
    let is_served =
        |server: &Located| served.holding(server.value).is_some() || space::unusable_for_node(server.value).is_some();

    // A list with one good server may name others as a fallback.
    for list in servers.chunk_by(|a, b| a.place.object.statement == b.place.object.statement) {
        if list.iter().any(|server| is_served(server)) {
            let usual = plan
                .known_services()
                .filter(|own| plan.has(Trait::Kubeadm) && own.place.object.file == list[0].place.object.file);
            if let Some(usual) = usual
                .and_then(|own| derived(plan, &own.ranges[0]))
                .filter(|&usual| list.len() > 1 || list[0].value != usual)
            {
                findings
                    .add(&RULE, &list[0].place, format!("kubeadm will warn that this is not {usual} alone"))
                    .severity(Severity::Note);
            }
            continue;
        }
        let server = list[0];
        let finding = match (outside(server), expected) {
            (Some(range), _) => point_at(
                findings.add(&RULE, &server.place, format!("cluster DNS {} is outside {range}", server.value)),
                range,
            ),
            (None, Some(expected)) => findings.add(
                &RULE,
                &server.place,
                format!("cluster DNS is {}, but the DNS Service's address is {expected}", server.value),
            ),
            (None, None) => continue,
        };
        match (known, plan.service_ranges().first()) {
            (Some(known), _) => _ = finding.related(&known.place, "the DNS Service"),
            (None, Some(range)) if finding.related.is_empty() => _ = point_at(finding, range),
            _ => {}
        }
        expected.map(|expected| finding.replace(&expected.to_string(), false));
    }
}

/// The address that the installer gives to the DNS Service.
pub fn derived(plan: &Plan<'_>, range: &Range) -> Option<IpAddr> {
    plan.traits()
        .iter()
        .find_map(|&(kind, _)| if let Trait::DnsOffset(offset) = kind { range.cidr.nth(offset) } else { None })
}
