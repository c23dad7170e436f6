//! Task's `Taskfile.yml`. Each task is a branch, since nobody knows which are run.

use super::environment;
use crate::machine::Content;
use crate::shell::Shell;
use crate::text;
use netvet_base::paths::{self, folders_above};
use netvet_base::source::{Cause, Splice, Type, Value, range_of};
use netvet_deploy::Repository;
use std::collections::BTreeMap;

/// Comments and a `---` may stand before `version`.
const HEAD_LINES: usize = 6;

type Variables<'t> = BTreeMap<String, Value<'t>>;

pub fn follow(shell: &mut Shell<'_, '_>, file: usize) {
    let Some(document) = shell.repository.documents(file).first() else { return };
    let mut variables = Variables::new();
    if let Some((root, inclusion)) = includer(shell.repository, file) {
        define(shell, &root, &mut variables);
        define(shell, &inclusion, &mut variables);
    }
    define(shell, &document.value, &mut variables);
    let tasks = document.value.key("tasks").entries();
    let mut calls: BTreeMap<String, Vec<[Value<'_>; 2]>> = BTreeMap::new();
    for (_, caller) in &tasks {
        let steps = [caller.key("deps").items(), caller.key("cmds").items()].concat();
        for call in steps.into_iter().filter(|step| step.key("vars").is_set()) {
            calls.entry(call.str_at("task").into()).or_default().push([caller.clone(), call]);
        }
    }
    shell.branch(tasks.len(), |shell, index| {
        let (task, mut variables) = (&tasks[index].1, variables.clone());
        shell.spend(variables.len());
        if let Some([only_call]) = calls.get(&*tasks[index].0).map(Vec::as_slice) {
            for owner in only_call {
                define(shell, owner, &mut variables);
            }
        }
        define(shell, task, &mut variables);
        let commands = if task.type_of() == Type::Map {
            [task.key("cmds").each(), task.key("cmd").each()].concat()
        } else {
            task.each()
        };
        for command in commands {
            let script = if command.type_of() == Type::Map { command.key("cmd") } else { command };
            if script.is_set() {
                shell.in_new_shell(|shell| shell.run(&filled(&script, &variables)));
            }
        }
        Default::default()
    });
}

/// Task takes a file of any name that another includes.
pub fn is_one(text: &str) -> bool {
    let is_version =
        |line: &str| line.strip_prefix("version:").is_some_and(|rest| rest.trim_matches([' ', '"', '\'']) == "3");
    text.lines().take(HEAD_LINES).any(is_version) && text.contains("\ntasks:")
}

/// The nearest Taskfile above that includes this one, and the entry that does.
fn includer<'t>(repository: &Repository<'t>, file: usize) -> Option<(Value<'t>, Value<'t>)> {
    let path = repository.path(file);
    folders_above(path).find_map(|folder| {
        let root =
            ["Taskfile.yml", "Taskfile.yaml"].iter().find_map(|name| repository.find(&format!("{folder}{name}")))?;
        let root = &repository.documents(root).first()?.value;
        let names_it = |inclusion: &Value<'t>| {
            let named = if inclusion.type_of() == Type::Map { inclusion.str_at("taskfile") } else { inclusion.str() };
            paths::join(folder, named) == path || paths::join_folder(folder, named) == repository.folder(file)
        };
        let inclusion = root.key("includes").entries().into_iter().map(|(_, inclusion)| inclusion).find(names_it)?;
        Some((root.clone(), inclusion))
    })
}

/// Adds the variables and the environment of a task, or of the whole file.
fn define<'t>(shell: &mut Shell<'_, 't>, owner: &Value<'t>, variables: &mut Variables<'t>) {
    for path in owner.key("dotenv").items() {
        // Task passes over one that is not there, so defaults hold.
        if let Content::Text(text) = shell.read(filled(&path, variables).str()) {
            environment::load(shell, &text);
        }
        variables.extend(shell.state.variables.iter().map(|(name, value)| (name.to_string(), value.clone())));
    }
    for section in ["vars", "env"] {
        for (name, value) in owner.key(section).entries() {
            let is_text = !matches!(value.type_of(), Type::Map | Type::List | Type::Null);
            let value = if is_text {
                filled(&value, variables)
            } else {
                Value::placeholder(Cause::RunTime, &name, value.place())
            };
            if section == "env" {
                shell.state.set(&name, value.clone());
            }
            variables.insert(name.to_string(), value);
        }
    }
}

/// Fills in `{{.NAME}}` and `{{.NAME | default "text"}}`. Any other tag is unknown, and so is all of a block.
fn filled<'t>(template: &Value<'t>, variables: &Variables<'t>) -> Value<'t> {
    let template = template.before_defaults();
    let (mut splice, mut rest) = (Splice::default(), template.str());
    while let Some((before, more)) = rest.split_once("{{")
        && let Some((tag, after)) = more.split_once("}}")
        && splice.as_str().len() <= netvet_base::limits::FILLED_BYTES
    {
        splice.push_part(&template, range_of(template.str(), before));
        let place = text::part(&template, tag).place();
        let (name, default) = match tag.split_whitespace().collect::<Vec<_>>()[..] {
            [name] => (name, None),
            [name, "|", "quote" | "shellQuote" | "q"] => (name, None),
            [name, "|", "default", default] | ["default", default, name] if default.starts_with('"') => {
                (name, Some(default))
            }
            _ => ("", None),
        };
        let name = name.strip_prefix('.').unwrap_or("");
        let value = variables.get(name).map(|value| value.clone().used_at(place.clone()));
        let default = default.map(|default| text::unquoted(&text::part(&template, default)));
        let cause = if name.is_empty() { Cause::NotModelled } else { Cause::Undefined(name.into()) };
        let value = value.or(default).unwrap_or_else(|| Value::placeholder(cause, name, place));
        // Quotes would keep these from parting words.
        let needs_quotes = tag.contains('|') && !tag.contains("default") && value.str().contains([' ', '\'', '"']);
        splice.push(&if needs_quotes { Value::placeholder(Cause::NotModelled, name, value.place()) } else { value });
        rest = if opens_block(tag) { behind_block(after) } else { after };
    }
    splice.push_part(&template, range_of(template.str(), rest));
    splice.into_string()
}

fn keyword(tag: &str) -> &str {
    tag.trim_matches(['-', ' ']).split([' ', '(']).next().unwrap_or("")
}

fn opens_block(tag: &str) -> bool {
    matches!(keyword(tag), "if" | "range" | "with")
}

/// What follows the `{{end}}` of the block that `text` is in.
fn behind_block(mut text: &str) -> &str {
    let mut depth = 1;
    while depth > 0
        && let Some((tag, after)) = text.split_once("{{").and_then(|(_, more)| more.split_once("}}"))
    {
        depth += i32::from(opens_block(tag)) - i32::from(keyword(tag) == "end");
        text = after;
    }
    text
}
