//! `PersistentVolume`: its zone and region labels, and its node affinity.

use super::node_selector;
use crate::formats::prelude::*;
use crate::node::cloud::{REGION, ZONE};
use crate::node::volume::zones;
use netvet_base::selector::{Operator, Requirement};

pub const FORMAT: Format = Format { recognises: |doc| doc.is("", "PersistentVolume"), read };

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let affinity = doc.get("spec.nodeAffinity.required");
    let terms: Option<Vec<Vec<Requirement>>> =
        affinity.get("nodeSelectorTerms").items().into_iter().map(node_selector::of_term).collect();
    let Some(mut terms) = terms else { return };
    let mut from_labels = Vec::new();
    for keys in [ZONE, REGION] {
        let field = keys.iter().map(|key| doc.get("metadata.labels").key(key)).find(|label| !label.is_blank());
        let Some(label) = field.and_then(Field::text).filter(|label| !label.is_unknown()) else { continue };
        let values = match if keys == ZONE { zones(&label) } else { Ok(vec![label.as_str()]) } {
            Ok(values) => values,
            Err(refusal) => {
                cx.refuse(Validator::DROPPED, &INVALID_VALUE, &label.place(), refusal.0);
                return;
            }
        };
        let admits = |term: &Vec<Requirement>| {
            values.iter().any(|value| {
                term.iter().filter(|requirement| keys.contains(&requirement.key.as_str())).all(|requirement| {
                    requirement.operator == Operator::DoesNotExist || requirement.accepts(Some(value))
                })
            })
        };
        if !terms.is_empty() && !terms.iter().any(admits) {
            let message = format!("the node affinity admits no node in {label}, where the label puts this volume");
            cx.report(&VOLUME_ZONE_MISMATCH, &affinity.place(), message).related(&label.place(), "the label");
            return;
        }
        let values: Vec<_> = values.into_iter().map(String::from).collect();
        from_labels.push((Requirement { key: keys[0].into(), operator: Operator::In, values }, label.place()));
    }
    let place = match from_labels.first() {
        Some((_, place)) if terms.is_empty() => place.clone(),
        _ => affinity.place(),
    };
    if terms.is_empty() && !from_labels.is_empty() {
        terms.push(from_labels.into_iter().map(|(requirement, _)| requirement).collect());
    }
    if !terms.is_empty() {
        cx.statement.part = Part::Resident;
        cx.plan.state(Fact::Volume(Volume { terms, place }));
    }
}
