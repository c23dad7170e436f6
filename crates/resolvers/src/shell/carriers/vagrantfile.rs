//! A Vagrantfile's machines, and the scripts that provision them.

use super::ruby::{self, Ruby};
use crate::machine::{self, Listed};
use crate::shell::{Shell, state};
use crate::text;
use netvet_base::source::{Cause, Value, folder_of, range_of};
use netvet_deploy::Repository;
use std::collections::HashMap;
use std::net::IpAddr;

const SIGNS_OF_A_CLUSTER: [&str; 5] = ["k8s", "k3s", "rke2", "kube", "k0s"];

pub fn follow<'t>(shell: &mut Shell<'_, 't>, source: &Value<'t>) {
    let mut ruby = Ruby { source: source.clone(), variables: counters(source) };
    let (mut machines, mut in_tables) = (Vec::<Listed<'t>>::new(), Vec::new());
    for (statement, here_document) in statements(source.str()) {
        let arguments = ruby::arguments(statement);
        if !shell.spend(arguments.len() * (1 + statement.len() / 256)) {
            return;
        }
        let addresses: Vec<Value<'t>> =
            arguments.iter().filter(|(key, _)| is_address_key(key)).map(|(_, code)| ruby.value(code, shell)).collect();
        if let Some((_, name)) = statement.split_once(".vm.define") {
            machines.push(Listed { name: label(&ruby, name, shell), addresses: Vec::new() });
        } else if statement.contains(".vm.network") {
            if machines.is_empty() {
                machines.push(Listed {
                    name: Value::computed("default", text::part(source, statement).place()),
                    addresses: Vec::new(),
                });
            }
            if let Some(machine) = machines.last_mut()
                && !statement.contains("forwarded_port")
            {
                machine.addresses.extend(addresses);
            }
        } else if statement.contains(".vm.provision") || matches!(arguments[..], [("path" | "inline", _), ..]) {
            let name = machines.last().map(|machine| machine.name.clone()).unwrap_or_default();
            shell.on(name, |shell| provision(&ruby, &arguments, here_document, shell));
        } else {
            in_tables.extend(addresses.into_iter().filter(|_| statement.contains(['{', ','])));
            assign(&mut ruby, statement, here_document, shell);
        }
    }
    let is_address = |address: &Value<'t>| address.str().parse::<IpAddr>().is_ok();
    let are_distinct = machines.iter().any(|machine| machine.addresses.iter().any(is_address));
    if !are_distinct {
        let listed = |(index, address): (usize, Value<'t>)| Listed {
            name: Value::computed(&format!("machine {}", index + 1), address.place()),
            addresses: vec![address],
        };
        // Those whose addresses a loop works out stay, so that the report can say so.
        machines.retain(|machine| machine.addresses.iter().any(Value::is_unknown) && !in_tables.iter().any(is_address));
        machines.extend(in_tables.into_iter().filter(is_address).enumerate().map(listed));
    }
    let lower = [shell.repository.path(shell.file), source.str()].concat().to_ascii_lowercase();
    let is_cluster = shell.remote.values().any(|machine| machine.is_node)
        || ["master", "control"].iter().chain(&SIGNS_OF_A_CLUSTER).any(|sign| lower.contains(sign));
    if is_cluster && let Some(item) = machine::machines(machines, are_distinct) {
        shell.outcome.add(item);
    }
}

/// The `extra_vars` that the Vagrantfile above a playbook gives to Ansible. One with two values is unknown.
/// Where Vagrant lists the hosts itself, an inventory that `has_hosts` is for another run.
pub fn extra_variables<'t>(repository: &Repository<'t>, playbook: usize, has_hosts: bool) -> Value<'t> {
    let mut folders =
        std::iter::successors(Some(repository.folder(playbook)), |folder| folder.strip_suffix('/').map(folder_of));
    let Some(file) = folders.find_map(|folder| repository.find(&format!("{folder}Vagrantfile"))) else {
        return Value::default();
    };
    let (source, mut shell) = (repository.text(file), Shell::new(repository, file));
    if has_hosts && source.str().contains(".groups") && !source.str().contains("inventory_path") {
        return Value::default();
    }
    let (mut ruby, mut variables) = (Ruby { source: source.clone(), variables: counters(&source) }, Value::default());
    for (statement, here_document) in statements(source.str()) {
        if !statement.split('=').next().unwrap_or("").to_ascii_lowercase().contains("extra_vars") {
            assign(&mut ruby, statement, here_document, &mut shell);
            continue;
        }
        for (name, code) in ruby::arguments(statement).into_iter().skip(1) {
            let (earlier, value) = (variables.key(name), ruby.value(code, &mut shell));
            variables.set(&[name], if earlier.is_set() { state::either(name, &earlier, &value) } else { value });
        }
    }
    variables
}

/// What a loop may change (`count += 1`) is unknown, above that line too.
fn counters<'t>(source: &Value<'t>) -> HashMap<String, Value<'t>> {
    let changed = source.str().lines().filter_map(|line| line.split_once("+=").or(line.split_once("-=")));
    let unknown = |name: &str| {
        (name.into(), Value::opaque(Cause::NotModelled, &format!("#{{{name}}}"), text::part(source, name).place()))
    };
    changed.map(|(name, _)| unknown(name.trim())).collect()
}

fn is_address_key(key: &str) -> bool {
    matches!(key, "ip" | "eth1" | "ip_address" | "ipaddr")
}

/// A machine's name, or else the code that stands for it.
fn label<'t>(ruby: &Ruby<'t>, code: &str, shell: &mut Shell<'_, 't>) -> Value<'t> {
    let code =
        code.split([',', '|']).next().unwrap_or(code).trim_end_matches(" do ").trim_matches([' ', '(', ')', '{']);
    let name = ruby.value(code, shell);
    if name.is_unknown() { text::part(&ruby.source, code.trim_matches([':', '"'])) } else { name }
}

fn assign<'t>(ruby: &mut Ruby<'t>, statement: &str, here_document: Option<&str>, shell: &mut Shell<'_, 't>) {
    let Some((name, code)) = statement.split_once('=') else { return };
    let name = name.trim();
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(&byte)) {
        // The environment may override a default, as it may in a script.
        let code =
            code.split_once("||").filter(|(first, _)| first.contains("ENV[")).map_or(code, |(_, default)| default);
        let value = match here_document {
            Some(body) => ruby.interpolated(body, shell, 0),
            None => ruby.value(code, shell),
        };
        let either =
            ruby.variables.get(name).map_or_else(|| value.clone(), |earlier| state::either(name, earlier, &value));
        ruby.variables.insert(name.into(), either);
    }
}

fn provision<'t>(ruby: &Ruby<'t>, arguments: &[(&str, &str)], here_document: Option<&str>, shell: &mut Shell<'_, 't>) {
    let code = |wanted: &str| arguments.iter().find(|(key, _)| *key == wanted).map(|(_, code)| *code);
    for (name, code) in arguments.iter().filter(|(key, _)| code("env").is_some() && !key.contains(char::is_lowercase)) {
        let value = ruby.value(code, shell);
        shell.state.set(name, value);
    }
    shell.state.arguments =
        code("args").map(|code| match code.strip_prefix('[').and_then(|list| list.rsplit_once(']')) {
            Some((items, _)) => items.split(',').map(|item| ruby.value(item, shell)).collect(),
            None => {
                let text = ruby.value(code, shell);
                shell.split(&text).into()
            }
        });
    if let Some(path) = code("path") {
        let path = ruby.value(path, shell);
        shell.include(path.str());
    } else if let Some(inline) = code("inline") {
        let script = match here_document {
            Some(body) => ruby.interpolated(body, shell, 0),
            None => ruby.value(inline, shell),
        };
        shell.run(&script);
    }
}

/// Each statement, with the here-document that follows it. One goes on after a comma or an open bracket.
fn statements(text: &str) -> Vec<(&str, Option<&str>)> {
    let (mut statements, mut start) = (Vec::new(), None);
    let mut lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty()).peekable();
    while let Some(line) = lines.next() {
        let (code, span) = (line.trim(), range_of(text, line));
        if code.starts_with('#') {
            continue;
        }
        let first = *start.get_or_insert(span.start);
        if code.ends_with([',', '{', '[', '(', '\\'])
            || lines.peek().is_some_and(|next| next.trim_start().starts_with(['}', ']']))
        {
            continue;
        }
        let opened = code.split_once("<<").map(|(_, rest)| rest.trim_start_matches(['-', '~', '\'', '"']));
        let closer = opened
            .and_then(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next())
            .filter(|word| !word.is_empty());
        let closing = closer.and_then(|closer| lines.find(|line| line.trim() == closer));
        statements
            .push((&text[first..span.end], closing.map(|closing| &text[span.end..range_of(text, closing).start])));
        start = None;
    }
    statements
}
