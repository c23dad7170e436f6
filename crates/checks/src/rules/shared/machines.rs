//! The addresses that machines answer for, as against those that a load balancer hands out.

use crate::rules::prelude::*;
use netvet_base::net::{Interval, IntervalIndex};

/// A pool of this size is a LAN as a whole, with or without its ends, and no stretch that is set aside in one.
const WHOLE_LAN: i64 = 250;

/// The addresses that machines answer for, each with what it is.
pub struct Machines<'p> {
    addresses: Vec<(&'p Located, &'static str)>,
    index: IntervalIndex,
}

impl<'p> Machines<'p> {
    pub fn of(plan: &Plan<'p>) -> Machines<'p> {
        // A live node lists the virtual addresses that it holds for now after its own.
        let lasting_addresses = |&node: &&'p Node| {
            let is_first = |at: &&Located| {
                let first = node.addresses.iter().find(|first| first.value.is_ipv4() == at.value.is_ipv4());
                first.is_some_and(|first| first.value == at.value)
            };
            node.addresses.iter().filter(move |at| node.origin != Origin::Object || is_first(at)).collect::<Vec<_>>()
        };
        let mut addresses: Vec<_> =
            plan.nodes.iter().flat_map(lasting_addresses).map(|at| (at, "node address")).collect();
        for address in &plan.addresses {
            match address.role {
                AddressRole::Api => addresses.push((&address.at, "node address")),
                role if role.is_vip() => addresses.push((&address.at, "virtual IP")),
                _ => {}
            }
        }
        let index = index_of_addresses(addresses.iter().map(|(at, _)| *at));
        Machines { addresses, index }
    }

    pub fn within(&self, interval: Interval) -> Option<(&'p Located, &'static str)> {
        self.index.find(interval).map(|at| self.addresses[at])
    }

    pub fn all_within(&self, interval: Interval) -> impl Iterator<Item = &'p Located> + '_ {
        self.addresses.iter().map(|&(at, _)| at).filter(move |at| interval.contains(at.value))
    }
}

pub fn index_of_addresses<'p>(addresses: impl Iterator<Item = &'p Located>) -> IntervalIndex {
    IntervalIndex::new(addresses.map(|at| Interval::single(at.value)).collect())
}

pub fn is_whole_lan(pool: &LoadBalancerPool) -> bool {
    pool.interval.size().holds(WHOLE_LAN)
}
