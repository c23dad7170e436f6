//! To and from JSON and YAML. A value keeps its place on the way through.

use crate::terraform::scalars::parse_number;
use crate::terraform::value::{Data, Fault, Mapping, Outcome, Sequence, TOO_LARGE, Text, Value};
use crate::terraform::writer::Writer;
use netvet_base::source::yaml::writer::{self, Style};
use netvet_base::source::{self, Cause, Place, Splice, Type};
use netvet_deploy::Repository;

pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Option<Value>> {
    let (style, value) = match (name, arguments) {
        ("jsonencode" | "yamlencode", [value @ Value { data: Data::Unknown(_), .. }]) => return Err(value.mismatch()),
        ("jsonencode", [value]) => (Style { is_go_json: true, ..Style::FLOW }, value),
        ("yamlencode", [value]) => (Style::BLOCK, value),
        _ => return Ok(None),
    };
    let mut string = Writer::new(place);
    let text = writer::write(&encoded(value, &mut string)?, style, place).ok_or(TOO_LARGE)?;
    string.part(&text, 0..text.str().len())?;
    if name == "yamlencode" {
        // It means what Terraform's means, but Terraform folds long lines.
        string.is_exact = false;
        string.punctuation("\n")?;
    }
    string.finish().map(Some)
}

/// The value as YAML has it. `string` learns whether its text will be exactly Terraform's.
fn encoded(value: &Value, string: &mut Writer) -> Outcome<source::Value<'static>> {
    Ok(match &value.data {
        Data::Null => source::Value::computed_plain("null", value.origin.clone()),
        Data::Bool(_) | Data::Number(_) => {
            string.is_exact &= !value.is_loose;
            spliced(&string.text_of(value)?).into_plain()
        }
        Data::Sequence(kind, _) => {
            string.is_exact &= *kind != Sequence::Unordered;
            let items: Outcome<Vec<_>> = value.members()?.iter().map(|item| encoded(item, string)).collect();
            source::Value::list(value.origin.clone(), items?)
        }
        Data::Mapping(..) => {
            let mut entries = Vec::new();
            for (key, item) in value.entries()? {
                entries.push((source::Key::Spliced(spliced(&string.text_of(&key)?).into()), encoded(&item, string)?));
            }
            source::Value::map(value.origin.clone(), entries)
        }
        _ => string.text_of(value)?,
    })
}

fn spliced(text: &Text) -> Splice<'static> {
    let mut splice = Splice::default();
    splice.push(text);
    splice
}

pub fn decode(repository: &Repository<'_>, value: &Value, is_json: bool) -> Outcome {
    let text = Writer::new(&value.origin).text_of(value)?;
    if is_json && serde_json::from_str::<serde::de::IgnoredAny>(text.str()).is_err() {
        return Err(if value.is_known() { Fault::Invalid } else { Fault::NOT_MODELLED });
    }
    let parsed = repository.documents_in(&text).or(Err(Fault::NOT_MODELLED))?;
    match &parsed.documents[..] {
        [only] if parsed.errors.is_empty() && only.value.is_set() => Ok(decoded(&only.value)),
        _ => Err(Fault::NOT_MODELLED),
    }
}

/// Where YAML's versions would give a scalar different types, it is unknown.
pub fn decoded(value: &source::Value<'_>) -> Value {
    let (place, text) = (value.place(), value.str());
    if let Some(unknown) = value.why_unknown().or_else(|| value.partial()) {
        return Value::unknown(unknown.cause, &place);
    }
    let data = match value.type_of() {
        Type::List => return Value::sequence(Sequence::Tuple, value.items().iter().map(decoded).collect(), &place),
        Type::Map => {
            let entry = |(key, item): (source::Key<'_>, source::Value<'_>)| {
                (Value::string(&key, &item.place()), decoded(&item))
            };
            return Value::mapping(Mapping::Object, value.entries().into_iter().map(entry).collect(), &place);
        }
        Type::String if place.editable && place.span.len() == text.len() => return Value::verbatim(text, &place),
        Type::String => return Value::string(text, &place),
        Type::Null => Data::Null,
        Type::Bool => text.parse().map_or(Data::Unknown(Cause::NotModelled), Data::Bool),
        Type::Number => parse_number(text)
            .ok()
            .filter(|number| number.to_string() == text)
            .map_or(Data::Unknown(Cause::NotModelled), Data::Number),
    };
    Value::new(data, &place)
}
