//! Fills variables into words.

use super::interpreter::Shell;
use super::printing;
use super::variables::is_name;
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
            let (mut open, mut counts_if_empty) = (None::<Splice<'t>>, word.has_quotes);
            let (first, separators) = (fields.len(), self.separators());
            for part in &word.parts {
                match part {
                    Part::Literal(span) => open.get_or_insert_default().push_part(&self.source, span.clone()),
                    Part::Expansion { span, is_quoted, of } => {
                        let items = self.expanded(of, span).each();
                        counts_if_empty &= !items.is_empty();
                        for (index, item) in items.iter().enumerate() {
                            if index > 0 {
                                fields.extend(open.take().map(Splice::into_string));
                            }
                            if *is_quoted || item.str().contains("{{") {
                                open.get_or_insert_default().push(item);
                            } else {
                                add_split(item, separators.as_deref(), &mut open, &mut fields);
                            }
                        }
                    }
                }
                if !self.spend(open.as_ref().map_or(0, |open| open.as_str().len() / 256) + fields.len() / 64) {
                    return Vec::new();
                }
            }
            fields.extend(open.map(Splice::into_string));
            if counts_if_empty && fields.len() == first {
                fields.push(self.source.slice(word.span.start..word.span.start));
            }
        }
        fields
    }

    /// The items of a loop or an array. Patterns of file names, and braces, are not expanded.
    pub(super) fn listed(&mut self, words: &[Word]) -> Vec<Value<'t>> {
        let mut items = Vec::new();
        for word in words {
            for item in self.fields(std::slice::from_ref(word)) {
                let has_braces = item.str().contains('{') && (item.str().contains(',') || item.str().contains(".."));
                let is_pattern = item.str().contains('*') || (!word.has_quotes && item.str().contains(['?', '[']));
                let is_expanded = is_pattern || (has_braces && !word.has_quotes);
                items.push(if is_expanded { Value::placeholder(Cause::NotModelled, "", item.place()) } else { item });
            }
        }
        items
    }

    /// `IFS`, if it is known. Scripts put back the one that they saved from their caller.
    fn separators(&self) -> Option<String> {
        let value = self.state.get("IFS");
        let is_usual = value.as_placeholder().is_some_and(|unknown| unknown.cause == Cause::Undefined("IFS".into()));
        if is_usual || !value.is_set() {
            return Some(" \t\r\n".into());
        }
        (!value.is_unknown()).then(|| value.str().into())
    }

    /// A string, or a list for all of an array.
    fn expanded(&mut self, expansion: &Expansion, span: &Span) -> Value<'t> {
        let written = self.source.slice(span.clone());
        // Another tool has filled this script in, and could not here.
        if written.as_placeholder().is_some() {
            return written;
        }
        let place = written.place();
        let (name, value) = match expansion {
            Expansion::Parameter(parameter) => (parameter.name.clone(), self.parameter(parameter, &place)),
            Expansion::Command(body) => {
                return self.output_of(body).unwrap_or_else(|cause| Value::placeholder(cause, "", place));
            }
            Expansion::Escaped(inner) => return printing::unescaped(&self.source.slice(inner.clone())),
            Expansion::Arithmetic(word) => {
                let expression = self.string(word);
                if ["=", "++", "--"].iter().any(|operator| expression.str().contains(operator)) {
                    self.forget_names_in(std::slice::from_ref(&expression));
                }
                (0..0, self.sum(expression.str()).map(|sum| Value::computed(&sum.to_string(), place.clone())))
            }
        };
        value.unwrap_or_else(|| {
            let name = &self.source.str()[name];
            let cause = if name.is_empty() || self.state.get(name).is_present() || !self.is_tracked(name) {
                Cause::NotModelled
            } else {
                Cause::Undefined(name.into())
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
        match body {
            [only] if self.prints_nothing_else(only) => {
                Ok(text::part(&output, output.str().trim_end_matches(['\n', '\r'])))
            }
            _ => Err(Cause::NotModelled),
        }
    }

    /// A function or a group may hold programs that print anything besides.
    fn prints_nothing_else(&self, statement: &Statement) -> bool {
        match statement {
            Statement::Command(command) => command.words.first().is_some_and(|word| {
                let program = &self.source.str()[word.span.clone()];
                is_name(program) && !self.functions.contains_key(program) && !matches!(program, "eval" | "sh" | "bash")
            }),
            Statement::Pipeline(_) | Statement::Redirected(..) => {
                statement.children().into_iter().all(|inner| self.prints_nothing_else(inner))
            }
            _ => false,
        }
    }

    fn is_tracked(&self, name: &str) -> bool {
        !self.is_lost && !self.untracked.contains(name) && (is_name(name) || !self.state.has_unknown_arguments)
    }

    fn parameter(&mut self, parameter: &Parameter, place: &Place) -> Option<Value<'t>> {
        let name = self.source.str()[parameter.name.clone()].to_string();
        if !self.is_tracked(&name) {
            return None;
        }
        let index = parameter.index.as_ref().map(|index| self.string(index));
        let whole = self.state.get(&name);
        let value = match index.as_ref().map(Value::str) {
            _ if name == "@" || name == "*" => Value::list(place.clone(), self.state.arguments.as_ref()?.to_vec()),
            Some("@" | "*") => whole,
            _ if whole.is_unknown() && index.is_some() => return None,
            Some(index) => {
                // An unknown item may stand for any number of them.
                let (items, index) = (whole.each(), usize::try_from(self.sum(index)?).ok()?);
                let is_counted = items.iter().take(index).all(|item| item.as_placeholder().is_none());
                items.get(index).filter(|_| is_counted)?.clone()
            }
            None if whole.type_of() == Type::List => whole.items().first()?.clone(),
            None => whole,
        };
        let value = if value.is_set() { value.used_at(place.clone()) } else { value };
        let Some((operator, word)) = &parameter.operation else { return value.is_set().then_some(value) };
        let operator = self.source.str()[operator.clone()].to_string();
        if name.is_empty() || (!value.is_set() && self.state.has_unseen_variables) {
            return None;
        }
        let is_empty = value.each().iter().all(|item| item.str().is_empty());
        let is_missing = !value.is_set() || (is_empty && operator.starts_with(':'));
        match operator.trim_start_matches(':') {
            "-" | "=" | "?" if !is_missing => Some(value),
            // An empty default only says that the caller may leave the variable out.
            "-" | "=" if word.parts.is_empty() && !value.is_set() => None,
            "-" => Some(self.string(word)),
            "=" => {
                let default = self.string(word);
                self.state.assign(&name, default.clone());
                Some(default)
            }
            "+" if value.is_set() && !value.is_unknown() => Some(if is_missing { value } else { self.string(word) }),
            "%" | "%%" | "#" | "##" if value.type_of() != Type::List && value.is_set() => {
                without_end(&value, &operator, &self.string(word))
            }
            _ => None,
        }
    }

    /// Whole numbers and variables that are added and taken away.
    fn sum(&self, expression: &str) -> Option<i64> {
        let (mut sum, mut sign) = (0i64, 1);
        for term in expression.split_inclusive(['+', '-']) {
            let name = term.trim_end_matches(['+', '-']).trim();
            let variable = self.state.variables.get(name).filter(|_| self.is_tracked(name));
            let digits = variable.map_or(name, Value::str);
            // One that starts with a zero is octal.
            let number = digits.parse::<i64>().ok().filter(|number| number.to_string() == digits)?;
            sum = sum.checked_add(number.checked_mul(sign)?)?;
            sign = if term.ends_with('-') { -1 } else { 1 };
        }
        Some(sum)
    }
}

/// Adds what is filled in outside quotes. Only separators that are blanks, or that leave no field empty, are followed.
fn add_split<'t>(
    item: &Value<'t>,
    separators: Option<&str>,
    open: &mut Option<Splice<'t>>,
    fields: &mut Vec<Value<'t>>,
) {
    let pieces: Vec<&str> = item.str().split(|letter| separators.unwrap_or("").contains(letter)).collect();
    let has_empty_field = pieces.len() > 1 && pieces.contains(&"");
    if separators.is_none_or(|separators| has_empty_field && !separators.trim().is_empty()) {
        return open.get_or_insert_default().push(&Value::placeholder(Cause::NotModelled, "", item.place()));
    }
    for (index, piece) in pieces.into_iter().enumerate() {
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
