//! Ansible. An inventory is a set of files: its hosts, and the `group_vars` and `host_vars` beside them. With the
//! playbooks that are run on it, it is one deployment.

mod bearing;
mod cluster;
mod files;
mod local_roles;
mod play;
mod playbooks;
mod roles;
mod sources;
mod variables;

pub use playbooks::is_playbook;

use crate::shell;
use bearing::Bearing;
use local_roles::LocalRoles;
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_deploy::{Deployment, Repository, Resolution};
use play::Run;
use playbooks::Play;
use sources::{Source, Sources};
use std::borrow::Cow;

const TOOL: &str = "Ansible";
/// Only Kubespray has this role, in one spelling or the other. Its format knows what its playbooks do.
const KUBESPRAY_ROLES: [&str; 2] = ["roles/kubespray-defaults/", "roles/kubespray_defaults/"];

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut sources = Sources::find(repository, resolution)?;
    let playbooks = playbooks::all(repository);
    let roles = if playbooks.is_empty() { LocalRoles::default() } else { LocalRoles::find(repository) };
    let bearing = Bearing::new(repository, &roles);
    let kubesprays: Vec<&str> = roles
        .folders()
        .filter_map(|role| KUBESPRAY_ROLES.iter().find_map(|ending| role.strip_suffix(ending)))
        .collect();
    for (file, mut plays) in playbooks {
        plays.retain(|play| !kubesprays.iter().any(|folder| repository.path(play.file).starts_with(folder)));
        // A play may set facts for the next, so a playbook is judged whole.
        let leads_to_cluster = bearing.leads_to_cluster(plays.iter().map(|play| play.file));
        for play in &mut plays {
            play.leads_to_cluster = leads_to_cluster;
        }
        if !plays.is_empty() {
            sources.assign(repository, file, plays)?;
        }
    }
    let mut deployments = Vec::new();
    for source in &sources.all {
        let deployment =
            repository.attempt(source.file, || deploy(repository, source, &sources, &bearing, resolution))?;
        deployments.push((source.has_hosts() && !deployment.items.is_empty(), deployment));
    }
    // A lone inventory's name says nothing, and could only keep it from the rest of the repository.
    let are_several = deployments.iter().filter(|(is_cluster, _)| *is_cluster).count() > 1;
    for (is_cluster, mut deployment) in deployments {
        if are_several && is_cluster {
            deployment.target = paths::inventory_name(repository.path(deployment.file)).map(String::from);
        }
        resolution.deployments.push(deployment);
    }
    Ok(())
}

/// Inventories without their playbooks, which is enough for Kubespray's.
pub fn resolve_inventories<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    for Source { file, inventory, is_usable, .. } in Sources::find(repository, resolution)?.all {
        let signs = [cluster::KUBESPRAY_GROUPS, cluster::KUBESPRAY_VARIABLES];
        if is_usable && !signs.iter().any(|names| inventory.mentions(names)) {
            for (part, _) in inventory.documents.iter().flat_map(|root| root.tree().sources()) {
                resolution.mark_unfollowed(part, TOOL);
            }
        }
        let deployment = Deployment::new(TOOL, file, Vec::new());
        resolution.deployments.push(Deployment { inventory: Some(inventory), ..deployment });
    }
    Ok(())
}

fn deploy<'t>(
    repository: &Repository<'t>,
    source: &Source<'t>,
    sources: &Sources<'t>,
    bearing: &Bearing<'_, 't>,
    resolution: &mut Resolution<'t>,
) -> Result<Deployment<'t>, Exceeded> {
    let mut inventory = source.inventory.clone();
    let mut deployment = Deployment::new(TOOL, source.file, Vec::new());
    if source.is_usable && !inventory.mentions(cluster::KUBESPRAY_VARIABLES) {
        let mut run = Run::new(repository, Cow::Borrowed(&source.inventory), bearing, source.file);
        let folder_of = |play: &Play<'t>| repository.folder(play.file);
        for plays in source.plays.chunk_by(|one, other| folder_of(one) == folder_of(other)) {
            run.variables.inventory = sources.as_seen_from(source, folder_of(&plays[0]))?;
            run.variables.extra =
                shell::carriers::vagrantfile::extra_variables(repository, plays[0].file, source.has_hosts());
            run.plays(plays);
        }
        let outcome;
        (outcome, inventory.has_other_installer) = cluster::conclude(run, &mut resolution.findings);
        deployment = outcome.finish(TOOL, source.file, repository, resolution).unwrap_or(deployment);
        if inventory.has_other_installer {
            resolution.claim(source.file);
        }
    }
    Ok(Deployment { inventory: source.has_files.then_some(inventory), ..deployment })
}
