//! What a bundle's path says of it: which environment it is for, and whether it is in use at all.

use crate::plan::{Bundle, Statement};
use netvet_base::source::{folder_of, words};
use std::collections::HashMap;

/// A folder of one of these names holds one folder for each cluster, or for each variant of a deployment.
const PARENTS_OF_CLUSTERS: &[&str] = &["clusters", "inventories", "sites", "targets"];
const PARENTS_OF_VARIANTS: &[&str] = &["overlays", "environments", "envs", "env", "stages"];
const SHARED_FOLDERS: &[&str] = &["base", "bases", "common", "shared", "components", "all", "global"];

/// A folder with one of these words in its name holds nothing that a real cluster runs.
const ASIDE_FOLDERS: &[&str] = &[
    "sample",
    "samples",
    "example",
    "examples",
    "test",
    "tests",
    "testing",
    "testdata",
    "fixtures",
    "molecule",
    "docs",
    "archive",
    "archived",
    "archives",
    "attic",
    "deprecated",
    "disabled",
    "legacy",
    "obsolete",
    "old",
    "retired",
    "unused",
    "boilerplate",
    "vendor",
];
const ASIDE_FILES: &[&str] = &["sample", "example", "bak", "old", "orig", "disabled"];

pub const PRODUCTION: &str = "prod";
/// Each stage, and its other spellings.
const STAGES: &[(&str, &[&str])] = &[
    (PRODUCTION, &["production", "prd"]),
    ("staging", &["stage", "stag", "stg", "preprod"]),
    ("dev", &["development", "develop"]),
    ("test", &["testing", "tst"]),
    ("qa", &[]),
    ("uat", &[]),
];
/// Environments on a developer's own machine. They count only as a whole name: `local-path` is an add-on.
const SCRATCH: &[&str] = &["local", "kind", "k3d", "minikube"];

#[derive(Default)]
pub struct Position {
    /// Its folders and its file's stem, outermost first, each as `canonical` spells it.
    pub parts: Vec<String>,
    /// The one of several clusters or stages that it is for.
    pub environment: Option<String>,
    /// The environment is the name of a cluster, and not only of a variant.
    pub names_a_cluster: bool,
    /// A sample, test data or an archive.
    pub is_aside: bool,
    /// How many of its folders lead to the outermost that makes it so, that one included.
    pub aside_depth: usize,
}

impl Position {
    /// `path` starts at the top of the input.
    pub fn of(path: &str) -> Position {
        let (folder, name) = path.split_at(folder_of(path).len());
        let folders: Vec<&str> = folder.split_terminator('/').collect();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let mut position = Position::default();
        for (depth, &part) in folders.iter().enumerate() {
            let parent = depth.checked_sub(1).map_or("", |parent| folders[parent]);
            let is_listed = PARENTS_OF_CLUSTERS.contains(&parent) || PARENTS_OF_VARIANTS.contains(&parent);
            let spelled = canonical(part);
            let is_stage = stage(&spelled).is_some() || SCRATCH.contains(&spelled.as_str());
            if !position.is_aside && has_word(part, ASIDE_FOLDERS) && !(is_listed && is_stage) {
                (position.is_aside, position.aside_depth) = (true, depth + 1);
            }
            if position.environment.is_none() && (is_stage || (is_listed && !SHARED_FOLDERS.contains(&part))) {
                position.environment = Some(spelled.clone());
                position.names_a_cluster = PARENTS_OF_CLUSTERS.contains(&parent);
            }
            position.parts.push(spelled);
        }
        if !position.is_aside && has_word(name, ASIDE_FILES) {
            (position.is_aside, position.aside_depth) = (true, folders.len());
        }
        position.environment = position.environment.or_else(|| stage(stem).map(Into::into));
        position.parts.push(canonical(stem));
        position
    }
}

/// `top` is the length of the folder that holds every path.
pub fn of_all(bundles: &[Bundle], statements: &[Statement], paths: &[String], top: usize) -> Vec<Position> {
    let of_bundle = |bundle: &Bundle| {
        let mut position = Position::of(&paths[bundle.file][top..]);
        position.environment = bundle.target.as_deref().map(canonical).or(position.environment);
        position.names_a_cluster |= bundle.target.is_some();
        position
    };
    let mut positions: Vec<Position> = bundles.iter().map(of_bundle).collect();
    for overlay in overlays_of_one_base(bundles, statements) {
        let position = &mut positions[overlay];
        position.environment = position.environment.take().or_else(|| position.parts.iter().rev().nth(1).cloned());
    }
    positions
}

/// Deployments that each make something of the same file are for different clusters, whatever they are called.
fn overlays_of_one_base(bundles: &[Bundle], statements: &[Statement]) -> Vec<usize> {
    let mut first_user = HashMap::new();
    let mut overlays = Vec::new();
    for (index, bundle) in bundles.iter().enumerate().filter(|(_, bundle)| bundle.tool.is_some() && !bundle.is_unused) {
        for statement in bundle.statements.iter().map(|&own| &statements[own]).filter(|own| !own.facts.is_empty()) {
            let first = *first_user.entry(statement.file).or_insert(index);
            if bundles[first].file != bundle.file && bundles[first].tool == bundle.tool {
                overlays.extend([first, index]);
            }
        }
    }
    overlays
}

/// One spelling for a name, so that `Production` and `prod` are equal.
pub fn canonical(name: &str) -> String {
    let name = name.to_lowercase().replace('_', "-");
    stage_spelled(&name).map_or(name, Into::into)
}

/// The stage that a word of the name stands for: `prod` for `eu-production`.
pub fn stage(name: &str) -> Option<&'static str> {
    words(name).iter().find_map(|word| stage_spelled(word))
}

/// Whether an environment of this name is likely to run on a throw-away cluster, where there is one.
pub fn is_scratch(environment: &str) -> bool {
    SCRATCH.contains(&environment) || matches!(stage(environment), Some("dev" | "test"))
}

fn stage_spelled(word: &str) -> Option<&'static str> {
    STAGES.iter().find(|(stage, spellings)| *stage == word || spellings.contains(&word)).map(|&(stage, _)| stage)
}

fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).iter().any(|word| wanted.contains(&word.as_str()))
}
