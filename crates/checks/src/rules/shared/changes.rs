//! The checks of a change. A Terraform plan carries its own base, so `breaking-change` is among the resolvers' rules.

use crate::plan::cloud::changes::{Outcome, Part};
use crate::rules::prelude::*;
use crate::rules::shared::machines::index_of_addresses;
use crate::rules::{NOT_COMPARED, RANGE_CHANGED};
use netvet_base::net::IntervalIndex;
use netvet_deploy::rules::{BREAKING_CHANGE, breaking_change};

const WITH_CARE: &str = "every component that holds the range must be changed and restarted";
const REBUILD: &str = "nodes and Services keep the addresses that they have, so the cluster must be built again";

/// Two versions of one cluster or network.
pub struct Versions<'v> {
    pub before: &'v Plan<'v>,
    pub after: &'v Plan<'v>,
    pub differences: &'v [Difference<'v>],
}

pub fn check(versions: &Versions<'_>, findings: &mut Findings) {
    let mut reported: Vec<(&Place, usize)> = Vec::new();
    for difference in versions.differences {
        let Some((was, is)) = difference.was.zip(difference.is) else { continue };
        let Some((severity, consequence)) = consequence(versions, was, is) else { continue };
        let subject = format!("{} {}", is.usage.noun(), is.holder);
        // A network and the subnets that are cut from it change for one cause.
        let is_same_text = |place: &Place| place.object.file == is.place.object.file && place.span == is.place.span;
        if let Some(&(_, at)) = reported.iter().find(|(place, _)| is_same_text(place)) {
            let draft = &mut findings.drafts[at];
            draft.severity = draft.severity.max(severity);
            if !draft.message.contains(&was.value()) {
                draft.message += &format!("; {} goes from {} to {} with it", subject.trim(), was.value(), is.value());
            }
            continue;
        }
        reported.push((is.place, findings.drafts.len()));
        let holder = if is.holder.is_empty() { &versions.after.name } else { &is.holder };
        let values = [was.value(), is.value()];
        let rule = if matches!(is.usage, Usage::Pods | Usage::Services) { &RANGE_CHANGED } else { &BREAKING_CHANGE };
        let finding = breaking_change::report(rule, findings, is.place, subject.trim(), holder, &values, consequence);
        // A migration passes through such an update.
        finding.severity(severity).may_be_mended = true;
    }
    whole_lists(versions, findings);
    node_blocks(versions, findings);
    abandoned_addresses(versions, findings);
}

fn consequence(versions: &Versions<'_>, was: &Registered<'_>, is: &Registered<'_>) -> Option<(Severity, &'static str)> {
    let grows = is.interval.contains(was.interval.first) && is.interval.contains(was.interval.last);
    let Versions { before, after, .. } = versions;
    let part = match is.usage {
        Usage::Pods if before.known_pods().and(after.known_pods()).is_none_or(is_a_copy) => return None,
        Usage::Services if before.known_services().and(after.known_services()).is_none_or(is_a_copy) => return None,
        Usage::Pods | Usage::Services
            if after.infrastructure.siting().is_some_and(|siting| siting.service.is_some()) =>
        {
            return Some((Severity::Error, "the cloud cannot change it, so the cluster would be replaced"));
        }
        Usage::Pods | Usage::Services if grows => return Some((Severity::Warning, WITH_CARE)),
        Usage::Pods | Usage::Services => return Some((Severity::Error, REBUILD)),
        Usage::PodPool if !grows => return Some((Severity::Warning, "running pods keep addresses from the old one")),
        Usage::LoadBalancer | Usage::ClusterIp | Usage::Endpoint => {
            return Some((Severity::Warning, "whoever uses the old address loses it"));
        }
        Usage::Network => Part::Block,
        Usage::Subnet => Part::Subnet,
        Usage::SecondaryRange => Part::SecondaryRange,
        _ => return None,
    };
    // Clouds change IPv6 ranges in place.
    match is.cloud.filter(|_| is.interval.first.is_ipv4())?.on_change(part, grows)? {
        Outcome::Harmless => None,
        Outcome::Replaced => Some((Severity::Error, breaking_change::REPLACED)),
        Outcome::Refused => Some((Severity::Error, "the plan shows an update, and the cloud refuses it")),
        Outcome::RefusedWhileInUse => Some((Severity::Warning, "the cloud refuses that while it is in use")),
    }
}

/// A component's copy of a range may be corrected at any time.
fn is_a_copy(list: &RangeList) -> bool {
    list.rank == Rank::Repeated
}

/// What no pair of ranges shows: a family that comes or goes, another order, or a range that no pod draws on.
fn whole_lists(Versions { before, after, differences }: &Versions<'_>, findings: &mut Findings) {
    for (usage, was, is) in
        [(Usage::Pods, &before.pods, &after.pods), (Usage::Services, &before.services, &after.services)]
    {
        let Some((was, is)) = was.as_ref().zip(is.as_ref()).filter(|(_, is)| is.complete) else { continue };
        let is_paired = |one: &Difference<'_>| one.was.and(one.is).is_some_and(|is| is.usage == usage);
        // A ServiceCIDR has rules of its own for updates.
        if [was, is].iter().any(|list| is_a_copy(list) || list.rank == Rank::Recorded) {
            continue;
        }
        if !was.complete {
            let message =
                format!("the old {} is faulty or unknown, so this one was not compared with it", usage.noun());
            findings.add(&NOT_COMPARED, &is.place, message);
        } else if !was.has_same_ranges(is) && !differences.iter().any(is_paired) {
            let added = is.ranges.iter().find(|range| was.ranges.iter().all(|kept| kept.cidr != range.cidr));
            let (place, values) = (added.map_or(&is.place, |range| &range.place), [was.text(), is.text()]);
            breaking_change::report(&RANGE_CHANGED, findings, place, usage.noun(), &after.name, &values, WITH_CARE)
                .severity(Severity::Warning);
        }
    }
}

fn node_blocks(Versions { before, after, .. }: &Versions<'_>, findings: &mut Findings) {
    for range in after.pod_ranges() {
        let earlier = before.pod_ranges().iter().find(|earlier| earlier.cidr == range.cidr);
        let Some((was, is)) = earlier.and_then(|earlier| earlier.block.as_ref()).zip(range.block.as_ref()) else {
            continue;
        };
        if was.prefix != is.prefix && was.rank.min(is.rank) > Rank::Guess {
            let values = [was, is].map(|block| format!("/{}", block.prefix));
            let consequence = "nodes keep the blocks that they have";
            breaking_change::report(
                &RANGE_CHANGED,
                findings,
                &is.place,
                "node block size",
                &after.name,
                &values,
                consequence,
            )
            .severity(Severity::Warning);
        }
    }
}

/// A pool that shrinks or goes under an address in use. While any pool is left, a pinned one has a finding of its own.
fn abandoned_addresses(Versions { before, after, .. }: &Versions<'_>, findings: &mut Findings) {
    let pools = &after.load_balancer_pools;
    if after.profile.is_unknown(Unknown::LoadBalancerPools) {
        return;
    }
    let pinned: Vec<_> =
        after.load_balancers.iter().flat_map(|one| one.pinned.iter().map(move |at| (*one, at))).collect();
    let (served, pins) = (IntervalIndex::new(pools.iter().map(|pool| pool.interval).collect()), pinned.iter());
    let pins = index_of_addresses(pins.map(|&(_, at)| at));
    let assigned = before.load_balancers.iter().flat_map(|one| one.assigned.iter().map(move |at| (*one, at)));
    let unserved = assigned.filter(|(_, at)| served.holding(at.value).or(pins.holding(at.value)).is_none());
    let is_none_left = pools.is_empty()
        && !after.profile.is_unknown(Unknown::Documents)
        && !after.profile.announces_any_address.is(true);
    let abandoned = if is_none_left { pinned } else { unserved.collect() };
    for was in &before.load_balancer_pools {
        let lost: Vec<_> = abandoned.iter().filter(|(_, at)| was.interval.contains(at.value)).collect();
        let Some((_, first)) = lost.first() else { continue };
        let is_successor = |is: &&&LoadBalancerPool| is.name == was.name || is.interval.overlaps(was.interval);
        let (place, is) = match pools.iter().find(is_successor) {
            Some(is) => (&is.place, is.interval.to_string()),
            // A dump may have pools that are kept elsewhere.
            None if is_none_left && before.load_balancers.iter().all(|one| one.assigned.is_empty()) => {
                (&first.place, "none".into())
            }
            None => continue,
        };
        let lost = joined(lost.iter().map(|(service, at)| format!("{} loses {}", service.name, at.value)), ", ");
        let (name, values) = (was.name.as_deref().unwrap_or(&after.name), [was.interval.to_string(), is]);
        breaking_change::report(&BREAKING_CHANGE, findings, place, "load-balancer pool", name, &values, &lost)
            .severity(Severity::Warning);
    }
}
