//! One module a tool. A resolver does on paper what its tool would do: it says which documents are deployed together,
//! and with which values. It runs nothing and fetches nothing, and what it cannot work out is unknown.

pub mod ansible;
mod argo;
mod fleet;
mod flux;
mod gitops;
mod glob;
mod go_template;
pub mod helm;
mod helmfile;
mod kustomize;
pub mod machine;
mod makejinja;
pub mod paths;
mod repository;
pub mod shell;
pub mod talos;
pub mod terraform;
mod text;

pub use repository::Repository;

use crate::finding::Findings;
use crate::limits::Exceeded;
use crate::source::Value;
use std::collections::HashSet;

type Resolver = for<'t> fn(&Repository<'t>, &mut Resolution<'t>) -> Result<(), Exceeded>;

/// A tool that drives another comes before it.
static RESOLVERS: &[Resolver] = &[
    terraform::resolve,
    makejinja::resolve,
    flux::resolve,
    argo::resolve,
    fleet::resolve,
    helmfile::resolve,
    kustomize::resolve,
    flux::releases::resolve,
    helm::resolve,
    ansible::resolve,
    shell::resolve,
    talos::resolve,
];

pub fn resolve<'t>(repository: &Repository<'t>) -> Result<Resolution<'t>, Exceeded> {
    let mut resolution = Resolution::default();
    for resolver in RESOLVERS {
        resolver(repository, &mut resolution)?;
    }
    Ok(resolution)
}

#[derive(Default)]
pub struct Resolution<'t> {
    pub deployments: Vec<Deployment<'t>>,
    /// What a tool itself would refuse.
    pub findings: Findings,
    claimed: HashSet<usize>,
    built: HashSet<usize>,
    unused: HashSet<usize>,
}

impl Resolution<'_> {
    /// Says that the file counts only as its tool deploys it. A file that nobody claims is read as it stands.
    pub fn claim(&mut self, file: usize) {
        self.claimed.insert(file);
    }

    pub fn is_claimed(&self, file: usize) -> bool {
        self.claimed.contains(&file)
    }

    /// Whether Kustomize took the file, so that all of it which counts is in the deployments.
    pub fn is_built(&self, file: usize) -> bool {
        self.built.contains(&file)
    }

    /// Says that nothing deploys the file, or what it defines. It is checked for its own faults, and joins no cluster.
    pub fn mark_unused(&mut self, file: usize) {
        self.unused.insert(file);
    }

    pub fn is_unused(&self, file: usize) -> bool {
        self.unused.contains(&file)
    }
}

/// Documents that are applied together.
pub struct Deployment<'t> {
    /// As users know it, for the account of why a document joined its cluster.
    pub tool: &'static str,
    /// The file that defines it. The deployment lies in that file's folder.
    pub file: usize,
    /// What the tool calls the cluster or the environment that it is for. Two names are never one cluster.
    pub target: Option<String>,
    pub documents: Vec<Document<'t>>,
    /// The machines that it is applied to, with their variables.
    pub inventory: Option<ansible::Inventory<'t>>,
    /// It holds further documents, which are out of sight.
    pub is_incomplete: bool,
    /// The tool only renders it, and applies it nowhere.
    pub is_rendered: bool,
}

impl<'t> Deployment<'t> {
    pub fn new(tool: &'static str, file: usize, documents: Vec<Document<'t>>) -> Deployment<'t> {
        Deployment { tool, file, target: None, documents, inventory: None, is_incomplete: false, is_rendered: false }
    }
}

/// Deployments that hold clones of one value share one reading of it.
#[derive(Clone)]
pub struct Document<'t> {
    pub value: Value<'t>,
    /// Where its lowest layer is written: the file, and which of the file's documents.
    pub file: usize,
    pub index: usize,
}
