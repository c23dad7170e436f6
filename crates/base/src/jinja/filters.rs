//! The filters and methods that addresses commonly go through. Any other is unknown.

use super::Variables;
use super::values::{
    Evaluated, as_json, as_yaml, boolean, element, items, known, mismatch, number, past_default, printed, truth,
};
use crate::limits;
use crate::net::{grammar, ipwrap};
use crate::source::{Cause, Place, Type, Value};
use crate::text;

pub fn apply<'t>(
    name: &str,
    arguments: &[Value<'t>],
    named: &Value<'t>,
    place: Place,
    variables: &dyn Variables<'t>,
) -> Evaluated<'t> {
    let (subject, rest) = arguments.split_first().ok_or(Cause::NotModelled)?;
    let list = |items: Vec<Value<'t>>| Value::list(place.clone(), items);
    Ok(match (name, rest) {
        ("mandatory" | "safe", _) => subject.clone(),
        ("bool", []) => {
            boolean(["true", "yes", "on", "1"].contains(&known(subject)?.trim().to_ascii_lowercase().as_str()), place)
        }
        ("int", []) => Value::computed_plain(
            &known(subject)?.trim().parse::<i64>().map_err(|_| Cause::NotModelled)?.to_string(),
            place,
        ),
        ("ternary", [yes, no]) => {
            if truth(subject)? {
                yes.clone()
            } else {
                no.clone()
            }
        }
        ("length" | "count", []) => {
            let length =
                items(subject).map(|items| items.len()).or_else(|_| known(subject).map(|text| text.chars().count()))?;
            Value::computed_plain(&length.to_string(), place)
        }
        ("list" | "keys", []) => list(items(subject)?),
        ("flatten", []) => list(items(subject)?.iter().flat_map(Value::each).collect()),
        ("first", []) => items(subject)?.first().cloned().ok_or_else(|| Cause::Undefined(name.into()))?,
        ("last", []) => items(subject)?.pop().ok_or_else(|| Cause::Undefined(name.into()))?,
        ("join", [separator]) if named.entries().is_empty() && separator.str().len() <= limits::PATTERN_BYTES => {
            text::joined(&items(subject)?.iter().map(printed).collect::<Vec<_>>(), known(separator)?)
        }
        ("map", []) => {
            let attribute = named.key("attribute");
            list(
                items(subject)?
                    .iter()
                    .map(|item| element(item, &attribute))
                    .collect::<Result<_, _>>()
                    .map_err(past_default)?,
            )
        }
        ("items", []) if subject.type_of() == Type::Map => {
            list(items(subject)?.into_iter().map(|key| list(vec![key.clone(), subject.key(key.str())])).collect())
        }
        ("get", [key, default]) => match element(subject, key) {
            Err(Cause::Undefined(_)) => default.clone(),
            found => found?,
        },
        ("combine", others) => others
            .iter()
            .try_fold(subject.clone(), |map, other| combined(map, other, named.key("recursive").is_on()))?,
        ("to_json" | "to_nice_json", _) => as_json(subject),
        ("to_yaml" | "to_nice_yaml", _) => as_yaml(subject),
        ("from_yaml" | "from_json", []) if subject.type_of() != Type::String => subject.clone(),
        ("from_yaml" | "from_json" | "from_yaml_all", []) => {
            let documents = variables.documents_in(subject).ok_or(Cause::NotModelled)?;
            if name == "from_yaml_all" {
                list(documents)
            } else {
                documents.into_iter().next().ok_or(Cause::NotModelled)?
            }
        }
        _ if matches!(subject.type_of(), Type::List | Type::Map) => return Err(Cause::NotModelled),
        _ => of_text(name, subject, rest, named, place)?,
    })
}

fn of_text<'t>(name: &str, subject: &Value<'t>, rest: &[Value<'t>], named: &Value<'t>, place: Place) -> Evaluated<'t> {
    let parts =
        |separator: &str| subject.str().split(separator).map(|part| text::part(subject, part)).collect::<Vec<_>>();
    let changed =
        |text: &str| if text == subject.str() { subject.clone() } else { Value::computed(text, subject.place()) };
    Ok(match (name, rest) {
        ("string", []) => printed(subject),
        ("trim" | "strip", []) => text::trimmed(subject),
        ("lower", []) => changed(&known(subject)?.to_ascii_lowercase()),
        ("basename", []) => text::part(subject, known(subject)?.rsplit('/').next().unwrap_or("")),
        ("dirname", []) => {
            let (folder, _) = known(subject)?.trim_end_matches("/.").rsplit_once('/').ok_or(Cause::NotModelled)?;
            text::part(subject, folder)
        }
        ("quote", []) => {
            text::joined(&[Value::computed("'", place.clone()), subject.clone(), Value::computed("'", place)], "")
        }
        ("split", [separator]) if !known(separator)?.is_empty() && known(subject).is_ok() => {
            Value::list(place, parts(separator.str()))
        }
        ("replace", [old, new]) if !known(old)?.is_empty() && new.str().len() <= limits::PATTERN_BYTES => {
            let pieces: Vec<_> = parts(old.str()).into_iter().flat_map(|part| [new.clone(), part]).skip(1).collect();
            text::joined(&pieces, "")
        }
        ("startswith", [start]) => boolean(known(subject)?.starts_with(known(start)?), place),
        ("indent", _) => {
            let width = number(rest.first().unwrap_or(&named.key("width"))).unwrap_or(4).clamp(0, 64);
            let margin = " ".repeat(width as usize);
            let indents_first = rest.get(1).unwrap_or(&named.key("first")).is_on();
            let mut pieces = Vec::new();
            for (index, line) in subject.str().split_inclusive('\n').enumerate() {
                pieces.extend((index > 0 || indents_first).then(|| Value::computed(&margin, place.clone())));
                pieces.push(text::part(subject, line));
            }
            text::joined(&pieces, "")
        }
        ("ipwrap", []) if subject.is_unknown() => subject.clone(),
        ("ipwrap", []) => changed(&ipwrap(subject.str())),
        ("ipaddr", [query]) if query.str() == "address" => {
            let whole = known(subject)?;
            match whole.split_once('/') {
                Some((address, _)) if grammar::range(whole).is_ok() && !is_network(whole) => {
                    text::part(subject, address)
                }
                None if grammar::lenient(whole).is_some() => subject.clone(),
                _ => return Err(Cause::NotModelled),
            }
        }
        ("ipaddr", [query]) if query.str() == "net" && is_network(known(subject)?) => subject.clone(),
        ("nthhost" | "ipaddr", [position]) => {
            let range = grammar::range(known(subject)?).map_err(|_| Cause::NotModelled)?.cidr;
            let address =
                known(position)?.parse().ok().and_then(|position| range.nth(position)).ok_or(Cause::NotModelled)?;
            changed(&if name == "ipaddr" { format!("{address}/{}", range.prefix()) } else { address.to_string() })
        }
        _ => return Err(mismatch(subject)),
    })
}

/// A range of several addresses that is written with its first.
fn is_network(text: &str) -> bool {
    let address = text.split('/').next().and_then(grammar::lenient);
    grammar::range(text).is_ok_and(|range| range.cidr.host_bits() > 0 && range.cidr.nth(0) == address)
}

fn combined<'t>(mut map: Value<'t>, other: &Value<'t>, is_recursive: bool) -> Evaluated<'t> {
    if map.type_of() != Type::Map || other.type_of() != Type::Map {
        return Err(Cause::NotModelled);
    }
    if is_recursive {
        map.merge(other);
        return Ok(map);
    }
    for (key, value) in other.entries() {
        *map.slot(key) = value;
    }
    if let Some(why) = other.partial() {
        map.mark_partial(why);
    }
    Ok(map)
}
