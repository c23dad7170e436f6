//! Which format a document that does not parse was meant to be, going by the keys that can still be made out.

use super::doc::Doc;
use netvet_base::finding::Component;
use netvet_base::limits;
use netvet_base::net::grammar;
use netvet_base::source::stray;
use netvet_base::source::yaml::{self, Parser};
use netvet_deploy::talos;
use std::fmt::Write;

/// A key, with the first word of its value.
#[derive(Clone, Copy)]
struct Key<'t> {
    /// Its column, or in JSON the number of brackets around it.
    depth: usize,
    name: &'t str,
    value: &'t str,
    /// It is the first of an item of a list, or of a JSON object.
    opens_item: bool,
}

/// If a broken document, or an item of it, is of a format that netvet reads: who would refuse it.
pub fn reader_of(document: &str, path: &str) -> Option<Option<Component>> {
    let is_json = document.trim_start().starts_with(['{', '[']) && !document.trim_start().starts_with("{{");
    let mut keys = if is_json { keys_of_json(document) } else { Vec::new() };
    if keys.is_empty() {
        keys = keys_of_lines(document);
        outdent_type(&mut keys);
    }
    let is_list = keys.first()?.opens_item;
    let items = match children(&keys).find(|entry| entry[0].name == "items") {
        Some(entry) => &entry[1..],
        None if is_list => &keys[..],
        None => &[],
    };
    let starts_item = |key: &Key<'_>| key.opens_item && key.depth <= items[0].depth;
    let mut objects = std::iter::once(&keys[..]).chain(items.chunk_by(|_, next| !starts_item(next)));
    objects.find_map(|object| reader_of_object(object, path))
}

/// Nothing can stand under a key that has a value, so a `kind` or `apiVersion` that does was meant to be beside it.
fn outdent_type(keys: &mut [Key<'_>]) {
    for at in 1..keys.len() {
        let (above, key) = (keys[at - 1], &mut keys[at]);
        if is_type(key) && !key.opens_item && above.value.starts_with(char::is_alphanumeric) {
            key.depth = key.depth.min(above.depth);
        }
    }
}

fn is_type(key: &Key<'_>) -> bool {
    matches!(key.name, "kind" | "apiVersion")
}

/// Whether a broken document is a ConfigMap of addresses, from which a tool may fill in other documents.
pub fn is_config_map_of_addresses(document: &str) -> bool {
    let keys = keys_of_lines(document);
    let is_address = |key: &Key<'_>| key.value.split(['/', '-', ',']).next().and_then(grammar::lenient).is_some();
    let is_variable = |key: &Key<'_>| !key.name.contains(char::is_lowercase);
    keys.iter().any(|key| (key.name, key.value) == ("kind", "ConfigMap"))
        && keys.iter().any(|key| is_variable(key) && is_address(key))
}

/// Whether a broken document is only a Deployment, a Job or the like, with nothing in it that netvet would read.
pub fn is_plain_workload(document: &str) -> bool {
    const KINDS: [&str; 7] = ["CronJob", "DaemonSet", "Deployment", "Job", "Pod", "ReplicaSet", "StatefulSet"];
    const SIGNS: [&str; 8] = [
        "cidr",
        "dnsconfig",
        "dnspolicy: none",
        "hostaliases",
        "kube-apiserver",
        "kube-controller",
        "kube-proxy",
        "kube-vip",
    ];
    let (keys, text) = (keys_of_lines(document), document.to_ascii_lowercase());
    let mut kinds = keys.iter().filter(|key| key.depth == 0 && key.name == "kind").peekable();
    kinds.peek().is_some()
        && kinds.all(|key| KINDS.contains(&key.value))
        && !SIGNS.iter().any(|sign| text.contains(sign))
}

fn reader_of_object(keys: &[Key<'_>], path: &str) -> Option<Option<Component>> {
    let outline = outline(keys);
    let (trees, _) = yaml::read_all(Parser::new(&outline, 0..outline.len(), true));
    let doc = Doc::new(trees.first()?.root(), path);
    let doc = Doc { kind: doc.kind.strip_suffix("List").filter(|kind| !kind.is_empty()).unwrap_or(doc.kind), ..doc };
    doc.format().map(|_| refuser(&doc))
}

/// Who reads documents of this type with Kubernetes' own YAML reader, or its next version.
pub fn refuser(doc: &Doc<'_>) -> Option<Component> {
    match doc.group {
        _ if talos::is_about_addresses(doc.root) => Some(Component::Talos),
        _ if doc.kind.is_empty() || doc.version == "v1alpha1" && doc.group.is_empty() => None,
        "kubeadm.k8s.io" => Some(Component::Kubeadm),
        "kubelet.config.k8s.io" => Some(Component::Kubelet),
        "kubeproxy.config.k8s.io" => Some(Component::KubeProxy),
        "kops.k8s.io" => Some(Component::Kops),
        "kind.x-k8s.io" => Some(Component::Kind),
        "" | "apps" | "batch" | "networking.k8s.io" | "networking.x-k8s.io" | "discovery.k8s.io" => {
            Some(Component::ApiServer)
        }
        _ => None,
    }
}

/// The two outermost levels, as YAML that parses.
fn outline(keys: &[Key<'_>]) -> String {
    let mut text = String::new();
    let mut write = |margin: &str, key: &Key<'_>, has_children: bool| {
        let value = if has_children { String::new() } else { format!("'{}'", key.value.replace('\'', "")) };
        writeln!(text, "{margin}{}: {value}", key.name).expect("a String takes any text");
    };
    for entry in children(keys) {
        let has_children = entry.len() > 1 && entry[0].value.is_empty();
        write("", &entry[0], has_children);
        if has_children {
            for inner in children(&entry[1..]) {
                write(" ", &inner[0], false);
            }
        }
    }
    text
}

/// Each outermost key, followed by those under it.
fn children<'k, 't>(keys: &'k [Key<'t>]) -> impl Iterator<Item = &'k [Key<'t>]> {
    keys.chunk_by(|_, next| next.depth > keys[0].depth)
}

fn keys_of_lines(document: &str) -> Vec<Key<'_>> {
    let mut all = document.lines().filter_map(key_of_line);
    let mut keys: Vec<Key<'_>> = all.by_ref().take(limits::OUTLINED_KEYS).collect();
    // Where keys are sorted, the kind comes behind the data.
    keys.extend(all.filter(|key| key.depth == 0 && is_type(key)).take(2));
    keys
}

fn key_of_line(line: &str) -> Option<Key<'_>> {
    let is_blank = |c: char| c.is_whitespace() || stray::is_stray(c);
    let is_wrapping = |c: char| is_blank(c) || "\"',".contains(c);
    let content = line.trim_start_matches(|c: char| is_blank(c) || c == '-');
    let margin = &line[..line.len() - content.len()];
    let (name, rest) = content.split_once(':')?;
    let value = rest.split(is_blank).find(|word| !word.is_empty()).filter(|word| !word.starts_with('#'));
    let (name, value) = (name.trim_matches(is_wrapping), value.unwrap_or("").trim_matches(is_wrapping));
    is_name(name).then(|| Key { depth: margin.chars().count(), name, value, opens_item: margin.contains('-') })
}

fn keys_of_json(document: &str) -> Vec<Key<'_>> {
    let (mut keys, mut depth, mut opens_item, mut rest) = (Vec::new(), 0_usize, false, document);
    while keys.len() < limits::OUTLINED_KEYS
        && let Some(at) = rest.find(['"', '{', '}'])
    {
        if let Some((name, after)) = string(&rest[at..]) {
            rest = after;
            if let Some(value) = after.trim_start().strip_prefix(':').filter(|_| is_name(name)) {
                let value = string(value.trim_start()).map_or("", |(value, _)| value);
                keys.push(Key { depth, name, value, opens_item: std::mem::take(&mut opens_item) });
            }
        } else {
            opens_item = rest[at..].starts_with('{');
            depth = if opens_item { depth + 1 } else { depth.saturating_sub(1) };
            rest = &rest[at + 1..];
        }
    }
    keys
}

/// The JSON string that starts the text, and what follows it. One that is never closed ends with its line.
fn string(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('"')?;
    let mut is_escaped = false;
    let end = inner.find(|c| {
        let is_end = c == '\n' || (c == '"' && !is_escaped);
        is_escaped = c == '\\' && !is_escaped;
        is_end
    });
    Some(end.map_or((inner, ""), |end| (inner[..end].trim_end(), &inner[end + 1..])))
}

fn is_name(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
