//! Lists the cluster's objects through the host's `kubernetes` calls.

use crate::mask::masked_items;
use netvet_engine::{Error, Lookup, Objects};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
struct ListRequest {
    api_version: &'static str,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    field_selector: Option<String>,
    /// A host that does not know of them sends whole objects.
    field_masks: &'static [&'static str],
}

#[derive(Deserialize)]
struct List {
    items: Objects,
}

pub fn list(lookup: &Lookup) -> Result<Objects, Error> {
    let Lookup { kind, only, fields, .. } = *lookup;
    // One object is listed too: the host then keeps it current, and its absence is no error.
    let operation = if only.is_some() { "list_resources_by_namespace" } else { "list_resources_all" };
    for &api_version in lookup.api_versions {
        let failure = |cause: String| Error::bad_arguments(format!("listing {api_version} {kind} failed: {cause}"));
        let request = ListRequest {
            api_version,
            kind,
            namespace: only.map(|only| only.namespace),
            field_selector: only.map(|only| format!("metadata.name={}", only.name)),
            field_masks: fields,
        };
        let request = serde_json::to_vec(&request).map_err(|error| failure(error.to_string()))?;
        match wapc_guest::host_call("kubewarden", "kubernetes", operation, &request) {
            Ok(reply) => return items(&reply, lookup).map_err(|error| failure(error.to_string())),
            Err(error) if says_unserved(&error.to_string(), api_version, kind) => {}
            Err(error) => return Err(failure(error.to_string())),
        }
    }
    Ok(Objects::default())
}

fn items(reply: &[u8], lookup: &Lookup) -> serde_json::Result<Objects> {
    match str::from_utf8(reply).ok().and_then(|list| masked_items(list, lookup)) {
        Some(items) => Ok(items),
        None => serde_json::from_slice(reply).map(|List { items }| items),
    }
}

/// The host's errors are only text. These two come from discovery: the API lacks the kind, or there is no such API.
/// Any other wording is a failure, so a host that changes its own refuses more, and never less.
fn says_unserved(error: &str, api_version: &str, kind: &str) -> bool {
    let lacks_kind = error.contains(&format!("Cannot find resource {api_version}/{kind}"));
    let lacks_api = error.contains(&format!("finding resource {api_version} / {kind}:")) && error.contains("code: 404");
    // Every cluster serves the core API.
    api_version != "v1" && (lacks_kind || lacks_api)
}
