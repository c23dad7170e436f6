//! Every range and address of a plan that a map could draw.

use netvet_base::finding::Draft;
use netvet_base::net::{Interval, IpAddr, endpoint, grammar};
use netvet_base::source::Place;
use netvet_checks::plan::{AddressRole, Holder, Located, Plan, Range, Role};
use serde::Serialize;
use std::borrow::Cow;
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum RangeRole {
    Pods,
    Services,
    Nodes,
    LoadBalancer,
    Reserved,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Range,
    /// With its role.
    Address(&'static str),
    Network,
    /// Worth drawing only when it is at fault.
    Detail,
}

pub struct Subject<'p> {
    pub kind: Kind,
    pub role: RangeRole,
    /// Of an address, the name of its node, if any.
    pub label: Cow<'p, str>,
    pub interval: Interval,
    pub place: &'p Place,
    pub range: Option<&'p Range>,
}

/// A file, and the bytes in it.
pub type Spot = (usize, usize, usize);

pub fn spot(place: &Place) -> Spot {
    (place.object.file, place.span.start, place.span.end)
}

impl<'p> Subject<'p> {
    fn new(kind: Kind, role: RangeRole, label: impl Into<Cow<'p, str>>, interval: Interval, place: &'p Place) -> Self {
        Subject { kind, role, label: label.into(), interval, place, range: None }
    }

    fn of_range(kind: Kind, label: impl Into<Cow<'p, str>>, range: &'p Range) -> Self {
        let role = match range.role.holder() {
            Some(Holder::Services) => RangeRole::Services,
            Some(Holder::Machines) => RangeRole::Nodes,
            Some(Holder::Others) => RangeRole::Reserved,
            Some(Holder::Pods) | None => RangeRole::Pods,
        };
        Subject { range: Some(range), ..Subject::new(kind, role, label, range.cidr.interval(), &range.place) }
    }

    fn of_address(kind: Kind, role: RangeRole, label: impl Into<Cow<'p, str>>, at: &'p Located) -> Self {
        Subject::new(kind, role, label, Interval::single(at.value), &at.place)
    }

    pub fn is_default(&self) -> bool {
        self.range.is_some_and(|range| range.default.is_some())
    }

    pub fn is_machine(&self) -> bool {
        matches!(self.kind, Kind::Address("node" | "endpoint"))
    }

    pub fn key(&self) -> (Spot, IpAddr, IpAddr) {
        (spot(self.place), self.interval.first, self.interval.last)
    }
}

/// The ranges come first. A network or a detail that repeats an earlier subject is left out.
pub fn subjects<'p>(plan: &'p Plan<'_>, drafts: &[&'p Draft]) -> Vec<Subject<'p>> {
    let mut subjects = ranges(plan);
    subjects.extend(addresses(plan));
    let mut seen: HashSet<_> = subjects.iter().map(Subject::key).collect();
    let further = networks(plan).into_iter().chain(further_ranges(plan)).chain(further_addresses(plan));
    subjects.extend(further.chain(parties(drafts)).filter(|subject| seen.insert(subject.key())));
    subjects
}

fn ranges<'p>(plan: &'p Plan<'_>) -> Vec<Subject<'p>> {
    const DETAILS: [Role; 6] =
        [Role::LocalTraffic, Role::NativeRouting, Role::Link, Role::NodeFilter, Role::IdlePool, Role::CniServices];
    let labelled = |range: &'p Range| {
        let label = range.label.as_deref().unwrap_or(range.role.name());
        Subject::of_range(Kind::Range, label, range)
    };
    let others = plan.ranges.iter().copied().filter(|range| !DETAILS.contains(&range.role));
    let mut ranges: Vec<_> =
        plan.pod_ranges().iter().chain(plan.service_ranges()).chain(others).map(labelled).collect();
    for pool in &plan.pools {
        ranges.extend(pool.ranges.iter().map(|range| Subject::of_range(Kind::Range, pool.name.as_str(), range)));
    }
    for pool in &plan.load_balancer_pools {
        ranges.push(Subject::new(
            Kind::Range,
            RangeRole::LoadBalancer,
            "load-balancer pool",
            pool.interval,
            &pool.place,
        ));
    }
    for network in plan.site_networks() {
        ranges.push(labelled(network));
    }
    ranges
}

fn addresses<'p>(plan: &'p Plan<'_>) -> Vec<Subject<'p>> {
    let mut addresses = Vec::new();
    for (at, node) in plan.outside_addresses() {
        let (role, name) = node.map_or(("endpoint", ""), |node| ("node", node.name.as_str()));
        addresses.push(Subject::of_address(Kind::Address(role), RangeRole::Nodes, name, at));
    }
    for at in [AddressRole::DnsService, AddressRole::KubeletDns].into_iter().flat_map(|role| plan.addresses_of(role)) {
        addresses.push(Subject::of_address(Kind::Address("dns"), RangeRole::Services, "", at));
    }
    addresses
}

fn networks<'p>(plan: &'p Plan<'_>) -> Vec<Subject<'p>> {
    let (mut subjects, home) = (Vec::new(), plan.infrastructure.home.as_ref());
    for (index, network) in plan.infrastructure.networks.iter().enumerate() {
        let kind = if home.is_none_or(|home| home.network == index) { Kind::Network } else { Kind::Detail };
        let subnets = network.subnets.iter().flat_map(|subnet| subnet.all_ranges());
        for range in network.blocks.iter().chain(&network.added_ranges).copied().chain(subnets) {
            subjects.push(Subject::of_range(kind, described(range), range));
        }
        for interface in &network.interfaces {
            subjects.push(Subject::of_address(
                Kind::Detail,
                RangeRole::Nodes,
                interface.label.as_str(),
                &interface.address,
            ));
        }
    }
    for network in &plan.networks {
        subjects.extend(network.ranges.iter().map(|range| Subject::of_range(Kind::Network, network.noun, range)));
    }
    for member in &plan.contained {
        let kind = if member.interval.first == member.interval.last { Kind::Detail } else { Kind::Network };
        let noun = member.name.rsplit_once(' ').map_or("subnet", |(noun, _value)| noun);
        subjects.push(Subject::new(kind, RangeRole::Nodes, noun, member.interval, &member.place));
    }
    subjects
}

fn described(range: &Range) -> String {
    range.label.as_ref().map_or(range.noun().into(), |label| format!("{} {label}", range.noun()))
}

fn further_ranges<'p>(plan: &'p Plan<'_>) -> Vec<Subject<'p>> {
    let copies = plan.lists.iter().flat_map(|list| &list.ranges).chain(plan.ranges.iter().copied());
    let mut subjects: Vec<_> = copies.map(|range| Subject::of_range(Kind::Detail, range.noun(), range)).collect();
    for node in &plan.nodes {
        for (block, place) in &node.pod_ranges {
            let label = format!("node block of {}", node.name);
            subjects.push(Subject::new(Kind::Detail, RangeRole::Pods, label, block.interval(), place));
        }
    }
    for attachment in &plan.attachments {
        subjects.push(Subject::new(
            Kind::Detail,
            RangeRole::Pods,
            "attached network",
            attachment.interval,
            &attachment.place,
        ));
    }
    subjects
}

fn further_addresses<'p>(plan: &'p Plan<'_>) -> Vec<Subject<'p>> {
    let mut subjects = Vec::new();
    for service in &plan.service_objects {
        for at in &service.cluster_ips {
            subjects.push(Subject::of_address(
                Kind::Detail,
                RangeRole::Services,
                format!("Service {}", service.name),
                at,
            ));
        }
    }
    for service in &plan.load_balancers {
        for at in service.pinned.iter().chain(&service.assigned) {
            let label = format!("load balancer {}", service.name);
            subjects.push(Subject::of_address(Kind::Detail, RangeRole::LoadBalancer, label, at));
        }
    }
    for at in plan.addresses_of(AddressRole::NodeLocalDns) {
        subjects.push(Subject::of_address(Kind::Detail, RangeRole::Services, "node-local DNS", at));
    }
    for listed in &plan.endpoints {
        if let Some((address, place)) = grammar::lenient(endpoint::host(&listed.value)).zip(listed.place.as_ref()) {
            subjects.push(Subject::new(Kind::Detail, RangeRole::Nodes, "endpoint", Interval::single(address), place));
        }
    }
    subjects
}

/// What findings are about and no plan holds, such as a policy's filter.
fn parties<'p>(drafts: &[&'p Draft]) -> impl Iterator<Item = Subject<'p>> {
    let parties = drafts.iter().flat_map(|draft| &draft.parties);
    parties.map(|party| Subject::new(Kind::Detail, RangeRole::Reserved, "other range", party.interval, &party.place))
}
