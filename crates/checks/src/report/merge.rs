//! One cause gives one finding, however many checks came upon it.

use netvet_base::finding::{Draft, Party};
use netvet_base::order::Order;
use netvet_base::source::Place;

/// How many of a finding's places and parties a repeat's are compared with. A copy of a later one only costs memory.
const LOOKED_AT: usize = 8;

/// The findings in file and line order, without repeats.
pub fn merge(mut drafts: Vec<Draft>) -> Vec<Draft> {
    drafts.order_by(|a, b| sort_key(a).cmp(&sort_key(b)));
    let mut merged: Vec<Draft> = Vec::new();
    for mut draft in drafts {
        match merged.last_mut() {
            Some(last) if is_repeat(last, &draft) => {
                // The other party may stand elsewhere in each cluster.
                let is_listed = |place: &&Place| last.places().take(LOOKED_AT).any(|listed| listed.is_same(place));
                let elsewhere: Vec<Place> = draft.places().filter(|place| !is_listed(place)).cloned().collect();
                last.unlisted.extend(elsewhere);
                last.unlisted.append(&mut draft.unlisted);
                draft.parties.retain(|party| !last.parties.iter().take(LOOKED_AT).any(|known| is_same(known, party)));
                draft.conflicts.retain(|[a, b]| {
                    !last.conflicts.iter().take(LOOKED_AT).any(|[c, d]| is_same(a, c) && is_same(b, d))
                });
                last.parties.append(&mut draft.parties);
                last.conflicts.append(&mut draft.conflicts);
                last.rejected_by.merge(draft.rejected_by);
                last.severity = last.severity.max(draft.severity);
                if draft.clusters.first().is_some_and(|cluster| Some(cluster) != last.clusters.last()) {
                    // Each cluster has its own idea of a free range.
                    last.fix.take_if(|fix| draft.fix.is_none_or(|other| other.title != fix.title));
                }
                last.clusters.append(&mut draft.clusters);
            }
            _ => merged.push(draft),
        }
    }
    for draft in &mut merged {
        draft.clusters.order();
        draft.clusters.dedup();
    }
    merged
}

fn is_same(a: &Party, b: &Party) -> bool {
    a.interval == b.interval && a.place.is_same(&b.place)
}

fn sort_key(Draft { place, rule, message, .. }: &Draft) -> (usize, usize, usize, &str, &str) {
    (place.object.file, place.span.start, place.span.end, rule.id, message)
}

fn is_repeat(a: &Draft, b: &Draft) -> bool {
    a.rule.id == b.rule.id && a.message == b.message && a.place.is_same(&b.place)
}
