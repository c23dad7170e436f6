//! Reads words, with their quotes and expansions, and redirections with their here-documents.

use super::parser::{Parser, is_in_name};
use super::syntax::*;
use crate::limits::Exceeded;

/// A whole text in which only variables and commands are filled in, as a here-document is.
pub fn parse_text(text: &str) -> Result<Word, Exceeded> {
    let mut parser = Parser::new(text);
    let word = parser.text_until(text.len(), false);
    parser.finish(word)
}

impl Parser<'_> {
    pub fn word(&mut self) -> Word {
        self.word_until(b" \t\r\n;&|()<>", false)
    }

    fn word_until(&mut self, ends: &[u8], is_quoted: bool) -> Word {
        let mut word = Word { span: self.at..self.at, ..Word::default() };
        loop {
            match self.rest() {
                [b'<' | b'>', b'(', ..] => self.expansion(&mut word, true),
                [byte, ..] if ends.contains(byte) => break,
                [] => break,
                [b'$', b'\'', ..] if !is_quoted => self.escaped(&mut word),
                [b'\'', ..] if !is_quoted => {
                    self.at += 1;
                    word.parts.push(Part::Literal(self.skip_while(|byte| byte != b'\'')));
                    self.take("'");
                    word.has_quotes = true;
                }
                [b'"', ..] => {
                    self.at += 1;
                    while !self.rest().is_empty() && !self.take("\"") {
                        self.piece(&mut word, Some(b"\"\\$`"));
                    }
                    word.has_quotes = true;
                }
                _ => self.piece(&mut word, is_quoted.then_some(b"\"\\$`}")),
            }
        }
        word.span.end = self.at;
        word
    }

    fn escaped(&mut self, word: &mut Word) {
        let start = self.at;
        self.at += 2;
        while !matches!(self.rest(), [] | [b'\'', ..]) {
            if !self.take("\\\\") && !self.take("\\'") {
                self.at += 1;
            }
        }
        let of = Expansion::Escaped(start + 2..self.at);
        self.take("'");
        word.parts.push(Part::Expansion { span: start..self.at, is_quoted: true, of });
        word.has_quotes = true;
    }

    /// One character, escape or expansion. In quotes, a backslash escapes only the `escapable`.
    fn piece(&mut self, word: &mut Word, escapable: Option<&[u8]>) {
        if self.take("\\\n") || self.take("\\\r\n") {
            return;
        }
        match self.rest() {
            [b'`', ..] => return self.expansion(word, escapable.is_some()),
            [b'$', next, ..] if is_in_name(*next) || b"{(@*#?!$".contains(next) => {
                return self.expansion(word, escapable.is_some());
            }
            [b'\\', next, ..] if escapable.is_none_or(|escapable| escapable.contains(next)) => self.at += 1,
            _ => {}
        }
        // Another tool's template stays in one piece, whatever it holds.
        let is_tag = matches!(self.rest(), [b'{' | b'%', ..]);
        let tag_end = if is_tag { self.templates.end(self.text.as_bytes(), self.at) } else { None };
        let character = self.text.get(self.at..).and_then(|rest| rest.chars().next()).map_or(1, char::len_utf8);
        let end = tag_end.unwrap_or(self.at + character);
        match word.parts.last_mut() {
            Some(Part::Literal(last)) if last.end == self.at => last.end = end,
            _ => word.parts.push(Part::Literal(self.at..end)),
        }
        self.at = end;
    }

    fn expansion(&mut self, word: &mut Word, is_quoted: bool) {
        let start = self.at;
        let of = self.nested(|parser| Some(parser.expanded(is_quoted)));
        word.parts.extend(of.map(|of| Part::Expansion { span: start..self.at, is_quoted, of }));
    }

    fn expanded(&mut self, is_quoted: bool) -> Expansion {
        if self.take("$((") {
            Expansion::Arithmetic(self.arithmetic())
        } else if self.take("$(") || self.take("<(") || self.take(">(") {
            let body = self.block();
            self.take(")");
            Expansion::Command(body)
        } else if self.take("`") {
            self.skip_while(|byte| byte != b'`');
            self.take("`");
            Expansion::Command(Vec::new())
        } else if self.take("${") {
            Expansion::Parameter(self.parameter(is_quoted))
        } else {
            self.at += 1;
            let is_named = self.rest().first().is_some_and(|&first| is_in_name(first) && !first.is_ascii_digit());
            let name = if is_named { self.skip_while(is_in_name) } else { self.at..self.at + 1 };
            self.at = name.end;
            Expansion::Parameter(Parameter { name, index: None, operation: None })
        }
    }

    fn parameter(&mut self, is_quoted: bool) -> Parameter {
        let start = self.at;
        if !self.take("@") && !self.take("*") {
            self.skip_while(is_in_name);
        }
        let mut parameter = Parameter { name: start..self.at, index: None, operation: None };
        if self.take("[") {
            parameter.index = Some(self.word_until(b"]}\n", true));
            self.take("]");
        }
        if !self.take("}") {
            let start = self.at;
            let operators = [":-", ":=", ":?", ":+", "-", "=", "?", "+", "%%", "%", "##", "#"];
            let length = operators
                .iter()
                .find(|operator| self.rest().starts_with(operator.as_bytes()))
                .map_or(0, |operator| operator.len());
            self.at += length;
            parameter.operation = Some((start..self.at, self.word_until(b"}", is_quoted)));
            self.take("}");
        }
        parameter
    }

    /// What follows two opening parentheses, up to and with the two that close them.
    pub fn arithmetic(&mut self) -> Word {
        let (mut word, mut open) = (Word { span: self.at..self.at, ..Word::default() }, 0);
        while let Some(&byte) = self.rest().first().filter(|&&byte| byte != b')' || open > 0) {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            self.piece(&mut word, Some(b""));
        }
        word.span.end = self.at;
        self.take("))");
        word
    }

    /// Reads a redirection, if one stands here. Only those of the standard input and output are kept.
    pub fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> bool {
        let descriptor = self.skip_while(|byte| byte.is_ascii_digit());
        let operators = ["<<<", "<<-", "<<", "<(", ">(", "<&", "<", "&>>", "&>", ">>", ">&", ">|", ">"];
        let operator = operators.into_iter().find(|operator| self.take(operator));
        let Some(operator) = operator.filter(|operator| !operator.ends_with('(')) else {
            self.at = descriptor.start;
            return false;
        };
        self.skip_blanks();
        let word = self.word();
        let redirect = match operator {
            "<<<" => Redirect::Text(word),
            "<<" | "<<-" => Redirect::Text(self.here_document(&word, operator == "<<-")),
            "<" => Redirect::Read(word),
            "<&" => return true,
            ">&" => Redirect::Elsewhere,
            _ => Redirect::Write { path: word, appends: operator.ends_with(">>") },
        };
        if matches!(&self.text[descriptor], "" | "0" | "1") {
            redirects.push(redirect);
        }
        true
    }

    fn here_document(&mut self, opener: &Word, strips_tabs: bool) -> Word {
        let written = self.source(opener);
        let closer = written.replace(['"', '\'', '\\'], "");
        let bodies = self.here_documents.take().unwrap_or_else(|| self.end_of_command_line());
        let (mut end, mut after) = (self.text.len(), bodies.end);
        for line in self.text[bodies.end..].split_inclusive('\n') {
            after += line.len();
            if line.trim() == closer {
                end = after - line.len();
                break;
            }
        }
        // Whatever the body leaves open ends with it.
        let (text, resume) = (self.text, self.at);
        (self.text, self.at) = (&text[..end], bodies.end);
        let body = if closer == written { self.text_until(end, strips_tabs) } else { self.lines(strips_tabs) };
        (self.text, self.at, self.here_documents) = (text, resume, Some(bodies.start..after));
        body
    }

    fn end_of_command_line(&self) -> Span {
        let mut end = self.at;
        for line in self.text.get(self.at..).unwrap_or("").split_inclusive('\n') {
            end += line.len();
            if !line.trim_end().ends_with('\\') {
                break;
            }
        }
        end..end
    }

    fn text_until(&mut self, end: usize, strips_tabs: bool) -> Word {
        let mut word = Word { span: self.at..end, has_quotes: true, ..Word::default() };
        while self.at < end {
            let starts_line = self.text.as_bytes()[..self.at].ends_with(b"\n");
            if !(strips_tabs && starts_line) || self.skip_while(|byte| byte == b'\t').is_empty() {
                self.piece(&mut word, Some(b"\\$`"));
            }
        }
        word
    }

    /// All that is left, with nothing filled in.
    fn lines(&mut self, strips_tabs: bool) -> Word {
        let mut word = Word { span: self.at..self.text.len(), has_quotes: true, ..Word::default() };
        while !self.rest().is_empty() {
            self.skip_while(|byte| strips_tabs && byte == b'\t');
            let start = self.skip_while(|byte| byte != b'\n').start;
            self.take("\n");
            word.parts.push(Part::Literal(start..self.at));
        }
        word
    }
}
