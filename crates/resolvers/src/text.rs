//! Working on strings without losing their places.

use netvet_base::source::{Cause, Place, Splice, Value, range_of};

/// Stands for text that cannot be known. Unlike an unknown value, it leaves the text around it known.
pub fn placeholder<'t>(name: &str, place: Place) -> Value<'t> {
    Value::placeholder(Cause::NotModelled, name, place)
}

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

/// Whether the text fits a pattern in which `*` stands for any characters and `?` for one.
pub fn matches(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let (mut wanted, mut at, mut last_star) = (0, 0, None);
    while at < text.len() {
        match (pattern.get(wanted), last_star) {
            (Some(b'*'), _) => (wanted, last_star) = (wanted + 1, Some((wanted + 1, at))),
            (Some(&byte), _) if byte == b'?' || byte == text[at] => (wanted, at) = (wanted + 1, at + 1),
            (_, Some((after, from))) => (wanted, at, last_star) = (after, from + 1, Some((after, from + 1))),
            (_, None) => return false,
        }
    }
    pattern[wanted..].iter().all(|&byte| byte == b'*')
}
