//! The paths to write in the settings, so that a guess is confirmed and nothing else is dragged in.

use super::layout::Layout;
use super::membership::Group;
use netvet_base::order::distinct_in_order;
use netvet_base::paths::folders_above;
use std::collections::HashMap;

pub struct Territory<'t, 's> {
    layout: &'t Layout<'s>,
    /// How many bundles lie in each folder, or below it.
    bundles_under: HashMap<&'s str, usize>,
}

impl<'t, 's> Territory<'t, 's> {
    pub fn new(layout: &'t Layout<'s>) -> Self {
        Territory { layout, bundles_under: count_under(layout, 0..layout.bundles.len()) }
    }

    /// For each of the group's bundles, the widest folder below the top that holds no other's, or else its file.
    pub fn of(&self, group: &Group) -> HashMap<usize, &'s str> {
        let bundles = distinct_in_order(group.members.iter().map(|member| member.entry.bundle));
        let members_under = count_under(self.layout, bundles.iter().copied());
        let widest = |bundle: usize| {
            let path = self.layout.path(bundle);
            let holds_no_other = |folder: &&str| {
                folder.len() > self.layout.paths.top().len() && members_under[folder] == self.bundles_under[folder]
            };
            (bundle, folders_above(path).take_while(holds_no_other).last().unwrap_or(path))
        };
        bundles.into_iter().map(widest).collect()
    }
}

fn count_under<'s>(layout: &Layout<'s>, bundles: impl Iterator<Item = usize>) -> HashMap<&'s str, usize> {
    let mut counts = HashMap::new();
    for folder in bundles.flat_map(|bundle| folders_above(layout.path(bundle))) {
        *counts.entry(folder).or_default() += 1;
    }
    counts
}
