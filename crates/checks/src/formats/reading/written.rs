//! The ranges that are written in a document, found without knowing what its fields mean.

use netvet_base::net::Interval;
use netvet_base::net::mention::{Mention, mentions};
use netvet_base::source::{Field, Place, words};

/// What lies under a key with one of these words describes or filters, and claims no address.
const CLAIMS_NOTHING: &[&str] = &[
    "metadata",
    "allow",
    "allowed",
    "allowlist",
    "whitelist",
    "authorized",
    "trusted",
    "deny",
    "source",
    "destination",
    "except",
    "exclude",
    "excluded",
    "proxy",
    "ingress",
    "egress",
];

pub fn find_ranges(field: Field<'_>, found: &mut Vec<(Interval, Place)>) {
    found.extend(ranges_in(field.str()).into_iter().map(|range| (range, field.place())));
    for (key, value) in field.entries() {
        if !words(key).iter().any(|word| CLAIMS_NOTHING.contains(&word.as_str())) {
            find_ranges(value, found);
        }
    }
    for item in field.items() {
        find_ranges(item, found);
    }
}

/// Prefixes, and `first-last` ranges. Neither one address nor all of them is a claim.
fn ranges_in(text: &str) -> Vec<Interval> {
    let mentions: Vec<Mention> = mentions(text).collect();
    let is_range = |mention: &&Mention| (1..mention.cidr.family().bits()).contains(&mention.cidr.prefix());
    let prefixes = mentions.iter().filter(is_range).map(|mention| mention.cidr.interval());
    let dashed = mentions.windows(2).filter(|pair| text[pair[0].span.end..pair[1].span.start].trim() == "-");
    prefixes.chain(dashed.filter_map(|pair| Interval::new(pair[0].address, pair[1].address))).collect()
}
