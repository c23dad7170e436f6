//! `${NAME}` and its functions, as Flux has them. `$NAME` is plain text, and `$$` is a dollar sign.

use netvet_base::glob::Glob;
use netvet_base::limits;
use netvet_base::source::{Cause, Splice, Value, range_of};
use std::ops::Range;

/// Flux takes `:?` and `:+` for defaults too.
const DEFAULTS: [&str; 5] = ["=", ":=", ":-", ":?", ":+"];
/// Longest first.
const OPERATORS: [&str; 18] =
    [":=", ":-", ":?", ":+", "##", "%%", "//", "/#", "/%", "^^", ",,", "=", ":", "#", "%", "/", "^", ","];

pub enum Lookup<'t> {
    Set(Value<'t>),
    Unset,
    Unknown(Cause),
}

/// The text with its variables filled in, once. One that is unknown is left as `${NAME}`.
/// `lookup` is given a name, and whether a default comes with it.
pub fn expand<'t>(text: &Value<'t>, lookup: &dyn Fn(&str, bool) -> Lookup<'t>) -> Splice<'t> {
    let (mut expander, mut out) = (Expander { text, lookup, at: 0 }, Splice::default());
    while expander.at < text.str().len() {
        let (start, rest) = (expander.at, expander.rest());
        if rest.starts_with("$$") {
            out.push_part(text, start..start + 1);
            expander.at += 2;
        } else if !rest.starts_with("${") {
            expander.at += rest.bytes().skip(1).position(|byte| byte == b'$').map_or(rest.len(), |at| at + 1);
            out.push_part(text, start..expander.at);
        } else if let Some(value) = expander.expression(0) {
            out.push(&value);
        } else {
            // Flux refuses it, and to every reader here it is a template.
            out.push_part(text, start..expander.at);
        }
    }
    out
}

struct Expander<'e, 't> {
    text: &'e Value<'t>,
    lookup: &'e dyn Fn(&str, bool) -> Lookup<'t>,
    at: usize,
}

impl<'e, 't> Expander<'e, 't> {
    fn rest(&self) -> &'e str {
        &self.text.str()[self.at..]
    }

    fn take(&mut self, word: &str) -> bool {
        let is_next = self.rest().starts_with(word);
        self.at += if is_next { word.len() } else { 0 };
        is_next
    }

    /// From `${` to `}`. `None` if it is malformed.
    fn expression(&mut self, depth: usize) -> Option<Value<'t>> {
        let start = self.at;
        self.at += 2;
        let is_length = self.take("#");
        let name = self.rest().split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        self.at += name.len();
        if name.is_empty() || depth > limits::NESTING {
            return None;
        }
        let operator = OPERATORS.into_iter().find(|operator| self.take(operator)).unwrap_or("");
        let separator = operator.chars().next().filter(|&first| first == '/' || operator == ":");
        let mut arguments = vec![self.argument(separator, depth)?];
        if separator.is_some() && self.take(&operator[..1]) {
            while self.take(&operator[..1]) {}
            if !self.rest().starts_with('}') {
                arguments.push(self.argument(None, depth)?);
            }
        }
        if !self.take("}") || (operator.is_empty() && !arguments[0].str().is_empty()) {
            return None;
        }
        let place = self.text.slice(start..self.at).place();
        let value = match (self.lookup)(name, DEFAULTS.contains(&operator)) {
            Lookup::Set(value) => without_line_breaks(&value).used_at(place.clone()),
            Lookup::Unset => Value::computed("", place.clone()),
            Lookup::Unknown(cause) => return Some(Value::placeholder(cause, name, place)),
        };
        if is_length {
            return Some(Value::computed(&value.str().len().to_string(), value.place()));
        }
        Some(apply(operator, &value, &arguments).unwrap_or_else(|| Value::placeholder(Cause::NotModelled, name, place)))
    }

    fn argument(&mut self, separator: Option<char>, depth: usize) -> Option<Value<'t>> {
        let (mut out, mut copied) = (Splice::default(), self.at);
        loop {
            let next = self.rest().chars().next()?;
            let is_end = next == '}' || Some(next) == separator;
            let is_escape = separator == Some('/') && self.rest().starts_with("\\/");
            if !(is_end || is_escape || self.rest().starts_with("${")) {
                self.at += next.len_utf8();
                continue;
            }
            if copied < self.at {
                out.push_part(self.text, copied..self.at);
            }
            if is_end {
                return Some(out.into_string());
            }
            if self.take("\\/") {
                copied = self.at - 1;
            } else {
                out.push(&self.expression(depth + 1)?);
                copied = self.at;
            }
        }
    }
}

/// `None` is unknown.
fn apply<'t>(operator: &str, value: &Value<'t>, arguments: &[Value<'t>]) -> Option<Value<'t>> {
    let (text, first) = (value.str(), arguments[0].str());
    let computed = |text: String| Value::computed(&text, value.place());
    Some(match operator {
        "" => value.clone(),
        _ if DEFAULTS.contains(&operator) => if text.is_empty() { &arguments[0] } else { value }.clone(),
        _ if arguments.iter().any(Value::is_unknown) || !text.is_ascii() || text.len() > limits::TEMPLATE_BYTES => {
            return None;
        }
        "^^" => computed(text.to_ascii_uppercase()),
        ",," => computed(text.to_ascii_lowercase()),
        "^" => computed(text.get(..1)?.to_ascii_uppercase() + &text[1..]),
        "," => computed(text.get(..1)?.to_ascii_lowercase() + &text[1..]),
        ":" => value.slice(substring(text.len(), first, arguments.get(1).map(Value::str))?),
        "#" | "##" | "%" | "%%" => value.slice(trimmed(text, operator, first)?),
        _ => replaced(value, operator, first, arguments.get(1))?,
    })
}

fn substring(length: usize, offset: &str, count: Option<&str>) -> Option<Range<usize>> {
    let offset: isize = offset.parse().ok()?;
    let start = usize::try_from(offset).unwrap_or(length.saturating_sub(offset.unsigned_abs())).min(length);
    let count = count.map_or(Some(length), |count| count.parse().ok())?;
    Some(start..start.saturating_add(count).min(length))
}

/// What is left without the shortest (`#`, `%`) or longest (`##`, `%%`) start or end that matches.
fn trimmed(text: &str, operator: &str, pattern: &str) -> Option<Range<usize>> {
    if pattern.contains(['[', '{', '\\']) {
        return None;
    }
    let (glob, end) = (Glob::of_wildcards(pattern), text.len());
    let cut_and_left =
        |cut| if operator.starts_with('#') { (0..cut, cut..end) } else { (end - cut..end, 0..end - cut) };
    let mut matching = (1..=end).map(cut_and_left).filter(|(cut, _)| glob.matches(&text[cut.clone()]));
    let found = if operator.len() == 1 { matching.next() } else { matching.next_back() };
    Some(found.map_or(0..end, |(_, left)| left))
}

fn replaced<'t>(value: &Value<'t>, operator: &str, old: &str, given: Option<&Value<'t>>) -> Option<Value<'t>> {
    let (text, new) = (value.str(), &given.cloned().unwrap_or_default());
    let starts: Vec<usize> = match operator {
        _ if old.is_empty() || old.contains('\\') || new.str().contains('\\') => return None,
        _ if new.str().len() > limits::TEMPLATE_BYTES => return None,
        "//" => text.match_indices(old).map(|(at, _)| at).collect(),
        "/" => text.find(old).into_iter().collect(),
        // Flux skips these two when nothing is written to put in.
        _ if given.is_none() => Vec::new(),
        "/#" => text.starts_with(old).then_some(0).into_iter().collect(),
        _ => text.strip_suffix(old).map(str::len).into_iter().collect(),
    };
    let (mut out, mut done) = (Splice::default(), 0);
    for start in starts {
        out.push_part(value, done..start);
        out.push(new);
        done = start + old.len();
    }
    out.push_part(value, done..text.len());
    Some(out.into_string())
}

fn without_line_breaks<'t>(value: &Value<'t>) -> Value<'t> {
    let mut out = Splice::default();
    for line in value.str().lines() {
        out.push_part(value, range_of(value.str(), line));
    }
    out.into_string()
}
