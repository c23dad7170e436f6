//! A Helm release, as formats meet it.

use netvet_base::source::{Place, Value};

#[derive(Clone)]
pub struct Release<'t> {
    /// As `chart_name` gives it.
    pub chart: String,
    pub name: Value<'t>,
    pub namespace: Value<'t>,
    /// Of the chart.
    pub version: Value<'t>,
    /// All layers as one mapping, which is partial if a layer is out of sight.
    pub values: Value<'t>,
    /// Where the chart is named.
    pub place: Place,
}

/// `cilium` for `oci://quay.io/cilium/charts/cilium:1.18.0`.
pub fn chart_name(reference: &str) -> &str {
    let last = reference.trim_end_matches('/').rsplit('/').next().unwrap_or("");
    let untagged = last.split([':', '@', '?']).next().unwrap_or("");
    let Some(archive) = untagged.strip_suffix(".tgz") else { return untagged };
    let starts_version =
        |at: usize| archive[at + 1..].trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    archive.match_indices('-').find(|&(at, _)| starts_version(at)).map_or(archive, |(at, _)| &archive[..at])
}
