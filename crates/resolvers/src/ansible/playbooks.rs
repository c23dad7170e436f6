//! Finding playbooks and roles, and which inventory each is run on.

use netvet_base::glob::Glob;
use netvet_base::paths;
use netvet_base::source::{Type, Value};
use netvet_deploy::Repository;
use netvet_deploy::inventory::Inventory;
use std::collections::BTreeSet;

#[derive(Clone)]
pub struct Play<'t> {
    /// Where it is written.
    pub file: usize,
    pub value: Value<'t>,
    /// The `import_playbook` entries that lead to it, the innermost first.
    pub imports: Vec<Value<'t>>,
    /// Its playbook, or something that this leads to, speaks of a cluster.
    pub leads_to_cluster: bool,
}

/// The playbooks that no other imports, each with its plays.
pub fn all<'t>(repository: &Repository<'t>) -> Vec<(usize, Vec<Play<'t>>)> {
    let files: Vec<usize> = repository.searchable().filter(|&file| is_playbook(repository, file)).collect();
    let imported: BTreeSet<usize> = files
        .iter()
        .flat_map(|&file| {
            entries(repository, file).into_iter().filter_map(move |entry| import(repository, file, &entry))
        })
        .collect();
    let with_plays = |file| {
        let (mut plays, mut seen) = (Vec::new(), BTreeSet::from([file]));
        let listed = |file: usize, imports: Vec<Value<'t>>| {
            let play = move |value| Play { file, value, imports: imports.clone(), leads_to_cluster: true };
            entries(repository, file).into_iter().rev().map(play)
        };
        let mut pending: Vec<Play<'t>> = listed(file, Vec::new()).collect();
        while let Some(play) = pending.pop() {
            match import(repository, play.file, &play.value) {
                Some(other) if seen.insert(other) => {
                    pending.extend(listed(other, [vec![play.value], play.imports].concat()))
                }
                Some(_) => {}
                None => plays.push(play),
            }
        }
        (file, plays)
    };
    files.into_iter().filter(|file| !imported.contains(file)).map(with_plays).collect()
}

pub fn is_playbook(repository: &Repository<'_>, file: usize) -> bool {
    let (text, path) = (&repository.file(file).text, repository.path(file));
    let mut lines = text.lines().map(|line| line.trim_start_matches(' ').trim_end());
    lines
        .find(|line| !line.is_empty() && !line.starts_with('#') && !line.starts_with("---"))
        .is_some_and(|first| first.starts_with('-'))
        && (text.contains("hosts:") || text.contains("import_playbook:"))
        && !paths::is_molecule_scenario(path)
        && entries(repository, file).iter().any(|entry| entry.key("hosts").is_set() || imported_path(entry).is_set())
}

fn entries<'t>(repository: &Repository<'t>, file: usize) -> Vec<Value<'t>> {
    repository.documents(file).iter().flat_map(|document| document.value.items()).collect()
}

fn imported_path<'t>(entry: &Value<'t>) -> Value<'t> {
    let keys = ["import_playbook", "ansible.builtin.import_playbook", "include"];
    keys.iter().map(|key| entry.key(key)).find(Value::is_set).unwrap_or_default()
}

fn import(repository: &Repository<'_>, file: usize, entry: &Value<'_>) -> Option<usize> {
    let path = Some(imported_path(entry)).filter(|path| path.type_of() == Type::String)?;
    repository.find(&paths::join(repository.folder(file), path.str()))
}

/// How many folders two paths share, if they can be of one project.
pub fn nearness(playbook: &str, inventory: &str) -> Option<usize> {
    let shared = shared_folders(playbook, inventory);
    let is_beside =
        |folder: &str| folder.split_terminator('/').nth(shared).is_none_or(paths::is_ansible_project_folder);
    (is_beside(playbook) || is_beside(inventory)).then_some(shared)
}

pub fn shared_folders(one: &str, other: &str) -> usize {
    one.split_terminator('/').zip(other.split_terminator('/')).take_while(|(a, b)| a == b).count()
}

/// The parts of a play's `hosts`.
pub fn pattern(hosts: &Value<'_>) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    for text in hosts.each() {
        for part in text.str().split([',', ':']).map(str::trim) {
            match parts.last_mut() {
                Some(open) if open.contains('[') && !open.ends_with(']') => *open += &format!(":{part}"),
                _ => parts.push(part.into()),
            }
        }
    }
    parts
}

/// The hosts that a pattern selects, in order.
pub fn select(inventory: &Inventory<'_>, pattern: &[String]) -> Vec<usize> {
    let mut selected: Vec<usize> = Vec::new();
    for part in pattern.iter().filter(|part| !part.starts_with(['&', '!'])) {
        let known: BTreeSet<usize> = selected.iter().copied().collect();
        selected.extend(matching(inventory, part).into_iter().filter(|host| !known.contains(host)));
    }
    for part in pattern.iter().filter(|part| part.starts_with(['&', '!'])) {
        let hosts: BTreeSet<usize> = matching(inventory, &part[1..]).into_iter().collect();
        selected.retain(|host| hosts.contains(host) == part.starts_with('&'));
    }
    selected
}

fn matching(inventory: &Inventory<'_>, part: &str) -> Vec<usize> {
    let (name, subscript) = part.strip_suffix(']').and_then(|part| part.split_once('[')).unwrap_or((part, ":"));
    let mut hosts = inventory.members(name);
    if name.contains('*') && name.len() <= netvet_base::limits::PATTERN_BYTES {
        let fits = |host: &netvet_deploy::inventory::Host<'_>| {
            let glob = Glob::of_wildcards(name);
            glob.matches(&host.name) || inventory.groups_of(host).iter().any(|group| glob.matches(group))
        };
        hosts = (0..inventory.hosts.len()).filter(|&index| fits(&inventory.hosts[index])).collect();
    } else if hosts.is_empty() {
        hosts.extend(inventory.position(name));
    }
    let (first, last) = subscript.split_once(':').unwrap_or((subscript, subscript));
    let (first, last) = (first.parse().unwrap_or(0), last.parse().unwrap_or(usize::MAX));
    hosts.into_iter().take(last.saturating_add(1)).skip(first).collect()
}
