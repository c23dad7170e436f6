//! Documents that several clusters use.

use super::Cluster;
use crate::finding::Draft;
use crate::plan::Statement;
use std::collections::HashMap;

/// A cross-check's fix suits the clusters that it was made for. It is not offered if it edits a document of another.
pub fn withdraw_one_sided_fixes(drafts: &mut [Draft], clusters: &[Cluster<'_>], statements: &[Statement]) {
    if clusters.len() < 2 || drafts.iter().all(|draft| draft.fix.is_none()) {
        return;
    }
    let mut users: HashMap<(usize, usize), Vec<usize>> = HashMap::new();
    for cluster in clusters {
        for &layer in cluster.group.statements().flat_map(|statement| &statements[statement].layers) {
            users.entry(layer).or_default().push(cluster.index);
        }
    }
    for draft in drafts.iter_mut().filter(|draft| draft.is_cross_check) {
        let edited = draft.fix.iter().flat_map(|fix| &fix.edits).map(|(place, _)| place.object.source());
        if edited
            .filter_map(|layer| users.get(&layer))
            .flatten()
            .any(|user| draft.clusters.binary_search(user).is_err())
        {
            draft.fix = None;
        }
    }
}
