//! Terraform and OpenTofu, with no `init` and no provider: a deployment for each root module and environment.
//!
//! `documents` gives the shape that formats read, and `Reference` how one document names another.

mod commands;
mod conditionals;
mod constants;
mod documents;
mod environments;
mod evaluator;
mod expressions;
mod functions;
mod hcl;
mod helm;
mod inputs;
mod instances;
mod json;
mod least;
mod machines;
mod manifests;
mod modules;
mod parsing;
mod plan_changes;
mod plan_json;
mod plan_links;
mod registry;
mod respelling;
mod sameness;
mod scalars;
mod stacks;
mod states;
mod steps;
mod templates;
mod terragrunt;
mod types;
mod value;
mod wanted;
mod white_space;
mod workspaces;
mod writer;

use documents::TOOL;
use environments::{Environment, Run};
use evaluator::{Evaluator, Root};
use modules::{Module, Modules};
use netvet_base::budget::Budget;
use netvet_base::limits::{self, Exceeded};
use netvet_base::paths;
use netvet_deploy::{Deployment, Repository, Resolution};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use value::Fault;

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut folders: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    let (mut variable_files, mut of_terragrunt) = (Vec::new(), BTreeMap::new());
    for file in repository.all() {
        if paths::tfvars_stem(repository.name(file)).is_some() {
            variable_files.push(file);
        } else if paths::is_terragrunt(repository.name(file)) {
            of_terragrunt.insert(file, OnceCell::new());
        } else if plan_json::is_plan(repository, file) {
            plan_json::resolve(repository, file, resolution);
            continue;
        } else if !is_configuration(repository, file) {
            continue;
        } else if !is_shadowed(repository, file) {
            folders.entry(repository.folder(file)).or_default().push(file);
        }
        resolution.claim(file);
    }
    if folders.is_empty() && of_terragrunt.is_empty() {
        return Ok(());
    }
    let modules =
        Modules { terragrunt: of_terragrunt, ..Modules::load(repository, &folders, &mut resolution.findings) };
    let mut deployer =
        Deployer { repository, modules: &modules, resolution, budget: Budget::new(limits::TERRAFORM_STEPS) };
    let in_sight = commands::InSight {
        folders: folders
            .keys()
            .copied()
            .chain(modules.terragrunt.keys().map(|&file| repository.folder(file)))
            .collect(),
        variable_files: variable_files.iter().map(|&file| repository.path(file)).collect(),
    };
    let mut runs = commands::runs(repository, &in_sight);
    runs.extend(deployer.runs_of_workspaces(&variable_files));
    let of_units = deployer.deploy_units(&runs);
    let is_root = |module: &&Module| {
        let has_variables = || variable_files.iter().any(|&file| repository.folder(file) == module.folder);
        // A root that its own examples or tests call is still a root.
        let is_run = !modules.called.contains(&module.folder) || modules.in_cycle.contains(&module.folder);
        let is_free = modules.wanted.contains(&module.folder) && !of_units.contains(&module.folder);
        is_free && (is_run || (module.backend.is_some() && has_variables()))
    };
    let roots: Vec<&Module> = modules.by_folder.values().filter(is_root).collect();
    if roots.is_empty() {
        return Ok(());
    }
    let is_module = |folder: &str| folders.contains_key(folder);
    let environments = environments::of_roots(
        repository,
        &roots,
        (&variable_files, &runs),
        &is_module,
        &mut deployer.resolution.findings,
    );
    let roots: Vec<Root<'_, 't>> =
        roots.into_iter().zip(environments).map(|(module, environments)| Root { module, environments }).collect();
    for root in &roots {
        for environment in &root.environments {
            repository.attempt(root.module.files[0], || {
                deployer.deploy(root.module, environment, &roots);
                Ok(())
            })?;
        }
    }
    Ok(())
}

struct Deployer<'d, 't> {
    repository: &'d Repository<'t>,
    modules: &'d Modules,
    resolution: &'d mut Resolution<'t>,
    budget: Budget,
}

impl<'t> Deployer<'_, 't> {
    fn runs_of_workspaces(&mut self, variable_files: &[usize]) -> Vec<Run<'t>> {
        let (repository, modules, mut runs) = (self.repository, self.modules, Vec::new());
        let roots = modules.by_folder.values().filter(|module| !modules.called.contains(&module.folder));
        for maker in roots.filter(|root| workspaces::may_be_made_by(root, modules, repository)) {
            let is_unasked = |&&file: &&usize| {
                repository.folder(file) == maker.folder && environments::is_automatic_file(repository.name(file))
            };
            let files: Vec<usize> = variable_files.iter().filter(is_unasked).copied().collect();
            let of_maker =
                environments::of_roots(repository, &[maker], (&files, &[]), &|_| true, &mut Default::default());
            let (environment, mut organization) = (&of_maker[0][0], workspaces::Organization::default());
            let share = self.budget.share(limits::TERRAFORM_STEPS_A_ROOT);
            let mut evaluator = Evaluator::new(repository, modules, (maker, environment), self.resolution, share);
            match evaluator.add_workspaces(0, &mut organization).and_then(|()| evaluator.spend(0)) {
                Err(Fault::Limit(limit)) => evaluator.report_limit_of(maker.files[0], limit),
                _ => runs.extend(organization.runs(&maker.folder, modules, variable_files, repository)),
            }
            self.budget.spend(evaluator.budget.spent());
        }
        runs
    }

    fn deploy(&mut self, root: &Module, environment: &Environment<'t>, roots: &[Root<'_, 't>]) {
        let repository = self.repository;
        let main = root.files.iter().copied().find(|&file| repository.name(file) == "main.tf");
        let first_read = || root.order.iter().map(|name| &root.blocks[name]).find(|block| modules::is_wanted(block));
        let file = main.or_else(|| Some(first_read()?.place.object.file)).unwrap_or(root.files[0]);
        let choice = environment.choice.as_ref().map_or("", |choice| &choice.key);
        let scope = format!("{}:{}:{choice}", root.folder, environment.number);
        let share = self.budget.share(limits::TERRAFORM_STEPS_A_ROOT);
        let mut evaluator = Evaluator::new(repository, self.modules, (root, environment), self.resolution, share);
        let mut items = Vec::new();
        evaluator.roots = roots;
        evaluator.reserve = self.budget;
        evaluator.reserve.spend(share.limit());
        let outcome = evaluator.add_module(0, &scope, &mut items);
        evaluator.add_named_ranges(&scope, &mut items);
        let outcome =
            outcome.and_then(|()| evaluator.add_borrowed(&scope, &mut items)).and_then(|()| evaluator.spend(0));
        self.budget.spend(evaluator.budget.spent());
        // Part of a network proves nothing about the whole.
        if let Err(Fault::Limit(limit)) = outcome {
            return evaluator.report_limit_of(file, limit);
        }
        let variants = environment.with_each(&evaluator.choices);
        if variants.is_empty() {
            evaluator.finish(Deployment { target: environment.name.clone(), ..Deployment::new(TOOL, file, items) });
        }
        for environment in variants {
            self.deploy(root, &environment, roots);
        }
    }
}

/// Whether the file is Terraform's or Terragrunt's, of any kind.
pub fn recognises(repository: &Repository<'_>, file: usize) -> bool {
    paths::tfvars_stem(repository.name(file)).is_some()
        || is_configuration(repository, file)
        || plan_json::is_plan(repository, file)
}

fn is_configuration(repository: &Repository<'_>, file: usize) -> bool {
    paths::is_terraform(repository.name(file))
}

fn is_shadowed(repository: &Repository<'_>, file: usize) -> bool {
    paths::opentofu_twin(repository.path(file)).is_some_and(|twin| repository.find(&twin).is_some())
}
