//! helmfile: the releases of each file, in each of its environments.

use crate::gitops::{self, Destination, Root, Tree, Unit};
use crate::go_template::Templates;
use crate::helm::{self, Release, merge_values};
use crate::kustomize::{self, Build, Builder};
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::{Cause, Type, Value};
use netvet_deploy::{Repository, Resolution};
use std::collections::BTreeSet;

const TOOL: &str = "helmfile";
const DEFAULT: &str = "default";

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let is_named = |&file: &usize| repository.path(file).rsplit('/').take(2).any(|part| part.contains("helmfile"));
    let (mut builder, mut trees) = (Builder::new(repository), Vec::new());
    for file in repository.searchable().filter(is_named) {
        if !repository.file(file).text.lines().any(|line| line.starts_with("releases:")) {
            continue;
        }
        let environments = environments(repository, file);
        let mut names: BTreeSet<String> = environments.entries().iter().map(|(name, _)| name.to_string()).collect();
        if names.is_empty() {
            names.insert(DEFAULT.into());
        }
        let mut units = Vec::new();
        for name in &names {
            let (folder, data) = (repository.folder(file), Value::default());
            let mut state = State { repository, resolution, builder: &mut builder, folder, data };
            state.choose(name, &environments.key(name), file)?;
            units.extend(state.units(file, (name != DEFAULT).then_some(name))?);
        }
        builder.use_file("", repository.path(file));
        trees.push(Tree { root: Root::at(file), units, is_unused: false });
    }
    builder.finish(resolution);
    for tree in gitops::merge(repository, trees, |tree| repository.folder(tree.root.file)) {
        resolution.deployments.extend(tree.into_deployments(TOOL, repository));
    }
    Ok(())
}

/// Those of the file and of its `bases`, before anything is filled in.
fn environments<'t>(repository: &Repository<'t>, file: usize) -> Value<'t> {
    let mut environments = Value::default();
    for document in repository.documents(file) {
        let bases = document.value.key("bases").items();
        let bases = bases.iter().filter_map(|base| repository.find(&paths::join(repository.folder(file), base.str())));
        for part in bases.flat_map(|base| repository.documents(base)).chain([document]) {
            if part.value.key("environments").type_of() == Type::Map {
                merge_values(&mut environments, &part.value.key("environments"));
            }
        }
    }
    environments
}

/// A helmfile in one environment.
struct State<'s, 'r, 't> {
    repository: &'s Repository<'t>,
    resolution: &'s Resolution<'t>,
    builder: &'s mut Builder<'r, 't>,
    folder: &'s str,
    /// What templates see as `.`.
    data: Value<'t>,
}

impl<'t> State<'_, '_, 't> {
    fn choose(&mut self, name: &str, environment: &Value<'t>, file: usize) -> Result<(), Exceeded> {
        let place = self.repository.text(file).place();
        self.data.set(&["Environment", "Name"], Value::computed(name, place.clone()));
        self.data.mark_partial(Cause::RunTime.at(place.clone()));
        // An environment's values are layered as a release's are.
        let mut values = Release::new("", place);
        let shared = self.repository.documents(file).iter().flat_map(|document| document.value.key("values").items());
        for entry in shared.chain(environment.key("values").items()) {
            self.layer(&entry, &mut values)?;
        }
        // Secrets, a parent file or the command line may give further ones.
        values.unseen_layer();
        for path in [&["Values"][..], &["StateValues"], &["Environment", "Values"]] {
            self.data.set(path, values.all_values());
        }
        Ok(())
    }

    fn units(&mut self, file: usize, environment: Option<&String>) -> Result<Vec<Unit<'t>>, Exceeded> {
        let home = environment.map_or(Destination::Local, |name| Destination::Named(name.clone()));
        let mut state = Value::default();
        for part in self.filled_in(file)?.unwrap_or_default().iter().filter(|part| part.type_of() == Type::Map) {
            let releases = [state.key("releases").items(), part.key("releases").items()].concat();
            merge_values(&mut state, part);
            state.set(&["releases"], Value::list(part.place(), releases));
        }
        let mut units = Vec::new();
        for written in state.key("releases").items() {
            let release = self.completed(&written, &state);
            let context = release.key("kubeContext");
            let destination = if context.is_set() { Destination::Named(context.str().into()) } else { home.clone() };
            let build = self.build(&release)?;
            units.push(Unit::new(release, destination, build));
        }
        Ok(units)
    }

    /// The release with what it inherits, and with its own name in the strings that ask for it.
    fn completed(&mut self, written: &Value<'t>, state: &Value<'t>) -> Value<'t> {
        let (mut release, mut values) = (Value::default(), Vec::new());
        let parents = written.key("inherit").each();
        let parents = parents.iter().map(|parent| state.key("templates").key(parent.str_at("template")));
        for layer in parents.chain([written.clone()]).filter(Value::is_set) {
            values.extend(layer.key("values").items());
            merge_values(&mut release, &layer);
        }
        release.set(&["values"], Value::list(written.place(), values));
        let names = [("Name", release.key("name")), ("Namespace", release.key("namespace"))];
        self.data.set(&["Release"], Value::map(written.place(), names));
        let mut fill = |text: &Value<'t>| match text.str().contains("{{") {
            true => Some(Templates::default().render(text, &self.data)?.text),
            false => None,
        };
        release.with_scalars(&mut fill).unwrap_or(release)
    }

    fn build(&mut self, spec: &Value<'t>) -> Result<Build<'t>, Exceeded> {
        let (repository, chart, entries) = (self.repository, spec.key("chart"), spec.key("values").items());
        let files: Vec<usize> = entries.iter().filter_map(|entry| self.file(entry)).collect();
        let local = paths::join_folder(self.folder, chart.str());
        let condition = self.data.key("Values").get(spec.str_at("condition"));
        if spec.key("installed").is_off() || condition.is_off() {
            for &file in &files {
                self.builder.switch_off(repository.path(file).into());
            }
            if !self.folder.starts_with(&local) {
                self.builder.switch_off(local);
            }
            return Ok(Build::default());
        }
        // It only installs what Flux or Argo CD then takes over, from the same values.
        let is_taken_over = files.iter().any(|&file| self.resolution.is_claimed(file));
        if is_taken_over || !chart.is_set() || chart.is_unknown() || spec.key("installed").is_unknown() {
            return Ok(Build::default());
        }
        let is_path = chart.str().starts_with('.') || kustomize::file_in(repository, &local).is_some();
        if is_path && helm::chart_in(repository, &local).is_none() {
            return self.builder.enter_folder(&local);
        }
        let mut release = Release::new(chart.str(), chart.place());
        (release.name, release.namespace, release.version) =
            (spec.key("name"), spec.key("namespace"), spec.key("version"));
        for entry in &entries {
            self.layer(entry, &mut release)?;
        }
        for setting in [spec.key("set").items(), spec.key("setString").items()].concat() {
            let value = [setting.key("value"), setting.key("values")].into_iter().find(Value::is_set);
            release.set_path(
                setting.str_at("name"),
                &value.unwrap_or_else(|| Value::opaque(Cause::NotModelled, "", setting.place())),
            );
        }
        if spec.is_partial() || ["secrets", "valuesTemplate", "setTemplate"].iter().any(|key| spec.key(key).is_set()) {
            release.unseen_layer();
        }
        self.builder.install(release, Some(&local))
    }

    fn file(&self, entry: &Value<'t>) -> Option<usize> {
        self.repository.find(&paths::join(self.folder, entry.str())).filter(|_| !entry.str().is_empty())
    }

    /// An entry of `values` is a mapping or a path.
    fn layer(&mut self, entry: &Value<'t>, release: &mut Release<'t>) -> Result<(), Exceeded> {
        let Some(file) = self.file(entry) else {
            release.layer(entry);
            return Ok(());
        };
        self.builder.use_file("", self.repository.path(file));
        if !entry.str().ends_with(".gotmpl") {
            release.layer_file(self.repository, Some(file));
            return Ok(());
        }
        match self.filled_in(file)? {
            Some(parts) => {
                for part in &parts {
                    release.layer(part);
                }
            }
            None => release.unseen_layer(),
        }
        Ok(())
    }

    /// The documents of a file that may be a template.
    fn filled_in(&self, file: usize) -> Result<Option<Vec<Value<'t>>>, Exceeded> {
        let (text, is_template) = (&self.repository.file(file).text, self.repository.path(file).ends_with(".gotmpl"));
        // Before version 1, a `.yaml` file was a template too. Since then, only a release's strings are.
        if !is_template && (!text.contains("{{") || (text.contains(".Release.") && !text.contains("{{`"))) {
            return Ok(Some(self.repository.documents(file).iter().map(|document| document.value.clone()).collect()));
        }
        let Some(rendered) = Templates::default().render(&self.repository.text(file), &self.data) else {
            return Ok(None);
        };
        let parsed = self.repository.documents_in(&rendered.text)?;
        Ok(parsed.errors.is_empty().then(|| parsed.documents.into_iter().map(|document| document.value).collect()))
    }
}
