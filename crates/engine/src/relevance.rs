//! Which files are worth holding, by their text. Every door that searches folders asks here.

use netvet_base::net::mention::mentions;
use netvet_base::source::{folder_of, is_binary};
use netvet_base::{limits, paths};
use netvet_checks::report::LeftOut;
use netvet_deploy::inventory::text::is_inventory;

/// How a dump of objects, a plan or a template of resources starts.
const SIGNS: [&str; 8] = [
    "apiVersion",
    "kind:",
    "\"kind\"",
    "\"metadata\"",
    "terraform_version",
    "format_version",
    "AWS::",
    "schema.management.azure.com",
];

fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(limits::START_BYTES)]
}

/// The folders that a named file means little without, as an inventory does without its variables.
pub fn folders_beside(name: &str, text: &str) -> Vec<String> {
    let folders = if is_inventory(name, start_of(text)) { &paths::VARIABLE_FOLDERS[..] } else { &[] };
    folders.iter().map(|folder| [folder_of(name), folder].concat()).collect()
}

/// Refuses what no reader could make anything of.
pub fn require_text(name: &str, text: &str) -> Result<(), LeftOut> {
    if !is_binary(text) || paths::is_terraform(name) || paths::is_among_variables(name) {
        return Ok(());
    }
    Err(LeftOut::unread(name, "it is binary data, or UTF-16 with no byte order mark".into()))
}

/// For a file that would be costly to read whole.
pub fn of_start(name: &str, start: &str) -> Result<(), LeftOut> {
    require_text(name, start)?;
    if is_promising(name, start) {
        Ok(())
    } else {
        Err(LeftOut::unrelated(name, "it is large, and starts like nothing that netvet reads"))
    }
}

/// JSON with no object and no range. A tool may still name it, as Kustomize does a dashboard, so some of it is held.
pub fn is_data(name: &str, text: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".json")
        && !paths::is_terraform(name.trim_end_matches(".json"))
        && !is_promising(name, start_of(text))
        && !has_range(text)
}

/// Only what stands before a prefix length is looked at, which is quick in any amount of data.
fn has_range(text: &str) -> bool {
    const LONGEST_ADDRESS: usize = 45;
    let mut slashes = memchr::memchr_iter(b'/', text.as_bytes());
    slashes.any(|slash| {
        let before = &text[text.floor_char_boundary(slash.saturating_sub(LONGEST_ADDRESS))..slash];
        text[slash + 1..].starts_with(|c: char| c.is_ascii_digit())
            && mentions(before).any(|mention| mention.span.end == before.len())
    })
}

fn is_promising(name: &str, start: &str) -> bool {
    SIGNS.iter().any(|sign| start.contains(sign)) || paths::is_among_variables(name) || is_inventory(name, start)
}
