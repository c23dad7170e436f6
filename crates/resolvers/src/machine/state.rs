//! One machine, as far as it has been set up.

use super::content::Content;
use super::rancher::Setup;
use netvet_base::limits;
use netvet_base::source::{Cause, Value};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Cheap to clone, since each branch of a script works on its own copy.
#[derive(Clone, Default)]
pub struct Machine<'t> {
    /// What it is reached as. Absent for the one that a script itself runs on.
    pub name: Value<'t>,
    /// Kubernetes is installed on it.
    pub is_node: bool,
    pub files: Rc<BTreeMap<String, Content<'t>>>,
    /// More than one where branches set it up in different ways.
    pub setups: Rc<Vec<Setup<'t>>>,
    /// There were too many, so its settings are unknown.
    pub has_lost_setups: bool,
}

impl<'t> Machine<'t> {
    pub fn named(name: Value<'t>) -> Machine<'t> {
        Machine { name, ..Machine::default() }
    }

    /// Changes each of the ways in which k3s or RKE2 is set up.
    pub fn change_setups(&mut self, change: impl FnMut(&mut Setup<'t>)) {
        let setups = Rc::make_mut(&mut self.setups);
        if setups.is_empty() {
            setups.push(Setup::default());
        }
        setups.iter_mut().for_each(change);
        self.is_node = true;
    }

    /// Takes on what branches made of copies of it. What only one of them does counts as done, since most conditions
    /// only ask whether it is done already.
    pub fn merge(&mut self, branches: &[&Machine<'t>]) {
        self.is_node |= branches.iter().any(|branch| branch.is_node);
        self.has_lost_setups |= branches.iter().any(|branch| branch.has_lost_setups);
        let changed = branches.iter().filter(|branch| !Rc::ptr_eq(&branch.setups, &self.setups));
        let mut setups: Vec<Setup<'t>> = changed.flat_map(|branch| branch.setups.iter().cloned()).collect();
        if setups.len() > limits::SCRIPT_SETUPS {
            setups = vec![Setup::default()];
            setups[0].is_open = true;
            self.has_lost_setups = true;
        }
        if !setups.is_empty() {
            self.setups = Rc::new(setups);
        }
        let before = self.files.clone();
        let mut written = BTreeMap::new();
        for branch in branches.iter().filter(|branch| !Rc::ptr_eq(&branch.files, &before)) {
            for (path, content) in branch.files.iter().filter(|(path, after)| !is_same(before.get(*path), after)) {
                written
                    .entry(path.clone())
                    .and_modify(|other| *other = Content::Unknown(Cause::RunTime))
                    .or_insert(content.clone());
            }
        }
        if !written.is_empty() {
            Rc::make_mut(&mut self.files).extend(written);
        }
    }
}

fn is_same(before: Option<&Content<'_>>, after: &Content<'_>) -> bool {
    match (before, after) {
        (Some(Content::Text(before)), Content::Text(after)) => before.id() == after.id(),
        (Some(before), after) => std::mem::discriminant(before) == std::mem::discriminant(after),
        (None, _) => false,
    }
}
