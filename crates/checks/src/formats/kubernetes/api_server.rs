//! What the API server asks of several kinds.

use crate::formats::prelude::*;
use netvet_base::finding::Minor;
use netvet_base::net::space;
use std::collections::HashSet;

pub const SERVER: Validator = Validator::API_SERVER;

/// Refuses the object in releases that do not serve its API version.
pub fn served(doc: &Doc<'_>, versions: std::ops::Range<Minor>, cx: &mut Reader<'_>) {
    for (others, when, edge) in
        [(0..versions.start, "before", versions.start), (versions.end..Minor::MAX, "after", versions.end - 1)]
    {
        if !others.is_empty() {
            let message = format!("{}/{} has no {} {when} Kubernetes 1.{edge}", doc.group, doc.version, doc.kind);
            cx.reject(SERVER, &API_VERSION, doc.get("apiVersion"), &message).versions(others);
        }
    }
}

/// Refuses an address that no other machine could reach.
pub fn require_reachable(address: &Located, cx: &mut Reader<'_>) {
    if let Some(kind) = space::unusable_for_endpoint(address.value) {
        cx.refuse(
            SERVER,
            &UNUSABLE_ADDRESS,
            &address.place,
            format!("{} is {kind}, so no other machine can reach it", address.value),
        );
    }
}

/// The entries of a list that a single field repeats the first of. The single field stands in for an absent list.
pub fn list_or_single<'t>(list: Field<'t>, single: Field<'t>) -> Vec<Field<'t>> {
    match list.items() {
        items if items.is_empty() && !single.is_blank() => vec![single],
        items => items,
    }
}

/// Positions of entries that equal an earlier one.
pub fn repeats(keys: &[(&str, &str)]) -> Vec<usize> {
    let mut seen = HashSet::new();
    (0..keys.len()).filter(|&position| !seen.insert(keys[position])).collect()
}
