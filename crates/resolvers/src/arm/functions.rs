//! The functions that need only their arguments' values. Any that is not here is unknown.

use super::syntax::Value;
use crate::cloud_values::{Outcome, integer, items, joined, known, plain, split, typed};
use netvet_base::limits;
use netvet_base::source::{Cause, Key, Place, Type};

/// `name` is in lower case.
pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Value> {
    if let Some(truth) = test(name, arguments)? {
        return Ok(plain(truth, place));
    }
    let list = |items: Vec<Value>| Value::list(place.clone(), items);
    let is_of = |wanted| arguments.first().is_some_and(|first| first.type_of() == wanted);
    Ok(match (name, arguments) {
        ("()" | "any", [value]) => value.clone(),
        ("true" | "false" | "null", []) => plain(name, place),
        ("json", [value]) if matches!(text(value)?, "null" | "true" | "false") => plain(value.str(), place),
        ("json", [value]) if value.str() == "[]" => list(Vec::new()),
        ("-", [value]) => plain(number(value)?.checked_neg().ok_or(Cause::Invalid)?, place),
        ("int", [value]) => plain(integer(value)?, &value.place()),
        ("add" | "sub" | "mul" | "div" | "mod" | "min" | "max", [a, b]) => {
            plain(arithmetic(name, number(a)?, number(b)?).ok_or(Cause::Invalid)?, place)
        }
        ("length", [value]) => plain(length(value)?, place),
        ("range", [start, count]) => {
            let (start, count) = (number(start)?, number(count)?);
            let end =
                start.checked_add(count).filter(|_| (0..=limits::CLOUD_TEMPLATE_LOOP_ITEMS as i64).contains(&count));
            list((start..end.ok_or(Cause::Limit)?).map(|index| plain(index, place)).collect())
        }
        ("createarray", _) => list(arguments.to_vec()),
        ("array", [value]) if known(value)?.is_set() => list(value.each()),
        ("createobject", _) => object(arguments.chunks_exact(2).map(|pair| (&pair[0], &pair[1])), place)?,
        ("concat", _) if is_of(Type::List) => list(flattened(arguments)?),
        ("flatten", [lists]) => list(flattened(&items(lists)?)?),
        ("union", _) if is_of(Type::List) => list(distinct(flattened(arguments)?)?),
        ("union", _) => merged(arguments, true, place)?,
        ("shallowmerge", [objects]) => merged(&items(objects)?, false, place)?,
        ("first", [values]) => items(values)?.first().cloned().ok_or(Cause::NotModelled)?,
        ("last", [values]) => items(values)?.pop().ok_or(Cause::NotModelled)?,
        ("take" | "skip", [values, count]) if is_of(Type::List) => {
            let mut taken = values.items();
            let skipped = taken.split_off(number(count)?.clamp(0, taken.len() as i64) as usize);
            list(if name == "take" { taken } else { skipped })
        }
        // An unknown might be a list.
        ("concat", _) if arguments.iter().all(Value::is_unknown) => return Err(Cause::NotModelled),
        _ => of_strings(name, arguments, place)?,
    })
}

fn of_strings(name: &str, arguments: &[Value], place: &Place) -> Outcome<Value> {
    // .NET spells a boolean in its own way.
    if arguments.iter().any(|argument| argument.type_of() == Type::Bool) {
        return Err(Cause::NotModelled);
    }
    match (name, arguments) {
        ("${}" | "concat", _) | ("string", [_]) => joined(arguments, "", place),
        ("format", [pattern, values @ ..]) => joined(&formatted(pattern, values)?, "", place),
        ("join", [values, separator]) => {
            let values = items(values)?;
            values.iter().try_for_each(|value| text(value).map(|_| ()))?;
            joined(&values, text(separator)?, place)
        }
        ("split", [whole, separator]) => split(whole, text(separator)?, place),
        ("replace", [whole, old, new]) => joined(&split(whole, text(old)?, place)?.items(), text(new)?, place),
        ("tolower", [value]) => Ok(Value::computed(&ascii(value)?.to_ascii_lowercase(), value.place())),
        ("toupper", [value]) => Ok(Value::computed(&ascii(value)?.to_ascii_uppercase(), value.place())),
        ("trim", [value]) => Ok(value.slice(netvet_base::source::range_of(ascii(value)?, value.str().trim()))),
        ("take" | "skip", [value, count]) => {
            let length = ascii(value)?.len();
            let cut = number(count)?.clamp(0, length as i64) as usize;
            Ok(value.slice(if name == "take" { 0..cut } else { cut..length }))
        }
        ("substring", [value, start, rest @ ..]) => {
            let (length, start) = (ascii(value)?.len() as i64, number(start)?);
            let end = rest.first().map_or(Ok(length), |count| Ok::<_, Cause>(start.saturating_add(number(count)?)))?;
            let is_inside = 0 <= start && start <= end && end <= length;
            is_inside.then(|| value.slice(start as usize..end as usize)).ok_or(Cause::Invalid)
        }
        _ => Err(Cause::NotModelled),
    }
}

/// `None` if the function gives no boolean.
fn test(name: &str, arguments: &[Value]) -> Outcome<Option<bool>> {
    Ok(Some(match (name, arguments) {
        ("not", [value]) => !truth(value)?,
        ("equals", [a, b]) => are_equal(a, b)?,
        ("!=", [a, b]) => !are_equal(a, b)?,
        ("=~" | "!~", [a, b]) => ascii(a)?.eq_ignore_ascii_case(ascii(b)?) == (name == "=~"),
        ("less", [a, b]) => number(a)? < number(b)?,
        ("lessorequals", [a, b]) => number(a)? <= number(b)?,
        ("greater", [a, b]) => number(a)? > number(b)?,
        ("greaterorequals", [a, b]) => number(a)? >= number(b)?,
        // An id is never empty.
        ("empty", [value]) if value.is_unknown() && value.str().ends_with(").id}") => false,
        ("empty", [value]) => !known(value)?.is_set() || length(value)? == 0,
        ("startswith", [a, b]) => ascii(a)?.to_ascii_lowercase().starts_with(&ascii(b)?.to_ascii_lowercase()),
        ("endswith", [a, b]) => ascii(a)?.to_ascii_lowercase().ends_with(&ascii(b)?.to_ascii_lowercase()),
        ("contains", [whole, part]) => match known(whole)?.type_of() {
            Type::List => has(&whole.items(), part)?,
            Type::Map => property(whole, text(part)?)?.is_present(),
            _ => text(whole)?.contains(text(part)?),
        },
        _ => return Ok(None),
    }))
}

pub fn truth(value: &Value) -> Outcome<bool> {
    Ok(typed(value, Type::Bool)?.is_on())
}

pub fn text(value: &Value) -> Outcome<&str> {
    Ok(typed(value, Type::String)?.str())
}

/// Text whose case and length are the same to .NET as to Rust.
fn ascii(value: &Value) -> Outcome<&str> {
    Some(text(value)?).filter(|text| text.is_ascii()).ok_or(Cause::NotModelled)
}

pub fn number(value: &Value) -> Outcome<i64> {
    if known(value)?.type_of() == Type::String { Err(Cause::NotModelled) } else { integer(value) }
}

fn arithmetic(name: &str, a: i64, b: i64) -> Option<i64> {
    match name {
        "add" => a.checked_add(b),
        "sub" => a.checked_sub(b),
        "mul" => a.checked_mul(b),
        "div" => a.checked_div(b),
        "mod" => a.checked_rem(b),
        "min" => Some(a.min(b)),
        _ => Some(a.max(b)),
    }
}

fn length(value: &Value) -> Outcome<usize> {
    match value.type_of() {
        _ if value.partial().is_some() => Err(Cause::RunTime),
        Type::List => Ok(value.items().len()),
        Type::Map => Ok(value.entries().len()),
        _ => Ok(ascii(value)?.len()),
    }
}

/// Keys ignore case. Absent if the object has no such key.
pub fn property(object: &Value, key: &str) -> Outcome<Value> {
    let found = typed(object, Type::Map)?.entries().into_iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
    match (found, object.partial()) {
        (None, Some(why)) => Err(why.cause),
        (found, _) => Ok(found.map(|(_, value)| value).unwrap_or_default()),
    }
}

pub fn object<'v>(entries: impl Iterator<Item = (&'v Value, &'v Value)>, place: &Place) -> Outcome<Value> {
    let entries = entries.map(|(key, value)| Ok((Key::from(text(key)?), value.clone())));
    Ok(Value::map(place.clone(), entries.collect::<Outcome<Vec<_>>>()?))
}

/// Later objects win. `union` merges the objects in them too.
pub fn merged(objects: &[Value], is_deep: bool, place: &Place) -> Outcome<Value> {
    let mut entries: Vec<(Key<'static>, Value)> = Vec::new();
    for object in objects {
        if length(typed(object, Type::Map)?)? + entries.len() > limits::CLOUD_TEMPLATE_LOOP_ITEMS {
            return Err(Cause::Limit);
        }
        for (key, value) in object.entries() {
            let Some((spelling, earlier)) = entries.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case(&key)) else {
                entries.push((key, value));
                continue;
            };
            if is_deep {
                *spelling = key;
            }
            let may_be_object = |value: &Value| value.type_of() == Type::Map || value.is_unknown();
            *earlier = match is_deep {
                true if !value.is_set() => return Err(Cause::NotModelled),
                true if may_be_object(earlier) && may_be_object(&value) && !value.is_unknown() => {
                    merged(&[earlier.clone(), value], true, place)?
                }
                _ => value,
            };
        }
    }
    Ok(Value::map(place.clone(), entries))
}

fn flattened(lists: &[Value]) -> Outcome<Vec<Value>> {
    Ok(lists.iter().map(items).collect::<Outcome<Vec<_>>>()?.concat())
}

fn distinct(values: Vec<Value>) -> Outcome<Vec<Value>> {
    if values.len() > limits::CLOUD_TEMPLATE_UNION_ITEMS {
        return Err(Cause::Limit);
    }
    let mut kept = Vec::new();
    for value in values {
        if !has(&kept, &value)? {
            kept.push(value);
        }
    }
    Ok(kept)
}

fn has(values: &[Value], wanted: &Value) -> Outcome<bool> {
    values.iter().try_fold(false, |is_found, value| Ok(is_found || are_equal(value, wanted)?))
}

fn are_equal(a: &Value, b: &Value) -> Outcome<bool> {
    let all = |pairs: Vec<(Value, Value)>| pairs.iter().try_fold(true, |all, (a, b)| Ok(all && are_equal(a, b)?));
    match known(a)?.type_of() {
        kind if kind != known(b)?.type_of() => Ok(false),
        Type::List | Type::Map if length(a)? != length(b)? => Ok(false),
        Type::List => all(a.items().into_iter().zip(b.items()).collect()),
        Type::Map => all(a.entries().into_iter().map(|(key, value)| (value, b.key(&key))).collect()),
        _ => Ok(a.str() == b.str()),
    }
}

/// The pieces of `format`, whose pattern may hold only plain positions, such as `{0}`.
fn formatted(pattern: &Value, values: &[Value]) -> Outcome<Vec<Value>> {
    let (whole, mut pieces, mut at) = (text(pattern)?, Vec::new(), 0);
    while let Some(open) = whole[at..].find(['{', '}']).map(|offset| at + offset) {
        let (digits, _) =
            whole[open..].strip_prefix('{').and_then(|rest| rest.split_once('}')).ok_or(Cause::NotModelled)?;
        let value = digits.parse().ok().and_then(|position: usize| values.get(position)).ok_or(Cause::NotModelled)?;
        pieces.extend([pattern.slice(at..open), value.clone()]);
        at = open + digits.len() + 2;
    }
    pieces.push(pattern.slice(at..whole.len()));
    Ok(pieces)
}
