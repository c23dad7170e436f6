//! Charts in a build: Kustomize's own `helmCharts`, and those of the tools that drive it.

use super::{Build, Builder};
use crate::helm::{self, Release};
use netvet_base::limits::Exceeded;
use netvet_base::paths;
use netvet_base::source::Value;

impl<'t> Builder<'_, 't> {
    /// `folder` is where the chart lies, if it may be in the repository.
    pub fn install(&mut self, release: Release<'t>, folder: Option<&str>) -> Result<Build<'t>, Exceeded> {
        let Some(chart) = folder.and_then(|folder| helm::chart_in(self.repository, folder)) else {
            return Ok(Build { has_unseen: true, ..Build::of_items([release.into_item()]) });
        };
        let installed = helm::install(self.repository, chart, release)?;
        self.entered.push(chart);
        self.used.extend(installed.used);
        self.switched_off.extend(installed.disabled);
        Ok(Build { has_unseen: true, missing: installed.missing, ..Build::of_items(installed.items) })
    }

    pub(super) fn inflate(&mut self, spec: &Value<'t>, folder: &str, build: &mut Build<'t>) -> Result<(), Exceeded> {
        let home = Some(spec.str_at("helmGlobals.chartHome")).filter(|home| !home.is_empty()).unwrap_or("charts");
        for entry in spec.key("helmCharts").items() {
            let (name, inline) = (entry.key("name"), entry.key("valuesInline"));
            let mut release = Release::new(name.str(), name.place());
            release.name = entry.key("releaseName");
            release.namespace = entry.key("namespace");
            release.version = entry.key("version");
            let mode = entry.str_at("valuesMerge");
            if mode == "merge" {
                release.layer(&inline);
            }
            for path in entry.key("valuesFile").each() {
                let file = self.use_file(folder, path.str());
                if mode != "replace" || !inline.is_set() {
                    release.layer_file(self.repository, file);
                }
            }
            if mode != "merge" {
                release.layer(&inline);
            }
            for path in entry.key("additionalValuesFiles").items() {
                release.layer_file(self.repository, self.use_file(folder, path.str()));
            }
            let local = paths::join_folder(&paths::join_folder(folder, home), name.str());
            build.append(self.install(release, Some(&local))?);
        }
        Ok(())
    }
}
