//! Valid HCL that the parser would refuse or misread, spelt so that it does not. No byte changes its position, and the
//! evaluator takes all text from the original.

use std::ops::Range;

/// What the text at some point stands inside.
#[derive(Clone, Copy, PartialEq)]
enum Inside<'t> {
    /// A body or an object, where a line break ends an item.
    Lines,
    /// Any other brackets, where a line break is white space.
    Brackets,
    Quotes,
    /// With its marker.
    Heredoc(&'t str),
}

struct Respelling<'t> {
    text: &'t str,
    bytes: Vec<u8>,
    open: Vec<Inside<'t>>,
}

pub fn of_hcl(text: &str) -> String {
    let mut respelling = Respelling { text, bytes: text.into(), open: Vec::new() };
    let mut at = 0;
    while at < text.len() {
        at = match respelling.open.last().copied().unwrap_or(Inside::Lines) {
            inside @ (Inside::Lines | Inside::Brackets) => respelling.code(at, inside),
            inside => respelling.template(at, inside),
        };
    }
    String::from_utf8_lossy(&respelling.bytes).into_owned()
}

/// JSON on one line is an expression of HCL, once the quotes inside its interpolations have lost their backslashes.
pub fn of_json(text: &str) -> String {
    let (mut bytes, mut at) = (Vec::from(text), 0);
    let (mut in_inner_string, mut depth) = (false, 0_usize);
    while at < bytes.len() {
        let (respelt, length): (&[u8], usize) = match bytes[at..] {
            [b'\\', b'"', ..] if depth > 0 => {
                in_inner_string = !in_inner_string;
                (if in_inner_string { b" \"" } else { b"\" " }, 2)
            }
            [b'\\', _, ..] => (b"", 2),
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => (b"", 3),
            [b'$' | b'%', b'{', ..] if depth == 0 => {
                depth = 1;
                (b"", 2)
            }
            [b'\r' | b'\n', ..] => (b" ", 1),
            [b'"', ..] => {
                (in_inner_string, depth) = (false, 0);
                (b"", 1)
            }
            [brace @ (b'{' | b'}'), ..] if depth > 0 && !in_inner_string => {
                depth = if brace == b'{' { depth + 1 } else { depth - 1 };
                (b"", 1)
            }
            _ => (b"", 1),
        };
        bytes[at..at + respelt.len()].copy_from_slice(respelt);
        at += length;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl<'t> Respelling<'t> {
    /// Goes past one token, and returns where the next starts.
    fn code(&mut self, at: usize, inside: Inside<'t>) -> usize {
        let rest = &self.text.as_bytes()[at..];
        if let length @ 1.. = trivia(rest) {
            // The parser lets only some parts of an expression run over several lines.
            if inside == Inside::Brackets {
                self.blank(at..at + length);
            }
            return at + length;
        }
        match rest {
            [b'<', b'<', ..] => return self.heredoc(at).unwrap_or(at + 2),
            [b'"', ..] => self.open.push(Inside::Quotes),
            [b'{', inner @ ..] if !starts_with_for(inner) => self.open.push(Inside::Lines),
            [b'{' | b'[' | b'(', ..] => self.open.push(Inside::Brackets),
            [b'}' | b']' | b')', ..] => self.close(),
            _ => {}
        }
        at + 1
    }

    fn heredoc(&mut self, at: usize) -> Option<usize> {
        let after = &self.text[at + "<<".len()..];
        let name = after.strip_prefix('-').unwrap_or(after);
        let marker = &name[..name.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c))?];
        let rest = &name[marker.len()..];
        let body = rest.strip_prefix('\n').or(rest.strip_prefix("\r\n")).filter(|_| !marker.is_empty())?;
        let (start, first_line) = (self.text.len() - body.len(), body.lines().next()?);
        if first_line.trim() != marker {
            self.open.push(Inside::Heredoc(marker));
            return Some(start);
        }
        // The parser would run on to the next use of the marker.
        self.blank(at..start + first_line.len());
        self.bytes[at..at + 2].copy_from_slice(b"\"\"");
        Some(start + first_line.len())
    }

    fn template(&mut self, at: usize, inside: Inside<'t>) -> usize {
        match (&self.text.as_bytes()[at..], inside) {
            ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => at + 3,
            ([b'$' | b'%', b'{', ..], _) => {
                self.open.push(Inside::Brackets);
                at + 2
            }
            ([b'\\', ..], Inside::Quotes) => at + 2,
            ([b'"', ..], Inside::Quotes) => {
                self.close();
                at + 1
            }
            ([b'\n', ..], Inside::Heredoc(marker)) => self.line_of_heredoc(at + 1, marker),
            _ => at + 1,
        }
    }

    /// Only the marker alone ends a heredoc. The parser ends it at any line that starts with the marker.
    fn line_of_heredoc(&mut self, start: usize, marker: &str) -> usize {
        let line = self.text[start..].lines().next().unwrap_or("");
        let first = start + line.len() - line.trim_start().len();
        if line.trim() == marker {
            self.close();
            return first + marker.len();
        }
        if line.trim_start().starts_with(marker) {
            self.bytes[first..first + marker.len()].fill(b'.');
        }
        start
    }

    fn close(&mut self) {
        self.open.pop();
    }

    fn blank(&mut self, span: Range<usize>) {
        self.bytes[span].fill(b' ');
    }
}

/// The length of the white space and comments that the text starts with.
fn trivia(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        let rest = &text[at..];
        at += match rest {
            [b' ' | b'\t' | b'\r' | b'\n', ..] => 1,
            [b'#', ..] | [b'/', b'/', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', inner @ ..] => memchr::memmem::find(inner, b"*/").map_or(rest.len(), |end| end + 4),
            _ => return at,
        };
    }
}

/// A body may start with an argument that is called `for`.
fn starts_with_for(text: &[u8]) -> bool {
    let Some(rest) = text[trivia(text)..].strip_prefix(b"for") else { return false };
    let gap = trivia(rest);
    gap > 0 && rest.get(gap).is_some_and(|next| !b"=:{\"".contains(next))
}
