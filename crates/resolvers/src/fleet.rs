//! Fleet: each folder with a `fleet.yaml` is a bundle, which `targetCustomizations` vary by cluster.

use crate::gitops::{self, Destination, Root, Tree, Unit};
use crate::helm::{self, Release};
use crate::hiding::{has_unlisted_key, hidden};
use crate::ignore_file::IgnoreFile;
use crate::kustomize::{self, Build, Builder};
use netvet_base::limits::Exceeded;
use netvet_base::paths::{self, folders_above};
use netvet_base::selector::{self, Operator};
use netvet_base::source::{Cause, Value};
use netvet_deploy::{Document, Missing, Repository, Resolution};
use std::collections::{BTreeMap, BTreeSet};

const TOOL: &str = "Fleet";
pub const FILE_NAMES: [&str; 2] = ["fleet.yaml", "fleet.yml"];
const KEYS: [&str; 8] =
    ["defaultNamespace", "dependsOn", "helm", "kustomize", "labels", "namespace", "targetCustomizations", "yaml"];

/// With a key under `helm` that is on neither list, the values are unknown.
const MODELLED: &[&str] = &["chart", "releaseName", "repo", "values", "valuesFiles", "version"];
const OF_NO_BEARING: &[&str] = &[
    "atomic",
    "disableDNS",
    "disableDependencyUpdate",
    "disablePreProcess",
    "force",
    "maxHistory",
    "skipSchemaValidation",
    "takeOwnership",
    "timeoutSeconds",
    "waitForJobs",
];

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut builder = Builder::new(repository);
    let (mut by_target, mut untargeted) = (BTreeMap::<String, Tree<'t>>::new(), Vec::new());
    let tree = |file| Tree { root: Root::at(file), units: Vec::new(), is_unused: false };
    for file in repository.all().filter(|&file| FILE_NAMES.contains(&repository.name(file))) {
        let Some(spec) = specification(repository, file) else { continue };
        let mut bundle = Bundle { repository, builder: &mut builder, file, folder: repository.folder(file) };
        let customizations = spec.key("targetCustomizations").items();
        if customizations.is_empty() {
            let unit =
                Unit::new(spec.clone(), Destination::Local, repository.attempt(file, || bundle.build(&spec, &[]))?);
            untargeted.push(Tree { units: vec![unit], ..tree(file) });
        }
        let names: BTreeSet<String> = customizations.iter().flat_map(targets).collect();
        for name in names {
            let applied = applied_to(&name, &customizations, spec.str_at("targetCustomizationMode") == "AllMatches");
            if !applied.iter().any(|customization| customization.key("doNotDeploy").is_on()) {
                let build = repository.attempt(file, || bundle.build(&spec, &applied))?;
                let unit = Unit::new(spec.clone(), Destination::Named(name.clone()), build);
                by_target.entry(name).or_insert_with(|| tree(file)).units.push(unit);
            }
        }
        builder.use_file("", repository.path(file));
        builder.switch_off(paths::join_folder(repository.folder(file), "overlays"));
    }
    builder.finish(resolution);

    // Only Fleet knows which clusters get a bundle that names none, so any may have its pools.
    let is_pool = |document: Document<'_>| document.value.str_at("kind").ends_with("Pool");
    let may_lack_pools = untargeted.iter().any(|tree| tree.units[0].objects().any(is_pool));
    for tree in by_target.values_mut() {
        if may_lack_pools {
            tree.units[0].missing.add(Missing::anything(Cause::RunTime.at(repository.text(tree.root.file).place())));
        }
    }
    let parent = |tree: &Tree<'t>| folders_above(repository.path(tree.root.file)).nth(1);
    for tree in by_target.into_values().chain(gitops::merge(repository, untargeted, parent)) {
        resolution.deployments.extend(tree.into_deployments(TOOL, repository));
    }
    Ok(())
}

/// Other programs have files of this name.
fn specification<'t>(repository: &Repository<'t>, file: usize) -> Option<Value<'t>> {
    let spec = &repository.documents(file).iter().find(|document| document.value.is_set())?.value;
    (!spec.key("kind").is_set() && KEYS.iter().any(|key| spec.key(key).is_set())).then(|| spec.clone())
}

/// The first customization that selects a target, or all that do. Only Fleet knows whether labels select it too.
fn applied_to<'t>(target: &str, customizations: &[Value<'t>], takes_all: bool) -> Vec<Value<'t>> {
    let mut applied = Vec::new();
    for customization in customizations {
        let selector = customization.key("clusterSelector");
        let is_for_all = selector.is_set() && selector::of_object(&selector).is_some_and(|labels| labels.is_empty());
        let is_by_name = customization.key("clusterName").is_set();
        if targets(customization).iter().any(|name| name == target) || (is_for_all && !is_by_name) {
            applied.push(customization.clone());
            if !takes_all {
                break;
            }
        } else if takes_all && !is_by_name && customization.get("helm.values").is_set() {
            let mut possible = Value::default();
            let unknown = |value: &Value<'t>| hidden(value, &Cause::RunTime.at(selector.place()));
            let values = customization.get("helm.values");
            possible
                .set(&["helm", "values"], values.with_scalars(&mut |scalar| Some(unknown(scalar))).unwrap_or(values));
            applied.push(possible);
        }
    }
    applied
}

/// The clusters that a customization selects by name, or else its own name.
fn targets(customization: &Value<'_>) -> Vec<String> {
    let is_name = |label: &str| label.ends_with("/cluster-display-name") || label.ends_with("/cluster-name");
    let mut names: Vec<String> = customization.key("clusterName").each().iter().map(|name| name.str().into()).collect();
    for requirement in selector::of_object(&customization.key("clusterSelector")).unwrap_or_default() {
        if is_name(&requirement.key) && requirement.operator == Operator::In {
            names.extend(requirement.values);
        }
    }
    if names.is_empty() {
        let name = [customization.key("name"), customization.key("clusterGroup")].into_iter().find(Value::is_set);
        names.extend(name.map(|name| name.str().to_string()));
    }
    if names.is_empty() {
        let labels = customization.get("clusterSelector.matchLabels").entries();
        return vec![labels.iter().map(|(_, value)| value.str()).collect::<Vec<_>>().join("-")];
    }
    names
}

struct Bundle<'b, 'r, 't> {
    repository: &'b Repository<'t>,
    builder: &'b mut Builder<'r, 't>,
    file: usize,
    folder: &'t str,
}

impl<'t> Bundle<'_, '_, 't> {
    fn build(&mut self, spec: &Value<'t>, customizations: &[Value<'t>]) -> Result<Build<'t>, Exceeded> {
        let layers = [std::slice::from_ref(spec), customizations].concat();
        let option = |path: &str| layers.iter().map(|layer| layer.get(path)).rfind(Value::is_set).unwrap_or_default();
        let (chart, mut build) = (option("helm.chart"), Build::default());
        let chart_folder = paths::join_folder(self.folder, chart.str());
        let is_local = !option("helm.repo").is_set() && helm::chart_in(self.repository, &chart_folder).is_some();
        let is_chart = is_local || chart.is_set() || option("helm.repo").is_set();
        if is_chart {
            let name = if chart.is_set() { chart } else { option("helm.repo") };
            let place = if name.is_set() { name.place() } else { self.repository.text(self.file).place() };
            let mut release = Release::new(name.str(), place);
            release.name = option("helm.releaseName");
            release.namespace = Some(option("namespace")).filter(Value::is_set).unwrap_or(option("defaultNamespace"));
            release.version = option("helm.version");
            self.layer(&layers, &mut release);
            build = self.builder.install(release, is_local.then_some(&chart_folder))?;
        }
        match kustomize::file_in(self.repository, &paths::join_folder(self.folder, option("kustomize.dir").str())) {
            Some(file) => build.append(self.builder.build_file(file)?),
            None if is_chart => {}
            None => {
                let overlays: Vec<_> = layers.iter().flat_map(|layer| layer.get("yaml.overlays").items()).collect();
                build = self.manifests(&overlays);
            }
        }
        Ok(build)
    }

    /// `valuesFrom` and `templateValues` beat the values of every layer.
    fn layer(&mut self, layers: &[Value<'t>], release: &mut Release<'t>) {
        for helm in layers.iter().map(|layer| layer.key("helm")) {
            release.layer(&helm.key("values"));
            for path in helm.key("valuesFiles").items() {
                release.layer_file(self.repository, self.builder.use_file(self.folder, path.str()));
            }
        }
        if layers.iter().any(|layer| has_unlisted_key(&layer.key("helm"), &[MODELLED, OF_NO_BEARING])) {
            release.unmodelled_layer();
        }
        let is_label = |text: &Value<'t>| text.str().starts_with("global.fleet.clusterLabels.");
        let mut of_cluster =
            |text: &Value<'t>| is_label(text).then(|| Value::opaque(Cause::RunTime, text.str(), text.place()));
        if let Some(values) = release.values.with_scalars(&mut of_cluster) {
            release.values = values;
        }
    }

    /// Each `.fleetignore` holds for its folder and those below.
    fn is_ignored(&self, file: usize) -> bool {
        let path = self.repository.path(file);
        let folders = folders_above(path).filter(|folder| folder.starts_with(self.folder));
        folders
            .filter_map(|folder| IgnoreFile::find(self.repository, folder, ".fleetignore"))
            .any(|ignore| ignore.ignores(path))
    }

    /// An overlay's file takes the place of the one with its name, and `NAME_patch.yaml` patches `NAME.yaml`.
    fn manifests(&mut self, overlays: &[Value<'t>]) -> Build<'t> {
        let repository = self.repository;
        let mut builds: BTreeMap<String, Build<'t>> = BTreeMap::new();
        let folders = overlays.iter().map(|name| paths::join_folder(self.folder, &format!("overlays/{}", name.str())));
        for folder in std::iter::once(self.folder.into()).chain(folders).collect::<Vec<String>>() {
            for file in repository.under(&folder) {
                let name = &repository.path(file)[folder.len()..];
                if !paths::is_yaml(name) || name.starts_with("overlays/") || !self.owns(file) {
                    continue;
                }
                if self.is_ignored(file) {
                    self.builder.switch_off(repository.path(file).into());
                } else if !name.contains("_patch.") {
                    builds.insert(name.into(), self.builder.enter_manifest(file));
                } else if let Some(build) = builds.get_mut(&name.replace("_patch.", ".")) {
                    self.builder.patch_all(file, build);
                }
            }
        }
        let mut all = Build::default();
        for build in builds.into_values() {
            all.append(build);
        }
        all
    }

    /// A folder with a `fleet.yaml` of its own is another bundle.
    fn owns(&self, file: usize) -> bool {
        let bundle_in = |folder| FILE_NAMES.iter().find_map(|name| self.repository.find(&format!("{folder}{name}")));
        folders_above(self.repository.path(file)).find_map(bundle_in) == Some(self.file)
    }
}
