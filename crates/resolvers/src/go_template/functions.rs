//! The functions that choose among values or look into them. One that is on no list gives an unknown.

use super::maps::Maps;
use super::numbers::{self, number};
use super::output::{cause_among, unknown_map};
use super::strings::{self, known, switch};
use netvet_base::order::Order;
use netvet_base::source::{Place, Type, Value};
use std::cmp::Ordering;

/// `None` is unknown.
pub fn call<'t>(name: &str, arguments: &[Value<'t>], maps: &Maps<'t>, place: &Place) -> Option<Value<'t>> {
    let compared = |a, b, test: fn(Ordering) -> bool| Some(switch(test(order(a, b)?), place));
    Some(match (name, arguments) {
        ("default", [fallback, value]) => if maps.truth(value)? { value } else { fallback }.clone(),
        ("ternary", [yes, no, condition]) => if maps.truth(condition)? { yes } else { no }.clone(),
        ("required", [_, value]) if value.is_set() => value.clone(),
        ("coalesce", _) => {
            let first = arguments.iter().find(|value| maps.truth(value) != Some(false));
            first.map_or(Some(Value::default()), |value| maps.truth(value).map(|_| value.clone()))?
        }
        ("not" | "empty", [value]) => switch(!maps.truth(value)?, place),
        ("eq", [value, others @ ..]) => {
            let answers: Vec<bool> = others.iter().map(|other| are_equal(value, other)).collect::<Option<_>>()?;
            switch(answers.contains(&true), place)
        }
        ("ne", [value, other]) => switch(!are_equal(value, other)?, place),
        ("lt", [a, b]) => compared(a, b, Ordering::is_lt)?,
        ("le", [a, b]) => compared(a, b, Ordering::is_le)?,
        ("gt", [a, b]) => compared(a, b, Ordering::is_gt)?,
        ("ge", [a, b]) => compared(a, b, Ordering::is_ge)?,
        ("kindIs", [kind, value]) if !value.is_unknown() => {
            let wanted = match known(kind)? {
                "string" => Type::String,
                "bool" => Type::Bool,
                "slice" => Type::List,
                "map" if maps.truth(value).is_some() => Type::Map,
                _ => return None,
            };
            switch(value.type_of() == wanted, place)
        }
        // A chart asks this to wait for a CRD, which is there in the end.
        (".Capabilities.APIVersions.Has", [api]) if is_custom(known(api)?) => switch(true, place),
        _ => on_maps(name, arguments, maps, place)
            .or_else(|| on_lists(name, arguments, place))
            .or_else(|| strings::call(name, arguments, place))
            .or_else(|| numbers::call(name, arguments, place))?,
    })
}

fn on_maps<'t>(name: &str, arguments: &[Value<'t>], maps: &Maps<'t>, place: &Place) -> Option<Value<'t>> {
    let under =
        |from: &Value<'t>, keys: &[&str]| keys.iter().fold(from.clone(), |of, key| maps.member(&of, key, place));
    let or_else = |found: Value<'t>, fallback: &Value<'t>| if found.is_present() { found } else { fallback.clone() };
    let is_map = |value: &Value<'t>| value.type_of() == Type::Map;
    Some(match (name, arguments) {
        ("dict", _) if arguments.len().is_multiple_of(2) => {
            let mut map = Value::map::<&str>(place.clone(), []);
            for pair in arguments.chunks_exact(2) {
                *map.slot(known(&pair[0])?.into()) = or_null(&pair[1], place);
            }
            map
        }
        ("fromYaml" | "fromJson", _) => unknown_map(cause_among(arguments), place.clone()),
        ("hasKey", [map, key]) if is_map(map) => {
            // Releases of Helm differ in which nulls they keep.
            let value = maps.member(map, known(key)?, place);
            if value.is_unknown() || (value.is_present() && !value.is_set()) {
                return None;
            }
            switch(value.is_present(), place)
        }
        ("index", [from, keys @ ..]) if !keys.iter().any(Value::is_unknown) => {
            under(from, &keys.iter().map(Value::str).collect::<Vec<_>>())
        }
        ("get", [map, key]) if is_map(map) => or_else(under(map, &[known(key)?]), &Value::computed("", place.clone())),
        // helmfile's takes a path, and the mapping last.
        ("get", [path, map]) if is_map(map) => under(map, &known(path)?.split('.').collect::<Vec<_>>()),
        ("get", [path, fallback, map]) if is_map(map) => {
            or_else(under(map, &known(path)?.split('.').collect::<Vec<_>>()), fallback)
        }
        ("dig", [keys @ .., fallback, map]) if is_map(map) => {
            or_else(under(map, &keys.iter().map(known).collect::<Option<Vec<_>>>()?), fallback)
        }
        ("len", [map]) if is_map(map) => {
            let map = maps.current(map);
            let is_certain = !map.is_partial() && map.entries().iter().all(|(_, value)| value.is_set());
            is_certain.then(|| number(map.entries().len(), place))?
        }
        _ => return None,
    })
}

fn on_lists<'t>(name: &str, arguments: &[Value<'t>], place: &Place) -> Option<Value<'t>> {
    let items = |list: &Value<'t>| (list.type_of() == Type::List && !list.is_partial()).then(|| list.items());
    Some(match (name, arguments) {
        ("list", _) => Value::list(place.clone(), arguments.iter().map(|item| or_null(item, place))),
        ("len", [list]) => number(items(list)?.len(), place),
        ("first", [list]) => items(list)?.first().cloned().unwrap_or_default(),
        ("last", [list]) => items(list)?.last().cloned().unwrap_or_default(),
        ("append", [list, item]) => Value::list(place.clone(), items(list)?.into_iter().chain([or_null(item, place)])),
        ("concat", _) => Value::list(place.clone(), arguments.iter().map(items).collect::<Option<Vec<_>>>()?.concat()),
        _ => return None,
    })
}

/// What `range` goes through: indexes and items, or keys in order and their values.
pub fn pairs<'t>(of: &Value<'t>) -> Vec<(Value<'t>, Value<'t>)> {
    let mut entries = of.entries();
    entries.order_by(|a, b| a.0.cmp(&b.0));
    let keyed = entries.into_iter().map(|(key, value)| (Value::computed(&key, value.place()), value));
    let numbered = |(index, item): (usize, Value<'t>)| (number(index, &item.place()), item);
    keyed.chain(of.items().into_iter().enumerate().map(numbered)).collect()
}

/// A collection holds what is absent as null.
pub fn or_null<'t>(value: &Value<'t>, place: &Place) -> Value<'t> {
    if value.is_present() { value.clone() } else { Value::computed_plain("null", place.clone()) }
}

fn is_custom(api: &str) -> bool {
    let group = api.split('/').next().unwrap_or("");
    group.contains('.') && (!group.ends_with(".k8s.io") || group.starts_with("gateway."))
}

fn are_equal(a: &Value<'_>, b: &Value<'_>) -> Option<bool> {
    match (a.type_of(), b.type_of()) {
        _ if a.is_unknown() || b.is_unknown() => None,
        (Type::Null, _) | (_, Type::Null) => Some(a.is_set() == b.is_set()),
        (Type::Bool, Type::Bool) => Some(a.is_on() == b.is_on()),
        _ => order(a, b).map(Ordering::is_eq),
    }
}

fn order(a: &Value<'_>, b: &Value<'_>) -> Option<Ordering> {
    let decimal =
        |value: &Value<'_>| value.str().parse::<f64>().ok().filter(|number| number.to_string() == value.str());
    match (a.type_of(), b.type_of()) {
        (Type::Number, Type::Number) => decimal(a)?.partial_cmp(&decimal(b)?),
        _ => Some(known(a)?.cmp(known(b)?)),
    }
}
