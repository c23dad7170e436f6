//! What is known of Terragrunt's units while they are evaluated, and which of them form one deployment.

use super::inputs::Inputs;
use netvet_base::order::Order;
use netvet_base::source::key_step;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A file means something else to each unit. All three are files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Context {
    pub file: usize,
    /// The one that includes it, or itself. Paths start from its folder.
    pub head: usize,
    pub unit: usize,
}

impl Context {
    /// The same, with paths that start from the file's own folder.
    pub fn at_its_folder(self) -> Context {
        Context { head: self.file, ..self }
    }
}

#[derive(Default)]
pub struct Units {
    pub frames: HashMap<Context, usize>,
    /// The instance of each unit's file, if its module bears on addresses.
    pub calls: HashMap<usize, Option<usize>>,
    /// What the command line of a unit's run sets.
    pub passed: HashMap<usize, Inputs>,
    /// A unit, and one whose outputs it uses.
    pub uses: BTreeSet<(usize, usize)>,
    /// Those of the local modules that units call, and of the units that add to them.
    pub folders_taken: BTreeSet<String>,
    /// How many units' folders end so.
    endings: HashMap<String, usize>,
}

impl Units {
    pub fn new<'f>(folders: impl Iterator<Item = &'f str>) -> Units {
        let mut units = Units::default();
        for ending in folders.flat_map(endings) {
            *units.endings.entry(ending.into()).or_default() += 1;
        }
        units
    }

    /// As much of its folder as tells it from the others.
    pub fn address(&self, folder: &str) -> String {
        let is_telling = |ending: &&str| self.endings.get(*ending).is_none_or(|&count| count == 1);
        format!("unit{}", key_step(endings(folder).find(is_telling).unwrap_or(folder.trim_end_matches('/'))))
    }

    /// The units that outputs connect. Where it can, each stack starts with one that no other uses.
    pub fn stacks(&self, units: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut neighbours: BTreeMap<usize, Vec<usize>> = units.map(|unit| (unit, Vec::new())).collect();
        for &(user, used) in &self.uses {
            neighbours.entry(user).or_default().push(used);
            neighbours.entry(used).or_default().push(user);
        }
        let used: BTreeSet<usize> = self.uses.iter().map(|&(_, used)| used).collect();
        let mut stacks = Vec::new();
        while let Some((first, mut waiting)) = neighbours.pop_first() {
            let mut stack = vec![first];
            while let Some(unit) = waiting.pop() {
                if let Some(further) = neighbours.remove(&unit) {
                    stack.push(unit);
                    waiting.extend(further);
                }
            }
            stack.order_by_key(|&unit| (used.contains(&unit), unit));
            stacks.push(stack);
        }
        stacks
    }
}

/// `c`, `b/c` and `a/b/c` of `a/b/c/`.
fn endings(folder: &str) -> impl Iterator<Item = &str> {
    let path = folder.trim_end_matches('/');
    path.rmatch_indices('/').map(|(at, _)| &path[at + 1..]).chain([path])
}
