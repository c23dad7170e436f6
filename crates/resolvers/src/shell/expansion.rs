//! Fills variables into words.

use super::interpreter::Shell;
use crate::machine::Content;
use crate::text;
use netvet_base::glob::Glob;
use netvet_base::limits;
use netvet_base::source::shell::{self, syntax::*};
use netvet_base::source::{Cause, Place, Splice, Type, Value, range_of};

impl<'t> Shell<'_, 't> {
    /// A word as one string.
    pub(super) fn string(&mut self, word: &Word) -> Value<'t> {
        let mut splice = Splice::default();
        splice.push_part(&self.source, word.span.start..word.span.start);
        for (index, part) in word.parts.iter().enumerate() {
            if index == 0 {
                splice = Splice::default();
            }
            match part {
                Part::Literal(span) => splice.push_part(&self.source, span.clone()),
                Part::Expansion { span, of, .. } => splice.push(&text::joined(&self.expanded(of, span).each(), " ")),
            }
            if splice.as_str().len() > limits::FILLED_BYTES {
                return Value::placeholder(Cause::Limit, "", self.source.slice(word.span.clone()).place());
            }
        }
        self.spend(splice.as_str().len() / 32);
        splice.into_string()
    }

    /// A text with its variables filled in, as `envsubst` gives it.
    pub fn filled(&mut self, text: &Value<'t>) -> Value<'t> {
        let word = self.parsed(text, shell::parse_text);
        self.within(text, |shell| shell.string(&word))
    }

    /// The words of a text that a shell would take for arguments.
    pub fn split(&mut self, text: &Value<'t>) -> Vec<Value<'t>> {
        // Any command's name keeps the first word from being taken for an assignment.
        let lines = text.str().lines().map(|line| text::part(text, line.trim_end().trim_end_matches('\\')));
        let line =
            text::joined(&[Value::computed(":", text.place())].into_iter().chain(lines).collect::<Vec<_>>(), " ");
        let statements = self.parsed(&line, shell::parse);
        let [Statement::Command(command)] = &statements[..] else {
            return vec![Value::placeholder(Cause::NotModelled, "", text.place())];
        };
        self.within(&line, |shell| shell.fields(&command.words[1..]))
    }

    /// Words as a command gets them: what is filled in outside quotes is split at blanks.
    pub(super) fn fields(&mut self, words: &[Word]) -> Vec<Value<'t>> {
        let mut fields = Vec::new();
        for word in words {
            let mut open: Option<Splice<'t>> = word.has_quotes.then(Splice::default);
            for part in &word.parts {
                match part {
                    Part::Literal(span) => open.get_or_insert_default().push_part(&self.source, span.clone()),
                    Part::Expansion { span, is_quoted, of } => {
                        for (index, item) in self.expanded(of, span).each().iter().enumerate() {
                            if index > 0 {
                                fields.extend(open.take().map(Splice::into_string));
                            }
                            add_item(item, *is_quoted, &mut open, &mut fields);
                        }
                    }
                }
                if !self.spend(open.as_ref().map_or(0, |open| open.as_str().len() / 256) + fields.len() / 64) {
                    return Vec::new();
                }
            }
            fields.extend(open.map(Splice::into_string));
        }
        fields
    }

    /// A string, or a list for all of an array.
    fn expanded(&mut self, expansion: &Expansion, span: &Span) -> Value<'t> {
        let place = self.source.slice(span.clone()).place();
        let (name, value) = match expansion {
            Expansion::Parameter(parameter) => (parameter.name.clone(), self.parameter(parameter, &place)),
            Expansion::Command(body) => {
                return self.output_of(body).unwrap_or_else(|cause| Value::placeholder(cause, "", place));
            }
            Expansion::Arithmetic(word) => {
                let expression = self.string(word);
                (0..0, self.sum(expression.str()).map(|sum| Value::computed(&sum.to_string(), place.clone())))
            }
        };
        value.unwrap_or_else(|| {
            let name = &self.source.str()[name];
            let cause = match (self.source.slice(span.clone()).as_placeholder(), expansion) {
                // Another tool has filled this script in, and says why it could not here.
                (Some(unknown), _) => unknown.cause.clone(),
                (None, Expansion::Parameter(_)) if !name.is_empty() && !self.state.get(name).is_present() => {
                    Cause::Undefined(name.into())
                }
                (None, _) => Cause::NotModelled,
            };
            Value::placeholder(cause, name, place)
        })
    }

    fn output_of(&mut self, body: &[Statement]) -> Result<Value<'t>, Cause> {
        let output = match self.apart(|shell| shell.block(body, &Content::default())).output {
            Content::Text(output) => output,
            Content::Unknown(cause) => return Err(cause),
            Content::Installer(_) => return Err(Cause::OutOfSight),
        };
        // A function may print anything besides.
        let calls_function = |statement: &Statement| {
            let Statement::Command(command) = statement else { return false };
            command.words.first().is_some_and(|word| self.functions.contains_key(&self.source.str()[word.span.clone()]))
        };
        match body {
            [only] if !calls_function(only) => Ok(text::part(&output, output.str().trim_end())),
            _ => Err(Cause::NotModelled),
        }
    }

    fn parameter(&mut self, parameter: &Parameter, place: &Place) -> Option<Value<'t>> {
        let name = self.source.str()[parameter.name.clone()].to_string();
        let index = parameter.index.as_ref().map(|index| self.string(index));
        let whole = self.state.get(&name);
        let value = match index.as_ref().map(Value::str) {
            _ if name == "@" || name == "*" => Value::list(place.clone(), self.state.arguments.as_ref()?.to_vec()),
            Some("@" | "*") => whole,
            _ if whole.is_unknown() && index.is_some() => return None,
            Some(index) => whole.each().get(usize::try_from(self.sum(index)?).ok()?)?.clone(),
            None if whole.type_of() == Type::List => whole.items().first()?.clone(),
            None => whole,
        };
        let value = if value.is_set() { value.used_at(place.clone()) } else { value };
        let Some((operator, word)) = &parameter.operation else { return value.is_set().then_some(value) };
        let operator = self.source.str()[operator.clone()].to_string();
        if name.is_empty() || (!value.is_set() && self.state.has_unseen_variables) {
            return None;
        }
        let is_empty = value.type_of() != Type::List && value.str().is_empty();
        let is_missing = !value.is_set() || (is_empty && operator.starts_with(':'));
        match operator.trim_start_matches(':') {
            "-" | "=" | "?" if !is_missing => Some(value),
            // An empty default only says that the caller may leave the variable out.
            "-" | "=" if word.parts.is_empty() && !value.is_set() => None,
            "-" => Some(self.string(word)),
            "=" => {
                let default = self.string(word);
                self.state.set(&name, default.clone());
                Some(default)
            }
            "+" if value.is_set() && !value.is_unknown() => Some(if is_missing { value } else { self.string(word) }),
            "%" | "%%" | "#" | "##" if value.is_set() => without_end(&value, &operator, &self.string(word)),
            _ => None,
        }
    }

    /// Whole numbers and variables that are added and taken away.
    fn sum(&self, expression: &str) -> Option<i64> {
        let (mut sum, mut sign) = (0i64, 1);
        for term in expression.split_inclusive(['+', '-']) {
            let name = term.trim_end_matches(['+', '-']).trim();
            let number: i64 =
                name.parse().or_else(|_| self.state.variables.get(name).map_or("", Value::str).parse()).ok()?;
            sum = sum.checked_add(number.checked_mul(sign)?)?;
            sign = if term.ends_with('-') { -1 } else { 1 };
        }
        Some(sum)
    }
}

fn add_item<'t>(item: &Value<'t>, is_quoted: bool, open: &mut Option<Splice<'t>>, fields: &mut Vec<Value<'t>>) {
    if is_quoted || item.str().contains("{{") {
        return open.get_or_insert_default().push(item);
    }
    for (index, piece) in item.str().split([' ', '\t', '\r', '\n']).enumerate() {
        if index > 0 {
            fields.extend(open.take().map(Splice::into_string));
        }
        if !piece.is_empty() {
            open.get_or_insert_default().push_part(item, range_of(item.str(), piece));
        }
    }
}

/// `${name%pattern}` and its kin.
fn without_end<'t>(value: &Value<'t>, operator: &str, pattern: &Value<'t>) -> Option<Value<'t>> {
    let whole = value.str();
    if value.is_unknown() || pattern.is_unknown() || pattern.str().contains('[') || whole.len() > limits::PATTERN_BYTES
    {
        return None;
    }
    let splits = (0..=whole.len()).filter_map(|at| whole.split_at_checked(at));
    let ends = splits.map(|(start, end)| if operator.starts_with('#') { (start, end) } else { (end, start) });
    let glob = Glob::of_wildcards(pattern.str());
    let kept = ends.filter(|(cut, _)| glob.matches(cut)).map(|(_, kept)| kept);
    let kept =
        if operator.len() == 2 { kept.min_by_key(|rest| rest.len()) } else { kept.max_by_key(|rest| rest.len()) };
    Some(text::part(value, kept.unwrap_or(whole)))
}
