//! A unit as a call of its module, and which units use each other's outputs.

use super::UNIT;
use crate::terraform::evaluator::{Evaluator, Frame, Instance};
use crate::terraform::hcl::{Argument, Block};
use crate::terraform::inputs::Inputs;
use crate::terraform::stacks::Context;
use crate::terraform::value::{Data, Outcome, Value};
use crate::terraform::{environments, registry, wanted};
use netvet_base::paths;
use netvet_base::source::{Place, Reference};
use std::rc::Rc;

impl Evaluator<'_, '_> {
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
        let module = self.modules.by_folder.get(&local).filter(|_| self.modules.wanted.contains(&local));
        if module.is_none() && !wanted::is_module(&registry::normalise(source.str())) {
            return None;
        }
        let mut inputs = self.inputs(frame);
        for folder in module.map(|module| module.folder.as_str()).into_iter().chain([folder]) {
            for file in environments::automatic_files(self.repository, folder) {
                inputs = self.file_of_variables(file).over(inputs);
            }
        }
        for &(frame, block) in settings.iter().rev() {
            for arguments in block.blocks.iter().filter(|inner| inner.kind == "extra_arguments") {
                inputs = self.passed_variables(context, frame, arguments).over(inputs);
            }
        }

        let first_block = self.blocks_in(frame, "terraform").into_iter().chain(self.blocks_in(frame, "include")).next();
        let place = first_block.or(self.body(frame))?.place.clone();
        let source = Argument { name: "source".into(), expression: source.str().into(), place: place.clone() };
        let (labels, blocks) = Default::default();
        let block = Rc::new(Block { kind: "module".into(), labels, place, arguments: vec![Rc::new(source)], blocks });
        let (address, call) = (self.units.address(folder), self.instances.len());
        let callee = module.map(|module| {
            let prefix = format!("{address}.");
            self.frames.push(Frame { call: Some(call), prefix, ..Frame::root(module, &module.folder) });
            self.frames.len() - 1
        });
        let scope = self.scope(frame, &block.place);
        self.add(Instance { callee, inputs: Some(inputs), ..Instance::new(address, block, scope) }).ok()?;
        Some(call)
    }

    /// What an `extra_arguments` block hands to Terraform.
    fn passed_variables(&mut self, context: Context, frame: usize, arguments: &Block) -> Inputs {
        let words = self.setting(frame, arguments, "arguments").map_or(Ok(Vec::new()), |words| words.items());
        if !words.is_ok_and(|words| words.iter().all(|word| word.is_known() && !word.str().starts_with("-var"))) {
            return Inputs::unknown();
        }
        let mut inputs = Inputs::default();
        for (name, is_optional) in [("required_var_files", false), ("optional_var_files", true)] {
            let Ok(paths) = self.setting(frame, arguments, name).map_or(Ok(Vec::new()), |paths| paths.items()) else {
                return Inputs::unknown();
            };
            for path in paths {
                inputs = match self.located(context, &path).map(|path| self.repository.find(&path)) {
                    Ok(Some(file)) => self.file_of_variables(file).over(inputs),
                    Ok(None) if is_optional => inputs,
                    _ => Inputs::unknown(),
                };
            }
        }
        inputs
    }

    /// Of the unit at `path`. Its mocks do not count.
    pub(super) fn outputs(&mut self, context: Context, path: &Value) -> Outcome {
        let folder = paths::join_folder("", self.located(context, path)?.trim_end_matches(UNIT));
        let file = self.repository.find(&format!("{folder}{UNIT}"));
        Ok(path.with(match file.and_then(|file| Some((file, self.unit(file)?))) {
            Some((file, call)) => {
                self.units.uses.insert((context.unit, file));
                Data::Instance(call)
            }
            None => Data::Reference(Reference::to(&format!("data.{}", self.units.address(&folder))).into()),
        }))
    }
}
