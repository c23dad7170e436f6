//! The shell's own commands. Only they can change its variables or where it goes on, so each of bash's is listed: as
//! followed, as harmless, or as one after which no variable is known.

use super::conditions;
use super::interpreter::{Exit, Shell};
use super::printing;
use super::state::Jump;
use super::variables::is_name;
use crate::machine::Content;
use crate::text;
use netvet_base::source::{Cause, Value};
use std::rc::Rc;

const HARMLESS: &[&str] = &[
    "alias", "bg", "bind", "caller", "compgen", "complete", "compopt", "dirs", "disown", "fg", "hash", "help",
    "history", "jobs", "kill", "pwd", "suspend", "times", "type", "ulimit", "umask", "unalias",
];
const NOT_FOLLOWED: &[&str] = &["enable", "fc"];
/// The options of `shopt` that change what a statement means.
const TELLING_OPTIONS: &[&str] = &["expand_aliases", "lastpipe", "localvar_inherit", "nocasematch"];
/// Files that are read for the system's sake, and set nothing of a script's.
const SYSTEM_FILES: &[&str] = &["-release", "/etc/profile", "shrc", "/.profile", "_profile", "completion", "activate"];

impl<'t> Shell<'_, 't> {
    /// `None` if it is no builtin.
    pub(super) fn builtin(&mut self, words: &[Value<'t>], input: &Content<'t>) -> Option<Exit<'t>> {
        let (program, arguments) = words.split_first()?;
        let has = |option: &str| arguments.iter().any(|word| word.str() == option);
        match program.str() {
            name @ ("true" | "false" | ":") => return Some(Exit { status: Some(name != "false"), ..Exit::default() }),
            "test" | "[" | "[[" => return Some(self.test(program.str(), arguments)),
            "command" if has("-v") || has("-V") => {}
            "command" | "builtin" => return Some(self.deeper(|shell| shell.outside_functions(arguments, input))),
            "echo" => return Some(printing::echo(program, arguments).into()),
            "printf" => return Some(self.printf(program, arguments)),
            "eval" => return Some(self.eval(arguments)),
            "source" | "." => self.source_file(arguments),
            "exit" | "logout" => self.exit(arguments),
            "return" => self.jump(Jump::Return),
            "break" => self.leave_loop(arguments, Jump::Break),
            "continue" => self.leave_loop(arguments, Jump::Continue),
            "cd" | "pushd" | "popd" => self.change_folder(arguments.last()),
            "shift" => self.shift(arguments),
            "set" => self.set_options(arguments),
            "export" | "local" | "readonly" | "declare" | "typeset" => self.declare(words, &[]),
            "unset" => self.unset(arguments),
            "read" => self.read_into(arguments, "pdinNtu", "REPLY", program),
            "mapfile" | "readarray" => self.read_into(arguments, "dnOsuCc", "MAPFILE", program),
            "getopts" => arguments.iter().skip(1).take(1).for_each(|name| self.forget(name, Cause::RunTime)),
            "wait" if has("-p") => self.forget_names_in(arguments),
            "let" => self.forget_names_in(arguments),
            "coproc" => self.forget_names_in(&arguments[..arguments.len().min(1)]),
            "trap" => self.is_lost |= has("DEBUG") || has("RETURN"),
            "shopt" => self.is_lost |= TELLING_OPTIONS.iter().any(|option| has(option)),
            name if NOT_FOLLOWED.contains(&name) => self.is_lost = true,
            name if name == "wait" || HARMLESS.contains(&name) => {}
            _ => return None,
        }
        Some(Exit::default())
    }

    fn test(&mut self, name: &str, arguments: &[Value<'t>]) -> Exit<'t> {
        let tested = &arguments[..arguments.len().saturating_sub(usize::from(name != "test"))];
        if let [operator, path] = tested
            && matches!(operator.str(), "-f" | "-e" | "-r" | "-s")
        {
            self.optional_files.insert(path.str().into());
        }
        let if_unset = if self.state.has_unseen_variables { None } else { conditions::if_unset(tested) };
        Exit { status: conditions::test(tested, name == "[["), if_unset, ..Exit::default() }
    }

    fn printf(&mut self, program: &Value<'t>, arguments: &[Value<'t>]) -> Exit<'t> {
        match arguments {
            [option, name, rest @ ..] if option.str() == "-v" => {
                match printing::printf(program, rest) {
                    Content::Text(text) => self.set_variable(name, text),
                    _ => self.forget(name, Cause::NotModelled),
                }
                Exit::default()
            }
            _ => printing::printf(program, arguments).into(),
        }
    }

    fn eval(&mut self, arguments: &[Value<'t>]) -> Exit<'t> {
        let script = text::joined(arguments, " ");
        let start = script.str().trim_start().split([' ', '=']).next().unwrap_or(script.str());
        // A `$name` that was in quotes is filled in now.
        if let Some(unknown) =
            text::part(&script, start).why_unknown().filter(|unknown| unknown.cause != Cause::Template)
        {
            self.state.forget_all(&unknown.cause, &unknown.place);
        }
        self.run(&script)
    }

    /// A file that is out of sight may set anything. One that the script first looks for is a user's own, so the
    /// script's values stand, as they do for a fresh checkout.
    fn source_file(&mut self, arguments: &[Value<'t>]) {
        let Some((path, passed)) = arguments.split_first() else { return };
        let outer = (self.state.arguments.clone(), self.state.has_unknown_arguments);
        if !passed.is_empty() {
            self.state.pass(Some(passed));
        }
        let is_harmless =
            self.optional_files.contains(path.str()) || SYSTEM_FILES.iter().any(|end| path.str().ends_with(end));
        if self.include(path.str()).is_none() && !is_harmless {
            self.state.forget_all(&Cause::OutOfSight, &path.place());
        }
        if !passed.is_empty() {
            (self.state.arguments, self.state.has_unknown_arguments) = outer;
        }
    }

    /// A failure that the files make certain asks the user to fill something in, and the rest is meant to run then.
    fn exit(&mut self, arguments: &[Value<'t>]) {
        let succeeds = arguments.first().is_none_or(|status| status.str() == "0");
        self.state.has_left = (succeeds || self.doubts > 0) && !self.has_template_conditions;
    }

    fn leave_loop(&mut self, arguments: &[Value<'t>], jump: fn(usize) -> Jump) {
        match arguments.first().map_or(Ok(1), |count| count.str().parse::<usize>()) {
            _ if self.loops == 0 => {}
            Ok(count @ 1..) => self.jump(jump(self.loops.saturating_sub(count) + 1)),
            _ => self.is_lost = true,
        }
    }

    fn shift(&mut self, arguments: &[Value<'t>]) {
        let Some(passed) = self.state.arguments.clone() else { return };
        match arguments.first().map_or(Ok(1), |count| count.str().parse::<usize>()) {
            Ok(count) if count > passed.len() => {}
            Ok(count) if passed[..count].iter().all(|word| word.as_placeholder().is_none()) => {
                self.state.arguments = Some(Rc::from(&passed[count..]));
            }
            _ => self.state.has_unknown_arguments = true,
        }
    }

    fn set_options(&mut self, arguments: &[Value<'t>]) {
        let mut rest = arguments;
        while let Some((option, more)) = rest.split_first() {
            let Some(letters) = option.str().strip_prefix(['-', '+']) else { return self.state.pass(Some(rest)) };
            if letters == "-" {
                return self.state.pass(Some(more));
            }
            let named = if letters.contains('o') { more.first() } else { None };
            let is = |letter, name| letters.contains(letter) || named.is_some_and(|word| word.str() == name);
            if is('a', "allexport") {
                (self.state.exports_all, self.state.may_export_all) = (option.str().starts_with('-'), false);
            }
            self.is_lost |= is('k', "keyword");
            rest = &more[usize::from(named.is_some())..];
        }
    }

    fn unset(&mut self, arguments: &[Value<'t>]) {
        let is_of_functions = arguments.iter().any(|word| word.str() == "-f");
        for name in arguments.iter().filter(|word| !word.str().starts_with('-')) {
            if is_of_functions {
                self.functions.remove(name.str());
            } else if !is_name(name.str()) || !self.state.shadowed.is_empty() {
                // Within functions, what comes to light depends on whose local variable it was.
                self.forget(name, Cause::NotModelled);
            } else {
                self.state.unset(name.str());
            }
        }
    }

    /// `with_value` holds the letters of the options that take one.
    fn read_into(&mut self, arguments: &[Value<'t>], with_value: &str, default: &str, program: &Value<'t>) {
        let (mut words, mut names) = (arguments.iter(), Vec::new());
        while let Some(word) = words.next() {
            if !word.str().starts_with('-') {
                names.push(word.clone());
            } else if word.str().ends_with(|letter| with_value.contains(letter)) {
                words.next();
            }
        }
        if names.is_empty() {
            names.push(Value::computed(default, program.place()));
        }
        names.iter().for_each(|name| self.forget(name, Cause::RunTime));
    }
}
