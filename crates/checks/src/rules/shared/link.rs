//! The nodes' own link, on which alone an address that is announced by ARP is reached.

use crate::rules::prelude::*;
use netvet_base::net::{Cidr, Interval, IntervalIndex, IpAddr, space};
use std::collections::BTreeMap;

/// Where no mask is in sight, this is taken for the widest that a LAN gets.
const WIDEST_LAN: u8 = 16;

/// What one family's networks and nodes show of it.
pub struct Link<'p> {
    /// The networks that are written, then the widest around each node that is in none of them.
    reach: IntervalIndex,
    /// Some node's address says nothing of its link: a public or an overlay's is often only the one to log in at.
    is_open: bool,
    network: Option<&'p Range>,
    node: Option<&'p Located>,
}

impl<'p> Link<'p> {
    pub fn of(plan: &Plan<'p>, family: Family, nodes: &BTreeMap<IpAddr, &'p Located>) -> Link<'p> {
        let is_link = |range: &&Range| matches!(range.role, Role::Nodes | Role::Link) && range.family() == family;
        let networks: Vec<&Range> = plan.ranges.iter().copied().filter(is_link).collect();
        let index = index_of(networks.iter().copied());
        let is_elsewhere = |at: &&Located| Family::of(at.value) == family && index.holding(at.value).is_none();
        let elsewhere: Vec<&Located> = nodes.values().copied().filter(is_elsewhere).collect();
        let around = elsewhere.iter().filter_map(|at| Cidr::new(at.value, WIDEST_LAN));
        let reach = networks.iter().map(|network| network.cidr).chain(around).map(Cidr::interval);
        Link {
            reach: IntervalIndex::new(reach.collect()),
            is_open: elsewhere.iter().any(|at| !space::is_private(at.value)),
            network: networks.first().copied(),
            node: elsewhere.first().copied(),
        }
    }

    /// Warns of addresses that lie off it. `subject` is what a message calls them.
    pub fn require(
        &self,
        rule: &'static Rule,
        subject: &str,
        interval: Interval,
        place: &Place,
        findings: &mut Findings,
    ) {
        let (relation, other, label) = match (self.network, self.node) {
            _ if self.is_open || self.reach.find(interval).is_some() => return,
            (Some(network), _) => (format!("is outside {network}"), &network.place, "the nodes' network"),
            (None, Some(node)) => (format!("is far from the nodes, such as {}", node.value), &node.place, "a node"),
            (None, None) => return,
        };
        findings
            .add(rule, place, format!("{subject} {relation}"))
            .severity(Severity::Warning)
            .related(other, label)
            .help("It is announced only on the nodes' own link. Use a free address of that network.");
    }
}
