//! One of Terragrunt's files, as a unit sees it: its locals, its includes, its dependencies and its inputs.

use crate::terraform::evaluator::{Evaluator, Frame, Scope, Slot};
use crate::terraform::hcl::Block;
use crate::terraform::inputs::Inputs;
use crate::terraform::modules::{Configuration, Module};
use crate::terraform::parsing;
use crate::terraform::stacks::Context;
use crate::terraform::value::{Fault, Outcome, Value};
use crate::terraform::wanted;
use hcl_edit::expr::Expression;
use netvet_base::finding::Findings;

pub struct Include<'e> {
    pub block: &'e Block,
    /// None if its file is out of sight.
    pub frame: Option<usize>,
    /// Empty if it is unknown.
    pub strategy: String,
}

impl<'e> Evaluator<'e, '_> {
    fn configuration(&mut self, file: usize) -> Option<&'e Configuration> {
        let parse = || {
            let (input, mut of_syntax) = (self.repository.file(file), Findings::default());
            let body = parsing::parse(self.repository, file, &mut of_syntax);
            if body.is_none()
                && (input.required || wanted::holds_addresses(&input.text) || wanted::may_be_declared_in(&input.text))
            {
                self.resolution.findings.drafts.append(&mut of_syntax.drafts);
            }
            let body = body?;
            let locals = body.blocks.iter().filter(|block| block.kind == "locals").flat_map(|block| &block.arguments);
            let locals = locals.map(|local| (local.name.clone(), local.clone())).collect();
            Some(Configuration { module: Module { locals, ..Module::default() }, body })
        };
        self.modules.terragrunt.get(&file)?.get_or_init(parse).as_ref()
    }

    pub(super) fn frame_of(&mut self, context: Context) -> Option<usize> {
        if let Some(&frame) = self.units.frames.get(&context) {
            return Some(frame);
        }
        let module = &self.configuration(context.file)?.module;
        self.frames
            .push(Frame { terragrunt: Some(context), ..Frame::root(module, self.repository.folder(context.file)) });
        self.units.frames.insert(context, self.frames.len() - 1);
        Some(self.frames.len() - 1)
    }

    pub(super) fn body(&mut self, frame: usize) -> Option<&'e Block> {
        Some(&self.configuration(self.frames[frame].terragrunt?.file)?.body)
    }

    pub(super) fn blocks_in(&mut self, frame: usize, kind: &str) -> Vec<&'e Block> {
        let blocks = self.body(frame).into_iter().flat_map(|body| &body.blocks);
        blocks.filter(|block| block.kind == kind).map(|block| &**block).collect()
    }

    /// An argument of one of the file's blocks.
    pub(super) fn setting(&mut self, frame: usize, block: &Block, name: &str) -> Option<Value> {
        let argument = block.argument(name)?;
        let (key, scope) = (format!("@{}", argument.place.span.start), self.scope(frame, &argument.place));
        Some(self.once(Slot::Frame(frame), &key, &scope, &mut |this| this.evaluate(&argument.expression, &scope)))
    }

    /// A file that is included can include no other.
    pub(super) fn includes(&mut self, frame: usize) -> Vec<Include<'e>> {
        let Some(context) = self.frames[frame].terragrunt.filter(|context| context.file == context.head) else {
            return Vec::new();
        };
        let mut includes = Vec::new();
        for block in self.blocks_in(frame, "include") {
            let path = self.setting(frame, block, "path").and_then(|path| self.located(context, &path).ok());
            let file = path.and_then(|path| self.repository.find(&path)).filter(|&file| file != context.file);
            let strategy =
                self.setting(frame, block, "merge_strategy").map_or("shallow".into(), |given| given.str().into());
            includes.push(Include {
                block,
                strategy,
                frame: file.and_then(|file| self.frame_of(Context { file, ..context })),
            });
        }
        includes
    }

    pub(super) fn included_by(&mut self, file: usize) -> Vec<usize> {
        let frame = self.frame_of(Context { file, head: file, unit: file });
        let includes = frame.map(|frame| self.includes(frame)).unwrap_or_default();
        includes.iter().filter_map(|include| Some(self.frames[include.frame?].terragrunt?.file)).collect()
    }

    /// A file and those that it merges. The first counts most.
    pub(super) fn merged_frames(&mut self, frame: usize) -> Vec<usize> {
        let merged = self.includes(frame).into_iter().rev().filter(|include| include.strategy != "no_merge");
        [frame].into_iter().chain(merged.filter_map(|include| include.frame)).collect()
    }

    /// Their blocks of one kind, each with its frame.
    pub(super) fn merged_blocks(&mut self, frame: usize, kind: &str) -> Vec<(usize, &'e Block)> {
        self.merged_frames(frame)
            .into_iter()
            .flat_map(|frame| self.blocks_in(frame, kind).into_iter().map(move |block| (frame, block)))
            .collect()
    }

    /// The file's own, over those that it includes.
    pub(super) fn inputs(&mut self, frame: usize) -> Inputs {
        let written = self.body(frame).and_then(|body| body.argument("inputs"));
        let mut inputs = written
            .map_or_else(Inputs::default, |inputs| self.layers(&inputs.expression, &self.scope(frame, &inputs.place)));
        for include in self.includes(frame).into_iter().rev().filter(|include| include.strategy != "no_merge") {
            let lower = include.frame.map_or_else(Inputs::unknown, |frame| self.inputs(frame));
            inputs = match include.strategy.as_str() {
                "shallow" => inputs.over(lower),
                "deep" => inputs.deeply_over(lower),
                _ => Inputs::unknown(),
            };
        }
        inputs
    }

    /// What `merge` takes after an unknown map is still known.
    fn layers(&mut self, expression: &Expression, scope: &Scope) -> Inputs {
        if let Some(call) = expression.as_func_call()
            && call.name.name.as_str() == "merge"
            && !call.args.expand_final()
        {
            return call.args.iter().fold(Inputs::default(), |lower, layer| self.layers(layer, scope).over(lower));
        }
        let outcome = self.evaluate(expression, scope);
        Inputs::of(&self.or_unknown(outcome, scope))
    }

    /// `locals` or `inputs`, as another file sees them.
    pub(super) fn section(&mut self, frame: usize, name: &str) -> Outcome {
        let place = &self.body(frame).ok_or(Fault::NOT_MODELLED)?.place;
        let scope = self.scope(frame, place);
        Ok(self.once(Slot::Frame(frame), name, &scope, &mut |this| match name {
            "inputs" => Ok(this.inputs(frame).to_value(place)),
            "generate" if this.merged_frames(frame).len() == 1 => {
                let files = this.generated(frame)?;
                Ok(Value::object(files.iter().map(|(label, file)| (label.as_str(), file.clone())).collect(), place))
            }
            "locals" => {
                let names = this.frames[frame].module.locals.keys();
                let locals = names.map(|name| Ok((name.as_str(), this.local(frame, name)?)));
                Ok(Value::object(locals.collect::<Outcome<_>>()?, place))
            }
            _ => Err(Fault::NOT_MODELLED),
        }))
    }

    /// What `include` or `dependency` and the words after it stand for, and how many words that takes.
    pub fn terragrunt_name(&mut self, context: Context, first: &str, words: [&str; 2]) -> Outcome<(Value, usize)> {
        let head = self.frame_of(Context { file: context.head, ..context }).ok_or(Fault::NOT_MODELLED)?;
        if first == "include" {
            let is_meant = |include: &Include<'_>| include.block.labels.iter().all(|label| label == words[0]);
            let include = self.includes(head).into_iter().find(is_meant).ok_or(Fault::NOT_MODELLED)?;
            let labels = include.block.labels.len().min(1);
            return Ok((self.section(include.frame.ok_or(Fault::OUT_OF_SIGHT)?, words[labels])?, labels + 1));
        }
        let mut blocks = self.merged_blocks(head, "dependency").into_iter();
        let path = blocks.find_map(|(frame, block)| match block.label(0) == words[0] && words[1] == "outputs" {
            true => self.setting(frame, block, "config_path"),
            false => None,
        });
        Ok((self.outputs(context, &path.ok_or(Fault::NOT_MODELLED)?)?, 2))
    }
}
