//! The language of text that was pasted or piped, and so has no name of its own.

use super::folders::file_name;
use super::kind::{is_bicep, is_terraform};
use crate::limits;

/// What findings call standard input.
pub const STANDARD_INPUT_NAME: &str = "<stdin>";

const SCRIPT: &str = "install.sh";
const VARIABLES: &str = "terraform.tfvars";
const VAGRANTFILE: &str = "Vagrantfile";
/// Inventories and command lines are read under this name too.
const YAML: &str = "cluster.yaml";
const BICEP_OPENERS: [&str; 5] = ["param", "var", "resource", "module", "targetScope"];

/// The usual name of a file with this text. `None` for what is read under any name: YAML, an inventory, commands.
pub fn usual_name(text: &str) -> Option<&'static str> {
    let start = &text[..text.floor_char_boundary(limits::START_BYTES)];
    let first = first_statement(start)?;
    if is_data(first) || start.contains("```") {
        return None;
    }
    let words: Vec<&str> = first.split_whitespace().collect();
    match words[..] {
        [opener, name, ..] if BICEP_OPENERS.contains(&opener) && !name.starts_with('"') && words.len() > 2 => {
            Some("main.bicep")
        }
        [decorator, ..] if decorator.starts_with('@') && decorator.contains('(') => Some("main.bicep"),
        [block, label, ..] if is_identifier(block) && label.starts_with(['"', '{']) && opens_block(first) => {
            Some("main.tf")
        }
        [name, "=", _, ..] if is_identifier(name) && !start.contains("Vagrant.configure") => Some(VARIABLES),
        _ if start.contains("Vagrant.configure") => Some(VAGRANTFILE),
        _ => uses_own_variable(start).then_some(SCRIPT),
    }
}

/// The file name under which to read text that was pasted over the file at `path`, if its own will not do.
pub fn name_after_paste(path: &str, text: &str) -> Option<&'static str> {
    let name = file_name(path);
    let extension = |name: &'_ str| name.rsplit('.').next().map(String::from);
    match usual_name(text) {
        Some(VARIABLES) if is_terraform(name) => None,
        Some(usual) => (extension(usual) != extension(name)).then_some(usual),
        None => {
            let first = first_statement(text)?;
            let is_never_commands = is_terraform(name) || is_bicep(name) || name == VAGRANTFILE;
            (is_never_commands || (name.ends_with(".sh") && is_data(first))).then_some(YAML)
        }
    }
}

/// The first line that is no comment in any of the languages.
fn first_statement(text: &str) -> Option<&str> {
    let mut is_in_comment = false;
    text.lines().map(str::trim).find(|line| {
        let is_comment = is_in_comment || line.starts_with("/*");
        is_in_comment = is_comment && !line.contains("*/");
        !is_comment && !line.is_empty() && !line.starts_with('#') && !line.starts_with("//")
    })
}

/// How YAML, JSON and INI start.
fn is_data(line: &str) -> bool {
    let is_key = line.split_whitespace().next().is_some_and(|word| word.ends_with(':'));
    is_key || line.starts_with(['{', '[', '-', '%', '"', '\''])
}

/// Nothing but quoted labels stands between the first word and a brace.
fn opens_block(line: &str) -> bool {
    line.split_once('{').is_some_and(|(head, _)| head.split_whitespace().skip(1).all(|label| label.starts_with('"')))
}

fn is_identifier(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Only a shell can follow such text. Plain commands need none.
fn uses_own_variable(text: &str) -> bool {
    let assigned = text.lines().filter_map(|line| Some(line.trim_start_matches("export ").split_once('=')?.0));
    let mut names = assigned.filter(|name| is_identifier(name));
    names.any(|name| text.contains(&format!("${name}")) || text.contains(&format!("${{{name}")))
}
