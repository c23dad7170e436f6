//! The functions that stand between a value and a manifest. Any other gives an unknown.

use super::output::{print, unknown};
use netvet_base::limits;
use netvet_base::order::Order;
use netvet_base::source::yaml::writer::{self, Style};
use netvet_base::source::{Place, Splice, Type, Value, range_of};

/// `None` is unknown.
pub fn call<'t>(name: &str, arguments: &[Value<'t>], place: &Place) -> Option<Value<'t>> {
    let word = |text: &str| Value::computed(text, place.clone());
    let switch = |is_on: bool| Value::computed_plain(if is_on { "true" } else { "false" }, place.clone());
    Some(match (name, arguments) {
        ("default", [fallback, value]) => if truth(value)? { value } else { fallback }.clone(),
        ("ternary", [yes, no, condition]) => if truth(condition)? { yes } else { no }.clone(),
        ("required", [_, value]) | ("toString" | "int", [value]) => value.clone(),
        ("and", _) => first_that_is(false, arguments)?,
        ("or" | "coalesce", _) => first_that_is(true, arguments)?,
        ("not" | "empty", [value]) => switch(!truth(value)?),
        ("hasKey", [map, key]) => {
            let value = member(map, known(key)?, place);
            switch(map.key(key.str()).is_present() || truth(&value)?)
        }
        ("index" | "get", [from, keys @ ..]) => {
            keys.iter().try_fold(from.clone(), |value, key| Some(member(&value, known(key)?, place)))?
        }
        ("list", items) => Value::list(place.clone(), items.to_vec()),
        ("dict", _) => {
            let entries = arguments.chunks_exact(2).map(|pair| (pair[0].str(), pair[1].clone()));
            Value::map(place.clone(), entries)
        }
        ("quote", [value]) => joined(&[word("\""), value.clone(), word("\"")]),
        ("squote", [value]) => joined(&[word("'"), value.clone(), word("'")]),
        ("print", parts) => joined(parts),
        ("printf", [format, rest @ ..]) => formatted(format, rest)?,
        ("join", [separator, list]) => {
            let parts: Vec<_> = list.each().into_iter().flat_map(|item| [separator.clone(), item]).collect();
            joined(parts.get(1..).unwrap_or(&[]))
        }
        ("toYaml", [value]) => writer::write(value, Style { print: printed, ..Style::BLOCK }, place)?,
        ("indent", [width, text]) => indented(text, width, place)?,
        ("nindent", [width, text]) => joined(&[word("\n"), indented(text, width, place)?]),
        ("trim", [text]) => part_of(text, text.str().trim()),
        ("eq", [value, others @ ..]) => {
            let others: Vec<&str> = others.iter().map(known).collect::<Option<_>>()?;
            switch(others.contains(&known(value)?))
        }
        ("ne", [value, other]) => switch(known(value)? != known(other)?),
        ("contains", [part, text]) => switch(known(text)?.contains(known(part)?)),
        ("trimPrefix", [affix, text]) => part_of(text, known(text)?.strip_prefix(affix.str()).unwrap_or(text.str())),
        ("trimSuffix", [affix, text]) => part_of(text, known(text)?.strip_suffix(affix.str()).unwrap_or(text.str())),
        ("trunc", [length, text]) => {
            part_of(text, known(text)?.get(..text.str().len().min(length.str().parse().ok()?))?)
        }
        ("replace", [old, new, text]) if new.str().len() * text.str().len() < limits::COPIED_BYTES => {
            word(&known(text)?.replace(known(old)?, known(new)?))
        }
        ("lower", [text]) => word(&known(text)?.to_ascii_lowercase()),
        // A chart asks this to wait for a CRD, which is there in the end.
        (".Capabilities.APIVersions.Has", [_]) => switch(true),
        _ => return None,
    })
}

/// Whether a condition holds, if that is known.
pub fn truth(value: &Value<'_>) -> Option<bool> {
    match value.type_of() {
        _ if value.is_unknown() => None,
        Type::Null => Some(false),
        Type::Map if value.entries().is_empty() => (!value.is_partial()).then_some(false),
        Type::Map => Some(true),
        Type::List => Some(!value.items().is_empty()),
        Type::Bool => Some(value.is_on()),
        Type::Number => Some(value.str() != "0"),
        _ => Some(!value.str().is_empty()),
    }
}

/// The value under a key or an index.
pub fn member<'t>(of: &Value<'t>, key: &str, place: &Place) -> Value<'t> {
    if of.type_of() == Type::List {
        return key.parse().ok().and_then(|index: usize| of.items().get(index).cloned()).unwrap_or_default();
    }
    let mut value = of.key(key);
    match (of.why_unknown(), of.partial()) {
        (Some(why), _) => return unknown(why.cause, place.clone()),
        (_, Some(why)) if !value.is_present() => return unknown(why.cause, place.clone()),
        (_, Some(why)) if value.type_of() == Type::Map => value.mark_partial(why),
        _ => {}
    }
    value
}

/// What `range` goes through: indexes and items, or keys in order and their values.
pub fn pairs<'t>(of: &Value<'t>) -> Vec<(Value<'t>, Value<'t>)> {
    let mut entries = of.entries();
    entries.order_by(|a, b| a.0.cmp(&b.0));
    let keyed = entries.into_iter().map(|(key, value)| (Value::computed(&key, value.place()), value));
    let numbered = |(index, item): (usize, Value<'t>)| (Value::computed_plain(&index.to_string(), item.place()), item);
    keyed.chain(of.items().into_iter().enumerate().map(numbered)).collect()
}

fn known<'v>(value: &'v Value<'_>) -> Option<&'v str> {
    (!value.is_unknown()).then(|| value.str())
}

/// The first value of this truth, or else the last.
fn first_that_is<'t>(wanted: bool, values: &[Value<'t>]) -> Option<Value<'t>> {
    for value in values {
        if truth(value)? == wanted {
            return Some(value.clone());
        }
    }
    values.last().cloned()
}

fn part_of<'t>(text: &Value<'t>, part: &str) -> Value<'t> {
    text.slice(range_of(text.str(), part))
}

fn joined<'t>(parts: &[Value<'t>]) -> Value<'t> {
    let mut out = Splice::default();
    for part in parts {
        print(part, &mut out);
    }
    out.into_string()
}

fn formatted<'t>(format: &Value<'t>, arguments: &[Value<'t>]) -> Option<Value<'t>> {
    let mut stretches = known(format)?.split('%');
    let mut parts = vec![part_of(format, stretches.next()?)];
    for (index, stretch) in stretches.enumerate() {
        parts.extend([arguments.get(index)?.clone(), part_of(format, stretch.strip_prefix(['s', 'd', 'v'])?)]);
    }
    Some(joined(&parts))
}

fn indented<'t>(text: &Value<'t>, width: &Value<'t>, place: &Place) -> Option<Value<'t>> {
    let margin = " ".repeat(width.str().parse().ok().filter(|&width| width <= limits::NESTING)?);
    let (text, mut out) = (joined(std::slice::from_ref(text)), Splice::default());
    for line in text.str().split_inclusive('\n') {
        out.push_computed(&margin, place.clone());
        out.push_part(&text, range_of(text.str(), line));
    }
    Some(out.into_string())
}

fn printed<'t>(value: &Value<'t>) -> Value<'t> {
    let mut text = Splice::default();
    print(value, &mut text);
    text.into_string()
}
