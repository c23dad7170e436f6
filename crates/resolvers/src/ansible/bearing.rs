//! Which playbooks and roles can bear on a cluster. The rest of an estate's are not followed.
//!
//! Files are judged as they are written, once for all inventories and hosts. A name that a template decides stands for
//! everything that it could be.

use super::local_roles::LocalRoles;
use memchr::memmem::Finder;
use netvet_base::order::Order;
use netvet_base::source::{Field, Type};
use netvet_deploy::Repository;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};

/// One of these stands in the name or the text of some file of whatever sets a cluster up.
const SIGNS: &[&str] = &[
    "kube",
    "k3s",
    "k3d",
    "k0s",
    "rke2",
    "k8s:",
    "microk8s",
    "helm",
    "apiVersion",
    "-cidr",
    "_PROXY",
    "no_proxy",
    "cilium",
    "calico",
];
/// In a playbook that is followed, a role with one of these may set a fact for the cluster, or run another role.
const HINTS: &[&str] = &["k8s", "cidr", "include_role", "import_role", "role:"];
const SETTERS: &[&str] = &["set_fact", "include_vars", "group_by", "add_host"];
const ROLE_KEYS: &[&str] = &["dependencies", "include_role", "import_role"];
const PATH_KEYS: &[&str] = &["include", "include_tasks", "import_tasks", "include_vars", "vars_files", "src", "script"];
/// A role's tests are no part of what a play runs.
const TEST_FOLDERS: &[&str] = &["molecule/", "tests/"];
const EXTENSIONS: &[&str] = &[".yml", ".yaml", ".json", ".j2", ".sh"];
/// Stands for a template in a name.
const ANYTHING: char = '*';

pub struct Bearing<'r, 't> {
    repository: &'r Repository<'t>,
    pub roles: &'r LocalRoles<'t>,
    signs: Vec<Finder<'static>>,
    /// For each file.
    has_sign: Vec<OnceCell<bool>>,
    /// For each file: nothing that it leads to has a sign.
    is_cleared: Vec<Cell<bool>>,
    /// All files, in the order of their paths when read backwards.
    by_ending: OnceCell<Vec<usize>>,
    is_role_unrelated: RefCell<HashMap<&'t str, bool>>,
    does_role_set_variables: RefCell<HashMap<&'t str, bool>>,
}

impl<'r, 't> Bearing<'r, 't> {
    pub fn new(repository: &'r Repository<'t>, roles: &'r LocalRoles<'t>) -> Self {
        Bearing {
            repository,
            roles,
            signs: SIGNS.iter().map(Finder::new).collect(),
            has_sign: repository.all().map(|_| OnceCell::new()).collect(),
            is_cleared: repository.all().map(|_| Cell::new(false)).collect(),
            by_ending: OnceCell::new(),
            is_role_unrelated: RefCell::default(),
            does_role_set_variables: RefCell::default(),
        }
    }

    pub fn has_sign(&self, file: usize) -> bool {
        *self.has_sign[file].get_or_init(|| {
            let texts = [self.repository.name(file), &self.repository.file(file).text];
            let has = |sign: &Finder<'_>| texts.iter().any(|text| sign.find(text.as_bytes()).is_some());
            !texts[0].ends_with(".json") && self.signs.iter().any(has)
        })
    }

    /// Its files speak of no cluster, and it runs no other role.
    pub fn is_unrelated(&self, role: &'t str) -> bool {
        let repository = self.repository;
        let has_hint = |file: usize| {
            let depends =
                || repository.documents(file).iter().any(|meta| !meta.value.key("dependencies").items().is_empty());
            HINTS.iter().any(|sign| repository.name(file).contains(sign) || repository.file(file).text.contains(sign))
                || (repository.path(file)[role.len()..].starts_with("meta/main") && depends())
        };
        let judge = || !repository.under(role).any(|file| self.has_sign(file) || has_hint(file));
        *self.is_role_unrelated.borrow_mut().entry(role).or_insert_with(judge)
    }

    /// Whether its tasks may set a variable that other roles see.
    pub fn sets_variables(&self, role: &'t str) -> bool {
        let sets_one = |file| SETTERS.iter().any(|module| self.repository.file(file).text.contains(module));
        let judge = || self.repository.under(&format!("{role}tasks/")).any(sets_one);
        *self.does_role_set_variables.borrow_mut().entry(role).or_insert_with(judge)
    }

    /// Whether one of these playbooks, or any role or file that they lead to, has a sign of a cluster.
    pub fn leads_to_cluster(&self, playbooks: impl Iterator<Item = usize>) -> bool {
        // Each with whether it is part of a role, whose files are all taken at once.
        let mut pending: Vec<(usize, bool)> = playbooks.map(|file| (file, false)).collect();
        let (mut seen_files, mut seen_roles) = (BTreeSet::new(), BTreeSet::new());
        while let Some((file, is_of_role)) = pending.pop() {
            if self.is_cleared[file].get() || !seen_files.insert((file, is_of_role)) {
                continue;
            }
            if self.has_sign(file) {
                return true;
            }
            let names = self.names_in(file, is_of_role);
            for name in &names.roles {
                if name.contains(ANYTHING) {
                    return true;
                }
                for folder in self.roles.named(name).into_iter().filter(|&folder| seen_roles.insert(folder)) {
                    let is_run = |&file: &usize| {
                        !TEST_FOLDERS.iter().any(|tests| self.repository.path(file)[folder.len()..].starts_with(tests))
                    };
                    pending.extend(self.repository.under(folder).filter(is_run).map(|file| (file, true)));
                }
            }
            let leads_out =
                |path: &&String| path.contains("../") || (names.uses_playbook_folder && path.starts_with("*/"));
            for path in names.paths.iter().filter(|path| !is_of_role || leads_out(path)) {
                pending.extend(self.files_called(path).map(|file| (file, false)));
            }
        }
        for (file, _) in seen_files {
            self.is_cleared[file].set(true);
        }
        false
    }

    fn names_in(&self, file: usize, is_of_role: bool) -> Names {
        let (path, text) = (self.repository.path(file), &self.repository.file(file).text);
        let leads_out = || ["_role", "dependencies:", "../", "playbook_dir"].iter().any(|sign| text.contains(sign));
        let mut names = Names { is_of_role, uses_playbook_folder: text.contains("playbook_dir"), ..Names::default() };
        if (path.ends_with(".yml") || path.ends_with(".yaml")) && (!is_of_role || leads_out()) {
            for root in self.repository.documents(file).iter().filter_map(|document| document.value.as_written()) {
                names.collect("", root);
            }
        }
        names
    }

    /// The files that a path may mean, from whichever folder.
    fn files_called(&self, path: &str) -> impl Iterator<Item = usize> {
        let path = path.rsplit("../").next().unwrap_or(path).trim_start_matches("./");
        let (start, end) = path.rsplit_once(ANYTHING).unwrap_or(("", path));
        let literals = start.split(ANYTHING).map(|literal| literal.trim_start_matches('/'));
        let (end, backwards) = (end.trim_start_matches('/'), |file: usize| self.repository.path(file).bytes().rev());
        let by_ending = self.by_ending.get_or_init(|| {
            let mut files: Vec<usize> = self.repository.all().collect();
            files.order_by(|&a, &b| backwards(a).cmp(backwards(b)));
            files
        });
        let from = &by_ending[by_ending.partition_point(|&file| backwards(file).lt(end.bytes().rev()))..];
        let ending_so = from.iter().copied().take_while(move |&file| self.repository.path(file).ends_with(end));
        ending_so.filter(move |&file| literals.clone().all(|literal| self.repository.path(file).contains(literal)))
    }
}

/// What a file of plays, tasks or variables names.
#[derive(Default)]
struct Names {
    is_of_role: bool,
    uses_playbook_folder: bool,
    roles: BTreeSet<String>,
    paths: BTreeSet<String>,
}

impl Names {
    fn collect(&mut self, key: &str, value: Field<'_>) {
        let key = key.rsplit('.').next().unwrap_or(key);
        // Among a role's tasks, `roles` is some module's argument.
        if ROLE_KEYS.contains(&key) || (key == "roles" && !self.is_of_role) {
            for entry in value.each() {
                let name = without_templates(entry.key("role").or(entry.key("name")).or(entry).str());
                self.roles.extend(words(&name).map(String::from));
            }
        }
        match value.type_of() {
            Type::Map => {
                for (inner, value) in value.entries() {
                    self.collect(if inner == "file" && PATH_KEYS.contains(&key) { key } else { inner }, value);
                }
            }
            Type::List => value.items().into_iter().for_each(|item| self.collect(key, item)),
            _ if PATH_KEYS.contains(&key) => {
                self.paths.extend(words(&without_templates(value.str())).map(String::from))
            }
            _ => {
                let is_file = |word: &&str| EXTENSIONS.iter().any(|end| word.len() > end.len() && word.ends_with(end));
                self.paths.extend(words(value.str()).filter(is_file).map(String::from));
            }
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\n', '=', '\'', '"', '}']).filter(|word| !word.is_empty())
}

fn without_templates(text: &str) -> String {
    let mut parts = text.split("{{");
    let mut plain = String::from(parts.next().unwrap_or(""));
    for part in parts {
        plain.push(ANYTHING);
        plain += part.split_once("}}").map_or("", |(_, after)| after);
    }
    plain
}
