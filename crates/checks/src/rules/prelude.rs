//! What every cross-check needs, and the ways of wording a finding that several share.

pub use crate::plan::*;
pub use netvet_base::finding::{Component, Draft, Example, Findings, RELATED_PLACES, Rule, Severity, counted, joined};
pub use netvet_base::net::Family;
pub use netvet_base::source::Place;

use netvet_base::finding::Move;
use netvet_base::net::{Cidr, Count, IpAddr};

/// Adds the range as a related place. A default's place is where it could be written.
pub fn point_at<'f>(finding: &'f mut Draft, range: &Range) -> &'f mut Draft {
    finding.about(range.party());
    match range.default {
        Some(_) => finding.related(&range.place, &format!("no {} is set here", range.noun())),
        None => finding.related(&range.place, &format!("the {}", range.noun())),
    }
}

/// Adds further places with the same cause. A few stand for the rest.
pub fn also<'p>(finding: &mut Draft, places: impl IntoIterator<Item = &'p Place>, label: &str) {
    let mut places = places.into_iter();
    for place in places.by_ref().take(RELATED_PLACES - 1) {
        finding.related(place, label);
    }
    if let Some(last) = places.next() {
        let listed = finding.unlisted.len();
        finding.unlisted.extend(places.cloned());
        match finding.unlisted.len() - listed {
            0 => finding.related(last, label),
            more => finding.related(last, &format!("{label}, and {more} more")),
        };
    }
}

/// A finding at whichever of the two is written.
pub fn overlap<'f>(rule: &'static Rule, range: &Range, other: &Range, findings: &'f mut Findings) -> &'f mut Draft {
    let (range, other) =
        if range.default.is_some() && other.default.is_none() { (other, range) } else { (range, other) };
    point_at(findings.add(rule, &range.place, format!("{range} overlaps {other}")), other)
        .between(range.party(), other.party())
}

/// Asks for one of the ranges to be moved: a written one before a default, and otherwise the first that can be.
pub fn offer_move(finding: &mut Draft, plan: &Plan<'_>, ranges: &[&Range]) {
    let wish = |range: &Range| {
        let is_of_services = range.role.is_services();
        let is_movable = is_of_services || (range.role.holder() == Some(Holder::Pods) && range.role != Role::NodeBlock);
        let to = if is_movable { plan.free_like(range.cidr)? } else { return None };
        Some(Move { noun: range.role.name(), is_of_services, place: range.place.clone(), from: range.cidr, to })
    };
    let (written, defaults): (Vec<&Range>, Vec<&Range>) = ranges.iter().partition(|range| range.default.is_none());
    finding.moves = written.into_iter().chain(defaults).filter_map(wish).collect();
    if let Some(best) = finding.moves.first() {
        finding.help = Some(best.advice());
    }
}

/// Offers to write another value for the range: over the old one, or as a new key where it is a default.
pub fn offer_value(finding: &mut Draft, range: &Range, value: Cidr, title: String) {
    match range.default.as_ref().map(|default| &default.insertion) {
        None => {
            finding.edit(title, range.place.clone(), value.to_string(), false);
        }
        Some(Some(Insertion { place, before, after })) => {
            finding.edit(title, place.clone(), format!("{before}{value}{after}"), false);
        }
        Some(None) => {}
    }
}

/// How many of a pool's blocks are handed out before the one that holds this address.
pub fn blocks_before(pool: &Range, address: IpAddr) -> Count {
    let prefix = pool.block.as_ref().and_then(|block| u8::try_from(block.prefix).ok());
    prefix.map_or(Count(0), |prefix| pool.cidr.blocks_before(address, prefix))
}
