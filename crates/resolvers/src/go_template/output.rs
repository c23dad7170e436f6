//! What a template puts out.

use netvet_base::source::{Cause, Place, Splice, Type, Value};

/// How an unknown piece is shown. The YAML reader steps over it, as over any template.
pub const GAP: &str = "{{ … }}";

pub fn unknown<'t>(cause: Cause, place: Place) -> Value<'t> {
    let mut splice = Splice::default();
    splice.push_unknown(GAP, cause.at(place));
    splice.into_string()
}

/// Why what is worked out from these values is unknown: one of them is, or else netvet does not follow the work.
pub fn cause_among(values: &[Value<'_>]) -> Cause {
    values.iter().find_map(Value::why_unknown).map_or(Cause::NotModelled, |unknown| unknown.cause)
}

pub fn print<'t>(value: &Value<'t>, out: &mut Splice<'t>) {
    match (value.type_of(), value.why_unknown()) {
        (Type::Null, _) => {}
        (Type::Map | Type::List, _) => out.push_unknown(GAP, Cause::NotModelled.at(value.place())),
        // The text of a secret or a tagged value would be read as if it were the value.
        (_, Some(why)) if !value.str().contains(['{', '\n']) => out.push_unknown(GAP, why.cause.at(value.place())),
        _ => out.push(value),
    }
}
