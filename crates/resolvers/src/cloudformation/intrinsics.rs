//! The intrinsic functions, in their long form and as YAML's tags. Any that is not here is unknown.

use crate::cloud_values::{
    self, Outcome, cut_from, derived, id_of, integer, items, joined, known, plain, split, typed,
};
use netvet_base::budget::Budget;
use netvet_base::limits;
use netvet_base::source::{Cause, Field, Place, Type, Value};
use std::collections::HashMap;

/// As many as `Fn::Cidr` makes.
const MOST_BLOCKS: i64 = 256;

pub struct Evaluator<'t> {
    pub template: Field<'t>,
    /// What a parameter file gives, by name.
    pub arguments: HashMap<String, Value<'t>>,
    /// The calls of `Fn::Cidr` that fail, with why.
    pub failures: Vec<(Place, String)>,
    pub budget: Budget,
    pub depth: usize,
}

impl<'t> Evaluator<'t> {
    pub fn evaluate(&mut self, field: Field<'t>) -> Value<'t> {
        self.within_limits(field, |evaluator| match field.tag() {
            Some(tag) => evaluator.call(tag, field),
            None => evaluator.untagged(field),
        })
    }

    fn within_limits(&mut self, field: Field<'t>, work: impl FnOnce(&mut Self) -> Outcome<Value<'t>>) -> Value<'t> {
        let is_allowed = self.budget.spend(if self.depth < limits::CLOUD_TEMPLATE_DEPTH { 1 } else { usize::MAX });
        self.depth += 1;
        let outcome = if is_allowed { work(self) } else { Err(Cause::Limit) };
        self.depth -= 1;
        let affordable = |value| {
            if cloud_values::is_affordable(&value, 0, &mut self.budget) { Ok(value) } else { Err(Cause::Limit) }
        };
        outcome.and_then(affordable).unwrap_or_else(|cause| derived(cause, &field.place()))
    }

    fn untagged(&mut self, field: Field<'t>) -> Outcome<Value<'t>> {
        match field.type_of() {
            // Its tag was lost through an alias, or a template's condition stands over it.
            Type::List | Type::Map if field.is_opaque() => Err(Cause::Template),
            Type::List => Ok(Value::list(field.place(), field.items().into_iter().map(|item| self.evaluate(item)))),
            Type::Map => match field.entries()[..] {
                [(name @ ("Ref" | "Condition"), argument)] => self.call(name, argument),
                [(name, argument)] if name.starts_with("Fn::") => self.call_long(&name["Fn::".len()..], argument),
                // A macro may add anything.
                ref entries if entries.iter().any(|(key, _)| key.starts_with("Fn::")) => Err(Cause::NotModelled),
                ref entries => {
                    Ok(Value::map(field.place(), entries.iter().map(|&(key, value)| (key, self.evaluate(value)))))
                }
            },
            _ => Ok(field.into()),
        }
    }

    /// A tag on the argument of a long form is another call.
    fn call_long(&mut self, name: &str, argument: Field<'t>) -> Outcome<Value<'t>> {
        if argument.tag().is_some() { Err(Cause::NotModelled) } else { self.call(name, argument) }
    }

    fn call(&mut self, name: &str, argument: Field<'t>) -> Outcome<Value<'t>> {
        let place = argument.place();
        match (name, &argument.items()[..]) {
            ("Ref", []) => self.reference(argument.str(), &place),
            ("GetAtt", []) => self.attribute(argument.str().split_once('.').ok_or(Cause::Invalid)?, &place),
            ("GetAtt", [resource, attribute]) => self.attribute((resource.str(), attribute.str()), &place),
            ("Sub", []) => self.substitute(argument, &Value::default()),
            ("Sub", &[text, variables]) if text.tag().is_none() => {
                let variables = self.evaluate(variables);
                self.substitute(text, typed(&variables, Type::Map)?)
            }
            ("Condition", []) => Ok(plain(self.condition(argument.str())?, &place)),
            ("If", &[condition, a, b]) => {
                let chosen = if self.condition(condition.str())? { a } else { b };
                Ok(self.evaluate(chosen))
            }
            (_, arguments) => {
                let values: Vec<_> = arguments.iter().map(|&argument| self.evaluate(argument)).collect();
                self.call_with(name, &values, &place)
            }
        }
    }

    fn call_with(&mut self, name: &str, values: &[Value<'t>], place: &Place) -> Outcome<Value<'t>> {
        match (name, values) {
            ("Select", [index, list]) => {
                let position = usize::try_from(integer(index)?).or(Err(Cause::Invalid))?;
                items(list)?.into_iter().nth(position).ok_or(Cause::Invalid)
            }
            ("Split", [separator, text]) => split(text, known(separator)?.str(), place),
            ("Join", [separator, list]) => joined(&items(list)?, known(separator)?.str(), place),
            ("FindInMap", [map, first, second, ..]) => {
                let mut found = self.template.key("Mappings");
                for key in [map, first, second] {
                    found = found.key(known(key)?.str());
                }
                if found.is_set() { Ok(self.evaluate(found).used_at(place.clone())) } else { Err(Cause::NotModelled) }
            }
            ("Cidr", [whole, count, host_bits]) => self.blocks(whole, integer(count)?, integer(host_bits)?, place),
            ("Equals", [a, b]) if [a, b].iter().all(|side| !matches!(side.type_of(), Type::List | Type::Map)) => {
                Ok(plain(known(a)?.str() == known(b)?.str(), place))
            }
            ("Not", [operand]) => Ok(plain(!truth(operand)?, place)),
            // One operand settles it, whatever the unknown ones are.
            ("And" | "Or", _) if values.iter().any(|operand| truth(operand) == Ok(name == "Or")) => {
                Ok(plain(name == "Or", place))
            }
            ("And" | "Or", _) => {
                values.iter().try_for_each(|operand| truth(operand).map(|_| ())).map(|()| plain(name == "And", place))
            }
            ("ImportValue" | "GetAZs", _) => Err(Cause::RunTime),
            _ => Err(Cause::NotModelled),
        }
    }

    pub fn condition(&mut self, name: &str) -> Outcome<bool> {
        truth(&self.evaluate(self.template.key("Conditions").key(name)))
    }

    fn reference(&mut self, name: &str, place: &Place) -> Outcome<Value<'t>> {
        let parameter = self.template.key("Parameters").key(name);
        let type_name = parameter.key("Type").str();
        if name == "AWS::NoValue" {
            return Ok(Value::default());
        } else if self.template.key("Resources").key(name).is_set() {
            return Ok(id_of(name, place));
        } else if !parameter.is_set() || type_name.starts_with("AWS::SSM::") {
            return Err(Cause::RunTime);
        }
        let value = self.arguments.get(name).cloned().unwrap_or_else(|| parameter.key("Default").into());
        if !value.is_set() {
            // One id is the same wherever it is used.
            let reference = netvet_base::source::Reference::to("var").then_key(name);
            return Ok(cloud_values::unknown(reference.into(), place));
        }
        let value = value.used_at(place.clone());
        if type_name != "CommaDelimitedList" && !type_name.starts_with("List<") {
            return Ok(value);
        }
        let trimmed = |item: Value<'t>| item.slice(netvet_base::source::range_of(item.str(), item.str().trim()));
        Ok(Value::list(place.clone(), split(&value, ",", place)?.items().into_iter().map(trimmed)))
    }

    fn attribute(&mut self, (name, attribute): (&str, &str), place: &Place) -> Outcome<Value<'t>> {
        let resource = self.template.key("Resources").key(name);
        let block = resource.get("Properties.CidrBlock");
        match (resource.key("Type").str(), attribute) {
            ("AWS::EC2::VPC" | "AWS::EC2::Subnet", "CidrBlock") if block.is_set() => {
                Ok(self.evaluate(block).used_at(place.clone()))
            }
            ("AWS::EC2::VPC", "VpcId") | ("AWS::EC2::Subnet", "SubnetId") => Ok(id_of(name, place)),
            _ => Err(Cause::RunTime),
        }
    }

    fn substitute(&mut self, field: Field<'t>, variables: &Value<'t>) -> Outcome<Value<'t>> {
        let (mut rest, place, mut pieces) =
            (field.text().ok_or(Cause::NotModelled)?.as_str(), field.place(), Vec::new());
        while let Some((before, after)) = rest.split_once("${") {
            let (name, after) = after.split_once('}').ok_or(Cause::Invalid)?;
            let value = self.within_limits(field, |evaluator| match (variables.key(name), name.split_once('.')) {
                (given, _) if given.is_set() => Ok(given),
                (_, Some(attribute)) => evaluator.attribute(attribute, &place),
                (_, None) => evaluator.reference(name, &place),
            });
            pieces.extend([Value::computed(before, place.clone()), value]);
            rest = after;
        }
        pieces.push(Value::computed(rest, place.clone()));
        joined(&pieces, "", &place)
    }

    /// `Fn::Cidr`, which takes the bits that each block leaves to its hosts.
    fn blocks(&mut self, whole: &Value<'t>, count: i64, host_bits: i64, place: &Place) -> Outcome<Value<'t>> {
        let range = cloud_values::range(whole)?;
        if !(1..=MOST_BLOCKS).contains(&count) || !(0..=range.family().bits().into()).contains(&host_bits) {
            return Err(Cause::Invalid);
        }
        let length = range.family().bits() - host_bits as u8;
        let bits = length.checked_sub(range.prefix()).filter(|_| range.blocks(length.into()).holds(count));
        let block = |position| Some(cut_from(whole, range.part(bits?, position)?, place));
        let Some(blocks) = (0..count as u128).map(block).collect::<Option<Vec<_>>>() else {
            let why = format!("`Fn::Cidr` fails: {range} has no room for {count} of /{length}");
            self.failures.push((place.clone().depends_on(&whole.place()), why));
            return Err(Cause::Invalid);
        };
        Ok(Value::list(place.clone(), blocks))
    }
}

fn truth(value: &Value<'_>) -> Outcome<bool> {
    Ok(typed(value, Type::Bool)?.is_on())
}
