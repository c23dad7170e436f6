//! Which files make up an inventory, and what each is to it.

use crate::resolve::{Repository, paths, shell};
use crate::source::yaml::{self, Parser, SyntaxError};
use crate::source::{Field, Language, Object, Tree, Type, folder_of, ini, paste};
use memchr::memmem;
use std::rc::Rc;

pub const VARIABLE_FOLDERS: [&str; 2] = ["group_vars", "host_vars"];

const INVENTORY_WORDS: [&str; 4] = ["hosts", "inventory", "inventories", "inv"];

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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role<'t> {
    Hosts,
    GroupVars(&'t str),
    HostVars(&'t str),
}

pub fn part<'t>(repository: &Repository<'t>, file: usize) -> Option<Part<'t>> {
    let (input, path) = (repository.file(file), repository.path(file));
    let (folder, role) = match variables_of(path) {
        Some(variables) => variables,
        None if may_be_inventory(&input.text) && shell::carriers::of_file(repository, file).is_none() => {
            (folder_of(path), Role::Hosts)
        }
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

/// For a file whose extension does not say what it is: whether its path says that it may list hosts.
pub fn is_called_an_inventory(path: &str) -> bool {
    let name = &path[folder_of(path).len()..];
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let speaks_of_hosts = |name: &str| paths::words(name).iter().any(|word| INVENTORY_WORDS.contains(&word.as_str()));
    match extension {
        "inv" | "inventory" | "hosts" => true,
        "cfg" | "txt" => speaks_of_hosts(stem),
        "" if ["production", "staging", "nodes", "servers"].contains(&stem) => true,
        "" => {
            !stem.starts_with(char::is_uppercase)
                && path.rsplit('/').take(3).any(|part| speaks_of_hosts(part) || part == "ansible")
        }
        _ => ["hosts", "inventory"].contains(&stem) && Language::of(name, "") == Language::Unknown && extension != "md",
    }
}

/// The name that tells an inventory from the repository's others: its file's, or that of the nearest folder.
pub fn environment(path: &str) -> Option<&str> {
    let is_own = |word: &&str| {
        !INVENTORY_WORDS.contains(word) && !["ansible", "ini", "yml", "yaml", "json", "cfg"].contains(word)
    };
    let of_file = path[folder_of(path).len()..].split('.').find(is_own);
    of_file.or_else(|| folder_of(path).rsplit_terminator('/').find(is_own))
}

/// A template of an inventory lists no machines, unless the user asks about that very file.
pub fn is_template(part: &Part<'_>, repository: &Repository<'_>) -> bool {
    let (input, path) = (repository.file(part.file), repository.path(part.file));
    let has_templated_host = part.documents.iter().any(|&root| any_host(root, &|name| name.contains('{')));
    !input.required
        && (Language::of(path, &input.text) == Language::Template || has_templated_host)
        && lists_hosts(part)
}

/// In any other file in INI's form, a setting would be taken for a host.
pub fn lists_hosts(part: &Part<'_>) -> bool {
    part.error.is_none() && !part.documents.iter().any(|&root| any_host(root, &|name| name.contains('=')))
}

/// Any other file that does not parse is of another language.
pub fn is_broken_inventory(part: &Part<'_>, repository: &Repository<'_>) -> bool {
    let input = repository.file(part.file);
    part.error.is_some() && (input.required || is_inventory(repository.path(part.file), &input.text))
}

fn any_host(groups: Field<'_>, is_wanted: &dyn Fn(&str) -> bool) -> bool {
    let holds_one = |group: Field<'_>| {
        group.key("hosts").entries().iter().any(|(name, _)| is_wanted(name))
            || any_host(group.key("children"), is_wanted)
    };
    groups.entries().into_iter().any(|(_, group)| holds_one(group))
}

/// Of `all/`, `all.yml`, `all.yaml` and `all.json`, Ansible reads only the first that is there; and a folder by name.
pub fn keep_those_read(parts: &mut Vec<&Part<'_>>, repository: &Repository<'_>) {
    let form = |part: &Part<'_>| {
        let (Role::GroupVars(owner) | Role::HostVars(owner)) = part.role else { return 0 };
        let path = repository.path(part.file);
        let rest = &path[crate::source::range_of(path, owner).end..];
        [".yml", ".yaml", ".json"].iter().position(|extension| *extension == rest).map_or(0, |position| position + 1)
    };
    parts.sort_by_cached_key(|part| (part.role, form(part), repository.path(part.file).split('/').collect::<Vec<_>>()));
    let first_forms =
        parts.chunk_by(|a, b| a.role == b.role).flat_map(|own| own.iter().filter(|part| form(part) == form(own[0])));
    *parts = first_forms.copied().collect();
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
    // Hosts may come before any heading.
    let is_of_ini = |line: &str| is_heading(line) || (line.contains(" ansible_host=") && !line.contains(": "));
    lines.find(|line| is_of_ini(line) || (is_yaml(line) && !line.contains('='))).is_some_and(is_of_ini)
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
