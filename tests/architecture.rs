//! The shape of the core, read from its source. Cargo keeps the crates in layers; this looks inside each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

type Module = Vec<String>;

/// For each file of a crate, the files that it imports.
type Graph = BTreeMap<Module, BTreeSet<Module>>;

/// The code of each of a crate's files, without comments and unit tests.
struct Crate(BTreeMap<Module, String>);

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn module(path: &str) -> Module {
    let parts = path.trim_end_matches(".rs").split(['/', '\\']);
    parts.filter(|part| !matches!(*part, "mod" | "lib")).map(String::from).collect()
}

impl Crate {
    fn read(folder: &Path) -> Crate {
        let source = folder.join("src");
        let (mut pending, mut files) = (vec![source.clone()], BTreeMap::new());
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(entries(&path));
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = std::fs::read_to_string(&path).unwrap();
                let lines = text.lines().take_while(|&line| line != "mod tests {");
                let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
                files.insert(module(path.strip_prefix(&source).unwrap().to_str().unwrap()), code.join("\n"));
            }
        }
        Crate(files)
    }

    /// Every path into the crate, in a `use` line or in the code, as seen from the crate's root.
    fn paths_in(&self, file: &Module, code: &str) -> Vec<Module> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut paths = Vec::new();
        for (end, _) in code.match_indices("::") {
            let before = code[..end].trim_end_matches(is_word);
            let first = &code[before.len()..end];
            let is_child = self.0.contains_key(&[&file[..], &[first.to_string()]].concat());
            if !before.ends_with("::") && (is_child || matches!(first, "crate" | "super" | "self")) {
                expand(&code[before.len()..], file.clone(), &mut paths);
            }
        }
        paths
    }

    /// The file that defines what a path names, past any file that only passes it on.
    fn definer(&self, path: &Module) -> Module {
        let length = (0..=path.len()).rfind(|&length| self.0.contains_key(&path[..length])).unwrap();
        let file = path[..length].to_vec();
        let uses = self.0[&file]
            .split(';')
            .filter(|statement| statement.trim_start_matches(['\n', ' ']).starts_with("pub use "));
        let mut passed_on = uses.flat_map(|statement| self.paths_in(&file, statement));
        match passed_on.find(|other| other != path && other.last() == path.get(length)) {
            Some(other) => self.definer(&other),
            None => file,
        }
    }

    /// A file is a part of the modules above it, so what it takes from their own `mod.rs` is no import.
    fn imports(&self) -> Graph {
        let of_file = |file: &Module, code: &str| {
            let definers = self.paths_in(file, code).into_iter().map(|path| self.definer(&path));
            definers.filter(|definer| !file.starts_with(definer)).collect()
        };
        self.0.iter().map(|(file, code)| (file.clone(), of_file(file, code))).collect()
    }
}

/// Adds the paths of the `use` tree that starts the text, and returns the text after it.
fn expand<'t>(text: &'t str, mut path: Module, paths: &mut Vec<Module>) -> &'t str {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        loop {
            rest = expand(rest, path.clone(), paths);
            let (passed, after) = rest.split_at(rest.find([',', '}']).unwrap() + 1);
            if passed.ends_with('}') {
                return after;
            }
            rest = after;
        }
    }
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    match word {
        "crate" => path.clear(),
        "super" => path.truncate(path.len().saturating_sub(1)),
        "" | "self" => {}
        _ => path.push(word.into()),
    }
    match rest.strip_prefix("::") {
        Some(rest) => expand(rest, path, paths),
        None => {
            paths.push(path);
            rest
        }
    }
}

fn edges(graph: &Graph) -> impl Iterator<Item = (&Module, &Module)> {
    graph.iter().flat_map(|(from, imports)| imports.iter().map(move |to| (from, to)))
}

fn described((from, to): (&Module, &Module)) -> String {
    format!("{} imports {}", from.join("/"), to.join("/"))
}

/// The imports that lie on a circle.
fn circles(graph: &Graph) -> Vec<String> {
    let reaches = |start: &Module, goal: &Module| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(file) = pending.pop() {
            if seen.insert(file) {
                pending.extend(&graph[file]);
            }
        }
        seen.contains(goal)
    };
    edges(graph).filter(|(from, to)| reaches(to, from)).map(described).collect()
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_circle_is_seen_through_every_form_of_import() {
    let files = [
        ("lib.rs", "mod a; mod b;"),
        ("a/mod.rs", "mod x; mod y;\npub use x::X;\npub struct A;\nfn f() { y::f() }"),
        ("a/x.rs", "use crate::{b::{self, B}, a::A};"),
        ("a/y.rs", "use super::A;"),
        ("b.rs", "fn g() { crate::a::X::new() }"),
    ];
    let planted = Crate(files.iter().map(|(path, code)| (module(path), code.to_string())).collect());
    assert_eq!(circles(&planted.imports()), ["a/x imports b", "b imports a/x"]);
}

#[test]
fn no_files_import_each_other_through_a_circle() {
    let folders = [entries(&root().join("crates")), vec![root().into()]].concat();
    assert_none(folders.iter().flat_map(|folder| circles(&Crate::read(folder).imports())).collect());
}

#[test]
fn the_checks_and_the_engine_depend_on_no_resolver() {
    for name in ["base", "deploy", "checks", "engine"] {
        let manifest = std::fs::read_to_string(root().join("crates").join(name).join("Cargo.toml")).unwrap();
        assert!(!manifest.contains("netvet-resolvers"), "{name}");
    }
}

#[test]
fn the_plan_and_the_rules_see_no_document() {
    let imports = Crate::read(&root().join("crates/checks")).imports();
    let is_in = |file: &Module, stages: &[&str]| file.first().is_some_and(|stage| stages.contains(&stage.as_str()));
    let is_backward = |&(from, to): &(&Module, &Module)| {
        (is_in(from, &["plan", "rules", "report"]) && is_in(to, &["formats"]))
            || (is_in(from, &["plan"]) && is_in(to, &["rules"]))
    };
    assert_none(edges(&imports).filter(is_backward).map(described).collect());
}

#[test]
fn rules_name_no_component_but_those_of_kubernetes() {
    let allowed = ["ApiServer", "ControllerManager", "Kubelet", "KubeProxy", "NodeIpamController"];
    let mut faults = Vec::new();
    for (file, code) in Crate::read(&root().join("crates/checks")).0 {
        for rest in code.split("Component::").skip(1) {
            let name = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            if file.starts_with(&module("rules")) && name.starts_with(char::is_uppercase) && !allowed.contains(&name) {
                faults.push(format!("{} names {name}", file.join("/")));
            }
        }
    }
    assert_none(faults);
}
