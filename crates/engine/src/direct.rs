//! Decodes arguments straight from a request's text, so that its documents are neither built as values nor copied
//! twice. Each function gives `None` for what is malformed: the general decoder then says what is wrong with it.

use crate::input::{Objects, on_one_line};
use crate::request::{self, Json, UNIT_LENGTH, escaped_unit};
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::fmt;

#[derive(Deserialize)]
pub struct Call<'j> {
    pub op: &'j str,
    #[serde(borrow)]
    args: &'j RawValue,
}

impl<'j> Call<'j> {
    pub fn of(request: &'j Json<'_>) -> Option<Call<'j>> {
        read_object(request.text())
    }

    pub fn typed_args<Args: Deserialize<'j>>(&self) -> Option<Args> {
        read_object(self.args.get())
    }

    /// With each `input` and `old` as text, which is how the JavaScript door passes them too.
    pub fn args_with_texts(&self) -> Option<Value> {
        read_object(self.args.get()).map(|Holder(args)| args.into())
    }
}

/// The nesting of `json` must have been checked.
pub fn read_object<'j, T: Deserialize<'j>>(json: &'j str) -> Option<T> {
    // serde would fill a struct from a list too.
    if !json.trim_start().starts_with('{') {
        return None;
    }
    request::read(json).ok()
}

/// The arguments, or one of their `files`.
struct Holder(Map<String, Value>);

impl<'de> Deserialize<'de> for Holder {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Holder, D::Error> {
        deserializer.deserialize_map(Holder(Map::new()))
    }
}

impl<'de> Visitor<'de> for Holder {
    type Value = Holder;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Holder, A::Error> {
        let mut is_parsed = false;
        while let Some(key) = entries.next_key::<String>()? {
            let value = match key.as_str() {
                "input" | "old" => {
                    let json = entries.next_value::<&RawValue>()?.get();
                    is_parsed |= key == "input" && json.starts_with(['{', '[']);
                    as_text(json).ok_or_else(|| de::Error::custom("it is malformed"))?
                }
                "files" => entries.next_value::<Vec<Holder>>()?.into_iter().map(|Holder(file)| file).collect(),
                _ => entries.next_value()?,
            };
            self.0.insert(key, value);
        }
        if is_parsed {
            self.0.insert("parsed".into(), true.into());
        }
        Ok(self)
    }
}

fn as_text(json: &str) -> Option<Value> {
    match json.as_bytes().first()? {
        b'"' => unescaped(&json[1..json.len() - 1]).map(Value::String),
        b'{' => Some(on_one_line(json).into()),
        b'[' => request::read(json).ok().map(|Objects { text, .. }| text.into()),
        _ => request::read(json).ok(),
    }
}

/// serde_json unescapes into a buffer that doubles as it grows, and copies that. This takes the text's size, once.
fn unescaped(mut content: &str) -> Option<String> {
    let mut text = String::with_capacity(content.len());
    while let Some(backslash) = memchr::memchr(b'\\', content.as_bytes()) {
        let (character, rest) = escaped(&content[backslash..])?;
        text.push_str(&content[..backslash]);
        text.push(character);
        content = rest;
    }
    text.push_str(content);
    text.shrink_to_fit();
    Some(text)
}

/// The character of the escape that `text` starts with, and what follows it.
fn escaped(text: &str) -> Option<(char, &str)> {
    let character = match *text.as_bytes().get(1)? {
        b'u' => {
            let units = [0, UNIT_LENGTH].into_iter().map_while(|at| escaped_unit(text, at));
            let character = char::decode_utf16(units).next()?.ok()?;
            return Some((character, &text[character.len_utf16() * UNIT_LENGTH..]));
        }
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        itself @ (b'"' | b'\\' | b'/') => itself.into(),
        _ => return None,
    };
    Some((character, &text[2..]))
}
