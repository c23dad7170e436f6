//! Files that seem to set a cluster's ranges, and that no format read.

use super::Cluster;
use crate::catalogue::UNREAD_ADDRESSING;
use crate::finding::{Draft, Findings, Severity};
use crate::net::Cidr;
use crate::plan::{Fact, Layout, Role, Statement};
use crate::source::{Object, Place, Purpose, line_at, range_of, words};
use std::ops::Range;
use std::rc::Rc;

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
/// How far above a range its key is looked for.
const KEY_LINES: usize = 20;
const KEY_BYTES: usize = 4096;
const ADDRESS_BYTES: usize = 45;

pub fn find(layout: &Layout<'_>, clusters: &[Cluster<'_>], drafts: &[Draft]) -> Vec<Draft> {
    let mut is_accounted_for = vec![false; layout.files.len()];
    for statement in layout.statements.iter().filter(|statement| speaks_of_ranges(statement)) {
        for file in statement.layers.iter().map(|&(file, _)| file).chain([statement.file]) {
            is_accounted_for[file] = true;
        }
    }
    // A file that does not parse, or whose range is faulty, has its finding already.
    for draft in drafts.iter().filter(|draft| draft.severity == Severity::Error) {
        if let Some(flag) = is_accounted_for.get_mut(draft.place.object.file) {
            *flag = true;
        }
    }

    let has_ranges = clusters.iter().any(|cluster| has_own_ranges(cluster, layout));
    let mut findings = Findings::default();
    for (file, input) in layout.files.iter().enumerate().filter(|&(file, _)| !is_accounted_for[file]) {
        let Some((key, span)) = first_cluster_range(&input.text) else { continue };
        if input.purpose != Purpose::Input || (layout.is_aside(&layout.paths[file]) && !input.required) {
            continue;
        }
        let message = format!("`{key}` seems to set a cluster's range, and netvet did not read it");
        findings
            .add(&UNREAD_ADDRESSING, &Place::in_text(Rc::new(Object { file, ..Object::default() }), span), message)
            .severity(if has_ranges { Severity::Note } else { Severity::Warning });
    }
    findings.drafts
}

fn speaks_of_ranges(statement: &Statement) -> bool {
    statement.declares() || statement.facts.iter().any(|fact| !matches!(fact, Fact::Service(_) | Fact::Address(_)))
}

/// A throw-away cluster's ranges do not stand in for those of the cluster that was not read.
fn has_own_ranges(cluster: &Cluster<'_>, layout: &Layout<'_>) -> bool {
    let is_throwaway = cluster.group.members.iter().any(|member| {
        let statement = &layout.statements[member.entry.statement];
        statement.is_throwaway || (statement.declares() && layout.is_aside(layout.path(member.entry.bundle)))
    });
    !is_throwaway && cluster.plan.in_use.iter().any(|range| range.role != Role::ExtraServices)
}

/// The key that speaks of it, and its bytes.
pub fn first_cluster_range(text: &str) -> Option<(&str, Range<usize>)> {
    memchr::memchr_iter(b'/', text.as_bytes()).find_map(|slash| {
        let span = range_around(text, slash)?;
        Some((cluster_key(text, span.start)?, span))
    })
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
        if says(OTHER_USES) {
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
    let own = line_at(window, window.len());
    if own.contains('#') || own.trim_start().starts_with("//") {
        return None;
    }
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let mut inner = depth(own);
    let above = window[..range_of(window, own).start].lines().rev().take(KEY_LINES).filter(move |line| {
        let is_parent = depth(line) < inner && !line.trim().is_empty() && !line.trim_start().starts_with('#');
        inner = if is_parent { depth(line) } else { inner };
        is_parent
    });
    let names = |line| {
        let is_of_name = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
        let names = str::rsplit(line, move |character| !is_of_name(character)).map(|name| name.trim_matches('-'));
        names.filter(|name| name.starts_with(|character: char| character.is_ascii_alphabetic()))
    };
    Some(std::iter::once(own).chain(above).flat_map(names))
}
