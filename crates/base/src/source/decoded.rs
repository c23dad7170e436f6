//! A scalar whose value differs from its text, and the way back from one to the other.

use std::ops::Range;

/// Escapes, folded lines and template defaults all leave a value made of pieces of the source.
#[derive(Default)]
pub struct Decoded {
    pub value: String,
    /// It differs from its text because a template's default stands in for the template.
    pub has_defaults: bool,
    pieces: Vec<Piece>,
}

struct Piece {
    /// Where the piece starts in the value. It ends where the next one starts.
    at: usize,
    source: Range<usize>,
}

/// Text of this size is a payload, not a setting: further pieces are merged, which bounds their memory.
const MOST_PIECES: usize = 1 << 20;

impl Decoded {
    /// Appends `value`, which `source` stands for.
    pub fn push(&mut self, value: &str, source: Range<usize>) {
        if value.is_empty() {
            return;
        }
        let (at, is_full) = (self.value.len(), self.pieces.len() >= MOST_PIECES);
        let is_verbatim = value.len() == source.len();
        match self.pieces.last_mut() {
            Some(last)
                if is_full || (is_verbatim && last.source.end == source.start && last.source.len() == at - last.at) =>
            {
                last.source.end = source.end;
            }
            _ => self.pieces.push(Piece { at, source }),
        }
        self.value.push_str(value);
    }

    /// The source of part of the value, and whether it is the same text letter for letter.
    pub fn source_of(&self, part: Range<usize>) -> Option<(Range<usize>, bool)> {
        let (first, start) = self.locate(part.start, false)?;
        let (last, end) = if part.is_empty() { (first, start) } else { self.locate(part.end - 1, true)? };
        Some((start..end.max(start), first == last && self.is_verbatim(first)))
    }

    /// The piece that holds a byte of the value, and the source offset before or behind that byte.
    fn locate(&self, offset: usize, behind: bool) -> Option<(usize, usize)> {
        let index = self.pieces.partition_point(|piece| piece.at <= offset).checked_sub(1)?;
        let Piece { at, source } = &self.pieces[index];
        let position = match (self.is_verbatim(index), behind) {
            (true, _) => source.start + (offset - at) + usize::from(behind),
            (false, true) => source.end,
            (false, false) => source.start,
        };
        Some((index, position))
    }

    fn is_verbatim(&self, index: usize) -> bool {
        let end = self.pieces.get(index + 1).map_or(self.value.len(), |next| next.at);
        end - self.pieces[index].at == self.pieces[index].source.len()
    }
}
