//! Terraform's functions. One that is not here gives an unknown value.

mod collections;
mod encoding;
mod format;
mod networks;
mod numbers;
mod strings;

pub use collections::without_repeats;
pub use encoding::decoded;

use super::evaluator::{Evaluator, Scope};
use super::value::{Data, Fault, Outcome, Value};
use crate::resolve::paths;
use crate::source::{Object, Place};
use hcl_edit::expr::{Expression, FuncCall};
use std::rc::Rc;

/// Each family answers `None` for a name, or a number of arguments, that is not its own.
type Family = fn(&str, &[Value], &Place) -> Outcome<Option<Value>>;

const FAMILIES: [Family; 6] =
    [collections::call, networks::call, strings::call, format::call, numbers::call, encoding::call];

impl Evaluator<'_, '_> {
    pub fn call(&mut self, call: &FuncCall, place: &Place, scope: &Scope) -> Outcome {
        let name = call.name.name.as_str();
        if call.name.is_namespaced() || (matches!(name, "try" | "can") && call.args.expand_final()) {
            return Err(Fault::Unknown);
        }
        if matches!(name, "try" | "can") {
            return self.attempt(call, place, scope);
        }
        let mut arguments =
            call.args.iter().map(|argument| self.evaluate(argument, scope)).collect::<Outcome<Vec<_>>>()?;
        if call.args.expand_final()
            && let Some(last) = arguments.pop()
        {
            arguments.extend(last.items()?);
        }
        let value = match (name, &arguments[..]) {
            ("lookup", [map, key, default @ ..]) if default.len() < 2 => return self.lookup(map, key, default.first()),
            ("element", [list @ Value { data: Data::Reference(_), .. }, index])
                if matches!(index.to_position(), Ok(0)) =>
            {
                return self.index(list, index);
            }
            ("file", [path]) => self.file(path)?,
            ("fileexists", [path]) => self.find(path).map(|_| Value::new(Data::Bool(true), place))?,
            ("templatefile", [path, variables]) => self.template_file(path, variables)?,
            ("yamldecode" | "jsondecode", [text]) => encoding::decode(self.repository, text, name == "jsondecode")?,
            _ => {
                self.spend(arguments.iter().map(|argument| cost(name, argument)).sum())?;
                let mut answers = FAMILIES.iter().filter_map(|family| family(name, &arguments, place).transpose());
                answers.next().unwrap_or(Err(Fault::Unknown))?
            }
        };
        self.spend_on(&value)?;
        Ok(value)
    }

    /// `try` and `can`.
    fn attempt(&mut self, call: &FuncCall, place: &Place, scope: &Scope) -> Outcome {
        let is_can = call.name.name.as_str() == "can";
        let answer = |answer| Ok(Value::new(Data::Bool(answer), place));
        for expression in call.args.iter() {
            let value = match self.evaluate(expression, scope) {
                Err(Fault::Invalid | Fault::Refused(..)) => continue,
                outcome => outcome?,
            };
            // A collection that was only looked up is there, whatever is unknown in it. One that is made may yet fail.
            let is_there =
                value.extent().depth > 0 && matches!(expression, Expression::Traversal(_) | Expression::Variable(_));
            return match is_can {
                true if value.is_known() || is_there || matches!(value.data, Data::Instance(_)) => answer(true),
                false if value.extent().is_traceable || is_there => Ok(value),
                _ => Err(Fault::Unknown),
            };
        }
        if is_can { answer(false) } else { Err(Fault::Invalid) }
    }

    fn lookup(&mut self, map: &Value, key: &Value, default: Option<&Value>) -> Outcome {
        match (self.attribute(map, key.to_text()?.str()), &map.data, default) {
            (Err(Fault::Invalid), Data::Mapping(..), Some(default)) => {
                self.spend_on(map)?;
                collections::as_member_of(map, default)
            }
            (outcome, ..) => outcome,
        }
    }

    /// A path is relative to the root module. A file that is not in sight may still be there.
    fn find(&self, path: &Value) -> Outcome<usize> {
        self.repository.find(&paths::join(&self.frames[0].module.folder, path.to_text()?.str())).ok_or(Fault::Unknown)
    }

    /// All of a file as a place. It now counts as Terraform uses it, unless it holds objects that stand alone.
    fn open(&mut self, path: &Value) -> Outcome<(&str, Place)> {
        let file = self.find(path)?;
        let text = &self.repository.file(file).text;
        self.spend(text.len() / crate::limits::TERRAFORM_SIZE_A_STEP)?;
        if !text.contains("apiVersion") {
            self.resolution.claim(file);
        }
        Ok((text, Place::in_text(Rc::new(Object { file, ..Object::default() }), 0..text.len())))
    }

    fn file(&mut self, path: &Value) -> Outcome {
        let (text, place) = self.open(path)?;
        let rest = text.trim_start_matches('\u{feff}');
        Ok(Value::verbatim(rest, &place.with_span(text.len() - rest.len()..text.len(), true)))
    }

    fn template_file(&mut self, path: &Value, variables: &Value) -> Outcome {
        let bindings = variables.entries()?.into_iter().map(|(name, value)| (name.str().into(), value)).collect();
        let (text, place) = self.open(path)?;
        let (template, steps) = (hcl_edit::parser::parse_template(text).or(Err(Fault::Unknown))?, text.len());
        self.spend(steps / crate::limits::TERRAFORM_SIZE_A_STEP)?;
        let start = place.with_span(0..0, false);
        self.quoted(&template, &start, &Scope { bindings, ..Scope::apart(&start) })
    }
}

/// Most functions go through all of each argument.
fn cost(function: &str, argument: &Value) -> usize {
    if matches!(function, "length" | "element") {
        0
    } else {
        argument.extent().size / crate::limits::TERRAFORM_SIZE_A_STEP
    }
}
