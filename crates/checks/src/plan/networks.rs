//! Networks, and what must lie inside them. The two may be stated by different documents.

use super::{Located, Range};
use netvet_base::finding::{Component, Party};
use netvet_base::net::{Cidr, Interval};
use netvet_base::source::Place;

/// A VPC, a machine network, or any other range that holds others. Facts with one key add up to one network.
pub struct Network {
    /// What ties it to its members, within a cluster.
    pub key: String,
    /// What a message calls it.
    pub noun: &'static str,
    pub ranges: Vec<Range>,
    /// No range is unknown or faulty.
    pub complete: bool,
    pub place: Place,
}

/// A subnet or an address that must lie within one of a network's ranges.
pub struct Contained {
    /// The network's key. If no such network is in sight, nothing is concluded.
    pub network: String,
    /// As a message names it: `subnet 10.0.1.0/24`.
    pub name: String,
    pub interval: Interval,
    pub place: Place,
    pub refuser: Option<Component>,
}

impl Contained {
    pub fn range(network: &str, noun: &str, cidr: Cidr, place: Place, refuser: Option<Component>) -> Contained {
        Contained { network: network.into(), name: format!("{noun} {cidr}"), interval: cidr.interval(), place, refuser }
    }

    pub fn party(&self) -> Party {
        Party { place: self.place.clone(), interval: self.interval }
    }

    pub fn address(network: &str, noun: &str, address: &Located, refuser: Option<Component>) -> Contained {
        let (name, interval) = (format!("{noun} {}", address.value), Interval::single(address.value));
        Contained { network: network.into(), name, interval, place: address.place.clone(), refuser }
    }
}
