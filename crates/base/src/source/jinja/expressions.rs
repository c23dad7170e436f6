//! Reads one expression.

use super::{Call, Expression, Kind, Span};
use crate::limits;

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 5] =
    [&["or"], &["and"], &["==", "!=", "<=", ">=", "<", ">", "in", "not"], &["+", "-", "~"], &["*", "//", "/", "%"]];
const NOT: usize = 2;

pub fn expression(text: &str, span: Span) -> Expression {
    let mut parser = Parser::new(text, span.clone());
    parser.conditional().filter(|_| parser.peek().is_empty()).unwrap_or(Expression::unknown(span))
}

pub(super) struct Parser<'s> {
    text: &'s str,
    at: usize,
    /// The token that follows `at`.
    ahead: Span,
    tokens: usize,
    depth: usize,
}

impl<'s> Parser<'s> {
    pub fn new(text: &'s str, span: Span) -> Parser<'s> {
        let text = &text[..span.end];
        Parser { text, at: span.start, ahead: token_from(text, span.start), tokens: 0, depth: 0 }
    }

    pub fn peek(&self) -> &'s str {
        &self.text[self.ahead.clone()]
    }

    /// `None` once the expression is too long to be one that people write.
    fn next(&mut self) -> Option<Span> {
        let following = token_from(self.text, self.ahead.end);
        let span = std::mem::replace(&mut self.ahead, following);
        (self.at, self.tokens) = (span.end, self.tokens + 1);
        (!span.is_empty() && self.tokens <= limits::JINJA_TOKENS).then_some(span)
    }

    pub fn take(&mut self, token: &str) -> bool {
        self.peek() == token && self.next().is_some()
    }

    pub fn name(&mut self) -> Option<Span> {
        self.next().filter(|span| is_in_name(self.text.as_bytes()[span.start]))
    }

    /// A filter's or a test's, without the collection that it is from.
    fn short_name(&mut self) -> Option<Span> {
        let mut name = self.name()?;
        while self.take(".") {
            name = self.name()?;
        }
        Some(name)
    }

    fn made(&self, start: usize, kind: Kind) -> Expression {
        Expression { span: start..self.at, kind }
    }

    pub fn conditional(&mut self) -> Option<Expression> {
        self.depth += 1;
        let value = if self.depth <= limits::JINJA_NESTING { self.binary(0)? } else { return None };
        let whole = if self.take("if") {
            let condition = self.binary(0)?;
            let other = if self.take("else") {
                self.conditional()?
            } else {
                self.made(self.at, Kind::String(self.at..self.at))
            };
            self.made(value.span.start, Kind::Conditional(Box::new([value, condition, other])))
        } else {
            value
        };
        self.depth -= 1;
        Some(whole)
    }

    pub fn binary(&mut self, level: usize) -> Option<Expression> {
        let Some(operators) = OPERATORS.get(level) else { return self.filtered() };
        let start = self.ahead.start;
        let negations = std::iter::from_fn(|| (level == NOT && self.take("not")).then_some(())).count();
        let mut left = self.binary(level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.take(operator)) {
            let operator = if operator == "not" { self.take("in").then_some("not in")? } else { operator };
            let right = self.binary(level + 1)?;
            left = self.made(start, Kind::Binary(operator, Box::new([left, right])));
        }
        Some((0..negations).fold(left, |inner, _| self.made(start, Kind::Not(Box::new(inner)))))
    }

    fn filtered(&mut self) -> Option<Expression> {
        let mut value = self.primary()?;
        let start = value.span.start;
        loop {
            let kind = if self.take(".") {
                let name = self.name()?;
                if self.peek() == "(" {
                    Kind::Call(self.call(name, vec![value])?)
                } else {
                    Kind::Index(Box::new([value, self.made(name.start, Kind::String(name))]))
                }
            } else if self.take("[") {
                self.subscript(value)?
            } else if self.take("|") {
                let name = self.short_name()?;
                Kind::Call(self.call(name, vec![value])?)
            } else if self.take("is") {
                let (is_negated, name) = (self.take("not"), self.short_name()?);
                let test = Kind::Test(self.call(name, vec![value])?);
                if is_negated { Kind::Not(Box::new(self.made(start, test))) } else { test }
            } else {
                return Some(value);
            };
            value = self.made(start, kind);
        }
    }

    /// A slice is read, and unknown.
    fn subscript(&mut self, subject: Expression) -> Option<Kind> {
        let index = if self.peek() == ":" { None } else { Some(self.conditional()?) };
        if self.take("]") {
            return Some(Kind::Index(Box::new([subject, index?])));
        }
        while !self.take("]") {
            self.next()?;
        }
        Some(Kind::Unknown)
    }

    fn call(&mut self, name: Span, arguments: Vec<Expression>) -> Option<Call> {
        let mut call = Call { name, arguments, named: Vec::new() };
        if self.take("(") {
            while !self.take(")") {
                let argument = self.conditional()?;
                if self.take("=") {
                    call.named.push((argument.span, self.conditional()?));
                } else {
                    call.arguments.push(argument);
                }
                self.take(",");
            }
        }
        Some(call)
    }

    fn items(&mut self, closer: &str) -> Option<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.take(closer) {
            items.push(self.conditional()?);
            self.take(",");
        }
        Some(items)
    }

    fn primary(&mut self) -> Option<Expression> {
        let span = self.next()?;
        let token = &self.text[span.clone()];
        let kind = match token.as_bytes() {
            [quote @ (b'"' | b'\''), .., last] if quote == last => Kind::String(span.start + 1..span.end - 1),
            b"[" => Kind::List(self.items("]")?),
            b"(" => match self.items(")")? {
                mut only if only.len() == 1 => return only.pop(),
                items => Kind::List(items),
            },
            b"{" => {
                let mut entries = Vec::new();
                while !self.take("}") {
                    let key = self.conditional().filter(|_| self.take(":"))?;
                    entries.push((key, self.conditional()?));
                    self.take(",");
                }
                Kind::Map(entries)
            }
            b"-" if self.peek().parse::<u64>().is_ok() => self.next().map(|_| Kind::Plain)?,
            [b'0'..=b'9', ..] | b"true" | b"True" | b"false" | b"False" | b"none" | b"None" => Kind::Plain,
            [first, ..] if is_in_name(*first) && self.peek() == "(" => Kind::Call(self.call(span.clone(), Vec::new())?),
            [first, ..] if is_in_name(*first) => Kind::Name,
            _ => return None,
        };
        Some(self.made(span.start, kind))
    }
}

fn token_from(text: &str, at: usize) -> Span {
    let rest = text[at..].trim_start();
    let length = match rest.as_bytes() {
        [] => 0,
        [b'"' | b'\'', ..] => string_length(rest),
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'/', b'/', ..] => 2,
        [first, ..] if is_in_name(*first) => rest.bytes().take_while(|&byte| is_in_name(byte)).count(),
        _ => rest.chars().next().map_or(0, char::len_utf8),
    };
    let start = text.len() - rest.len();
    start..start + length
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Of the string that starts the text, with its quotes.
pub(super) fn string_length(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}
