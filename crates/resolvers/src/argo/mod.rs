//! Argo CD: Applications and ApplicationSets, by the cluster that they are sent to.

mod generators;
mod sources;
mod template;

use crate::gitops::{self, Census, Checkout, Destination, Holders, Reference, Root, Unit};
use crate::helm;
use crate::kustomize::{Build, Builder};
use netvet_base::glob::split_at_wildcard;
use netvet_base::limits::Exceeded;
use netvet_base::paths::{self, folders_above};
use netvet_base::source::Value;
use netvet_deploy::{Body, Document, Item, Repository, Resolution};
use sources::Sources;
use std::collections::HashSet;

const TOOL: &str = "Argo CD";
const GROUP: &str = "argoproj.io/";
/// The chart whose values are Applications.
const APPS_CHART: &str = "argocd-apps";

struct Context<'c, 't> {
    repository: &'c Repository<'t>,
    checkout: Checkout<'c, 't>,
}

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut files = repository.mentioning(GROUP);
    files.retain(|&file| paths::is_yaml(repository.path(file)) && repository.file(file).text.contains("Application"));
    let (mut holders, mut references) = (Vec::new(), Vec::new());
    for &file in &files {
        if let Some(chart) = chart_of_template(repository, file) {
            holders.push(chart);
            continue;
        }
        for Document { value, .. } in repository.documents(file).iter().filter(|one| is_ours(&one.value)) {
            holders.push(file);
            collect_references(file, &value.key("spec"), &mut references);
        }
    }
    holders.extend(repository.mentioning(APPS_CHART).into_iter().filter(|&file| repository.name(file) == "Chart.yaml"));
    if holders.is_empty() {
        return Ok(());
    }
    let cx = Context { repository, checkout: Checkout::new(repository, &references) };
    let holders = Holders::above(repository, &holders);
    let candidates = holders.outermost.iter().filter(|&&file| repository.parsed(file).errors.is_empty());
    let candidates = candidates.filter(|&&file| !resolution.is_claimed(file)).map(|&file| Root::at(file)).collect();
    let follow = |builder: &mut Builder<'_, 't>, root: &Root, seed| cx.follow(builder, root, seed);
    for tree in gitops::walk(repository, resolution, &holders, candidates, &follow)? {
        resolution.deployments.extend(tree.into_deployments(TOOL, repository));
    }
    cx.mark_commented_paths(&files, resolution);
    Ok(())
}

impl<'t> Context<'_, 't> {
    fn follow(&self, builder: &mut Builder<'_, 't>, root: &Root, seed: Build<'t>) -> Result<Vec<Unit<'t>>, Exceeded> {
        let (mut units, mut seen) = (vec![Unit::new(Value::default(), Destination::Local, seed)], HashSet::new());
        let (mut census, mut next) = (Census::new(self.repository.path(root.file), "Applications"), 0);
        while let Some(parent) = units.get_mut(next) {
            next += 1;
            let (applications, home) = (self.applications_in(parent)?, parent.destination.clone());
            for application in applications {
                let destination = destination(&application, &home);
                let paths: Vec<String> =
                    sources_of(&application.value).iter().map(|one| one.str_at("path").into()).collect();
                if !seen.insert((application.file, gitops::identity(&application.value), paths, destination.clone())) {
                    continue;
                }
                census.count(&destination)?;
                let build = Sources { cx: self, builder, application: &application }.build()?;
                let mut unit = Unit::new(application.value, destination, build);
                default_namespace(&mut unit);
                units.push(unit);
            }
        }
        Ok(units)
    }

    /// What an Application that is commented out would apply.
    fn mark_commented_paths(&self, files: &[usize], resolution: &mut Resolution<'t>) {
        for &file in files {
            let comments = self.repository.file(file).text.lines().filter(|line| line.trim_start().starts_with('#'));
            let paths = comments.filter_map(|line| line.trim_start_matches([' ', '#', '-']).strip_prefix("path:"));
            let folders =
                paths.filter_map(|path| self.checkout.folder(file, "", path.trim().trim_matches(['"', '\''])));
            for folder in folders.filter(|folder| !self.repository.path(file).starts_with(folder)) {
                for inner in self.repository.under(&folder) {
                    if !resolution.is_claimed(inner) {
                        resolution.mark_unused(inner);
                    }
                }
            }
        }
    }

    fn applications_in(&self, unit: &mut Unit<'t>) -> Result<Vec<Document<'t>>, Exceeded> {
        let mut applications = Vec::new();
        for object in unit.items.iter().flat_map(objects_in) {
            if object.value.get("spec.generators").is_set() {
                let (made, excluded) = generators::applications(self, &object)?;
                applications.extend(made);
                unit.excluded.extend(excluded);
            } else {
                applications.push(object);
            }
        }
        Ok(applications)
    }
}

fn is_ours(object: &Value<'_>) -> bool {
    matches!(object.str_at("kind"), "Application" | "ApplicationSet") && object.str_at("apiVersion").starts_with(GROUP)
}

/// The Applications and ApplicationSets that an item is, or has the chart for them make.
fn objects_in<'t>(item: &Item<'t>) -> Vec<Document<'t>> {
    let release = match &item.body {
        Body::Release(release) if release.chart == APPS_CHART => release,
        _ => return item.as_object().into_iter().filter(|object| is_ours(&object.value)).collect(),
    };
    let mut objects = Vec::new();
    for group in ["applications", "applicationsets"].map(|key| release.values.key(key)) {
        let keyed = group.entries().into_iter().map(|(name, spec)| (Value::computed(&name, spec.place()), spec));
        for (name, spec) in keyed.chain(group.items().into_iter().map(|spec| (spec.key("name"), spec))) {
            let metadata = Value::map(spec.place(), [("name", name)]);
            let value = Value::map(spec.place(), [("metadata", metadata), ("spec", spec)]);
            objects.push(Document { value, file: item.file, index: item.index });
        }
    }
    objects
}

fn chart_of_template(repository: &Repository<'_>, file: usize) -> Option<usize> {
    let mut charts = folders_above(repository.path(file)).filter_map(|folder| folder.strip_suffix("templates/"));
    charts.find_map(|folder| helm::chart_in(repository, folder))
}

fn sources_of<'t>(application: &Value<'t>) -> Vec<Value<'t>> {
    let (several, dry) = (application.get("spec.sources").items(), application.get("spec.sourceHydrator.drySource"));
    if dry.is_set() {
        return vec![dry];
    }
    if several.is_empty() { application.get("spec.source").each() } else { several }
}

/// The same for every spelling of one repository's URL.
fn source_key(source: &Value<'_>) -> String {
    let url = source.str_at("repoURL").trim_end_matches('/').trim_end_matches(".git");
    url.rsplit(['/', ':']).take(2).collect::<Vec<_>>().join(" ").to_ascii_lowercase()
}

/// The paths that sources and Git generators give, up to any wildcard or template.
fn collect_references(file: usize, value: &Value<'_>, references: &mut Vec<Reference>) {
    if value.key("repoURL").is_set() {
        let entries = [vec![value.clone()], value.key("directories").items(), value.key("files").items()].concat();
        for path in entries.iter().map(|entry| entry.str_at("path")) {
            let path = if path.contains(['*', '?', '[', '{']) { split_at_wildcard(path).0 } else { path };
            references.push(Reference { file, source: source_key(value), path: path.into() });
        }
        return;
    }
    for inner in value.entries().into_iter().map(|(_, inner)| inner).chain(value.items()) {
        collect_references(file, &inner, references);
    }
}

/// To an Argo CD that was itself sent to a cluster, that cluster is its own.
fn destination(application: &Document<'_>, home: &Destination) -> Destination {
    let names = ["spec.destination.name", "spec.destination.server"].map(|path| application.value.get(path));
    match names.into_iter().find(|name| !name.str().is_empty()) {
        Some(name) if name.is_unknown() => Destination::Selected(format!("{}:{}", application.file, application.index)),
        Some(name) if name.str() != "in-cluster" && !name.str().contains("//kubernetes.default") => {
            Destination::Named(name.str().into())
        }
        _ => home.clone(),
    }
}

/// Two Services with one name are told apart by the namespaces that their Applications give them.
fn default_namespace(unit: &mut Unit<'_>) {
    let namespace = unit.object.get("spec.destination.namespace");
    for item in &mut unit.items {
        if let Body::Object(value) = &mut item.body
            && value.str_at("kind") == "Service"
            && namespace.is_set()
            && !value.get("metadata.namespace").is_set()
        {
            value.set(&["metadata", "namespace"], namespace.clone());
        }
    }
}
