//! Reads the statements that hold others.

use super::parser::{Parser, is_in_name};
use super::syntax::*;
use std::rc::Rc;

impl Parser<'_> {
    pub(super) fn compound(&mut self) -> Option<Statement> {
        Some(if self.take_keyword("if") {
            self.branches()
        } else if self.take_keyword("case") {
            self.case()
        } else if self.take_keyword("for") {
            self.for_loop(true)
        } else if self.take_keyword("select") {
            self.for_loop(false)
        } else if self.take_keyword("while") || self.take_keyword("until") {
            Statement::While { condition: self.block_until("do"), body: self.block_until("done") }
        } else if self.take_keyword("{") {
            Statement::Group { body: self.block_until("}"), is_subshell: false }
        } else if self.take("((") {
            let expression = self.arithmetic();
            let part = Part::Expansion {
                span: expression.span.clone(),
                is_quoted: true,
                of: Expansion::Arithmetic(expression),
            };
            Statement::Command(Command {
                words: vec![Word { parts: vec![part], ..Word::default() }],
                ..Command::default()
            })
        } else if self.take("(") {
            Statement::Group { body: self.block_until(")"), is_subshell: true }
        } else {
            self.function()?
        })
    }

    fn branches(&mut self) -> Statement {
        let mut arms = vec![(self.block_until("then"), self.block())];
        while self.take_keyword("elif") {
            arms.push((self.block_until("then"), self.block()));
        }
        if self.take_keyword("else") {
            arms.push((Vec::new(), self.block()));
        }
        self.take_keyword("fi");
        Statement::If(arms)
    }

    fn case(&mut self) -> Statement {
        self.skip_blanks();
        let (subject, mut arms) = (self.word(), Vec::new());
        self.skip_lines();
        self.take_keyword("in");
        let mut falls_through = false;
        loop {
            self.skip_lines();
            let start = self.at;
            if self.take_keyword("esac") {
                break;
            }
            self.take("(");
            let mut patterns = self.words();
            while self.take("|") {
                patterns.extend(self.words());
            }
            self.take(")");
            arms.push((patterns, self.block()));
            let end = self.skip_while(|byte| byte == b';' || byte == b'&');
            falls_through |= self.text.as_bytes()[end].contains(&b'&');
            if self.at == start {
                break;
            }
        }
        if falls_through {
            // Any of the arms may be run after any other.
            let any_arm = Statement::Case(Word::unknown(subject.span), arms);
            return Statement::While { condition: Vec::new(), body: vec![any_arm] };
        }
        Statement::Case(subject, arms)
    }

    fn for_loop(&mut self, takes_each: bool) -> Statement {
        self.skip_blanks();
        let name = self.skip_while(is_in_name);
        self.skip_blanks();
        if name.is_empty() {
            return Statement::While { condition: self.block_until("do"), body: self.block_until("done") };
        }
        let listed = self.take_keyword("in").then(|| self.words());
        let items = listed.filter(|_| takes_each).unwrap_or_else(|| vec![Word::unknown(name.clone())]);
        self.block_until("do");
        Statement::For { name, items, body: self.block_until("done") }
    }

    fn function(&mut self) -> Option<Statement> {
        let start = self.at;
        let has_keyword = self.take_keyword("function");
        self.skip_while(|byte| byte == b' ');
        let name = self.skip_while(|byte| is_in_name(byte) || b"-:.".contains(&byte));
        self.skip_while(|byte| byte == b' ');
        if name.is_empty() || !(self.take("()") || self.take("( )") || has_keyword) {
            self.at = start;
            return None;
        }
        self.skip_lines();
        let body = self.nested(|parser| Some(parser.stage()))?;
        Some(Statement::Function { name, body: Rc::new(body) })
    }
}
