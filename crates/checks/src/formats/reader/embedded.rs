//! Documents that are written inside a string of another.

use super::Reader;
use crate::formats::syntax;
use netvet_base::limits;
use netvet_base::source::Field;
use netvet_base::source::yaml::{Cause, Parser};

impl Reader<'_> {
    /// Calls `read` on each document in the field. Places in them go on from the field's own path and span.
    pub fn embedded(&mut self, field: Field<'_>, read: &mut dyn FnMut(Field<'_>, &mut Reader<'_>)) {
        let Some(host) = field.text() else { return };
        if host.embedding() >= limits::EMBEDDING {
            return self.exceed("documents are embedded more than 4 deep");
        }
        // The old version is that of the outer object.
        let old = self.old.take();
        let mut parser = Parser::within(host);
        while let Some(document) = parser.next_document(&mut |_| false) {
            match document.as_ref().map_err(|error| (error, error.cause)) {
                Ok(tree) => read(tree.root(), self),
                Err((_, Cause::Limit(what))) => self.exceed(what),
                Err((error, _)) => syntax::diagnose(error, &host, &|span| host.slice(span).place(), self.findings),
            }
        }
        self.old = old;
    }
}
