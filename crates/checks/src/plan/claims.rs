//! What applications ask of the network beyond a load balancer's address, and what they repeat of the cluster's.

use super::Located;
use super::cloud::Own;
use netvet_base::finding::Component;
use netvet_base::net::{Cidr, IpAddr};
use netvet_base::source::Place;

/// An address that an application takes for itself, with no pool to keep others off it.
pub struct Claim {
    /// The object's name, or the release's.
    pub owner: String,
    pub address: IpAddr,
    pub place: Place,
    pub medium: Medium,
}

pub enum Medium {
    /// One of a Service's `externalIPs`. If `is_local`, only the nodes that run its pods answer.
    Service { ports: Vec<(i64, String)>, is_local: bool },
    /// A pod's further interface, on the network of this name.
    Interface(String),
}

/// How a Service words what it asks of a load balancer.
pub struct Request {
    /// Its pinning annotations, each with the provider that reads it. Empty if a field that all read pins it too.
    pub annotations: Vec<(Component, &'static str, Place)>,
    pub requires_dual_stack: Option<Place>,
    /// The pinned addresses of a cloud's internal load balancer.
    pub internal: Vec<Located>,
    /// The subnet that they come from, if it is not the nodes'.
    pub subnet: Own<String>,
}

/// A list that repeats something of the cluster's. All of its entries are known.
pub struct Copied {
    pub key: String,
    pub duty: Duty,
    pub entries: Vec<(Cidr, Place)>,
}

/// What a copy must do to work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    /// It lets clients in, and pods may be meant to be among them.
    Admits,
    /// It names the proxies in front of an application, which are pods or nodes.
    Trusts,
    /// It lets traffic out, and the pod or service range may be meant to be in it.
    Passes,
    CoversPods,
    CoversCluster,
    AvoidsCluster,
    NamesNodes,
    CoversNodes,
    LiesInServices,
    /// Only its value shows that it is a copy.
    Unknown,
    /// A policy's peers, which some CNIs never match with a node.
    Selects,
}

/// The ranges that installers and widely copied templates start from, and whether each is for Services.
pub const USUAL_RANGES: [(Cidr, bool); 8] = [
    (Cidr::v4(10, 42, 0, 16), false),
    (Cidr::v4(10, 69, 0, 16), false),
    (Cidr::v4(10, 233, 64, 18), false),
    (Cidr::v4(10, 244, 0, 16), false),
    (Cidr::v4(10, 43, 0, 16), true),
    (Cidr::v4(10, 96, 0, 12), true),
    (Cidr::v4(10, 96, 0, 16), true),
    (Cidr::v4(10, 233, 0, 18), true),
];

/// Whether it is the one address that the API's Service or DNS's has in a usual range.
pub fn is_usual_service(entry: Cidr) -> bool {
    let mut ranges = USUAL_RANGES.iter().filter(|(_, is_of_services)| *is_of_services);
    entry.host_bits() == 0 && ranges.any(|(range, _)| [range.nth(1), range.nth(10)].contains(&Some(entry.first())))
}
