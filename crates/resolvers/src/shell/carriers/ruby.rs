//! The little of Ruby that Vagrantfiles build addresses with: strings, sums, constants and a YAML file of settings.

use crate::shell::Shell;
use crate::text;
use netvet_base::limits;
use netvet_base::source::{Cause, Splice, Type, Value, range_of};
use std::collections::HashMap;

pub struct Ruby<'t> {
    pub source: Value<'t>,
    pub variables: HashMap<String, Value<'t>>,
}

impl<'t> Ruby<'t> {
    /// The value of the expression that starts `code`, a slice of the source.
    pub fn value(&self, code: &str, shell: &mut Shell<'_, 't>) -> Value<'t> {
        let unknown = || Value::placeholder(Cause::NotModelled, "", text::part(&self.source, code).place());
        self.expression(code, shell, 0).filter(|_| code.len() <= limits::FILLED_BYTES).unwrap_or_else(unknown)
    }

    fn expression(&self, code: &str, shell: &mut Shell<'_, 't>, depth: usize) -> Option<Value<'t>> {
        let (mut sum, mut rest) = self.term(code.trim_start(), shell, depth).filter(|_| depth < 4)?;
        while let Some(more) = rest.trim_start_matches(' ').strip_prefix('+') {
            let term;
            (term, rest) = self.term(more.trim_start(), shell, depth)?;
            sum = match (number(&sum), number(&term)) {
                (Some(left), Some(right)) => Value::computed_plain(&left.checked_add(right)?.to_string(), sum.place()),
                _ if sum.str().len() > limits::TEMPLATE_BYTES => return None,
                _ => text::joined(&[sum, term], ""),
            };
        }
        let rest = rest.trim_start_matches([' ', '\t', '\r']);
        (rest.is_empty() || rest.starts_with([',', '\n', '}', ']', ')', '#'])).then_some(sum)
    }

    /// A value, and the code after it.
    fn term<'c>(&self, code: &'c str, shell: &mut Shell<'_, 't>, depth: usize) -> Option<(Value<'t>, &'c str)> {
        if let Some(quote) = code.chars().next().filter(|first| matches!(first, '"' | '\'')) {
            let end = string_end(&code[1..], quote)? + 1;
            let string = if quote == '"' && depth < 4 {
                self.interpolated(&code[1..end], shell, depth)
            } else {
                text::part(&self.source, &code[1..end])
            };
            return Some((string, &code[end + 1..]));
        }
        if code.starts_with("YAML.") {
            let line = code.lines().next()?;
            let path = line.split(['"', '\'']).find(|part| part.ends_with(".yaml") || part.ends_with(".yml"))?;
            let file = shell.find(path)?;
            shell.outcome.used.insert(file);
            return Some((shell.repository.documents(file).first()?.value.clone(), ""));
        }
        let (name, mut rest) =
            code.split_at(code.find(|c: char| !c.is_ascii_alphanumeric() && !"_$".contains(c)).unwrap_or(code.len()));
        let place = text::part(&self.source, name).place();
        if name.parse::<i64>().is_ok() {
            return Some((Value::computed_plain(name, place), rest));
        }
        let mut value = self.variables.get(name)?.clone();
        while let Some((key, after)) = rest.strip_prefix('[').and_then(|more| more.split_once(']')) {
            (value, rest) = (value.key(key.trim_matches(['"', '\'', ':'])), after);
        }
        if let Some(after) = rest.strip_prefix(".to_s") {
            (value, rest) = (value.slice(0..value.str().len()), after);
        }
        value.is_set().then(|| (value.used_at(place), rest))
    }

    /// A string in double quotes, or a here-document.
    pub fn interpolated(&self, inner: &str, shell: &mut Shell<'_, 't>, depth: usize) -> Value<'t> {
        let (mut splice, mut rest) = (Splice::default(), inner);
        while let Some((before, more)) = rest.split_once("#{")
            && let Some((code, after)) = more.split_once('}')
            && splice.as_str().len() <= limits::FILLED_BYTES
        {
            self.push_unescaped(before, &mut splice);
            let unknown = || Value::placeholder(Cause::NotModelled, "", text::part(&self.source, code).place());
            splice.push(&self.expression(code, shell, depth + 1).unwrap_or_else(unknown));
            rest = after;
        }
        self.push_unescaped(rest, &mut splice);
        shell.spend(splice.as_str().len() / 32);
        splice.into_string()
    }

    fn push_unescaped(&self, text: &str, splice: &mut Splice<'t>) {
        let (start, mut copied) = (range_of(self.source.str(), text).start, 0);
        for (at, _) in text.match_indices('\\') {
            if (at > copied || copied == 0) && text[at + 1..].starts_with(['\\', '$', '"']) {
                splice.push_part(&self.source, start + copied..start + at);
                copied = at + 1;
            }
        }
        splice.push_part(&self.source, start + copied..start + text.len());
    }
}

fn number(value: &Value<'_>) -> Option<i64> {
    value.str().parse().ok().filter(|_| value.type_of() == Type::Number)
}

fn string_end(text: &str, quote: char) -> Option<usize> {
    let (mut previous, mut is_in_code) = (' ', false);
    for (at, character) in text.char_indices() {
        if character == quote && previous != '\\' && !is_in_code {
            return Some(at);
        }
        is_in_code = (is_in_code || (previous, character) == ('#', '{')) && character != '}';
        previous = character;
    }
    None
}

/// The code after each `key:`, `:key =>`, `"key" =>` or `.key =` in a statement, with the key.
pub fn arguments(statement: &str) -> Vec<(&str, &str)> {
    let argument = |(at, operator): (usize, &str)| {
        let (before, after) = (statement[..at].trim_end().trim_end_matches(['"', '\'']), &statement[at + 1..]);
        let key =
            before.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().filter(|key| !key.is_empty())?;
        let value = if operator == "=" { after.trim_start_matches('>') } else { after };
        (operator == "=" || after.starts_with([' ', '"'])).then(|| (key, value.trim_start()))
    };
    statement.match_indices([':', '=']).filter_map(argument).collect()
}
