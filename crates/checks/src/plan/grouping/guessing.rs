//! Guesses the cluster of a bundle that nothing ties to one: by its folder, else by a name, else the only one.

use super::declared::{Candidate, Declared, Found, Scope, one_of};
use super::layout::Layout;
use super::membership::{Answer, Basis, Entry, Reason};
use super::names::Names;
use crate::plan::{Fact, Part, Setting};
use netvet_base::paths::folders_above;

pub struct Guesser<'g, 's> {
    layout: &'g Layout<'s>,
    declared: &'g Declared<'s>,
    /// For each declared cluster: it is kind's or the like, a sample, or test data.
    is_throwaway: Vec<bool>,
    /// All the others.
    real: Vec<Candidate>,
    bootstrap_cni: Option<usize>,
    pub names: Names,
}

impl<'g, 's> Guesser<'g, 's> {
    pub fn new(layout: &'g Layout<'s>, declared: &'g Declared<'s>) -> Self {
        let declares_throwaway = |&entry: &Entry| layout.is_throwaway(entry);
        let is_throwaway = |entries: &Vec<Entry>| !entries.is_empty() && entries.iter().all(declares_throwaway);
        let is_throwaway: Vec<bool> = declared.clusters.iter().map(is_throwaway).collect();
        let real: Vec<Candidate> = declared.all.iter().copied().filter(|one| !is_throwaway[one.cluster]).collect();
        Guesser {
            layout,
            declared,
            names: Names::new(layout, declared, &real),
            is_throwaway,
            real,
            bootstrap_cni: bootstrap_cni(layout),
        }
    }

    pub fn is_throwaway(&self, cluster: usize) -> bool {
        self.is_throwaway[cluster]
    }

    /// Whether somebody runs a cluster on their own machine.
    pub fn has_scratch_cluster(&self) -> bool {
        self.declared.clusters.iter().flatten().any(|&entry| self.layout.statement(entry).is_throwaway)
    }

    pub fn guess(&self, entry: Entry) -> Answer {
        let (statement, position) = (self.layout.statement(entry), self.layout.position(entry.bundle));
        if self.layout.bundles[entry.bundle].is_unused && self.bootstrap_cni != Some(entry.bundle) {
            return Answer::Stays(Basis::Aside);
        }
        // A tool that deploys workload clusters runs in the management cluster, and so does all else that it deploys.
        let is_of_management = !self.declared.in_scope(Scope::Bundle(entry.bundle)).is_empty();
        let may_join_workload = statement.part != Part::Resident && !statement.is_labelled && !is_of_management;
        let near = self.nearest(entry, is_of_management);
        let is_open = |candidate: &&Candidate| may_join_workload || !candidate.is_workload;

        let mut named = if position.is_aside { Vec::new() } else { self.names.meant_by(position) };
        let is_near = |candidate: &Candidate| near.iter().any(|nearby| nearby.cluster == candidate.cluster);
        if named.iter().any(is_near) {
            named.retain(is_near);
        }
        let is_named_outright = position.environment.as_deref().is_some_and(|name| self.names.is_taken(name));
        let by_name = one_of(named.iter().filter(is_open));
        match (one_of(&near), by_name) {
            (Found::Clusters(found), _) if found.len() == 1 && !is_named_outright && is_open(&&near[0]) => {
                Answer::Joins(found, Reason::Folder)
            }
            (_, Found::Clusters(found)) => {
                let reason = if near.len() == 1 && found == [near[0].cluster] { Reason::Folder } else { Reason::Name };
                Answer::Joins(found, reason)
            }
            (Found::Clusters(found), _) if is_open(&&near[0]) => Answer::Joins(found, Reason::Folder),
            _ if position.is_aside => Answer::Stays(Basis::Aside),
            _ if !near.is_empty() && !near.iter().any(|candidate| is_open(&candidate)) => Answer::Undeclared,
            (Found::Tie, _) | (_, Found::Tie) => Answer::Stays(Basis::Tied),
            _ => self.only_cluster(entry, is_of_management, may_join_workload),
        }
    }

    /// A network may be for anything, unless it comes with machines that are called nodes. Even then, it is not for a
    /// cluster that has a network of its own.
    pub fn guess_for_network(&self, entry: Entry) -> Answer {
        let statements =
            |entry: Entry| self.layout.bundles[entry.bundle].statements.iter().map(|&at| &self.layout.statements[at]);
        let has_network = |&entry: &Entry| {
            self.layout.statement(entry).part == Part::DeclaresWorkload
                || statements(entry).flat_map(|statement| &statement.facts).any(|fact| matches!(fact, Fact::Cloud(_)))
        };
        let is_open =
            |&cluster: &usize| !self.is_throwaway[cluster] && !self.declared.clusters[cluster].iter().any(has_network);
        match statements(entry).any(|statement| statement.is_called_a_node).then(|| self.guess(entry)) {
            Some(Answer::Joins(found, reason)) if found.iter().all(is_open) => Answer::Joins(found, reason),
            _ => Answer::Stays(Basis::Gathered),
        }
    }

    /// The clusters in the entry's folder, or in the nearest above that has any. A real one hides a throw-away one.
    fn nearest(&self, entry: Entry, is_of_management: bool) -> Vec<Candidate> {
        let (position, home) = (self.layout.position(entry.bundle), self.layout.folder(entry));
        let depth = position.parts.len() - 1;
        let reach = if position.is_aside { depth - position.aside_depth + 1 } else { depth + 1 };
        for folder in folders_above(home).take(reach) {
            let mut found = self.declared.in_scope(Scope::Folder(folder)).to_vec();
            found.retain(|candidate| !(is_of_management && candidate.is_workload));
            let is_real = |candidate: &Candidate| !self.is_throwaway[candidate.cluster];
            // At the top, a throw-away cluster's folder would be the whole repository.
            let would_take_all = folder == self.layout.paths.top() && folder != home && !self.real.is_empty();
            if found.iter().any(is_real) || would_take_all {
                found.retain(is_real);
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    fn only_cluster(&self, entry: Entry, is_of_management: bool, may_join_workload: bool) -> Answer {
        let real = self.real.iter().filter(|candidate| !(is_of_management && candidate.is_workload));
        if real.clone().all(|candidate| candidate.is_workload) && !(may_join_workload && self.is_loose_cni(entry)) {
            return Answer::Undeclared;
        }
        match one_of(real) {
            Found::Clusters(found) => Answer::Joins(found, Reason::OnlyCluster),
            Found::Tie => Answer::Stays(Basis::Tied),
            Found::Nothing => Answer::Undeclared,
        }
    }

    /// A workload cluster implies a management cluster, which is as likely to own anything but a spare CNI manifest.
    fn is_loose_cni(&self, entry: Entry) -> bool {
        let has_range = self.layout.statement(entry).facts.iter().any(|fact| matches!(fact, Fact::Range(_)));
        has_range && self.layout.bundles[entry.bundle].tool.is_none()
    }
}

/// A GitOps tool needs a CNI to run at all. So a manifest that it passes by is in use, if it is the only CNI in sight.
fn bootstrap_cni(layout: &Layout<'_>) -> Option<usize> {
    let is_cni = |fact: &Fact| matches!(fact, Fact::Setting(Setting::Ipam(_) | Setting::NeedsNodeBlocks(_), ..));
    let cnis = layout.entries().filter(|&entry| layout.statement(entry).facts.iter().any(is_cni));
    let mut bundles = cnis.map(|entry| entry.bundle).filter(|&bundle| !layout.position(bundle).is_aside);
    bundles.next().filter(|&first| layout.bundles[first].tool.is_none() && bundles.all(|other| other == first))
}
