//! Load-balancer pools, and the Services that take addresses from them.

use super::Located;
use netvet_base::finding::{Component, Party};
use netvet_base::net::{Family, Interval, IpAddr};
use netvet_base::source::Place;

/// One run of a pool's addresses.
pub struct LoadBalancerPool {
    pub interval: Interval,
    pub place: Place,
    pub owner: Component,
    /// Its owner refuses a pool that overlaps another of its own.
    pub refuses_overlap: bool,
    /// `None` if it is not known.
    pub name: Option<String>,
    /// It serves Services that ask for neither it nor one of its addresses.
    pub assigns_unasked: bool,
    pub withheld: Withheld,
}

/// The addresses that a pool holds and never hands out.
#[derive(Clone, Copy)]
pub enum Withheld {
    None,
    FirstAndLast,
    /// Those that end in .0 or .255.
    OctetEnds,
}

impl LoadBalancerPool {
    pub fn new(interval: Interval, place: Place, owner: Component) -> LoadBalancerPool {
        let (name, withheld) = (None, Withheld::None);
        LoadBalancerPool { interval, place, owner, refuses_overlap: false, name, assigns_unasked: true, withheld }
    }

    pub fn party(&self) -> Party {
        Party { place: self.place.clone(), interval: self.interval }
    }

    /// Whether separate objects say how it is announced, and name it by its name.
    pub fn follows_announcements(&self) -> bool {
        self.owner == Component::MetalLb
    }

    pub fn withholds(&self, address: IpAddr) -> bool {
        match self.withheld {
            Withheld::None => false,
            Withheld::FirstAndLast => [self.interval.first, self.interval.last].contains(&address),
            Withheld::OctetEnds => matches!(address, IpAddr::V4(v4) if matches!(v4.octets()[3], 0 | 255)),
        }
    }
}

/// Whether the provider keeps no book of addresses: it announces any that is asked for, to any number of Services on
/// different ports, and its pools may overlap.
pub fn grants_any_address(provider: Component) -> bool {
    provider == Component::KubeVip
}

/// Whether the provider does nothing without a pool of a kind that is read.
pub fn needs_pool(provider: Component) -> bool {
    matches!(provider, Component::MetalLb | Component::Cilium)
}

/// Whether the provider takes both addresses of a dual-stack Service from the same pool.
pub fn draws_on_one_pool(provider: Component) -> bool {
    provider == Component::MetalLb
}

/// A Service of type LoadBalancer, or the values or Gateway that one is made from.
pub struct LoadBalancer {
    /// The object's name, or the release's.
    pub name: String,
    /// `None` if it is left to whatever applies it.
    pub namespace: Option<String>,
    pub place: Place,
    pub written_as: WrittenAs,
    /// Whom its class or annotations address. `None` for whoever serves the cluster.
    pub provider: Option<Component>,
    pub pinned: Vec<Located>,
    /// The variable that pins it, where that has no value in sight.
    pub pinned_by: Option<(String, Place)>,
    /// It certainly asks for no address, and so gets the next free one.
    pub is_unpinned: bool,
    /// What a live Service has been given.
    pub assigned: Vec<Located>,
    /// The pool that it asks for by name.
    pub pool: Option<(String, Place)>,
    pub sharing: Sharing,
    /// Numbers and protocols, as far as they are known.
    pub ports: Vec<(i64, String)>,
}

/// From all but the first, something else makes the Service, which may be in sight as well.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WrittenAs {
    Service,
    /// Several parts of them may make one Service.
    Values,
    /// One entry in the values of a chart that makes a Service of each.
    Entry,
    Gateway,
    /// Settings for the Services of whichever Gateways use them.
    GatewayTemplate,
}

impl LoadBalancer {
    pub fn full_name(&self) -> String {
        self.namespace.as_ref().map_or_else(|| self.name.clone(), |namespace| format!("{namespace}/{}", self.name))
    }
}

/// With whom a Service may share an address.
#[derive(PartialEq, Eq)]
pub enum Sharing {
    Nobody,
    /// Those that give the same key, and use other ports.
    Key(String),
    /// Values that are out of sight may give it any key.
    AnyKey,
    Unknown,
}

/// The length of the routes that are announced for pools' addresses.
pub struct Aggregation {
    pub owner: Component,
    /// Empty for every pool.
    pub pools: Vec<String>,
    pub family: Family,
    pub prefix: u8,
    pub place: Place,
}

/// The addresses that pods get on a further interface.
pub struct Attachment {
    pub interval: Interval,
    pub excluded: Vec<Interval>,
    pub place: Place,
    /// The interface is on a link of the node's, where its address can meet a machine's.
    pub is_on_node_link: bool,
}
