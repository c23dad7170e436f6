//! Ranges as facts: what each is for, whether it is written, and how it is cut into node blocks.

use super::Rank;
use netvet_base::finding::{Component, Party, joined};
use netvet_base::net::routes::Hop;
use netvet_base::net::{Cidr, Family};
use netvet_base::source::Place;
use std::fmt;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Pods,
    /// A CNI hands out pod addresses from it. It belongs inside the pod range.
    CniPool,
    /// A CNI's pool that no new pod gets an address from.
    IdlePool,
    /// A CNI hands out pod addresses from it, and does not care what the pod range is.
    PodSubnet,
    /// What a CNI takes for the service range. It must hold that range.
    CniServices,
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
    /// The network of one of a machine's interfaces. It only says where a virtual IP can be announced.
    Link,
    /// A machine picks its address from it. It may be far wider than the machine's network.
    NodeFilter,
    Reserved,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Pods => "pod range",
            Role::CniPool => "pod pool",
            Role::IdlePool => "pool",
            Role::PodSubnet => "pod subnet",
            Role::CniServices => "the CNI's service range",
            Role::CniNetwork => "CNI network",
            Role::LocalTraffic => "kube-proxy's cluster range",
            Role::NativeRouting => "native routing range",
            Role::NodeBlock => "node block",
            Role::NodePool => "ClusterCIDR range",
            Role::Services | Role::ExtraServices => "service range",
            Role::Nodes | Role::Link => "node network",
            Role::NodeFilter => "node subnet",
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
    /// What messages call it, where its role's name will not do.
    pub noun: Option<&'static str>,
    /// Whose it is, for a reserved network or a cloud's range.
    pub label: Option<Rc<str>>,
    /// How a host reaches it, for a reserved network that a routing table gave.
    pub hop: Option<Rc<Hop>>,
    /// It is a network that is reserved for some of the cluster's own pods.
    pub is_for_pods: bool,
}

impl Range {
    /// Whether this is the reserved network that the range's pods are meant to be in.
    pub fn is_reserved_for(&self, range: &Range) -> bool {
        self.is_for_pods && matches!(range.role, Role::Pods | Role::CniPool | Role::PodSubnet)
    }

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
            noun: None,
            label: None,
            hop: None,
            is_for_pods: false,
        }
    }

    pub fn party(&self) -> Party {
        Party { place: self.place.clone(), interval: self.cidr.interval() }
    }

    pub fn noun(&self) -> &'static str {
        self.noun.unwrap_or(self.role.name())
    }

    pub fn family(&self) -> Family {
        self.cidr.family()
    }
}

/// As messages name it: `pod range 10.42.0.0/16 (the k3s default)`.
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.noun(), self.cidr)?;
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
    /// The allocator keeps a bit for each block, which bounds their number in IPv6.
    pub has_bitmap: bool,
}

pub struct NodeMask {
    /// `None` for the one flag that serves either family.
    pub family: Option<Family>,
    /// `None` if a template decides it.
    pub prefix: Option<i64>,
    pub rank: Rank,
    pub place: Place,
}
