//! An ApplicationSet's generators, and the Applications that its template makes of their parameters.

use super::template::Filler;
use super::{Context, source_key};
use crate::helm::merge_values;
use netvet_base::glob::{Glob, split_at_wildcard};
use netvet_base::limits::{self, Exceeded};
use netvet_base::paths::{self, folders_above};
use netvet_base::selector::{self, Requirement};
use netvet_base::source::{Cause, Place, Type, Value};
use netvet_deploy::Document;
use std::collections::BTreeSet;

pub struct Generators<'g, 't> {
    cx: &'g Context<'g, 't>,
    filler: Filler<'g, 't>,
    file: usize,
    /// The folders that a generator finds, and then drops.
    excluded: Vec<String>,
    /// Sets of parameters so far.
    made: usize,
}

/// The Applications, and the folders that are left out on purpose.
pub fn applications<'t>(
    cx: &Context<'_, 't>,
    set: &Document<'t>,
) -> Result<(Vec<Document<'t>>, Vec<String>), Exceeded> {
    let spec = set.value.key("spec");
    let filler = Filler { repository: cx.repository, is_go: spec.key("goTemplate").is_on() };
    let mut generators = Generators { cx, filler, file: set.file, excluded: Vec::new(), made: 0 };
    let mut applications = Vec::new();
    for generator in spec.key("generators").items() {
        let mut template = spec.key("template");
        for (_, settings) in generator.entries().iter().filter(|(_, settings)| settings.key("template").is_set()) {
            merge_values(&mut template, &settings.key("template"));
        }
        for parameters in generators.generate(&generator)? {
            let value = filler.application(&template, &spec.key("templatePatch"), &parameters)?;
            applications.push(Document { value, ..*set });
        }
    }
    Ok((applications, generators.excluded))
}

impl<'t> Generators<'_, 't> {
    /// Each set of parameters. A partial one stands for any number that only Argo CD knows.
    fn generate(&mut self, generator: &Value<'t>) -> Result<Vec<Value<'t>>, Exceeded> {
        let mut entries = generator.entries().into_iter().filter(|(key, _)| &**key != "selector");
        let Some((kind, settings)) = entries.next() else { return Ok(Vec::new()) };
        let mut all = match &*kind {
            "list" if !settings.key("elementsYaml").is_set() => settings.key("elements").items(),
            "git" => self.git(&settings).unwrap_or_else(|| vec![unknown(settings.place())]),
            "matrix" => self.matrix(&settings)?,
            "merge" => self.merge(&settings)?,
            _ => vec![unknown(settings.place())],
        };
        self.made += all.len().max(1);
        if self.made > limits::GENERATED_PARAMETERS {
            let (path, limit) = (self.cx.repository.path(self.file), limits::GENERATED_PARAMETERS);
            return Err(Exceeded(format!(
                "{path}: an ApplicationSet's generators make over {limit} sets of parameters"
            )));
        }
        for parameters in all.iter_mut().filter(|_| settings.key("values").is_set()) {
            parameters.set(&["values"], self.filler.fill(&settings.key("values"), parameters));
        }
        let (kept, dropped): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|one| selects(&generator.key("selector"), one));
        let folder = |one: &Value<'t>| self.cx.checkout.folder(self.file, "", one.str_at("path.path"));
        self.excluded.extend(dropped.iter().filter_map(folder));
        Ok(kept)
    }

    /// The second generator may use the parameters of the first.
    fn matrix(&mut self, settings: &Value<'t>) -> Result<Vec<Value<'t>>, Exceeded> {
        let [first, second] = &settings.key("generators").items()[..] else { return Ok(Vec::new()) };
        let mut all = Vec::new();
        for outer in self.generate(first)? {
            for mut both in self.generate(&self.filler.fill_known(second, &outer))? {
                both.merge(&outer);
                all.push(both);
            }
        }
        Ok(all)
    }

    fn merge(&mut self, settings: &Value<'t>) -> Result<Vec<Value<'t>>, Exceeded> {
        let (generators, keys) = (settings.key("generators").items(), settings.key("mergeKeys").items());
        let Some((first, others)) = generators.split_first() else { return Ok(Vec::new()) };
        let mut all = self.generate(first)?;
        for other in others {
            for over in self.generate(other)? {
                for base in &mut all {
                    if let Some(why) = over.partial() {
                        base.mark_partial(why);
                    } else if keys.iter().all(|key| base.get(key.str()).str() == over.get(key.str()).str()) {
                        base.merge(&over);
                    }
                }
            }
        }
        Ok(all)
    }

    /// `None` if it searches another repository.
    fn git(&mut self, settings: &Value<'t>) -> Option<Vec<Value<'t>>> {
        let repository = self.cx.repository;
        let of_files = settings.key("files").is_set();
        let entries = settings.key(if of_files { "files" } else { "directories" }).items();
        let (excluded, included): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.key("exclude").is_on());
        // Argo CD hands the patterns for files to Git, whose `*` matches a slash too.
        let glob = |entry: &Value<'t>| {
            let pattern = paths::join("", entry.str_at("path"));
            if of_files { Glob::of_text(&pattern) } else { Glob::of_paths(&pattern) }
        };
        let exclusions: Vec<Glob> = excluded.into_iter().map(glob).collect();
        let mut found = BTreeSet::new();
        for entry in included {
            let (pattern, glob) = (paths::join("", entry.str_at("path")), glob(entry));
            let fixed = split_at_wildcard(&pattern).0;
            let Some(start) = self.cx.checkout.folder(self.file, &source_key(settings), fixed) else { continue };
            for file in repository.under(&start) {
                let rest = &repository.path(file)[start.len()..];
                let folders = folders_above(rest).filter(|folder| !folder.is_empty() && !folder.starts_with('.'));
                for inner in if of_files { vec![rest] } else { folders.collect() } {
                    let path = format!("{fixed}{}", inner.trim_end_matches('/'));
                    if glob.matches(&path) {
                        found.insert((path, format!("{start}{inner}")));
                    }
                }
            }
        }
        let is_here = !found.is_empty();
        let mut all = Vec::new();
        for (path, located) in found {
            if exclusions.iter().any(|exclusion| exclusion.matches(&path)) {
                self.excluded.push(located);
                continue;
            }
            let contents = match repository.find(&located) {
                Some(file) => repository.documents(file).iter().flat_map(|document| document.value.each()).collect(),
                None => vec![Value::default()],
            };
            let described = describe(&path, of_files, settings.place());
            let prefix = settings.str_at("pathParamPrefix");
            for mut parameters in contents {
                parameters.set(&[prefix, "path"][usize::from(prefix.is_empty())..], described.clone());
                all.push(parameters);
            }
        }
        is_here.then_some(all)
    }
}

fn unknown<'t>(place: Place) -> Value<'t> {
    let mut parameters = Value::map::<&str>(place, []);
    parameters.mark_partial(Cause::RunTime.at(parameters.place()));
    parameters
}

/// The parameters under `path`.
fn describe<'t>(path: &str, is_file: bool, place: Place) -> Value<'t> {
    let word = |text: &str| Value::computed(text, place.clone());
    let normalized = |name: &str| {
        let name = name.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
        word(name.trim_matches(['-', '.']))
    };
    let (folder, filename) = if is_file { path.rsplit_once('/').unwrap_or((".", path)) } else { (path, "") };
    let basename = folder.rsplit('/').next().unwrap_or("");
    let entries = [
        ("path", word(folder)),
        ("basename", word(basename)),
        ("basenameNormalized", normalized(basename)),
        ("filename", word(filename)),
        ("filenameNormalized", normalized(filename)),
        ("segments", Value::list(place.clone(), folder.split('/').map(word))),
    ];
    Value::map(place.clone(), entries)
}

/// A label selector over parameters. It keeps those that are unknown.
fn selects(selector: &Value<'_>, parameters: &Value<'_>) -> bool {
    let holds = |requirement: &Requirement| {
        let value = parameters.get(&requirement.key);
        requirement.accepts((value.type_of() != Type::Null).then(|| value.str()))
    };
    parameters.is_partial() || selector::of_object(selector).is_some_and(|requirements| requirements.iter().all(holds))
}
