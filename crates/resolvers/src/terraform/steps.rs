//! Names, and the steps that follow them: attributes, indexes and splats.

use super::environments::Choice;
use super::evaluator::{Evaluator, Scope};
use super::value::{Data, Fault, Outcome, Sequence, Value};
use hcl_edit::Decorated;
use hcl_edit::expr::{Expression, Traversal, TraversalOperator as Step};
use netvet_base::source::{self, Reference};

type Steps<'s> = &'s [Decorated<Step>];

impl Evaluator<'_, '_> {
    pub fn traversal(&mut self, traversal: &Traversal, scope: &Scope) -> Outcome {
        let (start, steps) = match &traversal.expr {
            Expression::Variable(name) => self.name(name.as_str(), &traversal.operators, scope)?,
            other => (self.evaluate(other, scope)?, &traversal.operators[..]),
        };
        self.follow(start, steps, scope)
    }

    /// What a name stands for, and the steps that are not part of the name.
    pub fn name<'s>(&mut self, first: &str, steps: Steps<'s>, scope: &Scope) -> Outcome<(Value, Steps<'s>)> {
        if let Some((_, value)) = scope.bindings.iter().rfind(|(name, _)| **name == *first) {
            return Ok((value.clone(), steps));
        }
        let word = |index: usize| match steps.get(index).map(|step| step.value()) {
            Some(Step::GetAttr(name)) => Ok(name.as_str()),
            Some(Step::Index(Expression::String(name))) => Ok(name.as_str()),
            _ => Err(Fault::NOT_MODELLED),
        };
        let frame = scope.frame.ok_or(Fault::NOT_MODELLED)?;
        if let (Some(context), "include" | "dependency") = (self.frames[frame].terragrunt, first) {
            let (value, taken) = self.terragrunt_name(context, first, [word(0)?, word(1).unwrap_or("")])?;
            return Ok((value, steps.get(taken..).ok_or(Fault::NOT_MODELLED)?));
        }
        let value = match (first, word(0)?) {
            ("var", name) => self.variable(frame, name)?,
            ("local", name) => self.local(frame, name)?,
            ("path", "module") => Value::string(&self.frames[frame].path, &scope.at),
            ("terraform" | "tofu", "workspace") => self.open_choice(workspace(), &scope.at),
            ("path", "cwd") => working_folder(&scope.at),
            ("path", "root") => Value::string(".", &scope.at),
            ("data", kind) => return Ok((self.declared(frame, &format!("data.{kind}.{}", word(1)?))?, &steps[2..])),
            (kind, name) => self.declared(frame, &format!("{kind}.{name}"))?,
        };
        Ok((value, &steps[1..]))
    }

    fn follow(&mut self, mut value: Value, mut steps: Steps<'_>, scope: &Scope) -> Outcome {
        while let Some((step, rest)) = steps.split_first() {
            self.spend(1)?;
            steps = rest;
            value = match step.value() {
                Step::GetAttr(name) => self.attribute(&value, name.as_str())?,
                Step::LegacyIndex(index) => {
                    self.index(&value, &Value::new(Data::Number(*index.value() as f64), &scope.at))?
                }
                Step::Index(key) => {
                    let key = self.evaluate(key, scope)?;
                    self.index(&value, &key)?
                }
                Step::FullSplat(_) => return self.nested(&mut |this| this.splat(&value, rest, scope)),
                Step::AttrSplat(_) => {
                    let is_dotted =
                        |step: &&Decorated<Step>| matches!(step.value(), Step::GetAttr(_) | Step::LegacyIndex(_));
                    let (each, after) = rest.split_at(rest.iter().take_while(is_dotted).count());
                    steps = after;
                    self.splat(&value, each, scope)?
                }
            };
        }
        Ok(value)
    }

    fn splat(&mut self, value: &Value, steps: Steps<'_>, scope: &Scope) -> Outcome {
        let (kind, items) = match &value.data {
            Data::Null => (Sequence::Tuple, Vec::new()),
            Data::Reference(target) if target.is_any_instance() => (Sequence::Unordered, vec![value.clone()]),
            Data::Unknown(_) | Data::Reference(_) => return Err(value.mismatch()),
            Data::Sequence(Sequence::Set, _) => (Sequence::List, value.members()?),
            Data::Sequence(kind, _) => (*kind, value.members()?),
            _ => (Sequence::Tuple, vec![value.clone()]),
        };
        self.spend(items.len())?;
        let each = |item| match self.follow(item, steps, scope) {
            Err(Fault::Unknown(cause)) => {
                self.may_have_failed = true;
                Ok(Value::unknown(cause, &value.origin))
            }
            outcome => outcome,
        };
        Ok(Value::sequence(kind, items.into_iter().map(each).collect::<Outcome<_>>()?, &value.origin))
    }

    pub fn attribute(&mut self, value: &Value, name: &str) -> Outcome {
        match &value.data {
            Data::Instance(id) => self.attribute_of(*id, name),
            Data::Reference(target) => Ok(value.with(Data::Reference(target.then_key(name).into()))),
            _ => value.get(name).ok_or_else(|| value.mismatch()),
        }
    }

    pub fn index(&mut self, value: &Value, key: &Value) -> Outcome {
        if let (Data::Unknown(_), Some(least)) = (&value.data, &value.least)
            && let Ok(item) = self.index(least, key)
        {
            return Ok(item);
        }
        match (&value.data, &key.data) {
            (Data::Reference(target), _) if target.is_any_instance() => Ok(value.clone()),
            (Data::Reference(target), Data::Number(_)) => {
                let index = key.to_position().or(Err(value.mismatch()))?;
                Ok(value.with(Data::Reference(target.then(source::Step::Index(index)).into())))
            }
            (Data::Mapping(_, entries), Data::Reference(target))
                if &*target.address == "terraform" || is_variable(target) =>
            {
                self.spend_on(value)?;
                if **target == workspace() || value.holds_range() {
                    let choice = |(key, _): &(Value, Value)| Choice { of: target.clone(), key: key.str().into() };
                    self.choices.extend(entries.parts.iter().map(choice));
                }
                Err(key.mismatch())
            }
            (Data::Sequence(Sequence::Tuple | Sequence::List, items), _) => {
                Ok(value.part(items.parts.get(key.to_position()?).ok_or(Fault::Invalid)?))
            }
            (Data::Mapping(..) | Data::Instance(_) | Data::Reference(_), _) => {
                self.attribute(value, key.to_text()?.str())
            }
            _ => Err(value.mismatch()),
        }
    }
}

fn working_folder(place: &source::Place) -> Value {
    Value::new(Data::Reference(Reference::to("path").then_key("cwd").into()), place)
}

fn workspace() -> Reference {
    Reference::to("terraform").then_key("workspace")
}

/// Whether a reference is to all of an unset variable.
fn is_variable(reference: &Reference) -> bool {
    &*reference.address == "var" && reference.steps.len() == 1
}
