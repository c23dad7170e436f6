//! Terragrunt. A unit is a call of one module, and units that use each other's outputs are one deployment.

mod configuration;
mod functions;
mod units;

use super::evaluator::Evaluator;
use super::stacks::Units;
use super::value::Fault;
use super::{Deployer, environments::Environment, modules::Module};
use netvet_base::source::{Object, Place};
use netvet_deploy::Deployment;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const TOOL: &str = "Terragrunt";
const UNIT: &str = "terragrunt.hcl";

impl Deployer<'_, '_> {
    /// Returns the folders of the local modules that units call.
    pub(super) fn deploy_units(&mut self) -> BTreeSet<String> {
        let repository = self.repository;
        let files: Vec<usize> = repository.all().filter(|&file| repository.name(file) == UNIT).collect();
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
        let callees = calls.values().filter_map(|&call| evaluator.instances[call].callee);
        callees.map(|frame| evaluator.frames[frame].module.folder.clone()).collect()
    }
}
