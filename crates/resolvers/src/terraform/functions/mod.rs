//! Terraform's functions. One that is not here gives an unknown value.

mod collections;
mod encoding;
mod files;
mod format;
mod networks;
mod numbers;
mod strings;

pub use encoding::{decode, decoded};

use super::evaluator::{Evaluator, Scope};
use super::value::{Data, Fault, Mapping, Outcome, Value};
use hcl_edit::expr::FuncCall;
use netvet_base::source::Place;

/// Each family answers `None` for a name, or a number of arguments, that is not its own.
type Family = fn(&str, &[Value], &Place) -> Outcome<Option<Value>>;

const FAMILIES: [Family; 6] =
    [collections::call, networks::call, strings::call, format::call, numbers::call, encoding::call];

impl Evaluator<'_, '_> {
    pub fn call(&mut self, call: &FuncCall, place: &Place, scope: &Scope) -> Outcome {
        let name = call.name.name.as_str();
        if call.name.is_namespaced() || (matches!(name, "try" | "can") && call.args.expand_final()) {
            return Err(Fault::NOT_MODELLED);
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
        if let ("file" | "fileexists", [path]) = (name, &mut arguments[..]) {
            self.settle_path(path, scope)?;
        }
        self.may_have_failed |= !matches!(name, "lookup" | "element" | "merge")
            && arguments.iter().any(|argument| !argument.extent().is_traceable);
        if let Some(context) = scope.frame.and_then(|frame| self.frames[frame].terragrunt)
            && let Some(value) = self.terragrunt_function(context, (name, &arguments), place)?
        {
            return Ok(value);
        }
        let value = match (name, &arguments[..]) {
            ("lookup", [map, key, default @ ..]) if default.len() < 2 => return self.lookup(map, key, default.first()),
            ("element", [list @ Value { data: Data::Reference(_), .. }, index])
                if matches!(index.to_position(), Ok(0)) =>
            {
                return self.index(list, index);
            }
            ("trimprefix" | "trimsuffix", [Value { data: Data::Reference(whole), .. }, part])
                if &*whole.address == "terraform" && part.is_known() =>
            {
                self.open_choice(whole.then_key(&format!("{name} {}", part.str())), place)
            }
            ("file", [path]) => return self.file(path, scope),
            ("fileexists", [path]) => self.find(path, scope).map(|_| Value::new(Data::Bool(true), place))?,
            ("templatefile", [path, variables]) => self.template_file(path, variables, scope)?,
            ("yamldecode" | "jsondecode", [text]) => return self.decode(text, name == "jsondecode"),
            _ => {
                self.spend(arguments.iter().map(|argument| cost(name, argument)).sum())?;
                let least = super::least::arguments(name, &arguments, place);
                match (pure(name, &arguments, place), least.and_then(|least| pure(name, &least, place).ok())) {
                    (Err(Fault::Unknown(cause)), least @ Some(_)) => {
                        self.may_have_failed = true;
                        Value::unknown(cause, place).at_least(least)
                    }
                    (outcome, _) => outcome?,
                }
            }
        };
        self.spend_on(&value)?;
        Ok(value)
    }

    fn lookup(&mut self, map: &Value, key: &Value, default: Option<&Value>) -> Outcome {
        if matches!(map.data, Data::Mapping(Mapping::Map, _)) {
            self.spend_on(map)?;
        }
        let default = default.map(|default| collections::as_member_of(map, default)).transpose()?;
        match (self.index(map, key), &map.data, default) {
            (_, Data::Sequence(..), _) => Err(Fault::Invalid),
            (Err(Fault::Invalid), Data::Mapping(..), Some(default)) if key.to_text().is_ok() => Ok(default),
            (outcome, ..) => outcome,
        }
    }
}

fn pure(name: &str, arguments: &[Value], place: &Place) -> Outcome {
    let mut answers = FAMILIES.iter().filter_map(|family| family(name, arguments, place).transpose());
    answers.next().unwrap_or(Err(Fault::NOT_MODELLED))
}

/// Most functions go through all of each argument.
fn cost(function: &str, argument: &Value) -> usize {
    if matches!(function, "length" | "element") {
        0
    } else {
        argument.extent().size / netvet_base::limits::TERRAFORM_SIZE_A_STEP
    }
}
