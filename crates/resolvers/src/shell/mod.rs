//! Shell scripts, and the files that carry commands. Nothing is run: statements are followed on paper, for the
//! commands that they come to and the files that they write.

mod azure;
mod builtins;
pub mod carriers;
mod conditions;
mod control;
mod expansion;
mod files;
mod helm;
mod interpreter;
mod invocations;
mod printing;
mod programs;
mod sed;
mod state;
mod tools;
mod variables;
mod watch;

pub use interpreter::Shell;
pub use watch::Invocation;

use crate::machine::{self, Listed, Outcome};
use netvet_base::finding::{Findings, Severity};
use netvet_base::limits::Exceeded;
use netvet_base::net::mention::mentions;
use netvet_base::paths::Carrier;
use netvet_deploy::rules::UNCHECKED_VALUE;
use netvet_deploy::{Repository, Resolution};
use std::collections::BTreeSet;

/// A script that is cut short may hide a fault if it holds one of these, whatever it takes its addresses from.
const SIGNS_OF_A_CLUSTER: &[&str] = &["kubeadm", "k3s", "rke2", "-cidr", "cilium", "metallb"];
/// With one of these, it may if it also holds an address.
const SIGNS_OF_A_TOOL: &[&str] =
    &["kube", "helm", "apiVersion", "az ", "aws ", "gcloud", "eksctl", "kops", "k0s", "k3d", "k8s", "talos", "oc "];
const LOST_SETUPS: &str = "the settings of k3s or RKE2 were not checked: branches set them up in more than 16 ways";

/// Each script that no other runs is one deployment.
pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut followed = Vec::new();
    let free: Vec<usize> = repository.searchable().filter(|&file| !resolution.is_claimed(file)).collect();
    for file in free {
        if let Some(carrier) = carriers::of_file(repository, file) {
            let work = || Ok(follow(repository, file, carrier).into_outcome(&mut resolution.findings));
            followed.push((file, carrier, repository.attempt(file, work)?));
        }
    }
    let runs = |one: usize, other: usize| {
        followed.binary_search_by_key(&one, |script| script.0).is_ok_and(|at| followed[at].2.used.contains(&other))
    };
    let pairs = followed.iter().flat_map(|(file, _, outcome)| outcome.used.iter().map(move |&used| (*file, used)));
    // Of two that run each other, the first counts.
    let run_by_others: BTreeSet<usize> =
        pairs.filter(|&(file, used)| file < used || !runs(used, file)).map(|(_, used)| used).collect();
    for (file, carrier, outcome) in followed {
        if carriers::is_never_yaml(carrier) {
            resolution.claim(file);
        }
        if !run_by_others.contains(&file) {
            let work = || Ok(outcome.finish(carriers::tool(carrier), file, repository, resolution));
            let deployment = repository.attempt(file, work)?;
            resolution.deployments.extend(deployment);
        }
    }
    Ok(())
}

/// Where a script or a pipeline runs one of these programs. Nowhere, if it is too long to follow.
pub fn invocations<'t>(
    repository: &Repository<'t>,
    file: usize,
    programs: &'static [&'static str],
) -> Vec<Invocation<'t>> {
    let mut shell = Shell::new(repository, file);
    shell.watch.programs = programs;
    shell.active.push(repository.path(file).into());
    match carriers::of_file(repository, file) {
        Some(carrier) => carriers::follow(carrier, &mut shell, file),
        None => carriers::pipeline::follow(&mut shell, file),
    }
    shell.call_uncalled_functions();
    if shell.exceeded.is_some() { Vec::new() } else { shell.watch.seen }
}

fn follow<'r, 't>(repository: &'r Repository<'t>, file: usize, carrier: Carrier) -> Shell<'r, 't> {
    let mut shell = Shell::new(repository, file);
    shell.outcome.used.insert(file);
    shell.active.push(repository.path(file).into());
    if files::installer_in(&repository.file(file).text).is_none() {
        carriers::follow(carrier, &mut shell, file);
        shell.call_uncalled_functions();
    }
    let nodes = shell.remote.values().filter(|machine| machine.is_node && machine.name.is_set());
    let nodes = nodes.map(|machine| Listed { name: machine.name.clone(), addresses: vec![machine.name.clone()] });
    if carrier != Carrier::Vagrantfile
        && let Some(machines) = machine::machines(nodes.collect(), true)
    {
        shell.outcome.add(machines);
    }
    shell
}

impl<'t> Shell<'_, 't> {
    /// Past a limit, nothing counts: the rest might have changed it.
    pub fn into_outcome(mut self, findings: &mut Findings) -> Outcome<'t> {
        for machine in self.remote.values().chain([&self.state.machine]) {
            self.outcome.add_machine(machine);
        }
        let start = self.repository.text(self.file).slice(0..0).place();
        if self.remote.values().chain([&self.state.machine]).any(|machine| machine.has_lost_setups) {
            self.repository.note_bound(start.clone(), LOST_SETUPS);
        }
        let Some(Exceeded(why)) = self.exceeded else {
            self.outcome.note_unknown_flags(findings);
            return self.outcome;
        };
        let texts = || self.outcome.used.iter().chain([&self.file]).map(|&file| &self.repository.file(file).text);
        let has_any = |signs: &[&str]| texts().any(|text| signs.iter().any(|sign| text.contains(sign)));
        let has_address = || {
            let mut addresses = texts().flat_map(|text| mentions(text)).map(|mention| mention.address);
            addresses.any(|address| !address.is_loopback() && !address.is_unspecified())
        };
        let may_hide_fault =
            self.is_of_cluster || has_any(SIGNS_OF_A_CLUSTER) || (has_any(SIGNS_OF_A_TOOL) && has_address());
        findings
            .add(&UNCHECKED_VALUE, &start, format!("what this file sets up was not checked: {why}"))
            .severity(if may_hide_fault { Severity::Warning } else { Severity::Note });
        Outcome::default()
    }
}
