//! Which values are certainly the same, as sets need to know.

use super::value::{Data, Value};
use std::collections::HashSet;

/// Equal for values that are certainly equal.
pub fn fingerprint(value: &Value) -> Option<String> {
    let joined = |parts: Option<Vec<String>>| Some(parts?.join(","));
    Some(match &value.data {
        Data::Null => "null".into(),
        _ if value.is_loose => return None,
        Data::Bool(flag) => flag.to_string(),
        Data::Number(number) => number.to_string(),
        Data::String(text) => format!("{}:{}", text.str().len(), text.str()),
        Data::Sequence(_, items) if value.is_known() => {
            format!("[{}]", joined(items.parts.iter().map(fingerprint).collect())?)
        }
        Data::Mapping(_, entries) => {
            format!(
                "{{{}}}",
                joined(entries.parts.iter().flat_map(|(key, value)| [key, value]).map(fingerprint).collect())?
            )
        }
        _ => return None,
    })
}

/// Keeps the first of values that are certainly equal.
pub fn without_repeats(mut values: Vec<Value>) -> Vec<Value> {
    let mut seen = HashSet::new();
    values.retain(|value| fingerprint(value).is_none_or(|print| seen.insert(print)));
    values
}
