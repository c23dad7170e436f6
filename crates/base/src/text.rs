//! Working on strings without losing their places.

use crate::source::{Splice, Value, range_of};

/// `part` must be a slice of the value's text.
pub fn part<'t>(value: &Value<'t>, part: &str) -> Value<'t> {
    value.slice(range_of(value.str(), part))
}

pub fn trimmed<'t>(value: &Value<'t>) -> Value<'t> {
    part(value, value.str().trim())
}

/// Without the quotes around it, if it has any.
pub fn unquoted<'t>(value: &Value<'t>) -> Value<'t> {
    let inner = |quote| value.str().strip_prefix(quote)?.strip_suffix(quote);
    inner('"').or(inner('\'')).map_or_else(|| value.clone(), |inner| part(value, inner))
}

pub fn joined<'t>(values: &[Value<'t>], separator: &str) -> Value<'t> {
    let mut splice = Splice::default();
    for (index, value) in values.iter().enumerate() {
        if index > 0 && !separator.is_empty() {
            splice.push_computed(separator, value.place());
        }
        splice.push(value);
    }
    splice.into_string()
}

/// The lines, where one that ends in a backslash goes on in the next.
pub fn continued_lines(text: &str) -> Vec<&str> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n').filter(|line| !line.trim_end().ends_with('\\')) {
        let end = range_of(text, line).end;
        lines.push(text[start..end].trim_end());
        start = end;
    }
    lines
}
