//! Which cluster or network of the base each one is a later version of.

use super::side::Side;
use crate::analysis::cluster::Cluster;
use netvet_base::source::folder_of;
use netvet_checks::plan::{Basis, Layout, Reason};
use std::collections::HashMap;

/// One side is absent for what is new, or gone.
pub type Pair<'a, 'b, 's> = (Option<&'a Cluster<'b>>, Option<&'a Cluster<'s>>);

/// What a cluster is known by. Any part may be empty.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Identity<'a> {
    name: &'a str,
    environment: &'a str,
    folder: &'a str,
    file: &'a str,
}

type View = fn(Identity<'_>) -> Option<Identity<'_>>;

/// The surest first: each keeps less of an identity, so that a file or a folder may have been renamed.
const VIEWS: [View; 4] = [
    |identity| Some(identity),
    |identity| Some(Identity { file: "", ..identity }),
    |identity| {
        (!identity.name.is_empty() || !identity.environment.is_empty()).then_some(Identity {
            file: "",
            folder: "",
            ..identity
        })
    },
    |identity| (!identity.name.is_empty()).then_some(Identity { name: identity.name, ..Identity::default() }),
];

pub fn pair<'a, 'b, 's>(base: Side<'a, 'b>, now: Side<'a, 's>) -> Vec<Pair<'a, 'b, 's>> {
    let (mut before, mut after, mut pairs) = (candidates(base), candidates(now), Vec::new());
    if let ([(was, earlier)], [(is, later)]) = (&before[..], &after[..])
        && !earlier.is_surely_not(later)
    {
        return vec![(Some(was), Some(is))];
    }
    for view in VIEWS {
        let (earlier, later) = (by_key(&before, view), by_key(&after, view));
        after.retain(|&(is, identity)| {
            let rivals = view(identity).and_then(|key| Some((&earlier.get(&key)?[..], &later[&key][..])));
            let Some((&[(was, _)], [_])) = rivals.filter(|(was, _)| !was[0].1.is_surely_not(&identity)) else {
                return true;
            };
            before.retain(|(other, _)| other.index != was.index);
            pairs.push((Some(was), Some(is)));
            false
        });
    }
    pairs.extend(after.into_iter().map(|(is, _)| (None, Some(is))));
    pairs.extend(before.into_iter().map(|(was, _)| (Some(was), None)));
    pairs
}

fn by_key<'a, C: Copy>(side: &[(C, Identity<'a>)], view: View) -> HashMap<Identity<'a>, Vec<(C, Identity<'a>)>> {
    let mut found: HashMap<_, Vec<_>> = HashMap::new();
    for &(cluster, identity) in side {
        if let Some(key) = view(identity) {
            found.entry(key).or_default().push((cluster, identity));
        }
    }
    found
}

fn candidates<'a, 's>(Side { layout, clusters, .. }: Side<'a, 's>) -> Vec<(&'a Cluster<'s>, Identity<'a>)> {
    let is_whole = |cluster: &&Cluster<'_>| matches!(cluster.group.basis, Basis::Declared | Basis::Gathered);
    let whole = clusters.iter().filter(is_whole).filter(|cluster| cluster.has_addressing());
    whole.map(|cluster| (cluster, Identity::of(cluster, layout))).collect()
}

impl<'a> Identity<'a> {
    fn of(Cluster { group, .. }: &'a Cluster<'_>, layout: &'a Layout<'_>) -> Identity<'a> {
        let written =
            group.statements().map(|statement| &layout.statements[statement].name).find(|name| !name.is_empty());
        let declarer =
            group.members.iter().find(|member| member.reason == Reason::Declares).unwrap_or(&group.members[0]);
        let bundle = &layout.bundles[declarer.entry.bundle];
        let file = layout.files[bundle.file].name.as_deref().unwrap_or_default();
        Identity {
            name: group.chosen_name.as_ref().or(written).map_or("", String::as_str),
            environment: bundle.target.as_ref().or(group.environment.as_ref()).map_or("", String::as_str),
            folder: folder_of(file),
            file,
        }
    }

    fn is_surely_not(&self, other: &Identity<'_>) -> bool {
        let differ = |a: &str, b: &str| !a.is_empty() && !b.is_empty() && a != b;
        differ(self.name, other.name) || differ(self.environment, other.environment)
    }
}
