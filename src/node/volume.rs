//! Node affinity from a PersistentVolume's zone and region labels.

use super::Refusal;
use super::cloud::{REGION, ZONE};
use crate::compact::{self, CollectVec};
use crate::json::{Encode, Json};

/// The zones of a label such as `a__b`, sorted and without repeats.
pub fn zones(label: &str) -> Result<Vec<&str>, Refusal> {
    let parts: Vec<&str> = label.split("__").map(str::trim).collect_vec();
    if parts.contains(&"") {
        return Err(Refusal(format!("the zone label `{label}` has an empty part")));
    }
    let mut zones: Vec<&str> = compact::sorted(&parts, Ord::cmp).into_iter().copied().collect_vec();
    zones.dedup();
    Ok(zones)
}

pub fn add_affinity(volume: &mut Json) -> Result<(), Refusal> {
    const TERMS: &[&str] = &["spec", "nodeAffinity", "required", "nodeSelectorTerms"];
    const EXPRESSIONS: &[&str] = &["matchExpressions"];
    let label = |key| volume.at(&["metadata", "labels", key]).as_str();
    // The stable pair if both are there, otherwise the beta pair.
    let pair = (0..2).find_map(|age| Some((age, label(ZONE[age])?, label(REGION[age])?)));
    let Some((age, zone, region)) = pair else { return Ok(()) };
    let new = [(ZONE[age], zones(zone)?), (REGION[age], vec![region])].map(|(key, values)| {
        let mut expression = Json::of_strings(&[("key", key), ("operator", "In")]);
        expression.set(&["values"], values.encode());
        expression
    });

    let mut terms = volume.list(TERMS).to_vec();
    let mut existing = terms.iter().flat_map(|term| term.list(EXPRESSIONS));
    if existing.any(|expression| [ZONE[age], REGION[age]].contains(&expression.text(&["key"]))) {
        return Ok(());
    }
    terms.resize(terms.len().max(1), Json::Null);
    for term in &mut terms {
        let expressions = [term.list(EXPRESSIONS), &new].concat();
        term.set(EXPRESSIONS, Json::Array(expressions));
    }
    volume.set(TERMS, Json::Array(terms));
    Ok(())
}
