//! Addresses, ranges and lists of ranges, each by its validator's grammar.

use super::validator::{AMBIGUOUS, History, SERVICE_WARNS_FROM, STRICT_FROM, WARNS_FROM};
use super::{Key, Reader, Validator};
use crate::plan::{Located, Range, RangeList, Rank, Role};
use crate::rules::*;
use netvet_base::finding::Minor;
use netvet_base::net::grammar::{self, Flaw, Quirk, Quirks};
use netvet_base::net::{Cidr, Family};
use netvet_base::source::{Field, Place, Text, Type};

impl Reader<'_> {
    pub fn address(&mut self, text: Text<'_>, by: Validator) -> Option<Located> {
        if !self.is_known(text, by) {
            return None;
        }
        let parsed = grammar::address(&text).map_err(|flaw| self.malformed(text, false, flaw, by)).ok()?;
        self.spelling(text, parsed.quirks, &parsed.address, by);
        Some(Located { value: parsed.address, place: text.place() })
    }

    /// An address in a field that may be left out.
    pub fn address_in(&mut self, field: Field<'_>, by: Validator) -> Option<Located> {
        self.word(field, by).and_then(|text| self.address(text, by))
    }

    pub fn addresses(&mut self, texts: Vec<Text<'_>>, by: Validator) -> Vec<Located> {
        texts.into_iter().filter_map(|text| self.address(text, by)).collect()
    }

    pub fn addresses_in(&mut self, list: Field<'_>, by: Validator) -> Vec<Located> {
        let texts = self.strings(list, by);
        self.addresses(texts, by)
    }

    /// An interface's address, with or without the length of its network.
    pub fn interface_address(&mut self, field: Field<'_>, by: Validator) -> Option<Located> {
        let text = self.word(field, by)?;
        if text.contains('/') { self.interface(text, by).map(|(address, _)| address) } else { self.address(text, by) }
    }

    /// An address with the length of its network, and that network.
    pub fn interface(&mut self, text: Text<'_>, by: Validator) -> Option<(Located, Cidr)> {
        if !self.is_known(text, by) {
            return None;
        }
        let parsed = grammar::range(&text).map_err(|flaw| self.malformed(text, true, flaw, by)).ok()?;
        if let Some(refused) = parsed.quirks.first_of(by.refuses) {
            let meant = format!("{}/{}", parsed.address, parsed.cidr.prefix());
            self.spelling(text, Quirks::NONE.and(refused), &meant, by);
        }
        Some((Located { value: parsed.address, place: text.place() }, parsed.cidr))
    }

    pub fn range(&mut self, text: Text<'_>, role: Role, by: Validator) -> Option<Range> {
        if !self.is_known(text, by) {
            return None;
        }
        let parsed = grammar::range(&text).map_err(|flaw| self.malformed(text, true, flaw, by)).ok()?;
        self.spelling(text, parsed.quirks, &parsed.cidr, by);
        Some(Range { written_prefix: parsed.written_prefix, ..Range::new(role, parsed.cidr, text.place()) })
    }

    /// A range in a field that may be left out.
    pub fn range_in(&mut self, field: Field<'_>, role: Role, by: Validator) -> Option<Range> {
        self.word(field, by).and_then(|text| self.range(text, role, by))
    }

    /// The range in a field that holds one, or its default.
    pub fn range_or(&mut self, key: Key<'_>, role: Role, default: Cidr, by: Validator) -> Option<Range> {
        let field = key.field();
        self.range_in(field, role, by).or_else(|| field.is_left_out().then(|| self.plan.assume(key, role, default)))
    }

    pub fn ranges(&mut self, texts: &[Text<'_>], place: Place, role: Role, by: Validator) -> RangeList {
        let ranges: Vec<Range> = texts.iter().filter_map(|&text| self.range(text, role, by)).collect();
        RangeList { role, rank: Rank::Declared, complete: ranges.len() == texts.len(), ranges, place }
    }

    /// The ranges of `a,b`.
    pub fn comma_ranges(&mut self, text: Text<'_>, role: Role, by: Validator) -> RangeList {
        self.ranges(&text.parts(b','), text.place(), role, by)
    }

    /// The ranges of a field that holds `a,b`. Empty and complete if it is left out.
    pub fn comma_ranges_in(&mut self, field: Field<'_>, role: Role, by: Validator) -> RangeList {
        match self.string(field, by).filter(|text| !text.is_empty()) {
            Some(text) => self.comma_ranges(text, role, by),
            None => RangeList { complete: field.is_left_out(), ..self.ranges(&[], field.place(), role, by) },
        }
    }

    /// The ranges of a YAML list. Empty and complete if it is left out.
    pub fn listed_ranges(&mut self, list: Field<'_>, role: Role, by: Validator) -> RangeList {
        let texts = self.strings(list, by);
        let mut ranges = self.ranges(&texts, list.place(), role, by);
        ranges.complete &= list.is_left_out() || (list.type_of() == Type::List && texts.len() == list.items().len());
        ranges
    }

    fn malformed(&mut self, text: Text<'_>, is_range: bool, flaw: Flaw, by: Validator) {
        let (rule, noun) = if is_range { (&INVALID_RANGE, "a range") } else { (&INVALID_ADDRESS, "an address") };
        let is_update = self.old.is_some();
        let finding = self.refuse(by, rule, &text.place(), format!("{text} is not {noun}: {flaw}"));
        let parses = |text: &str| if is_range { grammar::range(text).is_ok() } else { grammar::address(text).is_ok() };
        let bare = text.replace([' ', '\t', '\n', '[', ']'], "").replace("./", "/");
        let with_length = bare.split_once('/').and_then(|(address, mask)| {
            Some(format!(
                "{address}/{}",
                netvet_base::net::prefix_length(mask, Family::of(grammar::lenient(address)?))?
            ))
        });
        if let Some(meant) = [Some(bare), with_length].into_iter().flatten().find(|meant| parses(meant)) {
            finding.replace(&meant, text.trim() == meant && !is_update);
        }
    }

    /// Reports an odd spelling of `value`: refused, or accepted with a meaning that its author may not expect.
    fn spelling(&mut self, text: Text<'_>, quirks: Quirks, value: &dyn std::fmt::Display, by: Validator) {
        if quirks == Quirks::NONE {
            return;
        }
        let (is_update, meant) = (self.old.is_some(), value.to_string());
        // Strict validation lets an update keep a value that the object already had.
        let strict_from = if matches!(by.history, History::Gated | History::GatedInService)
            && !self.old.is_some_and(|old| old.holds(&text))
        {
            STRICT_FROM
        } else {
            Minor::MAX
        };
        let mut add = |quirk, refuser, versions| {
            let what = match quirk {
                Quirk::LeadingZeros => "has leading zeros, which some programs read as octal",
                Quirk::Mapped => "is IPv4 written as IPv6, which some programs take for IPv6",
                Quirk::PaddedPrefix => "has a leading zero in its prefix length",
                Quirk::HostBits => "has bits set past its prefix",
                Quirk::NotCanonical => "is not in canonical form",
            };
            let finding = self.report(&AMBIGUOUS_ADDRESS, &text.place(), format!("{text} {what}"));
            let meant =
                if meant.ends_with(':') && text.starts_unquoted() { format!("\"{meant}\"") } else { meant.clone() };
            // Frozen fields are compared as text, so on an update even a respelling is a change.
            finding.rejected_by(refuser).versions(versions).replace(&meant, !is_update);
        };
        match (quirks.first_of(by.refuses), quirks.first_of(AMBIGUOUS)) {
            (Some(refused), _) => {
                add(refused, by.refuser, if by.history == History::Tightened { WARNS_FROM } else { 0 }..Minor::MAX)
            }
            (None, Some(ambiguous)) => {
                add(ambiguous, None, 0..strict_from);
                if strict_from < Minor::MAX {
                    add(ambiguous, by.refuser, strict_from..Minor::MAX);
                }
            }
            (None, None) => match by.history {
                History::Gated => add(Quirk::NotCanonical, None, WARNS_FROM..Minor::MAX),
                History::GatedInService | History::WarnedInService => {
                    add(Quirk::NotCanonical, None, SERVICE_WARNS_FROM..Minor::MAX)
                }
                History::Unchanged | History::Tightened => {}
            },
        }
    }
}
