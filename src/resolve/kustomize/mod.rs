//! Kustomize.

use super::{Repository, Resolution, paths};
use crate::limits::Exceeded;

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    for file in repository.all().filter(|&file| repository.name(file).starts_with("kustomization.")) {
        for document in repository.documents(file) {
            for patch in ["patches", "patchesStrategicMerge"].iter().flat_map(|key| document.value.key(key).items()) {
                let relative = if patch.key("path").is_set() { patch.str_at("path") } else { patch.str() };
                let Some(patch) = repository.find(&paths::join(repository.folder(file), relative)) else { continue };
                resolution.claim(patch);
                let mut documents = repository.documents(patch).to_vec();
                for document in &mut documents {
                    document.value.set_partial();
                }
                resolution.deployments.push(super::Deployment::new("Kustomize", patch, documents));
            }
        }
    }
    Ok(())
}
