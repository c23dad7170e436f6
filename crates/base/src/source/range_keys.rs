//! Ranges that seem to be a cluster's, going by the keys above them in a text of any language.

use super::{line_at, range_of, words};
use crate::net::Cidr;
use std::ops::Range;

const SUBJECTS: &[&str] = &["pod", "pods", "service", "services", "svc", "cluster"];
const RANGE_NOUNS: &[&str] =
    &["cidr", "cidrs", "subnet", "subnets", "net", "nets", "network", "networks", "range", "ranges", "prefix"];
/// A key of only these words and the nouns takes its meaning from the key above it.
const FILLERS: &[&str] = &["block", "blocks", "ip", "ipv", "v", "default", "value"];
/// A key with one of these words filters traffic, or lists a load balancer's addresses.
const OTHER_USES: &[&str] = &[
    "allow",
    "allowed",
    "allowlist",
    "whitelist",
    "authorized",
    "trusted",
    "source",
    "access",
    "exclude",
    "excluded",
    "proxy",
    "balancer",
    "lb",
    "external",
    "ingress",
    "egress",
    "public",
];
const PRIVATE_NETWORKS: [&str; 3] = ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"];
const LIST_BYTES: usize = 200;
/// How far above a range its key is looked for.
const KEY_LINES: usize = 20;
const KEY_BYTES: usize = 4096;
const ADDRESS_BYTES: usize = 45;

/// The key that speaks of it, and its bytes.
pub fn first_cluster_range(text: &str) -> Option<(&str, Range<usize>)> {
    memchr::memchr_iter(b'/', text.as_bytes()).find_map(|slash| {
        let span = range_around(text, slash)?;
        let key = cluster_key(text, span.start)?;
        (!is_among_private_networks(text, &span)).then_some((key, span))
    })
}

/// Where a value starts that SOPS has encrypted, and that such a key speaks of.
pub fn first_encrypted_range(text: &str) -> Option<usize> {
    memchr::memmem::find_iter(text.as_bytes(), "ENC[").find(|&start| cluster_key(text, start).is_some())
}

/// A list of them all says what is internal, and sets no range.
fn is_among_private_networks(text: &str, span: &Range<usize>) -> bool {
    let start = text.floor_char_boundary(span.start.saturating_sub(LIST_BYTES));
    let around = &text[start..text.floor_char_boundary(span.end + LIST_BYTES)];
    PRIVATE_NETWORKS.contains(&&text[span.clone()]) && PRIVATE_NETWORKS.iter().all(|network| around.contains(network))
}

/// `app_service_subnet`, `service_bus_cidr` and `subnet_services` are networks of other things.
fn is_of_other_service(key: &str) -> bool {
    let words = words(key);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let Some(at) = words.iter().rposition(|word| ["service", "services"].contains(word)) else { return false };
    let is_of_range =
        |word: &&str| [RANGE_NOUNS, FILLERS, SUBJECTS, &["address", "addresses", "ips"]].concat().contains(word);
    words[..at].last() == Some(&"app")
        || words.get(at + 1).map_or(words[..at].contains(&"subnet"), |next| !is_of_range(next))
}

/// The range whose slash is here, if it is one that a cluster could have.
fn range_around(text: &str, slash: usize) -> Option<Range<usize>> {
    let digits = text.as_bytes()[slash + 1..].iter().take(4).take_while(|byte| byte.is_ascii_digit()).count();
    let prefix = text[slash + 1..][..digits].parse().ok()?;
    let is_of_address = |byte: &&u8| byte.is_ascii_hexdigit() || matches!(byte, b'.' | b':');
    let start = slash - text.as_bytes()[..slash].iter().rev().take(ADDRESS_BYTES).take_while(is_of_address).count();
    let cidr = Cidr::new(text[start..slash].parse().ok()?, prefix)?;
    cidr.family().pick(8..=28, 16..=124).contains(&cidr.prefix()).then_some(start..slash + 1 + digits)
}

/// The key of the value that starts here, if it speaks of pods, services or the cluster.
fn cluster_key(text: &str, at: usize) -> Option<&str> {
    let mut said = Vec::new();
    for key in keys_above(text, at)? {
        said.extend(words(key));
        let says = |wanted: &[&str]| said.iter().any(|word| wanted.contains(&word.as_str()));
        if says(OTHER_USES) || is_of_other_service(key) {
            return None;
        }
        if says(SUBJECTS) {
            return (says(RANGE_NOUNS) || matches!(key, "pods" | "services")).then_some(key);
        }
        if !said.iter().all(|word| RANGE_NOUNS.contains(&word.as_str()) || FILLERS.contains(&word.as_str())) {
            return None;
        }
    }
    None
}

/// The keys that lead to a value, innermost first, going by indentation. `None` in a comment.
fn keys_above(text: &str, at: usize) -> Option<impl Iterator<Item = &str>> {
    // A file of one line may be megabytes long.
    let window = &text[(at.saturating_sub(KEY_BYTES)..at).find(|&start| text.is_char_boundary(start))?..at];
    let range_line = line_at(window, window.len());
    if range_line.contains('#') || range_line.trim_start().starts_with("//") {
        return None;
    }
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let mut inner = depth(range_line);
    let above = window[..range_of(window, range_line).start].lines().rev().take(KEY_LINES).filter(move |line| {
        let is_parent = depth(line) < inner && !line.trim().is_empty() && !line.trim_start().starts_with('#');
        inner = if is_parent { depth(line) } else { inner };
        is_parent
    });
    let names = |line| {
        let is_of_name = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
        let names = str::rsplit(line, move |character| !is_of_name(character)).map(|name| name.trim_matches('-'));
        names.filter(|name| name.starts_with(|character: char| character.is_ascii_alphabetic()))
    };
    Some(std::iter::once(range_line).chain(above).flat_map(names))
}
