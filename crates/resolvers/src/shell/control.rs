//! Conditions, loops and jumps. Where a condition cannot be known, every branch is followed.

use super::conditions;
use super::interpreter::{Exit, Shell};
use super::state::{Jump, State};
use crate::machine::Content;
use crate::text;
use netvet_base::limits;
use netvet_base::source::shell::syntax::{Block, Span, Statement, Word};
use netvet_base::source::{Cause, Value};

impl<'t> Shell<'_, 't> {
    /// Follows `count` branches, of which one is run.
    pub fn branch(&mut self, count: usize, mut follow: impl FnMut(&mut Self, usize) -> Exit<'t>) -> Exit<'t> {
        let (before, documents) = (self.state.clone(), self.outcome.take_branch());
        let (mut states, mut branches, mut output) = (Vec::new(), Vec::new(), Content::default());
        self.doubts += 1;
        for index in 0..count {
            self.state = State { has_left: false, ..before.clone() };
            if let Content::Text(printed) = follow(self, index).output {
                output = Content::Text(unknown_line(Cause::RunTime, &printed));
            }
            self.spend(self.state.variables.len() / 8 + self.outcome.count() * (1 + index));
            states.push(std::mem::take(&mut self.state));
            branches.push(self.outcome.take_branch());
        }
        self.doubts -= 1;
        self.state = before;
        self.state.machine.merge(&states.iter().map(|state| &state.machine).collect::<Vec<_>>());
        self.state.join(&states);
        self.outcome.merge(documents, if self.exceeded.is_none() { branches } else { Vec::new() });
        output.into()
    }

    /// Sets this path aside until `land` takes it up. In another tool's template, the line may be left out.
    pub(super) fn jump(&mut self, jump: Jump) {
        self.jumps.push((jump, self.state.clone()));
        self.state.has_left = !self.has_template_conditions;
    }

    /// Joins the path in hand with those that made this jump since there were `mark` jumps.
    pub(super) fn land(&mut self, mark: usize, jump: Jump, arrive: impl Fn(&mut State<'t>)) {
        let arriving = self.jumps.extract_if(mark.., |(made, _)| *made == jump).map(|(_, state)| state);
        let mut paths: Vec<State<'t>> = arriving.chain([self.state.clone()]).collect();
        paths.iter_mut().for_each(arrive);
        self.spend((paths.len() - 1) * self.state.variables.len() / 8);
        self.state.join(&paths);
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

    /// The status of a condition that `body` is run on if it is `wanted`. A script that asks whether its caller has set
    /// a variable, and else sets it, gives it a default.
    fn status_before(&self, condition: &Exit<'t>, body: &[Statement], wanted: bool) -> Option<bool> {
        let gives_default = |(name, status): &(String, bool)| {
            *status == wanted && body.iter().any(|statement| self.names_set_by(statement).contains(name))
        };
        condition.status.or(condition.if_unset.as_ref().is_some_and(gives_default).then_some(wanted))
    }

    pub(super) fn chain(&mut self, first: &Statement, others: &[(bool, Statement)], input: &Content<'t>) -> Exit<'t> {
        let mut exit = self.statement(first, input);
        let mut printed = vec![std::mem::take(&mut exit.output)];
        for (wanted, next) in others {
            let body = std::slice::from_ref(next);
            exit = match self.status_before(&exit, body, *wanted) {
                _ if self.state.has_left => break,
                Some(status) if status == *wanted => self.statement(next, input),
                Some(_) => exit,
                None => self.one_of(&[body], false),
            };
            printed.push(std::mem::take(&mut exit.output));
        }
        Exit { status: exit.status, ..self.all_printed(printed).into() }
    }

    pub(super) fn conditional(&mut self, arms: &[(Block, Block)]) -> Exit<'t> {
        let Some(((condition, body), rest)) = arms.split_first() else { return Exit::default() };
        if condition.is_empty() {
            return self.block(body, &Content::default());
        }
        let tested = self.block(condition, &Content::default());
        match self.status_before(&tested, body, true) {
            _ if self.state.has_left => Exit::default(),
            Some(true) => self.block(body, &Content::default()),
            Some(false) => self.deeper(|shell| shell.conditional(rest)),
            None => self.branch(2, |shell, index| {
                if index == 0 {
                    shell.block(body, &Content::default())
                } else {
                    shell.deeper(|shell| shell.conditional(rest))
                }
            }),
        }
    }

    pub(super) fn case(&mut self, subject: &Word, arms: &[(Vec<Word>, Block)]) -> Exit<'t> {
        let (subject, mut possible) = (self.string(subject), Vec::<&[Statement]>::new());
        for (patterns, body) in arms {
            let mut fits = Vec::new();
            for word in patterns {
                let pattern = self.string(word);
                // A wildcard in quotes stands for itself.
                let is_plain = !word.has_quotes || !pattern.str().contains(['*', '?']);
                fits.push(if is_plain { conditions::fits(&pattern, &subject) } else { None });
            }
            if fits.iter().any(|&fits| fits != Some(false)) {
                possible.push(body);
            }
            if fits.contains(&Some(true)) {
                return self.one_of(&possible, true);
            }
        }
        self.one_of(&possible, false)
    }

    pub(super) fn for_loop(&mut self, name: Span, items: &[Word], body: &[Statement]) -> Exit<'t> {
        let (name, items) = (self.source.slice(name), self.listed(items));
        self.in_loop(|shell| {
            let mut printed = Vec::new();
            for item in items {
                if shell.state.has_left {
                    break;
                }
                let turn = |shell: &mut Self| {
                    shell.set_variable(&name, item.clone());
                    shell.turn(body)
                };
                printed.push(if item.is_unknown() { shell.any_number_of_times(turn) } else { turn(shell) }.output);
            }
            shell.all_printed(printed).into()
        })
    }

    pub(super) fn while_loop(&mut self, condition: &[Statement], body: &[Statement]) -> Exit<'t> {
        self.in_loop(|shell| {
            shell.block(condition, &Content::default());
            if shell.state.has_left {
                return Exit::default();
            }
            shell.any_number_of_times(|shell| {
                let exit = shell.turn(body);
                shell.block(condition, &Content::default());
                exit
            })
        })
    }

    fn in_loop(&mut self, follow: impl FnOnce(&mut Self) -> Exit<'t>) -> Exit<'t> {
        let mark = self.jumps.len();
        self.loops += 1;
        let exit = follow(self);
        self.land(mark, Jump::Break(self.loops), |_| {});
        self.loops -= 1;
        exit
    }

    fn turn(&mut self, body: &[Statement]) -> Exit<'t> {
        let mark = self.jumps.len();
        let exit = self.block(body, &Content::default());
        self.land(mark, Jump::Continue(self.loops), |_| {});
        exit
    }

    /// What one turn changes is unknown in the next, so turns are rehearsed until nothing more is lost.
    fn any_number_of_times(&mut self, turn: impl Fn(&mut Self) -> Exit<'t>) -> Exit<'t> {
        let perhaps =
            |shell: &mut Self| shell.branch(2, |shell, index| if index == 0 { turn(shell) } else { Exit::default() });
        let is_settled = (0..limits::LOOP_REHEARSALS).any(|_| {
            let (before, remote, outcome) =
                (self.state.clone(), self.remote.clone(), std::mem::take(&mut self.outcome));
            let mark = self.jumps.len();
            perhaps(self);
            self.jumps.truncate(mark);
            (self.state.machine, self.remote, self.outcome) = (before.machine.clone(), remote, outcome);
            self.state.knows_the_same(&before)
        });
        if !is_settled {
            self.state.forget_all(&Cause::Limit, &self.source.slice(0..0).place());
        }
        perhaps(self)
    }

    /// What statements print together. Most programs print nothing that counts, but text that is out of sight does.
    pub(super) fn all_printed(&mut self, outputs: Vec<Content<'t>>) -> Content<'t> {
        let first = outputs.iter().find_map(|output| if let Content::Text(text) = output { Some(text) } else { None });
        let Some(first) = first.cloned() else { return Content::default() };
        let text = |output| match output {
            Content::Text(text) => Some(text),
            Content::Unknown(Cause::RunTime) | Content::Installer(_) => None,
            Content::Unknown(cause) => Some(unknown_line(cause, &first)),
        };
        self.concatenated(&outputs.into_iter().filter_map(text).collect::<Vec<_>>())
    }
}

fn unknown_line<'t>(cause: Cause, beside: &Value<'t>) -> Value<'t> {
    text::joined(&[Value::placeholder(cause, "", beside.place()), beside.slice(0..0)], "\n")
}
