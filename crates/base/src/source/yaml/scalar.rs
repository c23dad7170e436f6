//! Plain, quoted and block scalars. A value that is a slice of the text is not copied.

use super::{Cause, Parsed, Parser, is_separator};
use crate::net::grammar::digits;
use crate::source::decoded::Decoded;
use crate::source::layout::Kind;
use crate::source::template;
use std::ops::Range;

/// For each byte, the kinds of scalar in which it needs a closer look.
static STOPS: [u8; 256] = {
    let mut stops = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        stops[byte] = match byte as u8 {
            0..0x20 | b'$' | b'{' => PLAIN | FLOW | QUOTED,
            b':' | b'#' | b'%' | b'<' => PLAIN | FLOW,
            b',' | b'[' | b']' | b'}' => FLOW,
            b'"' | b'\'' | b'\\' => QUOTED,
            _ => 0,
        };
        byte += 1;
    }
    stops
};
const PLAIN: u8 = 1;
const FLOW: u8 = 2;
const QUOTED: u8 = 4;

const CONTROL: Cause = Cause::Syntax("a control character stands in the text");

impl Parser<'_> {
    #[inline(always)]
    fn next_stop(&self, mut at: usize, kind: u8) -> usize {
        let bytes = self.bytes;
        while at < bytes.len() && STOPS[bytes[at] as usize] & kind == 0 {
            at += 1;
        }
        at
    }

    /// Reads a plain scalar up to the end of its line at most.
    pub(super) fn plain(&mut self, parent: u32, in_flow: bool) -> Parsed<u32> {
        let start = self.at;
        let has_template = self.plain_line(in_flow)?;
        let id = self.push(Kind::Plain, start..self.at, parent);
        if has_template {
            self.fill_defaults(id, start..self.at);
        }
        Ok(id)
    }

    fn fill_defaults(&mut self, id: u32, span: Range<usize>) {
        if let Some(decoded) = template::with_defaults(self.tree.text, span) {
            self.tree.set_decoded(id, decoded);
        }
    }

    /// Moves behind the last character of the scalar on this line, and says whether a template was among them.
    #[inline(always)]
    fn plain_line(&mut self, in_flow: bool) -> Parsed<bool> {
        let (start, mut at, mut has_template) = (self.at, self.at, false);
        loop {
            at = self.next_stop(at, if in_flow { FLOW } else { PLAIN });
            match self.byte(at) {
                b':' if is_separator(self.byte(at + 1)) => break,
                b':' if self.byte(at + 1) == 0xc2 && self.byte(at + 2) == 0xa0 && self.may_be_key(start, at) => {
                    return Err(self.fail(at + 1, Cause::Stray));
                }
                b'#' if at == start || is_separator(self.byte(at - 1)) => break,
                b':' | b'#' | b'\t' => at += 1,
                b'\n' | b'\r' | b',' | b'[' | b']' | b'}' => break,
                byte @ (b'$' | b'{' | b'%' | b'<') => match self.templates.end(self.bytes, at) {
                    Some(end) => (at, has_template) = (end, true),
                    None if byte == b'{' && in_flow => break,
                    None => at += 1,
                },
                _ if at >= self.bytes.len() => break,
                _ => return Err(self.fail(at, CONTROL)),
            }
        }
        while at > start && matches!(self.bytes[at - 1], b' ' | b'\t') {
            at -= 1;
        }
        self.at = at;
        Ok(has_template)
    }

    /// Whether `start..end` is one word that opens its line or list item.
    #[cold]
    fn may_be_key(&self, start: usize, end: usize) -> bool {
        end - start < 100
            && !self.bytes[start..end].contains(&b' ')
            && self.bytes[self.line_start..start].iter().all(|byte| b" -".contains(byte))
    }

    /// Folds in the following lines, while they are indented further than `indent`.
    #[inline(always)]
    pub(super) fn continue_plain(&mut self, id: u32, indent: isize, in_flow: bool) -> Parsed {
        let Some(next) = self.after_break(self.after_blanks(self.at)) else { return Ok(()) };
        let content = self.after_spaces(next);
        if (content - next) as isize <= indent && !is_separator(self.byte(content)) {
            return Ok(());
        }
        self.fold_plain(id, indent, in_flow)
    }

    fn fold_plain(&mut self, id: u32, indent: isize, in_flow: bool) -> Parsed {
        let text = self.tree.text;
        let mut folded: Option<Decoded> = None;
        let (start, mut end) = (self.node(id).start as usize, self.node(id).end as usize);
        loop {
            let (breaks, line, content) = self.after_breaks(self.at);
            let next = self.byte(content);
            if breaks == 0
                || (self.after_spaces(line) - line) as isize <= indent
                || content >= self.bytes.len()
                || next == b'#'
                || self.is_marker(content, line)
                || (in_flow && b",:[]{}".contains(&next))
                || self.templates.end(self.bytes, content).is_some_and(|_| self.is_template_line(content))
            {
                break;
            }
            let value = folded.get_or_insert_with(|| {
                let mut first = Decoded::default();
                first.push(&text[start..end], start..end);
                first
            });
            fold(value, breaks, end..content);
            (self.at, self.line_start, self.line_content) = (content, line, content);
            self.plain_line(in_flow)?;
            if !in_flow && self.byte(self.after_blanks(self.at)) == b':' {
                return Err(
                    self.fail(content, Cause::Syntax("this key is indented under a line that already has a value"))
                );
            }
            end = self.at;
            value.push(&text[content..end], content..end);
        }
        if let Some(value) = folded {
            self.node(id).end = end as u32;
            self.tree.set_decoded(id, value);
        }
        Ok(())
    }

    fn is_template_line(&self, at: usize) -> bool {
        self.tree.text[at..self.line_end(at)].trim_end().ends_with(['}', '>'])
    }

    /// Past blanks and line ends from `at`: how many lines ended, where the last starts, and where its content does.
    fn after_breaks(&self, at: usize) -> (usize, usize, usize) {
        let (mut breaks, mut line, mut content) = (0, self.line_start, self.after_blanks(at));
        while let Some(next) = self.after_break(content) {
            (breaks, line, content) = (breaks + 1, next, self.after_blanks(next));
        }
        (breaks, line, content)
    }

    pub(super) fn quoted(&mut self, parent: u32) -> Parsed<u32> {
        let start = self.at + 1;
        let end = self.next_stop(start, QUOTED);
        if self.byte(end) == b'"' && self.peek() == b'"' {
            self.at = end + 1;
            return Ok(self.push(Kind::Quoted, start..end, parent));
        }
        self.quoted_with_care(parent)
    }

    #[inline(never)]
    fn quoted_with_care(&mut self, parent: u32) -> Parsed<u32> {
        let (text, quote, start) = (self.tree.text, self.peek(), self.at + 1);
        let (mut value, mut copied, mut at, mut has_variable) = (Decoded::default(), start, start, false);
        loop {
            at = self.next_stop(at, QUOTED);
            let (byte, next) = (self.byte(at), self.byte(at + 1));
            let is_escape = if quote == b'"' { byte == b'\\' } else { byte == quote && next == quote };
            if is_escape {
                value.push(&text[copied..at], copied..at);
                at = self.escape(at, &mut value)?;
                copied = at;
            } else if byte == quote {
                break;
            } else if matches!(byte, b'\n' | b'\r') || at >= self.bytes.len() {
                let end = copied + text[copied..at].trim_end_matches([' ', '\t']).len();
                let (breaks, line, content) = self.after_breaks(at);
                if content >= self.bytes.len() || self.is_marker(content, line) {
                    return Err(self.fail(start - 1, Cause::Syntax("this quote is never closed")));
                }
                value.push(&text[copied..end], copied..end);
                fold(&mut value, breaks, end..content);
                (self.line_start, copied, at) = (line, content, content);
            } else if byte < b' ' && byte != b'\t' {
                return Err(self.fail(at, CONTROL));
            } else {
                has_variable |= byte == b'$' && !self.tree.literal;
                // A template may hold quotes of its own, in pairs.
                let end = if self.is_json {
                    None
                } else {
                    self.templates.end(&self.bytes[..self.bytes.len().min(at + 400)], at)
                };
                let is_paired = |&end: &usize| self.bytes[at..end].iter().filter(|&&b| b == quote).count() % 2 == 0;
                at = end.filter(is_paired).unwrap_or(at + 1);
            }
        }
        self.at = at + 1;
        let id = self.push(Kind::Quoted, start..at, parent);
        if copied > start {
            value.push(&text[copied..at], copied..at);
            self.tree.set_decoded(id, value);
        } else if has_variable {
            self.fill_defaults(id, start..at);
        }
        Ok(id)
    }

    /// Decodes the escape at `at`, and returns where it ends.
    fn escape(&mut self, at: usize, value: &mut Decoded) -> Parsed<usize> {
        let letter = self.byte(at + 1);
        if matches!(letter, b'\n' | b'\r') {
            let (breaks, line, content) = self.after_breaks(at + 1);
            value.push(&"\n".repeat(breaks - 1), at..content);
            self.line_start = line;
            return Ok(content);
        }
        let Some((character, length)) = unescape(&self.tree.text[at..self.bytes.len()]) else {
            return Err(self.fail(at, Cause::Syntax("this is no escape that double quotes know; use single quotes")));
        };
        value.push(character.encode_utf8(&mut [0; 4]), at..at + length);
        Ok(at + length)
    }

    /// Reads a `|` or `>` scalar whose parent is indented by `indent`.
    pub(super) fn block_scalar(&mut self, parent: u32, indent: isize) -> Parsed<u32> {
        let (text, start, folds) = (self.tree.text, self.at, self.peek() == b'>');
        let (mut chomping, mut width) = (0, None);
        loop {
            self.at += 1;
            match self.peek() {
                sign @ (b'+' | b'-') if chomping == 0 => chomping = sign,
                digit @ b'1'..=b'9' if width.is_none() => {
                    width = Some(indent.max(0) as usize + usize::from(digit - b'0'))
                }
                _ => break,
            }
        }
        let header = start..self.at;
        self.at = self.after_blanks(self.at);
        if !is_separator(self.peek()) && self.peek() != b'#' {
            return Err(self.expected("the text of a block scalar must start on the next line"));
        }
        self.skip_line();

        let mut value = Decoded::default();
        // The line ends since the last line with content, and whether that line is one that folds.
        let (mut breaks, mut end, mut previous) = (0, self.at, None);
        while let Some(line) = self.after_break(self.at) {
            breaks += 1;
            let content = self.after_spaces(line);
            let (spaces, line_end) = (content - line, self.line_end(content));
            if content == line_end && width.is_none_or(|width| spaces <= width) {
                (self.at, self.line_start) = (line_end, line);
                continue;
            }
            let width = *width.get_or_insert(spaces.max((indent + 1).max(1) as usize));
            if spaces < width || self.is_marker(content, line) {
                break;
            }
            let (content, is_foldable) = (line + width, folds && !matches!(self.byte(line + width), b' ' | b'\t'));
            match previous {
                Some(true) if is_foldable => fold(&mut value, breaks, end..content),
                _ => value.push(&"\n".repeat(breaks - usize::from(previous.is_none())), end..content),
            }
            value.push(&text[content..line_end], content..line_end);
            (breaks, end, previous) = (0, line_end, Some(is_foldable));
            (self.at, self.line_start) = (line_end, line);
        }
        let kept = match chomping {
            b'+' => breaks.saturating_sub(usize::from(previous.is_none())),
            b'-' => 0,
            _ => breaks.min(usize::from(previous.is_some())),
        };
        value.push(&"\n".repeat(kept), end..end);
        let id = self.push(Kind::Block, header, parent);
        self.tree.set_decoded(id, value);
        Ok(id)
    }
}

/// One line end becomes a space; of several, the first is dropped.
fn fold(value: &mut Decoded, breaks: usize, source: Range<usize>) {
    if breaks == 1 { value.push(" ", source) } else { value.push(&"\n".repeat(breaks - 1), source) }
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn unescape(text: &str) -> Option<(char, usize)> {
    let code_point = |length: usize| Some((char::from_u32(digits(text.get(2..length)?, 16)?)?, length));
    let character = match *text.as_bytes().get(1)? {
        b'x' => return code_point(4),
        b'u' => return unescape_utf16(text),
        b'U' => return code_point(10),
        same @ (b'"' | b'\'' | b'\\' | b'/' | b' ' | b'\t') => same.into(),
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b't' => '\t',
        b'n' => '\n',
        b'v' => '\x0b',
        b'f' => '\x0c',
        b'r' => '\r',
        b'e' => '\x1b',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        _ => return None,
    };
    Some((character, 2))
}

/// One `\uXXXX`, or the two of a surrogate pair. Half a pair is what JavaScript's own encoder makes of it.
fn unescape_utf16(text: &str) -> Option<(char, usize)> {
    const LENGTH: usize = r"\uXXXX".len();
    let unit = |at: usize| u16::try_from(digits(text.get(at..at + LENGTH)?.strip_prefix(r"\u")?, 16)?).ok();
    let units = std::iter::once(unit(0)?).chain(unit(LENGTH));
    let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((character, LENGTH * character.len_utf16()))
}
