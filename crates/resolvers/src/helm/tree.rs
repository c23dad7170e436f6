//! A chart that lies in the repository, with its subcharts, and the values that each of them gets.

use super::release::merge_values;
use crate::hiding::hidden;
use crate::ignore_file::IgnoreFile;
use netvet_base::limits::{self, Exceeded};
use netvet_base::paths;
use netvet_base::source::{Cause, Type, Unknown, Value};
use netvet_deploy::Repository;

pub struct Chart<'t> {
    /// Its `Chart.yaml`.
    pub file: usize,
    pub manifest: Value<'t>,
    /// Its `values.yaml`, over what it imports.
    defaults: Value<'t>,
    pub templates: Vec<usize>,
    /// The files that Helm does not load.
    pub ignored: Vec<usize>,
    /// Its other files that were read.
    pub settings: Vec<usize>,
    pub dependencies: Vec<Dependency<'t>>,
}

pub struct Dependency<'t> {
    /// As `dependencies` lists it.
    pub entry: Value<'t>,
    pub folder: String,
    /// `None` if it is out of sight.
    pub chart: Option<Chart<'t>>,
    /// `None` if that is unknown.
    pub is_enabled: Option<bool>,
}

/// The `Chart.yaml` of a folder.
pub fn chart_in(repository: &Repository<'_>, folder: &str) -> Option<usize> {
    repository.find(&format!("{folder}Chart.yaml"))
}

pub struct Loader<'l, 't> {
    pub repository: &'l Repository<'t>,
    /// Why every default is unknown, if it is.
    pub over_defaults: Option<&'l Unknown>,
    /// Charts and subcharts so far.
    pub count: usize,
}

impl<'t> Loader<'_, 't> {
    /// A chart that is loaded, or packed, from a folder of its own.
    pub fn load(&mut self, file: usize) -> Result<Chart<'t>, Exceeded> {
        let ignore = IgnoreFile::find(self.repository, self.repository.folder(file), ".helmignore");
        let mut chart = self.load_within(file, ignore.as_ref())?;
        chart.settings.extend(ignore.map(|ignore| ignore.file));
        Ok(chart)
    }

    fn load_within(&mut self, file: usize, ignore: Option<&IgnoreFile<'t>>) -> Result<Chart<'t>, Exceeded> {
        let (repository, folder) = (self.repository, self.repository.folder(file));
        self.count += 1;
        if self.count > limits::SUBCHARTS {
            let path = repository.path(file);
            return Err(Exceeded(format!("{path}: a chart has over {} subcharts, or holds itself", limits::SUBCHARTS)));
        }
        let is_ignored = |file: &usize| ignore.is_some_and(|ignore| ignore.ignores(repository.path(*file)));
        let find = |name: &str| repository.find(&paths::join(folder, name)).filter(|file| !is_ignored(file));
        let manifest = repository.documents(file).first().map(|document| document.value.clone()).unwrap_or_default();
        let (ignored, templates) = repository.under(&paths::join_folder(folder, "templates")).partition(is_ignored);

        let mut entries = manifest.key("dependencies").items();
        let requirements = find("requirements.yaml").into_iter().flat_map(|file| repository.documents(file));
        entries.extend(requirements.flat_map(|document| document.value.key("dependencies").items()));
        // What merely lies in `charts/` is a dependency too.
        let subcharts = paths::join_folder(folder, "charts");
        for inner in repository.under(&subcharts).filter(|inner| !is_ignored(inner)) {
            if let Some((name, "Chart.yaml")) = repository.path(inner)[subcharts.len()..].split_once('/')
                && !name.starts_with(['_', '.'])
                && entries.iter().all(|listed| listed.str_at("name") != name)
            {
                let place = manifest.key("name").place();
                entries.push(Value::map(place.clone(), [("name", Value::computed(name, place))]));
            }
        }
        let mut dependencies = Vec::new();
        for entry in entries {
            let elsewhere = entry.str_at("repository").strip_prefix("file://");
            let folder = paths::join_folder(folder, elsewhere.unwrap_or(&format!("charts/{}", entry.str_at("name"))));
            let chart = match chart_in(repository, &folder) {
                Some(inner) if folder.starts_with(&subcharts) => Some(self.load_within(inner, ignore)?),
                Some(inner) => Some(self.load(inner)?),
                None => None,
            };
            dependencies.push(Dependency { entry, folder, chart, is_enabled: Some(true) });
        }
        let values = find("values.yaml");
        let mut defaults = self.defaults(values, &manifest);
        // Releases of Helm differ in whether a chart's own null removes its subchart's default.
        let mut doubt =
            |value: &Value<'t>| (!value.is_set()).then(|| Value::opaque(Cause::NotModelled, "…", value.place()));
        for dependency in dependencies.iter().filter(|dependency| dependency.chart.is_some()) {
            let given = defaults.key(dependency.key());
            if let Some(doubted) = given.with_scalars(&mut doubt).filter(|_| given.is_set()) {
                defaults.set(&[dependency.key()], doubted);
            }
        }
        Ok(Chart { file, manifest, defaults, templates, ignored, settings: values.into_iter().collect(), dependencies })
    }

    fn defaults(&self, file: Option<usize>, manifest: &Value<'t>) -> Value<'t> {
        let mut defaults = Value::map::<&str>(manifest.place(), []);
        if let Some(file) = file {
            let parsed = self.repository.parsed(file);
            for document in parsed.documents.iter().filter(|document| document.value.type_of() == Type::Map) {
                merge_values(&mut defaults, &document.value);
            }
            if !parsed.errors.is_empty() {
                defaults.mark_partial(Cause::Invalid.at(self.repository.text(file).place()));
            }
        }
        self.over_defaults.map_or(defaults.clone(), |why| hidden(&defaults, why))
    }
}

impl<'t> Dependency<'t> {
    /// The key that its values stand under.
    pub fn key(&self) -> &str {
        Some(self.entry.str_at("alias")).filter(|alias| !alias.is_empty()).unwrap_or(self.entry.str_at("name"))
    }

    /// The first condition that is a boolean decides; else any tag that is on; else any that is off.
    fn decide(&self, values: &Value<'t>, tags: &Value<'t>, has_unseen_layer: bool) -> Option<bool> {
        let decides = |value: &Value<'t>| value.type_of() == Type::Bool || value.is_unknown();
        let first = values.get(self.entry.str_at("condition").split(',').next().unwrap_or("").trim());
        let can_be_off = self.entry.key("condition").is_set() || self.entry.key("tags").is_set();
        if has_unseen_layer && can_be_off && !decides(&first) {
            return None;
        }
        let mut conditions = self.entry.str_at("condition").split(',').map(|path| values.get(path.trim()));
        if let Some(condition) = conditions.find(decides) {
            return (!condition.is_unknown()).then(|| condition.is_on());
        }
        let tags: Vec<_> =
            self.entry.key("tags").items().iter().map(|tag| tags.key(tag.str())).filter(decides).collect();
        if tags.is_empty() || tags.iter().any(Value::is_on) {
            return Some(true);
        }
        (!tags.iter().any(Value::is_unknown)).then_some(false)
    }
}

impl<'t> Chart<'t> {
    /// Its `Chart.yaml`, and those of all its subcharts.
    pub fn manifests(&self) -> Vec<usize> {
        let subcharts = self.dependencies.iter().filter_map(|dependency| dependency.chart.as_ref());
        subcharts.flat_map(Chart::manifests).chain([self.file]).collect()
    }

    /// Works out which dependencies the given values turn on, and then what each chart imports from those.
    pub fn settle(&mut self, given: &Value<'t>, has_unseen_layer: bool) {
        let values = self.coalesced(given);
        self.settle_within(&values, &values.key("tags"), has_unseen_layer);
    }

    fn settle_within(&mut self, values: &Value<'t>, tags: &Value<'t>, has_unseen_layer: bool) {
        for dependency in &mut self.dependencies {
            dependency.is_enabled = dependency.decide(values, tags, has_unseen_layer);
            let values = values.key(dependency.key());
            if let Some(chart) = &mut dependency.chart {
                chart.settle_within(&values, tags, has_unseen_layer);
            }
        }
        self.import();
    }

    /// `import-values` copies defaults only. The chart's own beat them, and so does an earlier import.
    fn import(&mut self) {
        let imports = |dependency: &Dependency<'t>| dependency.entry.key("import-values").items();
        if self.dependencies.iter().all(|dependency| imports(dependency).is_empty()) {
            return;
        }
        let mut defaults = self.coalesced(&Value::default());
        let (mut merged, mut overlap) = (Value::default(), None);
        for dependency in self.dependencies.iter().rev().filter(|dependency| dependency.is_enabled != Some(false)) {
            for import in imports(dependency).iter().rev() {
                let (child, parent) = match import.type_of() {
                    Type::Map => (import.str_at("child").into(), import.str_at("parent")),
                    _ => (format!("exports.{}", import.str()), "."),
                };
                let mut table = defaults.key(dependency.key()).get(&child);
                if dependency.chart.is_none() || dependency.is_enabled.is_none() {
                    let why = Cause::OutOfSight.at(import.place());
                    table = hidden(&table, &why);
                    table.mark_partial(why);
                }
                if table.type_of() == Type::Map {
                    let mut imported = Value::default();
                    imported.set(&parent.split('.').filter(|key| !key.is_empty()).collect::<Vec<_>>(), table);
                    let is_map = |value: &Value<'t>| value.type_of() == Type::Map;
                    if imported.entries().iter().any(|(key, value)| is_map(value) && is_map(&merged.key(key))) {
                        overlap = Some(Cause::NotModelled.at(import.place()));
                    }
                    merge_values(&mut merged, &imported);
                }
            }
        }
        // Helm merges such imports in place, which changes the subcharts' own values.
        if let Some(why) = overlap {
            merged = hidden(&merged, &why);
            for dependency in self.dependencies.iter().filter(|dependency| !imports(dependency).is_empty()) {
                defaults.set(&[dependency.key()], hidden(&defaults.key(dependency.key()), &why));
            }
        }
        merge_values(&mut merged, &defaults);
        self.defaults = merged;
    }

    /// The given values over the chart's, with each subchart's under its key. Nulls are still there.
    pub fn coalesced(&self, given: &Value<'t>) -> Value<'t> {
        let mut values = self.defaults.clone();
        if given.is_unknown() {
            values = hidden(&values, &given.why_unknown().unwrap_or_else(|| Cause::Template.at(given.place())));
        } else if given.type_of() == Type::Map {
            merge_values(&mut values, given);
        }
        for dependency in self.dependencies.iter().filter(|dependency| dependency.is_enabled != Some(false)) {
            let mut inner = values.key(dependency.key());
            if values.key("global").type_of() == Type::Map {
                merge_values(&mut inner, &Value::map(values.place(), [("global", values.key("global"))]));
            }
            if let Some(chart) = &dependency.chart {
                inner = chart.coalesced(&inner);
            }
            if inner.is_present() {
                values.set(&[dependency.key()], inner);
            }
        }
        values
    }

    /// `values` as templates see them: a null removes its default, and a chart that is out of sight has defaults too.
    pub fn for_templates(&self, given: &Value<'t>) -> Value<'t> {
        let mut values = without_removed(given, &self.defaults);
        for dependency in self.dependencies.iter().filter(|dependency| dependency.is_enabled != Some(false)) {
            let (mut inner, why) = (given.key(dependency.key()), Cause::OutOfSight.at(dependency.entry.place()));
            if !inner.is_set() {
                inner = Value::map::<&str>(why.place.clone(), []);
            }
            match &dependency.chart {
                Some(chart) if dependency.is_enabled.is_some() => {
                    inner = chart.for_templates(&inner);
                    if !inner.key("global").is_set() {
                        inner.set(&["global"], Value::map::<&str>(why.place, []));
                    }
                }
                Some(_) => inner = hidden(&inner, &why),
                None => inner.mark_partial(why),
            }
            values.set(&[dependency.key()], inner);
        }
        values
    }
}

fn without_removed<'t>(values: &Value<'t>, defaults: &Value<'t>) -> Value<'t> {
    let mut kept = values.clone();
    if values.type_of() == Type::Map && defaults.type_of() == Type::Map {
        kept.entries_mut().retain(|(key, value)| value.is_set() || !defaults.key(key).is_present());
        for (key, value) in kept.entries_mut() {
            *value = without_removed(value, &defaults.key(key));
        }
    }
    kept
}
