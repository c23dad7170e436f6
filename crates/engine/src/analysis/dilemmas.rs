//! Files that may be for any of several clusters are tried with each. A fault that all of them have needs no guess.

use super::Cluster;
use crate::options::Choices;
use netvet_base::finding::{Components, Draft, Findings, Severity, joined};
use netvet_base::limits;
use netvet_base::source::Place;
use netvet_checks::plan::{Basis, Dilemma, Plan, Statement};
use netvet_checks::rules;
use std::collections::HashMap;

/// What a fault is known by from one cluster to the next: its rule, and where it stands in the files that are tried.
type Mark = (&'static str, usize, usize);

pub struct Trials<'t, 's> {
    clusters: &'t [Cluster<'s>],
    statements: &'s [Statement],
    choices: &'s Choices,
    statements_left: usize,
    /// By the cluster and the position of its dilemma.
    outcomes: HashMap<(usize, usize), Vec<(Mark, Draft)>>,
}

impl<'t, 's> Trials<'t, 's> {
    pub fn new(clusters: &'t [Cluster<'s>], statements: &'s [Statement], choices: &'s Choices) -> Self {
        Trials { clusters, statements, choices, statements_left: limits::TRIED_STATEMENTS, outcomes: HashMap::new() }
    }

    /// Whether a finding of a guessed join is an error, whichever cluster is the right one.
    pub fn bear_out(&mut self, draft: &Draft, cluster: usize) -> bool {
        let mut dilemmas = self.clusters[cluster].group.dilemmas.iter().enumerate();
        let Some((position, dilemma, mark)) =
            dilemmas.find_map(|(position, dilemma)| Some((position, dilemma, mark(draft, dilemma)?)))
        else {
            return false;
        };
        if !self.outcomes.contains_key(&(cluster, position)) {
            let common = self.common_faults(dilemma);
            self.outcomes.insert((cluster, position), common);
        }
        self.outcomes[&(cluster, position)]
            .iter()
            .any(|(other, fault)| *other == mark && fault.severity == Severity::Error)
    }

    /// The findings on files that joined no cluster, in the words of their first candidate's.
    pub fn of_ties(&mut self) -> Vec<Draft> {
        let (clusters, mut drafts) = (self.clusters, Vec::new());
        for tied in clusters.iter().filter(|cluster| cluster.group.basis == Basis::Tied) {
            for dilemma in &tied.group.dilemmas {
                for (_, mut draft) in self.common_faults(dilemma) {
                    let names = joined(dilemma.candidates.iter().map(|&at| &clusters[at].plan.name), ", ");
                    draft.help = Some(format!("This holds for each cluster here that the file may be for: {names}."));
                    (draft.clusters, draft.fix, draft.moves) = (vec![tied.index], None, Vec::new());
                    if draft.severity < Severity::Error || !dilemma.is_borne_out {
                        (draft.severity, draft.rejected_by) = (Severity::Warning, Components::default());
                    }
                    drafts.push(draft);
                }
            }
        }
        drafts
    }

    /// Each at the lowest level that a candidate gives it.
    fn common_faults(&mut self, dilemma: &Dilemma) -> Vec<(Mark, Draft)> {
        let Some((&first, others)) = dilemma.candidates.split_first() else { return Vec::new() };
        let mut common = self.faults_with(first, dilemma);
        for &candidate in others {
            if common.is_empty() {
                break;
            }
            let faults = self.faults_with(candidate, dilemma);
            let levels: HashMap<Mark, Severity> = faults.iter().map(|(mark, draft)| (*mark, draft.severity)).collect();
            common.retain(|(mark, _)| levels.contains_key(mark));
            for (mark, draft) in &mut common {
                draft.severity = draft.severity.min(levels[mark]);
            }
        }
        common
    }

    /// The errors and warnings that lie between the files and what is surely the candidate's.
    fn faults_with(&mut self, candidate: usize, dilemma: &Dilemma) -> Vec<(Mark, Draft)> {
        let group = &self.clusters[candidate].group;
        self.statements_left = self.statements_left.saturating_sub(group.members.len() + dilemma.statements.len());
        if self.statements_left == 0 {
            return Vec::new();
        }
        let of_candidate =
            group.sure_statements().filter(|statement| dilemma.statements.binary_search(statement).is_err());
        let members: Vec<_> =
            of_candidate.chain(dilemma.statements.iter().copied()).map(|at| &self.statements[at]).collect();
        let mut findings = Findings::default();
        rules::check(&Plan::link(&members, &self.choices.site, self.choices.version), &mut findings);
        let is_between = |draft: &Draft| draft.places().any(|place| !place.is_nowhere() && !is_tried(place, dilemma));
        let faults = findings.drafts.into_iter().filter(|draft| draft.severity > Severity::Note && is_between(draft));
        faults.filter_map(|draft| Some((mark(&draft, dilemma)?, draft))).collect()
    }
}

fn is_tried(place: &Place, dilemma: &Dilemma) -> bool {
    place.object.statement.is_some_and(|statement| dilemma.statements.binary_search(&statement).is_ok())
}

fn mark(draft: &Draft, dilemma: &Dilemma) -> Option<Mark> {
    let place = draft.places().find(|place| is_tried(place, dilemma))?;
    Some((draft.rule.id, place.object.file, place.span.start))
}
