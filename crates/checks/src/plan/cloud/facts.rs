//! What a document can say about a cloud's networks, and about the nodes in them.

use super::{Cloud, Firewall, Name, StaticRoute};
use crate::plan::{Located, Range, Role};
use netvet_base::finding::Component;
use netvet_base::net::Family;
use netvet_base::source::Place;
use std::ops::RangeInclusive;

pub enum CloudFact {
    Vpc(Vpc),
    FurtherBlock(FurtherBlock),
    Subnet(Subnet),
    Route(Route),
    StaticRoute(StaticRoute),
    Firewall(Firewall),
    Peering(Peering),
    /// Its ends are a transit gateway or a virtual hub, and a network.
    Spoke(Peering),
    /// What lies at the far end of one of the deployment's tunnels.
    Site(Range),
    Lookup(Lookup),
    Interface(Interface),
    Siting(Siting),
    NodeGroup(NodeGroup),
}

/// A VPC, or whatever its cloud calls one.
pub struct Vpc {
    pub cloud: &'static Cloud,
    pub names: Vec<Name>,
    /// The primary one comes first.
    pub blocks: Vec<Range>,
    /// No block is unknown or faulty.
    pub complete: bool,
}

/// A block that is added to a network from elsewhere.
pub struct FurtherBlock {
    pub cloud: &'static Cloud,
    pub network: Name,
    /// `None` if it is unknown or faulty, or may not exist.
    pub block: Option<Range>,
}

pub struct Subnet {
    pub cloud: &'static Cloud,
    pub names: Vec<Name>,
    pub network: Name,
    /// What its machines get addresses from.
    pub ranges: Vec<Range>,
    pub secondary: Vec<SecondaryRange>,
    /// The names of all its secondary ranges are known.
    pub lists_all_secondary: bool,
    pub zone: Option<String>,
    /// A condition that cannot be worked out decides whether it exists, so it collides with nothing.
    pub is_uncertain: bool,
    /// It certainly has no IPv6 range.
    pub lacks_ipv6: bool,
}

impl Subnet {
    pub fn new(cloud: &'static Cloud, names: Vec<Name>, network: Name, ranges: Vec<Range>) -> Subnet {
        let (secondary, zone, is_uncertain, lacks_ipv6) = Default::default();
        Subnet { cloud, names, network, ranges, secondary, lists_all_secondary: true, zone, is_uncertain, lacks_ipv6 }
    }

    /// Azure gives a subnet of one of these names to that service alone.
    pub fn is_for_a_service(&self) -> bool {
        const NAMES: [&str; 5] = [
            "GatewaySubnet",
            "AzureBastionSubnet",
            "AzureFirewallSubnet",
            "AzureFirewallManagementSubnet",
            "RouteServerSubnet",
        ];
        self.names.iter().any(|name| NAMES.iter().any(|kept| name.is_of_subnet_called(kept)))
    }

    pub fn all_ranges(&self) -> impl Iterator<Item = &Range> {
        self.ranges.iter().chain(self.secondary.iter().filter_map(|secondary| secondary.range.as_ref()))
    }
}

pub struct SecondaryRange {
    pub name: String,
    /// `None` if it is unknown or faulty.
    pub range: Option<Range>,
    pub place: Place,
}

/// A route whose destination no subnet of the network may overlap.
pub struct Route {
    pub cloud: &'static Cloud,
    pub network: Name,
    pub destination: Range,
}

pub struct Peering {
    pub ends: [Name; 2],
    pub place: Place,
}

/// Further names for a network or a subnet that is made elsewhere.
pub struct Lookup {
    pub aliases: Vec<Name>,
    pub wanted: Name,
    pub is_of_subnet: bool,
}

/// What a cluster's deployment builds on, and others make.
#[derive(Default)]
pub struct Borrowed<'f> {
    pub facts: Vec<&'f CloudFact>,
    /// Each is one network, under the names that the deployments have for it.
    pub networks: Vec<(&'static Cloud, Vec<&'f Name>)>,
    /// This deployment's name for a subnet, and its maker's.
    pub subnets: Vec<[&'f Name; 2]>,
}

/// A machine's or a load balancer's fixed address in a network.
pub struct Interface {
    pub cloud: &'static Cloud,
    pub network: Name,
    /// Whose it is, and what messages call that.
    pub owner: Name,
    pub label: String,
    pub address: Located,
}

/// Where a cluster sits, and how it spends its network's addresses.
pub struct Siting {
    pub cloud: &'static Cloud,
    /// The managed service that runs it, if one does.
    pub service: Option<Component>,
    /// What its node groups call it.
    pub names: Vec<Name>,
    /// It counts only if none of the subnets is in sight.
    pub network: Name,
    /// The nodes', unless a group names others.
    pub subnets: Vec<Name>,
    /// Its own ranges must keep clear of the whole network, and not just of its nodes' subnets.
    pub takes_whole_network: bool,
    /// The subnets that the service wants in two zones or more, and where they are listed.
    pub spread: Option<(Vec<Name>, Place)>,
    /// Secondary ranges of its subnet that it uses.
    pub named_ranges: Vec<NamedRange>,
    pub limits: &'static [RangeLimit],
    /// Ranges that it adds to the network.
    pub added_ranges: Vec<Range>,
    /// It certainly exists together with the other clusters of its deployment, so their added ranges must be apart.
    pub coexists: bool,
    pub pod_supply: PodSupply,
    /// Of a group that does not say. `None` if it is unknown.
    pub max_pods: Option<i64>,
    /// How many zones a group that counts its nodes by the zone has, at least, if it does not say.
    pub zones: i64,
    /// An upgrade adds a node before it removes one, and is refused if there is no room.
    pub needs_spare_node: bool,
    /// The service counts addresses first, and refuses a cluster that they are too few for.
    pub checks_room: bool,
    /// Where it asks for IPv6, which each of its subnets must then have.
    pub needs_ipv6: Option<Place>,
    /// The range that a managed control plane calls nodes from.
    pub control_plane: Option<Range>,
    /// More nodes cannot be routed to.
    pub most_nodes: Option<i64>,
    /// Where it leaves its IPv4 service range for EKS to choose.
    pub leaves_services: Option<Place>,
}

impl Siting {
    pub fn new(cloud: &'static Cloud, network: Name, subnets: Vec<Name>) -> Siting {
        Siting {
            cloud,
            service: None,
            names: Vec::new(),
            network,
            subnets,
            takes_whole_network: false,
            spread: None,
            named_ranges: Vec::new(),
            limits: &[],
            added_ranges: Vec::new(),
            coexists: false,
            pod_supply: PodSupply::Elsewhere,
            max_pods: None,
            zones: 1,
            needs_spare_node: false,
            checks_room: false,
            needs_ipv6: None,
            control_plane: None,
            most_nodes: None,
            leaves_services: None,
        }
    }
}

/// A use of a secondary range.
pub struct NamedRange {
    pub role: Role,
    /// `None` if it is unknown.
    pub name: Option<String>,
    pub place: Place,
}

/// What a service takes as a pod or service range.
pub struct RangeLimit {
    pub role: Role,
    pub family: Family,
    /// Prefix lengths.
    pub sizes: RangeInclusive<u8>,
    pub is_private_only: bool,
}

impl RangeLimit {
    pub const fn ipv4(role: Role, sizes: RangeInclusive<u8>) -> RangeLimit {
        RangeLimit { role, family: Family::V4, sizes, is_private_only: false }
    }
}

/// What a node takes for its pods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PodSupply {
    /// Nothing that the cloud accounts for.
    Elsewhere,
    /// Addresses of its subnet, a stock at a time as pods start, so no number is certain.
    SubnetOnDemand,
    /// An address of its subnet for each pod that it may run; or, from a subnet for pods, a batch of this many.
    SubnetUpFront { batch: i64 },
    /// A block of the pod range, of this length. An autoscaler's maximum is counted at once.
    Block(u8),
    /// The least block of the pod range that holds this many addresses for each pod that it may run.
    BlockForPods(i64),
}

pub struct NodeGroup {
    /// `None` for one that its cluster's own document lists.
    pub cluster: Option<Name>,
    pub name: String,
    /// How many nodes it starts with.
    pub start: Option<NodeCount>,
    /// How many an autoscaler may take it to.
    pub limit: Option<NodeCount>,
    pub zones: Option<i64>,
    pub max_pods: Own<i64>,
    pub subnets: Vec<Name>,
    pub pod_source: Own<PodSource>,
    /// A node's block holds one address for each pod, whatever the cluster's rule is.
    pub has_tight_blocks: bool,
    /// A node takes all that its pods may need of a subnet for pods at once, in whole batches.
    pub has_static_blocks: bool,
    pub surge: Surge,
    /// Those of its instance type, or of the smallest of several.
    pub interfaces: Option<Interfaces>,
    /// It is made with the cluster, and removed before the others come.
    pub is_transient: bool,
}

/// How many nodes an upgrade adds at once.
#[derive(Clone, Copy)]
pub enum Surge {
    Nodes(i64),
    Percent(i64),
}

impl Surge {
    pub fn of(self, nodes: i64) -> i64 {
        match self {
            Surge::Nodes(added) => added.min(nodes),
            Surge::Percent(percent) => nodes.saturating_mul(percent).saturating_add(99) / 100,
        }
    }
}

/// The network interfaces that a machine may have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interfaces {
    /// Of each, with its own.
    pub addresses: i64,
    pub count: i64,
    /// What the service holds a node's pods to, however many addresses it has.
    pub most_pods: i64,
}

impl NodeGroup {
    pub fn new(name: &str, start: Option<NodeCount>, limit: Option<NodeCount>) -> NodeGroup {
        NodeGroup {
            cluster: None,
            name: name.into(),
            start,
            limit,
            zones: None,
            max_pods: Own::Inherited,
            subnets: Vec::new(),
            pod_source: Own::Inherited,
            has_tight_blocks: false,
            has_static_blocks: false,
            surge: Surge::Nodes(1),
            interfaces: None,
            is_transient: false,
        }
    }
}

/// A node group's own value for a setting of its cluster.
pub enum Own<T> {
    Inherited,
    Known(T),
    Unknown,
}

pub enum PodSource {
    Subnet(Name),
    SecondaryRange(String),
    /// One that the group adds to the network.
    Added(Range),
}

#[derive(Clone)]
pub struct NodeCount {
    pub nodes: i64,
    pub is_per_zone: bool,
    pub is_default: bool,
    pub place: Place,
}
