//! Omni's cluster templates: a `Cluster`, and sets of machines, each with patches that are inline or in files.

use super::{machine, patch};
use netvet_base::paths;
use netvet_base::source::Value;
use netvet_deploy::talos::Machine;
use netvet_deploy::{Deployment, Document, Repository, Resolution};
use std::collections::HashSet;

/// Returns the folders that hold a template.
pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Vec<&'t str> {
    let mut folders = Vec::new();
    for file in repository.mentioning("kind: ControlPlane") {
        let is_cluster = |Document { value, .. }: &&Document<'t>| {
            value.str_at("kind") == "Cluster"
                && value.get("talos.version").is_set()
                && !value.key("apiVersion").is_set()
        };
        if !resolution.is_claimed(file)
            && let Some(cluster) = repository.documents(file).iter().find(is_cluster)
        {
            deploy(cluster, repository, resolution);
            folders.push(repository.folder(file));
        }
    }
    folders
}

fn deploy<'t>(cluster: &Document<'t>, repository: &Repository<'t>, resolution: &mut Resolution<'t>) {
    let mut named = Value::map::<&str>(cluster.value.place(), []);
    named.set(&["cluster", "clusterName"], cluster.value.key("name"));
    let mut machines = Vec::new();
    let (mut seen, mut is_complete) = (HashSet::new(), true);
    for owner in repository.documents(cluster.file) {
        for entry in owner.value.key("patches").items() {
            let (inline, path) = (entry.key("inline"), entry.str_at("file"));
            if inline.is_set() {
                machines.push(machine::item(machine::of(patch::alone(&[inline], true), owner), owner));
            } else if let Some(file) = repository.find(&paths::join(repository.folder(cluster.file), path)) {
                let values: Vec<_> = repository.documents(file).iter().map(|patch| patch.value.clone()).collect();
                if let Some(first) = repository.documents(file).first().filter(|_| seen.insert(file)) {
                    machines.push(machine::item(machine::of(patch::alone(&values, true), first), first));
                }
                is_complete &= repository.parsed(file).errors.is_empty();
                resolution.claim(file);
            } else {
                is_complete = false;
            }
        }
    }
    let lead = Machine { declares: true, takes_defaults: is_complete, ..machine::of(vec![named], cluster) };
    machines.insert(0, machine::item(lead, cluster));
    resolution.claim(cluster.file);
    resolution.deployments.push(Deployment::new("Omni", cluster.file, machines));
}
