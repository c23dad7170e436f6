//! Reading and changing a Kubernetes object that is passed through, and may have any shape.

use serde_json::{Map, Value};

/// Empty for anything but a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The list under a path of keys; empty if there is none.
pub fn list<'v>(object: &'v Value, path: &[&str]) -> &'v [Value] {
    path.iter().fold(object, |value, key| &value[key]).as_array().map_or(&[], Vec::as_slice)
}

/// Sets a value, and makes the objects above it.
pub fn set(object: &mut Value, path: &[&str], new: impl Into<Value>) {
    let mut value = object;
    for key in path {
        // Indexing would panic on a string or a list.
        if !value.is_object() {
            *value = Map::new().into();
        }
        value = &mut value[key];
    }
    *value = new.into();
}
