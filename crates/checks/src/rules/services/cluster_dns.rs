use crate::rules::prelude::*;
use netvet_base::net::{Interval, IntervalIndex, IpAddr, space};

pub static CLUSTER_DNS: Rule = Rule {
    id: "cluster-dns",
    severity: Severity::Warning,
    summary: "The cluster DNS address is outside the service range, or is not the DNS Service's.",
    explanation: "Pods send every lookup to this address. Being inside the service range is not enough: it must be \
        the DNS Service's cluster IP. A cache on each node, usually at a link-local address, is fine.",
    example: Example::Text {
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
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let chosen = plan.addresses_of(AddressRole::DnsService);
    let outside = |address: &Located| plan.service_range_missed_by(address.value);
    for (address, range) in chosen.iter().filter_map(|address| Some((address, outside(address)?))) {
        let finding =
            findings.add(&CLUSTER_DNS, &address.place, format!("cluster DNS {} is outside {range}", address.value));
        // An installer lets the two ends of the range pass, though no Service gets them.
        let refuser =
            if range.cidr.contains(address.value) { None } else { plan.profile.enforcer(Check::DnsInServices) };
        point_at(finding.severity(Severity::Error).rejected_by(refuser), range);
        if let Some(meant) = derived(plan, range) {
            finding.replace(&meant.to_string(), false);
        }
    }

    let servers = plan.addresses_of(AddressRole::KubeletDns);
    if servers.is_empty() {
        return where_kubelets_look(plan, &chosen, findings);
    }
    let dns_services =
        plan.service_objects.iter().filter(|service| service.is_dns).flat_map(|service| &service.cluster_ips);
    let known = dns_services.chain(chosen.iter().copied()).next();
    let expected = known.map(|known| known.value).or_else(|| derived(plan, plan.known_services()?.ranges.first()?));
    let mut served: Vec<IpAddr> =
        plan.service_objects.iter().flat_map(|service| &service.cluster_ips).map(|at| at.value).collect();
    served.extend(chosen.iter().chain(&plan.addresses_of(AddressRole::NodeLocalDns)).map(|at| at.value));
    served.extend(plan.outside_addresses().iter().map(|(at, _)| at.value));
    if known.is_none() {
        served.extend(plan.service_ranges().iter().filter_map(|range| derived(plan, range)));
    }
    let served = IntervalIndex::new(served.into_iter().map(Interval::single).collect());
    // A cache on each node listens outside the service range on purpose.
    let is_served =
        |server: &Located| served.holding(server.value).is_some() || space::unusable_for_node(server.value).is_some();

    // A list with one good server may name others as a fallback.
    for list in servers.chunk_by(|a, b| a.place.object.statement == b.place.object.statement) {
        if list.iter().any(|server| is_served(server)) {
            warn_unless_derived(plan, list, findings);
            continue;
        }
        let server = list[0];
        let finding = match (outside(server), expected) {
            (Some(range), _) => point_at(
                findings.add(&CLUSTER_DNS, &server.place, format!("cluster DNS {} is outside {range}", server.value)),
                range,
            ),
            (None, Some(expected)) => findings.add(
                &CLUSTER_DNS,
                &server.place,
                format!("cluster DNS is {}, but the DNS Service's address is {expected}", server.value),
            ),
            (None, None) => continue,
        };
        match (known, plan.service_ranges().first()) {
            (Some(known), _) => {
                finding.related(&known.place, "the DNS Service");
            }
            (None, Some(range)) if finding.related.is_empty() => {
                point_at(finding, range);
            }
            _ => {}
        }
        if let Some(expected) = expected {
            finding.replace(&expected.to_string(), false);
        }
    }
}

/// Kubelets that are told no address use the installer's, whatever the user's DNS Service is given.
fn where_kubelets_look(plan: &Plan<'_>, chosen: &[&Located], findings: &mut Findings) {
    let Some(range) = plan.known_services().map(|services| &services.ranges[0]) else { return };
    let Some(expected) = chosen.first().map(|at| at.value).or_else(|| derived(plan, range)) else { return };
    let mut held = plan.service_objects.iter().flat_map(|service| &service.cluster_ips);
    if held.any(|at| at.value == expected) || !plan.addresses_of(AddressRole::NodeLocalDns).is_empty() {
        return;
    }
    let replacement = plan.service_objects.iter().find(|service| service.name == "kube-system/kube-dns");
    // An address outside the range has its finding already.
    if let Some(actual) = replacement.and_then(|service| service.cluster_ips.first())
        && range.cidr.contains(actual.value)
    {
        let message = format!("the DNS Service is at {}, but pods are sent to {expected}", actual.value);
        let finding = findings.add(&CLUSTER_DNS, &actual.place, message);
        match chosen.first() {
            Some(setting) => finding.related(&setting.place, "the cluster DNS"),
            None => point_at(finding, range),
        };
        finding.replace(&expected.to_string(), false);
    }
}

/// The address that the installer gives to the DNS Service.
fn derived(plan: &Plan<'_>, range: &Range) -> Option<IpAddr> {
    range.cidr.nth(plan.profile.dns_offset.get()?)
}

/// An installer that is given the kubelet's settings in its own file may expect just that address.
fn warn_unless_derived(plan: &Plan<'_>, servers: &[&Located], findings: &mut Findings) {
    let first = servers[0];
    if let Some(installer) = plan.profile.warner(Check::DnsAtOffset)
        && let Some(services) = plan.known_services()
        && services.place.object.file == first.place.object.file
        && let Some(usual) = derived(plan, &services.ranges[0])
        && (servers.len() > 1 || first.value != usual)
    {
        let message = format!("{} will warn that this is not {usual} alone", installer.name());
        findings.add(&CLUSTER_DNS, &first.place, message).severity(Severity::Note);
    }
}
