//! What the formats have found so far.

use super::unread::UnreadRange;
use crate::formats::reader::Reader;
use crate::plan::{Bundle, Statement};
use netvet_base::finding::Findings;
use netvet_base::limits::{self, Exceeded};
use netvet_base::net::Interval;
use netvet_base::source::{Field, Object, Place};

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
    /// The objects that were read as an update of an old version.
    pub compared: usize,
    /// In an update and in a base: the commands, releases, inventories and all else that is no object.
    pub setups: Vec<Place>,
    /// The file of each copy of the admitted object that was passed over.
    pub superseded: Vec<usize>,
    /// Every range that is written in an admission context, whether or not a format read it.
    pub context_ranges: Vec<(Interval, Place)>,
    pub unread: Vec<UnreadRange>,
    /// The files of tools that the engine does not follow, each with its tool.
    pub unfollowed: Vec<(usize, &'static str)>,
    pub(super) admitted: String,
    pub(super) facts: usize,
    pub(super) exceeded: Option<Exceeded>,
}

impl Reading {
    /// Runs a format over one object, and keeps what it states.
    pub(super) fn state(&mut self, file: usize, old: Option<Field<'_>>, read: &mut dyn FnMut(&mut Reader<'_>)) {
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

    pub(super) fn exceed(&mut self, exceeded: Exceeded) {
        self.exceeded.get_or_insert(exceeded);
    }

    /// The object that the next statement is about.
    pub(super) fn next_object(&self, file: usize, document: usize) -> Object {
        Object { file, document, statement: Some(self.statements.len()), ..Object::default() }
    }
}
