//! Functions of lists, sets and maps, and conversions.

use crate::terraform::sameness::{fingerprint, without_repeats};
use crate::terraform::types::Type;
use crate::terraform::value::{Data, Fault, Mapping, Outcome, Sequence, TOO_LARGE, Value};
use netvet_base::limits;
use netvet_base::order::Order;
use netvet_base::source::Place;
use std::collections::HashSet;

pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Option<Value>> {
    let new = |data| Value::new(data, place);
    let list = |items| Value::sequence(Sequence::List, items, place);
    let any = || Box::new(Type::Any);
    Ok(Some(match (name, arguments) {
        ("sensitive" | "nonsensitive", [value]) => value.clone(),
        ("tostring", [value]) => Type::String.convert(value)?,
        ("tonumber", [value]) => Type::Number.convert(value)?,
        ("tobool", [value]) => Type::Bool.convert(value)?,
        ("tolist", [value]) => Type::List(any()).convert(value)?,
        ("toset", [value]) => Type::Set(any()).convert(value)?,
        ("tomap", [value]) => Type::Map(any()).convert(value)?,
        ("length", [value]) => new(Data::Number(length(value)? as f64)),
        ("keys", [map]) => like(map, map.entries()?.into_iter().map(|(key, _)| key).collect(), place),
        ("values", [map]) => like(map, map.entries()?.into_iter().map(|(_, value)| value).collect(), place),
        ("element", [items, index]) => element(items, index.to_integer()?)?,
        ("one", [items]) => match &items.members()?[..] {
            [only] if !items.is(Sequence::Unordered) || matches!(only.data, Data::Reference(_)) => only.clone(),
            [] => new(Data::Null),
            _ => return Err(items.mismatch()),
        },
        ("slice", [items, start, end]) => slice(items, start.to_position()?..end.to_position()?, place)?,
        ("reverse", [items]) => like(items, items.members()?.into_iter().rev().collect(), place),
        ("concat", [_, ..]) => concat(arguments, place)?,
        ("flatten", [items]) => flatten(items, place)?,
        ("distinct" | "compact" | "sort", [items]) => tidied(name, items, place)?,
        ("contains", [items, wanted]) => new(Data::Bool(position(&items.members()?, wanted)?.is_some())),
        ("index", [items, wanted]) => {
            new(Data::Number(position(&ordered(items)?, wanted)?.ok_or(Fault::Invalid)? as f64))
        }
        ("alltrue" | "anytrue", [items]) => {
            let flags = items
                .members()?
                .iter()
                .map(|item| Ok(!item.is_null() && item.to_bool()?))
                .collect::<Outcome<Vec<_>>>()?;
            new(Data::Bool(if name == "alltrue" { !flags.contains(&false) } else { flags.contains(&true) }))
        }
        ("coalesce", [_, ..]) => {
            let is_blank =
                |value: &Value| value.is_null() || matches!(&value.data, Data::String(text) if text.str().is_empty());
            Type::Any.convert_all(arguments)?.into_iter().find(|value| !is_blank(value)).ok_or(Fault::Invalid)?
        }
        ("coalescelist", [_, ..]) => {
            let is_empty = |items: &Value| items.is_null() || matches!(length(items), Ok(0));
            let first = arguments.iter().find(|items| !is_empty(items)).ok_or(Fault::Invalid)?;
            if let Some(other) = arguments.iter().find(|items| items.is(Sequence::Set) || items.members().is_err()) {
                return Err(if other.is_null() { Fault::NOT_MODELLED } else { other.mismatch() });
            }
            ordered(first).map(|_| first.clone())?
        }
        ("merge", _) => {
            let maps =
                arguments.iter().filter(|map| !map.is_null()).map(Value::entries).collect::<Outcome<Vec<_>>>()?;
            Value::mapping(Mapping::Object, maps.concat(), place)
        }
        ("zipmap", [keys, values]) => {
            let kind = if values.is(Sequence::List) { Mapping::Map } else { Mapping::Object };
            let (keys, values) =
                (keys.items()?.iter().map(Value::stringified).collect::<Outcome<Vec<_>>>()?, ordered(values)?);
            if keys.len() != values.len() {
                return Err(Fault::Invalid);
            }
            Value::mapping(kind, keys.into_iter().zip(values).collect(), place)
        }
        ("chunklist", [items, size]) => {
            let (items, size) = (Type::Any.convert_all(&items.items()?)?, size.to_position()?);
            list(items.chunks(if size == 0 { usize::MAX } else { size }).map(|chunk| list(chunk.into())).collect())
        }
        ("setunion" | "setintersection" | "setsubtract", [_, ..]) => set_operation(name, arguments, place)?,
        ("setproduct", [_, _, ..]) => product(arguments, place)?,
        _ => return Ok(None),
    }))
}

fn length(value: &Value) -> Outcome<usize> {
    match &value.data {
        Data::String(text) if text.str().is_ascii() && !text.str().contains('\r') => Ok(text.str().len()),
        Data::String(_) | Data::Sequence(Sequence::Unordered, _) => Err(Fault::NOT_MODELLED),
        Data::Sequence(_, items) => Ok(items.parts.len()),
        Data::Mapping(_, entries) => Ok(entries.parts.len()),
        _ => Err(value.mismatch()),
    }
}

/// The items of a list or a tuple.
fn ordered(items: &Value) -> Outcome<Vec<Value>> {
    if items.is(Sequence::Set) { Err(Fault::Invalid) } else { items.items() }
}

/// A tuple from a tuple or an object, and otherwise a list.
fn like(source: &Value, items: Vec<Value>, place: &Place) -> Value {
    let kind = match source.data {
        Data::Sequence(Sequence::Tuple, _) | Data::Mapping(Mapping::Object, _) => Sequence::Tuple,
        Data::Sequence(Sequence::Unordered, _) => Sequence::Unordered,
        _ => Sequence::List,
    };
    Value::sequence(kind, items, place)
}

/// A map, unlike an object, converts `lookup`'s default to the type of its members.
pub fn as_member_of(map: &Value, default: &Value) -> Outcome {
    let Data::Mapping(Mapping::Map, entries) = &map.data else { return Ok(default.clone()) };
    Type::of_members(entries.parts.iter().map(|(_, value)| value))?.convert(default).or(Err(Fault::NOT_MODELLED))
}

fn element(list: &Value, index: i64) -> Outcome {
    let Data::Sequence(Sequence::List | Sequence::Tuple, items) = &list.data else { return Err(list.mismatch()) };
    match index.checked_rem(items.parts.len() as i64) {
        // Releases differ on a negative index.
        Some(_) if index < 0 => Err(Fault::NOT_MODELLED),
        Some(index) => Ok(list.part(&items.parts[index as usize])),
        None => Err(Fault::Invalid),
    }
}

fn slice(list: &Value, range: std::ops::Range<usize>, place: &Place) -> Outcome {
    match ordered(list) {
        // Whatever zones a data source gives, the first three are three.
        Err(Fault::Unknown(cause)) if (1..=limits::TERRAFORM_INSTANCES).contains(&range.len()) => {
            Ok(Value::sequence(Sequence::List, vec![Value::unknown(cause, place); range.len()], place))
        }
        items => Ok(like(list, items?.get(range).ok_or(Fault::Invalid)?.into(), place)),
    }
}

fn concat(lists: &[Value], place: &Place) -> Outcome {
    if lists.iter().any(|list| list.is(Sequence::Set)) {
        return Err(Fault::Invalid);
    }
    // An unknown list stands for its own items, and leaves their number open.
    let is_open = |list: &Value| matches!(list.data, Data::Unknown(_) | Data::Reference(_));
    let members = |list: &Value| if is_open(list) { Ok(vec![list.clone()]) } else { list.members() };
    let items = lists.iter().map(members).collect::<Outcome<Vec<_>>>()?.concat();
    Ok(if lists.iter().any(|list| is_open(list) || list.is(Sequence::Unordered)) {
        Value::sequence(Sequence::Unordered, items, place)
    } else if lists.iter().all(|list| list.is(Sequence::List)) {
        Type::common(lists)?.convert(&Value::sequence(Sequence::List, items, place))?
    } else {
        Value::sequence(Sequence::Tuple, items, place)
    })
}

fn flatten(list: &Value, place: &Place) -> Outcome {
    let (mut kind, mut items) = (Sequence::Tuple, Vec::new());
    let mut waiting = vec![list.members().map(|_| list.clone())?];
    while let Some(next) = waiting.pop() {
        // A reference may be to a list, so it leaves the number of items open.
        if next.is(Sequence::Unordered) || matches!(next.data, Data::Reference(_)) {
            kind = Sequence::Unordered;
        }
        match next.data {
            Data::Sequence(..) => waiting.extend(next.members()?.into_iter().rev()),
            Data::Unknown(_) | Data::Null => return Err(Fault::NOT_MODELLED),
            _ => items.push(next),
        }
    }
    Ok(Value::sequence(kind, items, place))
}

/// `distinct`, `compact` and `sort`.
fn tidied(function: &str, list: &Value, place: &Place) -> Outcome {
    let wanted = if function == "distinct" { Type::Any } else { Type::String };
    let mut items = wanted.convert_all(&list.members()?)?;
    let has_loose = items.iter().any(|item| item.is_known() && fingerprint(item).is_none());
    match function {
        "distinct" => items = without_repeats(items),
        "compact" => items.retain(|item| !item.is_known() || !item.str().is_empty()),
        _ if items.iter().any(Value::is_null) => return Err(Fault::Invalid),
        _ => items.order_by(|a, b| a.str().cmp(b.str())),
    }
    Ok(Value::sequence(if list.is_known() && !has_loose { Sequence::List } else { Sequence::Unordered }, items, place))
}

fn position(items: &[Value], wanted: &Value) -> Outcome<Option<usize>> {
    if wanted.is_null() {
        return Err(Fault::NOT_MODELLED);
    }
    for (position, item) in items.iter().enumerate() {
        if item.equals(wanted)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn set_operation(function: &str, sets: &[Value], place: &Place) -> Outcome {
    let members = sets.iter().map(Value::members).collect::<Outcome<Vec<_>>>()?;
    let common = Type::common(members.iter().flatten())?;
    let mut kept = common.convert_all(&if function == "setunion" { members.concat() } else { members[0].clone() })?;
    if function != "setunion" {
        if !sets.iter().all(|set| fingerprint(set).is_some()) || (function == "setsubtract" && sets.len() != 2) {
            return Err(Fault::NOT_MODELLED);
        }
        for other in &members[1..] {
            let other: HashSet<_> = common.convert_all(other)?.iter().map(fingerprint).collect();
            kept.retain(|member| other.contains(&fingerprint(member)) == (function == "setintersection"));
        }
    }
    Type::Set(common.into()).convert(&Value::sequence(Sequence::Tuple, kept, place))
}

fn product(factors: &[Value], place: &Place) -> Outcome {
    let mut rows = vec![Vec::new()];
    for factor in factors {
        let members = Type::Any.convert_all(&factor.members()?)?;
        if rows.len().saturating_mul(members.len()).saturating_mul(factors.len()) > limits::TERRAFORM_VALUE_SIZE {
            return Err(TOO_LARGE);
        }
        rows = rows
            .iter()
            .flat_map(|row| members.iter().map(move |member| [row, std::slice::from_ref(member)].concat()))
            .collect();
    }
    let is_ordered = factors.iter().all(|factor| factor.is(Sequence::List) || factor.is(Sequence::Tuple));
    let rows = rows.into_iter().map(|row| Value::sequence(Sequence::Tuple, row, place)).collect();
    Ok(Value::sequence(if is_ordered { Sequence::List } else { Sequence::Unordered }, rows, place))
}
