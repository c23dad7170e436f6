//! The filters and methods that addresses commonly go through. Any other is unknown.

use super::Variables;
use super::values::{
    Evaluated, as_json, as_yaml, boolean, element, items, known, mismatch, number, past_default, printed, truth,
};
use crate::limits;
use crate::net::{grammar, ipwrap};
use crate::source::{Cause, Place, Type, Value};
use crate::text;

/// The named arguments that are followed. With any other, a filter's result is unknown.
const NAMED_ARGUMENTS: &[(&str, &[&str])] = &[
    ("combine", &["recursive", "list_merge"]),
    ("indent", &["width", "first"]),
    ("map", &["attribute"]),
    ("mandatory", &["msg"]),
    ("to_json", LAYOUT),
    ("to_nice_json", LAYOUT),
    ("to_nice_yaml", LAYOUT),
    ("to_yaml", LAYOUT),
];
/// They change how data is written, and not what it is.
const LAYOUT: &[&str] = &["indent", "width", "sort_keys", "default_flow_style", "explicit_start"];

pub fn apply<'t>(
    name: &str,
    arguments: &[Value<'t>],
    named: &Value<'t>,
    place: Place,
    variables: &dyn Variables<'t>,
) -> Evaluated<'t> {
    let (subject, rest) = arguments.split_first().ok_or(Cause::NotModelled)?;
    let followed = NAMED_ARGUMENTS.iter().find(|(filter, _)| *filter == name).map_or(&[][..], |(_, names)| names);
    if named.entries().iter().any(|(key, value)| !followed.contains(&&**key) || value.is_unknown()) {
        return Err(Cause::NotModelled);
    }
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
        // An unknown item may stand for any number of them.
        ("length" | "count", []) if subject.items().iter().any(|item| item.as_placeholder().is_some()) => {
            return Err(Cause::NotModelled);
        }
        ("length" | "count", []) => {
            let length =
                items(subject).map(|items| items.len()).or_else(|_| known(subject).map(|text| text.chars().count()))?;
            Value::computed_plain(&length.to_string(), place)
        }
        ("list" | "keys", []) => list(items(subject)?),
        ("flatten", []) => list(flattened(items(subject)?)),
        ("first", []) => items(subject)?.first().cloned().ok_or_else(|| Cause::Undefined(name.into()))?,
        ("last", []) => items(subject)?.pop().ok_or_else(|| Cause::Undefined(name.into()))?,
        ("join", [separator]) if separator.str().len() <= limits::PATTERN_BYTES => {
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
        ("combine", others) => others.iter().try_fold(subject.clone(), |map, other| combined(map, other, named, 0))?,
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
        ("lower", []) if subject.str().is_ascii() => changed(&known(subject)?.to_ascii_lowercase()),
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

fn flattened(mut pending: Vec<Value<'_>>) -> Vec<Value<'_>> {
    let mut flat = Vec::new();
    while let Some(item) = pending.pop() {
        match item.type_of() {
            Type::List | Type::Null => pending.extend(item.items()),
            _ => flat.push(item),
        }
    }
    flat.reverse();
    flat
}

fn combined<'t>(mut map: Value<'t>, other: &Value<'t>, options: &Value<'t>, depth: usize) -> Evaluated<'t> {
    if map.type_of() != Type::Map || other.type_of() != Type::Map || depth > limits::WRITTEN_DEPTH {
        return Err(Cause::NotModelled);
    }
    // What is out of sight may replace any entry.
    if let Some(why) = other.partial() {
        for (key, value) in map.entries_mut() {
            *value = Value::placeholder(past_default(why.cause.clone()), key, why.place.clone());
        }
        map.mark_partial(why);
    }
    let (is_recursive, lists) = (options.key("recursive").is_on(), options.str_at("list_merge"));
    for (key, new) in other.entries() {
        let old = map.key(&key);
        let list =
            |first: &Value<'t>, last: &Value<'t>| Value::list(new.place(), [first.items(), last.items()].concat());
        *map.slot(key) = match (old.type_of(), new.type_of(), lists) {
            (Type::Map, Type::Map, _) if is_recursive => combined(old, &new, options, depth + 1)?,
            (_, Type::Map, _) if is_recursive && old.is_unknown() => {
                let mut merged = old;
                merged.merge(&new);
                merged
            }
            (_, Type::List, "" | "replace") => new,
            (_, Type::List, _) if old.is_unknown() => old,
            (Type::List, Type::List, "keep") => old,
            (Type::List, Type::List, "append") => list(&old, &new),
            (Type::List, Type::List, "prepend") => list(&new, &old),
            (Type::List, Type::List, _) => return Err(Cause::NotModelled),
            _ => new,
        };
    }
    Ok(map)
}
