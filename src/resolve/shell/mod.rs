//! Shell scripts, and the files that carry commands. Nothing is run: statements are followed on paper, for the
//! commands that they come to and the files that they write.

pub mod carriers;
mod conditions;
mod expansion;
mod files;
mod interpreter;
mod programs;
mod state;
mod tools;

pub use interpreter::Shell;

use super::machine::{self, Listed, Outcome};
use super::{Repository, Resolution};
use crate::limits::Exceeded;
use carriers::Carrier;
use std::collections::BTreeSet;

/// Each script that no other runs is one deployment.
pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut followed = Vec::new();
    for file in repository.searchable().filter(|&file| !resolution.is_claimed(file)) {
        if let Some(carrier) = carriers::of_file(repository, file) {
            followed.push((file, carrier, follow(repository, file, carrier)?));
        }
    }
    let runs = |one: usize, other: usize| {
        followed.binary_search_by_key(&one, |own| own.0).is_ok_and(|at| followed[at].2.used.contains(&other))
    };
    let pairs = followed.iter().flat_map(|(file, _, outcome)| outcome.used.iter().map(move |&used| (*file, used)));
    // Of two that run each other, the first counts.
    let run_by_others: BTreeSet<usize> =
        pairs.filter(|&(file, used)| file < used || !runs(used, file)).map(|(_, used)| used).collect();
    for (file, carrier, outcome) in followed {
        if carrier.is_never_yaml() {
            resolution.claim(file);
        }
        if !run_by_others.contains(&file) {
            let deployment = outcome.finish(carrier.tool(), file, repository, resolution);
            resolution.deployments.extend(deployment);
        }
    }
    Ok(())
}

fn follow<'t>(repository: &Repository<'t>, file: usize, carrier: Carrier) -> Result<Outcome<'t>, Exceeded> {
    let mut shell = Shell::new(repository, file);
    shell.outcome.used.insert(file);
    shell.active.push(repository.path(file).into());
    if files::installer_in(&repository.file(file).text).is_none() {
        carrier.follow(&mut shell, file);
        shell.call_uncalled_functions();
    }
    let nodes = shell.remote.values().filter(|machine| machine.is_node && machine.name.is_set());
    let nodes = nodes.map(|machine| Listed { name: machine.name.clone(), addresses: vec![machine.name.clone()] });
    if carrier != Carrier::Vagrantfile
        && let Some(document) = machine::machines(nodes.collect(), true)
    {
        shell.outcome.add(document);
    }
    shell.into_outcome()
}

impl<'t> Shell<'_, 't> {
    pub fn into_outcome(mut self) -> Result<Outcome<'t>, Exceeded> {
        for machine in self.remote.values().chain([&self.state.machine]) {
            self.outcome.add_machine(machine);
        }
        match self.exceeded {
            Some(exceeded) => Err(exceeded.in_file(self.repository.path(self.file))),
            None => Ok(self.outcome),
        }
    }
}
