//! The protocol counts lines and columns from 0, and a report from 1. Both count UTF-16 units.

use lsp_types::{Position, Range};
use netvet_checks::report::{Location, Span};

pub fn range_of(Span { start, end }: Span) -> Range {
    let [start, end] = [start, end].map(|at| Position::new(at.line as u32 - 1, at.column as u32 - 1));
    Range { start, end }
}

/// Ends count, since a cursor sits between characters.
pub fn touches(place: &Location, file: &str, selection: Range) -> bool {
    let meets = |range: Range| range.start <= selection.end && selection.start <= range.end;
    place.file.as_deref() == Some(file) && place.span.map(range_of).is_some_and(meets)
}
