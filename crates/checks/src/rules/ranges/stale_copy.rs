use crate::rules::prelude::*;
use crate::rules::shared::machines::Machines;
use netvet_base::net::{Cidr, IntervalSet, space};

pub static STALE_COPY: Rule = Rule {
    id: "stale-copy",
    severity: Severity::Warning,
    summary: "An application's copy of a range or of a node's address does not fit the cluster.",
    explanation: "Trusted proxies, a VPN's bypass list, a mesh's networks, scraped addresses and policies repeat what \
        is set elsewhere, and nothing compares them. A list that may be meant for other networks is reported only \
        if it holds an installer's default range in place of the cluster's, or only the start of the cluster's.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.60.0.0/16
---
apiVersion: v1
kind: Pod
spec:
  containers:
    - env: [{ name: TRUSTED_PROXIES, value: 10.42.0.0/16 }]
",
        repair: ("10.42", "10.60"),
    },
};

/// A longer prefix at the start of a range is one node's block, or a few chosen addresses.
const LONGEST_WHOLE_RANGE: u8 = 20;

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.copies.is_empty() {
        return;
    }
    let (machines, ranges) = (Machines::of(plan), ranges_in_use(plan));
    let listed = plan.nodes.iter().filter(|node| node.origin != Origin::Setting);
    let known_nodes = if listed.clone().any(|node| node.addresses.is_empty()) { 0 } else { listed.count() };
    for copy in &plan.copies {
        match copy.duty {
            // Fewer nodes than entries are only some of the cluster's.
            Duty::NamesNodes if known_nodes < copy.entries.len() => {}
            Duty::NamesNodes => names_nodes(plan, copy, &machines, findings),
            Duty::CoversNodes => covers_nodes(plan, copy, findings),
            Duty::LiesInServices => lies_in_services(plan, copy, findings),
            Duty::AvoidsCluster => avoids(copy, &ranges, findings),
            _ => covers(plan, copy, &ranges, &machines, findings),
        }
        if copy.duty == Duty::Selects {
            selects_no_node(plan, copy, &machines, findings);
        }
    }
}

/// A CNI's pools stand for the pod range.
fn ranges_in_use<'p>(plan: &'p Plan<'_>) -> Vec<&'p Range> {
    let mut ranges: Vec<&Range> = plan.ranges_of(Role::CniPool).chain(plan.ranges_of(Role::PodSubnet)).collect();
    if ranges.is_empty() && !plan.profile.ipam.is(Ipam::Cni) {
        ranges.extend(plan.known_pods().into_iter().flat_map(|list| &list.ranges));
    }
    ranges.extend(plan.known_services().into_iter().flat_map(|list| &list.ranges));
    ranges
}

fn covers(plan: &Plan<'_>, copy: &Copied, ranges: &[&Range], machines: &Machines<'_>, findings: &mut Findings) {
    let covered = IntervalSet::new(&copy.entries.iter().map(|(cidr, _)| cidr.interval()).collect::<Vec<_>>());
    let is_foreign = |cidr: Cidr| {
        machines.within(cidr.interval()).is_none()
            && !ranges.iter().copied().chain(&plan.in_use).chain(plan.site).any(|range| range.cidr.overlaps(cidr))
    };
    let is_wide = |cidr: Cidr| cidr.prefix() <= LONGEST_WHOLE_RANGE && space::is_private(cidr.first());
    let trusts_only_strangers = plan.nodes.iter().any(|node| !node.addresses.is_empty())
        && copy.entries.iter().all(|&(cidr, _)| cidr.first().is_loopback() || (is_wide(cidr) && is_foreign(cidr)));
    let is_usual = |cidr: Cidr, range: &Range| {
        let is_of_services = range.role.is_services();
        let has_own = || copy.entries.iter().any(|(other, _)| range.cidr.overlaps(*other));
        USUAL_RANGES.contains(&(cidr, is_of_services)) || (is_of_services && is_usual_service(cidr) && !has_own())
    };
    let stands_for = |cidr: Cidr, range: &Range| match copy.duty {
        _ if cidr.family() != range.family() => false,
        Duty::CoversCluster => true,
        Duty::CoversPods | Duty::Admits | Duty::Trusts if range.role.is_services() => false,
        Duty::CoversPods => true,
        Duty::Trusts if trusts_only_strangers && is_wide(cidr) => true,
        _ if cidr.first() == range.cidr.first() => cidr.prefix() <= LONGEST_WHOLE_RANGE && range.default.is_none(),
        _ => is_usual(cidr, range) && is_foreign(cidr),
    };
    let mut missed = ranges.iter().filter(|range| !covered.covers(range.cidr.interval())).filter_map(|&range| {
        copy.entries.iter().find(|(cidr, _)| stands_for(*cidr, range)).map(|entry| (entry, range))
    });
    let Some(((cidr, place), first)) = missed.next() else { return };
    let missed: Vec<&Range> = [first].into_iter().chain(missed.map(|(_, range)| range)).collect();
    let message = match cidr.host_bits() {
        0 => format!("`{}` has {}, which is outside {first}", copy.key, cidr.first()),
        _ => format!("`{}` has {cidr}, and does not cover {}", copy.key, joined(&missed, " or ")),
    };
    let finding = findings.add(&STALE_COPY, place, message);
    for range in missed {
        point_at(finding, range);
    }
}

fn avoids(copy: &Copied, ranges: &[&Range], findings: &mut Findings) {
    for (cidr, place) in &copy.entries {
        if let Some(range) = ranges.iter().find(|range| range.cidr.overlaps(*cidr) && range.default.is_none()) {
            point_at(findings.add(&STALE_COPY, place, format!("`{}` has {cidr}, in {range}", copy.key)), range);
        }
    }
}

fn names_nodes(plan: &Plan<'_>, copy: &Copied, machines: &Machines<'_>, findings: &mut Findings) {
    let mut strays = copy.entries.iter().filter(|(cidr, _)| machines.within(cidr.interval()).is_none());
    let Some((cidr, place)) = strays.next() else { return };
    let finding =
        findings.add(&STALE_COPY, place, format!("`{}` has {}, which is no node's address", copy.key, cidr.first()));
    also(finding, strays.map(|(_, place)| place).filter(|other| other.span != place.span), "nor is this");
    also(finding, plan.nodes.iter().filter_map(|node| Some(&node.addresses.first()?.place)), "a node");
}

/// A node may have further addresses, so only a list that holds none of any node's is wrong.
fn covers_nodes(plan: &Plan<'_>, copy: &Copied, findings: &mut Findings) {
    let nodes = || plan.nodes.iter().flat_map(|node| &node.addresses);
    let is_covered = |node: &Located| copy.entries.iter().any(|(cidr, _)| cidr.contains(node.value));
    if let Some(((cidr, place), node)) = copy.entries.first().zip(nodes().next()).filter(|_| !nodes().any(is_covered)) {
        let message = format!("`{}` has {cidr}, and covers no node's address", copy.key);
        findings.add(&STALE_COPY, place, message).related(&node.place, "a node");
    }
}

fn lies_in_services(plan: &Plan<'_>, copy: &Copied, findings: &mut Findings) {
    let is_routable = |cidr: &Cidr| cidr.host_bits() == 0 && space::unusable_for_node(cidr.first()).is_none();
    for (cidr, place) in copy.entries.iter().filter(|(cidr, _)| is_routable(cidr)) {
        if let Some(range) = plan.service_range_missed_by(cidr.first()) {
            let message = format!("`{}` has {}, which is outside {range}", copy.key, cidr.first());
            point_at(findings.add(&STALE_COPY, place, message), range);
        }
    }
}

fn selects_no_node(plan: &Plan<'_>, copy: &Copied, machines: &Machines<'_>, findings: &mut Findings) {
    let Some(cni) = plan.profile.policies_reach_nodes.place_of(false) else { return };
    let single = copy.entries.iter().filter(|(cidr, _)| cidr.host_bits() == 0);
    let mut nodes = single.filter_map(|(cidr, place)| Some((place, machines.within(cidr.interval())?)));
    if let Some((place, (node, noun))) = nodes.find(|(_, (_, noun))| *noun == "node address") {
        let message = format!("{} is a {noun}, which Cilium matches with no range in a policy", node.value);
        findings
            .add(&STALE_COPY, place, message)
            .related(&node.place, "the node")
            .related(cni, "no `policyCIDRMatchMode` is set here")
            .help("Allow the entity `kube-apiserver` or `remote-node`, or set `policyCIDRMatchMode: nodes`.");
    }
}
