use crate::rules::prelude::*;
use crate::rules::shared::machines::{Machines, index_of_addresses, is_whole_lan};
use netvet_base::net::{Interval, IntervalIndex, endpoint, grammar, overlapping_pairs};

pub static LOAD_BALANCER_OVERLAP: Rule = Rule {
    id: "load-balancer-overlap",
    severity: Severity::Error,
    summary: "A load-balancer pool holds a node's address, or overlaps a pod range, a service range or another \
        pool.",
    explanation: "A Service that is given a node's address, or the API's virtual IP, takes it off the network. A \
        layer-2 pool inside the nodes' subnet is normal, so only exact addresses are compared. A pool that is the \
        whole LAN is a note while every Service in sight is pinned to a free address.",
    example: Example::Text {
        bad: "\
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
spec:
  addresses: [192.168.10.20-192.168.10.29]
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  addresses:
    - { type: InternalIP, address: 192.168.10.21 }
",
        repair: ("10.21", "10.11"),
    },
};

pub(super) fn check(plan: &Plan<'_>, findings: &mut Findings) {
    let pools = &plan.load_balancer_pools;
    if pools.is_empty() {
        return;
    }
    let machines = Machines::of(plan);
    let demand = Demand::of(plan, &machines);
    let ranges: Vec<&Range> = plan.in_use.iter().filter(|range| plan.must_avoid_nodes(range)).collect();
    let range_index = index_of(ranges.iter().copied());
    let endpoints = unserved_endpoints(plan);
    let endpoint_index = index_of_addresses(endpoints.iter());
    for pool in pools {
        let severity = match (machines.within(pool.interval), endpoint_index.find(pool.interval)) {
            (Some(held), _) => Some(holds_machine(pool, held, &machines, &demand, findings)),
            // A pool of one address is there for the Service that serves it, which may be out of sight.
            (None, Some(at))
                if pool.interval.first != pool.interval.last && pool.assigns_unasked && !is_whole_lan(pool) =>
            {
                Some(holds_endpoint(pool, &endpoints[at], findings))
            }
            (None, _) => None,
        };
        if severity.is_none_or(|severity| severity == Severity::Note)
            && let Some(range) = range_index.find(pool.interval).map(|at| ranges[at])
        {
            let message = format!("load-balancer pool {} overlaps {range}", pool.interval);
            let finding = findings.add(&LOAD_BALANCER_OVERLAP, &pool.place, message);
            point_at(finding, range).between(pool.party(), range.party());
            for other in
                ranges.iter().filter(|other| other.cidr != range.cidr && other.cidr.interval().overlaps(pool.interval))
            {
                point_at(finding, other).between(pool.party(), other.party());
            }
            // A CNI's default pool is vast, and the values that narrow it may be out of sight.
            if range.role == Role::CniPool && range.default.is_some() {
                finding.severity(Severity::Warning);
            }
        }
    }
    for (later, earlier) in overlapping_pairs(pools.iter().map(|pool| pool.interval).collect()) {
        two_pools(pools[later], pools[earlier], findings);
    }
}

/// What the Services in sight take from the pools.
struct Demand<'p> {
    pinned: IntervalIndex,
    /// The pinned and assigned addresses that a machine has.
    of_machines: IntervalIndex,
    unpinned: Option<&'p LoadBalancer>,
}

impl<'p> Demand<'p> {
    fn of(plan: &Plan<'p>, machines: &Machines<'_>) -> Demand<'p> {
        let services = || plan.load_balancers.iter().copied();
        let taken = services().flat_map(|service| service.pinned.iter().chain(&service.assigned));
        Demand {
            pinned: index_of_addresses(services().flat_map(|service| &service.pinned)),
            of_machines: index_of_addresses(taken.filter(|at| machines.within(Interval::single(at.value)).is_some())),
            unpinned: services().find(|service| service.is_unpinned),
        }
    }
}

fn holds_machine(
    pool: &LoadBalancerPool,
    (held, noun): (&Located, &str),
    machines: &Machines<'_>,
    demand: &Demand<'_>,
    findings: &mut Findings,
) -> Severity {
    let is_lan = is_whole_lan(pool);
    let is_pinned_in = demand.pinned.find(pool.interval).is_some();
    let is_taken = demand.of_machines.find(pool.interval).is_some();
    let severity = if pool.interval.first == pool.interval.last {
        // On a lone machine, this is how a Service is put on the machine's own address.
        Severity::Warning
    } else if is_taken {
        // The Service that takes it has a finding of its own.
        if is_lan { Severity::Note } else { Severity::Error }
    } else if is_lan && (!pool.assigns_unasked || (is_pinned_in && demand.unpinned.is_none())) {
        Severity::Note
    } else if !pool.assigns_unasked || (is_lan && is_pinned_in) {
        Severity::Warning
    } else {
        Severity::Error
    };
    let message = format!("load-balancer pool {} holds {noun} {}", pool.interval, held.value);
    let finding = findings.add(&LOAD_BALANCER_OVERLAP, &pool.place, message).severity(severity);
    finding.related(&held.place, &format!("the {noun}")).between(pool.party(), held.party());
    let others: Vec<&Located> = machines.all_within(pool.interval).filter(|other| other.value != held.value).collect();
    for other in &others {
        finding.between(pool.party(), other.party());
    }
    also(finding, others.iter().map(|other| &other.place), "also in the pool");
    if severity == Severity::Note {
        finding.help("Pin every Service to a free address: one that is not pinned may be given a machine's.");
    } else if let Some(service) = demand.unpinned.filter(|_| is_lan && pool.assigns_unasked) {
        finding.related(&service.place, "this Service is not pinned, and may be given it");
    }
    severity
}

/// The addresses at which the cluster is reached, but for those that a Service of its own is meant to have.
fn unserved_endpoints(plan: &Plan<'_>) -> Vec<Located> {
    let taken = plan.load_balancers.iter().flat_map(|service| service.pinned.iter().chain(&service.assigned));
    let taken = index_of_addresses(taken);
    let located = |written: &&Endpoint| {
        Some(Located { value: grammar::lenient(endpoint::host(&written.value))?, place: written.place.clone()? })
    };
    plan.endpoints.iter().filter_map(located).filter(|at| taken.holding(at.value).is_none()).collect()
}

fn holds_endpoint(pool: &LoadBalancerPool, endpoint: &Located, findings: &mut Findings) -> Severity {
    let message =
        format!("load-balancer pool {} holds {}, at which the cluster is reached", pool.interval, endpoint.value);
    let finding = findings.add(&LOAD_BALANCER_OVERLAP, &pool.place, message);
    finding
        .severity(Severity::Warning)
        .related(&endpoint.place, "the endpoint")
        .between(pool.party(), endpoint.party())
        .severity
}

fn two_pools(pool: &LoadBalancerPool, other: &LoadBalancerPool, findings: &mut Findings) {
    // An installer's setting and the object that is made of it are one pool.
    let are_copies = pool.interval == other.interval
        && pool.place.object.statement != other.place.object.statement
        && (pool.name.is_none() || other.name.is_none() || pool.name == other.name);
    let may_share = pool.owner != other.owner || grants_any_address(pool.owner);
    if are_copies || may_share || pool.place.is_other_version_of(&other.place) {
        return;
    }
    let message = format!("load-balancer pool {} overlaps pool {}", pool.interval, other.interval);
    findings
        .add(&LOAD_BALANCER_OVERLAP, &pool.place, message)
        .between(pool.party(), other.party())
        .related(&other.place, "the other pool")
        .rejected_by(pool.refuses_overlap.then_some(pool.owner));
}
