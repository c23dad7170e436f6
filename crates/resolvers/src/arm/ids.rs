//! A resource's address, which is the end of its id: `virtualnetworks/hub/subnets/nodes`. So a symbol, `existing`,
//! `resourceId` and an id with more written after it all meet in one.

use super::syntax::Value;
use crate::cloud_values::{Outcome, UNTRACED, id_of, reference_of};
use netvet_base::source::{Cause, Place, Type};

/// A name as part of an address. One that is unknown is still the same wherever it is written the same.
pub fn segment(name: &Value) -> Outcome<String> {
    if name.type_of() != Type::String || name.str().contains(UNTRACED) {
        return Err(name.why_unknown().map_or(Cause::NotModelled, |unknown| unknown.cause));
    }
    let mut pieces = name.str().split("${");
    let mut segment = pieces.next().unwrap_or("").to_string();
    for piece in pieces {
        let (reference, after) = piece.split_once('}').unwrap_or((piece, ""));
        segment += &format!("~{:06x}{after}", digest(reference));
    }
    // Formats take a dot for a step.
    Ok(segment.to_ascii_lowercase().replace('.', ":"))
}

/// Reports show addresses and baselines store them, so it is short, and the same in every release: FNV-1a.
fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)) >> 8
}

/// `group` is empty for the deployment's own resource group, and else ends in a slash.
pub fn address(group: &str, type_name: &str, names: &str) -> Outcome<String> {
    let (types, names): (Vec<_>, Vec<_>) = (type_name.split('/').skip(1).collect(), names.split('/').collect());
    if types.len() != names.len() {
        return Err(Cause::NotModelled);
    }
    let steps: Vec<String> = types.iter().zip(names).map(|(kind, name)| format!("{kind}/{name}")).collect();
    Ok(format!("{group}{}", steps.join("/")))
}

/// The address of the resource whose id this is.
pub fn address_of(id: &Value) -> Option<String> {
    reference_of(id).filter(|id| id.attribute() == "id" && id.steps.len() == 1).map(|id| id.address.to_string())
}

pub fn resource_id(group: &str, arguments: &[Value], place: &Place) -> Outcome<Value> {
    let is_type = |argument: &Value| !argument.is_unknown() && argument.str().contains('/');
    let position = arguments.iter().position(is_type).ok_or(Cause::NotModelled)?;
    let segments = |values: &[Value]| values.iter().map(segment).collect::<Outcome<Vec<_>>>();
    let group = if position == 0 { group.into() } else { group_of(&arguments[..position])? };
    let type_name = arguments[position].str().trim_end_matches('/');
    Ok(id_of(
        &address(&group, &type_name.to_ascii_lowercase(), &segments(&arguments[position + 1..])?.join("/"))?,
        place,
    ))
}

/// The group that a subscription, if there is one, and a name say.
pub fn group_of(names: &[Value]) -> Outcome<String> {
    names.iter().map(|name| Ok(segment(name)? + "/")).collect()
}

/// `'${network.id}/subnets/nodes'` is the subnet's id.
pub fn extended(text: Value, place: &Place) -> Value {
    let cause = text.why_unknown().map(|unknown| unknown.cause);
    let id = cause.as_ref().and_then(Cause::reference).filter(|id| id.attribute() == "id");
    let subnet = id.and_then(|id| {
        let rest = text.str().strip_prefix(&id.spelling()).filter(|rest| rest.starts_with("/subnets/"))?;
        let rest = segment(&Value::computed(rest, place.clone())).ok()?;
        Some(id_of(&format!("{}{rest}", id.address), place))
    });
    subnet.unwrap_or(text)
}
