//! How a cluster works, where that decides what is a fault. Rules read this, and never an installer's name.

use super::{Rank, StandIn};
use netvet_base::finding::{Component, Minor};
use netvet_base::source::Place;
use std::collections::HashMap;

/// One statement about how the cluster works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Ipam(Ipam),
    /// This CNI cannot start on a node that has no block.
    NeedsNodeBlocks(Component),
    BlockAllocator(BlockAllocator),
    PodRangeOrder(PodRangeOrder),
    PodsShareNodeNetwork(bool),
    Stock(Stock),
    /// The pod and service ranges are ranges of the cloud's network, and are checked as that network's.
    RangesAreInNetwork(bool),
    /// Only an installer says so. A CNI that does kube-proxy's work `Supplies` a service proxy.
    RunsKubeProxy(bool),
    /// It is given, or may be by a template.
    Supplies(StandIn),
    /// A load balancer announces whatever address a Service asks for, with no pool.
    AnnouncesAnyAddress(bool),
    /// The installer adds the pod and service ranges to a machine's `NO_PROXY`.
    ExemptsRangesFromProxy(bool),
    /// This load balancer takes each Service that names no class.
    ServesEveryService(Component, bool),
    /// A network policy that names a node's address has its effect.
    PoliciesReachNodes(bool),
    ReconcilesEndpoints(bool),
    /// The API's certificate is for the servers' own addresses and the `Certified` ones, all of which are in sight.
    ListsCertificateNames(bool),
    /// The nodes' containers are Docker's.
    RunsDocker,
    /// The DNS Service gets the address this far into the first service range.
    DnsOffset(u8),
    /// The port on which the machines serve the endpoint of this name. `None` if a template decides it.
    EndpointPort(&'static str, Option<u16>),
    /// The installer's `maxPods`, where it is not the kubelet's own default.
    UsualMaxPods(i64),
    /// The network that all nodes are in has addresses for so many.
    RoomForNodes(i64),
    ServicesMayLieInPods(bool),
    /// The installer records the pod range in the cluster, where a CNI's operator reads it.
    PublishesPodRange(bool),
    /// The ranges are passed to providers that netvet does not see: none may overlap, and their order is theirs.
    DelegatesRanges(bool),
    /// This component makes the check itself, and refuses what fails it.
    Enforces(Check, Component),
    /// This component makes the check itself, and only warns.
    WarnsOf(Check, Component),
    Unknown(Unknown),
}

/// Who hands out pod addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ipam {
    /// Each node, from its own block.
    NodeBlocks,
    /// The CNI, without regard to node blocks.
    Cni,
}

/// What a node keeps ready for pods that take addresses of its subnet, where that is not a whole interface's worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    /// A /28 at a time.
    Prefixes,
    /// As few addresses as the user says.
    Addresses,
    /// They come from other subnets, or the settings are unknown.
    Unknown,
}

/// Who hands out node blocks, where the controller manager does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockAllocator {
    /// A cloud provider or the CNI may.
    Other,
    Nobody,
}

/// The order in which the installer passes the pod ranges to the controller manager.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PodRangeOrder {
    AsWritten,
    /// IPv6 first before this release, whatever is written.
    Ipv6FirstBefore(Minor),
}

/// A cross-check that some components make themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Check {
    PodsWithinServices,
    ServicesWithinPods,
    NodeNetworkOverlap,
    /// The service range is clear of every subnet of the cluster's network.
    ServicesOverSubnets,
    BlockSize,
    BlockCount,
    PoolInsidePods,
    SameFamilies,
    DnsInServices,
    /// The kubelet's only resolver is the address at the DNS offset.
    DnsAtOffset,
    /// kube-proxy's range is the very pod range.
    ProxyRangeIsPods,
    SameOnAllServers,
}

/// A set with a templated or faulty member, of which "in none of them" cannot be said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unknown {
    NodePools,
    LoadBalancerPools,
    /// A tool deploys documents that are out of sight, and that may be load balancers' pools.
    Documents,
    ServiceRanges,
    CniNetworks,
}

/// The value of a setting that counts: the first of the highest rank.
pub struct Ranked<'f, T>(Option<(T, Rank, &'f Place)>);

impl<T> Default for Ranked<'_, T> {
    fn default() -> Self {
        Ranked(None)
    }
}

impl<'f, T: Copy + PartialEq> Ranked<'f, T> {
    fn offer(&mut self, value: T, rank: Rank, place: &'f Place) {
        if self.0.is_none_or(|(_, best, _)| rank > best) {
            self.0 = Some((value, rank, place));
        }
    }

    /// `None` if no document says.
    pub fn get(&self) -> Option<T> {
        self.0.map(|(value, ..)| value)
    }

    pub fn is(&self, value: T) -> bool {
        self.get() == Some(value)
    }

    /// Where the setting is given this value, if that is the one that counts.
    pub fn place_of(&self, wanted: T) -> Option<&'f Place> {
        self.0.filter(|&(value, ..)| value == wanted).map(|(.., place)| place)
    }
}

/// A cluster's settings. Each field is described at its [`Setting`].
#[derive(Default)]
pub struct Profile<'f> {
    pub ipam: Ranked<'f, Ipam>,
    pub needs_node_blocks: Vec<(Component, &'f Place)>,
    pub block_allocator: Ranked<'f, BlockAllocator>,
    pub pod_range_order: Ranked<'f, PodRangeOrder>,
    pub pods_share_node_network: Ranked<'f, bool>,
    pub stock: Ranked<'f, Stock>,
    pub ranges_are_in_network: Ranked<'f, bool>,
    pub runs_kube_proxy: Ranked<'f, bool>,
    pub announces_any_address: Ranked<'f, bool>,
    pub supplied: Vec<StandIn>,
    pub exempts_ranges_from_proxy: Ranked<'f, bool>,
    pub serves_every_service: HashMap<Component, Ranked<'f, bool>>,
    pub policies_reach_nodes: Ranked<'f, bool>,
    pub reconciles_endpoints: Ranked<'f, bool>,
    pub lists_certificate_names: Ranked<'f, bool>,
    pub docker: Option<&'f Place>,
    pub dns_offset: Ranked<'f, u8>,
    pub endpoint_ports: HashMap<&'static str, Ranked<'f, Option<u16>>>,
    usual_max_pods: Ranked<'f, i64>,
    pub room_for_nodes: Ranked<'f, i64>,
    pub services_may_lie_in_pods: Ranked<'f, bool>,
    pub publishes_pod_range: Ranked<'f, bool>,
    pub delegates_ranges: Ranked<'f, bool>,
    /// Each with the first place that makes it so.
    pub unknown: HashMap<Unknown, &'f Place>,
    enforcers: HashMap<Check, Ranked<'f, Component>>,
    warners: HashMap<Check, Ranked<'f, Component>>,
}

impl<'f> Profile<'f> {
    pub(super) fn offer(&mut self, setting: Setting, rank: Rank, place: &'f Place) {
        match setting {
            Setting::Ipam(value) => self.ipam.offer(value, rank, place),
            Setting::BlockAllocator(value) => self.block_allocator.offer(value, rank, place),
            Setting::PodRangeOrder(value) => self.pod_range_order.offer(value, rank, place),
            Setting::PodsShareNodeNetwork(value) => self.pods_share_node_network.offer(value, rank, place),
            Setting::Stock(value) => self.stock.offer(value, rank, place),
            Setting::RangesAreInNetwork(value) => self.ranges_are_in_network.offer(value, rank, place),
            Setting::RunsKubeProxy(value) => self.runs_kube_proxy.offer(value, rank, place),
            Setting::AnnouncesAnyAddress(value) => self.announces_any_address.offer(value, rank, place),
            Setting::Supplies(what) => self.supplied.push(what),
            Setting::ExemptsRangesFromProxy(value) => self.exempts_ranges_from_proxy.offer(value, rank, place),
            Setting::ServesEveryService(by, value) => {
                self.serves_every_service.entry(by).or_default().offer(value, rank, place)
            }
            Setting::PoliciesReachNodes(value) => self.policies_reach_nodes.offer(value, rank, place),
            Setting::ReconcilesEndpoints(value) => self.reconciles_endpoints.offer(value, rank, place),
            Setting::ListsCertificateNames(value) => self.lists_certificate_names.offer(value, rank, place),
            Setting::RunsDocker => self.docker = Some(place),
            Setting::DnsOffset(value) => self.dns_offset.offer(value, rank, place),
            Setting::EndpointPort(name, port) => self.endpoint_ports.entry(name).or_default().offer(port, rank, place),
            Setting::UsualMaxPods(value) => self.usual_max_pods.offer(value, rank, place),
            Setting::RoomForNodes(value) => self.room_for_nodes.offer(value, rank, place),
            Setting::ServicesMayLieInPods(value) => self.services_may_lie_in_pods.offer(value, rank, place),
            Setting::PublishesPodRange(value) => self.publishes_pod_range.offer(value, rank, place),
            Setting::DelegatesRanges(value) => self.delegates_ranges.offer(value, rank, place),
            Setting::Enforces(check, by) => self.enforcers.entry(check).or_default().offer(by, rank, place),
            Setting::WarnsOf(check, by) => self.warners.entry(check).or_default().offer(by, rank, place),
            Setting::NeedsNodeBlocks(cni) => {
                if self.needs_node_blocks.iter().all(|&(known, _)| known != cni) {
                    self.needs_node_blocks.push((cni, place));
                }
            }
            Setting::Unknown(what) => {
                self.unknown.entry(what).or_insert(place);
            }
        }
    }

    pub fn enforcer(&self, check: Check) -> Option<Component> {
        self.enforcers.get(&check)?.get()
    }

    pub fn warner(&self, check: Check) -> Option<Component> {
        self.warners.get(&check)?.get()
    }

    /// Whether kube-proxy's idea of the pod range decides which traffic is masqueraded.
    pub fn relies_on_kube_proxy(&self) -> bool {
        !self.runs_kube_proxy.is(false) && !self.supplied.contains(&StandIn::ServiceProxy)
    }

    /// How many pods a node may run where no document says.
    pub fn usual_max_pods(&self) -> i64 {
        self.usual_max_pods.get().unwrap_or(110)
    }

    pub fn is_unknown(&self, what: Unknown) -> bool {
        self.unknown.contains_key(&what)
    }

    /// Whether the controller manager cuts the pod range into node blocks, as it does unless a document says not.
    pub fn cuts_pod_range(&self) -> bool {
        self.block_allocator.get().is_none()
    }
}
