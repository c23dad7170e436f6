//! Hands each document to its format, whether a tool deploys it or it stands loose in a file.

mod broken;
mod deployed;
mod header;
mod items;
mod loose;
mod objects;
mod old;
mod unread;
mod written;

pub use unread::UnreadRange;

use super::reader::Reader;
use crate::plan::{Bundle, Statement};
use netvet_base::finding::Findings;
use netvet_base::limits::{self, Exceeded};
use netvet_base::net::Interval;
use netvet_base::source::{Field, Object, Place};
use netvet_deploy::{Repository, Resolution};

/// All that the formats found in a request.
#[derive(Default)]
pub struct Reading {
    pub statements: Vec<Statement>,
    pub bundles: Vec<Bundle>,
    pub findings: Findings,
    pub checked: usize,
    pub skipped: usize,
    /// Those of `skipped` that look like objects, and state no kind.
    pub kindless: usize,
    /// Those of `checked` that were compared with an old version.
    pub compared: usize,
    /// The file of each copy of the admitted object that was passed over.
    pub superseded: Vec<usize>,
    /// Every range that is written in an admission context, whether or not a format read it.
    pub context_ranges: Vec<(Interval, Place)>,
    pub unread: Vec<UnreadRange>,
    /// The files of tools that the engine does not follow, each with its tool.
    pub unfollowed: Vec<(usize, &'static str)>,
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
            return Err(exceeded.in_file(repository.path(file)));
        }
    }
    for bundle in &mut reading.bundles {
        bundle.is_unused = resolution.is_unused(bundle.file);
    }
    reading.unread = unread::find(repository, &resolution, &reading.statements);
    reading.unfollowed = resolution.unfollowed();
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
}
