//! Which of the networks that a caller lists are the site's, and which are the running cluster's own.

use super::{Plan, Range};
use netvet_base::net::Cidr;

/// The blocks that the site gives each kind of range from.
pub struct Allotments {
    pub pods: Vec<Cidr>,
    pub services: Vec<Cidr>,
    pub networks: Vec<Cidr>,
}

impl<'f> Plan<'f> {
    pub fn site_networks(&self) -> impl Iterator<Item = &'f Range> + '_ {
        self.site.iter().filter(|network| !self.is_route_to_pods(network))
    }

    /// Without an overlay, each node has a route to every other's block, through that node.
    pub fn is_route_to_pods(&self, network: &Range) -> bool {
        let Some(hop) = network.hop.as_deref() else { return false };
        let holds_route = |pods: &&Range| !pods.role.is_services() && pods.cidr.covers(network.cidr);
        let Some(pods) = self.in_use.iter().find(holds_route) else { return false };
        hop.local_block.is_some_and(|block| pods.cidr.covers(block))
            || self.nodes.iter().flat_map(|node| &node.addresses).any(|address| address.value == hop.gateway)
    }
}
