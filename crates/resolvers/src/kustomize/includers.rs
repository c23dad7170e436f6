//! Which kustomizations name each file, found without building any.

use super::{file_in, is_candidate, is_component, kustomization};
use netvet_base::paths;
use netvet_deploy::Repository;
use std::collections::{BTreeSet, HashMap};

const LISTS: [&str; 6] = ["resources", "bases", "components", "patches", "patchesStrategicMerge", "patchesJson6902"];

pub struct Includers {
    of: HashMap<usize, Vec<usize>>,
    components: BTreeSet<usize>,
}

impl Includers {
    pub fn find(repository: &Repository<'_>) -> Includers {
        let mut includers = Includers { of: HashMap::new(), components: BTreeSet::new() };
        for file in repository.all().filter(|&file| is_candidate(repository, file)) {
            let Some(spec) = kustomization(repository, file) else { continue };
            if is_component(&spec) {
                includers.components.insert(file);
            }
            for entry in LISTS.iter().flat_map(|list| spec.key(list).items()) {
                let relative = if entry.str().is_empty() { entry.str_at("path") } else { entry.str() };
                let path = paths::join(repository.folder(file), relative);
                let named = repository.find(&path).or_else(|| file_in(repository, &paths::join_folder("", &path)));
                if let Some(named) = named.filter(|&named| named != file) {
                    includers.of.entry(named).or_default().push(file);
                }
            }
        }
        includers
    }

    /// These files, and every kustomization that leads to one of them.
    pub fn above(&self, files: &[usize]) -> BTreeSet<usize> {
        let (mut found, mut pending) = (BTreeSet::new(), files.to_vec());
        while let Some(file) = pending.pop() {
            if found.insert(file) {
                pending.extend(self.of.get(&file).into_iter().flatten());
            }
        }
        found
    }

    /// Nothing names it, and it can be applied by itself.
    pub fn is_outermost(&self, file: usize) -> bool {
        !self.of.contains_key(&file) && !self.components.contains(&file)
    }
}
