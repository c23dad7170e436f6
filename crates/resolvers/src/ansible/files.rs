//! Which files make up an inventory, and what each is to it.

use crate::shell;
use netvet_base::order::Order;
use netvet_base::paths::Language;
use netvet_base::paths::VARIABLE_FOLDERS;
use netvet_base::source::yaml::SyntaxError;
use netvet_base::source::{Field, folder_of};
use netvet_deploy::Repository;
use netvet_deploy::inventory::Role;
use netvet_deploy::inventory::text::{has_groups, is_inventory, may_be_inventory, parse};

pub struct Part<'t> {
    pub file: usize,
    /// The inventory's folder.
    pub folder: &'t str,
    pub role: Role<'t>,
    pub documents: Vec<Field<'t>>,
    pub error: Option<SyntaxError>,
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
    let (trees, error) = parse(&input.text, role, input.literal);
    if role == Role::Hosts && error.is_none() && !trees.first().is_some_and(|tree| has_groups(tree.root())) {
        return None;
    }
    let documents = trees.into_iter().zip(0..).map(|(tree, document)| repository.keep(tree, file, document)).collect();
    Some(Part { file, folder, role, documents, error })
}

/// A template of an inventory lists no machines, unless the user asks about that very file.
pub fn is_template(part: &Part<'_>, repository: &Repository<'_>) -> bool {
    let input = repository.file(part.file);
    let has_templated_host = part.documents.iter().any(|&root| any_host(root, &|name| name.contains('{')));
    !input.required
        && (repository.classification(part.file).language == Language::Template || has_templated_host)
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
        let rest = &path[netvet_base::source::range_of(path, owner).end..];
        [".yml", ".yaml", ".json"].iter().position(|extension| *extension == rest).map_or(0, |position| position + 1)
    };
    parts.order_by_key(|part| (part.role, form(part), repository.path(part.file).split('/').collect::<Vec<_>>()));
    let first_forms = parts
        .chunk_by(|a, b| a.role == b.role)
        .flat_map(|forms| forms.iter().filter(|part| form(part) == form(forms[0])));
    *parts = first_forms.copied().collect();
}

/// The inventory's folder, and whose variables the file holds.
fn variables_of(path: &str) -> Option<(&str, Role<'_>)> {
    let marker = folder_of(path).rsplit('/').find(|folder| VARIABLE_FOLDERS.contains(folder))?;
    let span = netvet_base::source::range_of(path, marker);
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
