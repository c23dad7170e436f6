//! A chart that lies in the repository: its dependencies' releases, and those of its templates that can hold addresses.

use super::release::{Release, merge_values};
use crate::go_template::Templates;
use netvet_base::limits::{self, Exceeded};
use netvet_base::paths;
use netvet_base::source::{Cause, Unknown, Value};
use netvet_deploy::{Document, Item, Repository, Resolution};

/// With any kind of pool, the kinds whose templates are filled in.
const RENDERED_KINDS: [&str; 9] = [
    "Application",
    "ApplicationSet",
    "EnvoyProxy",
    "Gateway",
    "HelmRelease",
    "Installation",
    "Kustomization",
    "Service",
    "ServiceCIDR",
];
/// What marks the ConfigMaps in which MetalLB and kube-vip keep pools.
const POOL_MAPS: [&str; 2] = ["address-pools", "kubevip"];

/// What installing a chart comes to.
#[derive(Default)]
pub struct Installed<'t> {
    pub items: Vec<Item<'t>>,
    /// The files that went into them.
    pub used: Vec<usize>,
    /// The folders of subcharts that the values turn off.
    pub disabled: Vec<String>,
    pub missing: Option<Unknown>,
    /// Charts and subcharts so far.
    count: usize,
}

impl Installed<'_> {
    pub fn claim(&self, repository: &Repository<'_>, resolution: &mut Resolution<'_>) {
        for &file in &self.used {
            resolution.claim(file);
        }
        for file in self.disabled.iter().flat_map(|folder| repository.under(folder)) {
            resolution.mark_unused(file);
        }
    }
}

/// The `Chart.yaml` of a folder.
pub fn chart_in(repository: &Repository<'_>, folder: &str) -> Option<usize> {
    repository.find(&format!("{folder}Chart.yaml"))
}

/// `chart` is a `Chart.yaml`, and `release` has the values that are laid over the chart's own.
pub fn install<'t>(repository: &Repository<'t>, chart: usize, release: Release<'t>) -> Result<Installed<'t>, Exceeded> {
    let mut installed = Installed::default();
    Chart::open(repository, chart, release, &mut installed).install(&mut installed)?;
    Ok(installed)
}

struct Chart<'r, 't> {
    repository: &'r Repository<'t>,
    file: usize,
    manifest: Value<'t>,
    /// With the chart's own values as its lowest layer.
    release: Release<'t>,
}

impl<'r, 't> Chart<'r, 't> {
    fn open(repository: &'r Repository<'t>, file: usize, mut release: Release<'t>, into: &mut Installed<'t>) -> Self {
        let manifest = repository.documents(file).first().map(|document| document.value.clone()).unwrap_or_default();
        into.used.push(file);
        into.count += 1;
        if let Some(defaults) = repository.find(&paths::join(repository.folder(file), "values.yaml")) {
            let over = std::mem::take(&mut release.values);
            release.layer_file(repository, Some(defaults));
            release.layer(&over);
            into.used.push(defaults);
        }
        if !release.name.is_set() {
            release.name = manifest.key("name");
        }
        Chart { repository, file, manifest, release }
    }

    fn install(&self, into: &mut Installed<'t>) -> Result<(), Exceeded> {
        if into.count > limits::SUBCHARTS {
            let path = self.repository.path(self.file);
            return Err(Exceeded(format!("{path}: a chart has over {} subcharts, or holds itself", limits::SUBCHARTS)));
        }
        let (name, dependencies) = (self.manifest.str_at("name"), self.dependencies());
        let mut release = self.release.clone();
        for dependency in &dependencies {
            self.install_dependency(dependency, into)?;
            release.values.remove(&[key_of(dependency)]);
        }
        // A copy of a published chart is known by its values. A wrapper may share that chart's name, and nothing else.
        let is_published = ["home", "sources"].iter().any(|key| self.manifest.key(key).is_set())
            && dependencies.iter().all(|dependency| dependency.str_at("name") != name);
        let first = into.items.len();
        self.render_templates(is_published, into)?;
        if is_published || into.items[first..].iter().all(|item| item.body.title().kind != "Service") {
            release.chart = if is_published { name.into() } else { format!("./{name}") };
            release.version = self.manifest.key("version");
            into.items.push(release.into_item());
        }
        Ok(())
    }

    /// Those that are listed, and those that merely lie in `charts/`.
    fn dependencies(&self) -> Vec<Value<'t>> {
        let (repository, folder) = (self.repository, self.repository.folder(self.file));
        let mut dependencies = self.manifest.key("dependencies").items();
        if let Some(file) = repository.find(&paths::join(folder, "requirements.yaml")) {
            dependencies
                .extend(repository.documents(file).iter().flat_map(|one| one.value.key("dependencies").items()));
        }
        let subcharts = paths::join_folder(folder, "charts");
        for file in repository.under(&subcharts) {
            if let Some((name, "Chart.yaml")) = repository.path(file)[subcharts.len()..].split_once('/')
                && dependencies.iter().all(|listed| listed.str_at("name") != name)
            {
                let place = self.manifest.key("name").place();
                dependencies.push(Value::map(place.clone(), [("name", Value::computed(name, place))]));
            }
        }
        dependencies
    }

    fn install_dependency(&self, dependency: &Value<'t>, into: &mut Installed<'t>) -> Result<(), Exceeded> {
        let (name, values) = (dependency.key("name"), &self.release.values);
        let relative = dependency.str_at("repository").strip_prefix("file://").map(String::from);
        let relative = relative.unwrap_or_else(|| format!("charts/{}", name.str()));
        let folder = paths::join_folder(self.repository.folder(self.file), &relative);
        if !is_enabled(dependency, values) {
            into.disabled.push(folder);
            return Ok(());
        }
        let mut release = self.release.clone();
        (release.chart, release.place, release.version) = (name.str().into(), name.place(), dependency.key("version"));
        release.values = Value::default();
        release.layer(&values.key(key_of(dependency)));
        if values.key("global").is_set() {
            merge_values(&mut release.values, &Value::map(name.place(), [("global", values.key("global"))]));
        }
        if let Some(file) = chart_in(self.repository, &folder) {
            return Chart::open(self.repository, file, release, into).install(into);
        }
        // Helm names a subchart's objects after both.
        if release.name.str() != key_of(dependency) {
            release.name = Value::computed(&format!("{}-{}", release.name.str(), key_of(dependency)), name.place());
        }
        into.items.push(release.into_item());
        Ok(())
    }

    fn render_templates(&self, is_published: bool, into: &mut Installed<'t>) -> Result<(), Exceeded> {
        let repository = self.repository;
        let folder = paths::join_folder(repository.folder(self.file), "templates");
        let is_helper = |&file: &usize| repository.name(file).starts_with('_');
        let mut templates = None;
        for file in repository.under(&folder).filter(|file| !is_helper(file)) {
            let text = &repository.file(file).text;
            if !text.contains("{{") {
                into.items.extend(repository.documents(file).iter().cloned().map(Item::from));
                into.used.push(file);
            } else if can_hold_addresses(text, is_published) {
                let templates = templates.get_or_insert_with(|| {
                    let mut templates = Templates::default();
                    for helper in repository.under(&folder).filter(is_helper) {
                        templates.define(&repository.text(helper));
                    }
                    templates
                });
                self.render(templates, file, into)?;
            }
        }
        Ok(())
    }

    fn render(&self, templates: &Templates<'t>, file: usize, into: &mut Installed<'t>) -> Result<(), Exceeded> {
        let source = self.repository.text(file);
        into.used.push(file);
        let Some(rendered) = templates.render(&source, &self.data()) else {
            into.missing.get_or_insert(Cause::NotModelled.at(source.place()));
            return Ok(());
        };
        let parsed = self.repository.documents_in(&rendered.text)?;
        into.missing = into.missing.take().or(rendered.missing);
        if !parsed.errors.is_empty() {
            into.missing.get_or_insert(Cause::NotModelled.at(source.place()));
        }
        let numbered = parsed.documents.into_iter().enumerate();
        into.items.extend(numbered.map(|(index, document)| Document { file, index, ..document }.into()));
        Ok(())
    }

    /// What a template sees as `.`.
    fn data(&self) -> Value<'t> {
        let Release { name, namespace, place, .. } = &self.release;
        let map = |entries: Vec<(&str, Value<'t>)>| Value::map(place.clone(), entries);
        let word = |text| Value::computed(text, place.clone());
        let namespace = if namespace.is_set() { namespace.clone() } else { word("default") };
        let chart = [("Name", "name"), ("Version", "version"), ("AppVersion", "appVersion")];
        let unknown = || Value::opaque(Cause::RunTime, "", place.clone());
        map(vec![
            ("Values", self.release.all_values()),
            ("Release", map(vec![("Name", name.clone()), ("Namespace", namespace), ("Service", word("Helm"))])),
            ("Chart", map(chart.map(|(key, written)| (key, self.manifest.key(written))).into())),
            ("Capabilities", unknown()),
            ("Files", unknown()),
            ("Subcharts", unknown()),
            ("Template", unknown()),
        ])
    }
}

/// The key that a dependency's values stand under.
fn key_of<'v>(dependency: &'v Value<'_>) -> &'v str {
    Some(dependency.str_at("alias")).filter(|alias| !alias.is_empty()).unwrap_or(dependency.str_at("name"))
}

/// The first condition that is set decides; else any tag that is on; else any that is off.
fn is_enabled(dependency: &Value<'_>, values: &Value<'_>) -> bool {
    let mut conditions = dependency.str_at("condition").split(',').map(|path| values.get(path.trim()));
    if let Some(condition) = conditions.find(|condition| condition.is_on() || condition.is_off()) {
        return condition.is_on();
    }
    let tags: Vec<_> = dependency.key("tags").items().iter().map(|tag| values.key("tags").key(tag.str())).collect();
    tags.iter().any(Value::is_on) || !tags.iter().any(Value::is_off)
}

/// A published chart's Services are left out, since its values already say what they hold.
fn can_hold_addresses(template: &str, is_published: bool) -> bool {
    let mut kinds = template.lines().filter_map(|line| line.strip_prefix("kind:"));
    kinds.any(|kind| match kind.trim().trim_matches(['"', '\'']) {
        "Service" | "ConfigMap" if is_published => false,
        "ConfigMap" => POOL_MAPS.iter().any(|mark| template.contains(mark)),
        kind => kind.ends_with("Pool") || RENDERED_KINDS.contains(&kind),
    })
}
