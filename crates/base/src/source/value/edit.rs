//! Changing a value. No file's tree is touched: a written collection is copied, one level deep, when it first changes.

use super::{Collection, Key, Shape, Value};
use crate::source::layout::Source;
use crate::source::{Type, Unknown};
use std::rc::Rc;

impl<'t> Value<'t> {
    /// The entries, to change. Any value but a mapping becomes an empty one first.
    pub fn entries_mut(&mut self) -> &mut Vec<(Key<'t>, Value<'t>)> {
        if !matches!(self.shape, Shape::Map(_)) {
            self.shape = Shape::Map(Rc::new(self.copied(Type::Map, self.entries())));
        }
        let Shape::Map(map) = &mut self.shape else { unreachable!("it was just made a mapping") };
        &mut Rc::make_mut(map).parts
    }

    /// The items, to change. Any value but a list becomes an empty one first.
    pub fn items_mut(&mut self) -> &mut Vec<Value<'t>> {
        if !matches!(self.shape, Shape::List(_)) {
            self.shape = Shape::List(Rc::new(self.copied(Type::List, self.items())));
        }
        let Shape::List(list) = &mut self.shape else { unreachable!("it was just made a list") };
        &mut Rc::make_mut(list).parts
    }

    fn copied<T>(&self, wanted: Type, parts: Vec<T>) -> Collection<'t, T> {
        match self.shape {
            Shape::Written(field) if field.type_of() == wanted => {
                Collection { parts, source: Source::Changed(field), partial: field.partial() }
            }
            // What an unknown value held stays unknown.
            _ => Collection { parts, source: Source::Placed(self.place()), partial: self.why_unknown() },
        }
    }

    /// Sets the value under a path of keys, and makes the mappings above it.
    pub fn set(&mut self, path: &[&str], new: Value<'t>) {
        let Some((&key, rest)) = path.split_first() else { return *self = new };
        if !self.is_present() {
            *self = Value::map::<Key<'t>>(new.place(), []);
        }
        self.slot(key.into()).set(rest, new);
    }

    /// The value of a key, to change. It is absent if the key is new.
    pub fn slot(&mut self, key: Key<'t>) -> &mut Value<'t> {
        let entries = self.entries_mut();
        let position = entries.iter().rposition(|(name, _)| **name == *key).unwrap_or_else(|| {
            entries.push((key, Value::default()));
            entries.len() - 1
        });
        &mut entries[position].1
    }

    pub fn remove(&mut self, path: &[&str]) {
        match path {
            [key] if self.key(key).is_present() => self.entries_mut().retain(|(name, _)| **name != **key),
            [key, rest @ ..] if self.key(key).is_present() => self.slot((*key).into()).remove(rest),
            _ => {}
        }
    }

    /// Lays `over` on this value as a JSON merge patch does: mappings merge, null removes, and all else replaces.
    pub fn merge(&mut self, over: &Value<'t>) {
        if over.type_of() != Type::Map || (self.type_of() != Type::Map && !self.is_unknown()) {
            if over.is_present() {
                *self = over.clone();
            }
            return;
        }
        for (key, value) in over.entries() {
            if value.is_set() {
                self.slot(key).merge(&value);
            } else {
                self.remove(&[&key]);
            }
        }
        if let Some(why) = over.partial() {
            self.mark_partial(why);
        }
    }

    /// Says why this mapping shows only part of a configuration, so that what its document leaves out is unknown.
    pub fn mark_partial(&mut self, why: Unknown) {
        self.entries_mut();
        if let Shape::Map(map) = &mut self.shape {
            Rc::make_mut(map).partial.get_or_insert(why);
        }
    }

    /// Why this collection may have further parts, if it may.
    pub fn partial(&self) -> Option<Unknown> {
        match &self.shape {
            Shape::Written(field) => field.partial(),
            Shape::Map(map) => map.partial.clone(),
            Shape::List(list) => list.partial.clone(),
            Shape::Absent | Shape::Text(_) => None,
        }
    }

    pub fn is_partial(&self) -> bool {
        match &self.shape {
            Shape::Written(field) => field.is_in_partial(),
            Shape::Map(map) => map.partial.is_some(),
            Shape::List(list) => list.partial.is_some(),
            Shape::Absent | Shape::Text(_) => false,
        }
    }

    /// The value with each scalar that `change` answers for replaced. `None` if there is none, and nothing is copied.
    pub fn with_scalars(&self, change: &mut dyn FnMut(&Value<'t>) -> Option<Value<'t>>) -> Option<Value<'t>> {
        let mut changed: Option<Value<'t>> = None;
        match self.type_of() {
            Type::Map => {
                for (index, (_, value)) in self.entries().iter().enumerate() {
                    if let Some(new) = value.with_scalars(change) {
                        changed.get_or_insert_with(|| self.clone()).entries_mut()[index].1 = new;
                    }
                }
            }
            Type::List => {
                for (index, item) in self.items().iter().enumerate() {
                    if let Some(new) = item.with_scalars(change) {
                        changed.get_or_insert_with(|| self.clone()).items_mut()[index] = new;
                    }
                }
            }
            _ => changed = change(self),
        }
        changed
    }
}
