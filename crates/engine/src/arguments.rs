//! From JSON to an operation's argument type, with errors that name the key and the value.

use super::Error;
use super::direct;
use super::request::Json;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

/// Takes the value, so that a huge text is moved and not copied.
pub fn decode<T: DeserializeOwned>(args: Value) -> Result<T, Error> {
    let numbers = numbers_in(&args);
    serde_path_to_error::deserialize(args).map_err(|error| explain(&error, &numbers))
}

/// The same from JSON text, of which no value is built unless there is a fault to name.
pub fn decode_text<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let json = Json::new(text)?;
    match direct::read_object(json.text()) {
        Some(decoded) => Ok(decoded),
        None => decode(json.value()?),
    }
}

/// Decodes one key, and leaves the others. A key that is absent reads as `null`.
pub fn take<T: DeserializeOwned>(args: &mut Map<String, Value>, key: &str) -> Result<T, Error> {
    decode(args.shift_remove(key).unwrap_or_default())
        .map_err(|error| Error::bad_arguments(format!("`{key}`: {error}")))
}

fn explain(error: &serde_path_to_error::Error<serde_json::Error>, numbers: &Value) -> Error {
    let (path, cause) = (error.path(), error.inner());
    let value = path.iter().fold(numbers, |value, segment| match segment {
        Segment::Seq { index } => &value[index],
        Segment::Map { key } => &value[key],
        Segment::Enum { .. } | Segment::Unknown => &Value::Null,
    });
    Error::bad_arguments(match (path.iter().next(), value) {
        (None, Value::Number(number)) => format!("{number}: {cause}"),
        (None, _) => cause.to_string(),
        (Some(_), Value::Number(number)) => format!("`{path}` is {number}: {cause}"),
        (Some(_), _) => format!("`{path}`: {cause}"),
    })
}

/// The arguments with nothing left but their numbers: serde_json quotes any wrong value but a number that it keeps
/// as text. The keys that hold whole documents are not searched.
fn numbers_in(args: &Value) -> Value {
    const DOCUMENTS: [&str; 4] = ["input", "old", "request", "live"];
    match args {
        Value::Number(_) => args.clone(),
        Value::Array(items) => items.iter().map(numbers_in).collect(),
        Value::Object(entries) => entries
            .iter()
            .filter(|(key, _)| !DOCUMENTS.contains(&key.as_str()))
            .map(|(key, value)| (key, numbers_in(value)))
            .filter(|(_, numbers)| !numbers.is_null())
            .collect(),
        _ => Value::Null,
    }
}
