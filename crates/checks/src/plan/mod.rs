//! One cluster's facts, linked: which value counts, and which ranges are really in use.

mod claims;
pub mod cloud;
mod difference;
mod facts;
mod grouping;
mod holdings;
mod lan;
mod links;
mod load_balancers;
mod needs;
mod networks;
mod nodes;
mod profile;
mod ranges;
mod register;
mod site;
mod sizes;
mod statement;

pub use claims::*;
pub use difference::{Difference, differences};
pub use facts::*;
pub use grouping::{Basis, Chosen, Dilemma, Group, Grouping, Layout, Member, Reason, Territory, group};
pub use holdings::{Holder, Holding};
pub use lan::*;
pub use links::*;
pub use load_balancers::*;
pub use needs::*;
pub use networks::*;
pub use profile::*;
pub use ranges::*;
pub use register::{Registered, Usage, kept_cluster_ips};
pub use site::Allotments;
pub use sizes::{MOST_IPV6_BLOCK_BITS, prefix_fault, private_fault, size_fault};
pub use statement::{Bundle, Handle, Part, Statement};

use cloud::Infrastructure;
use netvet_base::finding::{Component, Minor};
use netvet_base::net::{Cidr, Family, IntervalIndex, IntervalSet, IpAddr, space};
use netvet_base::source::Place;
use std::cell::OnceCell;
use std::collections::HashSet;

/// The oldest and newest releases whose behaviour netvet knows.
pub const OLDEST: Minor = 25;
pub const NEWEST: Minor = 37;
/// The release of a cluster that names none. The newest refuses files that most clusters still run on.
pub const USUAL_VERSION: Minor = 36;

/// The minor number of `1.34`, `v1.34.3+k3s1` and the like.
pub fn minor_of(version: &str) -> Option<Minor> {
    let rest = version.strip_prefix('v').unwrap_or(version).strip_prefix("1.")?;
    rest.split(['.', '-', '+']).next()?.parse().ok().filter(|&minor| minor < Minor::MAX)
}

#[derive(Default)]
pub struct Plan<'f> {
    pub name: String,
    pub version: Minor,
    pub profile: Profile<'f>,
    /// The lists that count, with their node blocks. `None` if no document says.
    pub pods: Option<RangeList>,
    pub services: Option<RangeList>,
    /// Every range that pods or services get addresses from, without those that only repeat part of another.
    pub in_use: Vec<Range>,
    /// Every statement of a list, the ones that lost included.
    pub lists: Vec<&'f RangeList>,
    pub ranges: Vec<&'f Range>,
    pub addresses: Vec<&'f Address>,
    pub masks: Vec<&'f NodeMask>,
    pub amounts: Vec<&'f Amount>,
    pub pod_limits: Vec<&'f PodLimit>,
    pub block_checks: Vec<&'f BlockCheck>,
    pub networks: Vec<&'f Network>,
    pub contained: Vec<&'f Contained>,
    pub domains: Vec<&'f Domain>,
    pub endpoints: Vec<&'f Endpoint>,
    pub nodes: Vec<&'f Node>,
    pub service_objects: Vec<&'f Service>,
    pub pools: Vec<&'f Pool>,
    pub load_balancer_pools: Vec<&'f LoadBalancerPool>,
    pub volumes: Vec<&'f Volume>,
    pub load_balancers: Vec<&'f LoadBalancer>,
    pub aggregations: Vec<&'f Aggregation>,
    pub attachments: Vec<&'f Attachment>,
    pub lan: Lan<'f>,
    pub infrastructure: Infrastructure<'f>,
    pub meshes: Vec<&'f Mesh>,
    pub proxies: Vec<&'f Proxy>,
    pub needs: Vec<&'f Need>,
    pub claims: Vec<&'f Claim>,
    pub requests: Vec<&'f Request>,
    pub copies: Vec<&'f Copied>,
    /// The statements that each configure one machine, in order.
    machines: Vec<usize>,
    /// The networks of the `reserved` option. They have no place.
    pub site: &'f [Range],
    pub allotments: Option<&'f Allotments>,
    extra_services: Vec<&'f Range>,

    taken: OnceCell<IntervalSet>,
}

impl<'f> Plan<'f> {
    pub fn link(statements: &[&'f Statement], site: &'f [Range], version: Option<Minor>) -> Plan<'f> {
        Plan::link_with(statements, site, version, &cloud::Borrowed::default())
    }

    pub fn link_with(
        statements: &[&'f Statement],
        site: &'f [Range],
        version: Option<Minor>,
        borrowed: &cloud::Borrowed<'f>,
    ) -> Plan<'f> {
        let mut plan = Plan { site, ..Plan::default() };
        let mut named: Option<(Minor, Rank)> = None;
        let mut last_resort = None;
        let mut of_clouds = Vec::new();
        for fact in statements.iter().flat_map(|statement| &statement.facts) {
            match fact {
                Fact::List(list) => plan.lists.push(list),
                Fact::Range(range) => plan.ranges.push(range),
                Fact::LastResort(range) => last_resort = Some(range),
                Fact::Address(address) => plan.addresses.push(address),
                Fact::NodeMask(mask) => plan.masks.push(mask),
                Fact::Amount(amount) => plan.amounts.push(amount),
                Fact::Setting(setting, rank, place) => plan.profile.offer(*setting, *rank, place),
                Fact::Version(minor, rank) if named.is_none_or(|(_, best)| *rank > best) => {
                    named = Some((*minor, *rank))
                }
                Fact::Version(..) => {}
                Fact::PodLimit(limit) => plan.pod_limits.push(limit),
                Fact::BlockCheck(check) => plan.block_checks.push(check),
                Fact::Network(network) => plan.networks.push(network),
                Fact::Contained(member) => plan.contained.push(member),
                Fact::Domain(domain) => plan.domains.push(domain),
                Fact::Endpoint(endpoint) => plan.endpoints.push(endpoint),
                Fact::Node(node) => plan.nodes.push(node),
                Fact::Service(service) => plan.service_objects.push(service),
                Fact::Pool(pool) => plan.pools.push(pool),
                Fact::LoadBalancerPool(pool) => plan.load_balancer_pools.push(pool),
                Fact::Volume(volume) => plan.volumes.push(volume),
                Fact::LoadBalancer(service) => plan.load_balancers.push(service),
                Fact::Aggregation(aggregation) => plan.aggregations.push(aggregation),
                Fact::Attachment(attachment) => plan.attachments.push(attachment),
                Fact::Lan(fact) => plan.lan.add(fact),
                Fact::Cloud(fact) => of_clouds.push(&**fact),
                Fact::Mesh(mesh) => plan.meshes.push(mesh),
                Fact::Proxy(proxy) => plan.proxies.push(proxy),
                Fact::Need(need) => plan.needs.push(need),
                Fact::Claim(claim) => plan.claims.push(claim),
                Fact::Request(request) => plan.requests.push(request),
                Fact::Copied(copy) => plan.copies.push(copy),
            }
        }
        let of_machines = statements.iter().filter(|statement| statement.part == Part::DeclaresPerNode);
        plan.machines = of_machines.map(|statement| statement.index).collect();
        plan.name =
            statements.iter().find(|statement| !statement.name.is_empty()).map_or("", |named| &named.name).into();
        plan.version = version.or(named.map(|(minor, _)| minor.clamp(OLDEST, NEWEST))).unwrap_or(USUAL_VERSION);
        plan.infrastructure = Infrastructure::link(&of_clouds, borrowed);
        plan.ranges.extend(plan.infrastructure.node_networks());
        plan.services = plan.list_that_counts(Role::Services);
        plan.pods = plan.list_that_counts(Role::Pods).map(|mut pods| {
            for range in &mut pods.ranges {
                range.block = range.block.take().or_else(|| plan.block(range.family()));
            }
            pods
        });
        let has_no_range = plan.pods.as_ref().is_some_and(|pods| pods.complete && pods.ranges.is_empty());
        if has_no_range && plan.ranges_of(Role::CniPool).next().is_none() {
            plan.ranges.extend(last_resort);
        }
        plan.extra_services = plan.ranges_of(Role::ExtraServices).collect();
        plan.in_use = plan.ranges_in_use();
        plan
    }

    fn list_that_counts(&self, role: Role) -> Option<RangeList> {
        self.winner(role).cloned().or_else(|| self.infrastructure.named_list(role))
    }

    /// The first list of the highest rank.
    fn winner(&self, role: Role) -> Option<&'f RangeList> {
        self.lists.iter().copied().filter(|list| list.role == role).rev().max_by_key(|list| list.rank)
    }

    fn block(&self, family: Family) -> Option<Block> {
        if !self.profile.cuts_pod_range() {
            return None;
        }
        let masks = self.masks.iter().filter(|mask| mask.family.is_none_or(|masked| masked == family));
        let mask = masks.max_by_key(|mask| mask.rank)?;
        let allocator = (mask.rank > Rank::Guess).then_some(Component::ControllerManager);
        Some(Block { prefix: mask.prefix?, rank: mask.rank, place: mask.place.clone(), allocator, has_bitmap: true })
    }

    fn ranges_in_use(&self) -> Vec<Range> {
        let has_cni_pool = self.ranges_of(Role::CniPool).next().is_some();
        let is_unused = has_cni_pool && !self.profile.relies_on_kube_proxy();
        let pods = if is_unused { &[] } else { self.pod_ranges() };
        let pod_index = index_of(pods);
        let is_repeat = |range: &Range| match range.role {
            Role::CniPool | Role::NodePool | Role::PodSubnet => {
                pod_index.find(range.cidr.interval()).is_some_and(|at| pods[at].cidr.covers(range.cidr))
            }
            Role::CniNetwork => self.pods.as_ref().is_some_and(|pods| pods.of_family(range.family()).is_some()),
            Role::ExtraServices => false,
            _ => true,
        };
        let others = self.ranges.iter().copied().chain(self.pools.iter().flat_map(|pool| &pool.ranges));
        let mut in_use = [pods, self.service_ranges()].concat();
        in_use.extend(others.filter(|range| !is_repeat(range)).cloned());
        in_use
    }

    pub fn pod_ranges(&self) -> &[Range] {
        self.pods.as_ref().map_or(&[], |list| &list.ranges)
    }

    pub fn service_ranges(&self) -> &[Range] {
        self.services.as_ref().map_or(&[], |list| &list.ranges)
    }

    /// The pod list, if all of it is known and there is one.
    pub fn known_pods(&self) -> Option<&RangeList> {
        self.pods.as_ref().filter(|list| list.complete && !list.ranges.is_empty())
    }

    pub fn known_services(&self) -> Option<&RangeList> {
        self.services.as_ref().filter(|list| list.complete && !list.ranges.is_empty())
    }

    pub fn ranges_of(&self, role: Role) -> impl Iterator<Item = &'f Range> + '_ {
        self.ranges.iter().copied().filter(move |range| range.role == role)
    }

    pub fn addresses_of(&self, role: AddressRole) -> Vec<&'f Located> {
        self.addresses.iter().filter(|address| address.role == role).map(|address| &address.at).collect()
    }

    /// Every address that must stay reachable from pods, with what it is and whose.
    pub fn outside_addresses(&self) -> Vec<(&'f Located, Option<&'f Node>)> {
        let of_nodes =
            self.nodes.iter().flat_map(|&node| node.addresses.iter().map(move |address| (address, Some(node))));
        let others = self.addresses.iter().filter(|address| address.role.is_outside());
        of_nodes.chain(others.map(|address| (&address.at, None))).collect()
    }

    /// Whether the place is in a document that configures one machine of several.
    pub fn is_of_machine(&self, place: &Place) -> bool {
        place.object.statement.is_some_and(|statement| self.machines.binary_search(&statement).is_ok())
    }

    /// Where no pod range is in sight, the blocks that nodes hold stand for it.
    pub fn blocks_in_place_of_pods(&self) -> Vec<Range> {
        let is_hidden =
            self.in_use.iter().all(|range| range.role.is_services()) && self.uses_node_blocks() != Some(false);
        if !is_hidden {
            return Vec::new();
        }
        let held = self.nodes.iter().flat_map(|node| &node.pod_ranges);
        held.map(|(cidr, place)| Range::new(Role::NodeBlock, *cidr, place.clone())).collect()
    }

    /// Under some CNIs, pods are meant to live among the nodes.
    pub fn must_avoid_nodes(&self, range: &Range) -> bool {
        !self.profile.ranges_are_in_network.is(true)
            && (range.role.is_services() || !self.profile.pods_share_node_network.is(true))
    }

    /// The range to point at, if no Service can be given this address.
    pub fn service_range_missed_by(&self, address: IpAddr) -> Option<&Range> {
        if self.profile.is_unknown(Unknown::ServiceRanges) {
            return None;
        }
        let list = self.known_services()?;
        let all = || list.ranges.iter().chain(self.extra_services.iter().copied());
        let is_end = |cidr: Cidr| address == cidr.first() || (address.is_ipv4() && address == cidr.last());
        if all().any(|range| range.cidr.contains(address) && !is_end(range.cidr)) {
            return None;
        }
        all().find(|range| range.cidr.contains(address)).or(list.of_family(Family::of(address))).or(list.ranges.first())
    }

    /// Whether pods take their addresses from node blocks; `None` if no CNI is in sight.
    pub fn uses_node_blocks(&self) -> Option<bool> {
        match self.profile.ipam.get() {
            Some(ipam) => Some(ipam == Ipam::NodeBlocks),
            None => (!self.profile.needs_node_blocks.is_empty()).then_some(true),
        }
    }

    /// The least number of nodes that the documents speak of.
    pub fn node_count(&self) -> i64 {
        let amounts = |quantity| self.amounts.iter().filter(move |amount| amount.quantity == quantity).map(|a| a.value);
        // One machine may have several files, so only different addresses prove different machines.
        let of_files = self.nodes.iter().filter(|node| node.origin == Origin::File);
        let with_files: HashSet<IpAddr> = of_files.filter_map(|node| Some(node.addresses.first()?.value)).collect();
        let joining: i64 = amounts(Quantity::JoiningNodes).sum();
        let counts = [
            amounts(Quantity::Nodes).sum(),
            self.node_objects().len() as i64,
            self.hosts().len() as i64,
            with_files.len() as i64,
            if joining > 0 { joining + 1 } else { 0 },
        ];
        amounts(Quantity::NodesAtLeast).chain(counts).max().unwrap_or(0)
    }

    /// A private range of the same size that touches nothing in this plan: the next one up, if there is one.
    pub fn free_like(&self, range: Cidr) -> Option<Cidr> {
        let taken = self.taken.get_or_init(|| {
            let ranges = self.in_use.iter().chain(self.site).chain(self.ranges.iter().copied());
            let mut intervals: Vec<_> = ranges.map(|range| range.cidr.interval()).collect();
            intervals.push(space::DOCKER_BRIDGE.interval());
            let of_clouds = self.infrastructure.networks.iter().flat_map(|network| network.routed());
            intervals.extend(of_clouds.map(|range| range.cidr.interval()));
            intervals.extend(self.load_balancer_pools.iter().map(|pool| pool.interval));
            intervals
                .extend(self.outside_addresses().iter().map(|(at, _)| netvet_base::net::Interval::single(at.value)));
            IntervalSet::new(&intervals)
        });
        let nearby = space::FOR_CLUSTERS.iter().filter(|space| space.family() == range.family() && space.covers(range));
        let nearby = nearby.filter_map(|&space| taken.first_free(space, range.prefix(), range.first())).next();
        let free = nearby.or_else(|| space::free_range(taken, range.family(), range.prefix()));
        // Some installers take private ranges only, so shared space is offered only to a range that is in it.
        free.filter(|&free| !space::SHARED.covers(free) || space::SHARED.covers(range))
    }
}

pub fn index_of<'r>(ranges: impl IntoIterator<Item = &'r Range>) -> IntervalIndex {
    IntervalIndex::new(ranges.into_iter().map(|range| range.cidr.interval()).collect())
}
