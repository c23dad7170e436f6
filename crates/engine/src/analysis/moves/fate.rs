//! Whether an address follows a move, judged by its value alone, since no format has said what it is for.

use netvet_base::net::mention::Mention;
use netvet_base::net::{Cidr, Family, Interval, IntervalIndex, IpAddr, space};
use netvet_checks::plan::{Holder, Holding, Plan};
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Follows,
    Stays,
    Unclear,
}

const USUAL_DNS_OFFSET: u8 = 10;

/// What the clusters that move say of the addresses in the range.
pub struct Fates {
    from: Cidr,
    to: Cidr,
    following: HashSet<(IpAddr, IpAddr)>,
    staying: HashSet<(IpAddr, IpAddr)>,
    /// Parts of the range in which every address stays.
    enclaves: IntervalIndex,
    /// Parts of the range that both pods and Services have.
    contested: IntervalIndex,
    /// Real hosts use the range, and nobody knows where their networks end.
    is_inhabited: bool,
}

impl Fates {
    pub fn new(mover: Holder, from: Cidr, to: Cidr, holdings: &[&Holding<'_>], plans: &[&Plan<'_>]) -> Fates {
        let (mut following, mut staying) = (HashSet::new(), HashSet::new());
        let (mut enclaves, mut contested, mut is_inhabited) = (Vec::new(), Vec::new(), space::is_public_ipv4(from));
        let implied = plans.iter().flat_map(|plan| implied_addresses(plan));
        for (holder, interval) in holdings.iter().map(|holding| (holding.holder, holding.interval)).chain(implied) {
            if holder == mover {
                following.insert(ends(interval));
                continue;
            }
            staying.insert(ends(interval));
            if matches!(holder, Holder::Pods | Holder::Services) {
                contested.push(interval);
                continue;
            }
            let network = network_around(interval);
            staying.insert(ends(network));
            is_inhabited |= interval.overlaps(from.interval());
            // A Service's address may be pinned anywhere, in another's network too. A pod's is not.
            let is_enclave = holder == Holder::Machines || mover == Holder::Pods;
            if is_enclave && !(network.contains(from.first()) && network.contains(from.last())) {
                enclaves.push(network);
            }
        }
        let (enclaves, contested) = (IntervalIndex::new(enclaves), IntervalIndex::new(contested));
        Fates { from, to, following, staying, enclaves, contested, is_inhabited }
    }

    pub fn is_known_to_follow(&self, mention: &Mention) -> bool {
        self.following.contains(&ends(mention.cidr.interval()))
    }

    pub fn of(&self, mention: &Mention, lists_private_space: bool) -> Fate {
        let interval = mention.cidr.interval();
        let is_known_to_stay = self.staying.contains(&ends(interval));
        if !self.from.covers(mention.cidr) {
            // A wider range may be written so as to take in the one that moves.
            return if is_known_to_stay || mention.cidr.covers(self.to) { Fate::Stays } else { Fate::Unclear };
        }
        match (self.is_known_to_follow(mention), is_known_to_stay) {
            (true, false) if !(lists_private_space && mention.cidr == self.from) => Fate::Follows,
            (true, _) => Fate::Unclear,
            (false, true) => Fate::Stays,
            _ if self.enclaves.find(interval).is_some() => Fate::Stays,
            _ if self.is_inhabited || self.contested.find(interval).is_some() => Fate::Unclear,
            _ => Fate::Follows,
        }
    }

    /// 192.168.0.0/16 is a common pod range, and also one entry in every list of the private networks.
    pub fn lists_private_space(&self, file: &[Mention]) -> bool {
        let is_another = |other: &Mention| other.cidr != self.from && space::PRIVATE.contains(&other.cidr);
        space::PRIVATE.contains(&self.from) && file.iter().any(is_another)
    }
}

fn ends(interval: Interval) -> (IpAddr, IpAddr) {
    (interval.first, interval.last)
}

/// For one machine's address, the network that it most likely is on.
fn network_around(interval: Interval) -> Interval {
    let usual = Cidr::new(interval.first, Family::of(interval.first).pick(24, 64));
    usual.filter(|_| interval.first == interval.last).map_or(interval, Cidr::interval)
}

/// Addresses that mean something though no document states them: a range's own, the API server's and DNS's.
fn implied_addresses(plan: &Plan<'_>) -> Vec<(Holder, Interval)> {
    let dns = plan.profile.dns_offset.get().unwrap_or(USUAL_DNS_OFFSET);
    let of_pods = plan.pod_ranges().iter().map(|range| (Holder::Pods, range.cidr.first()));
    let of_services = plan.service_ranges().iter().flat_map(|range| [0, 1, dns].map(|offset| range.cidr.nth(offset)));
    let all = of_pods.chain(of_services.flatten().map(|address| (Holder::Services, address)));
    all.map(|(holder, address)| (holder, Interval::single(address))).collect()
}
