//! The paths to write in the settings, so that a guess is confirmed and nothing else is dragged in.

use super::layout::Layout;
use super::membership::{Entry, Group};
use netvet_base::order::distinct_in_order;
use netvet_base::paths::folders_above;
use std::collections::HashMap;

pub struct Territory<'t, 's> {
    layout: &'t Layout<'s>,
    /// How many bundles that say anything lie in each folder, or below it.
    bundles_under: HashMap<&'s str, usize>,
}

impl<'t, 's> Territory<'t, 's> {
    pub fn new(layout: &'t Layout<'s>) -> Self {
        Territory { layout, bundles_under: count_under(layout, layout.entries()) }
    }

    /// For each of the group's bundles, the widest folder below the top that holds no other's, or else its file.
    pub fn of(&self, group: &Group) -> HashMap<usize, &'s str> {
        let bundles = distinct_in_order(group.members.iter().map(|member| member.entry.bundle));
        let members_under = count_under(self.layout, group.members.iter().map(|member| member.entry));
        let widest = |bundle: usize| {
            let path = self.layout.path(bundle);
            let holds_no_other = |folder: &&str| {
                folder.len() > self.layout.paths.top().len()
                    && members_under.get(folder) == self.bundles_under.get(folder)
            };
            (bundle, folders_above(path).take_while(holds_no_other).last().unwrap_or(path))
        };
        bundles.into_iter().map(widest).collect()
    }
}

/// What states no fact may be guessed into several clusters, so it makes no bundle a group's.
fn count_under<'s>(layout: &Layout<'s>, entries: impl Iterator<Item = Entry>) -> HashMap<&'s str, usize> {
    let is_telling = |&entry: &Entry| !layout.statement(entry).facts.is_empty() || layout.statement(entry).declares();
    let bundles = distinct_in_order(entries.filter(is_telling).map(|entry| entry.bundle));
    let mut counts = HashMap::new();
    for folder in bundles.into_iter().flat_map(|bundle| folders_above(layout.path(bundle))) {
        *counts.entry(folder).or_default() += 1;
    }
    counts
}
