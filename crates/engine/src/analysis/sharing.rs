//! Documents that several clusters use. A finding that only some of them have is not mended there.

use super::Cluster;
use netvet_base::finding::Draft;
use netvet_base::order::Order;
use netvet_base::source::Place;
use netvet_checks::plan::Statement;
use netvet_checks::report;
use std::collections::HashMap;

/// The clusters that use each part of the input, in order.
pub struct Users {
    of_statement: Vec<Vec<usize>>,
    /// For a document that a tool deploys, by its file and position.
    of_layer: HashMap<(usize, usize), Vec<usize>>,
}

impl Users {
    pub fn of(clusters: &[Cluster<'_>], statements: &[Statement]) -> Users {
        let mut users = Users { of_statement: vec![Vec::new(); statements.len()], of_layer: HashMap::new() };
        for cluster in clusters {
            for statement in cluster.group.statements() {
                users.of_statement[statement].push(cluster.index);
                for &layer in &statements[statement].layers {
                    users.of_layer.entry(layer).or_default().push(cluster.index);
                }
            }
        }
        users
    }

    /// Whether a cluster other than these would see an edit at this place.
    pub fn has_other_than(&self, clusters: &[usize], place: &Place) -> bool {
        let of_statement = place.object.statement.and_then(|statement| self.of_statement.get(statement));
        let mut users = of_statement.into_iter().chain(self.of_layer.get(&place.object.source())).flatten();
        users.any(|user| clusters.binary_search(user).is_err())
    }
}

/// A fault counts once, however many clusters share it. What is yet to be doubted for one cluster stays that one's.
pub fn merge_sure_repeats(drafts: Vec<Draft>, clusters: &[Cluster<'_>]) -> Vec<Draft> {
    let is_sure = |draft: &Draft| {
        let [only] = draft.clusters[..] else { return true };
        let Cluster { group, borrowed, .. } = &clusters[only];
        let cited: Vec<usize> = draft.places().filter_map(|place| place.object.statement).collect();
        let is_guessed = draft.is_cross_check && group.rests_on_guess(&cited);
        !is_guessed && !cited.iter().any(|one| borrowed.contains(one))
    };
    let (sure, mut drafts): (Vec<_>, Vec<_>) = drafts.into_iter().partition(is_sure);
    drafts.append(&mut report::merge(sure));
    drafts
}

/// Where a value that suits other clusters clashes with one of this cluster's own, the own one is the line to edit.
pub fn point_at_unshared_side(drafts: &mut [Draft], clusters: &[Cluster<'_>], statements: &[Statement]) {
    if clusters.len() < 2 || drafts.iter().all(|draft| draft.conflicts.is_empty()) {
        return;
    }
    let users = Users::of(clusters, statements);
    for draft in drafts.iter_mut().filter(|draft| users.has_other_than(&draft.clusters, &draft.place)) {
        let is_party = |place: &Place| draft.conflicts.iter().flatten().any(|party| party.place.is_same(place));
        let is_unshared = |place: &Place| !place.is_nowhere() && !users.has_other_than(&draft.clusters, place);
        if let Some(unshared) = draft.related.iter().position(|(_, place)| is_party(place) && is_unshared(place)) {
            let (label, place) = &mut draft.related[unshared];
            std::mem::swap(&mut draft.place, place);
            *label = "the other side, which more clusters share".into();
        }
    }
    drafts.order_by_key(|draft| (draft.place.object.file, draft.place.span.start));
}

/// A cross-check's fix suits the clusters that it was made for. It is not offered if it edits a document of another.
pub fn withdraw_one_sided_fixes(drafts: &mut [Draft], clusters: &[Cluster<'_>], statements: &[Statement]) {
    if clusters.len() < 2 || drafts.iter().all(|draft| draft.fix.is_none()) {
        return;
    }
    let users = Users::of(clusters, statements);
    for draft in drafts.iter_mut().filter(|draft| draft.is_cross_check) {
        draft.fix.take_if(|fix| fix.edits.iter().any(|(place, _)| users.has_other_than(&draft.clusters, place)));
    }
}
