//! Routes and firewall rules. They allocate nothing, and only repeat ranges that are made elsewhere.

use super::Name;
use netvet_base::net::Cidr;
use netvet_base::source::Place;

pub struct StaticRoute {
    /// Its network, or a route table that stands for it.
    pub network: Name,
    pub destination: Cidr,
    pub place: Place,
    /// It leads to another network or site, and not to a machine or the internet.
    pub leaves_network: bool,
    /// The two networks of the peering that it leads into.
    pub peering: Option<[Name; 2]>,
}

/// A rule that lets traffic in by its source, all of whose ranges are known.
pub struct Firewall {
    /// `None` for one that may be attached to any network of its deployment.
    pub network: Option<Name>,
    pub callers: Callers,
    pub sources: Vec<(Cidr, Place)>,
}

/// Whom a rule seems to be for, by its name or its ports.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callers {
    ControlPlane,
    Nodes,
    Pods,
}
