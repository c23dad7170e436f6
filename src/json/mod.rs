//! The JSON of requests and replies. serde's derived code and serde_json, with the float routines that they bring,
//! take a sixth of the module's size budget. This does the little that netvet needs, and keeps numbers as text.

mod convert;
mod parse;
mod record;
#[cfg(test)]
pub mod typescript;

pub use convert::{Decode, Encode, Fields};
pub use parse::{ParseError, parse, unescape};
pub(crate) use record::{keywords, record};

use std::fmt::Write;

/// The keys of records are not copied.
pub type Key = std::borrow::Cow<'static, str>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    /// As it is written, so that no digit is lost on the way through.
    Number(String),
    String(String),
    Array(Vec<Json>),
    /// In order. Of two entries with one key, the last counts.
    Object(Vec<(Key, Json)>),
}

impl Json {
    /// The value under a path of keys; null if there is none.
    pub fn at(&self, path: &[&str]) -> &Json {
        let mut value = self;
        for key in path {
            value = value.entries().iter().rfind(|(own, _)| own == key).map_or(&Json::Null, |(_, value)| value);
        }
        value
    }

    /// The string under a path; empty if there is none.
    pub fn text(&self, path: &[&str]) -> &str {
        self.at(path).as_str().unwrap_or("")
    }

    /// The list under a path; empty if there is none.
    pub fn list(&self, path: &[&str]) -> &[Json] {
        if let Json::Array(items) = self.at(path) { items } else { &[] }
    }

    pub fn entries(&self) -> &[(Key, Json)] {
        if let Json::Object(entries) = self { entries } else { &[] }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Json::String(text) = self { Some(text) } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Json::Null)
    }

    pub fn is_object(&self) -> bool {
        matches!(self, Json::Object(_))
    }

    /// Sets a value, and makes the objects above it.
    pub fn set(&mut self, path: &[&str], new: Json) {
        let Some((&key, rest)) = path.split_first() else { return *self = new };
        if !self.is_object() {
            *self = Json::Object(Vec::new());
        }
        if let Json::Object(entries) = self {
            let position = entries.iter().rposition(|(own, _)| own == key).unwrap_or_else(|| {
                entries.push((Key::Owned(key.into()), Json::Null));
                entries.len() - 1
            });
            entries[position].1.set(rest, new);
        }
    }

    /// Removes a key of an object, and returns its value.
    pub fn take(&mut self, key: &str) -> Option<Json> {
        let Json::Object(entries) = self else { return None };
        let mut taken = None;
        entries.retain_mut(|(own, value)| {
            if own == key {
                taken = Some(std::mem::take(value));
            }
            own != key
        });
        taken
    }

    /// An object whose values are all strings.
    pub fn of_strings(entries: &[(&str, &str)]) -> Json {
        let mut object = Json::Null;
        for &(key, value) in entries {
            object.set(&[key], value.encode());
        }
        object
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }

    pub fn write(&self, out: &mut String) {
        match self {
            Json::Null => *out += "null",
            Json::Bool(value) => *out += if *value { "true" } else { "false" },
            Json::Number(text) => *out += text,
            Json::String(text) => write_string(text, out),
            Json::Array(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    *out += if index > 0 { "," } else { "" };
                    item.write(out);
                }
                out.push(']');
            }
            Json::Object(entries) => {
                out.push('{');
                for (index, (key, value)) in entries.iter().enumerate() {
                    *out += if index > 0 { "," } else { "" };
                    write_string(key, out);
                    out.push(':');
                    value.write(out);
                }
                out.push('}');
            }
        }
    }
}

fn write_string(text: &str, out: &mut String) {
    out.push('"');
    let mut copied = 0;
    for (at, &byte) in text.as_bytes().iter().enumerate() {
        if byte < b' ' || byte == b'"' || byte == b'\\' {
            *out += &text[copied..at];
            copied = at + 1;
            match byte {
                b'"' => *out += "\\\"",
                b'\\' => *out += "\\\\",
                b'\n' => *out += "\\n",
                _ => _ = write!(out, "\\u{:04x}", u32::from(byte)),
            }
        }
    }
    *out += &text[copied..];
    out.push('"');
}
