//! Go's mappings are references: what `set` or `merge` does to one shows under each of its names.
//!
//! A value never changes, so a mapping's value only stands for it, and its present entries are looked up here.

use super::output::{cause_among, unknown, unknown_map};
use netvet_base::budget::Budget;
use netvet_base::limits;
use netvet_base::source::{Cause, Place, Type, Unknown, Value, ValueId};
use std::collections::HashMap;

/// The value as a template's data: no two of its mappings are one, and each inside a partial one is partial.
pub fn prepared<'t>(value: &Value<'t>) -> Value<'t> {
    prepared_within(value, None)
}

fn prepared_within<'t>(value: &Value<'t>, outer: Option<&Unknown>) -> Value<'t> {
    let mut copy = value.clone();
    match value.type_of() {
        Type::Map => {
            let why = value.partial().or(outer.cloned());
            for (_, inner) in copy.entries_mut() {
                *inner = prepared_within(inner, why.as_ref());
            }
            if let Some(why) = why {
                copy.mark_partial(why);
            }
        }
        Type::List => {
            for item in copy.items_mut() {
                *item = prepared(item);
            }
        }
        _ => {}
    }
    copy
}

#[derive(Clone, Copy, PartialEq)]
pub enum Merging {
    /// `merge`: what is missing or empty.
    Fills,
    Overwrites,
}

#[derive(Default)]
pub struct Maps<'t> {
    /// Each changed mapping as it was, which keeps its id from being used again, and as it is.
    changed: HashMap<ValueId, (Value<'t>, Value<'t>)>,
    /// Why any mapping may have been changed.
    lost: Option<Cause>,
}

impl<'t> Maps<'t> {
    /// A mapping with its present entries; any other value as it is.
    pub fn current(&self, value: &Value<'t>) -> Value<'t> {
        match &self.lost {
            Some(cause) if value.type_of() == Type::Map => unknown_map(cause.clone(), value.place()),
            _ => self.changed.get(&value.id()).map_or(value, |(_, present)| present).clone(),
        }
    }

    /// A copy that shares no mapping with it. `None` if that is too much work, as it is for one that holds itself.
    pub fn copy(&self, value: &Value<'t>, budget: &mut Budget, depth: usize) -> Option<Value<'t>> {
        if !budget.spend(16) || depth > limits::GO_TEMPLATE_DEPTH {
            return None;
        }
        let mut copy = self.current(value);
        let parts: Vec<&mut Value<'t>> = match copy.type_of() {
            Type::Map => copy.entries_mut().iter_mut().map(|(_, inner)| inner).collect(),
            Type::List => copy.items_mut().iter_mut().collect(),
            _ => Vec::new(),
        };
        for part in parts {
            *part = self.copy(part, budget, depth + 1)?;
        }
        Some(copy)
    }

    /// Whether a condition holds, if that is known.
    pub fn truth(&self, value: &Value<'t>) -> Option<bool> {
        let value = self.current(value);
        match value.type_of() {
            _ if value.is_unknown() => None,
            Type::Null => Some(false),
            Type::Map | Type::List if value.entries().is_empty() && value.items().is_empty() => {
                (!value.is_partial()).then_some(false)
            }
            Type::Map | Type::List => Some(true),
            Type::Bool => Some(value.is_on()),
            Type::Number => value.str().parse::<f64>().ok().map(|number| number != 0.0),
            Type::String => Some(!value.str().is_empty()),
        }
    }

    /// The value under a key or an index.
    pub fn member(&self, of: &Value<'t>, key: &str, place: &Place) -> Value<'t> {
        let of = self.current(of);
        let refused = || unknown(Cause::Invalid, place.clone());
        match (of.type_of(), of.why_unknown(), of.partial()) {
            (_, Some(why), _) | (Type::List, _, Some(why)) => unknown(why.cause, place.clone()),
            (Type::Map, _, Some(why)) if !of.key(key).is_present() => unknown(why.cause, place.clone()),
            (Type::Map | Type::Null, ..) => of.key(key),
            (Type::List, ..) => {
                key.parse().ok().and_then(|at: usize| of.items().get(at).cloned()).unwrap_or_else(refused)
            }
            _ => refused(),
        }
    }

    /// Sets a key, or with an absent value removes it.
    pub fn set(&mut self, map: &Value<'t>, key: &str, value: Value<'t>) {
        let mut present = self.current(map);
        if value.is_present() {
            *present.slot(key.into()) = value;
        } else {
            present.remove(&[key]);
        }
        self.changed.insert(map.id(), (map.clone(), present));
    }

    pub fn lose_all(&mut self, cause: Cause) {
        self.lost.get_or_insert(cause);
    }

    /// Makes unknown all that a merge with an unknown mapping could change.
    pub fn blur(&mut self, map: &Value<'t>, merging: Merging, why: &Unknown, budget: &mut Budget) {
        let mut waiting = vec![map.clone()];
        while let Some(map) = waiting.pop().filter(|_| budget.spend(64)) {
            let mut present = self.current(&map);
            for (_, inner) in present.entries_mut() {
                if inner.type_of() == Type::Map {
                    waiting.push(inner.clone());
                } else if merging == Merging::Overwrites || self.truth(inner) != Some(true) {
                    *inner = unknown(why.cause.clone(), inner.place());
                }
            }
            present.mark_partial(why.clone());
            self.changed.insert(map.id(), (map, present));
        }
    }

    pub fn merge(&mut self, target: &Value<'t>, source: &Value<'t>, merging: Merging, budget: &mut Budget) {
        let mut waiting = vec![(target.clone(), source.clone())];
        while let Some((target, source)) = waiting.pop().filter(|_| budget.spend(64)) {
            let (before, source) = (self.current(&target), self.current(&source));
            if let Some(why) = source.why_unknown().or_else(|| source.partial()) {
                self.blur(&target, merging, &why, budget);
            }
            for (key, new) in source.entries() {
                let old = self.member(&before, &key, &new.place());
                if old.type_of() == Type::Map && (new.type_of() == Type::Map || new.is_unknown()) {
                    waiting.push((old, new));
                } else {
                    self.set(&target, &key, self.merged(old, new, merging));
                }
            }
        }
    }

    /// Of two values that are not both mappings.
    fn merged(&self, old: Value<'t>, new: Value<'t>, merging: Merging) -> Value<'t> {
        let is_map = |value: &Value<'t>| value.type_of() == Type::Map;
        let is_blank = !new.is_set() || (new.type_of() == Type::List && new.items().is_empty());
        let is_plain = !is_blank && !(old.is_set() && (is_map(&old) || is_map(&new)));
        match (merging, self.truth(&old)) {
            (Merging::Fills, Some(true)) => old,
            (Merging::Overwrites, _) | (Merging::Fills, Some(false)) if is_plain => new,
            _ => unknown(cause_among(&[old]), new.place()),
        }
    }
}
