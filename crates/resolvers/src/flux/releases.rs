//! `HelmRelease`: its chart's real name, and its values with those of `valuesFrom` beneath them.

use super::kustomization::{TOOL, references};
use super::objects::{self, Objects};
use crate::gitops::Checkout;
use crate::helm::{self, Release};
use crate::hiding::may_patch_addresses;
use crate::missing;
use netvet_base::limits::Exceeded;
use netvet_base::source::{Cause, Type, Value};
use netvet_base::text;
use netvet_deploy::{Deployment, Document, Item, Repository, Resolution};
use std::cell::LazyCell;

const GROUP: &str = "helm.toolkit.fluxcd.io/";

/// Runs after every tool that can deploy a release, since any may bring the objects that it names.
pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let files = repository.mentioning(GROUP);
    if files.is_empty() {
        return Ok(());
    }
    let is_free = |file: usize| !resolution.is_claimed(file);
    let free: Vec<usize> = repository.searchable().filter(|&file| is_free(file)).collect();
    let loose: Vec<usize> = files.into_iter().filter(|&file| is_free(file) && names_others(repository, file)).collect();
    for file in loose {
        resolution.claim(file);
        let items = repository.documents(file).iter().cloned().map(Item::from).collect();
        resolution.deployments.push(Deployment::new(TOOL, file, items));
    }
    let by_hand = LazyCell::new(|| Objects::of_files(repository, free.into_iter()));
    let checkout = LazyCell::new(|| Checkout::new(repository, &references(repository)));
    for mut deployment in std::mem::take(&mut resolution.deployments) {
        let deployed = || deployment.items.iter().filter_map(Item::as_object);
        if deployed().any(|document| is_release(&document.value)) {
            let mut objects = Objects::default();
            objects.extend(deployed());
            let root = deployment.file;
            let find = |kind: &str, name: &str, user: &Value<'t>| {
                objects.find(kind, name, user).or_else(|| by_hand.nearest(kind, name, repository, root)).cloned()
            };
            let locate = |file: usize, path: &str| checkout.folder(file, "", path);
            Releases { repository, resolution, find: &find, locate: &locate }.complete(&mut deployment)?;
        }
        resolution.deployments.push(deployment);
    }
    Ok(())
}

fn is_release(object: &Value<'_>) -> bool {
    object.str_at("kind") == "HelmRelease" && object.str_at("apiVersion").starts_with(GROUP)
}

/// It holds a release that cannot be read by itself.
fn names_others(repository: &Repository<'_>, file: usize) -> bool {
    let parsed = repository.parsed(file);
    let mut releases = parsed.documents.iter().map(|document| &document.value).filter(|value| is_release(value));
    parsed.errors.is_empty()
        && releases.any(|release| {
            ["spec.valuesFrom", "spec.chartRef", "spec.postRenderers"].iter().any(|path| release.get(path).is_set())
        })
}

struct Releases<'r, 't> {
    repository: &'r Repository<'t>,
    resolution: &'r mut Resolution<'t>,
    /// An object by kind and name, for the object that names it.
    find: &'r dyn Fn(&str, &str, &Value<'t>) -> Option<Document<'t>>,
    locate: &'r dyn Fn(usize, &str) -> Option<String>,
}

impl<'t> Releases<'_, 't> {
    fn complete(&mut self, deployment: &mut Deployment<'t>) -> Result<(), Exceeded> {
        for item in std::mem::take(&mut deployment.items) {
            let release = item.as_object().filter(|object| is_release(&object.value) && !item.placement.is_alternative);
            let Some(mut document) = release else {
                deployment.items.push(item);
                continue;
            };
            let chart = self.chart_of(&document.value);
            let mut release = Release::new(chart.str_at("chart"), chart.key("chart").place());
            let local = self.local_chart(&chart, document.file, &mut release);
            self.layer_values(&document.value, &mut release);
            let is_suspended = document.value.get("spec.suspend").is_on() && document.file != deployment.file;
            if let Some(local) = local.filter(|_| !is_suspended) {
                self.install(local, release, &document.value, deployment)?;
                continue;
            }
            restate(&mut document.value, &chart, &release);
            if is_suspended {
                let suspension = Cause::RunTime.at(document.value.get("spec.suspend").place());
                self.resolution.mark_unused(document.file);
                self.resolution.deployments.push(Deployment::new(TOOL, document.file, vec![document.into()]));
                // What it installed before is still there.
                deployment.missing.add(missing::in_release(&release.chart, &release.values, &suspension));
            } else {
                deployment.items.push(document.into());
            }
        }
        Ok(())
    }

    /// What `spec.chart.spec` holds, or would hold in place of a `chartRef`.
    fn chart_of(&self, release: &Value<'t>) -> Value<'t> {
        let reference = release.get("spec.chartRef");
        if !reference.is_set() {
            return release.get("spec.chart.spec");
        }
        match (self.find)(reference.str_at("kind"), reference.str_at("name"), release) {
            Some(Document { value, .. }) if value.get("spec.chart").is_set() => value.key("spec"),
            Some(Document { value, .. })
                if !netvet_deploy::helm::chart_name(value.str_at("spec.url")).contains('$') =>
            {
                Value::map(
                    reference.place(),
                    [("chart", value.get("spec.url")), ("version", value.get("spec.ref.tag"))],
                )
            }
            _ => Value::map(reference.place(), [("chart", reference.key("name"))]),
        }
    }

    /// The `Chart.yaml` of a chart in this repository, whose `valuesFiles` it adds to the release.
    fn local_chart(&mut self, chart: &Value<'t>, user: usize, release: &mut Release<'t>) -> Option<usize> {
        let is_in_git = chart.str_at("sourceRef.kind") == "GitRepository";
        let folder = if is_in_git { (self.locate)(user, chart.str_at("chart")) } else { None };
        for path in chart.key("valuesFiles").items() {
            let located = if is_in_git { (self.locate)(user, path.str()) } else { None };
            let file = located.and_then(|path| self.repository.find(path.trim_end_matches('/')));
            release.layer_file(self.repository, file);
            if let Some(file) = file {
                self.resolution.claim(file);
            }
        }
        helm::chart_in(self.repository, &folder?)
    }

    /// The entries of `valuesFrom` in order, and then the inline values.
    fn layer_values(&mut self, object: &Value<'t>, release: &mut Release<'t>) {
        let (inline, mut over_inline) = (object.get("spec.values"), Vec::new());
        for reference in object.get("spec.valuesFrom").items() {
            let (text, path) = (self.text_of(&reference, object), reference.key("targetPath"));
            match text {
                None if reference.key("optional").is_on() => release.leave_open(),
                _ if path.is_set() => {
                    let text = text.unwrap_or_else(|| Value::opaque(Cause::OutOfSight, "", reference.place()));
                    // Flux lays the inline values over these first. It then sets the path in a collection that it
                    // shares with them, unless an earlier entry has made it copy that.
                    let parent = path.str().rfind(['.', '[']).map(|end| release.values.get(&path.str()[..end]));
                    let is_shared = parent.is_some_and(|parent| parent.type_of() != Type::Map);
                    release.layer(&inline);
                    set_target(release, &reference, &text);
                    if is_shared {
                        over_inline.push((reference, text));
                    }
                }
                Some(text) => release.layer_text(self.repository, &text),
                None => release.unseen_layer(),
            }
        }
        let mut changed = Release::new("", release.place.clone());
        changed.layer(&inline);
        for (reference, text) in
            over_inline.iter().filter(|(reference, _)| reaches(&inline, reference.str_at("targetPath")))
        {
            set_target(&mut changed, reference, text);
        }
        release.layer_release(&changed);
        if may_patch_addresses(&object.get("spec.postRenderers")) {
            release.unmodelled_layer();
        }
    }

    fn text_of(&mut self, reference: &Value<'t>, user: &Value<'t>) -> Option<Value<'t>> {
        let source = (self.find)(reference.str_at("kind"), reference.str_at("name"), user)?;
        let key = Some(reference.str_at("valuesKey")).filter(|key| !key.is_empty()).unwrap_or("values.yaml");
        let text = Some(objects::entry(&source.value, key)).filter(Value::is_set)?;
        // A generator has left this file free, in case no release reads it.
        let start = text.slice(0..0).place();
        if start.object.file != source.file && start.trail.is_empty() {
            self.resolution.claim(start.object.file);
        }
        Some(text)
    }

    fn install(
        &mut self,
        chart: usize,
        mut release: Release<'t>,
        object: &Value<'t>,
        deployment: &mut Deployment<'t>,
    ) -> Result<(), Exceeded> {
        let first_of = |paths: [&str; 2]| paths.map(|path| object.get(path)).into_iter().find(Value::is_set);
        release.name = first_of(["spec.releaseName", "metadata.name"]).unwrap_or_default();
        release.namespace = first_of(["spec.targetNamespace", "metadata.namespace"]).unwrap_or_default();
        let installed = helm::install(self.repository, chart, release)?;
        installed.claim(self.repository, self.resolution);
        deployment.missing.add(installed.missing);
        deployment.items.extend(installed.items);
        Ok(())
    }
}

/// Quotes make a string of the text, as `--set-string` does.
fn set_target<'t>(release: &mut Release<'t>, reference: &Value<'t>, text: &Value<'t>) {
    let (path, bare) = (reference.key("targetPath"), text::unquoted(text));
    let value = bare.clone().used_at(path.place());
    if reference.key("literal").is_on() {
        release.put(path.str(), text.clone().used_at(path.place()));
    } else if bare.str().len() < text.str().len() {
        release.set_path_to_string(path.str(), &value);
    } else {
        release.set_path(path.str(), &value);
    }
}

/// Whether the values hold the outermost collection of a path.
fn reaches(values: &Value<'_>, path: &str) -> bool {
    values.key(path.split(['.', '[']).next().unwrap_or("")).is_set()
}

/// Rewrites a release so that it names nothing else.
fn restate<'t>(object: &mut Value<'t>, chart: &Value<'t>, release: &Release<'t>) {
    if object.get("spec.chartRef").is_set() {
        object.set(&["spec", "chart", "spec"], chart.clone());
    }
    if ["spec.valuesFrom", "spec.postRenderers"].iter().any(|path| object.get(path).is_set())
        || chart.key("valuesFiles").is_set()
    {
        object.remove(&["spec", "valuesFrom"]);
        object.set(&["spec", "values"], release.all_values());
    }
}
