//! Terraform's values. Each keeps the place where it was written, and any part of one may be unknown.

use netvet_base::limits;
use netvet_base::net::grammar;
use netvet_base::order::Order;
use netvet_base::source::{self, Cause, Place, Reference, Splice};
use std::rc::Rc;

/// A string, each piece of which knows its place.
pub type Text = source::Value<'static>;
pub type Outcome<T = Value> = Result<T, Fault>;

/// Why there is no value.
pub enum Fault {
    /// It cannot be told from the files, nor can whether Terraform fails.
    Unknown(Cause),
    /// Terraform certainly fails, which `try` and `can` act on.
    Invalid,
    /// It fails for a reason of addressing, which is reported.
    Refused(Place, String),
    /// One of netvet's limits, in words.
    Limit(&'static str),
}

impl Fault {
    pub const NOT_MODELLED: Fault = Fault::Unknown(Cause::NotModelled);
    pub const OUT_OF_SIGHT: Fault = Fault::Unknown(Cause::OutOfSight);

    /// Why a value that ends in this fault is unknown.
    pub fn cause(self) -> Cause {
        match self {
            Fault::Unknown(cause) => cause,
            Fault::Invalid | Fault::Refused(..) => Cause::Invalid,
            Fault::Limit(_) => Cause::Limit,
        }
    }
}

pub const TOO_LARGE: Fault = Fault::Limit("a value has more than 1,000,000 parts and bytes, or 100 levels");

#[derive(Clone)]
pub struct Value {
    pub data: Data,
    /// Nowhere for an index that Terraform counts out.
    pub origin: Place,
    pub used_at: Option<Place>,
    /// A number or a boolean that Terraform may have made a string, to match a value of unknown type. Or a null that
    /// may have strings in its type.
    pub is_loose: bool,
    /// Of what is unknown: the least that a number may be, or the items that a list starts with.
    pub least: Option<Rc<Value>>,
}

#[derive(Clone)]
pub enum Data {
    Unknown(Cause),
    /// Unknown, but equal wherever it is referred to. What is worked out from it only has it for a cause.
    Reference(Rc<Reference>),
    Null,
    Bool(bool),
    Number(f64),
    String(Text),
    /// A string that formats can read, but whose exact text is unknown. Its unknown pieces say why.
    Sketch(Text),
    Sequence(Sequence, Rc<Parts<Value>>),
    /// Sorted by key, each key once.
    Mapping(Mapping, Rc<Parts<(Value, Value)>>),
    /// A resource, a module call or a nested block, by its position in the evaluator.
    Instance(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sequence {
    Tuple,
    List,
    Set,
    /// It has these members, but their order is unknown, and some may be one.
    Unordered,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mapping {
    Object,
    Map,
}

pub struct Parts<T> {
    pub parts: Vec<T>,
    extent: Extent,
}

/// What a walk of the whole value would find. Parts are shared, so a walk can be far longer than the value's making.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Parts and bytes.
    pub size: usize,
    pub depth: usize,
    pub is_known: bool,
    /// All that is unknown in it is a reference.
    pub is_traceable: bool,
}

impl Extent {
    fn around<'v>(parts: impl Iterator<Item = &'v Value>) -> Extent {
        let empty = Extent { size: 1, depth: 1, is_known: true, is_traceable: true };
        parts.map(Value::extent).fold(empty, |whole, part| Extent {
            size: whole.size.saturating_add(part.size),
            depth: whole.depth.max(part.depth + 1),
            is_known: whole.is_known && part.is_known,
            is_traceable: whole.is_traceable && part.is_traceable,
        })
    }
}

impl Value {
    pub fn new(data: Data, origin: &Place) -> Value {
        Value { data, origin: origin.clone(), used_at: None, is_loose: false, least: None }
    }

    pub fn unknown(cause: Cause, origin: &Place) -> Value {
        Value::new(Data::Unknown(cause), origin)
    }

    /// A string that was worked out from what stands at `origin`.
    pub fn string(text: &str, origin: &Place) -> Value {
        Value::new(Data::String(Text::computed(text, origin.clone())), origin)
    }

    /// A string that stands letter for letter at `origin`.
    pub fn verbatim(text: &str, origin: &Place) -> Value {
        let mut splice = Splice::default();
        splice.push_verbatim(text, origin.clone());
        Value::new(Data::String(splice.into_string()), origin)
    }

    pub fn of_text(text: Text) -> Value {
        Value { origin: text.place(), data: Data::String(text), used_at: None, is_loose: false, least: None }
    }

    pub fn index(index: usize) -> Value {
        Value::new(Data::Number(index as f64), &Place::nowhere())
    }

    pub fn sequence(kind: Sequence, parts: Vec<Value>, origin: &Place) -> Value {
        let mut extent = Extent::around(parts.iter());
        extent.is_known &= kind != Sequence::Unordered;
        Value::new(Data::Sequence(kind, Rc::new(Parts { parts, extent })), origin)
    }

    /// The keys are strings. Of two entries with one key, the last counts.
    pub fn mapping(kind: Mapping, mut parts: Vec<(Value, Value)>, origin: &Place) -> Value {
        parts.reverse();
        parts.order_by(|a, b| a.0.str().cmp(b.0.str()));
        parts.dedup_by(|a, b| a.0.str() == b.0.str());
        let extent = Extent::around(parts.iter().flat_map(|(key, value)| [key, value]));
        Value::new(Data::Mapping(kind, Rc::new(Parts { parts, extent })), origin)
    }

    pub fn object(entries: Vec<(&str, Value)>, origin: &Place) -> Value {
        let entries = entries.into_iter().map(|(key, value)| (Value::string(key, origin), value));
        Value::mapping(Mapping::Object, entries.collect(), origin)
    }

    pub fn extent(&self) -> Extent {
        let of_least = self.least.as_ref().map_or(0, |least| least.extent().size);
        let scalar =
            |size: usize, is_known, is_traceable| Extent { size: size + of_least, depth: 0, is_known, is_traceable };
        match &self.data {
            Data::Sequence(_, items) => items.extent,
            Data::Mapping(_, entries) => entries.extent,
            Data::Null | Data::Bool(_) | Data::Number(_) => scalar(1, true, true),
            Data::String(text) => scalar(1 + text.str().len(), true, true),
            Data::Sketch(text) => scalar(1 + text.str().len(), false, false),
            Data::Reference(reference) => scalar(1 + reference.to_string().len(), false, true),
            Data::Instance(_) => scalar(1, false, true),
            Data::Unknown(_) => scalar(1, false, false),
        }
    }

    pub fn within_limits(self) -> Outcome {
        let Extent { size, depth, .. } = self.extent();
        if size > limits::TERRAFORM_VALUE_SIZE || depth > limits::TERRAFORM_VALUE_DEPTH {
            Err(TOO_LARGE)
        } else {
            Ok(self)
        }
    }

    pub fn is_known(&self) -> bool {
        self.extent().is_known
    }

    pub fn at_least(self, least: Option<Value>) -> Value {
        Value { least: least.map(Rc::new), ..self }
    }

    pub fn holds_range(&self) -> bool {
        match &self.data {
            Data::Sequence(_, items) => items.parts.iter().any(Value::holds_range),
            Data::Mapping(_, entries) => entries.parts.iter().any(|(_, value)| value.holds_range()),
            _ => grammar::range(self.str()).is_ok(),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// The same value, brought in by the reference at `place`.
    pub fn used_at(self, place: &Place) -> Value {
        if self.origin.is_nowhere() {
            return Value { origin: place.clone(), ..self };
        }
        Value { used_at: Some(place.clone()), ..self }
    }

    /// Other data, worked out from this value.
    pub fn with(&self, data: Data) -> Value {
        let origin = self.origin.with_span(self.origin.span.clone(), false);
        Value { data, origin, used_at: self.used_at.clone(), is_loose: false, least: None }
    }

    pub fn with_string(&self, text: &str) -> Value {
        self.with(Data::String(Text::computed(text, self.origin.clone())))
    }

    /// A part is used wherever the whole is.
    pub fn part(&self, part: &Value) -> Value {
        Value { used_at: self.used_at.clone().or_else(|| part.used_at.clone()), ..part.clone() }
    }

    /// Why it is not known, where it is not.
    pub fn cause(&self) -> Cause {
        match &self.data {
            Data::Unknown(cause) => cause.clone(),
            Data::Reference(reference) => Cause::Provided(reference.clone()),
            Data::Sketch(text) => text.why_unknown().map_or(Cause::NotModelled, |unknown| unknown.cause),
            Data::Instance(_) => Cause::RunTime,
            _ => Cause::NotModelled,
        }
    }

    /// The fault of a value that is not of the type that is needed.
    pub fn mismatch(&self) -> Fault {
        match self.data {
            Data::Unknown(_) | Data::Reference(_) | Data::Sketch(_) | Data::Instance(_) => Fault::Unknown(self.cause()),
            Data::Sequence(Sequence::Unordered, _) => Fault::NOT_MODELLED,
            _ if self.is_loose && !self.is_null() => Fault::NOT_MODELLED,
            _ => Fault::Invalid,
        }
    }

    /// A string's text, or the empty string.
    pub fn str(&self) -> &str {
        if let Data::String(text) = &self.data { text.str() } else { "" }
    }

    /// The items of a sequence whose order is known.
    pub fn items(&self) -> Outcome<Vec<Value>> {
        match self.data {
            Data::Sequence(Sequence::Unordered, _) => Err(Fault::NOT_MODELLED),
            _ => self.members(),
        }
    }

    /// The items of any sequence.
    pub fn members(&self) -> Outcome<Vec<Value>> {
        let Data::Sequence(_, items) = &self.data else { return Err(self.mismatch()) };
        Ok(items.parts.iter().map(|item| self.part(item)).collect())
    }

    pub fn is(&self, kind: Sequence) -> bool {
        matches!(self.data, Data::Sequence(actual, _) if actual == kind)
    }

    pub fn entries(&self) -> Outcome<Vec<(Value, Value)>> {
        let Data::Mapping(_, entries) = &self.data else { return Err(self.mismatch()) };
        Ok(entries.parts.iter().map(|(key, value)| (self.part(key), self.part(value))).collect())
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        let Data::Mapping(_, entries) = &self.data else { return None };
        let position = entries.parts.binary_search_by(|(name, _)| name.str().cmp(key)).ok()?;
        Some(self.part(&entries.parts[position].1))
    }

    /// The keys and values that `for` goes through.
    pub fn pairs(&self) -> Outcome<Vec<(Value, Value)>> {
        let Data::Sequence(kind, _) = self.data else { return self.entries() };
        let key = |index, item: &Value| match kind {
            Sequence::Tuple | Sequence::List => Value::index(index),
            Sequence::Set => item.clone(),
            Sequence::Unordered => Value::unknown(Cause::NotModelled, &item.origin),
        };
        Ok(self.members()?.into_iter().enumerate().map(|(index, item)| (key(index, &item), item)).collect())
    }

    /// Terraform's `==`. Collections that look alike may still differ in type, which values do not fully record.
    pub fn equals(&self, other: &Value) -> Outcome<bool> {
        match self.has_same_content(other)? {
            true if self.extent().depth > 0 => Err(Fault::NOT_MODELLED),
            is_same => Ok(is_same),
        }
    }

    pub fn has_same_content(&self, other: &Value) -> Outcome<bool> {
        let spelling = |value: &Value| value.to_text().ok().map(|text| text.str().to_owned());
        let all = |pairs: Vec<(&Value, &Value)>| {
            pairs.into_iter().try_fold(true, |is_same, (a, b)| Ok(is_same && a.has_same_content(b)?))
        };
        match (&self.data, &other.data) {
            (Data::Null, Data::Sequence(..) | Data::Mapping(..) | Data::Sketch(_) | Data::Instance(_))
            | (Data::Sequence(..) | Data::Mapping(..) | Data::Sketch(_) | Data::Instance(_), Data::Null) => Ok(false),
            _ if !self.is_known() => Err(Fault::Unknown(self.cause())),
            _ if !other.is_known() => Err(Fault::Unknown(other.cause())),
            (Data::Null, Data::Null) => Ok(true),
            (Data::Null, _) | (_, Data::Null) => Ok(false),
            _ if (self.is_loose || other.is_loose) && spelling(self) == spelling(other) => Err(Fault::NOT_MODELLED),
            (Data::Bool(a), Data::Bool(b)) => Ok(a == b),
            (Data::Number(a), Data::Number(b)) => Ok(a == b),
            (Data::String(a), Data::String(b)) => Ok(a.str() == b.str()),
            (Data::Sequence(_, a), Data::Sequence(_, b)) if a.parts.len() == b.parts.len() => {
                all(a.parts.iter().zip(&b.parts).collect())
            }
            (Data::Mapping(_, a), Data::Mapping(_, b)) if a.parts.len() == b.parts.len() => {
                all(a.parts.iter().zip(&b.parts).flat_map(|(a, b)| [(&a.0, &b.0), (&a.1, &b.1)]).collect())
            }
            _ => Ok(false),
        }
    }
}

/// Counts a value towards the size of a collection that is being built.
pub fn add_size(size: &mut usize, value: Value) -> Outcome {
    *size += value.extent().size;
    if *size > limits::TERRAFORM_VALUE_SIZE { Err(TOO_LARGE) } else { Ok(value) }
}
