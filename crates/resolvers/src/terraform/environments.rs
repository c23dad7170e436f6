//! Which values go with which root module: those that a run in sight passes, or else the `.tfvars` files that fit it.

use super::hcl::Argument;
use super::modules::Module;
use super::parsing;
use super::sameness::fingerprint;
use super::value::Value;
use super::wanted;
use netvet_base::finding::Findings;
use netvet_base::order::Order;
use netvet_base::paths;
use netvet_base::source::{self, Reference, folder_of};
use netvet_deploy::Repository;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::Hash;
use std::rc::Rc;

#[derive(Clone)]
pub enum Assignment<'t> {
    Hcl(Rc<Argument>),
    Json(source::Value<'t>),
    Value(Value),
    /// It is set, and only the run knows to what.
    Open,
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
    /// Terraform Cloud's name for it.
    pub workspace: Option<String>,
    /// Tells it from its root's other environments.
    pub number: usize,
}

/// What a script, a pipeline or Terraform Cloud passes to the root module or the unit in a folder.
#[derive(Default)]
pub struct Run<'t> {
    pub folder: String,
    /// They lie under the files that Terraform reads unasked, and `layers` over them.
    pub weakest: Vec<Environment<'t>>,
    pub layers: Vec<Environment<'t>>,
    pub workspace: Option<String>,
    /// It may pass further files.
    pub is_open: bool,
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
    (files, runs): (&[usize], &[Run<'t>]),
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
    let mut runs_in: BTreeMap<&str, Vec<&Run<'t>>> = BTreeMap::new();
    runs.iter().for_each(|run| runs_in.entry(&run.folder).or_default().push(run));
    let passed: BTreeSet<usize> = runs.iter().flat_map(Run::files).collect();
    let of_root = |(root, layers): (&&Module, _)| {
        let runs = runs_in.remove(root.folder.as_str()).unwrap_or_default();
        let mut environments = combine(repository, root, layers, (runs, &passed));
        (0..).zip(&mut environments).for_each(|(number, environment)| environment.number = number);
        environments
    };
    roots.iter().zip(layers).map(of_root).collect()
}

/// For a file in a folder of its own: the nearest roots that declare most of what it sets, or else the module above it.
fn owners(roots: &[&Module], folder: &str, layer: &Environment<'_>, is_module: &dyn Fn(&str) -> bool) -> Vec<usize> {
    let declared = |root: &Module| layer.variables.keys().filter(|name| root.declares(name)).count();
    let mut above = folder;
    loop {
        let near = || (0..roots.len()).filter(|&root| roots[root].folder.starts_with(above));
        let most = near().map(|root| declared(roots[root])).max().unwrap_or(0);
        let own = near().find(|&root| roots[root].folder == above);
        let is_outdone = own.is_some_and(|own| declared(roots[own]) < most) && most * 2 > layer.variables.len();
        if is_module(above) && !is_outdone {
            return Vec::from_iter(own);
        }
        if most * 2 > layer.variables.len() {
            return near().filter(|&root| declared(roots[root]) == most).collect();
        }
        if matches!(above, "" | "/") {
            return Vec::new();
        }
        above = folder_of(above.trim_end_matches('/'));
    }
}

/// `passed` are the files that any root's runs name.
fn combine<'t>(
    repository: &Repository<'t>,
    root: &Module,
    mut layers: Vec<Environment<'t>>,
    (mut runs, passed): (Vec<&Run<'t>>, &BTreeSet<usize>),
) -> Vec<Environment<'t>> {
    let path = |layer: &Environment<'_>| layer.file.map_or("", |file| repository.path(file));
    let stem_of =
        |layer: &Environment<'_>| paths::tfvars_stem(&path(layer)[folder_of(path(layer)).len()..]).unwrap_or("");
    layers.retain(|layer| layer.is_broken || layer.variables.keys().any(|name| root.declares(name)));
    layers.order_by_key(|layer| (stem_of(layer) != "terraform", path(layer)));
    let (automatic, others): (Vec<_>, Vec<_>) =
        layers.into_iter().partition(|layer| folder_of(path(layer)) == root.folder && is_automatic(stem_of(layer)));
    let (mut shared, mut specific): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|layer| paths::is_shared(stem_of(layer)));
    // A root with environments of its own has no use for a stray file that only shares some names with it.
    let is_own = |layer: &Environment<'t>| path(layer).starts_with(&root.folder);
    if specific.iter().any(is_own) {
        specific.retain(|layer| {
            is_own(layer) || layer.file.is_some_and(|it| wanted::holds_addresses(&repository.file(it).text))
        });
    }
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
    // Where there are files to choose from, a run that names none is passed one out of sight.
    runs.retain(|run| run.bears_on(root) && (specific.is_empty() || run.workspace.is_some() || run.has_name()));

    // Values that each environment replaces are there for a run with none. Defaults alone are not.
    let is_replaced = |name: &String| specific.iter().all(|layer| layer.variables.contains_key(name));
    let stands_alone = if specific.is_empty() { runs.is_empty() } else { base.variables.keys().any(is_replaced) };
    let mut environments = Vec::new();
    if stands_alone {
        environments.push(Environment {
            name: None,
            file: None,
            ..shared.iter().fold(base.clone(), Environment::under)
        });
    }
    let above = |file: &'t str| shared.iter().filter(move |shared| file.starts_with(folder_of(path(shared))));
    for layer in specific.iter().filter(|layer| runs.is_empty() || layer.file.is_none_or(|it| !passed.contains(&it))) {
        environments.push(above(path(layer)).chain([layer]).fold(base.clone(), Environment::under));
    }
    let mut seen = HashSet::new();
    for run in runs.into_iter().filter(|run| seen.insert(run.identity(root))) {
        let unseen = run.files().last().filter(|_| run.is_open).map(|file| above(repository.path(file)));
        let lower = run.weakest.iter().chain([&base]).chain(unseen.into_iter().flatten());
        environments.push(run.over(lower.fold(Environment::default(), Environment::under)));
    }
    name_by_folders(repository, root, &mut environments);
    environments
}

/// `prod/network.tfvars` is for `prod`, and `prod/east.tfvars` for `prod-east` if `dev` has one too.
fn name_by_folders(repository: &Repository<'_>, root: &Module, environments: &mut [Environment<'_>]) {
    let mut counts: BTreeMap<Option<String>, usize> = BTreeMap::new();
    environments.iter().for_each(|environment| *counts.entry(environment.name.clone()).or_default() += 1);
    for environment in environments.iter_mut().filter(|environment| environment.workspace.is_none()) {
        let (Some(name), Some(file)) = (&environment.name, environment.file) else { continue };
        let folder = paths::folder_name(repository.folder(file));
        let is_generic = name == paths::folder_name(&root.folder) || paths::is_shared(name);
        let signs = [is_generic, paths::stage(folder).is_some(), counts[&environment.name] > 1];
        let is_telling = signs.into_iter().filter(|&sign| sign).count() > 1;
        if is_telling
            && paths::stage(name).is_none()
            && name != folder
            && !root.folder.starts_with(repository.folder(file))
        {
            environment.name = Some(if is_generic { folder.into() } else { format!("{folder}-{name}") });
        }
    }
}

impl<'t> Run<'t> {
    pub fn files(&self) -> impl Iterator<Item = usize> {
        self.layers.iter().filter_map(|layer| layer.file)
    }

    fn has_name(&self) -> bool {
        self.layers.iter().any(|layer| layer.name.is_some())
    }

    fn bears_on(&self, root: &Module) -> bool {
        let sets_something = |layer: &Environment<'_>| layer.variables.keys().any(|name| root.declares(name));
        self.workspace.is_some() || self.weakest.iter().chain(&self.layers).any(sets_something)
    }

    /// A `plan` and its `apply` are one run, though either may pass further variables that are unknown.
    fn identity(&self, root: &Module) -> impl Eq + Hash + use<> {
        let values = self.weakest.iter().chain(&self.layers).flat_map(|layer| &layer.variables);
        let known = values.filter(|(name, _)| root.declares(name)).filter_map(|(name, assignment)| match assignment {
            Assignment::Value(value) => Some((name.clone(), fingerprint(value)?)),
            _ => None,
        });
        (self.workspace.clone(), Vec::from_iter(self.files()), BTreeMap::from_iter(known))
    }

    /// It goes by its workspace without the root's own name, or by its last file, or by a stage that it sets.
    pub fn over(&self, lower: Environment<'t>) -> Environment<'t> {
        let named = || self.layers.iter().filter(|layer| layer.name.is_some());
        let telling =
            named().rfind(|layer| layer.name.as_deref().and_then(paths::stage).is_some()).or(named().next_back());
        let stage = |assignment: &Assignment<'_>| match assignment {
            Assignment::Value(value) => paths::stage(value.str()).map(String::from),
            _ => None,
        };
        let mut assignments = self.weakest.iter().chain(&self.layers).flat_map(|layer| layer.variables.values());
        let own = paths::folder_name(&self.folder);
        let of_workspace = self.workspace.as_deref().map(|name| {
            let rest = name.strip_prefix(own).or(name.strip_suffix(own)).unwrap_or(name).trim_matches(['-', '_']);
            if rest.is_empty() { name } else { rest }.to_owned()
        });
        Environment {
            name: of_workspace.or_else(|| telling?.name.clone()).or_else(|| assignments.find_map(stage)),
            file: telling.and_then(|layer| layer.file),
            workspace: self.workspace.clone(),
            ..self.layers.iter().fold(lower, Environment::under)
        }
    }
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
    Environment { name: name.map(String::from), file: Some(file), variables, is_broken, ..Environment::default() }
}
