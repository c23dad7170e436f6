//! Terragrunt. A unit is a call of one module, and units that use each other's outputs are one deployment.

mod configuration;
mod functions;
mod modelled;
mod units;
mod variables;
mod working_folder;

use super::evaluator::Evaluator;
use super::stacks::Units;
use super::value::Fault;
use super::{Deployer, environments::Environment, modules::Module};
use netvet_base::source::{Object, Place};
use netvet_deploy::{Deployment, Repository};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const TOOL: &str = "Terragrunt";
const UNIT: &str = "terragrunt.hcl";
/// Terragrunt takes it first, where a folder has both.
const UNIT_IN_JSON: &str = "terragrunt.hcl.json";

fn unit_in(repository: &Repository<'_>, folder: &str) -> Option<usize> {
    [UNIT_IN_JSON, UNIT].iter().find_map(|name| repository.find(&format!("{folder}{name}")))
}

impl Deployer<'_, '_> {
    /// Returns the folders whose Terraform counts only as units run it.
    pub(super) fn deploy_units(&mut self) -> BTreeSet<String> {
        let repository = self.repository;
        let is_unit = |&file: &usize| unit_in(repository, repository.folder(file)) == Some(file);
        let files: Vec<usize> = self.modules.terragrunt.keys().copied().filter(is_unit).collect();
        let (top, environment) = (Module::default(), Environment::default());
        let mut evaluator =
            Evaluator::new(repository, self.modules, (&top, &environment), self.resolution, self.budget);
        evaluator.units = Units::new(files.iter().map(|&file| repository.folder(file)));
        let included: BTreeSet<usize> = files.iter().flat_map(|&file| evaluator.included_by(file)).collect();
        let units = files.into_iter().filter(|file| !included.contains(file));
        let calls: BTreeMap<usize, usize> = units.filter_map(|file| Some((file, evaluator.unit(file)?))).collect();

        for stack in evaluator.units.stacks(calls.keys().copied()) {
            let (file, mut items) = (stack[0], Vec::new());
            let mut stack = stack.iter().filter_map(|unit| calls.get(unit));
            let outcome = stack.try_for_each(|&call| evaluator.add_instance(call, repository.path(file), &mut items));
            if let Err(Fault::Limit(limit)) = outcome.and_then(|()| evaluator.spend(0)) {
                evaluator.report_limit(&Place::in_text(Rc::new(Object { file, ..Object::default() }), 0..0), limit);
                break;
            }
            evaluator.finish(Deployment::new(TOOL, file, items));
        }
        self.budget = evaluator.budget;
        evaluator.units.folders_taken
    }
}
