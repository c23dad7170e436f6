//! A CI service's pipeline. The services differ little in what they call a step's commands, variables and folder.

use crate::shell::Shell;
use crate::shell::invocations::FOLDER;
use netvet_base::paths::{self, Language};
use netvet_base::source::{Cause, Splice, Type, Value, range_of};

const VARIABLES: [&str; 3] = ["env", "environment", "variables"];
const FOLDERS: [&str; 5] =
    ["defaults.run.working-directory", "working-directory", "workingDirectory", "working_directory", "dir"];
/// In the order in which they run.
const COMMANDS: [&str; 7] = ["before_script", "run", "script", "bash", "inlineScript", "command", "commands"];

pub fn follow(shell: &mut Shell<'_, '_>, file: usize) {
    let (repository, path) = (shell.repository, shell.repository.path(file));
    if paths::is_yaml(path) && repository.classification(file).language == Language::Yaml {
        // An object's commands run in its container, among other files.
        for document in repository.documents(file).iter().filter(|document| !document.value.key("kind").is_set()) {
            walk(shell, &document.value);
        }
    }
}

/// What a part of the pipeline sets holds for all that is inside it.
fn walk<'t>(shell: &mut Shell<'_, 't>, part: &Value<'t>) {
    if !matches!(part.type_of(), Type::Map | Type::List) {
        return;
    }
    shell.deeper(|shell| {
        shell.apart(|shell| {
            for (name, value) in VARIABLES.iter().flat_map(|key| part.key(key).entries()) {
                let value = filled(shell, &value);
                shell.state.set(&name, value);
            }
            if let Some(folder) = FOLDERS.iter().map(|path| part.get(path)).rfind(|folder| !folder.str().is_empty()) {
                let folder = filled(shell, &folder);
                shell.state.set(FOLDER, folder);
            }
            for script in COMMANDS.iter().flat_map(|key| part.key(key).each()).filter(|it| !it.str().is_empty()) {
                let script = filled(shell, &script);
                shell.run(&script);
            }
            let inner = part.items().into_iter().chain(part.entries().into_iter().map(|(_, inner)| inner));
            inner.for_each(|inner| walk(shell, &inner));
        });
        Default::default()
    });
}

/// Fills in `${{ env.NAME }}`. Any other expression is unknown.
fn filled<'t>(shell: &mut Shell<'_, 't>, template: &Value<'t>) -> Value<'t> {
    if !template.str().contains("${{") {
        return template.clone();
    }
    let (mut splice, mut rest) = (Splice::default(), template.str());
    while let Some((before, more)) = rest.split_once("${{")
        && let Some((expression, after)) = more.split_once("}}")
        && shell.spend(1 + splice.as_str().len() / 256)
    {
        splice.push_part(template, range_of(template.str(), before));
        let name = expression.trim();
        let value = name.strip_prefix("env.").map(|name| shell.state.get(name)).filter(Value::is_set);
        splice.push(&value.unwrap_or_else(|| Value::placeholder(Cause::RunTime, name, template.place())));
        rest = after;
    }
    splice.push_part(template, range_of(template.str(), rest));
    splice.into_string()
}
