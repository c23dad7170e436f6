use crate::plan::cloud::LinkedNetwork;
use crate::rules::prelude::*;
use crate::rules::shared::machines::Machines;
use crate::rules::shared::neighbours::{Neighbour, hidden_neighbours, subnet_guard};
use crate::rules::shared::siting::named_ranges;
use netvet_base::net::{Interval, IntervalIndex, IntervalSet, overlapping_pairs};
use netvet_base::order::in_key_order;
use std::collections::{HashMap, HashSet};

pub static RANGE_OVERLAP: Rule = Rule {
    id: "range-overlap",
    severity: Severity::Error,
    summary: "Ranges that must be apart overlap.",
    explanation: "Pod, service and node ranges must not share addresses, and few components check. A service range \
        wholly inside a wider pod range can work, because the controller manager keeps it out of node blocks, so \
        that is a warning unless the format forbids it.",
    example: Example::Text {
        bad: "\
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
networking:
  podSubnet: 10.100.0.0/16
  serviceSubnet: 10.96.0.0/12
",
        repair: ("10.100", "10.112"),
    },
};

/// A pool is handed out from its low end. No cluster gets this many blocks in.
const OUT_OF_REACH: i64 = 4096;

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    pods_and_services(plan, findings);
    node_networks(plan, findings);
    exclusive_ranges(plan, findings);
    cloud_networks(plan, findings);
    neighbours(plan, findings);
    secondary_ranges(plan, findings);
    node_filters(plan, findings);
    attachments(plan, findings);
}

fn pods_and_services(plan: &Plan<'_>, findings: &mut Findings) {
    let (services, pods): (Vec<&Range>, Vec<&Range>) = plan.in_use.iter().partition(|range| range.role.is_services());
    let (pod_index, service_index) = (index_of(pods.iter().copied()), index_of(services.iter().copied()));
    // Asking from both sides names every range at least once. The report drops the repeats.
    let from_pods = pods.iter().filter_map(|&pods| Some((pods, services[service_index.find(pods.cidr.interval())?])));
    let from_services =
        services.iter().filter_map(|&services| Some((pods[pod_index.find(services.cidr.interval())?], services)));
    for (pods, services) in from_pods.chain(from_services) {
        pods_over_services(plan, pods, services, findings);
    }
}

fn pods_over_services(plan: &Plan<'_>, pods: &Range, services: &Range, findings: &mut Findings) {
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
    // An installer never sees a CNI's own pool.
    let check = if is_within_pods { Check::ServicesWithinPods } else { Check::PodsWithinServices };
    finding.rejected_by(plan.profile.enforcer(check).filter(|_| pods.role != Role::CniPool));
}

fn node_networks(plan: &Plan<'_>, findings: &mut Findings) {
    let networks: Vec<&Range> = plan.ranges_of(Role::Nodes).collect();
    let index = index_of(networks.iter().copied());
    for range in plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)) {
        if let Some(network) = index.find(range.cidr.interval()) {
            let finding = overlap(&RANGE_OVERLAP, range, networks[network], findings);
            // An installer sees only its own ranges.
            let is_installers = matches!(range.role, Role::Pods | Role::Services);
            let refuser = if is_installers { plan.profile.enforcer(Check::NodeNetworkOverlap) } else { None };
            offer_move(finding.rejected_by(refuser), plan, &[range]);
            if range.role == Role::CniPool && range.default.is_some() {
                finding.severity(Severity::Warning);
            }
        }
    }
}

fn exclusive_ranges(plan: &Plan<'_>, findings: &mut Findings) {
    let exclusive: Vec<&Range> = plan.ranges.iter().copied().filter(|range| range.exclusive.is_some()).collect();
    for (later, earlier) in overlapping_pairs(exclusive.iter().map(|range| range.cidr.interval()).collect()) {
        let (range, other) = (exclusive[later], exclusive[earlier]);
        if !range.place.is_other_version_of(&other.place) {
            overlap(&RANGE_OVERLAP, range, other, findings)
                .rejected_by(range.exclusive.and_then(|exclusive| exclusive.refuser));
        }
    }
}

fn cloud_networks(plan: &Plan<'_>, findings: &mut Findings) {
    for network in &plan.infrastructure.networks {
        keep_apart(&network.blocks, network, findings);
        keep_apart(&network.allocated(), network, findings);
    }
}

/// A range that covers several others is one fault.
fn keep_apart(ranges: &[&Range], network: &LinkedNetwork<'_>, findings: &mut Findings) {
    let mut covered: HashMap<usize, Vec<usize>> = HashMap::new();
    for (later, earlier) in overlapping_pairs(ranges.iter().map(|range| range.cidr.interval()).collect()) {
        let (wider, narrower) =
            if ranges[earlier].cidr.covers(ranges[later].cidr) { (earlier, later) } else { (later, earlier) };
        covered.entry(wider).or_default().push(narrower);
    }
    for (wider, narrower) in in_key_order(covered) {
        let (range, other) = match narrower[..] {
            [only] => (wider.max(only), wider.min(only)),
            _ => (wider, narrower[0]),
        };
        let finding = overlap(&RANGE_OVERLAP, ranges[range], ranges[other], findings);
        also(finding, narrower[1..].iter().map(|&at| &ranges[at].place), "also overlapped");
        for &at in &narrower[1..] {
            finding.between(ranges[wider].party(), ranges[at].party());
        }
        finding.rejected_by(network.cloud.refuser);
    }
}

fn neighbours(plan: &Plan<'_>, findings: &mut Findings) {
    for (range, neighbour) in hidden_neighbours(plan) {
        match neighbour {
            Neighbour::Subnet(subnet) => {
                let finding = overlap(&RANGE_OVERLAP, range, subnet, findings).severity(Severity::Warning);
                offer_move(finding.rejected_by(subnet_guard(plan, range)), plan, &[range]);
            }
            Neighbour::Block(block) => {
                overlap(&RANGE_OVERLAP, range, block, findings)
                    .severity(Severity::Note)
                    .help("This works for as long as no subnet is added there. One that is blocks the next upgrade.");
            }
            Neighbour::Peer(..) => {}
        }
    }
}

/// One secondary range that is named for two roles.
fn secondary_ranges(plan: &Plan<'_>, findings: &mut Findings) {
    let Some(siting) = plan.infrastructure.siting() else { return };
    for (named, earlier) in named_ranges(siting) {
        let (Some(name), Some(other)) = (&named.name, earlier) else { continue };
        let subnet = plan.infrastructure.main_subnet();
        let known = subnet.and_then(|subnet| subnet.secondary.iter().find(|secondary| secondary.name == *name));
        let name = match known.and_then(|secondary| secondary.range.as_ref()) {
            Some(range) => format!("{} ({name})", range.cidr),
            None => name.clone(),
        };
        let message = format!("secondary range {name} is both the {} and the {}", other.role.name(), named.role.name());
        findings
            .add(&RANGE_OVERLAP, &named.place, message)
            .related(&other.place, "also named here")
            .rejected_by(siting.service);
    }
}

/// A filter for the nodes' addresses that lies wholly inside a pod or service range. A wider one is harmless.
fn node_filters(plan: &Plan<'_>, findings: &mut Findings) {
    let filters: Vec<&Range> = plan.ranges_of(Role::NodeFilter).collect();
    if filters.is_empty() {
        return;
    }
    let ranges: Vec<&Range> = plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)).collect();
    let index = index_of(ranges.iter().copied());
    let holder = |filter: &Range| index.holding(filter.cidr.first()).filter(|&at| ranges[at].cidr.covers(filter.cidr));
    let has_way_out =
        Family::BOTH.map(|family| filters.iter().any(|filter| filter.family() == family && holder(filter).is_none()));
    // A range that holds a node's address has its finding already.
    let mut reported: HashSet<usize> =
        plan.outside_addresses().iter().filter_map(|(address, _)| index.holding(address.value)).collect();
    for filter in &filters {
        let Some(range) = holder(filter).filter(|&at| reported.insert(at)).map(|at| ranges[at]) else { continue };
        let finding = overlap(&RANGE_OVERLAP, range, filter, findings);
        offer_move(finding, plan, &[range]);
        if has_way_out[filter.family() as usize] || (range.role == Role::CniPool && range.default.is_some()) {
            finding.severity(Severity::Warning);
        }
    }
}

/// A pod's further interface, with addresses that the cluster uses for something else.
fn attachments(plan: &Plan<'_>, findings: &mut Findings) {
    if plan.attachments.is_empty() {
        return;
    }
    // A CNI's default pool is vast, and little of it is ever used.
    let is_default_pool = |range: &Range| range.role == Role::CniPool && range.default.is_some();
    let ranges: Vec<&Range> =
        plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range) && !is_default_pool(range)).collect();
    let range_index = index_of(ranges.iter().copied());
    let pools = &plan.load_balancer_pools;
    let pool_index = IntervalIndex::new(pools.iter().map(|pool| pool.interval).collect());
    let machines = Machines::of(plan);
    for &Attachment { interval, ref excluded, ref place, is_on_node_link } in plan.attachments.iter().copied() {
        let handed_out: Vec<Interval> = IntervalSet::new(excluded).gaps_within(interval);
        let on_link = || handed_out.iter().copied().filter(|_| is_on_node_link);
        let (message, other, label) = if let Some(at) = handed_out.iter().find_map(|&run| range_index.find(run)) {
            (format!("overlap {}", ranges[at]), &ranges[at].place, ranges[at].role.name())
        } else if let Some((held, noun)) = on_link().find_map(|run| machines.within(run)) {
            (format!("hold {noun} {}", held.value), &held.place, noun)
        } else if let Some(at) = on_link().find_map(|run| pool_index.find(run)) {
            (format!("overlap load-balancer pool {}", pools[at].interval), &pools[at].place, "the pool")
        } else {
            continue;
        };
        findings
            .add(&RANGE_OVERLAP, place, format!("the attachment's addresses, {interval}, {message}"))
            .severity(Severity::Warning)
            .related(other, label);
    }
}
