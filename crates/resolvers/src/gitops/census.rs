//! Counts the objects that one root leads to. A fleet has few for each of many clusters, and a runaway many for one.

use super::Destination;
use netvet_base::limits::{self, Exceeded};
use std::collections::HashMap;

pub struct Census<'c> {
    root: &'c str,
    /// What the tool calls its objects.
    noun: &'static str,
    by_destination: HashMap<Destination, usize>,
    all: usize,
}

impl<'c> Census<'c> {
    /// `root` is a path.
    pub fn new(root: &'c str, noun: &'static str) -> Census<'c> {
        Census { root, noun, by_destination: HashMap::new(), all: 0 }
    }

    pub fn count(&mut self, destination: &Destination) -> Result<(), Exceeded> {
        let in_cluster = self.by_destination.entry(destination.clone()).or_default();
        (*in_cluster, self.all) = (*in_cluster + 1, self.all + 1);
        for (count, limit) in [(*in_cluster, limits::GITOPS_OBJECTS_A_CLUSTER), (self.all, limits::GITOPS_OBJECTS)] {
            if count > limit {
                return Err(Exceeded(format!("{}: it leads to over {limit} {}", self.root, self.noun)));
            }
        }
        Ok(())
    }
}
