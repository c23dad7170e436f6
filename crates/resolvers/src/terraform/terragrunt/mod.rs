//! Terragrunt. A unit is a call of one module, and units that use each other's outputs are one deployment.

mod configuration;
mod functions;
mod modelled;
mod units;
mod variables;
mod working_folder;

use super::environments::{Environment, Run};
use super::evaluator::Evaluator;
use super::inputs::Inputs;
use super::stacks::Units;
use super::value::{Fault, Outcome};
use super::{Deployer, modules::Module};
use netvet_deploy::{Deployment, Repository};
use std::collections::{BTreeMap, BTreeSet};

const TOOL: &str = "Terragrunt";
const UNIT: &str = "terragrunt.hcl";
/// Terragrunt takes it first, where a folder has both.
const UNIT_IN_JSON: &str = "terragrunt.hcl.json";

fn unit_in(repository: &Repository<'_>, folder: &str) -> Option<usize> {
    [UNIT_IN_JSON, UNIT].iter().find_map(|name| repository.find(&format!("{folder}{name}")))
}

impl<'t> Deployer<'_, 't> {
    /// Returns the folders whose Terraform counts only as units run it.
    pub(super) fn deploy_units(&mut self, runs: &[Run<'t>]) -> BTreeSet<String> {
        let repository = self.repository;
        let is_unit = |&file: &usize| unit_in(repository, repository.folder(file)) == Some(file);
        let files: Vec<usize> = self.modules.terragrunt.keys().copied().filter(is_unit).collect();
        let (top, environment) = (Module::default(), Environment::default());
        let mut evaluator =
            Evaluator::new(repository, self.modules, (&top, &environment), self.resolution, self.budget);
        evaluator.units = Units::new(files.iter().map(|&file| repository.folder(file)));
        let included: BTreeSet<usize> = files.iter().flat_map(|&file| evaluator.included_by(file)).collect();

        // The units that are passed the same files are worked out together. Others cannot tell which of several is meant.
        let mut passes: BTreeMap<Vec<usize>, Pass<'t>> = BTreeMap::new();
        for (unit, run) in runs.iter().filter_map(|run| Some((unit_in(repository, &run.folder)?, run))) {
            let passed = run.over(Environment::default());
            let inputs = evaluator.inputs_in(&passed);
            if passes.entry(run.files().collect()).or_default().insert(unit, passed).is_some() {
                evaluator.units.passed.insert(unit, inputs);
            } else {
                evaluator.units.passed.entry(unit).and_modify(|other| *other = Inputs::unknown()).or_insert(inputs);
            }
        }
        let unpassed = files.into_iter().filter(|unit| !evaluator.units.passed.contains_key(unit));
        let unpassed: Pass<'t> = unpassed.map(|unit| (unit, Environment::default())).collect();
        for (number, mut pass) in [unpassed].into_iter().chain(passes.into_values()).enumerate() {
            pass.retain(|unit, _| !included.contains(unit));
            if evaluator.deploy_pass(&pass, number).is_err() {
                break;
            }
        }
        self.budget = evaluator.budget;
        evaluator.units.folders_taken
    }
}

/// Units, each with what its run passes to it.
type Pass<'t> = BTreeMap<usize, Environment<'t>>;

impl<'t> Evaluator<'_, 't> {
    fn deploy_pass(&mut self, pass: &Pass<'t>, number: usize) -> Outcome<()> {
        let mut usual = Vec::new();
        for (&unit, passed) in pass {
            let inputs = self.inputs_in(passed);
            usual.extend(self.units.passed.insert(unit, inputs).map(|inputs| (unit, inputs)));
        }
        let units: Vec<usize> = pass.keys().copied().filter(|&file| self.unit(file).is_some()).collect();
        for stack in self.units.stacks(units.into_iter()) {
            let (file, mut items) = (stack[0], Vec::new());
            let scope = format!("{}:{number}", self.repository.path(file));
            let calls: Vec<usize> = stack.iter().filter_map(|unit| *self.units.calls.get(unit)?).collect();
            let outcome = calls.into_iter().try_for_each(|call| self.add_instance(call, &scope, &mut items));
            if let Err(Fault::Limit(limit)) = outcome.and_then(|()| self.spend(0)) {
                self.report_limit_of(file, limit);
                return Err(Fault::Limit(limit));
            }
            let target = pass.get(&file).and_then(|passed| passed.name.clone());
            self.finish(Deployment { target, ..Deployment::new(TOOL, file, items) });
        }
        self.units.passed.extend(usual);
        (self.units.frames, self.units.calls, self.units.uses) = Default::default();
        Ok(())
    }
}
