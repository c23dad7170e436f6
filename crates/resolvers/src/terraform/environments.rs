//! Which `.tfvars` files go with which root module.

use super::hcl::Argument;
use super::modules::Module;
use super::parsing;
use netvet_base::finding::Findings;
use netvet_base::order::Order;
use netvet_base::paths;
use netvet_base::source::{self, Reference, folder_of};
use netvet_deploy::Repository;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

#[derive(Clone)]
pub enum Assignment<'t> {
    Hcl(Rc<Argument>),
    Json(source::Value<'t>),
}

#[derive(Clone, Default)]
pub struct Environment<'t> {
    pub name: Option<String>,
    /// The file that makes it one.
    pub file: Option<usize>,
    pub choice: Option<Choice>,
    pub variables: BTreeMap<String, Assignment<'t>>,
    /// One of its files does not parse, so any variable may be set there.
    pub is_broken: bool,
}

/// A value for the workspace or an unset variable, which a map has a key for.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Choice {
    /// The workspace's sorts first.
    pub of: Rc<Reference>,
    pub key: String,
}

fn is_automatic(stem: &str) -> bool {
    stem == "terraform" || stem.ends_with(".auto")
}

/// Whether Terraform reads the file of this name unasked.
pub fn is_automatic_file(name: &str) -> bool {
    paths::tfvars_stem(name).is_some_and(is_automatic)
}

/// The environments of each root, in the order of `roots`. `is_module` tells the folders that hold Terraform.
pub fn of_roots<'t>(
    repository: &Repository<'t>,
    roots: &[&Module],
    files: &[usize],
    is_module: &dyn Fn(&str) -> bool,
    findings: &mut Findings,
) -> Vec<Vec<Environment<'t>>> {
    let mut layers = vec![Vec::new(); roots.len()];
    for &file in files {
        let folder = repository.folder(file);
        if let Some(root) = roots.iter().position(|root| root.folder == folder) {
            layers[root].push(read(repository, file, findings));
        } else if !is_module(folder) {
            let mut of_syntax = Findings::default();
            let layer = read(repository, file, &mut of_syntax);
            let owners = owners(roots, folder, &layer, is_module);
            if !owners.is_empty() {
                findings.drafts.append(&mut of_syntax.drafts);
            }
            for root in owners {
                layers[root].push(layer.clone());
            }
        }
    }
    roots.iter().zip(layers).map(|(root, layers)| combine(repository, root, layers)).collect()
}

/// For a file in a folder of its own: the module above it, or else the nearest roots that declare most of what it sets.
fn owners(roots: &[&Module], folder: &str, layer: &Environment<'_>, is_module: &dyn Fn(&str) -> bool) -> Vec<usize> {
    let declared = |root: &Module| layer.variables.keys().filter(|name| root.declares(name)).count();
    let mut above = folder;
    loop {
        if is_module(above) {
            return roots.iter().position(|root| root.folder == above).into_iter().collect();
        }
        let near = || (0..roots.len()).filter(|&root| roots[root].folder.starts_with(above));
        let most = near().map(|root| declared(roots[root])).max().unwrap_or(0);
        if most * 2 > layer.variables.len() {
            return near().filter(|&root| declared(roots[root]) == most).collect();
        }
        if matches!(above, "" | "/") {
            return Vec::new();
        }
        above = folder_of(above.trim_end_matches('/'));
    }
}

fn combine<'t>(repository: &Repository<'t>, root: &Module, mut layers: Vec<Environment<'t>>) -> Vec<Environment<'t>> {
    let path = |layer: &Environment<'_>| layer.file.map_or("", |file| repository.path(file));
    let stem_of =
        |layer: &Environment<'_>| paths::tfvars_stem(&path(layer)[folder_of(path(layer)).len()..]).unwrap_or("");
    layers.retain(|layer| layer.is_broken || layer.variables.keys().any(|name| root.declares(name)));
    layers.order_by_key(|layer| (stem_of(layer) != "terraform", path(layer)));
    let (automatic, passed): (Vec<_>, Vec<_>) =
        layers.into_iter().partition(|layer| folder_of(path(layer)) == root.folder && is_automatic(stem_of(layer)));
    let (mut shared, mut specific): (Vec<_>, Vec<_>) =
        passed.into_iter().partition(|layer| paths::is_shared(stem_of(layer)));
    // Where each stage has a `common.tfvars` and nothing over it, that file is the stage.
    let is_stage = |layer: &Environment<'t>| {
        let (ours, folder) = (path(layer), folder_of(path(layer)));
        shared.iter().any(|other| stem_of(other) == stem_of(layer) && !ours.starts_with(folder_of(path(other))))
            && shared.iter().chain(&specific).all(|other| path(other) == ours || !path(other).starts_with(folder))
    };
    let stages: Vec<Environment<'t>> = shared.iter().filter(|layer| is_stage(layer)).cloned().collect();
    shared.retain(|layer| stages.iter().all(|stage| stage.file != layer.file));
    for stage in stages {
        specific.push(Environment {
            name: Some(paths::file_name(folder_of(path(&stage)).trim_end_matches('/')).into()),
            ..stage
        });
    }
    let base = automatic.iter().fold(Environment::default(), Environment::under);

    // Values that each environment replaces are there for a run with none. Defaults alone are not.
    let is_replaced = |name: &String| specific.iter().all(|layer| layer.variables.contains_key(name));
    let stands_alone = specific.is_empty() || base.variables.keys().any(is_replaced);
    let mut environments = Vec::new();
    if stands_alone {
        environments.push(Environment {
            name: None,
            file: None,
            ..shared.iter().fold(base.clone(), Environment::under)
        });
    }
    for layer in &specific {
        let above = shared.iter().filter(|shared| path(layer).starts_with(folder_of(path(shared))));
        environments.push(above.chain([layer]).fold(base.clone(), Environment::under));
    }
    environments
}

impl<'t> Environment<'t> {
    /// This with each value of the first thing that there is a choice of. A file of variables goes only with its namesake.
    pub fn with_each(&self, choices: &BTreeSet<Choice>) -> Vec<Environment<'t>> {
        let Some(first) = choices.first().filter(|_| self.choice.is_none()) else { return Vec::new() };
        let fits =
            |choice: &&Choice| choice.of == first.of && self.name.as_ref().is_none_or(|name| *name == choice.key);
        let with = |choice: &Choice| Environment {
            name: Some(choice.key.clone()),
            choice: Some(choice.clone()),
            ..self.clone()
        };
        choices.iter().filter(fits).map(with).collect()
    }

    fn under(mut self, layer: &Environment<'t>) -> Environment<'t> {
        self.variables.extend(layer.variables.clone());
        Environment { name: layer.name.clone(), file: layer.file, is_broken: self.is_broken || layer.is_broken, ..self }
    }
}

pub fn read<'t>(repository: &Repository<'t>, file: usize, findings: &mut Findings) -> Environment<'t> {
    let variables: Option<BTreeMap<_, _>> = if repository.name(file).ends_with(".json") {
        let entries = repository.documents(file).first().map(|document| document.value.entries());
        entries.map(|entries| {
            entries.into_iter().map(|(name, value)| (name.to_string(), Assignment::Json(value))).collect()
        })
    } else {
        let arguments = parsing::parse(repository, file, findings).map(|body| body.arguments.into_iter());
        arguments
            .map(|arguments| arguments.map(|argument| (argument.name.clone(), Assignment::Hcl(argument))).collect())
    };
    let name = match paths::tfvars_stem(repository.name(file)).map(|stem| stem.trim_end_matches(".auto")) {
        Some("terraform" | "variables" | "vars" | "values" | "main" | "inputs") => {
            repository.folder(file).rsplit('/').nth(1)
        }
        stem => stem,
    };
    let is_broken = variables.is_none();
    let variables = variables.unwrap_or_default();
    Environment { name: name.map(String::from), file: Some(file), choice: None, variables, is_broken }
}
