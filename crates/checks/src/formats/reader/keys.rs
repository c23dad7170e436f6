//! Network keys that are misspelt, misplaced, invented or repeated. Their values are lost, often in silence.

use super::{Reader, Validator};
use crate::rules::LOST_KEY;
use netvet_base::source::{Field, Type};

/// A mapping of a format: its path (empty for the root) and the keys in it that concern the network.
pub struct Section {
    path: &'static str,

    keys: &'static [&'static str],
    /// The keys are all that it has, so any other is a mistake.
    is_closed: bool,
}

impl Section {
    pub const fn open(path: &'static str, keys: &'static [&'static str]) -> Section {
        Section { path, keys, is_closed: false }
    }

    pub const fn closed(path: &'static str, keys: &'static [&'static str]) -> Section {
        Section { path, keys, is_closed: true }
    }

    fn find(&self, matches: impl Fn(&str) -> bool) -> Option<&'static str> {
        self.keys.iter().copied().find(|key| matches(key))
    }
}

/// `by` says what comes of a key that the format does not know. Says whether every key is in its place.
pub fn check(root: Field<'_>, sections: &[Section], by: Validator, cx: &mut Reader<'_>) -> bool {
    check_with(root, sections, by, str::eq, cx)
}

/// For formats that Go's JSON decoder reads, to which the case of a key is nothing.
pub fn check_in_any_case(root: Field<'_>, sections: &[Section], by: Validator, cx: &mut Reader<'_>) -> bool {
    check_with(root, sections, by, str::eq_ignore_ascii_case, cx)
}

fn check_with(
    root: Field<'_>,
    sections: &[Section],
    by: Validator,
    same: fn(&str, &str) -> bool,
    cx: &mut Reader<'_>,
) -> bool {
    let mark = cx.mark();
    for section in sections {
        let map = if section.path.is_empty() { root } else { root.get(section.path) };
        for (name, value) in map.entries() {
            if section.find(|known| same(known, name)).is_some() {
                check_repeat(value, map.key(name), cx);
                continue;
            }
            if !section.is_closed && !holds_address(value, 2) {
                continue;
            }
            let Some(key) = value.key_text().filter(|key| !key.is_unknown() && !is_directive(name)) else {
                continue;
            };
            let home = sections.iter().find(|other| other.find(|known| known == name).is_some());
            let near = section.find(|known| resembles(name, known));
            if !section.is_closed && home.is_none() && near.is_none() {
                continue;
            }
            let finding =
                cx.refuse(by, &LOST_KEY, &key.place(), format!("{key} is not a key here, so its value is lost"));
            match (near, home) {
                (_, Some(home)) if home.path.is_empty() => finding.help("It belongs further out."),
                (_, Some(home)) => finding.help(&format!("It belongs under `{}`.", home.path)),
                (Some(near), _) if map.key(near).is_present() => {
                    finding.help(&format!("The key that is read is `{near}`."))
                }
                (Some(near), _) => finding.help(&format!("Did you mean `{near}`?")).replace_with_name(near),
                (None, None) => finding.help(&format!("The keys here are {}.", section.keys.join(", "))),
            };
        }
    }
    cx.mark() == mark
}

fn check_repeat(value: Field<'_>, last: Field<'_>, cx: &mut Reader<'_>) {
    if let Some(key) = value.key_text()
        && value.is_sibling_of(last)
        && !value.equals(last)
        && !value.is_in_partial()
    {
        let finding = cx.report(&LOST_KEY, &key.place(), format!("{key} is written twice, and only the last counts"));
        finding.related(&last.place(), "the one that counts");
    }
}

/// `$patch` in a patch, and k3s's `key+`, which appends.
fn is_directive(key: &str) -> bool {
    key.starts_with('$') || key.ends_with('+')
}

/// Whether the value, or one up to `depth` levels inside it, looks like an address or a range.
fn holds_address(value: Field<'_>, depth: u8) -> bool {
    match value.type_of() {
        Type::List => depth > 0 && value.items().into_iter().any(|inner| holds_address(inner, depth - 1)),
        Type::Map => depth > 0 && value.entries().into_iter().any(|(_, inner)| holds_address(inner, depth - 1)),
        _ => {
            let length =
                value.str().bytes().take_while(|byte| byte.is_ascii_hexdigit() || b".:".contains(byte)).count();
            length > 1 && netvet_base::net::grammar::lenient(&value.str()[..length]).is_some()
        }
    }
}

/// The same but for case, separators, a family tacked on, a synonym for "range", or a slip or two of the hand.
pub fn resembles(written: &str, known: &str) -> bool {
    let fold = |key: &str| {
        let key = key.to_ascii_lowercase().replace(['-', '_'], "");
        let key = ["ipv4", "ipv6", "v4", "v6"].iter().fold(key, |key, family| key.replace(family, ""));
        ["subnet", "range", "network"].iter().fold(key, |key, synonym| key.replace(synonym, "cidr")).into_bytes()
    };
    let slips = |key: &str| {
        if key.len() < 6 {
            0
        } else if key.len() < 12 {
            1
        } else {
            2
        }
    };
    let plain = |key: &str| key.to_ascii_lowercase().into_bytes();
    written.len() < 64
        && written.len().abs_diff(known.len()) < 10
        && (within(&plain(written), &plain(known), slips(known))
            || within(&fold(written), &fold(known), slips(known).min(1)))
}

/// Whether `slips` insertions, deletions, changes or swaps turn `a` into `b`.
fn within(a: &[u8], b: &[u8], slips: u8) -> bool {
    let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[common..], &b[common..]);
    let is_swap = matches!((a, b), ([a0, a1, ..], [b0, b1, ..]) if a0 == b1 && a1 == b0);
    let rest_matches = |(from_a, from_b): (usize, usize)| {
        a.get(from_a..).zip(b.get(from_b..)).is_some_and(|(a, b)| within(a, b, slips - 1))
    };
    a == b
        || (slips > 0 && ([(1, 0), (0, 1), (1, 1)].into_iter().any(rest_matches) || (is_swap && rest_matches((2, 2)))))
}
