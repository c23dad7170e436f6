//! Byte offsets into lines and columns.

use serde::Serialize;
use std::ops::Range;

/// Lines and columns start at 1. Columns count UTF-16 units, as editors do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Remembers the position at every `STRIDE` bytes, as far as it has been asked, so that a file on one long line
/// costs no more than any other.
pub struct Locator<'t> {
    bytes: &'t [u8],
    marks: Vec<Position>,
}

const STRIDE: usize = 256;

impl<'t> Locator<'t> {
    pub fn new(text: &'t str) -> Locator<'t> {
        Locator { bytes: text.as_bytes(), marks: vec![Position { line: 1, column: 1 }] }
    }

    pub fn position(&mut self, offset: usize) -> Position {
        let offset = offset.min(self.bytes.len());
        let mark = offset / STRIDE;
        while self.marks.len() <= mark {
            self.add_mark();
        }
        self.advance(self.marks[mark], mark * STRIDE..offset)
    }

    /// The first character at or after a position.
    pub fn offset(&mut self, wanted: Position) -> usize {
        while self.marks[self.marks.len() - 1] < wanted && self.marks.len() * STRIDE <= self.bytes.len() {
            self.add_mark();
        }
        let mark = self.marks.partition_point(|&position| position < wanted).saturating_sub(1);
        let (mut position, mut at) = (self.marks[mark], mark * STRIDE);
        while at < self.bytes.len() && (position < wanted || matches!(self.bytes[at], 0x80..=0xbf)) {
            position = self.advance(position, at..at + 1);
            at += 1;
        }
        at
    }

    /// Without its line end.
    pub fn line(&mut self, line: usize) -> Range<usize> {
        let start = self.offset(Position { line, column: 1 });
        start..memchr::memchr2(b'\n', b'\r', &self.bytes[start..]).map_or(self.bytes.len(), |length| start + length)
    }

    fn add_mark(&mut self) {
        let last = self.marks.len() - 1;
        self.marks.push(self.advance(self.marks[last], last * STRIDE..(last + 1) * STRIDE));
    }

    fn advance(&self, mut position: Position, over: Range<usize>) -> Position {
        for at in over {
            match self.bytes[at] {
                b'\r' if self.bytes.get(at + 1) == Some(&b'\n') => {}
                b'\n' | b'\r' => position = Position { line: position.line + 1, column: 1 },
                0x80..=0xbf => {}
                0xf0.. => position.column += 2,
                _ => position.column += 1,
            }
        }
        position
    }
}

/// The line that holds `offset`, without its line end. Of a very long line, only the part near the offset.
pub fn line_at(text: &str, offset: usize) -> &str {
    const REACH: usize = 1000;
    let bytes = text.as_bytes();
    let offset = offset.min(bytes.len());
    let (mut start, mut end) = (offset, offset);
    while start > 0
        && !matches!(bytes[start - 1], b'\n' | b'\r')
        && (offset - start < REACH || !text.is_char_boundary(start))
    {
        start -= 1;
    }
    while end < bytes.len()
        && !matches!(bytes[end], b'\n' | b'\r')
        && (end - offset < REACH || !text.is_char_boundary(end))
    {
        end += 1;
    }
    &text[start..end]
}
