//! Finds the clusters of each document that declares none. The first of these that applies decides:
//! the user's settings, a reference, its file or deployment, and a guess.

use super::chosen::Choice;
use super::declared::{Declared, Found, Scope, one_of};
use super::guessing::Guesser;
use super::layout::Layout;
use super::membership::{Answer, Basis, Entry, Group, Member, Reason};
use super::{catchment, gathering, rivals};
use crate::plan::Part;
use std::cell::LazyCell;
use std::collections::HashSet;

pub fn join(layout: &Layout<'_>) -> Vec<Group> {
    let choice = Choice::new(layout);
    let declared = Declared::find(layout, &choice);
    let guesser = LazyCell::new(|| Guesser::new(layout, &declared));
    let mut groups = declared_groups(layout, &declared);
    let (mut left, mut shared) = (Vec::new(), Vec::new());
    // A dump repeats one question thousands of times.
    let mut last: Option<((usize, Part, bool), Answer)> = None;
    for entry in layout.entries().filter(|&entry| !layout.statement(entry).declares()) {
        let statement = layout.statement(entry);
        let question = (entry.bundle, statement.part, statement.is_labelled);
        let answer = by_name(layout, &choice, &declared, entry).unwrap_or_else(|| match &last {
            Some((asked, answer)) if *asked == question => answer.clone(),
            _ => {
                let answer = by_bundle(layout, &declared, entry).unwrap_or_else(|| match statement.part {
                    Part::Infrastructure => guesser.guess_for_network(entry),
                    _ => guesser.guess(entry),
                });
                last.insert((question, answer)).1.clone()
            }
        });
        match answer {
            Answer::Joins(found, reason) => {
                for cluster in found {
                    groups[cluster].members.push(Member { entry, reason });
                }
            }
            Answer::StandsAlone(basis) => {
                groups.push(Group::new(basis, vec![Member { entry, reason: Reason::Bundle }]))
            }
            Answer::IsSharedOut => shared.push(entry),
            Answer::Stays(basis) => left.push((entry, Some(basis))),
            Answer::Undeclared => left.push((entry, None)),
        }
    }
    for entries in shared.chunk_by(|a, b| a.bundle == b.bundle) {
        let beside = declared.in_scope(Scope::Bundle(entries[0].bundle));
        let clusters: Vec<usize> = beside.iter().map(|candidate| candidate.cluster).collect();
        let vacant = catchment::share_out(layout, entries, &clusters, &mut groups);
        left.extend(vacant.into_iter().map(|entry| (entry, Some(Basis::Gathered))));
    }

    let mut turned_away = Vec::new();
    for (cluster, group) in std::mem::take(&mut groups).into_iter().enumerate() {
        if group.members.iter().any(|member| member.reason.is_guess()) {
            let (variants, rest) = rivals::separate(layout, &guesser, cluster, group);
            groups.extend(variants);
            turned_away.extend(rest);
        } else {
            groups.push(group);
        }
    }
    if !turned_away.is_empty() {
        let mut placed: HashSet<Entry> =
            groups.iter().flat_map(|group| &group.members).map(|member| member.entry).collect();
        let basis = |entry| (layout.statement(entry).part == Part::Infrastructure).then_some(Basis::Gathered);
        left.extend(turned_away.into_iter().filter(|&entry| placed.insert(entry)).map(|entry| (entry, basis(entry))));
    }
    groups.extend(gathering::gather(layout, left));
    groups
}

fn declared_groups(layout: &Layout<'_>, declared: &Declared<'_>) -> Vec<Group> {
    let group = |(cluster, entries): (usize, &Vec<Entry>)| Group {
        members: entries.iter().map(|&entry| Member { entry, reason: Reason::Declares }).collect(),
        basis: Basis::Declared,
        chosen_name: layout.chosen.get(cluster).map(|chosen| chosen.name.clone()),
        environment: entries.first().and_then(|first| layout.bundles[first.bundle].target.clone()),
        dilemmas: Vec::new(),
    };
    declared.clusters.iter().enumerate().map(group).collect()
}

/// The user names its cluster, or it does so itself.
fn by_name<'s>(layout: &Layout<'s>, choice: &Choice, declared: &Declared<'s>, entry: Entry) -> Option<Answer> {
    match choice.of(layout, entry) {
        _ if layout.statement(entry).part == Part::Alone => Some(Answer::StandsAlone(Basis::Aside)),
        [] => sure(one_of(declared.named_by(layout, entry)), Reason::Reference),
        chosen => Some(Answer::Joins(chosen.to_vec(), Reason::Settings)),
    }
}

fn by_bundle(layout: &Layout<'_>, declared: &Declared<'_>, entry: Entry) -> Option<Answer> {
    let statement = layout.statement(entry);
    let beside = declared.in_scope(Scope::Bundle(entry.bundle));
    let is_deployed = layout.bundles[entry.bundle].is_applied();
    match beside {
        [] if statement.part == Part::Infrastructure => None,
        [only] if statement.part == Part::Infrastructure => Some(Answer::Joins(vec![only.cluster], Reason::Bundle)),
        _ if statement.part == Part::Infrastructure => Some(Answer::IsSharedOut),
        _ if statement.part == Part::OfWorkload => {
            match one_of(beside.iter().filter(|candidate| candidate.is_workload)) {
                Found::Clusters(found) if !statement.is_labelled => Some(Answer::Joins(found, Reason::Bundle)),
                _ => Some(Answer::StandsAlone(Basis::Aside)),
            }
        }
        [only] if !(statement.is_labelled || (only.is_workload && is_deployed)) => {
            Some(Answer::Joins(vec![only.cluster], Reason::Bundle))
        }
        // Beside the clusters that it makes, what is left belongs to the management cluster.
        _ => sure(one_of(beside.iter().filter(|candidate| !candidate.is_workload)), Reason::Bundle),
    }
}

fn sure(found: Found, reason: Reason) -> Option<Answer> {
    match found {
        Found::Clusters(clusters) => Some(Answer::Joins(clusters, reason)),
        Found::Tie => Some(Answer::StandsAlone(Basis::Tied)),
        Found::Nothing => None,
    }
}
