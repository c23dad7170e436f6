//! The shape of the core, read from its source: data flows one way, and no two modules import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FLOW: [&str; 6] = ["source", "resolve", "formats", "plan", "rules", "report"];

/// For each module, those that it imports, with a file that does.
type Graph = BTreeMap<String, BTreeMap<String, String>>;

struct Source {
    /// Its path under `src`.
    name: String,
    /// Without comments and unit tests.
    code: String,
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut pending, mut sources) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|&line| line != "mod tests {");
            let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
            sources.push(Source { name, code: code.join("\n") });
        }
    }
    sources
}

impl Source {
    fn module(&self) -> Vec<&str> {
        self.name.trim_end_matches(".rs").split('/').filter(|part| !matches!(*part, "mod" | "lib")).collect()
    }

    /// Every path from `crate` or `super`, in a `use` line or in the code, as seen from the crate's root.
    fn imports(&self) -> Vec<Vec<&str>> {
        let mut paths = Vec::new();
        for (at, _) in self.code.match_indices("crate::").chain(self.code.match_indices("super::")) {
            if !self.code[..at].ends_with("::") {
                expand(&self.code[at..], self.module(), &mut paths);
            }
        }
        paths
    }
}

/// Adds the paths of the `use` tree that starts the text, and returns the text after it.
fn expand<'t>(text: &'t str, mut path: Vec<&'t str>, paths: &mut Vec<Vec<&'t str>>) -> &'t str {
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
        _ => path.push(word),
    }
    match rest.strip_prefix("::") {
        Some(rest) => expand(rest, path, paths),
        None => {
            paths.push(path);
            rest
        }
    }
}

/// The imports among the children of one module.
fn graph(parent: &[&str]) -> Graph {
    let child = |path: &[&str]| path.strip_prefix(parent)?.first().map(|name| name.to_string());
    let mut graph = Graph::new();
    for source in sources() {
        let Some(from) = child(&source.module()) else { continue };
        let imports = source.imports();
        let others = imports.iter().filter_map(|path| child(path)).filter(|to| *to != from);
        graph.entry(from.clone()).or_default().extend(others.map(|to| (to, source.name.clone())));
    }
    graph
}

/// The imports that lie on a circle.
fn circles(graph: &Graph) -> Vec<String> {
    let reaches = |start: &String, goal: &String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(module) = pending.pop() {
            if seen.insert(module) {
                pending.extend(graph.get(module).into_iter().flat_map(BTreeMap::keys));
            }
        }
        seen.contains(goal)
    };
    let imports = graph.iter().flat_map(|(from, imports)| imports.iter().map(move |(to, file)| (from, to, file)));
    imports.filter(|(from, to, _)| reaches(to, from)).map(|(_, to, file)| format!("{file} imports {to}")).collect()
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn imports_are_read_in_every_form_and_a_circle_is_seen() {
    let code = "use crate::{a::{self, B}, c as d};\nuse super::super::e::*;\nfn f() { crate::g::h() }".into();
    let source = Source { name: "x/y/z.rs".into(), code };
    let paths: Vec<_> = source.imports().iter().map(|path| path.join("::")).collect();
    assert_eq!(paths, ["a", "a::B", "c", "g::h", "x::e"]);

    let mut graph = graph(&[]);
    graph.get_mut("plan").unwrap().insert("rules".into(), "planted.rs".into());
    assert!(circles(&graph).contains(&"planted.rs imports rules".to_string()));
}

#[test]
fn no_top_level_modules_import_each_other() {
    assert_none(circles(&graph(&[])));
}

#[test]
fn no_parts_of_formats_import_each_other() {
    assert_none(circles(&graph(&["formats"])));
}

#[test]
fn no_stage_imports_a_later_one() {
    let stage = |module: &str| FLOW.iter().position(|&stage| stage == module);
    let mut faults = Vec::new();
    for (from, imports) in graph(&[]) {
        for (to, file) in imports {
            let is_against_flow = stage(&from).zip(stage(&to)).is_some_and(|(from, to)| from < to);
            // Formats state facts in the plan's types. What follows them knows the facts alone.
            let is_allowed = from == "formats" && to == "plan";
            let sees_documents = stage(&from) > stage("formats") && matches!(to.as_str(), "formats" | "resolve");
            if (is_against_flow && !is_allowed) || sees_documents {
                faults.push(format!("{file} imports {to}"));
            }
        }
    }
    assert_none(faults);
}

#[test]
fn rules_name_no_component_but_kubernetes_own() {
    let own = ["ApiServer", "ControllerManager", "Kubelet", "KubeProxy", "NodeIpamController"];
    let mut faults = Vec::new();
    for source in sources().iter().filter(|source| source.name.starts_with("rules/")) {
        for rest in source.code.split("Component::").skip(1) {
            let name = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
            if name.starts_with(char::is_uppercase) && !own.contains(&name) {
                faults.push(format!("{} names {name}", source.name));
            }
        }
    }
    assert_none(faults);
}

#[test]
fn every_rule_is_defined_in_the_catalogue_and_listed_there() {
    let mut faults = Vec::new();
    for source in sources() {
        for (at, _) in source.code.match_indices(": Rule = ") {
            let name = source.code[..at].rsplit(' ').next().unwrap();
            let is_listed = [',', ']'].iter().any(|end| source.code.contains(&format!("&{name}{end}")));
            if !source.name.starts_with("catalogue/") || !is_listed {
                faults.push(format!("{name} in {}", source.name));
            }
        }
    }
    assert_none(faults);
}
