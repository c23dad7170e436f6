//! What each declared cluster may be called in a path.

use super::declared::{Candidate, Declared};
use super::layout::Layout;
use super::membership::Entry;
use super::position::Position;
use netvet_base::order::Order;
use netvet_base::paths::{canonical, is_generic_cluster_name, stage};
use std::collections::{BTreeSet, HashMap};

pub struct Names {
    of_cluster: Vec<BTreeSet<String>>,
    clusters: HashMap<String, Vec<Candidate>>,
}

impl Names {
    /// Only the `real` clusters can be found by name.
    pub fn new(layout: &Layout<'_>, declared: &Declared<'_>, real: &[Candidate]) -> Names {
        let mut of_cluster = vec![BTreeSet::new(); declared.clusters.len()];
        for (names, chosen) in of_cluster.iter_mut().zip(&layout.chosen) {
            names.insert(canonical(&chosen.name));
        }
        for (names, entries) in of_cluster.iter_mut().zip(&declared.clusters) {
            for &entry in entries {
                names.insert(canonical(&layout.statement(entry).name));
                names.extend(layout.position(entry.bundle).environment.clone());
            }
        }
        let first_declarer =
            |candidate: &Candidate| Some((candidate.cluster, *declared.clusters[candidate.cluster].first()?));
        for (cluster, part) in telling_parts(layout, real.iter().filter_map(first_declarer).collect()) {
            of_cluster[cluster].insert(part);
        }

        let mut clusters: HashMap<String, Vec<Candidate>> = HashMap::new();
        for &candidate in real {
            let names = &mut of_cluster[candidate.cluster];
            names.retain(|name| !is_generic_cluster_name(name));
            names.extend(names.iter().find_map(|name| stage(name)).map(String::from));
            for name in names.iter() {
                clusters.entry(name.clone()).or_default().push(candidate);
            }
        }
        Names { of_cluster, clusters }
    }

    pub fn is_of(&self, cluster: usize, name: &str) -> bool {
        self.of_cluster[cluster].contains(name)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.clusters.contains_key(name)
    }

    pub fn stage_of(&self, cluster: usize) -> Option<&'static str> {
        self.of_cluster[cluster].iter().find_map(|name| stage(name))
    }

    /// The clusters that the outermost name in the position means. Further names choose among them.
    pub fn meant_by(&self, position: &Position) -> Vec<Candidate> {
        let environment = position.environment.as_deref();
        let parts = position.parts.iter().map(String::as_str);
        let mut names = environment.into_iter().chain(parts).chain(environment.and_then(stage));
        let Some(mut found) = names.find_map(|name| self.clusters.get(name)).cloned() else { return Vec::new() };
        for name in names {
            if found.iter().any(|candidate| self.is_of(candidate.cluster, name)) {
                found.retain(|candidate| self.is_of(candidate.cluster, name));
            }
        }
        found
    }
}

/// For each cluster, the part of its path that tells it from the most similar one: `main` in `ansible/main/hosts`.
fn telling_parts(layout: &Layout<'_>, mut declarers: Vec<(usize, Entry)>) -> Vec<(usize, String)> {
    let parts = |&(_, entry): &(usize, Entry)| &layout.position(entry.bundle).parts;
    declarers.order_by_key(parts);
    let telling = |index: usize| {
        let path = parts(&declarers[index]);
        let neighbours = [index.checked_sub(1), Some(index + 1)].into_iter().filter_map(|other| declarers.get(other?));
        let shared = neighbours.map(|other| path.iter().zip(parts(other)).take_while(|(a, b)| a == b).count()).max()?;
        // At the top, paths differ by their tool (`talos/`, `terraform/`), unless the rest of them is alike.
        let is_twin = |other: &(usize, Entry)| other.0 != declarers[index].0 && parts(other).get(1..) == path.get(1..);
        (shared > 0 || declarers.iter().any(is_twin)).then_some((declarers[index].0, path.get(shared)?.clone()))
    };
    (0..declarers.len()).filter_map(telling).collect()
}
