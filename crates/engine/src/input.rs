//! One input as text, however it was given.

use netvet_base::source::File;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Unexpected, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// Parsed objects go through the same reader as text, one document each.
pub const DOCUMENT_SEPARATOR: &str = "\n---\n";

/// Text, UTF-8 bytes, or an already parsed object or array of objects.
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string | Uint8Array | object"))]
pub struct Input {
    text: String,
    byte_order_mark: String,
    parsed: bool,
}

impl Input {
    pub fn into_file(self, name: Option<String>, old: Option<Input>, required: bool, parsed: bool) -> File {
        let old = old.map(|old| old.text);
        let Input { text, byte_order_mark, .. } = self;
        File { name, text, byte_order_mark, old, parsed: parsed || self.parsed, required, ..File::default() }
    }
}

/// Every text that may come from a file passes through here as it enters.
pub fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// In JSON a line break means nothing. To the reader, a line may open a here-document or a fence.
pub fn on_one_line(json: &str) -> Cow<'_, str> {
    match memchr::memchr2(b'\n', b'\r', json.as_bytes()) {
        Some(_) => json.split(['\n', '\r']).map(str::trim_ascii).collect(),
        None => json.into(),
    }
}

/// A list of parsed objects, as one stream of documents.
#[derive(Default)]
pub struct Objects {
    pub(crate) text: String,
    pub(crate) count: usize,
}

impl Objects {
    /// `json` is one whole value.
    pub fn push(&mut self, json: &str) {
        self.text += &on_one_line(json);
        self.text += DOCUMENT_SEPARATOR;
        self.count += 1;
    }
}

impl<'de> Deserialize<'de> for Objects {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Objects, D::Error> {
        deserializer.deserialize_seq(Objects::default())
    }
}

impl<'de> Visitor<'de> for Objects {
    type Value = Objects;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of objects")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut objects: A) -> Result<Objects, A::Error> {
        while let Some(object) = objects.next_element::<Box<RawValue>>()? {
            self.push(object.get());
        }
        Ok(self)
    }
}

// serde's untagged enums would buffer every value of a huge dump first.
impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Input, D::Error> {
        deserializer.deserialize_any(InputVisitor)
    }
}

struct InputVisitor;

impl<'de> Visitor<'de> for InputVisitor {
    type Value = Input;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, an object or a list of objects")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Input, E> {
        self.visit_string(text.into())
    }

    fn visit_string<E>(self, mut text: String) -> Result<Input, E> {
        let byte_order_mark = text.drain(..text.len() - without_byte_order_mark(&text).len()).collect();
        Ok(Input { text, byte_order_mark, parsed: false })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, objects: A) -> Result<Input, A::Error> {
        Ok(Input { text: Objects::default().visit_seq(objects)?.text, byte_order_mark: String::new(), parsed: true })
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Input, A::Error> {
        match Value::deserialize(MapAccessDeserializer::new(entries))? {
            // serde_json passes a number that it keeps as text in the guise of a map.
            Value::Number(number) => Err(de::Error::invalid_type(Unexpected::Other(number.as_str()), &self)),
            object => Ok(Input { text: object.to_string(), byte_order_mark: String::new(), parsed: true }),
        }
    }
}
