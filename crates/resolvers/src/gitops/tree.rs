//! All that a tool applies from one root, and the clusters that it goes to.

use super::Root;
use crate::kustomize::Build;
use netvet_base::paths;
use netvet_base::source::Value;
use netvet_deploy::{Deployment, Document, Item, Missing, Repository};
use std::collections::{BTreeMap, HashMap, HashSet};

/// With any kind of pool, the kinds of which one cluster cannot be given two with one name.
const CONTESTED_KINDS: [&str; 5] = ["Application", "HelmRelease", "Kustomization", "Release", "Service"];

pub struct Tree<'t> {
    pub root: Root,
    pub units: Vec<Unit<'t>>,
    pub is_unused: bool,
}

/// What one object, such as a `Kustomization` or an `Application`, has its tool apply.
#[derive(Default)]
pub struct Unit<'t> {
    /// Absent for what the root itself holds.
    pub object: Value<'t>,
    pub destination: Destination,
    pub items: Vec<Item<'t>>,
    pub missing: Missing,
    /// Folders that the object leaves out on purpose.
    pub excluded: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Destination {
    /// The cluster that the tool runs in.
    #[default]
    Local,
    Named(String),
    /// Clusters that only the tool knows, with the text that selects them.
    Selected(String),
}

impl<'t> Unit<'t> {
    pub fn new(object: Value<'t>, destination: Destination, build: Build<'t>) -> Unit<'t> {
        let missing = build.missing.clone();
        Unit { object, destination, items: build.into_items(), missing, excluded: Vec::new() }
    }

    pub fn objects(&self) -> impl Iterator<Item = Document<'t>> {
        self.items.iter().filter_map(Item::as_object)
    }
}

impl<'t> Tree<'t> {
    /// One for each destination. An object that arrives twice counts once.
    pub fn into_deployments(self, tool: &'static str, repository: &Repository<'t>) -> Vec<Deployment<'t>> {
        let (mut deployments, mut seen) = (BTreeMap::new(), HashSet::new());
        for Unit { destination, items, missing, .. } in self.units {
            let target = match &destination {
                Destination::Local => {
                    paths::cluster_name(self.root.folder.as_deref().unwrap_or(repository.folder(self.root.file)))
                }
                Destination::Named(name) => Some(name.clone()),
                Destination::Selected(_) => None,
            };
            let empty = Deployment { target, ..Deployment::new(tool, self.root.file, Vec::new()) };
            let deployment = deployments.entry(destination.clone()).or_insert(empty);
            deployment.missing.add(missing);
            for item in items {
                if seen.insert((destination.clone(), item.file, item.index, item.body.title().to_key())) {
                    deployment.items.push(item);
                }
            }
        }
        deployments.into_values().collect()
    }
}

/// Makes one tree of those with one key, unless they are alternatives to each other.
pub fn merge<'t, K: Ord>(
    repository: &Repository<'t>,
    trees: Vec<Tree<'t>>,
    key: impl Fn(&Tree<'t>) -> K,
) -> Vec<Tree<'t>> {
    let mut groups: BTreeMap<_, Vec<Tree<'t>>> = BTreeMap::new();
    for tree in trees {
        groups.entry((key(&tree), tree.is_unused)).or_default().push(tree);
    }
    let mut merged = Vec::new();
    for mut group in groups.into_values() {
        if group.len() > 1 && !group[0].is_unused && !are_alternatives(repository, &group) {
            let units: Vec<_> = group.drain(1..).flat_map(|tree| tree.units).collect();
            group[0].units.extend(units);
        }
        merged.append(&mut group);
    }
    merged
}

/// They are named for different environments, or two of them would each give a cluster the same object.
fn are_alternatives(repository: &Repository<'_>, trees: &[Tree<'_>]) -> bool {
    let stages = |tree: &Tree<'_>| &repository.classification(tree.root.file).stages;
    if trees.iter().any(|tree| stages(tree) != stages(&trees[0])) {
        return true;
    }
    let mut owners = HashMap::new();
    for (index, tree) in trees.iter().enumerate() {
        for unit in &tree.units {
            for title in unit.items.iter().map(|item| item.body.title()) {
                if (title.kind.ends_with("Pool") || CONTESTED_KINDS.contains(&title.kind))
                    && *owners.entry((&unit.destination, title)).or_insert(index) != index
                {
                    return true;
                }
            }
        }
    }
    false
}

pub fn identity(object: &Value<'_>) -> [String; 3] {
    ["kind", "metadata.namespace", "metadata.name"].map(|path| object.str_at(path).into())
}
