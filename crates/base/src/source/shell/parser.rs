//! Reads a script's statements. It refuses nothing: judging a script's syntax is no business of netvet's.

use super::syntax::*;
use crate::limits::{self, Exceeded};
use crate::source::template::Scanner;

const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];
/// Their arguments are assignments.
const DECLARERS: [&str; 5] = ["export", "local", "readonly", "declare", "typeset"];

pub fn parse(text: &str) -> Result<Block, Exceeded> {
    let mut parser = Parser::new(text);
    let mut statements = parser.block();
    while parser.at < text.len() {
        // A closer that nothing opened.
        parser.at += parser.keyword().len().max(1);
        statements.extend(parser.block());
    }
    parser.finish(statements)
}

pub(super) struct Parser<'s> {
    pub text: &'s str,
    pub at: usize,
    pub templates: Scanner,
    /// The line break after which here-documents stand, and where they end.
    pub here_documents: Option<Span>,
    depth: usize,
    is_too_deep: bool,
}

impl<'s> Parser<'s> {
    pub fn new(text: &'s str) -> Parser<'s> {
        Parser { text, at: 0, templates: Scanner::new(true), here_documents: None, depth: 0, is_too_deep: false }
    }

    pub fn finish<T>(self, parsed: T) -> Result<T, Exceeded> {
        if self.is_too_deep { Err(Exceeded("a script is nested more than 40 deep".into())) } else { Ok(parsed) }
    }

    /// Reads something that may hold others of its kind.
    pub fn nested<T: Default>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= limits::SCRIPT_NESTING {
            (self.at, self.is_too_deep) = (self.text.len(), true);
            return T::default();
        }
        self.depth += 1;
        let parsed = read(self);
        self.depth -= 1;
        parsed
    }

    pub fn rest(&self) -> &'s [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or(&[])
    }

    pub fn take(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token.as_bytes());
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) -> Span {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        start..self.at
    }

    pub fn skip_blanks(&mut self) {
        while self.take(" ") || self.take("\t") || self.take("\r") || self.take("\\\n") || self.take("\\\r\n") {}
        if self.take("#") {
            self.skip_while(|byte| byte != b'\n');
        }
    }

    pub(super) fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.take("\n") {
            if let Some(bodies) = self.here_documents.take() {
                self.at = self.at.max(bodies.end);
            }
            self.skip_blanks();
        }
    }

    /// The next word, if it could be a reserved one.
    fn keyword(&self) -> &'s str {
        let length = self.rest().iter().take(10).position(|byte| b" \t\r\n;&|()<>".contains(byte));
        self.text.get(self.at..self.at + length.unwrap_or(self.rest().len())).unwrap_or("")
    }

    pub(super) fn take_keyword(&mut self, keyword: &str) -> bool {
        self.keyword() == keyword && self.take(keyword)
    }

    pub fn block(&mut self) -> Block {
        self.nested(|parser| {
            let mut statements = Vec::new();
            loop {
                parser.skip_lines();
                let is_closer = matches!(parser.rest(), [] | [b')', ..] | [b';', b';' | b'&', ..]);
                if is_closer || CLOSERS.contains(&parser.keyword()) {
                    return statements;
                }
                if !parser.take(";") && !parser.take("&") {
                    let statement = parser.chain();
                    let is_in_background = parser.take("&");
                    statements.push(if is_in_background {
                        Statement::Group { body: vec![statement], is_subshell: true }
                    } else {
                        statement
                    });
                }
            }
        })
    }

    pub(super) fn block_until(&mut self, closer: &str) -> Block {
        let block = self.block();
        self.take(closer);
        block
    }

    fn chain(&mut self) -> Statement {
        let (first, mut others) = (self.pipeline(), Vec::new());
        while let [operator @ b'&', b'&', ..] | [operator @ b'|', b'|', ..] = self.rest() {
            self.at += 2;
            self.skip_lines();
            others.push((*operator == b'&', self.pipeline()));
        }
        if others.is_empty() { first } else { Statement::Chain(Box::new(first), others) }
    }

    fn pipeline(&mut self) -> Statement {
        let is_negated = self.take_keyword("!");
        let mut stages = vec![self.stage()];
        while !self.rest().starts_with(b"||") && (self.take("|&") || self.take("|")) {
            self.skip_lines();
            stages.push(self.stage());
        }
        let pipeline = if stages.len() == 1 { stages.remove(0) } else { Statement::Pipeline(stages) };
        if is_negated { Statement::Not(Box::new(pipeline)) } else { pipeline }
    }

    pub(super) fn stage(&mut self) -> Statement {
        self.skip_blanks();
        let mut redirects = Vec::new();
        let statement = self.compound().unwrap_or_else(|| self.command(&mut redirects));
        self.skip_blanks();
        while self.redirect(&mut redirects) {
            self.skip_blanks();
        }
        if redirects.is_empty() { statement } else { Statement::Redirected(Box::new(statement), redirects) }
    }

    fn command(&mut self, redirects: &mut Vec<Redirect>) -> Statement {
        let mut command = Command::default();
        // Within double brackets, the operators are those of the test.
        let mut is_in_test = self.keyword() == "[[";
        loop {
            self.skip_blanks();
            let takes_assignments = command.words.first().is_none_or(|first| DECLARERS.contains(&self.source(first)));
            if takes_assignments && let Some(assignment) = self.assignment() {
                command.assignments.push(assignment);
            } else if is_in_test || !self.redirect(redirects) {
                let mut word = self.word();
                if word.span.is_empty() && is_in_test {
                    word.span = self.skip_while(|byte| b"&|()<>".contains(&byte));
                    word.parts.push(Part::Literal(word.span.clone()));
                }
                if word.span.is_empty() {
                    return Statement::Command(command);
                }
                is_in_test &= self.source(&word) != "]]";
                command.words.push(word);
            }
        }
    }

    fn assignment(&mut self) -> Option<Assignment> {
        let name = self.skip_while(is_in_name);
        let is_element = !name.is_empty() && self.take("[");
        if is_element {
            self.skip_while(|byte| !b"] \n".contains(&byte));
            self.take("]");
        }
        let appends = self.take("+=");
        if name.is_empty() || !(appends || self.take("=")) {
            self.at = name.start;
            return None;
        }
        let value = if self.take("(") { Assigned::Array(self.array()) } else { Assigned::Word(self.word()) };
        Some(Assignment { name, appends, value: if is_element { Assigned::Element } else { value } })
    }

    fn array(&mut self) -> Vec<Word> {
        let mut items = self.words();
        while self.rest().starts_with(b"\n") {
            self.skip_lines();
            items.extend(self.words());
        }
        self.take(")");
        items
    }

    /// The words up to an operator or the end of the line.
    pub(super) fn words(&mut self) -> Vec<Word> {
        let next = || {
            self.skip_blanks();
            Some(self.word()).filter(|word| !word.span.is_empty())
        };
        std::iter::from_fn(next).collect()
    }

    pub fn source(&self, word: &Word) -> &'s str {
        self.text.get(word.span.clone()).unwrap_or("")
    }
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}
