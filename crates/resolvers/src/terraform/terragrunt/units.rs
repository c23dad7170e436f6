//! A unit as a call of its module, and which units use each other's outputs.

use super::variables::Run;
use super::working_folder::WorkingFolder;
use super::{UNIT, unit_in};
use crate::terraform::evaluator::{Evaluator, Frame, Instance};
use crate::terraform::hcl::{Argument, Block};
use crate::terraform::inputs::Inputs;
use crate::terraform::modules::{Module, is_override};
use crate::terraform::stacks::Context;
use crate::terraform::value::{Data, Fault, Outcome, Value};
use crate::terraform::{registry, wanted};
use netvet_base::order::distinct_in_order;
use netvet_base::source::{Place, Reference};
use netvet_base::{limits, paths};
use netvet_deploy::rules::UNCHECKED_VALUE;
use std::rc::Rc;

impl<'e> Evaluator<'e, '_> {
    /// The instance that stands for a unit. One that needs its own outputs finds none.
    pub(super) fn unit(&mut self, file: usize) -> Option<usize> {
        if let Some(&call) = self.units.calls.get(&file) {
            return call;
        }
        self.units.calls.insert(file, None);
        let call = self.call_module(Context { file, head: file, unit: file });
        self.units.calls.insert(file, call);
        call
    }

    fn call_module(&mut self, context: Context) -> Option<usize> {
        let (frame, folder) = (self.frame_of(context)?, self.repository.folder(context.file));
        let settings = self.merged_blocks(frame, "terraform");
        let source = settings.iter().find_map(|&(frame, block)| self.setting(frame, block, "source"));
        let source = source.unwrap_or_else(|| Value::string(".", &Place::nowhere()));
        let local = paths::join_folder("", &self.located(context, &source).ok()?);
        let is_local =
            self.modules.wanted.contains(&local) || self.modules.wanted.contains(folder) && self.has_code(&local);
        if !is_local && !wanted::is_module(&registry::normalise(source.str())) {
            return None;
        }
        let folders = if is_local { vec![local.as_str(), folder] } else { vec![folder] };
        if is_local {
            self.units.folders_taken.extend(folders.iter().map(|&folder| folder.to_owned()));
        }
        let first_block = self.blocks_in(frame, "terraform").into_iter().chain(self.blocks_in(frame, "include")).next();
        let place = first_block.or(self.body(frame))?.place.clone();
        let prepared = self.working_folder(frame, &folders).and_then(|working| {
            let module = if is_local { Some(self.module_in(&local, &working)?) } else { None };
            Ok((module, self.inputs_of(frame, &Run { context, folder: &working, module })?))
        });
        let Ok((module, inputs)) = prepared else {
            let message = "netvet cannot tell which files this unit runs with, so it was not checked".into();
            self.resolution.findings.add(&UNCHECKED_VALUE, &place, message);
            return None;
        };

        let source = Argument { name: "source".into(), expression: source.str().into(), place: place.clone() };
        let (labels, blocks) = Default::default();
        let block = Rc::new(Block { kind: "module".into(), labels, place, arguments: vec![Rc::new(source)], blocks });
        let (address, call) = (self.units.address(folder), self.instances.len());
        let callee = module.map(|module| {
            let prefix = format!("{address}.");
            self.frames.push(Frame {
                call: Some(call),
                prefix,
                unit_folder: Some(folder),
                ..Frame::root(module, &module.folder)
            });
            self.frames.len() - 1
        });
        let scope = self.scope(frame, &block.place);
        self.add(Instance { callee, inputs: Some(inputs), ..Instance::new(address, block, scope) }).ok()?;
        Some(call)
    }

    fn has_code(&self, folder: &str) -> bool {
        let mut beside = self.repository.under(folder).filter(|&file| self.repository.folder(file) == folder);
        beside.any(|file| paths::is_terraform_code(self.repository.name(file)))
    }

    /// The module of the `local` folder, as the working folder has it.
    fn module_in(&mut self, local: &str, working: &WorkingFolder) -> Outcome<&'e Module> {
        let code = working.code();
        let is_unchanged = |module: &&Module| distinct_in_order(&module.files) == distinct_in_order(&code);
        if let Some(module) = self.modules.by_folder.get(local).filter(is_unchanged) {
            return Ok(module);
        }
        let bytes: usize = code.iter().map(|&file| self.repository.file(file).text.len()).sum();
        self.spend(bytes / limits::TERRAFORM_SIZE_A_STEP)?;
        match Module::read(self.repository, local, &code, &mut self.resolution.findings) {
            (module, true) => Ok(self.modules.assembled.alloc(module)),
            (_, false) => Err(Fault::NOT_MODELLED),
        }
    }

    /// A fault if more than the variables is in doubt.
    fn inputs_of(&mut self, frame: usize, run: &Run<'_>) -> Outcome<Inputs> {
        let defaults = run.folder.overridden_defaults()?;
        let is_overridden = || run.folder.code().into_iter().any(|file| is_override(self.repository.name(file)));
        if run.module.is_none() && is_overridden() {
            return Err(Fault::NOT_MODELLED);
        }
        if !self.is_modelled(frame) {
            return Ok(Inputs::unknown());
        }
        Ok(self.variables_of(frame, run).unwrap_or(Inputs::unknown()).over(defaults))
    }

    /// Of the unit at `path`. Its mocks do not count.
    pub(super) fn outputs(&mut self, context: Context, path: &Value) -> Outcome {
        let folder = paths::join_folder("", self.located(context, path)?.trim_end_matches(UNIT));
        let file = unit_in(self.repository, &folder);
        Ok(path.with(match file.and_then(|file| Some((file, self.unit(file)?))) {
            Some((file, call)) => {
                self.units.uses.insert((context.unit, file));
                Data::Instance(call)
            }
            None => Data::Reference(Reference::to(&format!("data.{}", self.units.address(&folder))).into()),
        }))
    }
}
