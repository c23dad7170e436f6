//! Reading and changing a Kubernetes object without knowing its whole schema.

use serde_json::{Map, Value};

pub fn at<'v>(object: &'v Value, path: &[&str]) -> &'v Value {
    path.iter().fold(object, |value, &key| &value[key])
}

pub fn text<'v>(object: &'v Value, path: &[&str]) -> &'v str {
    at(object, path).as_str().unwrap_or("")
}

pub fn list<'v>(object: &'v Value, path: &[&str]) -> &'v [Value] {
    at(object, path).as_array().map_or(&[], Vec::as_slice)
}

/// Sets a value, and makes the objects above it.
pub fn set(object: &mut Value, path: &[&str], new: Value) {
    let mut value = object;
    for &key in path {
        if !value.is_object() {
            *value = Value::Object(Map::new());
        }
        value = &mut value[key];
    }
    *value = new;
}

pub fn record(fields: &[(&str, &str)]) -> Value {
    let mut object = Value::Null;
    fields.iter().for_each(|&(key, value)| set(&mut object, &[key], value.into()));
    object
}
