//! Make's variables. Those from its command line and environment are taken to be absent, and its functions are unknown.

use crate::text;
use netvet_base::budget::Budget;
use netvet_base::limits;
use netvet_base::source::{Cause, Splice, Value, range_of};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Default)]
pub struct Variables<'t> {
    all: BTreeMap<String, Variable<'t>>,
    exported: BTreeSet<String>,
    unexported: BTreeSet<String>,
    exports_all: bool,
    /// Why one that is missing may well be set.
    unseen: Option<Cause>,
}

#[derive(Clone)]
struct Variable<'t> {
    value: Value<'t>,
    /// It was filled in when it was set. Any other is filled in where it is used.
    is_filled: bool,
    /// Only another `override` changes it.
    is_overriding: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Operator {
    /// `=`
    Deferred,
    /// `:=`
    Simple,
    /// The same, once its value is filled in.
    Filled,
    /// `?=`
    Default,
    /// `+=`
    Append,
    /// `!=`, and any other.
    Other,
}

#[derive(Clone)]
pub struct Assignment<'t> {
    name: Value<'t>,
    operator: Operator,
    value: Value<'t>,
    is_overriding: bool,
    is_exported: bool,
    /// No condition that cannot be known stands around it.
    is_certain: bool,
}

impl<'t> Assignment<'t> {
    pub fn parse(line: &Value<'t>, is_certain: bool) -> Option<Assignment<'t>> {
        let (left, value) = Self::split_at_sign(line.str(), '=')?;
        let words = left.trim_end_matches([':', '?', '+', '!']);
        if Self::split_at_sign(words, ':').is_some() {
            return None;
        }
        let operator = match &left[words.len()..] {
            "" => Operator::Deferred,
            ":" | "::" => Operator::Simple,
            "?" => Operator::Default,
            "+" => Operator::Append,
            _ => Operator::Other,
        };
        let has = |keyword| words.split_whitespace().rev().skip(1).any(|word| word == keyword);
        let lines = value.trim_start().split('\n').map(|piece| match piece.trim_end().strip_suffix('\\') {
            Some(continued) => continued.trim(),
            None => piece.trim_start(),
        });
        let pieces: Vec<_> = lines.filter(|piece| !piece.is_empty()).map(|piece| text::part(line, piece)).collect();
        Some(Assignment {
            name: text::part(line, words.split_whitespace().next_back()?),
            operator,
            value: if pieces.is_empty() { line.slice(0..0) } else { text::joined(&pieces, " ") },
            is_overriding: has("override"),
            is_exported: has("export"),
            is_certain,
        })
    }

    /// At the first that stands outside any reference.
    pub fn split_at_sign(text: &str, sign: char) -> Option<(&str, &str)> {
        let mut depth = 0;
        let (at, _) = text.char_indices().find(|&(_, letter)| {
            depth += nesting(letter);
            letter == sign && depth <= 0
        })?;
        Some((&text[..at], &text[at + 1..]))
    }
}

impl<'t> Variables<'t> {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn has_unseen(&self) -> bool {
        self.unseen.is_some()
    }

    pub fn filled_if_simple(&self, assignment: Assignment<'t>) -> Assignment<'t> {
        if assignment.operator != Operator::Simple {
            return assignment;
        }
        Assignment { operator: Operator::Filled, value: self.filled(&assignment.value), ..assignment }
    }

    pub fn assign(&mut self, assignment: &Assignment<'t>) {
        let name = self.filled(&assignment.name);
        if name.str().contains('$') {
            return self.forget_all(Cause::NotModelled, &assignment.name);
        }
        if assignment.is_exported {
            self.export(&name);
        }
        let Assignment { operator, value, is_overriding, is_certain, .. } = self.filled_if_simple(assignment.clone());
        let earlier = self.all.get(name.str());
        let unknown = |cause| (Value::placeholder(cause, name.str(), name.place()), true);
        let (value, is_filled) = match (operator, earlier, &self.unseen) {
            (_, Some(earlier), _) if earlier.is_overriding && !is_overriding => return,
            (Operator::Default, Some(_), _) => return,
            (Operator::Default | Operator::Append, None, Some(cause)) => unknown(cause.clone()),
            (Operator::Append, Some(earlier), _) if earlier.value.str().len() > limits::TEMPLATE_BYTES => {
                unknown(Cause::Limit)
            }
            (Operator::Append, Some(earlier), _) => {
                let added = match (is_certain, earlier.is_filled) {
                    (false, _) => Value::placeholder(Cause::RunTime, "", value.place()),
                    (true, true) => self.filled(&value),
                    (true, false) => value,
                };
                let separator = if earlier.value.str().is_empty() { "" } else { " " };
                (text::joined(&[earlier.value.clone(), added], separator), earlier.is_filled)
            }
            _ if !is_certain || operator == Operator::Other => unknown(Cause::RunTime),
            _ => (value, operator == Operator::Filled),
        };
        self.all.insert(name.str().into(), Variable { value, is_filled, is_overriding });
    }

    /// How a target's variable ranks against an `override`, and what it is appended to, is not followed.
    pub fn assign_for_target(&mut self, assignment: &Assignment<'t>) {
        let is_overridden = self.all.get(assignment.name.str()).is_some_and(|earlier| earlier.is_overriding);
        if is_overridden || assignment.operator == Operator::Default {
            self.assign_perhaps(assignment);
        } else {
            self.assign(assignment);
        }
    }

    pub fn assign_perhaps(&mut self, assignment: &Assignment<'t>) {
        self.forget(&assignment.name);
        if assignment.is_exported {
            self.export(&assignment.name);
        }
    }

    pub fn forget(&mut self, name: &Value<'t>) {
        let is_overriding = self.all.get(name.str()).is_some_and(|earlier| earlier.is_overriding);
        let value = Value::placeholder(Cause::NotModelled, name.str(), name.place());
        self.all.insert(name.str().into(), Variable { value, is_filled: true, is_overriding });
    }

    /// Something that is not followed may have set any variable.
    pub fn forget_all(&mut self, cause: Cause, at: &Value<'t>) {
        for (name, variable) in &mut self.all {
            (variable.value, variable.is_filled) = (Value::placeholder(cause.clone(), name, at.place()), true);
        }
        self.unseen = Some(cause);
    }

    /// All of them, if none is named.
    pub fn export(&mut self, names: &Value<'t>) {
        let names = self.filled(names);
        self.exports_all |= names.str().trim().is_empty() || names.str().contains('$');
        for name in names.str().split_whitespace() {
            self.unexported.remove(name);
            self.exported.insert(name.into());
        }
    }

    pub fn unexport(&mut self, name: &str) {
        self.unexported.insert(name.into());
    }

    /// What a recipe has in its environment.
    pub fn exported(&self) -> impl Iterator<Item = (&str, Value<'t>)> {
        let is_exported =
            |name: &&String| (self.exports_all || self.exported.contains(*name)) && !self.unexported.contains(*name);
        let value = |name: &str| self.value(name, &self.all[name].value, &mut Budget::new(limits::TEMPLATE_STEPS));
        self.all.keys().filter(is_exported).map(move |name| (name.as_str(), value(name)))
    }

    /// Whether the condition of `ifeq`, `ifneq`, `ifdef` or `ifndef` holds.
    pub fn holds(&self, keyword: &str, tested: &Value<'t>) -> Option<bool> {
        let known = |part: &str| {
            let filled = self.filled(&text::part(tested, part));
            (!filled.is_unknown()).then(|| filled.str().to_string())
        };
        if let "ifeq" | "ifneq" = keyword {
            let (left, right) = Assignment::split_at_sign(tested.str().strip_prefix('(')?.strip_suffix(')')?, ',')?;
            return Some((known(left.trim_end())? == known(right.trim_start())?) == (keyword == "ifeq"));
        }
        let is_defined = match self.all.get(tested.str()) {
            Some(variable) if variable.is_filled && variable.value.is_unknown() => return None,
            Some(variable) => !variable.value.str().is_empty(),
            // What follows `ifndef` is a default, as with `?=`.
            None if keyword == "ifndef" && self.unseen.is_none() && !tested.str().contains('$') => false,
            None => return None,
        };
        Some(is_defined == (keyword == "ifdef"))
    }

    pub fn filled(&self, written: &Value<'t>) -> Value<'t> {
        self.filled_within(written, &mut Budget::new(limits::TEMPLATE_STEPS))
    }

    fn filled_within(&self, written: &Value<'t>, budget: &mut Budget) -> Value<'t> {
        let (mut splice, mut rest) = (Splice::default(), written.str());
        while let Some((before, more)) = rest.split_once('$') {
            splice.push_part(written, range_of(written.str(), before));
            let (reference, after) = more.split_at(reference_length(more));
            let (start, used) = (range_of(written.str(), reference).start - 1, text::part(written, reference));
            let whole = written.slice(start..start + 1 + reference.len());
            let name = reference.strip_prefix(['(', '{']).and_then(|name| name.strip_suffix([')', '}']));
            splice.push(&match name.unwrap_or(reference) {
                _ if whole.as_placeholder().is_some() => whole,
                "$" => used,
                name if name.contains([' ', ':']) => Value::placeholder(Cause::NotModelled, "", used.place()),
                _ if !budget.spend(1) => Value::placeholder(Cause::Limit, "", used.place()),
                name => {
                    let name = self.filled_within(&text::part(written, name), budget);
                    self.value(name.str(), &used, budget)
                }
            });
            rest = after;
        }
        splice.push_part(written, range_of(written.str(), rest));
        splice.into_string()
    }

    fn value(&self, name: &str, used: &Value<'t>, budget: &mut Budget) -> Value<'t> {
        let unknown = |cause| Value::placeholder(cause, name, used.place());
        match self.all.get(name) {
            Some(variable) if variable.value.str().len() > limits::TEMPLATE_BYTES => unknown(Cause::Limit),
            Some(variable) if variable.is_filled => variable.value.clone().used_at(used.place()),
            Some(variable) => self.filled_within(&variable.value, budget).used_at(used.place()),
            None => unknown(self.unseen.clone().unwrap_or_else(|| Cause::Undefined(name.into()))),
        }
    }
}

fn nesting(letter: char) -> i32 {
    i32::from(matches!(letter, '(' | '{')) - i32::from(matches!(letter, ')' | '}'))
}

/// Of what follows a dollar sign: one character, or all up to the matching bracket.
fn reference_length(text: &str) -> usize {
    let mut depth = 0;
    for (at, letter) in text.char_indices() {
        depth += nesting(letter);
        if depth <= 0 {
            return at + letter.len_utf8();
        }
    }
    text.len()
}
