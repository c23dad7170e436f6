//! Hands each document to its format, whether a tool deploys it or it stands loose in a file.

mod deployed;
mod loose;
mod objects;

use super::reader::Reader;
use super::{outline, syntax};
use crate::finding::{Component, Findings};
use crate::limits::{self, Exceeded};
use crate::plan::{Bundle, Statement};
use crate::resolve::{Repository, Resolution};
use crate::source::yaml::{Cause, SyntaxError};
use crate::source::{Field, File, Object, Place};
use std::rc::Rc;

/// All that the formats found in a request.
#[derive(Default)]
pub struct Reading {
    pub statements: Vec<Statement>,
    pub bundles: Vec<Bundle>,
    pub findings: Findings,
    pub checked: usize,
    pub skipped: usize,
    /// Copies of the admitted object that were passed over.
    pub superseded: usize,
    admitted: String,
    facts: usize,
    exceeded: Option<Exceeded>,
}

/// Statements are in the order of the files. A deployment stands where the file that defines it does.
pub fn read<'t>(repository: &Repository<'t>, mut resolution: Resolution<'t>) -> Result<Reading, Exceeded> {
    let mut reading = Reading { findings: std::mem::take(&mut resolution.findings), ..Reading::default() };
    resolution.deployments.sort_by_key(|deployment| deployment.file);
    let mut deployments = resolution.deployments.iter().peekable();
    let mut deployed = deployed::Deployed::new(repository);
    for file in repository.all() {
        let mut is_taken = resolution.is_claimed(file);
        while let Some(deployment) = deployments.next_if(|deployment| deployment.file == file) {
            deployed.read(deployment, &mut reading);
            is_taken |= deployed.has_read_inventory_of(file);
        }
        if is_taken {
            deployed.report_syntax_errors(file, &mut reading);
        } else {
            loose::read(repository, file, &mut reading);
        }
        if let Some(exceeded) = reading.exceeded {
            return Err(exceeded);
        }
    }
    Ok(reading)
}

impl Reading {
    /// Runs a format over one object, and keeps what it states.
    fn state(&mut self, file: usize, old: Option<Field<'_>>, read: &mut dyn FnMut(&mut Reader<'_>)) {
        let mut cx = Reader::new(&mut self.findings, old);
        read(&mut cx);
        let (mut statement, exceeded) = cx.finish();
        (statement.index, statement.file) = (self.statements.len(), file);
        statement.facts.shrink_to_fit();
        self.facts += statement.facts.len();
        self.checked += 1;
        self.statements.push(statement);
        if let Some(exceeded) = exceeded {
            self.exceed(exceeded);
        } else if self.checked > limits::OBJECTS || self.facts > limits::FACTS {
            self.exceed(Exceeded("the input has more than 1,000,000 objects or addresses".into()));
        } else if self.findings.overflowed {
            self.exceed(Exceeded(limits::TOO_MANY_FINDINGS.into()));
        }
    }

    fn exceed(&mut self, exceeded: Exceeded) {
        self.exceeded.get_or_insert(exceeded);
    }

    /// The object that the next statement is about.
    fn next_object(&self, file: usize, document: usize) -> Object {
        Object { file, document, statement: Some(self.statements.len()), ..Object::default() }
    }

    /// Reports a document that does not parse, if the user named its file or it is of a kind that netvet reads.
    fn broken(&mut self, error: &SyntaxError, repository: &Repository<'_>, object: Object, is_surely_ours: bool) {
        let file = repository.file(object.file);
        let reader = outline::reader_of(&file.text[error.span.clone()], repository.path(object.file));
        if file.required || ((is_surely_ours || reader.is_some()) && !error.is_templated) {
            self.report_syntax(error, file, object, reader.flatten());
        } else {
            self.skipped += 1;
        }
    }

    fn report_syntax(&mut self, error: &SyntaxError, file: &File, object: Object, reader: Option<Component>) {
        if let Cause::Limit(what) = error.cause {
            return self.exceed(syntax::past_limit(what, file, error.at));
        }
        let object = Rc::new(object);
        syntax::diagnose(error, &file.text, &|span| Place::in_text(object.clone(), span), &mut self.findings);
        if let Some(finding) = self.findings.drafts.last_mut()
            && !error.is_templated
        {
            finding.rejected_by(reader);
        }
    }
}
