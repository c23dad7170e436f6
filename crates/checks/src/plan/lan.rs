//! What a cluster puts on its nodes' own link, beyond the nodes.

use super::facts::Located;
use netvet_base::net::Interval;
use netvet_base::source::Place;

pub enum LanFact {
    Announcement(Announcement),
    /// The router that a machine sends to.
    Gateway(Located),
    MachinePool(MachinePool),
    PerNodeNetwork(PerNodeNetwork),
    NetworkUser(NetworkUser),
}

/// How the network learns of load-balancer pools' addresses.
pub struct Announcement {
    /// Empty for every pool.
    pub pools: Vec<String>,
    /// By ARP, on whatever links the nodes have. Otherwise by a route, or on an interface that may be out of sight.
    pub is_on_node_link: bool,
}

/// One run of the addresses that new machines are given.
pub struct MachinePool {
    pub interval: Interval,
    pub place: Place,
}

/// A further network on a link that all nodes share, whose addresses each node hands out by itself.
pub struct PerNodeNetwork {
    pub name: String,
    pub place: Place,
}

/// A workload whose pods are on further networks.
pub struct NetworkUser {
    pub networks: Vec<String>,
    pub has_several_pods: bool,
    pub place: Place,
}

#[derive(Default)]
pub struct Lan<'f> {
    pub announcements: Vec<&'f Announcement>,
    pub gateways: Vec<&'f Located>,
    pub machine_pools: Vec<&'f MachinePool>,
    pub per_node_networks: Vec<&'f PerNodeNetwork>,
    pub network_users: Vec<&'f NetworkUser>,
}

impl<'f> Lan<'f> {
    pub(super) fn add(&mut self, fact: &'f LanFact) {
        match fact {
            LanFact::Announcement(announcement) => self.announcements.push(announcement),
            LanFact::Gateway(gateway) => self.gateways.push(gateway),
            LanFact::MachinePool(pool) => self.machine_pools.push(pool),
            LanFact::PerNodeNetwork(network) => self.per_node_networks.push(network),
            LanFact::NetworkUser(user) => self.network_users.push(user),
        }
    }
}
