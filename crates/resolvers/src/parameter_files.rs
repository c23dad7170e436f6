//! Which template a file of parameters is for, where only a command line out of sight says so.

use netvet_base::paths;
use netvet_base::source::words;
use netvet_deploy::Repository;

/// Of the `fitting` templates, which declare all of its parameters: the nearest, and of several the one that its name
/// tells. A tie gives none.
pub fn template_of(repository: &Repository<'_>, file: usize, fitting: &[usize]) -> Option<usize> {
    let below = |folder: &str| -> Vec<usize> {
        let is_beside = |template: &&usize| repository.folder(**template) == folder;
        let beside: Vec<usize> = fitting.iter().filter(is_beside).copied().collect();
        let is_below = |template: &&usize| repository.path(**template).starts_with(folder);
        if beside.is_empty() { fitting.iter().filter(is_below).copied().collect() } else { beside }
    };
    let mut nearest = paths::folders_above(repository.path(file)).map(below).find(|found| !found.is_empty())?;
    if nearest.len() > 1 {
        let said = words(repository.name(file));
        nearest.retain(|&template| stem(repository, template).iter().all(|word| said.contains(word)));
    }
    if let [only] = nearest[..] { Some(only) } else { None }
}

/// The environment that a file of parameters is for.
pub fn environment(repository: &Repository<'_>, file: usize) -> Option<String> {
    let named = repository.classification(file).environment.as_ref().map(|environment| environment.name.clone());
    named.or_else(|| words(repository.name(file)).iter().find_map(|word| paths::stage(word)).map(String::from))
}

fn stem(repository: &Repository<'_>, file: usize) -> Vec<String> {
    words(repository.name(file).split('.').next().unwrap_or(""))
}
