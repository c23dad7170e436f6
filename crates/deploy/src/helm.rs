//! A Helm release, as formats meet it.

pub const API_VERSION: &str = "helm.sh/resolved";
pub const KIND: &str = "Release";

pub fn chart_name(reference: &str) -> &str {
    let last = reference.trim_end_matches('/').rsplit('/').next().unwrap_or("");
    let untagged = last.split([':', '@', '?']).next().unwrap_or("");
    let Some(archive) = untagged.strip_suffix(".tgz") else { return untagged };
    let starts_version =
        |at: usize| archive[at + 1..].trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit());
    archive.match_indices('-').find(|&(at, _)| starts_version(at)).map_or(archive, |(at, _)| &archive[..at])
}
