//! Talos' own patching. Mappings merge, most lists grow, and a document merges with the one of its kind and name.

use crate::kustomize::json_patch;
use netvet_base::order::Order;
use netvet_base::source::{Type, Value};

/// The lists that a patch replaces.
const REPLACED: &[&str] = &["podSubnets", "serviceSubnets", "ingress"];

/// Applies one document of a patch to a machine's documents.
pub fn apply<'t>(documents: &mut Vec<Value<'t>>, patch: &Value<'t>) {
    let is_target = |document: &Value<'t>| ["kind", "name"].iter().all(|key| document.str_at(key) == patch.str_at(key));
    let position = documents.iter().position(is_target).unwrap_or_else(|| {
        documents.push(Value::map::<&str>(patch.place(), []));
        documents.len() - 1
    });
    if is_deletion(patch) {
        documents.remove(position);
    } else if patch.type_of() == Type::List {
        documents[position] = json_patch::apply(&documents[position], patch);
    } else {
        merge(&mut documents[position], "", patch);
    }
}

/// What one patch alone says. It stays as it is written unless it holds operations.
pub fn alone<'t>(patch: &[Value<'t>], has_deletions: bool) -> Vec<Value<'t>> {
    if !has_deletions && patch.iter().all(|document| document.type_of() == Type::Map) {
        return patch.to_vec();
    }
    let mut documents = Vec::new();
    for document in patch.iter().filter(|document| !extends_ranges(document)) {
        apply(&mut documents, document);
    }
    documents
}

/// Whether a JSON patch changes part of a list of ranges, the rest of which is its base's.
pub fn extends_ranges(patch: &Value<'_>) -> bool {
    let is_within = |path: &str| path.starts_with("/cluster/network/") && path.contains("Subnets/");
    patch.items().iter().any(|operation| is_within(operation.str_at("path")))
}

fn is_deletion(value: &Value<'_>) -> bool {
    value.str_at("$patch") == "delete"
}

/// `key` is the one that both values stand under.
fn merge<'t>(base: &mut Value<'t>, key: &str, patch: &Value<'t>) {
    match patch.type_of() {
        Type::Null => {}
        Type::Map => {
            if base.type_of() != Type::Map {
                *base = Value::map::<&str>(patch.place(), []);
            }
            for (key, value) in patch.entries() {
                if is_deletion(&value) {
                    base.remove(&[&key]);
                } else {
                    merge(base.slot(key.clone()), &key, &value);
                }
            }
        }
        Type::List if !REPLACED.contains(&key) => {
            if base.type_of() != Type::List {
                *base = Value::list(patch.place(), []);
            }
            for item in patch.items() {
                merge_item(base.items_mut(), key, &item);
            }
        }
        _ => *base = patch.clone(),
    }
}

fn merge_item<'t>(items: &mut Vec<Value<'t>>, key: &str, item: &Value<'t>) {
    let wanted = identity(key, item);
    let position = wanted.as_ref().and_then(|_| items.iter().position(|item| identity(key, item) == wanted));
    match position {
        Some(position) if is_deletion(item) => drop(items.remove(position)),
        Some(position) => merge(&mut items[position], "", item),
        None if is_deletion(item) => {}
        None => items.push(item.clone()),
    }
}

/// What an interface or a VLAN is known by, as keys and values.
fn identity(list: &str, item: &Value<'_>) -> Option<Vec<(String, String)>> {
    let by = |key: &str| item.key(key).is_set().then(|| vec![(key.into(), item.str_at(key).into())]);
    match list {
        "vlans" => by("vlanId"),
        "interfaces" => by("interface").or_else(|| {
            let selector = item.key("deviceSelector").entries();
            let mut pairs: Vec<_> = selector.iter().map(|(key, value)| (key.to_string(), value.str().into())).collect();
            pairs.order();
            (!pairs.is_empty()).then_some(pairs)
        }),
        _ => None,
    }
}
