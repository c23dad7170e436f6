//! What a document can say about a cluster's addressing, in terms that name no format.

use super::cloud::CloudFact;
use super::{
    Aggregation, Attachment, Block, Claim, Contained, Copied, LoadBalancer, LoadBalancerPool, Need, Network, NodeMask,
    Proxy, Range, RangeList, Request, Setting,
};
use netvet_base::finding::{Component, Minor, Party};
use netvet_base::net::{Cidr, Family, Interval, IpAddr};
use netvet_base::selector::{Labels, Requirement};
use netvet_base::source::Place;

pub enum Fact {
    List(RangeList),
    Range(Range),
    /// The pool that a CNI makes when it has none and the cluster has no pod range.
    LastResort(Range),
    Address(Address),
    NodeMask(NodeMask),
    Amount(Amount),
    Setting(Setting, Rank, Place),
    Version(Minor, Rank),
    PodLimit(PodLimit),
    BlockCheck(BlockCheck),
    Network(Network),
    Contained(Contained),
    Domain(Domain),
    Endpoint(Endpoint),
    Node(Node),
    Service(Service),
    Pool(Pool),
    LoadBalancerPool(LoadBalancerPool),
    LoadBalancer(LoadBalancer),
    Aggregation(Aggregation),
    Attachment(Attachment),
    Lan(super::LanFact),
    Volume(Volume),
    Cloud(Box<CloudFact>),
    Mesh(super::Mesh),
    Proxy(Proxy),
    Need(Need),
    Claim(Claim),
    Request(Request),
    Copied(Copied),
}

impl Fact {
    /// Whether a cluster keeps all of its kind in one place.
    pub fn is_central(&self) -> bool {
        matches!(self, Fact::List(_) | Fact::Range(_) | Fact::Pool(_) | Fact::LoadBalancerPool(_) | Fact::Node(_))
    }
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
pub enum AddressRole {
    /// What the API server advertises.
    Api,
    /// Where the installer says that the API is reached.
    ApiEndpoint,
    /// Where an add-on is told to reach the API.
    ApiHost,
    /// One of the further names in the API's certificate.
    Certified,
    /// Any other that is reached from outside the cluster's own networks, such as a node's external address.
    Endpoint,
    /// A virtual IP that moves among the nodes, and is announced on their link.
    Vip,
    /// A virtual IP that is announced to a router, and so may lie in any network.
    RoutedVip,
    /// The resolver that the kubelet gives to pods.
    KubeletDns,
    /// The cluster IP that an installer gives to the DNS Service.
    DnsService,
    /// Where a cache on each node listens.
    NodeLocalDns,
}

impl AddressRole {
    /// Whether it is on the machines' networks or beyond, and not inside the cluster.
    pub fn is_outside(self) -> bool {
        matches!(self, AddressRole::Api | AddressRole::ApiEndpoint | AddressRole::ApiHost | AddressRole::Endpoint)
            || self.is_vip()
    }

    pub fn is_vip(self) -> bool {
        matches!(self, AddressRole::Vip | AddressRole::RoutedVip)
    }
}

#[derive(Clone)]
pub struct Located {
    pub value: IpAddr,
    pub place: Place,
}

impl Located {
    pub fn party(&self) -> Party {
        Party { place: self.place.clone(), interval: Interval::single(self.value) }
    }
}

pub struct Address {
    pub role: AddressRole,
    pub at: Located,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    /// Machines that add to those of other documents.
    Nodes,
    NodesAtLeast,
    /// Machines that join one that is there already. They add to those of other documents.
    JoiningNodes,
}

pub struct Amount {
    pub quantity: Quantity,
    pub value: i64,
    pub place: Place,
}

/// How many pods a node may run.
pub struct PodLimit {
    /// `None` if a template decides it.
    pub value: Option<i64>,
    pub place: Place,
    /// Where an installer sets the size of a node's block along with its limit.
    pub block_mask: Option<NodeMask>,
    pub refuser: Option<Component>,
}

/// An installer's own trial at cutting up a pod range, which holds whatever the controller manager is then given.
pub struct BlockCheck {
    pub range: Range,
    /// The size as the installer reads it. Its allocator is the installer.
    pub block: Block,
    /// A flag that sets the size for the controller manager, and that the installer does not read.
    pub ignored_flag: Option<Place>,
}

pub const USUAL_DOMAIN: &str = "cluster.local";

/// The cluster's DNS domain. One of rank `Repeated` is what the kubelet tells pods.
pub struct Domain {
    /// In lower case, with no final dot. `None` if it is templated or faulty.
    pub name: Option<String>,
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

    /// For a host, the file that lists it. Two lists, such as a Vagrantfile and an inventory, may hold one machine.
    pub fn list(&self) -> Option<usize> {
        (self.origin == Origin::Host).then(|| self.place.object.file)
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

pub struct Volume {
    /// A node must meet every requirement of one term.
    pub terms: Vec<Vec<Requirement>>,
    pub place: Place,
}
