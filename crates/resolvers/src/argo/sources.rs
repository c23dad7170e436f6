//! What an Application's sources come to: charts, kustomizations and folders of manifests.

use super::{Context, source_key, sources_of};
use crate::gitops;
use crate::helm::{self, Release};
use crate::hiding::has_unlisted_key;
use crate::kustomize::{self, Build, Builder};
use netvet_base::glob::{Glob, split_at_wildcard};
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::{Cause, Type, Value};
use netvet_deploy::Document;
use std::collections::HashSet;

/// With a key under `helm` that is on neither list, the values are unknown.
const MODELLED: &[&str] =
    &["fileParameters", "ignoreMissingValueFiles", "parameters", "releaseName", "valueFiles", "values", "valuesObject"];
const OF_NO_BEARING: &[&str] = &[
    "apiVersions",
    "kubeVersion",
    "namespace",
    "passCredentials",
    "skipCrds",
    "skipSchemaValidation",
    "skipTests",
    "version",
];
/// Argo CD passes over a file that holds this.
const SKIP_MARK: &str = "+argocd:skip-file-rendering";

pub struct Sources<'s, 'r, 't> {
    pub cx: &'s Context<'s, 't>,
    pub builder: &'s mut Builder<'r, 't>,
    pub application: &'s Document<'t>,
}

impl<'t> Sources<'_, '_, 't> {
    pub fn build(&mut self) -> Result<Build<'t>, Exceeded> {
        let sources = sources_of(&self.application.value);
        let mut build = if sources.is_empty() {
            Build::out_of_sight("", self.application.value.place(), false)
        } else {
            Build::default()
        };
        for source in sources {
            // One with a `ref` alone only lends its files.
            if !source.key("ref").is_set() || source.key("path").is_set() || source.key("chart").is_set() {
                build.overlay(self.source(&source)?);
            }
        }
        self.builder.count_work(&build)?;
        Ok(build)
    }

    fn source(&mut self, source: &Value<'t>) -> Result<Build<'t>, Exceeded> {
        let (repository, path, url) = (self.cx.repository, source.key("path"), source.key("repoURL"));
        let is_in_git = !source.key("chart").is_set() && !url.str().starts_with("oci://");
        let folder = if is_in_git && !path.is_unknown() { self.locate(source, path.str()) } else { None };
        let Some(folder) = folder.map(|folder| paths::join_folder("", &folder)) else {
            let names = [source.key("chart"), path, url];
            let name = names.iter().find(|name| !name.str().trim_matches(['.', '/']).is_empty());
            return match name.filter(|name| !name.is_unknown() && (!is_in_git || source.key("helm").is_set())) {
                Some(name) => self.install(source, name, None),
                None => self.kustomized(
                    source,
                    "//",
                    Build::out_of_sight(
                        &[source.str_at("repoURL"), source.str_at("path")].join(" "),
                        source.place(),
                        gitops::is_release(source.str_at("targetRevision")),
                    ),
                ),
            };
        };
        let source = &self.overridden(source, &folder);
        let is_told = |key| !source.key(key).entries().is_empty();
        match kustomize::file_in(repository, &folder) {
            Some(file) if !is_told("helm") && !is_told("directory") => {
                let build = self.builder.enter(file)?;
                self.kustomized(source, &folder, build)
            }
            _ if helm::chart_in(repository, &folder).is_some() && !is_told("directory") => {
                self.install(source, &path_or_url(source), Some(&folder))
            }
            _ => Ok(self.directory(&source.key("directory"), &folder)),
        }
    }

    /// Files in the source's folder beat the Application: first the one for all, then the one with its name.
    fn overridden(&mut self, source: &Value<'t>, folder: &str) -> Value<'t> {
        let (mut source, name) = (source.clone(), self.application.value.str_at("metadata.name"));
        for file in [".argocd-source.yaml".into(), format!(".argocd-source-{name}.yaml")] {
            let documents = self.builder.use_file(folder, &file).map(|file| self.cx.repository.documents(file));
            for document in
                documents.unwrap_or_default().iter().filter(|document| document.value.type_of() == Type::Map)
            {
                source.merge(&document.value);
            }
        }
        source
    }

    fn locate(&self, source: &Value<'t>, path: &str) -> Option<String> {
        self.cx.checkout.locate(self.application.file, &source_key(source), path)
    }

    fn kustomized(&mut self, source: &Value<'t>, folder: &str, mut build: Build<'t>) -> Result<Build<'t>, Exceeded> {
        if source.key("kustomize").is_set() {
            self.builder.apply(&source.key("kustomize"), folder, &mut build)?;
        }
        Ok(build)
    }

    fn directory(&mut self, settings: &Value<'t>, folder: &str) -> Build<'t> {
        let repository = self.cx.repository;
        let [include, exclude] = ["include", "exclude"]
            .map(|key| Some(settings.str_at(key)).filter(|pattern| !pattern.is_empty()).map(Glob::of_text));
        let mut build = Build::default();
        for file in repository.under(folder) {
            let path = &repository.path(file)[folder.len()..];
            if (paths::is_yaml(path) || path.ends_with(".json"))
                && (settings.key("recurse").is_on() || !path.contains('/'))
                && include.as_ref().is_none_or(|include| include.matches(path))
                && !exclude.as_ref().is_some_and(|exclude| exclude.matches(path))
            {
                if repository.file(file).text.contains(SKIP_MARK) {
                    self.builder.switch_off(repository.path(file).into());
                } else {
                    build.append(self.builder.enter_manifest(file));
                }
            }
        }
        build
    }

    /// Values rise from files, through `values` or `valuesObject`, to parameters.
    fn install(&mut self, source: &Value<'t>, chart: &Value<'t>, folder: Option<&str>) -> Result<Build<'t>, Exceeded> {
        let (repository, application, helm) = (self.cx.repository, &self.application.value, source.key("helm"));
        let mut release = Release::new(chart.str(), chart.place());
        release.name = Some(helm.key("releaseName")).filter(Value::is_set).unwrap_or(application.get("metadata.name"));
        release.namespace = application.get("spec.destination.namespace");
        release.version = if source.key("chart").is_set() { source.key("targetRevision") } else { Value::default() };
        self.layer_files(source, folder, &mut release);
        match (helm.key("valuesObject"), helm.key("values")) {
            (object, _) if object.is_set() => release.layer(&object),
            (_, text) if text.type_of() == Type::String => release.layer_text(repository, &text),
            (_, other) => release.layer(&other),
        }
        let (strings, others): (Vec<_>, Vec<_>) =
            helm.key("parameters").each().into_iter().partition(|one| one.key("forceString").is_on());
        for parameter in others {
            release.set_path(parameter.str_at("name"), &parameter.key("value"));
        }
        for parameter in strings {
            release.set_path_to_string(parameter.str_at("name"), &parameter.key("value"));
        }
        for parameter in helm.key("fileParameters").items() {
            release.set_path(
                parameter.str_at("name"),
                &Value::opaque(Cause::NotModelled, parameter.str_at("path"), parameter.place()),
            );
        }
        if helm.is_partial()
            || helm.is_unknown()
            || source.key("plugin").is_set()
            || has_unlisted_key(&helm, &[MODELLED, OF_NO_BEARING])
        {
            release.unmodelled_layer();
        } else if application.is_partial() {
            release.leave_open();
        }
        self.builder.install(release, folder)
    }

    /// A file that is also named by itself counts there, and not where a pattern matches it.
    fn layer_files(&mut self, source: &Value<'t>, folder: Option<&str>, release: &mut Release<'t>) {
        let (repository, helm) = (self.cx.repository, source.key("helm"));
        let entries = helm.key("valueFiles").each();
        let is_pattern = |entry: &Value<'t>| entry.str().contains(['*', '?', '[']);
        let found: Vec<_> = entries.iter().map(|entry| self.values_files(source, entry.str(), folder)).collect();
        let named = entries.iter().zip(&found).filter(|(entry, _)| !is_pattern(entry));
        let mut taken: HashSet<usize> = named.flat_map(|(_, files)| files).copied().collect();
        for (entry, files) in entries.iter().zip(&found) {
            let is_local = folder.is_some() && !entry.is_unknown() && !entry.str().contains("://");
            let is_in_sight = is_local || (self.lender(entry.str()).is_some() && !entry.str().contains('{'));
            let is_stock = folder.is_none() && entry.str() == "values.yaml";
            if files.is_empty() && !is_stock && !(is_in_sight && helm.key("ignoreMissingValueFiles").is_on()) {
                release.unseen_layer();
            }
            for &file in files.iter().filter(|&&file| !is_pattern(entry) || taken.insert(file)) {
                release.layer_file(repository, self.builder.use_file("", repository.path(file)));
            }
        }
    }

    fn values_files(&self, source: &Value<'t>, entry: &str, chart: Option<&str>) -> Vec<usize> {
        // helm-secrets decrypts a file whose keys can be read.
        let entry = entry.strip_prefix("secrets://").unwrap_or(entry);
        let from_root = |source: &Value<'t>, path| {
            let (fixed, pattern) = if entry.contains(['*', '?', '[']) { split_at_wildcard(path) } else { (path, "") };
            Some(paths::join(&paths::join_folder("", &self.locate(source, fixed)?), pattern))
        };
        let pattern = match (self.lender(entry), entry.split_once('/')) {
            (Some(lender), Some((_, path))) => from_root(&lender, path),
            (_, Some(("", path))) => from_root(source, path),
            _ => chart.map(|chart| paths::join(chart, entry)),
        };
        pattern.map_or(Vec::new(), |pattern| self.cx.repository.matching("", &pattern))
    }

    /// The source that a path such as `$values/prod.yaml` starts from, if it is this repository.
    fn lender(&self, path: &str) -> Option<Value<'t>> {
        let name = path.strip_prefix('$')?.split('/').next()?;
        let lender = sources_of(&self.application.value).into_iter().find(|source| source.str_at("ref") == name)?;
        let first_folder = path.split('/').nth(1)?;
        let is_here =
            self.locate(&lender, first_folder).or_else(|| self.locate(&lender, &path[name.len() + 2..])).is_some();
        is_here.then_some(lender)
    }
}

fn path_or_url<'t>(source: &Value<'t>) -> Value<'t> {
    Some(source.key("path")).filter(Value::is_set).unwrap_or(source.key("repoURL"))
}
