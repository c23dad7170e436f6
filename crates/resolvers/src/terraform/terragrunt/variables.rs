//! What a unit's variables are set to. From the weakest layer up: `inputs`, `env_vars`, the files that Terraform reads
//! unasked, and the command line. Terragrunt passes an input that is null in the first of the `.auto.tfvars`.

use super::working_folder::{Entry, WorkingFolder};
use crate::terraform::constants;
use crate::terraform::evaluator::Evaluator;
use crate::terraform::hcl::Block;
use crate::terraform::inputs::Inputs;
use crate::terraform::modules::Module;
use crate::terraform::stacks::Context;
use crate::terraform::value::{Data, Fault, Outcome, Text, Value};
use netvet_base::source::Cause;

/// One run of Terraform.
pub struct Run<'r> {
    pub context: Context,
    pub folder: &'r WorkingFolder,
    /// None for a registry module.
    pub module: Option<&'r Module>,
}

impl<'e> Evaluator<'e, '_> {
    /// `frame` is the unit's.
    pub(super) fn variables_of(&mut self, frame: usize, run: &Run<'_>) -> Outcome<Inputs> {
        let blocks = self.extra_arguments(frame)?;
        let inputs = self.inputs(frame);
        let mut environment = inputs.clone();
        for &(frame, block) in &blocks {
            environment = self.environment_variables(frame, block)?.over(environment);
        }
        let (plain, automatic) = run.folder.automatic_files();
        let mut variables = self.variables_in_all(&plain).over(run.as_read(environment));
        variables.known.retain(|name, _| !inputs.is_partial || inputs.known.contains_key(name));
        variables.known.extend(inputs.known.into_iter().filter(|(_, value)| may_be_null(value)));
        variables = self.variables_in_all(&automatic).over(variables);
        for &(frame, block) in &blocks {
            variables = self.command_line(frame, block, run).unwrap_or(Inputs::unknown()).over(variables);
        }
        Ok(self.units.passed.get(&run.context.unit).cloned().unwrap_or_default().over(variables))
    }

    /// Those that count when the unit is applied. One takes the place of an included one of its name.
    fn extra_arguments(&mut self, frame: usize) -> Outcome<Vec<(usize, &'e Block)>> {
        let mut merged: Vec<(usize, &Block)> = Vec::new();
        for (frame, terraform) in self.merged_blocks(frame, "terraform").into_iter().rev() {
            for block in terraform.blocks.iter().filter(|block| block.kind == "extra_arguments") {
                match merged.iter_mut().find(|(of, other)| *of != frame && other.labels == block.labels) {
                    Some(replaced) => *replaced = (frame, block),
                    None => merged.push((frame, block)),
                }
            }
        }
        let mut applied = Vec::new();
        for (frame, block) in merged {
            if !self.may_set_variables(frame, block) {
                continue;
            }
            let commands = self.setting(frame, block, "commands").ok_or(Fault::NOT_MODELLED)?.members()?;
            let has = |command| commands.iter().any(|word| word.str() == command);
            if has("apply") {
                applied.push((frame, block));
            } else if has("plan") || !commands.iter().all(Value::is_known) {
                // A saved plan would carry its values on.
                return Err(Fault::NOT_MODELLED);
            }
        }
        Ok(applied)
    }

    fn may_set_variables(&mut self, frame: usize, block: &Block) -> bool {
        let is_other_flag = |word: &Value| {
            let start = constants::text_of(word).map_or("", Text::str).trim_start_matches('-');
            !start.starts_with("var") && (word.is_known() || start.starts_with(char::is_alphabetic))
        };
        block.arguments.iter().any(|argument| match argument.name.as_str() {
            "commands" => false,
            "arguments" => !self.words(frame, block, "arguments").is_ok_and(|words| words.iter().all(is_other_flag)),
            "env_vars" => !self.environment_variables(frame, block).is_ok_and(|set| set.is_empty()),
            _ => true,
        })
    }

    fn words(&mut self, frame: usize, block: &Block, name: &str) -> Outcome<Vec<Value>> {
        self.setting(frame, block, name).map_or(Ok(Vec::new()), |words| words.items())
    }

    fn environment_variables(&mut self, frame: usize, block: &Block) -> Outcome<Inputs> {
        let mut set = Inputs::default();
        for (name, value) in self.setting(frame, block, "env_vars").map_or(Ok(Vec::new()), |all| all.entries())? {
            if let Some(variable) = name.str().strip_prefix("TF_VAR_") {
                set.known.insert(variable.into(), or_unknown(value.stringified(), &value));
            } else if name.str().starts_with("TF_CLI_ARGS") && value.to_text()?.str().contains("-var") {
                return Err(Fault::NOT_MODELLED);
            }
        }
        Ok(set)
    }

    /// What one block's flags and files set.
    fn command_line(&mut self, frame: usize, block: &Block, run: &Run<'_>) -> Outcome<Inputs> {
        let mut set = Inputs::default();
        let mut words = self.words(frame, block, "arguments")?.into_iter().map(|word| word.to_text());
        while let Some(word) = words.next().transpose()? {
            let flag = word.str().split('=').next().unwrap_or("");
            let mut operand = || match word.str().len() - flag.len() {
                0 => words.next().ok_or(Fault::NOT_MODELLED)?,
                _ => Ok(word.slice(flag.len() + 1..word.str().len())),
            };
            let layer = match flag.trim_start_matches('-') {
                "var" => run.as_read(assignment(&operand()?)?),
                "var-file" => self.variables_at(&Value::of_text(operand()?), run)?.unwrap_or(Inputs::unknown()),
                other if other.starts_with("var") => Inputs::unknown(),
                _ => continue,
            };
            set = layer.over(set);
        }
        for (name, if_absent) in [("required_var_files", Inputs::unknown()), ("optional_var_files", Inputs::default())]
        {
            let paths = self.words(frame, block, name)?;
            for path in &paths {
                // Terragrunt looks for an optional file from wherever it is started.
                let may_be_missed = name == "optional_var_files" && !path.str().starts_with('/');
                let mut layer = self.variables_at(path, run)?.unwrap_or(if_absent.clone());
                if may_be_missed {
                    layer.known.values_mut().for_each(|value| *value = Value::unknown(Cause::RunTime, &value.origin));
                }
                set = layer.over(set);
            }
        }
        Ok(set)
    }

    /// None if there is no such file in sight.
    fn variables_at(&mut self, path: &Value, run: &Run<'_>) -> Outcome<Option<Inputs>> {
        let in_working_folder = run.folder.0.get(path.str().trim_start_matches("./")).cloned();
        let located = self.located(run.context, path)?;
        let entry = in_working_folder.or_else(|| self.repository.find(&located).map(Entry::Copied));
        Ok(entry.map(|entry| self.variables_in(&located, &entry)))
    }
}

impl Run<'_> {
    /// Values that reach Terraform as text. It parses them only for a variable whose type is not a scalar's.
    fn as_read(&self, mut inputs: Inputs) -> Inputs {
        for (name, value) in &mut inputs.known {
            let Some(variable) = self.module.and_then(|module| module.blocks.get(&format!("var.{name}"))) else {
                continue;
            };
            let is_scalar = variable.argument("type").is_none_or(|constraint| {
                let keyword = constraint.expression.as_variable().map(|keyword| keyword.as_str());
                matches!(keyword.or(constraint.expression.as_str()), Some("string" | "number" | "bool"))
            });
            *value = match (&value.data, is_scalar) {
                (Data::Bool(_) | Data::Number(_) | Data::Sequence(..) | Data::Mapping(..), true) => {
                    or_unknown(value.stringified(), value)
                }
                (Data::String(text) | Data::Sketch(text), false) => constants::expression(text),
                _ => continue,
            };
        }
        inputs
    }
}

fn may_be_null(value: &Value) -> bool {
    matches!(value.data, Data::Null | Data::Unknown(_) | Data::Reference(_))
}

fn assignment(text: &Text) -> Outcome<Inputs> {
    let (name, _) = text.str().split_once('=').ok_or(Fault::NOT_MODELLED)?;
    let value = Value::of_text(text.slice(name.len() + 1..text.str().len()));
    Ok(Inputs { known: [(name.to_owned(), value)].into(), is_partial: false })
}

fn or_unknown(outcome: Outcome, of: &Value) -> Value {
    match outcome {
        Ok(value) => value,
        Err(Fault::Unknown(cause)) => Value::unknown(cause, &of.origin),
        Err(_) => Value::unknown(Cause::NotModelled, &of.origin),
    }
}
