//! What Jinja makes of a value: whether it is true, what is in it, and how it prints.

use crate::source::yaml::writer::{self, Style};
use crate::source::{Cause, Place, Type, Value, template};
use crate::text;

/// Only `Cause::Undefined` is known to the template too, which may test for it or give a default.
pub type Evaluated<'t> = Result<Value<'t>, Cause>;

/// The cause, once a template can no longer act on it. Ansible stops at an undefined variable, so whoever runs it must
/// give that on the command line.
pub fn past_default(cause: Cause) -> Cause {
    if let Cause::Undefined(_) = cause { Cause::OutOfSight } else { cause }
}

/// Why a value is of no use to an operation.
pub fn mismatch(value: &Value<'_>) -> Cause {
    value.why_unknown().map_or(Cause::NotModelled, |unknown| past_default(unknown.cause))
}

/// What a loop over the value goes through.
pub fn items<'t>(value: &Value<'t>) -> Result<Vec<Value<'t>>, Cause> {
    match value.type_of() {
        Type::List => Ok(value.items()),
        Type::Map => Ok(value.entries().iter().map(|(key, value)| Value::computed(key, value.place())).collect()),
        _ => Err(mismatch(value)),
    }
}

pub fn truth(value: &Value<'_>) -> Result<bool, Cause> {
    Ok(match value.type_of() {
        Type::Null => false,
        Type::Bool => value.is_on(),
        Type::Number => value.str() != "0",
        Type::String => !known(value)?.is_empty(),
        Type::List | Type::Map => !items(value)?.is_empty(),
    })
}

pub fn known<'v>(value: &'v Value<'_>) -> Result<&'v str, Cause> {
    if value.is_unknown() || matches!(value.type_of(), Type::List | Type::Map) {
        Err(mismatch(value))
    } else {
        Ok(value.str())
    }
}

pub fn number(value: &Value<'_>) -> Option<i64> {
    value.str().parse().ok().filter(|_| value.type_of() == Type::Number)
}

pub fn boolean<'t>(is: bool, place: Place) -> Value<'t> {
    Value::computed_plain(&is.to_string(), place)
}

pub fn element<'t>(subject: &Value<'t>, key: &Value<'t>) -> Evaluated<'t> {
    let found = match (subject.type_of(), known(key)?.parse::<isize>()) {
        (Type::Map, _) => subject.key(key.str()),
        (Type::List, Ok(index)) => {
            let items = subject.items();
            let position = if index < 0 { items.len().checked_add_signed(index) } else { Some(index as usize) };
            // An unknown item may stand for any number of them.
            let passed =
                if index < 0 { items.get(position.map_or(0, |at| at + 1)..) } else { items.get(..index as usize) };
            if let Some(unknown) = passed.unwrap_or(&items).iter().find(|item| item.as_placeholder().is_some()) {
                return Err(mismatch(unknown));
            }
            position.and_then(|position| items.get(position).cloned()).unwrap_or_default()
        }
        _ => return Err(mismatch(subject)),
    };
    if found.is_present() {
        return Ok(found);
    }
    Err(subject.partial().map_or_else(|| Cause::Undefined(key.str().into()), |rest| past_default(rest.cause)))
}

pub fn is_equal(left: &Value<'_>, right: &Value<'_>) -> Result<bool, Cause> {
    let is_same_text = known(left)? == known(right)?;
    Ok(left.type_of() == right.type_of()
        && (is_same_text || (left.type_of() == Type::Bool && left.is_on() == right.is_on())))
}

pub fn contains(whole: &Value<'_>, part: &Value<'_>) -> Result<bool, Cause> {
    if whole.type_of() == Type::String {
        return Ok(known(whole)?.contains(known(part)?));
    }
    let items = items(whole)?;
    let wanted = known(part)?;
    if items.iter().any(|item| item.str() == wanted) {
        return Ok(true);
    }
    items.iter().find(|item| item.is_unknown()).map_or(Ok(false), |item| Err(mismatch(item)))
}

/// As a template prints it. A collection is printed in a form that both YAML and Python read.
pub fn printed<'t>(value: &Value<'t>) -> Value<'t> {
    match value.type_of() {
        Type::List | Type::Map => as_json(value),
        // A secret, which would make all the text around it unknown.
        _ if value.is_unknown() && !template::is_in(value.str()) => {
            Value::placeholder(mismatch(value), "", value.place())
        }
        _ => value.slice(0..value.str().len()),
    }
}

pub fn as_json<'t>(value: &Value<'t>) -> Value<'t> {
    written(value, 0)
}

/// One line for each entry or item, so that it can be joined with other lines.
pub fn as_yaml<'t>(value: &Value<'t>) -> Value<'t> {
    let mut lines = vec![written(value, 1)];
    if let Some(rest) = value.partial()
        && items(value).is_ok_and(|items| !items.is_empty())
    {
        lines.push(Value::placeholder(rest.cause, "", value.place()));
    }
    lines.push(Value::computed("", value.place()));
    text::joined(&lines, "\n")
}

fn written<'t>(value: &Value<'t>, block_levels: usize) -> Value<'t> {
    let style = Style { block_levels, print: printed, ..Style::FLOW };
    writer::write(value, style, &value.place()).unwrap_or_else(|| Value::placeholder(Cause::Limit, "", value.place()))
}
