//! The clusters that documents declare, and how to find them from another document.

use super::chosen::Choice;
use super::layout::Layout;
use super::membership::Entry;
use crate::plan::{Handle, Part};
use netvet_base::order::distinct_in_order;
use netvet_base::source::template;
use std::collections::{HashMap, HashSet};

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
    /// Where overlays deploy one declaration as it stands, their clusters share it.
    pub declaration: Declaration,
    pub is_workload: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declaration {
    Statement(usize),
    /// One of the user's own clusters.
    Chosen(usize),
}

pub struct Declared<'s> {
    /// The declaring entries of each cluster. The user's own clusters come first, and may have none.
    pub clusters: Vec<Vec<Entry>>,
    /// The same clusters, as a search finds them.
    pub all: Vec<Candidate>,
    candidates: HashMap<Search<'s>, Vec<Candidate>>,
}

impl<'s> Declared<'s> {
    pub fn find(layout: &Layout<'s>, choice: &Choice) -> Declared<'s> {
        let mut clusters = vec![Vec::new(); layout.chosen.len()];
        let mut free = Vec::new();
        for entry in layout.entries().filter(|&entry| layout.statement(entry).declares()) {
            match choice.of(layout, entry) {
                [] => free.push(entry),
                chosen => chosen.iter().for_each(|&cluster| clusters[cluster].push(entry)),
            }
        }
        clusters.extend(linked(layout, &free));

        let candidate = |(cluster, entries): (usize, &Vec<Entry>)| Candidate {
            cluster,
            declaration: match entries.first() {
                Some(first) if cluster >= layout.chosen.len() => Declaration::Statement(first.statement),
                _ => Declaration::Chosen(cluster),
            },
            is_workload: entries.first().is_some_and(|&first| layout.statement(first).part == Part::DeclaresWorkload),
        };
        let all: Vec<Candidate> = clusters.iter().enumerate().map(candidate).collect();
        let mut candidates: HashMap<Search<'s>, Vec<Candidate>> = HashMap::new();
        for (entries, &candidate) in clusters.iter().zip(&all) {
            for search in entries.iter().flat_map(|&entry| searches_that_find(layout, entry)) {
                let found = candidates.entry(search).or_default();
                if found.last().is_none_or(|last| last.cluster != candidate.cluster) {
                    found.push(candidate);
                }
            }
        }
        Declared { clusters, all, candidates }
    }

    pub fn in_scope(&self, scope: Scope<'s>) -> &[Candidate] {
        self.search((scope, None))
    }

    /// The nearest clusters that the entry names.
    pub fn named_by(&self, layout: &Layout<'s>, entry: Entry) -> &[Candidate] {
        references(layout, entry).map(|search| self.search(search)).find(|found| !found.is_empty()).unwrap_or(&[])
    }

    fn search(&self, search: Search<'s>) -> &[Candidate] {
        self.candidates.get(&search).map_or(&[], Vec::as_slice)
    }
}

/// The clusters, if all the candidates have one declaration. Otherwise it is a tie.
pub fn one_of<'c>(candidates: impl IntoIterator<Item = &'c Candidate>) -> Found {
    let mut candidates = candidates.into_iter().peekable();
    let Some(&&first) = candidates.peek() else { return Found::Nothing };
    let same = |candidate: &Candidate| (candidate.declaration == first.declaration).then_some(candidate.cluster);
    candidates.map(same).collect::<Option<_>>().map_or(Found::Tie, Found::Clusters)
}

pub enum Found {
    Clusters(Vec<usize>),
    Tie,
    Nothing,
}

fn scopes<'s>(layout: &Layout<'s>, entry: Entry) -> [Scope<'s>; 3] {
    [Scope::Bundle(entry.bundle), Scope::Folder(layout.folder(entry)), Scope::Everywhere]
}

fn searches_that_find<'s>(layout: &Layout<'s>, declarer: Entry) -> impl Iterator<Item = Search<'s>> {
    let statement = layout.statement(declarer);
    let handles = statement.answers_to.iter().chain(&statement.refers_to).map(Some).chain([None]);
    let reach = if layout.position(declarer.bundle).is_aside { 2 } else { 3 };
    handles.flat_map(move |handle| scopes(layout, declarer).into_iter().take(reach).map(move |scope| (scope, handle)))
}

/// For each handle that the entry refers to, the scopes in which it means the same thing, narrowest first.
fn references<'s>(layout: &Layout<'s>, entry: Entry) -> impl Iterator<Item = Search<'s>> {
    layout.statement(entry).refers_to.iter().flat_map(move |handle| {
        let reach = match handle {
            Handle::Beside { .. } => 1,
            // A sample that copies a real cluster's endpoint is not one of its machines.
            _ if layout.position(entry.bundle).is_aside => 2,
            // Every template calls its cluster `${CLUSTER_NAME}`, so that name does not reach beyond the folder.
            Handle::Object(name) | Handle::Name { name, .. } if template::is_in(name) => 2,
            _ => 3,
        };
        scopes(layout, entry).into_iter().take(reach).map(move |scope| (scope, Some(handle)))
    })
}

/// Declarers by cluster. A machine is one with those that it names in its own bundle; else in its folder; else anywhere.
fn linked(layout: &Layout<'_>, declarers: &[Entry]) -> Vec<Vec<Entry>> {
    let mut found_by: HashMap<Search<'_>, Vec<Entry>> = HashMap::new();
    if declarers.iter().any(|&entry| !layout.statement(entry).refers_to.is_empty()) {
        for &entry in declarers {
            for search in searches_that_find(layout, entry) {
                found_by.entry(search).or_default().push(entry);
            }
        }
    }
    let mut neighbours: HashMap<Entry, Vec<Entry>> = declarers.iter().map(|&entry| (entry, Vec::new())).collect();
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
    for first in distinct_in_order(neighbours.keys().copied()) {
        let Some(mut waiting) = neighbours.remove(&first) else { continue };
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
