//! What a template puts out.

use netvet_base::source::{Cause, Place, Splice, Type, Value};

/// How an unknown piece is shown. The YAML reader steps over it, as over any template.
pub const GAP: &str = "{{ … }}";

pub fn unknown<'t>(cause: Cause, place: Place) -> Value<'t> {
    let mut splice = Splice::default();
    splice.push_unknown(GAP, cause.at(place));
    splice.into_string()
}

/// A mapping of which no entry is known. Unlike an unknown, it is no other name for a mapping that exists.
pub fn unknown_map<'t>(cause: Cause, place: Place) -> Value<'t> {
    let mut map = Value::map::<&str>(place.clone(), []);
    map.mark_partial(cause.at(place));
    map
}

/// Why what is worked out from these values is unknown: one of them is, or else netvet does not follow the work.
pub fn cause_among(values: &[Value<'_>]) -> Cause {
    let why = |value: &Value<'_>| value.why_unknown().or_else(|| value.partial());
    values.iter().find_map(why).map_or(Cause::NotModelled, |unknown| unknown.cause)
}

pub fn print<'t>(value: &Value<'t>, out: &mut Splice<'t>) {
    match (value.type_of(), value.why_unknown()) {
        (Type::Null, _) => {}
        // The text of a secret or a tagged value would be read as if it were the value.
        (_, Some(why)) if !value.str().contains(['{', '\n']) => out.push_unknown(GAP, why.cause.at(value.place())),
        (Type::String, _) => out.push(value),
        (Type::Bool, _) => out.push_computed(if value.is_on() { "true" } else { "false" }, value.place()),
        (Type::Number, _) if prints_as_written(value.str()) => out.push(value),
        _ => out.push_unknown(GAP, cause_among(std::slice::from_ref(value)).at(value.place())),
    }
}

pub fn printed<'t>(value: &Value<'t>) -> Value<'t> {
    let mut text = Splice::default();
    print(value, &mut text);
    text.into_string()
}

/// Go prints a number in its shortest form, and from a million on with an exponent if it takes it for a float.
fn prints_as_written(number: &str) -> bool {
    number.parse::<f64>().is_ok_and(|parsed| parsed.abs() < 1e6 && parsed.to_string() == number)
}
