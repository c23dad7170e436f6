//! What ARM's, CloudFormation's and Crossplane's resolvers do alike with values.

use netvet_base::budget::Budget;
use netvet_base::finding::{Findings, Severity};
use netvet_base::limits;
use netvet_base::net::Cidr;
use netvet_base::source::{Cause, Place, Reference, Splice, Type, Value};
use netvet_deploy::rules::UNCHECKED_VALUE;

/// A value, or why there is none.
pub type Outcome<T> = Result<T, Cause>;

/// What stands for an unknown that nothing else is known to equal.
pub const UNTRACED: &str = "${…}";

pub fn unknown<'t>(cause: Cause, place: &Place) -> Value<'t> {
    let shown = cause.reference().map_or(UNTRACED.into(), |reference| reference.spelling());
    Value::opaque(cause, &shown, place.clone())
}

/// What is worked out from a reference is no longer that reference.
pub fn derived<'t>(cause: Cause, place: &Place) -> Value<'t> {
    Value::opaque(cause, UNTRACED, place.clone())
}

pub fn id_of<'t>(address: &str, place: &Place) -> Value<'t> {
    unknown(Reference::to(address).then_key("id").into(), place)
}

/// The reference that all of the value is.
pub fn reference_of(value: &Value<'_>) -> Option<Reference> {
    let cause = value.why_unknown()?.cause;
    cause.reference().filter(|reference| reference.spelling() == value.str()).map(|reference| (**reference).clone())
}

/// The value, if it is known and of this type.
pub fn typed<'v, 't>(value: &'v Value<'t>, wanted: Type) -> Outcome<&'v Value<'t>> {
    if known(value)?.type_of() == wanted { Ok(value) } else { Err(Cause::NotModelled) }
}

pub fn known<'v, 't>(value: &'v Value<'t>) -> Outcome<&'v Value<'t>> {
    value.why_unknown().map_or(Ok(value), |unknown| Err(unknown.cause))
}

pub fn items<'t>(list: &Value<'t>) -> Outcome<Vec<Value<'t>>> {
    Ok(typed(list, Type::List)?.items())
}

/// A number, or a string that spells one.
pub fn integer(value: &Value<'_>) -> Outcome<i64> {
    known(value)?.str().parse().or(Err(Cause::NotModelled))
}

pub fn plain<'t>(text: impl ToString, place: &Place) -> Value<'t> {
    Value::computed_plain(&text.to_string(), place.clone())
}

pub fn joined<'t>(parts: &[Value<'t>], separator: &str, place: &Place) -> Outcome<Value<'t>> {
    let mut splice = Splice::default();
    for (position, part) in parts.iter().enumerate() {
        if position > 0 && !separator.is_empty() {
            splice.push_computed(separator, place.clone());
        }
        match part.type_of() {
            Type::List | Type::Map | Type::Null => return Err(Cause::NotModelled),
            _ if splice.as_str().len() > limits::CLOUD_TEMPLATE_STRING_BYTES => return Err(Cause::Limit),
            _ if part.str().is_empty() => {}
            _ => splice.push(part),
        }
    }
    Ok(if splice.as_str().is_empty() { Value::computed("", place.clone()) } else { splice.into_string() })
}

pub fn split<'t>(text: &Value<'t>, separator: &str, place: &Place) -> Outcome<Value<'t>> {
    let whole = typed(text, Type::String)?.str();
    if separator.is_empty() || whole.len() > limits::CLOUD_TEMPLATE_STRING_BYTES {
        return Err(Cause::NotModelled);
    }
    let parts = whole.split(separator).map(|part| text.slice(netvet_base::source::range_of(whole, part)));
    Ok(Value::list(place.clone(), parts))
}

/// A range in its one plain spelling. What the clouds make of others is not modelled.
pub fn range(value: &Value<'_>) -> Outcome<Cidr> {
    let parse = |text: &str| {
        let (address, length) = text.split_once('/')?;
        Cidr::new(address.parse().ok()?, length.parse().ok()?).filter(|range| range.to_string() == text)
    };
    parse(known(value)?.str()).ok_or(Cause::NotModelled)
}

/// A range or an address that the call at `place` cuts from `whole`. It points at the range, and names the call.
pub fn cut_from<'t>(whole: &Value<'t>, part: impl ToString, place: &Place) -> Value<'t> {
    Value::computed(&part.to_string(), whole.place().depends_on(place))
}

/// Pays for a walk of the value, and says whether it is within the limits. Parts are shared, so a value can be far
/// larger than the work of making it.
pub fn is_affordable(value: &Value<'_>, depth: usize, budget: &mut Budget) -> bool {
    let mut parts = value.items().into_iter().chain(value.entries().into_iter().map(|(_, part)| part));
    depth <= limits::CLOUD_TEMPLATE_NESTING
        && budget.spend(1 + value.str().len() / limits::CLOUD_TEMPLATE_BYTES_A_STEP)
        && parts.all(|part| is_affordable(&part, depth + 1, budget))
}

pub fn report_limit(findings: &mut Findings, place: &Place, limit: &str) {
    let message = format!("{limit}, so it was not checked");
    findings.add(&UNCHECKED_VALUE, place, message).severity(Severity::Warning).help("This is one of netvet's limits.");
}
