//! Kustomizations whose path should lie in the input, and does not.

use super::kustomization::{SYNC, folder_of, is_kustomization};
use crate::gitops::{Checkout, Tree};
use netvet_deploy::rules::MISSING_PATH;
use netvet_deploy::{Document, Repository, Resolution};

/// Those that a root applies are judged with their patches and variables, and those that nothing takes as they stand.
pub fn report_missing<'t>(
    repository: &Repository<'t>,
    checkout: &Checkout<'_, 't>,
    written: &[&Document<'t>],
    trees: &[Tree<'t>],
    resolution: &mut Resolution<'t>,
) {
    let units = trees.iter().filter(|tree| !tree.is_unused).flat_map(|tree| &tree.units);
    let applied = units.filter(|unit| is_kustomization(&unit.object)).map(|unit| unit.object.clone());
    let is_free = |file: usize| !resolution.is_claimed(file) && !resolution.is_unused(file);
    let free = written.iter().filter(|document| is_free(document.file)).map(|document| document.value.clone());
    for object in applied.chain(free).collect::<Vec<_>>() {
        let (path, source) = (object.get("spec.path"), object.get("spec.sourceRef"));
        let (file, name) = (object.place().object.file, source.str_at("name"));
        if path.is_set()
            && !path.is_unknown()
            && source.str_at("kind") == "GitRepository"
            && !object.get("spec.suspend").is_on()
            && file < repository.all().end
            && folder_of(checkout, file, &object).is_none()
            && checkout.should_hold(file, name, path.str(), name == SYNC)
        {
            let message = format!("there is no manifest in `{}`, so this Kustomization applies nothing", path.str());
            resolution.findings.add(&MISSING_PATH, &path.place(), message);
        }
    }
}
