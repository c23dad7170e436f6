//! The functions on numbers.

use super::output::unknown;
use netvet_base::limits;
use netvet_base::source::{Cause, Place, Type, Value};

/// `None` is unknown.
pub fn call<'t>(name: &str, arguments: &[Value<'t>], place: &Place) -> Option<Value<'t>> {
    let numbers: Vec<i64> = arguments.iter().map(integer).collect::<Option<_>>()?;
    let result = match (name, &numbers[..]) {
        ("int" | "int64", &[number]) => number,
        ("add1", &[number]) => number.checked_add(1)?,
        ("add", _) => numbers.iter().try_fold(0_i64, |sum, &number| sum.checked_add(number))?,
        ("mul", _) => numbers.iter().try_fold(1_i64, |product, &number| product.checked_mul(number))?,
        ("sub", &[a, b]) => a.checked_sub(b)?,
        ("div", &[a, b]) => a.checked_div(b)?,
        ("mod", &[a, b]) => a.checked_rem(b)?,
        ("until", &[count]) => return up_to(count, place),
        _ => return None,
    };
    // The line to edit is that of the user's value, if one went in.
    let source = arguments.iter().map(Value::place).find(|source| !source.trail.is_empty());
    Some(number(result, source.as_ref().unwrap_or(place)))
}

pub fn number<'t>(number: impl ToString, place: &Place) -> Value<'t> {
    Value::computed_plain(&number.to_string(), place.clone())
}

/// The list from 0 to just below `count`.
pub fn up_to<'t>(count: i64, place: &Place) -> Option<Value<'t>> {
    let count = usize::try_from(count).ok()?;
    if count > limits::PARTS {
        return Some(unknown(Cause::Limit, place.clone()));
    }
    Some(Value::list(place.clone(), (0..count).map(|index| number(index, place))))
}

/// As Sprig converts one: nothing is 0, and digits after a zero are octal.
fn integer(value: &Value<'_>) -> Option<i64> {
    let text = value.str();
    match value.type_of() {
        _ if value.is_unknown() => None,
        Type::Null => Some(0),
        Type::Bool => Some(value.is_on().into()),
        Type::String if text.is_empty() => Some(0),
        Type::Number | Type::String if text.starts_with('0') => i64::from_str_radix(text, 8).ok(),
        Type::Number | Type::String if !text.starts_with("-0") && !text.starts_with('+') => text.parse().ok(),
        _ => None,
    }
}
