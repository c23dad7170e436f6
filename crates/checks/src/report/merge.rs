//! One cause gives one finding, however many checks came upon it.

use netvet_base::finding::Draft;
use netvet_base::order::Order;

/// The findings in file and line order, without repeats.
pub fn merge(mut drafts: Vec<Draft>) -> Vec<Draft> {
    drafts.order_by(|a, b| sort_key(a).cmp(&sort_key(b)));
    let mut merged: Vec<Draft> = Vec::new();
    for mut draft in drafts {
        match merged.last_mut() {
            Some(last) if is_repeat(last, &draft) => {
                // The other party may stand elsewhere in each cluster.
                last.unlisted.extend(draft.places().cloned());
                last.unlisted.append(&mut draft.unlisted);
                last.parties.append(&mut draft.parties);
                last.conflicts.append(&mut draft.conflicts);
                last.rejected_by.merge(draft.rejected_by);
                last.severity = last.severity.max(draft.severity);
                if let Some(&cluster) = draft.clusters.first().filter(|cluster| Some(*cluster) != last.clusters.last())
                {
                    last.clusters.push(cluster);
                    // Each cluster has its own idea of a free range.
                    last.fix.take_if(|fix| draft.fix.is_none_or(|other| other.title != fix.title));
                }
            }
            _ => merged.push(draft),
        }
    }
    merged
}

fn sort_key(Draft { place, rule, message, .. }: &Draft) -> (usize, usize, usize, &str, &str) {
    (place.object.file, place.span.start, place.span.end, rule.id, message)
}

fn is_repeat(a: &Draft, b: &Draft) -> bool {
    a.rule.id == b.rule.id && a.message == b.message && a.place.is_same(&b.place)
}
