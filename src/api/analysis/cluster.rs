//! One cluster: its members, its plan, and the findings on it.

use crate::api::options::Choices;
use crate::finding::{Components, Draft, Findings, Severity};
use crate::plan::{Group, Plan, Role, Statement};
use crate::rules;
use crate::source::File;

pub struct Cluster<'s> {
    /// Its position among all clusters.
    pub index: usize,
    pub group: Group,
    pub plan: Plan<'s>,
    /// An installer's document starts it. Any other is only documents that come together.
    pub is_declared: bool,
}

impl<'s> Cluster<'s> {
    pub fn link(index: usize, group: Group, all: &'s [Statement], files: &[File], choices: &'s Choices) -> Cluster<'s> {
        let members: Vec<&Statement> = group.statements().map(|member| &all[member]).collect();
        let declarer = members.iter().find(|member| member.declares());
        let mut plan = Plan::link(&members, &choices.site, choices.version);
        if plan.name.is_empty() {
            let file = &files[declarer.unwrap_or(&members[0]).file];
            plan.name = file.name.clone().unwrap_or_else(|| format!("cluster {}", index + 1));
        }
        Cluster { index, group, plan, is_declared: declarer.is_some() }
    }

    /// The formats' findings that hold for its release, and those of the cross-checks.
    pub fn check<'d>(&self, of_formats: impl Iterator<Item = &'d Draft>) -> Findings {
        let drafts = of_formats.filter(|draft| draft.versions.contains(&self.plan.version)).cloned().collect();
        let mut findings = Findings { drafts, overflowed: false };
        let first_cross_check = findings.drafts.len();
        rules::check(&self.plan, &mut findings);
        for draft in &mut findings.drafts[first_cross_check..] {
            draft.is_cross_check = true;
            self.doubt_guess(draft);
        }
        for draft in &mut findings.drafts {
            draft.clusters.push(self.index);
        }
        findings
    }

    /// A finding that rests on a guessed join is a warning at most, and claims no component's verdict.
    fn doubt_guess(&self, draft: &mut Draft) {
        let statements: Vec<usize> = draft.places().filter_map(|place| place.object.statement).collect();
        if self.group.rests_on_guess(&statements) {
            (draft.severity, draft.rejected_by) = (draft.severity.min(Severity::Warning), Components::default());
        }
    }

    /// It has ranges, and nothing of the site to check them against.
    pub fn lacks_site(&self) -> bool {
        let plan = &self.plan;
        !plan.in_use.is_empty()
            && plan.site.is_empty()
            && plan.ranges_of(Role::Nodes).next().is_none()
            && plan.outside_addresses().is_empty()
    }
}
