//! Every range and address of a plan in one list, with its holder: what an inventory shows, and a change compares.

use super::cloud::{Cloud, LinkedNetwork};
use super::{Located, Medium, Plan, Range, Role};
use netvet_base::net::{Cidr, Interval};
use netvet_base::source::Place;
use serde::Serialize;

/// What a range or an address is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Usage {
    Network,
    Subnet,
    SecondaryRange,
    NodeNetwork,
    Pods,
    PodPool,
    Services,
    NodeBlock,
    LoadBalancerPool,
    Attachment,
    Reserved,
    Node,
    Gateway,
    Endpoint,
    LoadBalancer,
    ClusterIp,
}

impl Usage {
    pub fn noun(self) -> &'static str {
        match self {
            Usage::Network => "network",
            Usage::Subnet => "subnet",
            Usage::SecondaryRange => "secondary range",
            Usage::NodeNetwork => "node network",
            Usage::Pods => "pod range",
            Usage::PodPool => "pod pool",
            Usage::Services => "service range",
            Usage::NodeBlock => "node block",
            Usage::LoadBalancerPool => "load-balancer pool",
            Usage::Attachment => "further interface",
            Usage::Reserved => "reserved network",
            Usage::Node => "node",
            Usage::Gateway => "gateway",
            Usage::Endpoint => "endpoint",
            Usage::LoadBalancer => "load balancer",
            Usage::ClusterIp => "cluster IP",
        }
    }
}

pub struct Registered<'p> {
    pub usage: Usage,
    pub interval: Interval,
    /// The name of its node, Service, pool or resource. Empty for the cluster's own.
    pub holder: String,
    pub place: &'p Place,
    /// For a part of a cloud's network.
    pub cloud: Option<&'static Cloud>,
}

impl<'p> Registered<'p> {
    fn new(usage: Usage, interval: Interval, holder: &str, place: &'p Place) -> Registered<'p> {
        Registered { usage, interval, holder: holder.into(), place, cloud: None }
    }

    pub fn of_range(usage: Usage, range: &'p Range) -> Registered<'p> {
        Registered::new(usage, range.cidr.interval(), range.label.as_deref().unwrap_or_default(), &range.place)
    }

    fn of_address(usage: Usage, holder: &str, at: &'p Located) -> Registered<'p> {
        Registered::new(usage, Interval::single(at.value), holder, &at.place)
    }

    /// Whether its addresses are lost to whoever looks for one in `space`. A network only gives them a home, and what
    /// holds all of the space is the thing that is asked about, unless nothing else can live in it.
    pub fn takes_from(&self, space: Interval) -> bool {
        match self.usage {
            Usage::Network | Usage::Subnet | Usage::NodeNetwork => false,
            Usage::LoadBalancerPool | Usage::Reserved => !self.holds_all_of(space),
            Usage::Pods | Usage::PodPool | Usage::Services | Usage::SecondaryRange => self.interval != space,
            _ => true,
        }
    }

    pub fn holds_all_of(&self, space: Interval) -> bool {
        self.interval.contains(space.first) && self.interval.contains(space.last)
    }

    /// An address stands alone, without a prefix length.
    pub fn value(&self) -> String {
        if self.interval.first == self.interval.last {
            self.interval.first.to_string()
        } else {
            self.interval.to_string()
        }
    }
}

impl Plan<'_> {
    pub fn register(&self) -> Vec<Registered<'_>> {
        let mut all: Vec<Registered<'_>> = self.infrastructure.networks.iter().flat_map(of_network).collect();
        let is_of_cloud = |range: &&Range| all.iter().any(|known| known.interval == range.cidr.interval());
        let node_networks: Vec<&Range> = self.ranges_of(Role::Nodes).filter(|range| !is_of_cloud(range)).collect();
        all.extend(node_networks.into_iter().map(|range| Registered::of_range(Usage::NodeNetwork, range)));
        for range in &self.in_use {
            let usage = match range.role {
                Role::Pods => Usage::Pods,
                Role::Services | Role::ExtraServices => Usage::Services,
                _ => Usage::PodPool,
            };
            all.push(Registered::new(usage, range.cidr.interval(), "", &range.place));
        }
        for pool in &self.load_balancer_pools {
            let name = pool.name.as_deref().unwrap_or_default();
            all.push(Registered::new(Usage::LoadBalancerPool, pool.interval, name, &pool.place));
        }
        for attachment in &self.attachments {
            all.push(Registered::new(Usage::Attachment, attachment.interval, "", &attachment.place));
        }
        for pool in &self.lan.machine_pools {
            all.push(Registered::new(Usage::Node, pool.interval, "", &pool.place));
        }
        self.add_addresses(&mut all);
        all
    }

    fn add_addresses<'p>(&'p self, all: &mut Vec<Registered<'p>>) {
        for node in &self.nodes {
            let blocks = node.pod_ranges.iter();
            all.extend(
                blocks.map(|(block, place)| Registered::new(Usage::NodeBlock, block.interval(), &node.name, place)),
            );
        }
        all.extend(self.outside_addresses().into_iter().map(|(at, node)| match node {
            Some(node) => Registered::of_address(Usage::Node, &node.name, at),
            None => Registered::of_address(Usage::Endpoint, "", at),
        }));
        all.extend(self.lan.gateways.iter().map(|at| Registered::of_address(Usage::Gateway, "", at)));
        for service in &self.load_balancers {
            let (name, addresses) = (service.full_name(), service.pinned.iter().chain(&service.assigned));
            all.extend(addresses.map(|at| Registered::of_address(Usage::LoadBalancer, &name, at)));
        }
        for claim in &self.claims {
            let usage = match claim.medium {
                Medium::Service { .. } => Usage::LoadBalancer,
                Medium::Interface(_) => Usage::Attachment,
            };
            all.push(Registered::new(usage, Interval::single(claim.address), &claim.owner, &claim.place));
        }
        for service in &self.service_objects {
            all.extend(
                service.cluster_ips.iter().map(|at| Registered::of_address(Usage::ClusterIp, &service.name, at)),
            );
        }
    }
}

/// The start of a service range, where the API's Service and DNS's have their addresses.
pub fn kept_cluster_ips(services: Cidr) -> Option<Interval> {
    Interval::new(services.first(), services.nth(10)?)
}

fn of_network<'p>(network: &LinkedNetwork<'p>) -> Vec<Registered<'p>> {
    let mut all: Vec<_> = network.blocks.iter().map(|block| Registered::of_range(Usage::Network, block)).collect();
    for subnet in &network.subnets {
        all.extend(subnet.ranges.iter().map(|range| Registered::of_range(Usage::Subnet, range)));
        for secondary in &subnet.secondary {
            let Some(range) = &secondary.range else { continue };
            let resource = subnet.ranges.first().and_then(|range| range.label.as_deref()).unwrap_or_default();
            let holder = format!("{resource} {}", secondary.name);
            all.push(Registered::new(Usage::SecondaryRange, range.cidr.interval(), holder.trim(), &range.place));
        }
    }
    all.extend(network.interfaces.iter().map(|one| Registered::of_address(Usage::Node, &one.label, &one.address)));
    all.into_iter().map(|registered| Registered { cloud: Some(network.cloud), ..registered }).collect()
}
