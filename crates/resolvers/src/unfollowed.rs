//! Stands in for the tools that a lean engine leaves out. It only recognises their files, so that none passes in silence.

use crate::shell::carriers;
use crate::{ansible, arm, cloudformation, crossplane, fleet, kustomize, microk8s, terraform};
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::Value;
use netvet_deploy::{Repository, Resolution};

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    for file in repository.all() {
        let Some(tool) = tool_of(repository, file) else { continue };
        // A patch or a chart's values could raise a false alarm if it were read as it stands.
        for part in [file].into_iter().chain(parts_of(repository, file)) {
            resolution.claim(part);
            resolution.mark_unfollowed(part, tool);
        }
    }
    for file in cloudformation::templates(repository).into_keys() {
        resolution.mark_unfollowed(file, cloudformation::TOOL);
    }
    for file in crossplane::files(repository) {
        resolution.mark_unfollowed(file, crossplane::TOOL);
    }
    // Other objects share a file with these, so it is still read.
    for file in [repository.mentioning(".fluxcd.io/"), repository.mentioning("argoproj.io/")].concat() {
        if let Some(tool) = repository.documents(file).iter().find_map(|document| tool_of_object(&document.value)) {
            resolution.mark_unfollowed(file, tool);
        }
    }
    Ok(())
}

/// The tool without which the file means nothing.
fn tool_of(repository: &Repository<'_>, file: usize) -> Option<&'static str> {
    if repository.file(file).is_from_api_server() {
        None
    } else if terraform::recognises(repository, file) {
        Some("Terraform")
    } else if let Some(tool) = arm::tool_of(repository, file) {
        Some(tool)
    } else if repository.name(file) == paths::MICROK8S_RUNTIME {
        Some(microk8s::TOOL)
    } else if kustomize::recognises(repository, file) {
        Some("Kustomize")
    } else if repository.name(file) == "Chart.yaml" {
        Some("Helm")
    } else if repository.path(file).contains("helmfile") {
        Some("helmfile")
    } else if fleet::FILE_NAMES.contains(&repository.name(file)) {
        Some("Fleet")
    } else if ansible::is_playbook(repository, file) {
        Some("Ansible")
    } else {
        carriers::of_file(repository, file).map(carriers::tool)
    }
}

/// All of a chart, or the files that a kustomization names.
fn parts_of(repository: &Repository<'_>, file: usize) -> Vec<usize> {
    let folder = repository.folder(file);
    if repository.name(file) == "Chart.yaml" {
        return repository.under(folder).collect();
    }
    let mut named = Vec::new();
    if kustomize::recognises(repository, file) {
        for document in repository.documents(file) {
            document.value.with_scalars(&mut |scalar| {
                named.extend(repository.find(&paths::join(folder, scalar.str())));
                None
            });
        }
    }
    named
}

/// The tool that deploys, for this object, what is written elsewhere.
fn tool_of_object(object: &Value<'_>) -> Option<&'static str> {
    let (group, _) = object.str_at("apiVersion").split_once('/')?;
    let names_others = || object.get("spec.valuesFrom").is_set() || object.get("spec.chartRef").is_set();
    match (group, object.str_at("kind")) {
        ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some("Flux"),
        ("helm.toolkit.fluxcd.io", "HelmRelease") if names_others() => Some("Flux"),
        ("argoproj.io", "Application" | "ApplicationSet") => Some("Argo CD"),
        _ => None,
    }
}
