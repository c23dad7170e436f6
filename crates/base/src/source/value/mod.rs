//! Values that resolvers build out of written ones. Each part keeps the place where it was written.
//!
//! A value is cheap to clone. A change copies only the collections above it, and the rest stays in its file's tree.

mod edit;
mod flatten;
mod splice;

use super::layout::Source;
use super::{Cause, Field, Place, Splice, Text, Tree, Type, Unknown};
use std::ops::Deref;
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Value<'t> {
    shape: Shape<'t>,
    /// The reference that brought it here from where it is written.
    used_at: Option<Place>,
}

#[derive(Clone, Default)]
enum Shape<'t> {
    #[default]
    Absent,
    Written(Field<'t>),
    Text(Rc<Splice<'t>>),
    List(Rc<Collection<'t, Value<'t>>>),
    Map(Rc<Collection<'t, (Key<'t>, Value<'t>)>>),
}

#[derive(Clone)]
struct Collection<'t, T> {
    parts: Vec<T>,
    /// The collection that it was copied from, or where it counts as written.
    source: Source<'t>,
    /// Why it may have further parts.
    partial: Option<Unknown>,
}

#[derive(Clone)]
pub enum Key<'t> {
    Written(Text<'t>),
    Made(Rc<str>),
    /// Worked out, from pieces that have places.
    Spliced(Rc<Splice<'t>>),
}

impl Deref for Key<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Key::Written(text) => text,
            Key::Made(name) => name,
            Key::Spliced(splice) => splice.as_str(),
        }
    }
}

impl From<&str> for Key<'_> {
    fn from(name: &str) -> Self {
        Key::Made(name.into())
    }
}

/// Equal for clones of one value, for as long as one of them lives.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueId(*const (), u32);

impl<'t> From<Field<'t>> for Value<'t> {
    fn from(field: Field<'t>) -> Value<'t> {
        Value::of(if field.is_present() { Shape::Written(field) } else { Shape::Absent })
    }
}

impl<'t> Value<'t> {
    fn of(shape: Shape<'t>) -> Value<'t> {
        Value { shape, used_at: None }
    }

    /// A mapping that counts as written at `place`. Absent values are left out.
    pub fn map<K: Into<Key<'t>>>(place: Place, entries: impl IntoIterator<Item = (K, Value<'t>)>) -> Value<'t> {
        let present = entries.into_iter().filter(|(_, value)| value.is_present());
        let parts = present.map(|(key, value)| (key.into(), value)).collect();
        Value::of(Shape::Map(Rc::new(Collection { parts, source: Source::Placed(place), partial: None })))
    }

    pub fn list(place: Place, items: impl IntoIterator<Item = Value<'t>>) -> Value<'t> {
        let parts = items.into_iter().filter(Value::is_present).collect();
        Value::of(Shape::List(Rc::new(Collection { parts, source: Source::Placed(place), partial: None })))
    }

    /// A string that was worked out from what stands at `place`. No fix edits it.
    pub fn computed(text: &str, place: Place) -> Value<'t> {
        let mut splice = Splice::default();
        splice.push_computed(text, place);
        splice.into_string()
    }

    /// A number, a boolean or null that was worked out: its type is the one that YAML gives its text.
    pub fn computed_plain(text: &str, place: Place) -> Value<'t> {
        let mut splice = Splice::default();
        splice.push_computed(text, place);
        splice.into_plain()
    }

    /// A value of any type that cannot be worked out, nor can a string that it is put in. Messages quote `shown`.
    pub fn opaque(cause: Cause, shown: &str, place: Place) -> Value<'t> {
        let unknown = cause.at(place);
        let mut splice = Splice::default();
        splice.push_unknown(shown, unknown.clone());
        splice.set_opaque(unknown);
        splice.into_string()
    }

    /// Text that cannot be worked out, and leaves the text around it known. It is shown as `${name}`, so that a
    /// reader of the whole text steps over it.
    pub fn placeholder(cause: Cause, name: &str, place: Place) -> Value<'t> {
        let is_name =
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte));
        let shown = format!("${{{}}}", if is_name { name } else { "…" });
        let mut splice = Splice::default();
        splice.push_unknown(&shown, cause.at(place));
        splice.into_string()
    }

    /// The same value, brought in by the reference at `place`. Findings name that as a related place.
    pub fn used_at(self, place: Place) -> Value<'t> {
        Value { used_at: Some(place), ..self }
    }

    /// A part is used wherever the whole is.
    fn part(&self, part: Value<'t>) -> Value<'t> {
        Value { used_at: part.used_at.or_else(|| self.used_at.clone()), ..part }
    }

    /// Follows dot-separated keys.
    pub fn get(&self, path: &str) -> Value<'t> {
        path.split('.').fold(self.clone(), |value, key| value.key(key))
    }

    /// The value of one key, which may hold dots.
    pub fn key(&self, key: &str) -> Value<'t> {
        match &self.shape {
            Shape::Written(field) => self.part(field.key(key).into()),
            Shape::Map(map) => map.find(key).map(|value| self.part(value.clone())).unwrap_or_default(),
            _ => Value::default(),
        }
    }

    /// The items of a list; nothing for any other value.
    pub fn items(&self) -> Vec<Value<'t>> {
        match &self.shape {
            Shape::Written(field) => field.items().into_iter().map(|item| self.part(item.into())).collect(),
            Shape::List(list) => list.parts.iter().map(|item| self.part(item.clone())).collect(),
            _ => Vec::new(),
        }
    }

    /// The items of a list, or any other value that is set as a list of one.
    pub fn each(&self) -> Vec<Value<'t>> {
        if matches!(self.type_of(), Type::List | Type::Null) { self.items() } else { vec![self.clone()] }
    }

    /// The entries of a mapping that count, each key once.
    pub fn entries(&self) -> Vec<(Key<'t>, Value<'t>)> {
        match &self.shape {
            Shape::Written(field) => {
                let entry = |value: Field<'t>| Some((Key::Written(value.key_text()?), self.part(value.into())));
                field.distinct_values().into_iter().filter_map(entry).collect()
            }
            Shape::Map(map) => map.parts.iter().map(|(key, value)| (key.clone(), self.part(value.clone()))).collect(),
            _ => Vec::new(),
        }
    }

    /// A scalar's text, or the empty string.
    pub fn str(&self) -> &str {
        match &self.shape {
            Shape::Written(field) => field.str(),
            Shape::Text(splice) if self.is_set() => splice.as_str(),
            _ => "",
        }
    }

    /// The text of the scalar under dot-separated keys, or the empty string.
    pub fn str_at(&self, path: &str) -> &str {
        let (key, rest) = path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
        match &self.shape {
            Shape::Written(field) => field.get(path).str(),
            Shape::Map(map) => map.find(key).map_or("", |value| rest.map_or(value.str(), |rest| value.str_at(rest))),
            _ => "",
        }
    }

    pub fn type_of(&self) -> Type {
        match &self.shape {
            Shape::Absent => Type::Null,
            Shape::Written(field) => field.type_of(),
            Shape::Text(splice) => splice.type_of(),
            Shape::List(_) => Type::List,
            Shape::Map(_) => Type::Map,
        }
    }

    /// There, even if as null.
    pub fn is_present(&self) -> bool {
        !matches!(self.shape, Shape::Absent)
    }

    /// There, and not null.
    pub fn is_set(&self) -> bool {
        self.type_of() != Type::Null
    }

    /// True, as a boolean or as text.
    pub fn is_on(&self) -> bool {
        self.switch() == Some(true)
    }

    pub fn is_off(&self) -> bool {
        self.switch() == Some(false)
    }

    fn switch(&self) -> Option<bool> {
        match self.type_of() {
            Type::Bool => super::scalar::boolean(self.str()),
            _ => self.str().to_ascii_lowercase().parse().ok(),
        }
    }

    /// A template or a secret decides this scalar.
    pub fn is_unknown(&self) -> bool {
        match &self.shape {
            Shape::Written(field) => field.is_templated(),
            Shape::Text(splice) => splice.is_unknown(),
            _ => false,
        }
    }

    /// Why this scalar is unknown, if it is. Of several reasons, the first.
    pub fn why_unknown(&self) -> Option<Unknown> {
        match &self.shape {
            Shape::Written(field) if field.is_templated() => field.unknown(),
            Shape::Text(splice) => splice.unknown(),
            _ => None,
        }
    }

    /// The field, if nothing in it was changed.
    pub fn as_written(&self) -> Option<Field<'t>> {
        match self.shape {
            Shape::Written(field) if self.used_at.is_none() => Some(field),
            _ => None,
        }
    }

    /// Where to point. An absent value is nowhere.
    pub fn place(&self) -> Place {
        let place = match &self.shape {
            Shape::Absent => return Place::nowhere(),
            Shape::Written(field) => field.place(),
            Shape::Text(splice) => splice.place(0..splice.as_str().len()),
            Shape::List(list) => list.source.place(),
            Shape::Map(map) => map.source.place(),
        };
        place.used_at(self.used_at.as_ref())
    }

    pub fn id(&self) -> ValueId {
        match &self.shape {
            Shape::Absent => ValueId(std::ptr::null(), 0),
            Shape::Written(field) => ValueId(std::ptr::from_ref::<Tree<'_>>(field.tree()).cast(), field.id()),
            Shape::Text(splice) => ValueId(Rc::as_ptr(splice).cast(), 0),
            Shape::List(list) => ValueId(Rc::as_ptr(list).cast(), 0),
            Shape::Map(map) => ValueId(Rc::as_ptr(map).cast(), 0),
        }
    }
}

impl<'t> Collection<'t, (Key<'t>, Value<'t>)> {
    fn find(&self, key: &str) -> Option<&Value<'t>> {
        self.parts.iter().rfind(|(name, _)| **name == *key).map(|(_, value)| value)
    }
}
