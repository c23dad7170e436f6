//! Tells an inventory from other text, and parses it.

use super::Role;
use memchr::memmem;
use netvet_base::paths;
use netvet_base::source::yaml::{self, Parser, SyntaxError};
use netvet_base::source::{Field, Tree, Type, ini, paste};

/// A Kubernetes object says what it is this early.
const HEAD_BYTES: usize = 4096;

/// Whether a file lists hosts, going by its name or by how its text starts.
pub fn is_inventory(path: &str, start: &str) -> bool {
    let lists_hosts = || {
        let (trees, _) = parse(start, Role::Hosts, false);
        is_ini(start) || trees.first().is_some_and(|tree| has_groups(tree.root()))
    };
    paths::is_surely_an_inventory(path) || (may_be_inventory(start) && lists_hosts())
}

/// A glance at the text, which spares most files a second parse.
pub fn may_be_inventory(text: &str) -> bool {
    let has = |bytes: &[u8], word: &str| memmem::find(bytes, word.as_bytes()).is_some();
    let bytes = text.as_bytes();
    let mut head = text[..text.floor_char_boundary(HEAD_BYTES)].lines();
    let is_object = head.any(|line| line.starts_with("apiVersion:") || line.contains("\"apiVersion\":"));
    !is_object && (has(bytes, "hosts") || has(bytes, "children") || is_ini(text))
}

fn is_ini(text: &str) -> bool {
    let is_heading = |line: &str| {
        let name = line.trim_start_matches(' ').strip_prefix('[').and_then(|rest| rest.split(']').next());
        name.is_some_and(|name| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.trim_end().chars().all(|c| c.is_ascii_alphanumeric() || "_-.:".contains(c))
        })
    };
    let is_yaml = |line: &str| line.contains(": ") || line.trim_end().ends_with(':') || line.starts_with('{');
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
    // Hosts may come before any heading.
    let is_of_ini = |line: &str| is_heading(line) || (line.contains(" ansible_host=") && !line.contains(": "));
    lines.find(|line| is_of_ini(line) || (is_yaml(line) && !line.contains('='))).is_some_and(is_of_ini)
}

pub fn has_groups(root: Field<'_>) -> bool {
    let is_group = |group: Field<'_>| ["hosts", "children"].iter().any(|key| group.key(key).type_of() == Type::Map);
    root.entries().into_iter().any(|(_, group)| is_group(group))
}

pub fn parse<'t>(text: &'t str, role: Role<'_>, literal: bool) -> (Vec<Tree<'t>>, Option<SyntaxError>) {
    let Some(region) = paste::regions(text).into_iter().find(|region| !region.is_surrounding) else {
        return (Vec::new(), None);
    };
    if role != Role::Hosts || !is_ini(&text[region.span.clone()]) {
        return yaml::read_all(Parser::new(text, region.span, literal));
    }
    match ini::parse(text, region.span) {
        Ok(tree) => (vec![tree], None),
        Err(error) => (Vec::new(), Some(error)),
    }
}
