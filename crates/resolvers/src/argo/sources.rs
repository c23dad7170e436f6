//! What an Application's sources come to: charts, kustomizations and folders of manifests.

use super::{Context, source_key, sources_of};
use crate::gitops;
use crate::helm::{self, Release};
use crate::kustomize::{self, Build, Builder};
use netvet_base::glob::Glob;
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::{Cause, Type, Value};
use netvet_deploy::Document;

pub struct Sources<'s, 'r, 't> {
    pub cx: &'s Context<'s, 't>,
    pub builder: &'s mut Builder<'r, 't>,
    pub application: &'s Document<'t>,
}

impl<'t> Sources<'_, '_, 't> {
    pub fn build(&mut self) -> Result<Build<'t>, Exceeded> {
        let sources = sources_of(&self.application.value);
        let mut build = if sources.is_empty() {
            Build::out_of_sight(self.application.value.place(), false)
        } else {
            Build::default()
        };
        for source in sources {
            // One with a `ref` alone only lends its files.
            if !source.key("ref").is_set() || source.key("path").is_set() || source.key("chart").is_set() {
                build.append(self.source(&source)?);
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
                    Build::out_of_sight(source.place(), gitops::is_release(source.str_at("targetRevision"))),
                ),
            };
        };
        let is_told = |key| source.key(key).is_set();
        match kustomize::file_in(repository, &folder) {
            Some(file) if !is_told("helm") && !is_told("directory") => {
                let build = self.builder.enter(file)?;
                self.kustomized(source, &folder, build)
            }
            _ if helm::chart_in(repository, &folder).is_some() => {
                self.install(source, &path_or_url(source), Some(&folder))
            }
            _ => Ok(self.directory(&source.key("directory"), &folder)),
        }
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
                build.append(self.builder.enter_manifest(file));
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
        for path in helm.key("valueFiles").items() {
            let file = self.values_file(source, path.str(), folder).and_then(|path| self.builder.use_file("", &path));
            let is_in_sight = !path.is_unknown() && (folder.is_some() || self.lender(path.str()).is_some());
            let is_stock = folder.is_none() && path.str() == "values.yaml";
            if file.is_some() || !(is_stock || (is_in_sight && helm.key("ignoreMissingValueFiles").is_on())) {
                release.layer_file(repository, file);
            }
        }
        match (helm.key("valuesObject"), helm.key("values")) {
            (object, _) if object.is_set() => release.layer(&object),
            (_, text) if text.type_of() == Type::String => release.layer_text(repository, &text),
            (_, other) => release.layer(&other),
        }
        for parameter in helm.key("parameters").items() {
            release.set_path(parameter.str_at("name"), &parameter.key("value"));
        }
        for parameter in helm.key("fileParameters").items() {
            release.set_path(
                parameter.str_at("name"),
                &Value::opaque(Cause::NotModelled, parameter.str_at("path"), parameter.place()),
            );
        }
        if helm.key("valueFiles").is_unknown() || application.is_partial() || source.key("plugin").is_set() {
            release.unseen_layer();
        }
        self.builder.install(release, folder)
    }

    fn values_file(&self, source: &Value<'t>, path: &str, chart: Option<&str>) -> Option<String> {
        match (self.lender(path), path.split_once('/')) {
            (Some(lender), Some((_, path))) => self.locate(&lender, path),
            (_, Some(("", path))) => self.locate(source, path),
            _ => Some(paths::join(chart?, path)),
        }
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
