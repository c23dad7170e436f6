//! Between JSON and the typed arguments and answers of the operations.

use super::{Json, Key};

pub trait Encode {
    fn encode(self) -> Json;
}

pub trait Decode: Sized {
    /// The error says what was expected.
    fn decode(json: Json) -> Result<Self, String>;

    /// The value of a key that is left out, if it may be.
    fn absent() -> Option<Self> {
        None
    }
}

impl Encode for Json {
    fn encode(self) -> Json {
        self
    }
}

impl Encode for bool {
    fn encode(self) -> Json {
        Json::Bool(self)
    }
}

impl Encode for String {
    fn encode(self) -> Json {
        Json::String(self)
    }
}

impl Encode for &str {
    fn encode(self) -> Json {
        Json::String(self.into())
    }
}

impl Encode for i64 {
    fn encode(self) -> Json {
        Json::Number(self.to_string())
    }
}

impl Encode for usize {
    fn encode(self) -> Json {
        (self as i64).encode()
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(self) -> Json {
        self.map_or(Json::Null, T::encode)
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(self) -> Json {
        let mut items = Vec::with_capacity(self.len());
        for item in self {
            items.push(item.encode());
        }
        Json::Array(items)
    }
}

impl Decode for Json {
    fn decode(json: Json) -> Result<Json, String> {
        Ok(json)
    }
}

impl Decode for bool {
    fn decode(json: Json) -> Result<bool, String> {
        if let Json::Bool(value) = json { Ok(value) } else { Err("expected true or false".into()) }
    }
}

impl Decode for String {
    fn decode(json: Json) -> Result<String, String> {
        if let Json::String(text) = json { Ok(text) } else { Err("expected a string".into()) }
    }
}

impl Decode for u32 {
    fn decode(json: Json) -> Result<u32, String> {
        let number = if let Json::Number(text) = &json { crate::net::grammar::digits(text, 10) } else { None };
        number.ok_or_else(|| "expected a whole number that is not negative".into())
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(json: Json) -> Result<Option<T>, String> {
        if json.is_null() { Ok(None) } else { T::decode(json).map(Some) }
    }

    fn absent() -> Option<Option<T>> {
        Some(None)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(json: Json) -> Result<Vec<T>, String> {
        let Json::Array(items) = json else { return Err("expected a list".into()) };
        let mut decoded = Vec::new();
        for item in items {
            decoded.push(T::decode(item)?);
        }
        Ok(decoded)
    }
}

/// An object that a record is put into or taken out of, field by field. The empty key stands for a record whose
/// fields lie beside the others.
#[derive(Default)]
pub struct Fields(Vec<(Key, Json)>);

impl Fields {
    pub fn of(json: Json) -> Result<Fields, String> {
        if let Json::Object(entries) = json { Ok(Fields(entries)) } else { Err("expected an object".into()) }
    }

    /// A field that is `None` is left out.
    pub fn put(&mut self, key: &'static str, value: Json) {
        match value {
            Json::Null => {}
            Json::Object(mut entries) if key.is_empty() => self.0.append(&mut entries),
            value => self.0.push((key.into(), value)),
        }
    }

    #[inline(never)]
    pub fn take<T: Decode>(&mut self, key: &str) -> Result<T, String> {
        let value = self.remove(key).map_or_else(|| T::absent().ok_or_else(|| "it is required".into()), T::decode);
        value.map_err(|cause| about(key, cause))
    }

    fn remove(&mut self, key: &str) -> Option<Json> {
        let mut object = Json::Object(std::mem::take(&mut self.0));
        if key.is_empty() {
            return Some(object);
        }
        let value = object.take(key);
        *self = Fields::of(object).ok()?;
        value
    }

    /// Refuses keys that no field took.
    pub fn finish(self) -> Result<(), String> {
        self.0.first().map_or(Ok(()), |(key, _)| Err(about(key, "no such key is known".into())))
    }

    pub fn into_json(self) -> Json {
        Json::Object(self.0)
    }
}

fn about(key: &str, cause: String) -> String {
    if key.is_empty() { cause } else { format!("`{key}`: {cause}") }
}
