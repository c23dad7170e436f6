//! What formats read with. Reading a value reports a bad or templated one, so a format only says what it means.
//!
//! [`Reader`] reads values and reports faults, and its `plan` takes the facts. [`keys`] finds lost keys, [`require`]
//! holds the checks between fields, and [`urls`] those of endpoints and names.

mod addresses;
mod embedded;
pub mod keys;
pub mod proxy;
pub mod require;
mod stating;
mod subnets;
pub mod urls;
mod validator;
mod values;

pub use keys::Section;
pub use stating::{Key, Stating};
pub use subnets::CloudRanges;
pub use validator::Validator;

use crate::plan::{Part, Statement};
use netvet_base::finding::{Draft, Findings, Rule, Severity};
use netvet_base::limits::Exceeded;
use netvet_base::source::{Field, Place};

pub struct Reader<'r> {
    /// Which cluster the document belongs to. Its facts are in `plan` until `finish`.
    pub statement: Statement,
    pub plan: Stating,
    findings: &'r mut Findings,
    old: Option<Field<'r>>,
    exceeded: Option<Exceeded>,
}

impl<'r> Reader<'r> {
    pub fn new(findings: &'r mut Findings, old: Option<Field<'r>>) -> Reader<'r> {
        Reader { statement: Statement::default(), plan: Stating::default(), findings, old, exceeded: None }
    }

    pub fn finish(self) -> (Statement, Option<Exceeded>) {
        (Statement { facts: self.plan.facts, ..self.statement }, self.exceeded)
    }

    /// This document starts a cluster.
    pub fn declare(&mut self, part: Part, name: &str) {
        (self.statement.part, self.statement.name) = (part, name.into());
    }

    /// The object's previous version, if this is an update.
    pub fn old(&self) -> Option<Field<'r>> {
        self.old
    }

    pub fn exceed(&mut self, what: &str) {
        self.exceeded = Some(Exceeded(what.into()));
    }

    /// A finding of netvet's own, with the rule's usual severity.
    pub fn report(&mut self, rule: &'static Rule, place: &Place, message: String) -> &mut Draft {
        self.findings.add(rule, place, message)
    }

    /// A finding with the consequence that `by` gives it.
    pub fn refuse(&mut self, by: Validator, rule: &'static Rule, place: &Place, message: String) -> &mut Draft {
        let severity = if by.is_fatal { Severity::Error } else { Severity::Warning };
        self.report(rule, place, message).severity(severity).rejected_by(by.refuser)
    }

    /// The same, at a field.
    pub fn reject(&mut self, by: Validator, rule: &'static Rule, field: Field<'_>, message: &str) -> &mut Draft {
        self.refuse(by, rule, &field.place(), message.into())
    }

    /// How many findings there are so far, to learn later whether a step added any.
    pub fn mark(&self) -> usize {
        self.findings.drafts.len()
    }

    pub fn has_error_since(&self, mark: usize) -> bool {
        self.findings
            .drafts
            .iter()
            .skip(mark)
            .any(|draft| draft.severity == Severity::Error && draft.versions.start == 0)
    }

    /// Makes refusals of the findings since `mark` that lie at `place`.
    pub fn refuse_since(&mut self, mark: usize, place: &Place, by: Validator) {
        for draft in self.findings.drafts.iter_mut().skip(mark).filter(|draft| draft.place.is_same(place)) {
            draft.rejected_by(by.refuser);
        }
    }

    /// Extends the findings since `mark` that lie at `original` to `twin`, which must hold the same text.
    pub fn mirror(&mut self, mark: usize, original: Field<'_>, twin: Field<'_>) {
        for draft in self.findings.drafts.iter_mut().skip(mark).filter(|draft| draft.place.is_same(&original.place())) {
            draft.related(&twin.place(), "repeated here").repeat_fix_at(twin.place());
        }
    }
}
