//! The functions that make or test text.

use super::output::{GAP, print, printed};
use netvet_base::limits;
use netvet_base::source::yaml::writer::{self, Style};
use netvet_base::source::{Place, Splice, Type, Unknown, Value, range_of};
use netvet_base::text::part;

/// `None` is unknown.
pub fn call<'t>(name: &str, arguments: &[Value<'t>], place: &Place) -> Option<Value<'t>> {
    let word = |text: &str| Value::computed(text, place.clone());
    Some(match (name, arguments) {
        ("quote" | "squote", [value]) if !value.is_set() => word(""),
        ("quote", [value]) => writer::write(&printed(value), Style::FLOW, place)?,
        ("squote", [value]) => joined(&[word("'"), value.clone(), word("'")]),
        ("toString", [value]) if value.is_set() => printed(value),
        ("print", parts) if parts.iter().all(|part| part.type_of() == Type::String) => joined(parts),
        ("printf", [format, rest @ ..]) => formatted(format, rest)?,
        ("join", [separator, list]) if !list.is_partial() => {
            let items = list.each().into_iter().filter(Value::is_set);
            let parts: Vec<_> = items.flat_map(|item| [separator.clone(), item]).collect();
            joined(parts.get(1..).unwrap_or(&[]))
        }
        ("splitList", [separator, text]) if !separator.str().is_empty() => {
            Value::list(place.clone(), known(text)?.split(known(separator)?).map(|piece| part(text, piece)))
        }
        ("indent", [width, text]) => indented(text, width, place)?,
        ("nindent", [width, text]) => joined(&[word("\n"), indented(text, width, place)?]),
        ("trim", [text]) if text.type_of() == Type::String => part(text, text.str().trim()),
        ("contains", [piece, text]) => switch(known(text)?.contains(known(piece)?), place),
        ("hasPrefix", [affix, text]) => switch(known(text)?.starts_with(known(affix)?), place),
        ("hasSuffix", [affix, text]) => switch(known(text)?.ends_with(known(affix)?), place),
        ("trimPrefix", [affix, text]) => part(text, known(text)?.strip_prefix(known(affix)?).unwrap_or(text.str())),
        ("trimSuffix", [affix, text]) => part(text, known(text)?.strip_suffix(known(affix)?).unwrap_or(text.str())),
        ("trunc", [length, text]) => part(text, known(text)?.get(..text.str().len().min(length.str().parse().ok()?))?),
        ("replace", [old, new, text]) if new.str().len() * text.str().len() < limits::COPIED_BYTES => {
            word(&known(text)?.replace(known(old)?, known(new)?))
        }
        // Beyond ASCII, Go and Rust differ on some letters.
        ("lower", [text]) if text.str().is_ascii() => word(&known(text)?.to_ascii_lowercase()),
        ("upper", [text]) if text.str().is_ascii() => word(&known(text)?.to_ascii_uppercase()),
        _ => return None,
    })
}

pub fn switch<'t>(is_on: bool, place: &Place) -> Value<'t> {
    Value::computed_plain(if is_on { "true" } else { "false" }, place.clone())
}

/// The text of a string that is known.
pub fn known<'v>(value: &'v Value<'_>) -> Option<&'v str> {
    (value.type_of() == Type::String && !value.is_unknown()).then(|| value.str())
}

/// `toYaml`. A line of its own stands for what a partial collection may hold besides.
pub fn to_yaml<'t>(value: &Value<'t>, place: &Place) -> Option<Value<'t>> {
    let is_bare = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphanumeric())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./-".contains(&byte))
            && Value::computed_plain(text, place.clone()).type_of() == Type::String
    };
    if known(value).is_some_and(is_bare) || value.is_unknown() {
        return Some(printed(value));
    }
    let text = writer::write(value, Style { print: printed, ..Style::BLOCK }, place)?;
    let Some(why) = partial_within(value) else { return Some(text) };
    let mut out = Splice::default();
    if !value.entries().is_empty() || !value.items().is_empty() {
        out.push(&text);
        out.push_computed("\n", place.clone());
    }
    out.push_unknown(GAP, why);
    Some(out.into_string())
}

pub fn to_json<'t>(value: &Value<'t>, place: &Place) -> Option<Value<'t>> {
    if partial_within(value).is_some() {
        return None;
    }
    writer::write(value, Style { print: printed, is_go_json: true, ..Style::FLOW }, place)
}

fn partial_within(value: &Value<'_>) -> Option<Unknown> {
    if !matches!(value.type_of(), Type::Map | Type::List) {
        return None;
    }
    let mut parts = value.entries().into_iter().map(|(_, inner)| inner).chain(value.items());
    value.partial().or_else(|| parts.find_map(|inner| partial_within(&inner)))
}

fn joined<'t>(parts: &[Value<'t>]) -> Value<'t> {
    let mut out = Splice::default();
    for part in parts {
        print(part, &mut out);
    }
    out.into_string()
}

/// `%s`, `%v` and `%d`. Go puts a complaint in the text where an argument is of another type.
fn formatted<'t>(format: &Value<'t>, arguments: &[Value<'t>]) -> Option<Value<'t>> {
    let mut stretches = known(format)?.split('%');
    let mut parts = vec![part(format, stretches.next()?)];
    let stretches: Vec<&str> = stretches.collect();
    if stretches.len() != arguments.len() {
        return None;
    }
    for (stretch, argument) in stretches.into_iter().zip(arguments) {
        let fits = match stretch.chars().next()? {
            _ if argument.is_unknown() => stretch.starts_with(['s', 'v', 'd']),
            's' => argument.type_of() == Type::String,
            'v' => argument.is_set(),
            // Helm takes a number that is written in a file for a float.
            'd' => argument.type_of() == Type::Number && !argument.place().editable && !argument.str().contains('.'),
            _ => false,
        };
        if !fits {
            return None;
        }
        parts.extend([argument.clone(), part(format, &stretch[1..])]);
    }
    Some(joined(&parts))
}

fn indented<'t>(text: &Value<'t>, width: &Value<'t>, place: &Place) -> Option<Value<'t>> {
    let margin = " ".repeat(width.str().parse().ok().filter(|&width| width <= limits::NESTING)?);
    let (text, mut out) = (printed(text), Splice::default());
    for line in text.str().split_inclusive('\n') {
        out.push_computed(&margin, place.clone());
        out.push_part(&text, range_of(text.str(), line));
    }
    Some(out.into_string())
}
