//! What the resolvers make of a repository.

use crate::deployment::Deployment;
use crate::repository::Repository;
use netvet_base::finding::Findings;
use netvet_base::limits::Exceeded;
use netvet_base::order::in_key_order;
use std::collections::{HashMap, HashSet};

/// Does on paper what one tool would do.
pub type Resolver = for<'t> fn(&Repository<'t>, &mut Resolution<'t>) -> Result<(), Exceeded>;

#[derive(Default)]
pub struct Resolution<'t> {
    pub deployments: Vec<Deployment<'t>>,
    /// What a tool itself would refuse.
    pub findings: Findings,
    claimed: HashSet<usize>,
    built: HashSet<usize>,
    unused: HashSet<usize>,
    unfollowed: HashMap<usize, &'static str>,
}

impl<'t> Resolution<'t> {
    /// Runs the resolvers in order, each on what those before it left.
    pub fn of(repository: &Repository<'t>, resolvers: &[Resolver]) -> Result<Resolution<'t>, Exceeded> {
        let mut resolution = Resolution::default();
        for resolver in resolvers {
            resolver(repository, &mut resolution)?;
        }
        Ok(resolution)
    }

    /// Says that the file counts only as its tool deploys it. A file that nobody claims is read as it stands.
    pub fn claim(&mut self, file: usize) {
        self.claimed.insert(file);
    }

    pub fn is_claimed(&self, file: usize) -> bool {
        self.claimed.contains(&file)
    }

    pub fn mark_built(&mut self, file: usize) {
        self.built.insert(file);
    }

    /// Whether Kustomize took the file, so that all of it which counts is in the deployments.
    pub fn is_built(&self, file: usize) -> bool {
        self.built.contains(&file)
    }

    /// Says that nothing deploys the file, or what it defines. It is checked for its own faults, and joins no cluster.
    pub fn mark_unused(&mut self, file: usize) {
        self.unused.insert(file);
    }

    /// Says that the file is for a tool whose resolver the engine was not given.
    pub fn mark_unfollowed(&mut self, file: usize, tool: &'static str) {
        self.unfollowed.entry(file).or_insert(tool);
    }

    /// Each such file, with its tool.
    pub fn unfollowed(&self) -> Vec<(usize, &'static str)> {
        in_key_order(self.unfollowed.clone())
    }

    pub fn is_unused(&self, file: usize) -> bool {
        self.unused.contains(&file)
    }
}
