//! Which files make up an inventory, and what each is to it.

use crate::resolve::{Repository, paths};
use crate::source::yaml::{self, Parser, SyntaxError};
use crate::source::{Field, Object, Tree, Type, folder_of, ini, paste};
use memchr::memmem;
use std::rc::Rc;

pub const VARIABLE_FOLDERS: [&str; 2] = ["group_vars", "host_vars"];

/// A Kubernetes object says what it is this early.
const HEAD_BYTES: usize = 4096;

pub struct Part<'t> {
    pub file: usize,
    /// The inventory's folder.
    pub folder: &'t str,
    pub role: Role<'t>,
    pub documents: Vec<Field<'t>>,
    pub old: Vec<Field<'t>>,
    pub error: Option<SyntaxError>,
    pub old_error: Option<SyntaxError>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role<'t> {
    Hosts,
    GroupVars(&'t str),
    HostVars(&'t str),
}

pub fn part<'t>(repository: &Repository<'t>, file: usize) -> Option<Part<'t>> {
    let (input, path) = (repository.file(file), repository.path(file));
    let (folder, role) = match variables_of(path) {
        Some(variables) => variables,
        None if may_be_inventory(&input.text) => (folder_of(path), Role::Hosts),
        None => return None,
    };
    let keep = |trees: Vec<Tree<'t>>| -> Vec<Field<'t>> {
        trees.into_iter().zip(0..).map(|(tree, document)| repository.keep(tree, file, document)).collect()
    };
    let (trees, error) = parse(&input.text, role, input.literal);
    if role == Role::Hosts && error.is_none() && !trees.first().is_some_and(|tree| has_groups(tree.root())) {
        return None;
    }
    let (old, old_error) = input.old.as_deref().map(|old| parse(old, role, input.literal)).unwrap_or_default();
    let old = keep(old);
    for (document, root) in old.iter().enumerate() {
        root.tree().set_object(Rc::new(Object { file, document, is_old: true, ..Object::default() }));
    }
    Some(Part { file, folder, role, documents: keep(trees), old, error, old_error })
}

pub fn is_among_variables(path: &str) -> bool {
    folder_of(path).split('/').any(|folder| VARIABLE_FOLDERS.contains(&folder))
}

/// Ansible passes over hidden files, and what editors and merges leave behind.
pub fn is_leftover(name: &str) -> bool {
    name.starts_with('.') || ["~", ".bak", ".orig", ".rej", ".swp", ".md"].iter().any(|end| name.ends_with(end))
}

/// The inventory's folder, and whose variables the file holds.
fn variables_of(path: &str) -> Option<(&str, Role<'_>)> {
    let marker = folder_of(path).rsplit('/').find(|folder| VARIABLE_FOLDERS.contains(folder))?;
    let span = crate::source::range_of(path, marker);
    let rest = &path[span.end + 1..];
    let stem = [".yml", ".yaml", ".json"].iter().find_map(|extension| rest.strip_suffix(extension));
    let owner = rest.split_once('/').map_or(stem.unwrap_or(rest), |(owner, _)| owner);
    // A host's name may have dots of its own.
    let has_other_extension = stem.is_none() && rest[folder_of(rest).len()..].contains('.');
    match marker {
        "host_vars" => Some((&path[..span.start], Role::HostVars(owner))),
        _ if has_other_extension => None,
        _ => Some((&path[..span.start], Role::GroupVars(owner))),
    }
}

/// Whether a file lists hosts, going by its name or by how its text starts.
pub fn is_inventory(path: &str, start: &str) -> bool {
    let is_called_so =
        paths::words(&path[folder_of(path).len()..]).iter().any(|word| word == "hosts" || word == "inventory");
    let lists_hosts = || {
        let (trees, _) = parse(start, Role::Hosts, false);
        is_ini(start) || trees.first().is_some_and(|tree| has_groups(tree.root()))
    };
    is_called_so || (may_be_inventory(start) && lists_hosts())
}

/// A glance at the text, which spares most files a second parse.
fn may_be_inventory(text: &str) -> bool {
    let has = |bytes: &[u8], word: &str| memmem::find(bytes, word.as_bytes()).is_some();
    let bytes = text.as_bytes();
    let mut head = text[..text.floor_char_boundary(HEAD_BYTES)].lines();
    let is_object = head.any(|line| line.starts_with("apiVersion:") || line.contains("\"apiVersion\":"));
    !is_object && (has(bytes, "hosts") || has(bytes, "children") || is_ini(text))
}

fn is_ini(text: &str) -> bool {
    let is_heading = |line: &str| {
        let name = line.trim_start_matches([' ', '\u{feff}']).strip_prefix('[').and_then(|rest| rest.split(']').next());
        name.is_some_and(|name| {
            name.starts_with(|c: char| c.is_ascii_alphabetic())
                && name.trim_end().chars().all(|c| c.is_ascii_alphanumeric() || "_-.:".contains(c))
        })
    };
    let is_yaml = |line: &str| line.contains(": ") || line.trim_end().ends_with(':') || line.starts_with('{');
    let mut lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
    lines.find(|line| is_heading(line) || (is_yaml(line) && !line.contains('='))).is_some_and(is_heading)
}

fn has_groups(root: Field<'_>) -> bool {
    let is_group = |group: Field<'_>| ["hosts", "children"].iter().any(|key| group.key(key).type_of() == Type::Map);
    root.entries().into_iter().any(|(_, group)| is_group(group))
}

fn parse<'t>(text: &'t str, role: Role<'_>, literal: bool) -> (Vec<Tree<'t>>, Option<SyntaxError>) {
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
