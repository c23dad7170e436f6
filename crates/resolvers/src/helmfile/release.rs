//! A helmfile's releases: what each inherits, and its layers of values.

use super::files::Files;
use super::state::{DEFAULT, State, append};
use crate::gitops::{Destination, Unit};
use crate::helm::{self, Release};
use crate::hiding::{has_unlisted_key, may_patch_addresses};
use crate::kustomize::{self, Build, Builder};
use crate::{go_template, missing};
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::{Cause, Splice, Type, Value};
use netvet_deploy::{Repository, Resolution};

/// A release with a key that is on neither list has unknown values.
const MODELLED: &[&str] = &[
    "chart",
    "condition",
    "inherit",
    "installed",
    "installedTemplate",
    "jsonPatches",
    "kubeContext",
    "missingFileHandler",
    "name",
    "namespace",
    "reuseValues",
    "secrets",
    "set",
    "setString",
    "setTemplate",
    "strategicMergePatches",
    "values",
    "valuesTemplate",
    "version",
];
const OF_NO_BEARING: &[&str] = &[
    "apiVersions",
    "atomic",
    "cascade",
    "cleanupOnFail",
    "createNamespace",
    "deleteTimeout",
    "deleteWait",
    "description",
    "devel",
    "disableOpenAPIValidation",
    "disableValidation",
    "disableValidationOnInstall",
    "enableDNS",
    "force",
    "forceConflicts",
    "forceNamespace",
    "historyMax",
    "hooks",
    "insecureSkipTLSVerify",
    "keyring",
    "kubeVersion",
    "labels",
    "needs",
    "plainHttp",
    "recreatePods",
    "rollbackOnFailure",
    "serverSide",
    "skipDeps",
    "skipRefresh",
    "skipSchemaValidation",
    "suppressDiff",
    "suppressOutputLineRegex",
    "syncReleaseLabels",
    "takeOwnership",
    "timeout",
    "verify",
    "verifyTemplate",
    "wait",
    "waitForJobs",
    "waitRetries",
    "waitTemplate",
];

pub struct Releases<'s, 'r, 't> {
    pub repository: &'s Repository<'t>,
    pub resolution: &'s Resolution<'t>,
    pub builder: &'s mut Builder<'r, 't>,
    pub state: &'s State<'t>,
}

impl<'s, 't> Releases<'s, '_, 't> {
    pub fn units(&mut self) -> Result<Vec<Unit<'t>>, Exceeded> {
        let state = self.state;
        for &file in state.parts.iter().chain(&state.values_files) {
            self.builder.use_file("", self.repository.path(file));
        }
        let environment = (state.environment != DEFAULT).then(|| state.environment.clone());
        let home = environment.or(state.context.clone()).map_or(Destination::Local, Destination::Named);
        let mut units = vec![Unit { destination: home.clone(), missing: state.missing.clone(), ..Unit::default() }];
        for written in state.spec.key("releases").items() {
            let (release, data) = self.completed(&written);
            let context = release.key("kubeContext");
            let destination = if context.is_set() { Destination::Named(context.str().into()) } else { home.clone() };
            let build = self.build(&release, &data)?;
            units.push(Unit::new(release, destination, build));
        }
        Ok(units)
    }

    /// The release with what it inherits and its strings filled in, and the data of its templates.
    fn completed(&self, written: &Value<'t>) -> (Value<'t>, Value<'t>) {
        let mut parents = written.key("inherit").each();
        for name in self.state.spec.key("defaultInherit").each().into_iter().rev() {
            if parents.iter().all(|parent| parent.str_at("template") != name.str()) {
                parents.insert(0, Value::map(name.place(), [("template", name)]));
            }
        }
        let (mut release, mut data) = (self.inherited(written, &parents, &mut Vec::new()), self.state.data.clone());
        // Its name and namespace come first, since the other strings may use them.
        let names = [("Name", "name"), ("Namespace", "namespace")];
        for keys in [
            &["name", "namespace"][..],
            &["chart", "version", "installedTemplate", "valuesTemplate", "setTemplate", "secrets", "values"],
        ] {
            let mut known = Value::map(written.place(), names.map(|(key, written)| (key, release.key(written))));
            known.mark_partial(Cause::NotModelled.at(written.place()));
            data.set(&["Release"], known);
            let mut fill = |text: &Value<'t>| match text.str().contains("{{") {
                true => Some(go_template::render(self.repository, text, &data)?.text),
                false => None,
            };
            for &key in keys {
                if key == "values" && release.key(key).type_of() == Type::List {
                    // Of these, only paths are templates.
                    for path in release.slot(key.into()).items_mut() {
                        *path = fill(path).unwrap_or_else(|| path.clone());
                    }
                } else if let Some(filled) = release.key(key).with_scalars(&mut fill) {
                    release.set(&[key], filled);
                }
            }
        }
        (release, data)
    }

    /// It is partial if a template is out of sight. `met` are the templates that have been taken.
    fn inherited(&self, written: &Value<'t>, parents: &[Value<'t>], met: &mut Vec<String>) -> Value<'t> {
        let mut release = Value::map::<&str>(written.place(), []);
        for parent in parents {
            let template = self.state.spec.key("templates").key(parent.str_at("template"));
            if !template.is_set() || met.len() > netvet_base::limits::NESTING {
                release.mark_partial(Cause::OutOfSight.at(parent.place()));
                continue;
            }
            met.push(parent.str_at("template").into());
            let mut template = self.inherited(&template, &template.key("inherit").each(), met);
            for key in parent.key("except").items() {
                template.remove(&[key.str()]);
            }
            append(&mut release, &template);
        }
        append(&mut release, written);
        release
    }

    fn files(&self, spec: &Value<'t>) -> Files<'s, 't> {
        let handler = Some(spec.key("missingFileHandler")).filter(Value::is_set);
        let are_optional = Files::is_lenient(&handler.unwrap_or_else(|| self.state.spec.key("missingFileHandler")));
        Files { repository: self.repository, folder: self.repository.folder(self.state.file), are_optional }
    }

    fn build(&mut self, spec: &Value<'t>, data: &Value<'t>) -> Result<Build<'t>, Exceeded> {
        let (repository, chart, files) = (self.repository, spec.key("chart"), self.files(spec));
        let entries = ["valuesTemplate", "values", "secrets"].map(|key| spec.key(key).each()).concat();
        let named: Vec<usize> = entries.iter().flat_map(|entry| files.named_by(entry)).collect();
        let local = paths::join_folder(files.folder, chart.str());
        let installed = Some(spec.key("installedTemplate")).filter(Value::is_set).unwrap_or(spec.key("installed"));
        let switches = [installed, data.key("Values").get(spec.str_at("condition"))];
        // Whatever becomes of this release, its chart is not one to install with no values.
        self.builder.use_file(&local, "Chart.yaml");
        if switches.iter().any(Value::is_off) {
            for &file in &named {
                self.builder.switch_off(repository.path(file).into());
            }
            if !files.folder.starts_with(&local) {
                self.builder.switch_off(local);
            }
            return Ok(Build::default());
        }
        // It only installs what Flux or Argo CD then takes over, from the same values.
        if !chart.is_set() || named.iter().any(|&file| self.resolution.is_claimed(file)) {
            return Ok(Build::default());
        }
        if let Some(why) = switches.iter().chain([&chart]).find_map(Value::why_unknown) {
            let mut build = Build::default();
            build.missing = missing::in_release(&format!("{} {}", chart.str(), spec.str_at("name")), spec, &why);
            build.missing.add(missing::in_folder(repository, &local, &why));
            return Ok(build);
        }
        let is_path = chart.str().starts_with('.') || kustomize::file_in(repository, &local).is_some();
        if is_path && helm::chart_in(repository, &local).is_none() {
            return self.builder.enter_folder(&local);
        }
        let mut release = Release::new(chart.str(), chart.place());
        (release.name, release.namespace, release.version) =
            (spec.key("name"), spec.key("namespace"), spec.key("version"));
        if spec.is_partial() || spec.key("reuseValues").is_on() {
            release.leave_open();
        }
        for file in entries.iter().flat_map(|entry| files.layer(entry, data, &mut release)) {
            self.builder.use_file("", repository.path(file));
        }
        for key in ["setTemplate", "set", "setString"] {
            for setting in spec.key(key).each() {
                release.put(setting.str_at("name"), value_of(&setting, key == "setString"));
            }
        }
        if self.has_unmodelled(spec) {
            release.unmodelled_layer();
        }
        // vals fetches these.
        let mut fetch =
            |text: &Value<'t>| text.str().contains("ref+").then(|| Value::opaque(Cause::Secret, "…", text.place()));
        release.values = release.values.with_scalars(&mut fetch).unwrap_or(release.values);
        self.builder.install(release, Some(&local))
    }

    fn has_unmodelled(&self, spec: &Value<'t>) -> bool {
        let defaults = self.state.spec.key("helmDefaults");
        let gives_values =
            |word: &Value<'t>| ["--set", "--values", "-f"].iter().any(|flag| word.str().starts_with(flag));
        let patches = ["jsonPatches", "strategicMergePatches"].map(|key| spec.key(key).each()).concat();
        has_unlisted_key(spec, &[MODELLED, OF_NO_BEARING])
            || patches.iter().any(|patch| patch.type_of() != Type::Map || may_patch_addresses(patch))
            || defaults.key("args").each().iter().any(gives_values)
            || defaults.key("postRenderer").is_set()
    }
}

/// helmfile escapes what it hands to `--set`, so braces and commas are plain text.
fn value_of<'t>(setting: &Value<'t>, is_string: bool) -> Value<'t> {
    let scalar = |value: Value<'t>| {
        let mut text = Splice::default();
        text.push(&value);
        if !is_string && helm::is_typed(value.str()) { text.into_plain() } else { text.into_string() }
    };
    match (setting.key("value"), setting.key("values")) {
        (value, _) if !value.str().is_empty() => scalar(value),
        (_, list) if !list.items().is_empty() => Value::list(list.place(), list.items().into_iter().map(scalar)),
        _ => Value::opaque(Cause::NotModelled, "…", setting.place()),
    }
}
