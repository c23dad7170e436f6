//! The cluster or stage that a path is for.

use super::folders::{folder_name, folders_above};
use crate::source::{folder_of, words};
use std::collections::HashSet;

/// A folder of one of these names holds one folder for each cluster, or for each variant of a deployment.
const PARENTS_OF_CLUSTERS: &[&str] = &["clusters", "inventories", "sites", "targets"];
const PARENTS_OF_VARIANTS: &[&str] = &["overlays", "environments", "envs", "env", "stages"];
/// Here `main` is production. Under `src` it is a program's code, and `test` beside it is test data.
const PARENTS_OF_A_MAIN_CLUSTER: &[&str] = &["ansible", "k8s", "kubernetes", "talos"];
const PARENTS_OF_APPLICATIONS: &[&str] = &["apps", "applications"];
const SHARED: &[&str] = &["base", "bases", "common", "shared", "components", "all", "global", "globals"];
/// Installers' default names, which are also the usual names of folders.
const GENERIC_CLUSTER_NAMES: &[&str] = &["", "kubernetes", "k8s", "cluster", "default"];
/// Folders that divide a cluster's files, and so are no part of its name.
const STRUCTURAL: [&str; 16] = [
    "apps",
    "applications",
    "argo",
    "argocd",
    "base",
    "bootstrap",
    "cluster",
    "common",
    "config",
    "flux",
    "flux-system",
    "infra",
    "infrastructure",
    "kubernetes",
    "manifests",
    "shared",
];

pub const PRODUCTION: &str = "prod";
const STAGING: &str = "staging";
const TEST: &str = "test";
/// Each stage, and its other spellings.
const STAGES: &[(&str, &[&str])] = &[
    (PRODUCTION, &["production", "prd"]),
    (STAGING, &["stage", "stag", "stg", "preprod"]),
    ("dev", &["development", "develop"]),
    (TEST, &["testing", "tst"]),
    ("qa", &[]),
    ("uat", &[]),
];
/// Environments on a developer's own machine. They count only as a whole name: `local-path` is an add-on.
const SCRATCH: &[&str] = &["local", "kind", "k3d", "minikube"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Environment {
    /// As [`canonical`] spells it.
    pub name: String,
    /// It is the name of a cluster, and not only of a variant.
    pub is_cluster: bool,
}

impl Environment {
    pub(super) fn stage(&self) -> Option<&'static str> {
        stage(&self.name).or_else(|| SCRATCH.iter().copied().find(|scratch| *scratch == self.name))
    }
}

/// Where a request has folders for production or staging: each one's parent, and the other words of its name.
pub struct Evidence<'p>(HashSet<(&'p str, Vec<String>)>);

impl<'p> Evidence<'p> {
    pub fn of(paths: impl Iterator<Item = &'p str>) -> Evidence<'p> {
        let folders: HashSet<&str> = paths.flat_map(folders_above).collect();
        let twin = |folder: &'p str| match folder_name(folder) {
            "main" if PARENTS_OF_A_MAIN_CLUSTER.contains(&folder_name(parent_of(folder))) => {
                Some((parent_of(folder), Vec::new()))
            }
            name => matches!(stage(name), Some(PRODUCTION | STAGING)).then(|| without_stage(folder)),
        };
        Evidence(folders.into_iter().filter_map(twin).collect())
    }

    /// The environment that a folder's last name stands for.
    pub fn environment(&self, folder: &'p str) -> Option<Environment> {
        let (name, parent) = (canonical(folder_name(folder)), folder_name(parent_of(folder)));
        let is_environment = self.is_stage(folder)
            || SCRATCH.contains(&name.as_str())
            || (lists_environments(parent) && !is_shared(&name));
        is_environment.then(|| Environment { name, is_cluster: PARENTS_OF_CLUSTERS.contains(&parent) })
    }

    /// `test` has other meanings, and so has any word in an application's name. There, a stage other than production
    /// or staging needs a twin, as `eu-test` has in `eu-prod`.
    pub fn is_stage(&self, folder: &'p str) -> bool {
        let Some(stage) = stage(folder_name(folder)) else { return false };
        let twin = without_stage(folder);
        let is_clear = match twin.1.as_slice() {
            _ if lists_environments(folder_name(twin.0)) => true,
            [] => stage != TEST,
            [word] if ["cluster", "env", "environment"].contains(&word.as_str()) => true,
            _ => stage != TEST && !is_application(folder),
        };
        is_clear || self.0.contains(&twin)
    }
}

fn parent_of(folder: &str) -> &str {
    folder_of(folder.trim_end_matches('/'))
}

fn without_stage(folder: &str) -> (&str, Vec<String>) {
    let mut others = words(folder_name(folder));
    others.retain(|word| stage_spelled(word).is_none());
    (parent_of(folder), others)
}

fn lists_environments(name: &str) -> bool {
    PARENTS_OF_CLUSTERS.contains(&name) || PARENTS_OF_VARIANTS.contains(&name)
}

pub fn is_application(folder: &str) -> bool {
    PARENTS_OF_APPLICATIONS.contains(&folder_name(parent_of(folder)))
}

/// The folder of the application that a file is part of.
pub fn application_of(path: &str) -> Option<&str> {
    folders_above(path).find(|folder| is_application(folder))
}

/// Whether a file or folder of this name holds what several environments share.
pub fn is_shared(name: &str) -> bool {
    SHARED.contains(&name)
}

pub fn is_generic_cluster_name(name: &str) -> bool {
    GENERIC_CLUSTER_NAMES.contains(&name)
}

/// `prod` for `clusters/prod/flux-system/`.
pub fn cluster_name(folder: &str) -> Option<String> {
    let below = folder.split('/').skip_while(|&part| part != "clusters").skip(1);
    let parts: Vec<&str> = below.take_while(|part| !part.is_empty() && !STRUCTURAL.contains(part)).collect();
    (!parts.is_empty()).then(|| parts.join("/"))
}

/// One spelling for a name, so that `Production` and `prod` are equal.
pub fn canonical(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace('_', "-");
    stage_spelled(&name).map_or(name, Into::into)
}

/// The stage that a word of the name stands for: `prod` for `eu-production`.
pub fn stage(name: &str) -> Option<&'static str> {
    words(name).iter().find_map(|word| stage_spelled(word))
}

/// Whether all of the folder's name is that of the stage: `test`, and not `tests` or `test-data`.
pub fn is_called_test(folder: &str) -> bool {
    canonical(folder_name(folder)) == TEST
}

/// Whether an environment of this name is likely to run on a throw-away cluster, where there is one.
pub fn is_scratch(environment: &str) -> bool {
    SCRATCH.contains(&environment) || matches!(stage(environment), Some("dev" | TEST))
}

fn stage_spelled(word: &str) -> Option<&'static str> {
    STAGES.iter().find(|(stage, spellings)| *stage == word || spellings.contains(&word)).map(|&(stage, _)| stage)
}
