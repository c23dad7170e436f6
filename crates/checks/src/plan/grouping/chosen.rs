//! The clusters that the user's settings define.

use super::layout::{Chosen, Layout};
use super::membership::Entry;
use crate::plan::Part;
use netvet_base::paths::canonical;

/// For each bundle, the user's clusters that it is in. Two may list one folder.
pub struct Choice(Vec<Vec<usize>>);

impl Choice {
    pub fn new(layout: &Layout<'_>) -> Choice {
        Choice((0..layout.bundles.len()).map(|bundle| clusters_of(layout, bundle)).collect())
    }

    pub fn of(&self, layout: &Layout<'_>, entry: Entry) -> &[usize] {
        let (statement, bundle) = (layout.statement(entry), &layout.bundles[entry.bundle]);
        let is_for_another = bundle.is_applied() && matches!(statement.part, Part::DeclaresWorkload | Part::OfWorkload);
        if statement.part == Part::Alone || bundle.is_unused || is_for_another { &[] } else { &self.0[entry.bundle] }
    }
}

/// A deployment goes by the file that defines it; failing that, by where all its documents are written.
fn clusters_of(layout: &Layout<'_>, index: usize) -> Vec<usize> {
    let bundle = &layout.bundles[index];
    let those = |test: &dyn Fn(&Chosen) -> bool| -> Vec<usize> {
        (0..layout.chosen.len()).filter(|&cluster| test(&layout.chosen[cluster])).collect()
    };
    // One file can define a deployment for each cluster.
    let mut targeted = those(&|chosen| bundle.target.as_deref().map(canonical) == Some(canonical(&chosen.name)));
    let listing = those(&|chosen| chosen.lists(bundle.file));
    let holding = those(&|chosen| bundle.statements.iter().all(|&at| chosen.lists(layout.statements[at].file)));
    // The user's word beats a name that only the file's path gives.
    let of_path = layout.paths.classification(bundle.file).environment.as_ref().map(|environment| &environment.name);
    if !listing.is_empty() && of_path.is_some() && bundle.target.as_deref().map(canonical).as_ref() == of_path {
        targeted.retain(|cluster| listing.contains(cluster));
    }
    let is_overlay = layout.position(index).environment.is_some();
    [targeted, listing, if is_overlay { Vec::new() } else { holding }]
        .into_iter()
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}
