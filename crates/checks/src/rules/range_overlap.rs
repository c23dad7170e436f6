//! Pod, service and node ranges that share addresses.

use super::prelude::*;
use netvet_base::net::overlapping_pairs;

/// A pool is handed out from its low end. No cluster gets this many blocks in.
const OUT_OF_REACH: i64 = 4096;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let (services, pods): (Vec<&Range>, Vec<&Range>) = plan.in_use.iter().partition(|range| range.role.is_services());
    let (pod_index, service_index) = (index_of(pods.iter().copied()), index_of(services.iter().copied()));
    // Asking from both sides names every range at least once. The report drops the repeats.
    let from_pods = pods.iter().filter_map(|&pods| Some((pods, services[service_index.find(pods.cidr.interval())?])));
    let from_services =
        services.iter().filter_map(|&services| Some((pods[pod_index.find(services.cidr.interval())?], services)));
    for (pods, services) in from_pods.chain(from_services) {
        pods_and_services(plan, pods, services, findings);
    }

    let networks: Vec<&Range> = plan.ranges_of(Role::Nodes).collect();
    let index = index_of(networks.iter().copied());
    for range in plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)) {
        if let Some(network) = index.find(range.cidr.interval()) {
            let finding = overlap(&RANGE_OVERLAP, range, networks[network], findings);
            // An installer sees only its own ranges.
            let is_own = matches!(range.role, Role::Pods | Role::Services);
            let refuser = if is_own { plan.profile.enforcer(Check::NodeNetworkOverlap) } else { None };
            offer_move(finding.rejected_by(refuser), plan, &[range]);
            if range.role == Role::CniPool && range.default.is_some() {
                finding.severity(Severity::Warning);
            }
        }
    }

    let exclusive: Vec<&Range> = plan.ranges.iter().copied().filter(|range| range.exclusive.is_some()).collect();
    for (later, earlier) in overlapping_pairs(exclusive.iter().map(|range| range.cidr.interval()).collect()) {
        let (range, other) = (exclusive[later], exclusive[earlier]);
        if !range.place.is_other_version_of(&other.place) {
            overlap(&RANGE_OVERLAP, range, other, findings)
                .rejected_by(range.exclusive.and_then(|exclusive| exclusive.refuser));
        }
    }
}

fn pods_and_services(plan: &Plan<'_>, pods: &Range, services: &Range, findings: &mut Findings) {
    let is_within_pods = !services.cidr.covers(pods.cidr);
    if plan.profile.ranges_are_in_network.is(true) || (is_within_pods && plan.profile.services_may_lie_in_pods.is(true))
    {
        return;
    }
    let finding = overlap(&RANGE_OVERLAP, services, pods, findings);
    let is_withheld = services.role == Role::Services
        && plan.uses_node_blocks() != Some(false)
        && pods.owner != Some(Component::NodeIpamController)
        && !plan.profile.delegates_ranges.is(true);
    if is_within_pods && pods.role == Role::CniPool && blocks_before(pods, services.cidr.first()).holds(OUT_OF_REACH) {
        let blocks = counted(&blocks_before(pods, services.cidr.first()), "node block");
        finding.severity(Severity::Note).help(&format!("The pool reaches the service range only after {blocks}."));
        return;
    }
    offer_move(finding, plan, &[pods, services]);
    if is_within_pods && is_withheld {
        finding.severity(Severity::Warning);
    }
    finding.rejected_by(plan.profile.enforcer(if is_within_pods {
        Check::ServicesWithinPods
    } else {
        Check::PodsWithinServices
    }));
}
