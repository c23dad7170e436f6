//! Node affinity from a PersistentVolume's zone and region labels.

use super::Refusal;
use super::cloud::{REGION, ZONE};
use super::object::{list, set, text};
use netvet_base::order::Order;
use serde_json::{Value, json};

/// The zones of a label such as `a__b`, sorted and without repeats.
pub fn zones(label: &str) -> Result<Vec<&str>, Refusal> {
    let mut zones: Vec<&str> = label.split("__").map(str::trim).collect();
    if zones.contains(&"") {
        return Err(Refusal(format!("the zone label `{label}` has an empty part")));
    }
    zones.order();
    zones.dedup();
    Ok(zones)
}

pub fn add_affinity(volume: &mut Value) -> Result<(), Refusal> {
    const TERMS: &[&str] = &["spec", "nodeAffinity", "required", "nodeSelectorTerms"];
    const EXPRESSIONS: &[&str] = &["matchExpressions"];
    let label = |key: &str| volume["metadata"]["labels"][key].as_str();
    // The stable pair if both are there, otherwise the beta pair.
    let pair = (0..2).find_map(|age| Some((age, label(ZONE[age])?, label(REGION[age])?)));
    let Some((age, zone, region)) = pair else { return Ok(()) };
    let new = [(ZONE[age], zones(zone)?), (REGION[age], vec![region])]
        .map(|(key, values)| json!({ "key": key, "operator": "In", "values": values }));

    let mut terms = list(volume, TERMS).to_vec();
    let mut existing = terms.iter().flat_map(|term| list(term, EXPRESSIONS));
    if existing.any(|expression| [ZONE[age], REGION[age]].contains(&text(&expression["key"]))) {
        return Ok(());
    }
    terms.resize(terms.len().max(1), Value::Null);
    for term in &mut terms {
        let expressions = [list(term, EXPRESSIONS), &new].concat();
        set(term, EXPRESSIONS, expressions);
    }
    set(volume, TERMS, terms);
    Ok(())
}
