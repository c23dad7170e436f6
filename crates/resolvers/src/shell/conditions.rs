//! Tests on strings that are known. Any other test may go either way.

use netvet_base::glob::Glob;
use netvet_base::limits;
use netvet_base::source::{Cause, Value};

/// The status of `test`, `[` or `[[` with these arguments.
pub fn test(arguments: &[Value<'_>], takes_patterns: bool) -> Option<bool> {
    if arguments.iter().any(Value::is_unknown) {
        return None;
    }
    let is_equal = |left: &Value<'_>, right: &Value<'_>| match takes_patterns {
        true => fits(right, left),
        false => Some(left.str() == right.str()),
    };
    match arguments {
        [not, rest @ ..] if not.str() == "!" && rest.len() > 1 && rest.len() < 4 => {
            test(rest, takes_patterns).map(|holds| !holds)
        }
        [operator, value] if operator.str() == "-z" => Some(value.str().is_empty()),
        [operator, value] if operator.str() == "-n" => Some(!value.str().is_empty()),
        [left, operator, right] if matches!(operator.str(), "=" | "==") => is_equal(left, right),
        [left, operator, right] if operator.str() == "!=" => is_equal(left, right).map(|is_equal| !is_equal),
        _ => None,
    }
}

/// For a test of whether a variable that nothing sets is empty: its name, and the status if it is.
pub fn if_unset(arguments: &[Value<'_>]) -> Option<(String, bool)> {
    let (value, status) = match arguments {
        [value] => (value, false),
        [operator, value] if operator.str() == "-n" => (value, false),
        [operator, value] if matches!(operator.str(), "-z" | "!") => (value, true),
        [value, operator, empty] if matches!(operator.str(), "=" | "==") && empty.str().is_empty() => (value, true),
        _ => return None,
    };
    let Cause::Undefined(name) = &value.as_placeholder()?.cause else { return None };
    Some((name.to_string(), status))
}

pub fn fits(pattern: &Value<'_>, subject: &Value<'_>) -> Option<bool> {
    let is_plain = |value: &Value<'_>| !value.is_unknown() && value.str().len() <= limits::PATTERN_BYTES;
    let is_known = pattern.str() == "*" || (is_plain(pattern) && is_plain(subject) && !pattern.str().contains('['));
    is_known.then(|| Glob::of_wildcards(pattern.str()).matches(subject.str()))
}
