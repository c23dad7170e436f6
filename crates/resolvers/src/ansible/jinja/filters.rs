//! The filters and methods that addresses commonly go through. Any other is unknown.

use super::expressions::{boolean, element, known, number, truth};
use super::{Evaluated, Missing, printing};
use crate::text;
use netvet_base::limits;
use netvet_base::net::{grammar, ipwrap};
use netvet_base::source::{Place, Type, Value};
use netvet_deploy::Repository;

/// What a loop over the value goes through.
pub fn items<'t>(value: &Value<'t>) -> Result<Vec<Value<'t>>, Missing> {
    match value.type_of() {
        Type::List => Ok(value.items()),
        Type::Map => Ok(value.entries().iter().map(|(key, value)| Value::computed(key, value.place())).collect()),
        _ => Err(Missing::Unknown),
    }
}

pub fn apply<'t>(
    name: &str,
    arguments: &[Value<'t>],
    named: &Value<'t>,
    place: Place,
    repository: &Repository<'t>,
) -> Evaluated<'t> {
    let (subject, rest) = arguments.split_first().ok_or(Missing::Unknown)?;
    let list = |items: Vec<Value<'t>>| Value::list(place.clone(), items);
    Ok(match (name, rest) {
        ("mandatory" | "safe", _) => subject.clone(),
        ("bool", []) => {
            boolean(["true", "yes", "on", "1"].contains(&known(subject)?.trim().to_ascii_lowercase().as_str()), place)
        }
        ("int", []) => Value::computed_plain(
            &known(subject)?.trim().parse::<i64>().map_err(|_| Missing::Unknown)?.to_string(),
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
        ("first", []) => items(subject)?.first().cloned().ok_or(Missing::Undefined)?,
        ("last", []) => items(subject)?.pop().ok_or(Missing::Undefined)?,
        ("join", [separator]) if named.entries().is_empty() && separator.str().len() <= limits::PATTERN_BYTES => {
            text::joined(&items(subject)?.iter().map(printing::printed).collect::<Vec<_>>(), known(separator)?)
        }
        ("map", []) => {
            let attribute = named.key("attribute");
            list(
                items(subject)?
                    .iter()
                    .map(|item| element(item, &attribute))
                    .collect::<Result<_, _>>()
                    .map_err(|_| Missing::Unknown)?,
            )
        }
        ("items", []) if subject.type_of() == Type::Map => {
            list(items(subject)?.into_iter().map(|key| list(vec![key.clone(), subject.key(key.str())])).collect())
        }
        ("get", [key, default]) => element(subject, key)
            .or_else(|missing| if missing == Missing::Undefined { Ok(default.clone()) } else { Err(missing) })?,
        ("combine", others) => others
            .iter()
            .try_fold(subject.clone(), |map, other| combined(map, other, named.key("recursive").is_on()))?,
        ("to_json" | "to_nice_json", _) => printing::as_json(subject),
        ("to_yaml" | "to_nice_yaml", _) => printing::as_yaml(subject),
        ("from_yaml" | "from_json", []) if subject.type_of() != Type::String => subject.clone(),
        ("from_yaml" | "from_json" | "from_yaml_all", []) => {
            let parsed = repository
                .documents_in(subject)
                .ok()
                .filter(|parsed| parsed.errors.is_empty())
                .ok_or(Missing::Unknown)?;
            let mut documents = parsed.documents.into_iter().map(|document| document.value);
            if name == "from_yaml_all" {
                list(documents.collect())
            } else {
                documents.next().ok_or(Missing::Unknown)?
            }
        }
        _ if matches!(subject.type_of(), Type::List | Type::Map) => return Err(Missing::Unknown),
        _ => of_text(name, subject, rest, named, place)?,
    })
}

fn of_text<'t>(name: &str, subject: &Value<'t>, rest: &[Value<'t>], named: &Value<'t>, place: Place) -> Evaluated<'t> {
    let parts =
        |separator: &str| subject.str().split(separator).map(|part| text::part(subject, part)).collect::<Vec<_>>();
    let changed =
        |text: &str| if text == subject.str() { subject.clone() } else { Value::computed(text, subject.place()) };
    Ok(match (name, rest) {
        ("string", []) => printing::printed(subject),
        ("trim" | "strip", []) => text::trimmed(subject),
        ("lower", []) => changed(&known(subject)?.to_ascii_lowercase()),
        ("basename", []) => text::part(subject, known(subject)?.rsplit('/').next().unwrap_or("")),
        ("dirname", []) => {
            let (folder, _) = known(subject)?.trim_end_matches("/.").rsplit_once('/').ok_or(Missing::Unknown)?;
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
        ("nthhost" | "ipaddr", [position]) => {
            let range = grammar::range(known(subject)?).map_err(|_| Missing::Unknown)?.cidr;
            let address =
                known(position)?.parse().ok().and_then(|position| range.nth(position)).ok_or(Missing::Unknown)?;
            changed(&if name == "ipaddr" { format!("{address}/{}", range.prefix()) } else { address.to_string() })
        }
        _ => return Err(Missing::Unknown),
    })
}

fn combined<'t>(mut map: Value<'t>, other: &Value<'t>, is_recursive: bool) -> Evaluated<'t> {
    if map.type_of() != Type::Map || other.type_of() != Type::Map {
        return Err(Missing::Unknown);
    }
    if is_recursive {
        map.merge(other);
        return Ok(map);
    }
    for (key, value) in other.entries() {
        *map.slot(key) = value;
    }
    if other.is_partial() {
        map.set_partial();
    }
    Ok(map)
}
