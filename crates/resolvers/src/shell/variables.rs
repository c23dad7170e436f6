//! Setting variables, and losing track of them.

use super::interpreter::Shell;
use super::state;
use crate::text;
use netvet_base::limits;
use netvet_base::source::shell::syntax::{Assigned, Assignment, Statement};
use netvet_base::source::{Cause, Type, Value};
use std::collections::BTreeSet;

/// The options of `declare` and its kin that are followed. Any other changes what an assignment does.
const DECLARE_OPTIONS: &str = "-agrx";
/// Builtins whose arguments name the variables that they set.
const SETTERS: &[&str] = &["read", "printf", "unset", "let", "mapfile", "readarray", "getopts"];

impl<'t> Shell<'_, 't> {
    pub(super) fn assign(&mut self, assignment: &Assignment) {
        let (name, value) = self.assigned(assignment);
        self.set_variable(&name, value);
    }

    /// The name, and the value that it is to have.
    fn assigned(&mut self, assignment: &Assignment) -> (Value<'t>, Value<'t>) {
        let name = self.source.slice(assignment.name.clone());
        let unknown = || Value::placeholder(Cause::NotModelled, name.str(), name.place());
        let earlier = self.state.get(name.str());
        let value = match &assignment.value {
            Assigned::Word(_) if earlier.type_of() == Type::List && assignment.appends => unknown(),
            Assigned::Word(word) if assignment.appends => text::joined(&[earlier, self.string(word)], ""),
            Assigned::Word(word) => self.string(word),
            Assigned::Array(words) => {
                let start = if assignment.appends { earlier.each() } else { Vec::new() };
                Value::list(name.place(), [start, self.listed(words)].concat())
            }
            Assigned::Element => unknown(),
        };
        (name, value)
    }

    pub(super) fn set_variable(&mut self, name: &Value<'t>, mut value: Value<'t>) {
        if !is_name(name.str()) {
            return self.forget(name, Cause::NotModelled);
        }
        let earlier = self.state.get(name.str());
        if value.str().len() > limits::FILLED_BYTES || value.items().len() > limits::PARTS {
            value = Value::placeholder(Cause::Limit, name.str(), name.place());
        } else if self.has_template_conditions && earlier.is_set() {
            value = state::either(name.str(), &earlier, &value);
        }
        self.spend(value.str().len() / 32 + self.state.variables.len() / 8);
        self.state.assign(name.str(), value);
    }

    /// `export`, `local`, `readonly`, `declare` or `typeset`, which fill in all their values before they set any.
    pub(super) fn declare(&mut self, words: &[Value<'t>], assignments: &[Assignment]) {
        let (options, operands): (Vec<&Value<'t>>, Vec<_>) =
            words[1..].iter().partition(|word| word.str().starts_with(['-', '+']));
        let letters: String = options.iter().map(|option| option.str()).collect();
        if letters.contains(['f', 'F', 'p']) {
            return;
        }
        let mut declared: Vec<_> = assignments.iter().map(|assignment| self.assigned(assignment)).collect();
        declared.extend(operands.into_iter().map(|word| match word.str().split_once('=') {
            Some((name, value)) => (text::part(word, name), text::part(word, value)),
            None => (word.clone(), Value::default()),
        }));
        let is_followed = letters.chars().all(|letter| DECLARE_OPTIONS.contains(letter));
        let is_scoped = matches!(words[0].str(), "local" | "declare" | "typeset") && self.calls > 0;
        for (name, value) in declared {
            if !is_name(name.str()) {
                self.forget(&name, Cause::NotModelled);
                continue;
            }
            if !is_followed
                || (letters.contains('g') && self.calls > 0 && self.state.variables.contains_key(name.str()))
            {
                self.untracked.insert(name.str().into());
            }
            // An assignment to a reference sets the variable that it names.
            if letters.contains('n') && words[0].str() != "export" {
                self.is_lost |= !is_name(value.str());
                self.untracked.insert(value.str().into());
            }
            if is_scoped && !letters.contains('g') {
                self.state.make_local(name.str());
            }
            if value.is_present() {
                self.set_variable(&name, value);
            }
            if words[0].str() == "export" || letters.contains('x') {
                self.state.export(name.str());
            }
        }
    }

    /// Makes unknown the variable that a word names, which may be any if the word is unknown.
    pub(super) fn forget(&mut self, word: &Value<'t>, cause: Cause) {
        let name = word.str().split(['[', '+']).next().unwrap_or("");
        if is_name(name) {
            self.state.assign(name, Value::placeholder(cause, name, word.place()));
        } else if let Some(unknown) = word.why_unknown() {
            self.state.forget_all(&cause, &unknown.place);
        }
    }

    /// The same for every name in an arithmetic expression.
    pub(super) fn forget_names_in(&mut self, words: &[Value<'t>]) {
        for word in words {
            for name in word.str().split(|letter| !is_in_name(letter)).filter(|name| is_name(name)) {
                self.forget(&text::part(word, name), Cause::NotModelled);
            }
        }
    }

    /// For a call that is not followed: it may lead to any function.
    pub(super) fn forget_what_functions_set(&mut self, call: &Value<'t>) {
        for (source, body) in self.functions.values().cloned().collect::<Vec<_>>() {
            let names = self.within(&source, |shell| shell.names_set_by(&body));
            self.spend(8 + names.len());
            if runs_other_text(&body, source.str()) {
                self.state.forget_all(&Cause::RunTime, &call.place());
            }
            for name in names {
                self.forget(&Value::computed(&name, call.place()), Cause::RunTime);
            }
        }
    }

    /// The variables that a statement's own text may set, but for those that it has surely made local by then.
    pub(super) fn names_set_by(&self, statement: &Statement) -> BTreeSet<String> {
        let (mut names, mut locals) = (BTreeSet::new(), BTreeSet::new());
        let written = |span: &std::ops::Range<usize>| self.source.str().get(span.clone()).unwrap_or("");
        let steps = if let Statement::Group { body, .. } = statement { body.iter().collect() } else { vec![statement] };
        // The next is last, and each says whether it is surely run.
        let mut pending: Vec<(&Statement, bool)> = steps.into_iter().rev().map(|step| (step, true)).collect();
        while let Some((statement, is_sure)) = pending.pop() {
            pending.extend(statement.children().into_iter().map(|inner| (inner, false)));
            let mut set = Vec::new();
            if let Statement::For { name, .. } = statement {
                set.push(written(name));
            } else if let Statement::Command(command) = statement {
                let program = command.words.first().map_or("", |word| written(&word.span));
                let assigned = command.assignments.iter().map(|assignment| written(&assignment.name));
                let words = command.words.iter().skip(1).map(|word| written(&word.span));
                match program {
                    "local" if is_sure => locals.extend(assigned.chain(words)),
                    "local" => {}
                    _ if SETTERS.contains(&program) => set.extend(assigned.chain(words)),
                    _ => set.extend(assigned),
                }
            }
            names.extend(set.into_iter().filter(|name| is_name(name) && !locals.contains(name)).map(String::from));
        }
        names
    }

    /// Whether a function may export the variable, which makes an assignment in front of its call last.
    pub(super) fn may_export(&self, name: &str) -> bool {
        let exports = |line: &str| {
            let has = |wanted: &str| line.split(|letter| !is_in_name(letter)).any(|word| word == wanted);
            has(name) && ["export", "readonly", "declare", "typeset"].into_iter().any(has)
        };
        let mut seen = BTreeSet::new();
        let mut sources = self.functions.values().map(|(source, _)| source.str());
        sources.any(|source| seen.insert(source.as_ptr()) && source.lines().any(exports))
    }
}

/// Whether it may set variables that it does not name.
fn runs_other_text(statement: &Statement, source: &str) -> bool {
    let Statement::Command(command) = statement else {
        return statement.children().into_iter().any(|inner| runs_other_text(inner, source));
    };
    let written: Vec<&str> = command.words.iter().filter_map(|word| source.get(word.span.clone())).collect();
    match written[..] {
        ["eval" | "source" | ".", ..] => true,
        ["declare" | "export" | "typeset", ..] => written.iter().any(|word| word.contains('$') || *word == "-n"),
        _ => false,
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub fn is_name(text: &str) -> bool {
    text.chars().all(is_in_name) && text.starts_with(|first: char| !first.is_ascii_digit())
}
