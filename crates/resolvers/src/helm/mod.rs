//! Helm. Every tool that installs a chart says so with a `Release`.

mod chart;
mod release;
mod set;
mod tree;

pub use chart::install;
pub use release::{Release, merge_values};
pub use set::is_typed;
pub use tree::chart_in;

use netvet_base::limits::Exceeded;
use netvet_deploy::{Deployment, Repository, Resolution};
use std::collections::HashSet;

const TOOL: &str = "Helm";

/// Installs each chart that no tool in sight does, and that is no other's subchart: once for each further values file.
pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let is_free = |&file: &usize| repository.name(file) == "Chart.yaml" && !resolution.is_claimed(file);
    let mut installs = Vec::new();
    for chart in repository.all().filter(is_free) {
        let Some(manifest) = repository.documents(chart).first() else { continue };
        let name = manifest.value.key("name");
        if !name.is_set() || manifest.value.str_at("type") == "library" {
            continue;
        }
        let mut release = Release::new(name.str(), name.place());
        release.awaits_values = true;
        let variants = variants(repository, chart);
        if variants.is_empty() {
            installs.push((chart, None, repository.attempt(chart, || install(repository, chart, release.clone()))?));
        }
        for &(file, variant) in &variants {
            // Nothing says that it is the only file that is given.
            let mut release = release.clone();
            release.layer_file(repository, Some(file));
            release.leave_open();
            let mut installed = repository.attempt(chart, || install(repository, chart, release))?;
            installed.used.push(file);
            installs.push((chart, (variants.len() > 1).then(|| variant.to_string()), installed));
        }
    }
    let subcharts: HashSet<usize> = installs.iter().flat_map(|(.., installed)| &installed.used[1..]).copied().collect();
    for (chart, target, installed) in installs.into_iter().filter(|(chart, ..)| !subcharts.contains(chart)) {
        installed.claim(repository, resolution);
        let deployment = Deployment::new(TOOL, chart, installed.items);
        resolution.deployments.push(Deployment { target, missing: installed.missing, ..deployment });
    }
    Ok(())
}

/// Files such as `values-prod.yaml` and `prod.values.yaml` beside a chart, each with its `prod`.
fn variants<'t>(repository: &Repository<'t>, chart: usize) -> Vec<(usize, &'t str)> {
    let folder = repository.folder(chart);
    let variant = |file: usize| {
        let path = &repository.path(file)[folder.len()..];
        let stem = path.strip_suffix(".yaml").or(path.strip_suffix(".yml"))?;
        let name = stem.strip_prefix("values").or(stem.strip_suffix("values"))?.trim_matches(['-', '.', '_', '/']);
        (!name.is_empty() && !name.contains('/') && !stem.ends_with("/values")).then_some((file, name))
    };
    repository.under(folder).filter_map(variant).collect()
}
