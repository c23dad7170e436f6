use crate::rules::prelude::*;
use crate::rules::shared::machines::is_whole_lan;
use netvet_base::net::{Interval, IntervalIndex, IpAddr, overlapping_pairs, space};
use std::collections::HashSet;

pub static SHARED_LAN: Rule = Rule {
    id: "shared-lan",
    severity: Severity::Warning,
    summary: "Two clusters on one LAN use the same address on it.",
    explanation: "Pools, pinned addresses, virtual IPs and machines' pools are compared. Two clusters are taken to \
        share a LAN if their machines have different addresses in one /24. With the same ones, they are two sites.",
    example: Example::Files {
        bad: &[
            (
                "east.yaml",
                "\
version: v1alpha1
cluster: {clusterName: east, controlPlane: {endpoint: 'https://10.0.0.11:6443'}}
machine: {network: {interfaces: [{interface: eth0, addresses: [10.0.0.11/24]}]}}
",
            ),
            (
                "west.yaml",
                "\
version: v1alpha1
cluster: {clusterName: west, controlPlane: {endpoint: 'https://10.0.0.21:6443'}}
machine: {network: {interfaces: [{interface: eth0, addresses: [10.0.0.21/24], vip: {ip: 10.0.0.11}}]}}
",
            ),
        ],
        repair: ("ip: 10.0.0.11", "ip: 10.0.0.20"),
    },
};

const POOL: &str = "load-balancer pool";
/// It is meant for pinned addresses, so it is held only against a stretch that another cluster has set aside.
const WHOLE_LAN: &str = "LAN-wide pool";

/// What one cluster has on its machines' networks.
struct Tenant<'p> {
    /// The nodes' addresses, or for want of any, the endpoint's.
    machines: HashSet<IpAddr>,
    uses: Vec<Use<'p>>,
}

struct Use<'p> {
    noun: &'static str,
    interval: Interval,
    place: &'p Place,
}

impl<'p> Tenant<'p> {
    fn of(plan: &Plan<'p>) -> Tenant<'p> {
        let mut nodes: Vec<_> = plan.nodes.iter().flat_map(|node| &node.addresses).collect();
        nodes.extend(plan.addresses_of(AddressRole::Api));
        let endpoints = plan.addresses_of(AddressRole::ApiEndpoint);
        let machines: HashSet<IpAddr> =
            if nodes.is_empty() { &endpoints } else { &nodes }.iter().map(|at| at.value).collect();
        let lans =
            IntervalIndex::new(machines.iter().filter_map(|&at| Some(space::usual_lan(at)?.interval())).collect());

        let pools = plan.load_balancer_pools.iter().filter(|pool| !is_whole_lan(pool));
        let mut uses: Vec<Use<'p>> =
            pools.map(|pool| Use { noun: POOL, interval: pool.interval, place: &pool.place }).collect();
        let of_machines = plan.lan.machine_pools.iter();
        uses.extend(of_machines.map(|pool| Use { noun: "machine pool", interval: pool.interval, place: &pool.place }));
        let pooled = IntervalIndex::new(uses.iter().map(|pool| pool.interval).collect());
        let pinned = plan.load_balancers.iter().flat_map(|service| &service.pinned).collect();
        let vips = plan.addresses_of(AddressRole::Vip);
        let mut seen = HashSet::new();
        for (noun, addresses) in
            [("node address", nodes), ("virtual IP", vips), ("endpoint", endpoints), ("Service address", pinned)]
        {
            let fresh = addresses.into_iter().filter(|at| pooled.holding(at.value).is_none() && seen.insert(at.value));
            uses.extend(fresh.map(|at| Use { noun, interval: Interval::single(at.value), place: &at.place }));
        }
        let whole = plan.load_balancer_pools.iter().filter(|pool| is_whole_lan(pool) && pool.assigns_unasked);
        uses.extend(whole.map(|pool| Use { noun: WHOLE_LAN, interval: pool.interval, place: &pool.place }));
        uses.retain(|used| space::is_private(used.interval.first) && lans.find(used.interval).is_some());
        Tenant { machines, uses }
    }
}

/// Each finding's `clusters` are positions among the plans.
pub(super) fn check(plans: &[&Plan<'_>], findings: &mut Findings) {
    let tenants: Vec<Tenant<'_>> = plans.iter().map(|plan| Tenant::of(plan)).collect();
    let uses: Vec<(usize, &Use<'_>)> =
        tenants.iter().enumerate().flat_map(|(at, tenant)| tenant.uses.iter().map(move |used| (at, used))).collect();
    for (later, earlier) in overlapping_pairs(uses.iter().map(|(_, used)| used.interval).collect()) {
        let ((second, used), (first, other)) = (uses[later], uses[earlier]);
        // One load balancer in front of both tells them apart by their ports.
        let is_one_front = used.noun == other.noun && used.noun == "endpoint";
        let nouns = [used.noun, other.noun];
        if is_one_front
            || (nouns.contains(&WHOLE_LAN) && !nouns.contains(&POOL))
            || !tenants[first].machines.is_disjoint(&tenants[second].machines)
        {
            continue;
        }
        let [ours, theirs] = [(second, used), (first, other)].map(|(at, Use { noun, interval, .. })| {
            let addresses =
                if interval.first == interval.last { interval.first.to_string() } else { interval.to_string() };
            format!("{noun} {addresses} of {}", plans[at].name)
        });
        let finding = findings.add(&SHARED_LAN, used.place, format!("{ours} meets {theirs}, on one LAN"));
        finding.related(other.place, &format!("the other {}", other.noun)).clusters = vec![first, second];
    }
}
