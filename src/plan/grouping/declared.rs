//! The clusters that documents declare, and how to find them from another document.

use super::{Entry, Layout};
use crate::plan::{Handle, Part};
use crate::source::template;
use std::collections::{BTreeMap, HashMap, HashSet};

/// How far a search reaches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Scope<'s> {
    Bundle(usize),
    Folder(&'s str),
    Everywhere,
}

/// A scope, and a handle that the declarers in it must have, if any.
type Search<'s> = (Scope<'s>, Option<&'s Handle>);

/// A declared cluster that a search has found.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub cluster: usize,
    /// Its first declaring statement. Where overlays deploy one declaration as it stands, their clusters share it.
    pub declaration: usize,
    pub is_workload: bool,
}

pub struct Declared<'s> {
    /// The declaring entries of each cluster.
    pub clusters: Vec<Vec<Entry>>,
    candidates: HashMap<Search<'s>, Vec<Candidate>>,
}

impl<'s> Declared<'s> {
    pub fn find(layout: Layout<'s>) -> Declared<'s> {
        let declarers: Vec<Entry> = layout.entries().filter(|&entry| layout.statement(entry).declares()).collect();
        let clusters = linked(layout, &declarers);
        let mut candidates: HashMap<Search<'s>, Vec<Candidate>> = HashMap::new();
        for (cluster, entries) in clusters.iter().enumerate() {
            let is_workload = layout.statement(entries[0]).part == Part::DeclaresWorkload;
            for search in entries.iter().flat_map(|&entry| searches_that_find(layout, entry)) {
                let found = candidates.entry(search).or_default();
                if found.last().is_none_or(|last| last.cluster != cluster) {
                    found.push(Candidate { cluster, declaration: entries[0].statement, is_workload });
                }
            }
        }
        Declared { clusters, candidates }
    }

    pub fn in_scope(&self, scope: Scope<'s>) -> &[Candidate] {
        self.search((scope, None))
    }

    /// The nearest clusters that the entry names.
    pub fn named_by(&self, layout: Layout<'s>, entry: Entry) -> &[Candidate] {
        references(layout, entry).map(|search| self.search(search)).find(|found| !found.is_empty()).unwrap_or(&[])
    }

    fn search(&self, search: Search<'s>) -> &[Candidate] {
        self.candidates.get(&search).map_or(&[], Vec::as_slice)
    }
}

fn scopes(layout: Layout<'_>, entry: Entry) -> [Scope<'_>; 3] {
    [Scope::Bundle(entry.bundle), Scope::Folder(layout.folder(entry)), Scope::Everywhere]
}

fn searches_that_find(layout: Layout<'_>, declarer: Entry) -> impl Iterator<Item = Search<'_>> {
    let statement = layout.statement(declarer);
    let handles = statement.answers_to.iter().chain(&statement.refers_to).map(Some).chain([None]);
    handles.flat_map(move |handle| scopes(layout, declarer).map(|scope| (scope, handle)))
}

/// For each handle that the entry refers to, the scopes in which it means the same thing, narrowest first.
fn references(layout: Layout<'_>, entry: Entry) -> impl Iterator<Item = Search<'_>> {
    layout.statement(entry).refers_to.iter().flat_map(move |handle| {
        let reach = match handle {
            Handle::Beside { .. } => 1,
            // Every template calls its cluster `${CLUSTER_NAME}`, so that name does not reach beyond the folder.
            Handle::Object(name) | Handle::Name { name, .. } if template::is_in(name) => 2,
            _ => 3,
        };
        scopes(layout, entry).into_iter().take(reach).map(move |scope| (scope, Some(handle)))
    })
}

/// Declarers by cluster. A machine is one with those that it names in its own bundle; else in its folder; else anywhere.
fn linked(layout: Layout<'_>, declarers: &[Entry]) -> Vec<Vec<Entry>> {
    let mut found_by: HashMap<Search<'_>, Vec<Entry>> = HashMap::new();
    if declarers.iter().any(|&entry| !layout.statement(entry).refers_to.is_empty()) {
        for &entry in declarers {
            for search in searches_that_find(layout, entry) {
                found_by.entry(search).or_default().push(entry);
            }
        }
    }
    let mut neighbours: BTreeMap<Entry, Vec<Entry>> = declarers.iter().map(|&entry| (entry, Vec::new())).collect();
    let mut answered = HashSet::new();
    for &entry in declarers {
        let finds_another =
            |search: &Search<'_>| found_by[search].iter().any(|other| other.statement != entry.statement);
        // A declarer is among those that its own references find, so one visit links all who ask the same.
        if let Some(search) = references(layout, entry).find(finds_another).filter(|&search| answered.insert(search)) {
            for &other in &found_by[&search] {
                neighbours.entry(entry).or_default().push(other);
                neighbours.entry(other).or_default().push(entry);
            }
        }
    }

    let mut clusters = Vec::new();
    while let Some((first, mut waiting)) = neighbours.pop_first() {
        let mut cluster = vec![first];
        while let Some(entry) = waiting.pop() {
            if let Some(further) = neighbours.remove(&entry) {
                cluster.push(entry);
                waiting.extend(further);
            }
        }
        clusters.push(cluster);
    }
    clusters
}
