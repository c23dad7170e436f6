//! Task's `Taskfile.yml`. Each task is a branch, since nobody knows which are run.

use super::environment;
use crate::machine::Content;
use crate::shell::Shell;
use crate::text;
use netvet_base::source::{Cause, Splice, Type, Value, range_of};
use std::collections::BTreeMap;

type Variables<'t> = BTreeMap<String, Value<'t>>;

pub fn follow(shell: &mut Shell<'_, '_>, file: usize) {
    let Some(document) = shell.repository.documents(file).first() else { return };
    let mut variables = Variables::new();
    define(shell, &document.value, &mut variables);
    let tasks = document.value.key("tasks").entries();
    shell.branch(tasks.len(), |shell, index| {
        let (task, mut variables) = (&tasks[index].1, variables.clone());
        shell.spend(variables.len());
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

/// Adds the variables and the environment of a task, or of the whole file.
fn define<'t>(shell: &mut Shell<'_, 't>, owner: &Value<'t>, variables: &mut Variables<'t>) {
    for path in owner.key("dotenv").items() {
        match shell.read(filled(&path, variables).str()) {
            Content::Text(text) => environment::load(shell, &text),
            _ => shell.state.has_unseen_variables = true,
        }
        variables.extend(shell.state.variables.iter().map(|(name, value)| (name.clone(), value.clone())));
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

/// Fills in `{{.NAME}}` and `{{.NAME | default "text"}}`. Any other tag is unknown.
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
            [name, "|", "default", default] | ["default", default, name] if default.starts_with('"') => {
                (name, Some(default))
            }
            _ => ("", None),
        };
        let name = name.strip_prefix('.').unwrap_or("");
        let value = variables.get(name).map(|value| value.clone().used_at(place.clone()));
        let default = default.map(|default| text::unquoted(&text::part(&template, default)));
        splice
            .push(&value.or(default).unwrap_or_else(|| Value::placeholder(Cause::Undefined(name.into()), name, place)));
        rest = after;
    }
    splice.push_part(&template, range_of(template.str(), rest));
    splice.into_string()
}
