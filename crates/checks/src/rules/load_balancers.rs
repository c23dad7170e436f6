//! Load-balancer pools that hold addresses which are in use for something else.

use super::prelude::*;
use netvet_base::net::{Interval, IntervalIndex, endpoint, grammar, overlapping_pairs};

/// A pool of this size is a LAN as a whole, with or without its ends, and no stretch that is set aside in one.
const WHOLE_LAN: i64 = 250;

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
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
            (Some(held), _) => Some(holds_machine(pool, held, &demand, findings)),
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

/// The addresses that machines answer for, each with what it is.
pub struct Machines<'p> {
    addresses: Vec<(&'p Located, &'static str)>,
    index: IntervalIndex,
}

impl<'p> Machines<'p> {
    pub fn of(plan: &Plan<'p>) -> Machines<'p> {
        // A live node lists the virtual addresses that it holds for now after its own.
        let own = |&node: &&'p Node| {
            let is_first = |at: &&Located| {
                let first = node.addresses.iter().find(|first| first.value.is_ipv4() == at.value.is_ipv4());
                first.is_some_and(|first| first.value == at.value)
            };
            node.addresses.iter().filter(move |at| node.origin != Origin::Object || is_first(at)).collect::<Vec<_>>()
        };
        let mut addresses: Vec<_> = plan.nodes.iter().flat_map(own).map(|at| (at, "node address")).collect();
        for address in &plan.addresses {
            match address.role {
                AddressRole::Api => addresses.push((&address.at, "node address")),
                role if role.is_vip() => addresses.push((&address.at, "virtual IP")),
                _ => {}
            }
        }
        let index = index_of_addresses(addresses.iter().map(|(at, _)| *at));
        Machines { addresses, index }
    }

    pub fn within(&self, interval: Interval) -> Option<(&'p Located, &'static str)> {
        self.index.find(interval).map(|at| self.addresses[at])
    }
}

fn index_of_addresses<'p>(addresses: impl Iterator<Item = &'p Located>) -> IntervalIndex {
    IntervalIndex::new(addresses.map(|at| Interval::single(at.value)).collect())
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
    let located = |own: &&Endpoint| {
        Some(Located { value: grammar::lenient(endpoint::host(&own.value))?, place: own.place.clone()? })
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

pub fn is_whole_lan(pool: &LoadBalancerPool) -> bool {
    pool.interval.size().holds(WHOLE_LAN)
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
