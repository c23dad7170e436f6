//! Conditions and loops. Where a condition cannot be known, every branch is followed.

use super::interpreter::{Exit, Shell};
use super::state::State;
use crate::machine::Content;
use crate::text;
use netvet_base::limits;
use netvet_base::source::shell::syntax::{Block, Statement, Word};
use netvet_base::source::{Cause, Value};

impl<'t> Shell<'_, 't> {
    /// Follows `count` branches, of which one is run.
    pub fn branch(&mut self, count: usize, mut follow: impl FnMut(&mut Self, usize) -> Exit<'t>) -> Exit<'t> {
        let (before, documents) = (self.state.clone(), self.outcome.take_branch());
        let (mut states, mut branches, mut output) = (Vec::new(), Vec::new(), Content::default());
        for index in 0..count {
            self.state = State { has_exited: false, ..before.clone() };
            if let Content::Text(printed) = follow(self, index).output {
                output = Content::Text(text::joined(
                    &[Value::placeholder(Cause::RunTime, "", printed.place()), printed.slice(0..0)],
                    "\n",
                ));
            }
            self.spend(self.state.variables.len() / 8 + self.outcome.count() * (1 + index));
            states.push(std::mem::take(&mut self.state));
            branches.push(self.outcome.take_branch());
        }
        self.state = before;
        self.state.merge(&states);
        self.outcome.merge(documents, if self.exceeded.is_none() { branches } else { Vec::new() });
        output.into()
    }

    /// Follows one of the bodies, or none unless `is_exhaustive`.
    fn one_of(&mut self, bodies: &[&[Statement]], is_exhaustive: bool) -> Exit<'t> {
        match bodies {
            [] => Exit::default(),
            [only] if is_exhaustive => self.block(only, &Content::default()),
            _ => self.branch(bodies.len() + usize::from(!is_exhaustive), |shell, index| {
                shell.block(bodies.get(index).copied().unwrap_or(&[]), &Content::default())
            }),
        }
    }

    pub(super) fn maybe(&mut self, body: &[Statement]) -> Exit<'t> {
        self.one_of(&[body], false)
    }

    pub(super) fn chain(&mut self, first: &Statement, others: &[(bool, Statement)], input: &Content<'t>) -> Exit<'t> {
        let mut exit = self.statement(first, input);
        for (wanted, next) in others {
            exit = match exit.status {
                Some(status) if status == *wanted => self.statement(next, input),
                Some(_) => exit,
                None => self.maybe(std::slice::from_ref(next)),
            };
        }
        exit
    }

    pub(super) fn conditional(&mut self, arms: &[(Block, Block)]) -> Exit<'t> {
        let mut possible: Vec<&[Statement]> = Vec::new();
        for (condition, body) in arms {
            let holds =
                if condition.is_empty() { Some(true) } else { self.block(condition, &Content::default()).status };
            if holds != Some(false) {
                possible.push(body);
            }
            if holds == Some(true) {
                return self.one_of(&possible, true);
            }
        }
        self.one_of(&possible, false)
    }

    pub(super) fn case(&mut self, subject: &Word, arms: &[(Vec<Word>, Block)]) -> Exit<'t> {
        let (subject, mut possible) = (self.string(subject), Vec::<&[Statement]>::new());
        for (patterns, body) in arms {
            let fits: Vec<Option<bool>> =
                patterns.iter().map(|pattern| super::conditions::fits(&self.string(pattern), &subject)).collect();
            if fits.iter().any(|&fits| fits != Some(false)) {
                possible.push(body);
            }
            if fits.contains(&Some(true)) {
                return self.one_of(&possible, true);
            }
        }
        self.one_of(&possible, false)
    }

    pub(super) fn for_loop(&mut self, name: std::ops::Range<usize>, items: &[Word], body: &[Statement]) -> Exit<'t> {
        let (name, mut items) = (self.source.slice(name), self.fields(items));
        let is_pattern = |item: &Value<'t>| item.str().contains('*') || item.str().contains("..");
        if items.len() > limits::LOOP_ITEMS || items.iter().any(is_pattern) {
            items = vec![Value::placeholder(Cause::NotModelled, name.str(), name.place())];
        }
        let mut printed = Vec::new();
        for item in items {
            let is_known = !item.is_unknown();
            self.state.set(name.str(), item);
            let exit = if is_known { self.block(body, &Content::default()) } else { self.maybe(body) };
            if let Content::Text(text) = exit.output {
                printed.push(text);
            }
        }
        self.concatenated(&printed).into()
    }
}
