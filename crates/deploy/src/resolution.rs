//! What the resolvers make of a repository.

use crate::deployment::Deployment;
use crate::repository::Repository;
use crate::rules::UNCHECKED_VALUE;
use netvet_base::finding::{Findings, Severity};
use netvet_base::limits::Exceeded;
use netvet_base::order::in_key_order;
use netvet_base::source::Place;
use std::collections::{HashMap, HashSet};
use std::panic::{self, AssertUnwindSafe};

const BUG: &str = "netvet failed on it, which is a bug in netvet";

/// Does on paper what one tool would do.
pub type Resolver = for<'t> fn(&Repository<'t>, &mut Resolution<'t>) -> Result<(), Exceeded>;

impl Repository<'_> {
    /// Works out what one file deploys. A fault in netvet counts as the file's passing a limit, which costs only that.
    pub fn attempt<T>(&self, file: usize, work: impl FnOnce() -> Result<T, Exceeded>) -> Result<T, Exceeded> {
        let failed = |_| Err(Exceeded(BUG.into()).in_file(self.path(file)));
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(failed)
    }
}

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
            if let Some(result) = resolution.unless_it_panics(|resolution| resolver(repository, resolution)) {
                result?;
            } else {
                let message = format!("what one of the tools deploys was not checked: {BUG}");
                let place = Place::in_text(Default::default(), 0..0);
                resolution.findings.add(&UNCHECKED_VALUE, &place, message).severity(Severity::Warning);
            }
        }
        for (place, message) in repository.bounds.take().into_values() {
            resolution.findings.add(&UNCHECKED_VALUE, &place, message.into()).severity(Severity::Warning);
        }
        Ok(resolution)
    }

    /// Work that stops halfway leaves no deployment.
    fn unless_it_panics<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let count = self.deployments.len();
        let result = panic::catch_unwind(AssertUnwindSafe(|| work(self))).ok();
        if result.is_none() {
            self.deployments.truncate(count);
        }
        result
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_only_the_deployments_of_the_work_in_hand() {
        let mut resolution = Resolution::default();
        resolution.deployments.push(Deployment::new("earlier", 0, Vec::new()));
        let result: Option<()> = resolution.unless_it_panics(|resolution| {
            resolution.deployments.push(Deployment::new("halfway", 1, Vec::new()));
            panic!("a bug")
        });
        assert!(result.is_none());
        assert!(matches!(&resolution.deployments[..], [only] if only.tool == "earlier"));
    }
}
