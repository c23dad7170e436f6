//! The words, strings and comments that Bicep, ARM's JSON and the expressions in its strings have in common.

use super::syntax::{Expression, Form, Value};
use netvet_base::limits;
use netvet_base::source::{Object, Place, Splice};
use std::rc::Rc;

pub type Parsed<T = Expression> = Result<T, Error>;

pub struct Error {
    pub at: usize,
    /// What should stand there. `None` where the text is past a limit.
    pub expected: Option<String>,
}

pub struct Scanner<'s> {
    /// From the start of the file, so that offsets are the file's.
    pub text: &'s str,
    pub at: usize,
    /// The keys above what is being read.
    pub path: Vec<String>,
    pub depth: usize,
    /// It is inside `"[…]"`, where a quote is doubled.
    pub is_in_json: bool,
    pub object: Rc<Object>,
}

impl<'s> Scanner<'s> {
    pub fn new(text: &'s str, file: usize) -> Scanner<'s> {
        let object = Rc::new(Object { file, ..Object::default() });
        Scanner { text, at: 0, path: Vec::new(), depth: 0, is_in_json: false, object }
    }

    pub fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    pub fn place_from(&self, start: usize) -> Place {
        let keys: Vec<&str> = self.path.iter().map(String::as_str).collect();
        Place::under_keys(self.object.clone(), start..self.at, &keys)
    }

    pub fn since(&self, start: usize, form: Form) -> Expression {
        let is_literal = matches!(form, Form::Literal(_));
        Expression::new(form, self.place_from(start).with_span(start..self.at, is_literal))
    }

    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        Err(Error { at: self.at, expected: Some(what.into()) })
    }

    /// Counts one more level of the tree. The caller restores `depth`.
    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > limits::CLOUD_TEMPLATE_NESTING { Err(Error { at: self.at, expected: None }) } else { Ok(()) }
    }

    /// Steps over blanks and comments, up to the end of the line.
    pub fn skip_blanks(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_start_matches([' ', '\t']).len();
            let rest = self.rest();
            if rest.starts_with("//") || rest.starts_with('#') {
                self.at += rest.find(['\r', '\n']).unwrap_or(rest.len());
            } else if let Some(comment) = rest.strip_prefix("/*") {
                self.at += comment.find("*/").map_or(rest.len(), |end| end + 4);
            } else {
                return;
            }
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.rest().starts_with(['\r', '\n']) {
            self.at += 1;
            self.skip_blanks();
        }
    }

    /// Takes the sign, if it comes next on this line.
    pub fn take(&mut self, sign: &str) -> bool {
        let before = self.at;
        self.skip_blanks();
        let is_next = self.rest().starts_with(sign);
        self.at = if is_next { self.at + sign.len() } else { before };
        is_next
    }

    /// The same, on this line or a later one.
    pub fn take_below(&mut self, sign: &str) -> bool {
        let before = self.at;
        self.skip_lines();
        let is_next = self.take(sign);
        if !is_next {
            self.at = before;
        }
        is_next
    }

    pub fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.take_below(sign) { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    /// A name or a number. Empty if neither comes next.
    pub fn word(&mut self) -> &'s str {
        self.skip_blanks();
        let rest = self.rest();
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
        self.at += end;
        &rest[..end]
    }

    pub fn name(&mut self) -> Parsed<String> {
        match self.word() {
            "" => self.expected("a name"),
            name => Ok(name.into()),
        }
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        let before = self.at;
        let is_next = self.word() == word;
        if !is_next {
            self.at = before;
        }
        is_next
    }

    /// Text that stands letter for letter from `start` to here.
    pub fn verbatim(&self, start: usize) -> Splice<'static> {
        let mut splice = Splice::default();
        splice.push_verbatim(&self.text[start..self.at], self.place_from(start));
        splice
    }

    /// A string's text, up to its closing quote or, in Bicep, an interpolation.
    pub fn string_part(&mut self, quote: char) -> Parsed<Value> {
        let (start, mut text) = (self.at, String::new());
        let is_bicep = quote == '\'' && !self.is_in_json;
        loop {
            let rest = self.rest();
            match rest.chars().next() {
                Some('\'') if self.is_in_json && rest.starts_with("''") => {
                    text.push('\'');
                    self.at += 2;
                }
                Some(next) if next == quote || (is_bicep && rest.starts_with("${")) => break,
                Some('\\') => text.push(self.escape()?),
                Some(next) if !is_bicep || next != '\n' => {
                    text.push(next);
                    self.at += next.len_utf8();
                }
                _ => return self.expected("the end of the string"),
            }
        }
        let is_verbatim = text.len() == self.at - start;
        Ok(if is_verbatim {
            self.verbatim(start).into_string()
        } else {
            Value::computed(&text, self.place_from(start))
        })
    }

    fn escape(&mut self) -> Parsed<char> {
        let Some(letter) = self.rest()[1..].chars().next() else { return self.expected("an escape") };
        self.at += 1 + letter.len_utf8();
        Ok(match letter {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'u' => {
                let braced = self.rest().strip_prefix('{').and_then(|rest| Some(rest.split_once('}')?.0));
                let Some(digits) = braced.or(self.rest().get(..4)) else { return self.expected("a code point") };
                let Ok(code) = u32::from_str_radix(digits, 16) else { return self.expected("a code point") };
                self.at += digits.len() + if braced.is_some() { 2 } else { 0 };
                char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER)
            }
            other => other,
        })
    }

    /// Parts up to `close`, with commas or line ends between them.
    pub fn parts<T>(&mut self, close: &str, mut part: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut parts = Vec::new();
        while !self.take_below(close) {
            self.skip_lines();
            parts.push(part(self)?);
            self.take_below(",");
        }
        Ok(parts)
    }

    /// Reads what stands under a key.
    pub fn under<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.path.push(key.chars().take(limits::CLOUD_TEMPLATE_KEY_CHARACTERS).collect());
        let read = read(self);
        self.path.pop();
        read
    }
}
