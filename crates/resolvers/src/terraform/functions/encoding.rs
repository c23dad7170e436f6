//! To and from JSON and YAML. A value keeps its place on the way through.

use crate::terraform::scalars::parse_number;
use crate::terraform::value::{Data, Fault, Mapping, Outcome, Sequence, Value};
use crate::terraform::writer::Writer;
use netvet_base::source::{self, Cause, Place, Type};
use netvet_deploy::Repository;

pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Option<Value>> {
    let mut writer = Writer::new(place);
    match (name, arguments) {
        ("jsonencode" | "yamlencode", [value @ Value { data: Data::Unknown(_), .. }]) => return Err(value.mismatch()),
        ("jsonencode", [value]) => json(value, &mut writer)?,
        ("yamlencode", [value]) => {
            // It means what Terraform's means, but Terraform folds long lines.
            writer.is_exact = false;
            yaml(value, "", &mut writer)?;
        }
        _ => return Ok(None),
    }
    writer.finish().map(Some)
}

fn json(value: &Value, writer: &mut Writer) -> Outcome<()> {
    match &value.data {
        Data::Null => writer.punctuation("null"),
        Data::Bool(_) | Data::Number(_) => {
            writer.is_exact &= !value.is_loose;
            writer.value(value)
        }
        Data::Sequence(kind, _) => {
            writer.is_exact &= *kind != Sequence::Unordered;
            writer.computed("[", &value.origin)?;
            for (position, item) in value.members()?.iter().enumerate() {
                writer.punctuation(if position > 0 { "," } else { "" })?;
                json(item, writer)?;
            }
            writer.punctuation("]")
        }
        Data::Mapping(..) => {
            writer.computed("{", &value.origin)?;
            for (position, (key, item)) in value.entries()?.iter().enumerate() {
                writer.punctuation(if position > 0 { "," } else { "" })?;
                quoted(key, writer)?;
                writer.punctuation(":")?;
                json(item, writer)?;
            }
            writer.punctuation("}")
        }
        _ => quoted(value, writer),
    }
}

/// With Go's escapes.
fn quoted(value: &Value, writer: &mut Writer) -> Outcome<()> {
    let (text, mut copied) = (writer.text_of(value)?, 0);
    writer.punctuation("\"")?;
    for (at, special) in text.str().match_indices(|c| c < ' ' || "\"\\<>&\u{2028}\u{2029}".contains(c)) {
        writer.part(&text, copied..at)?;
        writer.punctuation(&match special {
            "\"" | "\\" => format!("\\{special}"),
            "\n" => "\\n".into(),
            "\r" => "\\r".into(),
            "\t" => "\\t".into(),
            _ => format!("\\u{:04x}", special.chars().next().map_or(0, u32::from)),
        })?;
        copied = at + special.len();
    }
    writer.part(&text, copied..text.str().len())?;
    writer.punctuation("\"")
}

/// Mappings as blocks, so that the result can be indented into other YAML; all else as JSON.
fn yaml(value: &Value, margin: &str, writer: &mut Writer) -> Outcome<()> {
    let entries = value.entries().unwrap_or_default();
    if entries.is_empty() {
        json(value, writer)?;
        return writer.punctuation("\n");
    }
    for (key, item) in entries {
        writer.punctuation(margin)?;
        quoted(&key, writer)?;
        let is_block = matches!(&item.data, Data::Mapping(_, entries) if !entries.parts.is_empty());
        writer.punctuation(if is_block { ":\n" } else { ": " })?;
        yaml(&item, &format!("{margin}  "), writer)?;
    }
    Ok(())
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
