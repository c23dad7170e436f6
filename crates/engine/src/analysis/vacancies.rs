//! A finding about a taken or stray address offers a free one, as an unsafe fix.

use super::cluster::Cluster;
use netvet_base::finding::{Draft, Fix, Severity};
use netvet_base::limits;
use netvet_base::net::{Interval, IntervalSet, IpAddr, grammar};
use netvet_base::source::{File, Place};
use netvet_checks::plan::{
    LoadBalancer, LoadBalancerPool, Located, Plan, Registered, Service, Usage, kept_cluster_ips,
};
use netvet_checks::rules::{CLUSTER_IP_UNAVAILABLE, LOAD_BALANCER_ADDRESS};
use std::collections::HashSet;

const ON_THE_LAN: [Usage; 6] =
    [Usage::Attachment, Usage::Endpoint, Usage::Gateway, Usage::LoadBalancer, Usage::Node, Usage::Reserved];

pub fn may_offer(draft: &Draft, files: &[File]) -> bool {
    [LOAD_BALANCER_ADDRESS.id, CLUSTER_IP_UNAVAILABLE.id].contains(&draft.rule.id)
        && draft.severity > Severity::Note
        && draft.clusters.len() == 1
        && files.get(draft.place.object.file).is_some_and(|file| !file.parsed)
}

/// `held` is all that the files and the site hold, and `earlier` all that the base did.
pub fn offer(
    drafts: &mut [Draft],
    clusters: &[Cluster<'_>],
    files: &[File],
    held: &[Registered<'_>],
    earlier: &[Registered<'_>],
) {
    let earlier = earlier.iter().map(|was| (was.holder.as_str(), was.interval)).collect();
    let mut vacancies = Vacancies { files, held, earlier, offered: Vec::new() };
    for (number, draft) in drafts.iter_mut().filter(|draft| may_offer(draft, files)).enumerate() {
        if number >= limits::OFFERED_ADDRESSES {
            draft.explain("No free address is offered until the findings above are mended.");
            continue;
        }
        let plan = &clusters[draft.clusters[0]].plan;
        let found = if draft.rule.id == LOAD_BALANCER_ADDRESS.id {
            vacancies.for_load_balancer(draft, plan)
        } else {
            vacancies.for_cluster_ip(draft, plan)
        };
        if let Some((places, free)) = found {
            vacancies.offered.push(Interval::single(free));
            let edits = places.into_iter().map(|place| (place.clone(), free.to_string())).collect();
            draft.fix = Some(Fix { title: format!("Write {free}, which nothing in sight holds"), safe: false, edits });
        }
    }
}

struct Vacancies<'v> {
    files: &'v [File],
    held: &'v [Registered<'v>],
    earlier: HashSet<(&'v str, Interval)>,
    offered: Vec<Interval>,
}

/// Where to write which address.
type Offer<'p> = (Vec<&'p Place>, IpAddr);

impl Vacancies<'_> {
    fn for_load_balancer<'p>(&self, draft: &Draft, plan: &Plan<'p>) -> Option<Offer<'p>> {
        let claim_at = |place: &Place| {
            plan.load_balancers
                .iter()
                .find_map(|&service| Some((service, service.pinned.iter().find(|pinned| pinned.place.is_same(place))?)))
        };
        let own = claim_at(&draft.place)?;
        let rival = draft.related.iter().find_map(|(_, place)| claim_at(place));
        // No one value parts two Services that share it.
        if rival.is_some_and(|(_, taken)| is_same_text(&taken.place, &own.1.place)) {
            return None;
        }
        let (service, at) = [own].into_iter().chain(rival).min_by_key(|&claim| self.has_it_already(claim))?;
        let serves = |pool: &&LoadBalancerPool| {
            pool.interval.first.is_ipv4() == at.value.is_ipv4()
                && service.provider.is_none_or(|provider| provider == pool.owner)
                && service.pool.as_ref().is_none_or(|(name, _)| pool.name.as_ref() == Some(name))
        };
        let pools = || plan.load_balancer_pools.iter().copied().filter(serves);
        let own_pool = pools().filter(|pool| pool.interval.contains(at.value));
        let free = own_pool.chain(pools()).find_map(|pool| {
            let is_on_lan = |held: &&Registered<'_>| ON_THE_LAN.contains(&held.usage) && held.takes_from(pool.interval);
            let taken = self.held.iter().filter(is_on_lan).map(|held| held.interval).collect();
            self.lowest(pool.interval, taken, |address| !pool.withholds(address) && !ends_a_network(address))
        })?;
        self.is_written(&at.place, at.value).then(|| (vec![&at.place], free))
    }

    /// Of two Services on one address, the one that runs keeps it.
    fn has_it_already(&self, (service, at): (&LoadBalancer, &Located)) -> bool {
        service.assigned.iter().any(|assigned| assigned.value == at.value)
            || self.earlier.contains(&(&service.full_name(), Interval::single(at.value)))
    }

    fn for_cluster_ip<'p>(&self, draft: &Draft, plan: &Plan<'p>) -> Option<Offer<'p>> {
        let asked_by = |service: &&'p Service| {
            Some((*service, service.cluster_ips.iter().find(|at| at.place.is_same(&draft.place))?))
        };
        // Every kubelet must agree with the DNS Service's address.
        let (service, at) = plan.service_objects.iter().find_map(asked_by).filter(|(service, _)| !service.is_dns)?;
        let ranges = &plan.known_services()?.ranges;
        let range = ranges.iter().find(|range| range.cidr.first().is_ipv4() == at.value.is_ipv4())?.cidr;
        let kept = kept_cluster_ips(range)?.last;
        let taken = plan.service_objects.iter().flat_map(|service| &service.cluster_ips);
        let taken = taken.map(|at| Interval::single(at.value)).collect();
        let free = self.lowest(range.interval(), taken, |address| address > kept && address != range.last())?;
        let again = service.first_ip_again.iter().filter(|_| service.cluster_ips[0].place.is_same(&at.place));
        let places: Vec<&Place> = again.filter(|again| !is_same_text(again, &at.place)).chain([&at.place]).collect();
        places.iter().all(|place| self.is_written(place, at.value)).then_some((places, free))
    }

    fn lowest(
        &self,
        space: Interval,
        mut taken: Vec<Interval>,
        is_given_out: impl Fn(IpAddr) -> bool,
    ) -> Option<IpAddr> {
        taken.extend(&self.offered);
        let addresses = |gap: Interval| {
            std::iter::successors(Some(gap.first), |&address| Interval::single(address).next_address())
                .take_while(move |&address| address <= gap.last)
        };
        IntervalSet::new(&taken).gaps_within(space).into_iter().flat_map(addresses).find(|&at| is_given_out(at))
    }

    /// The address stands there whole, and is not put together from parts.
    fn is_written(&self, place: &Place, address: IpAddr) -> bool {
        let text = self.files.get(place.object.file).and_then(|file| file.text.get(place.span.clone()));
        place.editable && text.and_then(grammar::lenient) == Some(address)
    }
}

fn is_same_text(a: &Place, b: &Place) -> bool {
    a.object.file == b.object.file && a.span == b.span
}

/// A pool may hold these, but a LAN seldom serves them.
fn ends_a_network(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => matches!(address.octets()[3], 0 | 255),
        IpAddr::V6(address) => address.segments()[7] == 0,
    }
}
