//! Finds the clusters of each document that declares none.

use super::declared::{Candidate, Declared, Scope};
use super::{Entry, Layout, Member, Reason};
use crate::plan::{Handle, Part};
use crate::source::folder_of;
use std::collections::HashMap;

#[derive(Clone)]
enum Answer {
    /// More than one only where overlays share a declaration.
    Joins(Vec<usize>, Reason),
    /// It could be any of several clusters', or is some cluster's that is out of sight.
    StandsAlone,
    /// No declared cluster is near.
    Nobody,
}

pub fn join<'s>(layout: Layout<'s>, declared: &Declared<'s>) -> Vec<Vec<Member>> {
    let declaring =
        |entries: &Vec<Entry>| entries.iter().map(|&entry| Member { entry, reason: Reason::Declares }).collect();
    let mut clusters: Vec<Vec<Member>> = declared.clusters.iter().map(declaring).collect();
    let mut undeclared: HashMap<(Scope<'s>, Option<&Handle>), usize> = HashMap::new();
    // A dump repeats one question thousands of times.
    let mut last: Option<((usize, Part, bool), Answer)> = None;
    for entry in layout.entries().filter(|&entry| !layout.statement(entry).declares()) {
        let statement = layout.statement(entry);
        let question = (entry.bundle, statement.part, statement.is_labelled);
        let answer = match (one_of(declared.named_by(layout, entry).iter(), Reason::Reference), &last) {
            _ if statement.part == Part::Alone => Answer::StandsAlone,
            (Answer::Nobody, Some((asked, answer))) if *asked == question => answer.clone(),
            (Answer::Nobody, _) => last.insert((question, by_position(layout, declared, entry))).1.clone(),
            (answer, _) => answer,
        };
        match answer {
            Answer::Joins(found, reason) => {
                for cluster in found {
                    clusters[cluster].push(Member { entry, reason });
                }
            }
            Answer::StandsAlone => clusters.push(vec![Member { entry, reason: Reason::Bundle }]),
            Answer::Nobody => {
                let (scope, reason) = match statement.part {
                    Part::StaticPod => (Scope::Folder(layout.folder(entry)), Reason::Folder),
                    _ => (Scope::Bundle(entry.bundle), Reason::Bundle),
                };
                let label = if statement.is_labelled { statement.refers_to.last() } else { None };
                let cluster = *undeclared.entry((scope, label)).or_insert_with(|| {
                    clusters.push(Vec::new());
                    clusters.len() - 1
                });
                clusters[cluster].push(Member { entry, reason });
            }
        }
    }
    clusters
}

fn one_of<'c>(candidates: impl Iterator<Item = &'c Candidate>, reason: Reason) -> Answer {
    let mut candidates = candidates.peekable();
    let Some(&&first) = candidates.peek() else { return Answer::Nobody };
    let same = |candidate: &Candidate| (candidate.declaration == first.declaration).then_some(candidate.cluster);
    match candidates.map(same).collect() {
        Some(clusters) => Answer::Joins(clusters, reason),
        None => Answer::StandsAlone,
    }
}

fn by_position<'s>(layout: Layout<'s>, declared: &Declared<'s>, entry: Entry) -> Answer {
    let statement = layout.statement(entry);
    let beside = declared.in_scope(Scope::Bundle(entry.bundle));
    match beside {
        _ if statement.part == Part::OfWorkload => {
            match one_of(beside.iter().filter(|candidate| candidate.is_workload), Reason::Bundle) {
                joins @ Answer::Joins(..) if !statement.is_labelled => joins,
                _ => Answer::StandsAlone,
            }
        }
        [] => by_folder(layout, declared, entry),
        [only] if !statement.is_labelled => Answer::Joins(vec![only.cluster], Reason::Bundle),
        // Beside the clusters that it makes, what is left belongs to the management cluster.
        _ => one_of(beside.iter().filter(|candidate| !candidate.is_workload), Reason::Bundle),
    }
}

/// The one cluster in the folder, or in the nearest above that has any.
fn by_folder<'s>(layout: Layout<'s>, declared: &Declared<'s>, entry: Entry) -> Answer {
    let statement = layout.statement(entry);
    let may_join_workload = statement.part != Part::Resident && !statement.is_labelled;
    let above = |folder: &&'s str| folder.strip_suffix('/').map(folder_of);
    let mut folders = std::iter::successors(Some(layout.folder(entry)), above);
    match folders.find_map(|folder| Some(declared.in_scope(Scope::Folder(folder))).filter(|found| !found.is_empty())) {
        Some([only]) if may_join_workload || !only.is_workload => Answer::Joins(vec![only.cluster], Reason::Folder),
        _ => Answer::Nobody,
    }
}
