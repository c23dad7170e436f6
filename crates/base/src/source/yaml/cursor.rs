//! Moving through what lies between values: blanks, comments, markers, anchors, tags and lines of template.

use super::{Cause, Parsed, Parser, Properties, is_separator};
use crate::source::template;

impl<'t> Parser<'t> {
    #[inline(always)]
    pub(super) fn byte(&self, at: usize) -> u8 {
        if at < self.bytes.len() { self.bytes[at] } else { 0 }
    }

    #[inline(always)]
    pub(super) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline(always)]
    pub(super) fn column(&self) -> isize {
        (self.at - self.line_start) as isize
    }

    /// Whether `indicator` stands here with a blank behind it.
    #[inline(always)]
    pub(super) fn at_indicator(&self, indicator: u8) -> bool {
        self.peek() == indicator && is_separator(self.byte(self.at + 1))
    }

    #[inline(always)]
    pub(super) fn at_marker(&self) -> bool {
        matches!(self.peek(), b'-' | b'.') && (self.is_marker(self.at, self.line_start) || self.at_glued_marker())
    }

    /// To kubectl, a line that starts with `---` ends a document, whatever follows.
    fn at_glued_marker(&self) -> bool {
        self.at - self.line_start <= self.margin
            && self.bytes[self.at..].starts_with(b"---")
            && self.after_spaces(self.line_start) == self.at
    }

    /// Steps over a `-` or `?`. What follows one counts as indentation, so it may hold no tab.
    #[inline(always)]
    pub(super) fn skip_indicator(&mut self) -> Parsed {
        self.at += 1;
        let end = self.after_spaces(self.at);
        if self.byte(end) == b'\t' { Err(self.fail(end, Cause::Tab)) } else { Ok(()) }
    }

    pub(super) fn is_marker(&self, at: usize, line_start: usize) -> bool {
        at - line_start <= self.margin
            && matches!(self.bytes.get(at..at + 3), Some(b"---" | b"..."))
            && is_separator(self.byte(at + 3))
            && self.after_spaces(line_start) == at
    }

    #[inline(always)]
    pub(super) fn at_document_end(&self) -> bool {
        self.at >= self.bytes.len() || self.at_marker()
    }

    #[inline(always)]
    pub(super) fn after_spaces(&self, mut at: usize) -> usize {
        while let Some(chunk) = self.bytes.get(at..).and_then(|rest| rest.first_chunk::<8>()) {
            let spaces = (u64::from_le_bytes(*chunk) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
            at += spaces;
            if spaces < 8 {
                return at;
            }
        }
        while self.byte(at) == b' ' {
            at += 1;
        }
        at
    }

    #[inline(always)]
    pub(super) fn after_blanks(&self, mut at: usize) -> usize {
        while matches!(self.byte(at), b' ' | b'\t') {
            at += 1;
        }
        at
    }

    pub(super) fn line_end(&self, mut at: usize) -> usize {
        while at < self.bytes.len() && !matches!(self.bytes[at], b'\n' | b'\r') {
            at += 1;
        }
        at
    }

    /// The start of the next line, if a line ends at `at`.
    #[inline(always)]
    pub(super) fn after_break(&self, at: usize) -> Option<usize> {
        match self.byte(at) {
            b'\n' => Some(at + 1),
            b'\r' => Some(at + 1 + usize::from(self.byte(at + 1) == b'\n')),
            _ => None,
        }
    }

    pub(super) fn skip_line(&mut self) {
        self.at = self.line_end(self.at);
    }

    pub(super) fn skip_to_marker(&mut self) {
        while !self.at_document_end() {
            self.skip_line();
            self.line_start = self.after_break(self.at).unwrap_or(self.at);
            self.at = self.after_spaces(self.line_start);
        }
    }

    /// Moves to the next token. Outside brackets, a line may not be indented with tabs.
    pub(super) fn skip_blank(&mut self, in_block: bool) -> Parsed {
        loop {
            if self.at == self.line_start {
                let indented = self.after_spaces(self.at);
                self.at = self.after_blanks(indented);
                self.line_content = self.at;
                if self.at > indented && in_block {
                    self.check_tab(indented)?;
                }
                if matches!(self.peek(), b'{' | b'$' | b'%' | b'<') {
                    self.skip_template_line();
                }
            } else {
                self.at = self.after_blanks(self.at);
            }
            if self.peek() == b'#' {
                self.skip_line();
            }
            let Some(next) = self.after_break(self.at) else { return Ok(()) };
            (self.at, self.line_start) = (next, next);
        }
    }

    #[cold]
    fn check_tab(&mut self, tab: usize) -> Parsed {
        let is_empty = is_separator(self.peek()) || self.peek() == b'#';
        let is_json = if self.tree.nodes.is_empty() { is_empty || self.peek() == b'{' } else { self.is_json };
        if is_json || (is_empty && (tab > self.line_start || self.at >= self.bytes.len())) {
            return Ok(());
        }
        Err(self.fail(tab, Cause::Tab))
    }

    /// A line of nothing but templates can stand for any keys or items, or make those that follow conditional.
    fn skip_template_line(&mut self) {
        let (mut at, mut conditions) = (self.at, self.conditions);
        while let Some(end) = self.templates.end(self.bytes, at) {
            conditions = (conditions + template::nesting(&self.tree.text[at..end])).max(0);
            at = self.after_blanks(end);
        }
        if at > self.at && (is_separator(self.byte(at)) || self.byte(at) == b'#') {
            (self.at, self.conditions) = (at, conditions);
            self.tree.set_templated();
        }
    }

    /// An anchor, alias or tag, with its sigil.
    pub(super) fn name(&mut self) -> &'t str {
        let start = self.at;
        while !is_separator(self.peek()) && !b",[]{}".contains(&self.peek()) {
            self.at += 1;
        }
        if self.bytes[start] == b'*' && self.bytes[self.at - 1] == b':' {
            self.at -= 1;
        }
        &self.tree.text[start..self.at]
    }

    #[inline(always)]
    pub(super) fn properties(&mut self) -> Properties<'t> {
        let mut properties = Properties::default();
        loop {
            match self.peek() {
                b'&' => properties.anchor = Some(&self.name()[1..]),
                b'!' => properties.tag = Some(self.name()),
                _ => return properties,
            }
            self.at = self.after_blanks(self.at);
        }
    }
}
