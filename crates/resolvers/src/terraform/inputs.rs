//! The inputs of a call that are worked out as a whole, as Terragrunt's are, and not written one to an argument.

use super::value::{Data, Sequence, Value};
use netvet_base::source::{Cause, Place};
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Inputs {
    pub known: BTreeMap<String, Value>,
    /// Any other input may be set too.
    pub is_partial: bool,
}

impl Inputs {
    pub fn unknown() -> Inputs {
        Inputs { is_partial: true, ..Inputs::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty() && !self.is_partial
    }

    pub fn of(map: &Value) -> Inputs {
        match map.entries() {
            Ok(entries) => {
                let known = entries.into_iter().map(|(name, value)| (name.str().into(), value)).collect();
                Inputs { known, is_partial: false }
            }
            Err(_) if map.is_null() => Inputs::default(),
            Err(_) => Inputs::unknown(),
        }
    }

    pub fn get(&self, name: &str, place: &Place) -> Option<Value> {
        self.known.get(name).cloned().or_else(|| self.is_partial.then(|| Value::unknown(Cause::OutOfSight, place)))
    }

    pub fn to_value(&self, place: &Place) -> Value {
        if self.is_partial {
            return Value::unknown(Cause::OutOfSight, place);
        }
        Value::object(self.known.iter().map(|(name, value)| (name.as_str(), value.clone())).collect(), place)
    }

    /// Where both have an input, this one's counts.
    pub fn over(mut self, lower: Inputs) -> Inputs {
        if !self.is_partial {
            for (name, value) in lower.known {
                self.known.entry(name).or_insert(value);
            }
        }
        Inputs { is_partial: self.is_partial || lower.is_partial, ..self }
    }

    /// The same, but maps are merged and lists joined.
    pub fn deeply_over(mut self, lower: Inputs) -> Inputs {
        for (name, upper) in &mut self.known {
            if let Some(under) = lower.get(name, &upper.origin) {
                *upper = merged(&under, upper);
            }
        }
        self.over(lower)
    }
}

fn merged(under: &Value, over: &Value) -> Value {
    match (under.members(), over.members(), &under.data, &over.data) {
        (Ok(first), Ok(second), ..) => Value::sequence(Sequence::Tuple, [first, second].concat(), &over.origin),
        (.., Data::Mapping(..), Data::Mapping(..)) => {
            Inputs::of(over).deeply_over(Inputs::of(under)).to_value(&over.origin)
        }
        (.., Data::Unknown(_) | Data::Reference(_), Data::Sequence(..) | Data::Mapping(..)) => {
            Value::unknown(under.cause(), &over.origin)
        }
        _ => over.clone(),
    }
}
