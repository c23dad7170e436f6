//! What the common programs do with text and with other commands.

use super::interpreter::{Exit, Shell};
use super::printing;
use super::state::State;
use super::variables::is_name;
use crate::machine::{Content, Machine};
use crate::text;
use netvet_base::paths::file_name;
use netvet_base::source::{Cause, Value};

/// Programs that run the rest of their line, each with those of its options that take a value.
const WRAPPERS: &[(&str, &[&str])] = &[
    ("sudo", &["-u", "-g"]),
    ("doas", &["-u"]),
    ("env", &["-u"]),
    ("exec", &[]),
    ("time", &[]),
    ("nohup", &[]),
    ("sshpass", &["-p", "-f"]),
    ("microk8s", &[]),
];
/// An unknown word in front of one of these is a variable that holds `sudo` or nothing.
const PRIVILEGED: &[&str] = &[
    "bash",
    "cat",
    "cilium",
    "cp",
    "curl",
    "env",
    "helm",
    "k3s",
    "k3sup",
    "kubeadm",
    "kubectl",
    "mv",
    "rke2",
    "sed",
    "sh",
    "systemctl",
    "tee",
    "wget",
];
const SSH_OPTIONS: &[&str] = &["-i", "-o", "-p", "-l", "-F", "-J", "-L", "-R"];

impl<'t> Shell<'_, 't> {
    pub fn execute(&mut self, words: &[Value<'t>], input: &Content<'t>) -> Exit<'t> {
        let mut words = words;
        let mut assignments = Vec::new();
        while let Some((first, rest)) = words.split_first() {
            if let Some((_, options)) = WRAPPERS.iter().find(|(name, _)| *name == file_name(first.str())) {
                words = operands(rest, options);
            } else if first.as_placeholder().is_some() && is_privileged(rest) {
                words = operands(rest, &[]);
            } else if let Some((name, value)) = first.str().split_once('=') {
                assignments.push((name, text::part(first, value)));
                words = rest;
            } else {
                break;
            }
        }
        if assignments.is_empty() {
            return self.program(words, input);
        }
        self.apart(|shell| {
            for (name, value) in assignments {
                shell.state.set(name, value);
                shell.state.export(name);
            }
            shell.program(words, input)
        })
    }

    fn program(&mut self, words: &[Value<'t>], input: &Content<'t>) -> Exit<'t> {
        let Some((program, arguments)) = words.split_first() else { return Exit::default() };
        let is_function = self.functions.contains_key(program.str());
        if is_function && !self.active.iter().any(|active| active == program.str()) {
            return self.call(program.str(), Some(arguments));
        }
        if is_function || may_name_a_function(program) {
            self.forget_what_functions_set(program);
        }
        self.outside_functions(words, input)
    }

    /// A builtin or a program, as `command` runs it.
    pub(super) fn outside_functions(&mut self, words: &[Value<'t>], input: &Content<'t>) -> Exit<'t> {
        if let Some(exit) = self.builtin(words, input) {
            return exit;
        }
        let Some((program, arguments)) = words.split_first() else { return Exit::default() };
        let has = |option: &str| arguments.iter().any(|word| word.str() == option);
        let paths = || arguments.iter().map(Value::str).filter(|word| !word.starts_with('-'));
        match file_name(program.str()) {
            "sh" | "bash" | "ash" | "dash" | "zsh" | "su" => return self.child(words, input),
            "ssh" => return self.remotely(operands(arguments, SSH_OPTIONS), true, input),
            "multipass" | "lxc" | "incus" if has("exec") => return self.remotely(&arguments[1..], false, input),
            "echo" => return printing::echo(program, arguments).into(),
            "printf" => return printing::printf(program, arguments).into(),
            "cat" if paths().next().is_none() => return input.clone().into(),
            "cat" if paths().count() == 1 => return self.read(paths().next().unwrap_or("")).into(),
            "envsubst" => {
                let Content::Text(text) = input else { return Exit::default() };
                return Content::Text(self.in_new_shell(|shell| shell.filled(text))).into();
            }
            "tee" => {
                paths().for_each(|path| self.write(path, input.clone(), has("-a") || has("--append")));
                return input.clone().into();
            }
            "cp" | "mv" | "install" | "scp" => self.copy(&paths().collect::<Vec<_>>()),
            "sed" => return self.sed(arguments, input).into(),
            "yq" => self.edit(arguments.last().map_or("", Value::str), arguments),
            "curl" | "wget" => return self.download(arguments).into(),
            "az" => {
                self.other(words, input);
                return super::azure::printed_id(arguments).map(Exit::from).unwrap_or_default();
            }
            _ => self.other(words, input),
        }
        Exit::default()
    }

    /// `sh -c TEXT`, `sh FILE`, or `sh` on its input.
    fn child(&mut self, words: &[Value<'t>], input: &Content<'t>) -> Exit<'t> {
        let arguments = &words[1..];
        let is_option = |word: &Value<'t>, letter| {
            word.str().starts_with('-') && !word.str().starts_with("--") && word.str().contains(letter)
        };
        let options = arguments
            .iter()
            .take_while(|word| word.str() == "--" || (word.str().starts_with('-') && !word.str().starts_with("--")));
        let (options, operands) = arguments.split_at(options.count());
        let is_su = words[0].str() == "su";
        if let Some(at) = (if is_su { arguments } else { options }).iter().position(|word| is_option(word, 'c')) {
            let run = |shell: &mut Self, script| {
                shell.state.pass(arguments.get(at + 3..).filter(|_| !is_su));
                shell.run(script)
            };
            return self
                .in_new_shell(|shell| arguments.get(at + 1).map(|script| run(shell, script)).unwrap_or_default());
        }
        if !is_su && !operands.is_empty() && !options.iter().any(|word| is_option(word, 's') || word.str() == "-") {
            self.other(operands, input);
            return Exit::default();
        }
        match input {
            Content::Text(script) => self.in_new_shell(|shell| {
                shell.state.pass(Some(operands));
                shell.run(script)
            }),
            Content::Installer(distribution) => {
                self.install(*distribution, words[0].place(), operands);
                Exit::default()
            }
            Content::Unknown(_) => {
                self.unseen_script(&words[0], operands);
                Exit::default()
            }
        }
    }

    /// A machine's name, then what is run there. `ssh` hands its words to a shell as one text.
    fn remotely(&mut self, words: &[Value<'t>], is_one_text: bool, input: &Content<'t>) -> Exit<'t> {
        let Some((login, command)) = words.split_first() else { return Exit::default() };
        let name = text::part(login, login.str().rsplit('@').next().unwrap_or(login.str()));
        let command = operands(command, SSH_OPTIONS);
        self.on(name, |shell| match (command, input) {
            ([], Content::Text(script)) => shell.run(script),
            (_, Content::Unknown(_)) if is_one_text => shell.run(&text::joined(command, " ")),
            ([only], _) => {
                let words = shell.split(only);
                shell.execute(&words, input)
            }
            _ => shell.execute(command, input),
        })
    }

    /// Follows something on another machine, which has none of this one's variables.
    pub fn on<T>(&mut self, name: Value<'t>, follow: impl FnOnce(&mut Self) -> T) -> T {
        let key = name.str().to_string();
        let machine = self.remote.remove(&key).unwrap_or_else(|| Machine::named(name));
        let outer = std::mem::replace(&mut self.state, State::on(machine));
        let result = self.in_new_shell(follow);
        self.remote.insert(key, std::mem::replace(&mut self.state, outer).machine);
        result
    }

    fn copy(&mut self, paths: &[&str]) {
        let [.., from, to] = paths else { return };
        let content = self.read(from);
        let is_folder = to.ends_with('/') || to.ends_with("/k3s") || to.ends_with("/rke2");
        let to = if is_folder { [to.trim_end_matches('/'), "/", file_name(from)].concat() } else { to.to_string() };
        self.write(&to, content, false);
    }

    fn download(&mut self, arguments: &[Value<'t>]) -> Content<'t> {
        let mut contents = arguments.iter().map(|word| Content::of_url(word.str()));
        let content = contents.find(|content| !matches!(content, Content::Unknown(_))).unwrap_or_default();
        let is_output = |word: &str| {
            word == "--output" || (word.starts_with('-') && !word.starts_with("--") && word.ends_with(['o', 'O']))
        };
        if let Some([_, path]) = arguments.windows(2).find(|pair| is_output(pair[0].str())) {
            self.write(path.str(), content.clone(), false);
        }
        content
    }

    /// A script that is in sight, or a program that is not.
    fn other(&mut self, words: &[Value<'t>], input: &Content<'t>) {
        let (path, arguments) = (words[0].str(), &words[1..]);
        if !path.ends_with(".sh") && !matches!(self.written(path), Some(Content::Installer(_))) {
            return self.tool(words, input);
        }
        match self.read(path) {
            Content::Installer(distribution) => self.install(distribution, words[0].place(), arguments),
            Content::Unknown(_) => self.unseen_script(&words[0], arguments),
            Content::Text(_) => self.in_new_shell(|shell| {
                shell.state.pass(Some(arguments));
                shell.include(path);
            }),
        }
    }
}

/// What follows the options, of which those listed take a value.
fn operands<'w, 't>(mut words: &'w [Value<'t>], with_value: &[&str]) -> &'w [Value<'t>] {
    while let Some(option) = words.first().map(Value::str).filter(|word| word.starts_with('-')) {
        words = words.get(if with_value.contains(&option) { 2 } else { 1 }..).unwrap_or(&[]);
    }
    words
}

/// A variable that only the caller's environment sets names a program, as `$KUBECTL` does.
fn may_name_a_function(word: &Value<'_>) -> bool {
    let is_of_environment = |cause: &Cause| matches!(cause, Cause::Undefined(name) if is_name(name));
    !word.str().contains('/') && word.why_unknown().is_some_and(|unknown| !is_of_environment(&unknown.cause))
}

fn is_privileged(words: &[Value<'_>]) -> bool {
    let program = words.iter().map(Value::str).find(|word| !word.starts_with('-') && !word.contains('='));
    program.is_some_and(|program| PRIVILEGED.contains(&file_name(program)))
}
