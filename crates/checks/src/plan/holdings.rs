//! Whose each address and range of a plan is, which decides whether it follows a range that moves.

use super::{AddressRole, Assumed, Located, Plan, Range, RangeList, Rank, Role};
use netvet_base::net::{Cidr, Interval};
use netvet_base::source::Place;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Pods,
    Services,
    /// Nodes, load balancers and the networks that they sit in.
    Machines,
    /// Someone who is no part of the cluster.
    Others,
}

pub struct Holding<'p> {
    pub holder: Holder,
    pub interval: Interval,
    pub place: &'p Place,
    pub default: Option<&'p Assumed>,
}

impl Holding<'_> {
    pub fn lies_in(&self, range: Cidr) -> bool {
        range.contains(self.interval.first) && range.contains(self.interval.last)
    }
}

impl Role {
    pub fn holder(self) -> Option<Holder> {
        match self {
            Role::Pods | Role::CniPool | Role::NodePool | Role::NodeBlock => Some(Holder::Pods),
            Role::CniNetwork | Role::LocalTraffic | Role::NativeRouting => Some(Holder::Pods),
            Role::IdlePool | Role::PodSubnet => Some(Holder::Pods),
            Role::CniServices => Some(Holder::Services),
            Role::Nodes | Role::Link | Role::NodeFilter => Some(Holder::Machines),
            Role::Reserved => Some(Holder::Others),
            other => other.is_services().then_some(Holder::Services),
        }
    }
}

impl Plan<'_> {
    /// What is left out is judged by its value alone, as text that no format reads is.
    pub fn holdings(&self) -> Vec<Holding<'_>> {
        let mut holdings = self.held_ranges();
        // A cloud's cluster may take a range by its name, which no list then has.
        let is_held = |range: &&Range| holdings.iter().any(|holding| holding.place.is_same(&range.place));
        let by_name: Vec<&Range> =
            self.pod_ranges().iter().chain(self.service_ranges()).filter(|range| !is_held(range)).collect();
        holdings.extend(by_name.into_iter().filter_map(|range| Some(of_range(range.role.holder()?, range))));
        holdings.extend(self.held_addresses());
        let blocks = self.nodes.iter().flat_map(|node| &node.pod_ranges);
        holdings.extend(blocks.map(|(block, place)| written(Holder::Pods, block.interval(), place)));
        let pools = self.load_balancer_pools.iter();
        holdings.extend(pools.map(|pool| written(Holder::Machines, pool.interval, &pool.place)));
        holdings.extend(
            self.attachments.iter().map(|attachment| written(Holder::Machines, attachment.interval, &attachment.place)),
        );
        holdings.extend(self.held_networks());
        holdings
    }

    fn held_ranges(&self) -> Vec<Holding<'_>> {
        let listed = self.lists.iter().filter(|list| !self.is_idle_default(list)).flat_map(|list| &list.ranges);
        let pooled = self.pools.iter().flat_map(|pool| &pool.ranges);
        let all = listed.chain(pooled).chain(self.ranges.iter().copied()).chain(self.site);
        all.filter_map(|range| Some(of_range(range.role.holder()?, range))).collect()
    }

    /// A default that a written value overrides. Each machine falls back on its own.
    fn is_idle_default(&self, list: &RangeList) -> bool {
        let winner = if list.role == Role::Pods { &self.pods } else { &self.services };
        list.ranges.iter().all(|range| range.default.is_some())
            && winner.as_ref().is_some_and(|winner| winner.rank > Rank::Default)
            && !self.is_of_machine(&list.place)
    }

    fn held_addresses(&self) -> Vec<Holding<'_>> {
        let pinned = self.service_objects.iter().flat_map(|service| &service.cluster_ips);
        let dns = [AddressRole::KubeletDns, AddressRole::DnsService].map(|role| self.addresses_of(role));
        let outside = self.outside_addresses().into_iter().map(|(at, _)| at);
        let of_machines = outside.chain(self.load_balancers.iter().flat_map(|service| &service.pinned));
        let of_services = pinned.chain(dns.into_iter().flatten()).map(|at| of_address(Holder::Services, at));
        of_services.chain(of_machines.map(|at| of_address(Holder::Machines, at))).collect()
    }

    /// A network or a subnet that is itself a pod or service range is theirs.
    fn held_networks(&self) -> Vec<Holding<'_>> {
        let is_in_use = |place: &Place| self.in_use.iter().any(|range| range.place.is_same(place));
        let networks = self.networks.iter().flat_map(|network| &network.ranges);
        let members = self.contained.iter().map(|member| written(Holder::Machines, member.interval, &member.place));
        let all = networks.map(|range| of_range(Holder::Machines, range)).chain(members);
        all.filter(|holding| !is_in_use(holding.place)).collect()
    }

    /// Whether each network that must hold the range at `place` would hold it at `to`.
    pub fn stays_contained(&self, place: &Place, to: Cidr) -> bool {
        self.contained.iter().filter(|member| member.place.is_same(place)).all(|member| {
            let networks = self.networks.iter().filter(|network| network.key == member.network);
            networks.flat_map(|network| &network.ranges).any(|range| range.cidr.covers(to))
        })
    }
}

fn written(holder: Holder, interval: Interval, place: &Place) -> Holding<'_> {
    Holding { holder, interval, place, default: None }
}

fn of_range(holder: Holder, range: &Range) -> Holding<'_> {
    Holding { default: range.default.as_deref(), ..written(holder, range.cidr.interval(), &range.place) }
}

fn of_address(holder: Holder, at: &Located) -> Holding<'_> {
    written(holder, Interval::single(at.value), &at.place)
}
