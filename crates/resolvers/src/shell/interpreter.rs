//! Follows a script's statements on paper.

use super::state::Jump;
use super::state::State;
use super::watch::Watch;
use crate::machine::{Content, Machine, Outcome};
use crate::text;
use netvet_base::budget::Budget;
use netvet_base::limits::{self, Exceeded};
use netvet_base::source::shell::syntax::{Command, Redirect, Statement};
use netvet_base::source::{Cause, Value, shell, template};
use netvet_deploy::Repository;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub struct Shell<'r, 't> {
    pub repository: &'r Repository<'t>,
    pub state: State<'t>,
    pub outcome: Outcome<'t>,
    /// The file from whose folder paths are looked up.
    pub file: usize,
    /// Machines that the script logs in to, by name.
    pub(super) remote: BTreeMap<String, Machine<'t>>,
    pub(super) functions: BTreeMap<String, (Value<'t>, Rc<Statement>)>,
    called: BTreeSet<String>,
    /// The functions and files that are being followed.
    pub(super) active: Vec<String>,
    /// The text that the statements in hand are spans of.
    pub(super) source: Value<'t>,
    /// Another tool's conditions stand in the script, so any line may be left out.
    pub(super) has_template_conditions: bool,
    /// The paths that are on their way to the end of a turn, a loop or a function.
    pub(super) jumps: Vec<(Jump, State<'t>)>,
    /// How many branches, loops and calls stand around the statement in hand.
    pub(super) doubts: usize,
    pub(super) loops: usize,
    pub(super) calls: usize,
    /// The paths at which the script has asked whether there is a file.
    pub(super) optional_files: BTreeSet<String>,
    /// Variables that behave in a way that is not followed, as `declare -i` makes them.
    pub(super) untracked: BTreeSet<String>,
    /// The same for all of them.
    pub(super) is_lost: bool,
    pub(super) watch: Watch<'t>,
    depth: usize,
    budget: Budget,
    /// What is yet to be followed is known to speak of a cluster.
    pub is_of_cluster: bool,
    pub exceeded: Option<Exceeded>,
}

/// How a statement ends: whether it succeeds, if that is known, and what it prints.
#[derive(Default)]
pub struct Exit<'t> {
    pub status: Option<bool>,
    pub output: Content<'t>,
    /// It asks about a variable that nothing sets: its name, and the status if the caller does not set it either.
    pub if_unset: Option<(String, bool)>,
}

impl<'t> From<Content<'t>> for Exit<'t> {
    fn from(output: Content<'t>) -> Exit<'t> {
        Exit { output, ..Exit::default() }
    }
}

impl<'r, 't> Shell<'r, 't> {
    pub fn new(repository: &'r Repository<'t>, file: usize) -> Self {
        let (state, outcome, remote, functions, called, active, source) = Default::default();
        let (has_template_conditions, depth, exceeded) = Default::default();
        let (jumps, doubts, loops, calls, optional_files, untracked, is_lost) = Default::default();
        Shell {
            repository,
            state,
            outcome,
            file,
            remote,
            functions,
            called,
            active,
            source,
            has_template_conditions,
            jumps,
            doubts,
            loops,
            calls,
            optional_files,
            untracked,
            is_lost,
            watch: Watch::default(),
            depth,
            budget: Budget::new(limits::SCRIPT_STEPS),
            exceeded,
            is_of_cluster: false,
        }
    }

    /// Counts work, and says whether there may be more.
    pub fn spend(&mut self, steps: usize) -> bool {
        if !self.budget.spend(steps) {
            self.exceed("following it takes more than 1,000,000 steps");
        }
        self.exceeded.is_none()
    }

    pub fn spent(&self) -> usize {
        self.budget.spent()
    }

    pub fn exceed(&mut self, what: &str) {
        self.exceeded.get_or_insert(Exceeded(what.into()));
    }

    /// Follows a script in this shell, as `source` does.
    pub fn run(&mut self, script: &Value<'t>) -> Exit<'t> {
        self.has_template_conditions |= template::has_statement(script.str()) || script.str().contains("%{ if");
        let statements = match self.repository.script(script) {
            Some(statements) if self.spend(script.str().len() / 32) => statements,
            _ => Rc::new(self.parsed(script, shell::parse)),
        };
        self.within(script, |shell| shell.block(&statements, &Content::default()))
    }

    pub(super) fn parsed<T: Default>(&mut self, text: &Value<'t>, parse: fn(&str) -> Result<T, Exceeded>) -> T {
        if !self.spend(text.str().len() / 32) {
            return T::default();
        }
        parse(text.str()).unwrap_or_else(|exceeded| {
            self.exceeded = Some(exceeded);
            T::default()
        })
    }

    pub(super) fn within<T>(&mut self, source: &Value<'t>, follow: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.source, source.clone());
        let result = follow(self);
        self.source = outer;
        result
    }

    /// Follows something in a shell of its own, whose variables end with it.
    pub fn apart<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, mark) = (self.state.clone(), self.jumps.len());
        let result = follow(self);
        self.jumps.truncate(mark);
        self.state = State { machine: std::mem::take(&mut self.state.machine), ..outer };
        result
    }

    /// Follows something in a new program, which has only the exported variables.
    pub fn in_new_shell<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::take(&mut self.loops), std::mem::take(&mut self.calls), self.is_lost);
        let result = self.apart(|shell| {
            shell.state.keep_exported();
            follow(shell)
        });
        (self.loops, self.calls, self.is_lost) = outer;
        result
    }

    /// A script may call its functions by a name that it is given.
    pub fn call_uncalled_functions(&mut self) {
        let uncalled: Vec<String> =
            self.functions.keys().filter(|name| !self.called.contains(*name)).cloned().collect();
        let mentions = |name: &&String| {
            self.functions.values().take(1).any(|(source, _)| source.str().matches(name.as_str()).count() > 1)
        };
        // Those that nothing else names come first, and call the others with their arguments.
        let (named, unnamed): (Vec<&String>, Vec<&String>) = uncalled.iter().take(limits::PARTS).partition(mentions);
        let order = [unnamed, named].concat();
        self.branch(order.len(), |shell, index| match shell.called.contains(order[index]) {
            true => Exit::default(),
            false => shell.call(order[index], None),
        });
    }

    pub(super) fn call(&mut self, name: &str, arguments: Option<&[Value<'t>]>) -> Exit<'t> {
        let Some((source, body)) = self.functions.get(name).cloned() else { return Exit::default() };
        if self.active.iter().any(|active| active == name) {
            return Exit::default();
        }
        self.called.insert(name.into());
        self.active.push(name.into());
        let (outer, mark, loops) = (self.state.clone(), self.jumps.len(), std::mem::take(&mut self.loops));
        self.state.pass(arguments);
        self.state.shadowed = Rc::default();
        self.calls += 1;
        let exit = self.within(&source, |shell| shell.statement(&body, &Content::default()));
        self.land(mark, Jump::Return, State::leave_function);
        (self.calls, self.loops) = (self.calls - 1, loops);
        (self.state.arguments, self.state.has_unknown_arguments) = (outer.arguments, outer.has_unknown_arguments);
        self.state.shadowed = outer.shadowed;
        self.active.pop();
        exit.output.into()
    }

    pub(super) fn block(&mut self, statements: &[Statement], input: &Content<'t>) -> Exit<'t> {
        if let [only] = statements {
            return self.statement(only, input);
        }
        let (mut printed, mut status) = (Vec::new(), None);
        for statement in statements {
            let exit = self.statement(statement, input);
            status = exit.status;
            printed.push(exit.output);
        }
        Exit { status, ..self.all_printed(printed).into() }
    }

    pub(super) fn concatenated(&mut self, texts: &[Value<'t>]) -> Content<'t> {
        let length: usize = texts.iter().map(|text| text.str().len()).sum();
        match !texts.is_empty() && length <= limits::FILLED_BYTES && self.spend(length / 32) {
            true => Content::Text(text::joined(texts, "")),
            false => Content::Unknown(Cause::NotModelled),
        }
    }

    /// Follows something that lies inside the statement in hand, if this path gets there and the limits allow.
    pub(super) fn deeper(&mut self, follow: impl FnOnce(&mut Self) -> Exit<'t>) -> Exit<'t> {
        if self.depth >= limits::SCRIPT_DEPTH {
            self.exceed("statements, functions and files lie more than 100 deep");
        }
        if self.state.has_left || !self.spend(1) {
            return Exit::default();
        }
        self.depth += 1;
        let exit = follow(self);
        self.depth -= 1;
        exit
    }

    pub(super) fn statement(&mut self, statement: &Statement, input: &Content<'t>) -> Exit<'t> {
        self.deeper(|shell| shell.follow(statement, input))
    }

    fn follow(&mut self, statement: &Statement, input: &Content<'t>) -> Exit<'t> {
        match statement {
            Statement::Command(command) => self.command(command, input),
            Statement::Pipeline(stages) => stages.iter().fold(input.clone().into(), |before: Exit<'t>, stage| {
                self.apart(|shell| shell.statement(stage, &before.output))
            }),
            Statement::Not(inner) => {
                Exit { status: self.statement(inner, input).status.map(|succeeds| !succeeds), ..Exit::default() }
            }
            Statement::Chain(first, others) => self.chain(first, others, input),
            Statement::If(arms) => self.conditional(arms),
            Statement::Case(subject, arms) => self.case(subject, arms),
            Statement::For { name, items, body } => self.for_loop(name.clone(), items, body),
            Statement::While { condition, body } => self.while_loop(condition, body),
            Statement::Function { name, body } => {
                self.functions.insert(self.source.str()[name.clone()].into(), (self.source.clone(), body.clone()));
                Exit::default()
            }
            Statement::Group { body, is_subshell: false } => self.block(body, input),
            Statement::Group { body, is_subshell: true } => self.apart(|shell| shell.block(body, input)),
            Statement::Redirected(inner, redirects) => self.redirected(inner, redirects, input),
        }
    }

    fn redirected(&mut self, inner: &Statement, redirects: &[Redirect], input: &Content<'t>) -> Exit<'t> {
        let mut input = input.clone();
        for redirect in redirects {
            match redirect {
                Redirect::Text(word) => input = Content::Text(self.string(word)),
                Redirect::Read(path) => {
                    let path = self.string(path);
                    input = self.read(path.str());
                }
                Redirect::Write { .. } | Redirect::Elsewhere => {}
            }
        }
        let mut exit = self.statement(inner, &input);
        for redirect in redirects {
            if let Redirect::Write { path, appends } = redirect {
                let path = self.string(path);
                self.write(path.str(), std::mem::take(&mut exit.output), *appends);
            } else if let Redirect::Elsewhere = redirect {
                exit.output = Content::default();
            }
        }
        exit
    }

    fn command(&mut self, command: &Command, input: &Content<'t>) -> Exit<'t> {
        let words = self.fields(&command.words);
        match words.first().map(Value::str) {
            None => command.assignments.iter().for_each(|assignment| self.assign(assignment)),
            Some("export" | "local" | "readonly" | "declare" | "typeset") => self.declare(&words, &command.assignments),
            Some(_) if command.assignments.is_empty() => return self.execute(&words, input),
            Some(_) => return self.with_environment(command, &words, input),
        }
        Exit::default()
    }

    /// Assignments in front of a command hold for it alone. What else it sets stays, if it is a function or a builtin.
    fn with_environment(&mut self, command: &Command, words: &[Value<'t>], input: &Content<'t>) -> Exit<'t> {
        let (outer, source) = (self.state.clone(), self.source.clone());
        let names = || command.assignments.iter().map(|assignment| &source.str()[assignment.name.clone()]);
        command.assignments.iter().for_each(|assignment| self.assign(assignment));
        names().for_each(|name| self.state.export(name));
        let exit = self.execute(words, input);
        for name in names() {
            self.state.restore(name, outer.get(name));
            if self.functions.contains_key(words[0].str()) && self.may_export(name) {
                self.forget(&Value::computed(name, words[0].place()), Cause::NotModelled);
                self.state.doubt_export(name);
            } else if outer.doubtfully_exported.contains(name) {
                self.state.doubt_export(name);
            } else if outer.unexported.contains(name) {
                Rc::make_mut(&mut self.state.unexported).insert(name.into());
            }
        }
        exit
    }
}
