//! What a document can say about a cluster's addressing, in terms that name no format.

use crate::finding::{Component, Minor, joined};
use crate::net::{Cidr, Family, Interval, IpAddr};
use crate::node::selector::{Labels, Requirement};
use crate::source::Place;
use std::fmt;
use std::rc::Rc;

pub enum Fact {
    List(RangeList),
    Range(Range),
    /// The pool that a CNI makes when it has none and the cluster has no pod range.
    LastResort(Range),
    Address(Address),
    NodeMask(NodeMask),
    Amount(Amount),
    Trait(Trait, Place),
    Version(Minor, Rank),
    Domain(Domain),
    Endpoint(Endpoint),
    Node(Node),
    Service(Service),
    Pool(Pool),
    LoadBalancerPool(LoadBalancerPool),
    Volume(Volume),
}

/// Of several statements of one setting, the highest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// What is usual. Good for a forecast, never for a finding.
    Guess,
    /// A component's copy of a value that is set elsewhere.
    Repeated,
    Default,
    /// Recorded by the cluster, or written where only some releases read it.
    Recorded,
    /// An installer's own setting.
    Declared,
    /// The flag of the component that acts on it.
    Flag,
    /// Written in order to replace the value in another file.
    Replacement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Pods,
    /// A CNI hands out pod addresses from it. It belongs inside the pod range.
    CniPool,
    /// A CNI routes it. It must hold the pod range.
    CniNetwork,
    /// kube-proxy takes traffic from it for local. It must hold the pod range.
    LocalTraffic,
    /// A CNI masquerades traffic that leaves it. It must hold the pod range.
    NativeRouting,
    /// A ClusterCIDR's range.
    NodePool,
    NodeBlock,
    Services,
    /// A further ServiceCIDR.
    ExtraServices,
    Nodes,
    Reserved,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Pods => "pod range",
            Role::CniPool => "pod pool",
            Role::CniNetwork => "CNI network",
            Role::LocalTraffic => "kube-proxy's cluster range",
            Role::NativeRouting => "native routing range",
            Role::NodeBlock => "node block",
            Role::NodePool => "ClusterCIDR range",
            Role::Services | Role::ExtraServices => "service range",
            Role::Nodes => "node network",
            Role::Reserved => "reserved network",
        }
    }

    pub fn is_services(self) -> bool {
        matches!(self, Role::Services | Role::ExtraServices)
    }
}

#[derive(Clone)]
pub struct Range {
    pub role: Role,
    pub cidr: Cidr,
    /// Components that do arithmetic on the written length see 112 in `::ffff:10.0.0.0/112`.
    pub written_prefix: u8,
    /// For a default, the nearest thing to its key that is written.
    pub place: Place,
    pub default: Option<Rc<Assumed>>,
    /// How it is cut up, one block to a node.
    pub block: Option<Block>,
    /// Who refuses it if it does not fit in with the rest.
    pub owner: Option<Component>,
    pub exclusive: Option<Exclusive>,
    /// Whose it is, for a reserved network.
    pub label: Option<Rc<str>>,
}

impl Range {
    pub fn new(role: Role, cidr: Cidr, place: Place) -> Range {
        let written_prefix = cidr.prefix();
        Range {
            role,
            cidr,
            written_prefix,
            place,
            default: None,
            block: None,
            owner: None,
            exclusive: None,
            label: None,
        }
    }

    pub fn family(&self) -> Family {
        self.cidr.family()
    }
}

/// As messages name it: `pod range 10.42.0.0/16 (the k3s default)`.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.role.name(), self.cidr)?;
        match (&self.default, &self.label) {
            (Some(default), _) => write!(f, " (the {} default)", default.owner.name()),
            (None, Some(label)) => write!(f, " ({label})"),
            (None, None) => Ok(()),
        }
    }
}

/// The range may overlap no other exclusive one.
#[derive(Clone, Copy)]
pub struct Exclusive {
    pub refuser: Option<Component>,
}

/// A value that is not written.
pub struct Assumed {
    pub owner: Component,
    pub insertion: Option<Insertion>,
}

/// How to write a key that is left out: `before`, the value and `after`, at an empty place.
pub struct Insertion {
    pub place: Place,
    pub before: String,
    pub after: String,
}

/// All of a cluster's pod ranges, or all of its service ranges, as one document has them.
#[derive(Clone)]
pub struct RangeList {
    pub role: Role,
    pub rank: Rank,
    pub ranges: Vec<Range>,
    /// No entry is unknown or faulty. A complete, empty list says that there is no such range.
    pub complete: bool,
    pub place: Place,
}

impl RangeList {
    /// A complete list. It is a default if none of its ranges is written.
    pub fn of(role: Role, ranges: Vec<Range>, place: Place) -> RangeList {
        let rank = if ranges.iter().all(|range| range.default.is_some()) { Rank::Default } else { Rank::Declared };
        RangeList { role, rank, ranges, complete: true, place }
    }

    pub fn of_family(&self, family: Family) -> Option<&Range> {
        self.ranges.iter().find(|range| range.family() == family)
    }

    pub fn is_dual_stack(&self) -> bool {
        Family::BOTH.iter().all(|&family| self.of_family(family).is_some())
    }

    pub fn text(&self) -> String {
        if self.ranges.is_empty() { "none".into() } else { joined(self.ranges.iter().map(|range| range.cidr), ",") }
    }

    pub fn has_same_ranges(&self, other: &RangeList) -> bool {
        self.ranges.len() == other.ranges.len() && self.ranges.iter().zip(&other.ranges).all(|(a, b)| a.cidr == b.cidr)
    }
}

/// The size of the block that each node gets.
#[derive(Clone)]
pub struct Block {
    /// Components do not compare it with the length of an address, so neither is it bounded here.
    pub prefix: i64,
    pub rank: Rank,
    pub place: Place,
    pub allocator: Option<Component>,
}

pub struct NodeMask {
    /// `None` for the one flag that serves either family.
    pub family: Option<Family>,
    /// `None` if a template decides it.
    pub prefix: Option<i64>,
    pub rank: Rank,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressRole {
    /// What the API server advertises.
    Api,
    /// Reached from outside the cluster's own networks: a control plane endpoint, a VIP, an external address.
    Endpoint,
    /// The resolver that the kubelet gives to pods.
    KubeletDns,
    /// The cluster IP that an installer gives to the DNS Service.
    DnsService,
    /// Where a cache on each node listens.
    NodeLocalDns,
    /// Asked of a load balancer.
    Requested,
}

#[derive(Clone)]
pub struct Located {
    pub value: IpAddr,
    pub place: Place,
}

pub struct Address {
    pub role: AddressRole,
    pub at: Located,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    MaxPods,
    /// Machines that add to those of other documents.
    Nodes,
    NodesAtLeast,
}

pub struct Amount {
    pub quantity: Quantity,
    pub value: i64,
    pub place: Place,
}

/// A cross-check that some installers make themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    PodsWithinServices,
    ServicesWithinPods,
    NodeNetworkOverlap,
    BlockSize,
    BlockCount,
    PoolInsidePods,
    SameFamilies,
    DnsInServices,
    SameOnAllServers,
}

/// How a cluster works, where that decides what is a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Refuses(Check, Component),
    /// It is set up by kubeadm, whose record other components read.
    Kubeadm,
    /// The DNS Service gets the address this far into the first service range.
    DnsOffset(u8),
    /// The controller manager hands out no node blocks.
    NoNodeBlocks,
    /// Nor does a cloud provider.
    NoAllocator,
    /// Pods take their addresses from their node's block.
    UsesNodeBlocks,
    /// This CNI does, and cannot start without one.
    NeedsNodeBlocks(Component),
    /// The CNI hands out addresses without regard to node blocks.
    OwnIpam,
    PodsShareNodeNetwork,
    /// Before this release, the installer passes the IPv6 pod range first whatever is written.
    Ipv6PodsFirstBefore(Minor),
    NoKubeProxy,
    NoEndpointReconciler,
    /// Its owner allows a service range inside the pod range.
    ServicesMayLieInPods,
    /// The ranges are passed to providers that netvet does not see: none may overlap, and their order is theirs.
    Delegated,
    /// One of several such pools or ranges is templated or faulty, so "in none of them" cannot be said.
    UnknownPool,
    UnknownLoadBalancerPool,
    UnknownServiceRange,
    UnknownCniNetwork,
}

pub struct Domain {
    pub name: String,
    pub rank: Rank,
    pub place: Place,
}

/// A URL or `host:port` for `describe` to list.
pub struct Endpoint {
    pub name: &'static str,
    pub value: String,
    pub host: Option<String>,
    pub place: Option<Place>,
}

/// Only nodes of one origin are compared: a Node object and the file that set it up are the same machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Object,
    /// A host in an installer's list.
    Host,
    /// A machine's own file.
    File,
    /// A setting that may be for any machine.
    Setting,
}

pub struct Node {
    pub name: String,
    pub origin: Origin,
    pub place: Place,
    pub addresses: Vec<Located>,
    /// The first address is the one that the node goes by.
    pub ordered: bool,
    /// It has no address but these.
    pub complete: bool,
    pub pod_ranges: Vec<(Cidr, Place)>,
    /// Its labels or ranges are templated or faulty, so no forecast can be made for it.
    pub unknown: bool,
    pub labels: Labels,
}

impl Node {
    pub fn new(name: &str, origin: Origin, place: Place, addresses: Vec<Located>) -> Node {
        let (name, pod_ranges, labels) = (name.into(), Vec::new(), Labels::default());
        Node { name, origin, place, addresses, ordered: true, complete: false, pod_ranges, unknown: false, labels }
    }
}

pub struct Service {
    /// `namespace/name`.
    pub name: String,
    pub cluster_ips: Vec<Located>,
    /// `clusterIP`, where `clusterIPs` repeats it.
    pub first_ip_again: Option<Place>,
    pub families: Vec<(Family, Place)>,
    pub requires_dual_stack: Option<Place>,
    pub is_dns: bool,
}

/// A ClusterCIDR.
#[derive(Clone)]
pub struct Pool {
    pub name: String,
    pub place: Place,
    /// IPv4 first.
    pub ranges: Vec<Range>,
    pub host_bits: i64,
    /// `None` for a catch-all.
    pub selector: Option<Vec<Requirement>>,
    /// Served by the controller manager itself, and not by node-ipam-controller.
    pub built_in: bool,
    pub usable: bool,
}

pub struct LoadBalancerPool {
    pub interval: Interval,
    pub place: Place,
    pub owner: Component,
}

pub struct Volume {
    /// A node must meet every requirement of one term.
    pub terms: Vec<Vec<Requirement>>,
    pub place: Place,
}
