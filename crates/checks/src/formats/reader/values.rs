//! Strings, lists, numbers and choices.

use super::{Reader, Validator};
use crate::formats::repair::PLAIN_CHARACTERS;
use crate::formats::syntax::stray_message;
use crate::rules::*;
use netvet_base::finding::{Component, Draft, Severity, joined};
use netvet_base::net::grammar;
use netvet_base::source::{Cause, Field, Text, Type, stray};

impl Reader<'_> {
    /// A string, perhaps empty or partly templated.
    pub fn string<'t>(&mut self, field: Field<'t>, by: Validator) -> Option<Text<'t>> {
        if field.is_templated() && field.is_set() {
            return field.text();
        }
        self.expect(field, Type::String, by).then(|| field.text()).flatten()
    }

    /// A string that is neither empty nor templated.
    pub fn word<'t>(&mut self, field: Field<'t>, by: Validator) -> Option<Text<'t>> {
        self.string(field, by).filter(|&text| !text.is_empty() && self.is_known(text, by))
    }

    /// The same for an item of a list, where Go reads null as the empty string and that is no "left out".
    pub fn item<'t>(&mut self, field: Field<'t>, by: Validator) -> Option<Text<'t>> {
        if !field.is_set() && !field.is_unknown() {
            self.reject(by, &INVALID_VALUE, field, "this list item is empty");
        }
        self.string(field, by)
    }

    pub fn list<'t>(&mut self, field: Field<'t>, by: Validator) -> Vec<Field<'t>> {
        if self.expect(field, Type::List, by) { field.items() } else { Vec::new() }
    }

    /// The strings of a list.
    pub fn strings<'t>(&mut self, field: Field<'t>, by: Validator) -> Vec<Text<'t>> {
        self.list(field, by).into_iter().filter_map(|item| self.item(item, by)).collect()
    }

    pub fn integer(&mut self, field: Field<'_>, by: Validator) -> Option<i64> {
        let value =
            self.expect(field, Type::Number, by).then(|| field.int())?.filter(|&value| i32::try_from(value).is_ok());
        if value.is_none() {
            self.refuse(by, &WRONG_TYPE, &field.place(), "this is not a 32-bit whole number".into());
        }
        value
    }

    pub fn port(&mut self, field: Field<'_>, least: i64, by: Validator) {
        if let Some(port) = self.integer(field, by).filter(|port| !(least..=65535).contains(port)) {
            self.refuse(by, &INVALID_PORT, &field.place(), format!("port {port} is not from 1 to 65535"));
        }
    }

    /// One of the case-sensitive `choices`.
    pub fn choice<'t>(&mut self, field: Field<'t>, choices: &[&str], by: Validator) -> Option<&'t str> {
        let text = self.word(field, by)?;
        if choices.contains(&text.as_str()) {
            return Some(text.as_str());
        }
        let finding =
            self.refuse(by, &INVALID_VALUE, &text.place(), format!("{text} is not one of {}", joined(choices, ", ")));
        if let Some(meant) = choices.iter().find(|choice| choice.eq_ignore_ascii_case(&text)) {
            finding.replace_with_name(meant);
        }
        None
    }

    pub fn frozen(&mut self, by: Validator, field: Field<'_>, what: &str) -> &mut Draft {
        self.refuse(by, &IMMUTABLE_FIELD, &field.place(), format!("{what} cannot change on an existing object"))
    }

    /// Whether the text can be judged. If not, says why.
    pub fn is_known(&mut self, text: Text<'_>, by: Validator) -> bool {
        if text.is_unknown() {
            self.unchecked(text);
            return false;
        }
        self.is_free_of_strays(text, by.refuser)
    }

    pub fn unchecked(&mut self, text: Text<'_>) {
        let message = match (text.reference(), text.unknown()) {
            (Some(reference), _) => format!("`{reference}` has no value in sight, and was not checked"),
            (None, unknown) => {
                format!("{text} {}, and was not checked", unknown.map_or(Cause::Template, |why| why.cause))
            }
        };
        let finding = self.report(&UNCHECKED_VALUE, &text.place(), message);
        // The files do tell this value, so a fault in it is one that netvet hides.
        if text.unknown().is_some_and(|why| why.cause == Cause::Limit) {
            finding.severity(Severity::Warning);
        }
    }

    pub fn is_free_of_strays(&mut self, text: Text<'_>, refuser: Option<Component>) -> bool {
        if text.is_ascii() {
            return true;
        }
        // Quotes around `a,b` lie in two parts, and are one fault.
        let whole = text.field().text().filter(|whole| whole.len() < 400).unwrap_or(text);
        let Some(found) = whole.chars().find(|&c| stray::is_stray(c)) else { return true };
        let plain = whole.replace(stray::is_stray, "");
        let is_quoted = whole.starts_unquoted() && whole.trim_start().starts_with(['“', '‘', '„']);
        let plain = if is_quoted && whole.takes_quotes() { format!("\"{}\"", plain.trim()) } else { plain };
        let finding = self.report(&STRAY_CHARACTER, &whole.place(), stray_message(found)).rejected_by(refuser);
        // Between two digits a no-break space may part two values, and in quotes a backslash escapes.
        let parts_words = whole.trim().replace(",\u{a0}", "").contains('\u{a0}');
        let has_escapes = is_quoted && whole.contains(['\\', '"']);
        finding.edit(PLAIN_CHARACTERS.into(), whole.place(), plain, !parts_words && !has_escapes);
        false
    }

    /// Whether the field is set and of this type. Reports any other type, also of a value above an absent field.
    pub fn expect(&mut self, field: Field<'_>, wanted: Type, by: Validator) -> bool {
        let (written, wanted) = if field.is_present() { (field, wanted) } else { (field.nearest(), Type::Map) };
        let found = written.type_of();
        match written.text() {
            // Whoever parses a string looks at its characters.
            Some(text) if (found != wanted || text.is_unknown()) && !self.is_known(text, by) => return false,
            _ if found == wanted || found == Type::Null => return field.is_set(),
            _ => {}
        }
        if wanted == Type::String && self.misread_ipv6(written, by) {
            return false;
        }
        let finding = self.refuse(
            by,
            &WRONG_TYPE,
            &written.place(),
            format!("this is {}, where {} is expected", found.name(), wanted.name()),
        );
        match (written.text().filter(|text| text.takes_quotes()), wanted) {
            (Some(text), Type::String) => {
                finding.replace(&format!("\"{}\"", text.as_str()), false);
            }
            (Some(text), Type::List) if written.is_unquoted() => {
                finding.replace(&format!("[\"{}\"]", text.as_str()), false);
            }
            (Some(_), Type::Number) => {
                finding.help("Write the number without quotes.");
            }
            _ if found == Type::List => {
                finding.help("Write one string. Several values are joined by commas, with no spaces.");
            }
            _ => {}
        }
        false
    }

    /// Reports an IPv6 address that YAML took for a list (`[fd00::1]`) or for a key (`fd00::`).
    pub fn misread_ipv6(&mut self, field: Field<'_>, by: Validator) -> bool {
        let (address, place, read_as) = match (&field.items()[..], &field.entries()[..]) {
            ([item], _) if field.is_flow() && item.is_unquoted() => {
                (item.str().into(), field.bracketed_place(), "a list")
            }
            (_, [(key, value)]) if !value.is_set() && !field.is_flow() => {
                let key_place = value.key_text().map_or_else(|| field.place(), Text::place);
                let span = key_place.span.start..key_place.span.end + 1;
                let place = field.place().with_span(span, key_place.editable);
                (format!("{key}:"), place, "a mapping")
            }
            _ => return false,
        };
        let is_ipv6 = address.contains(':') && grammar::lenient(&address).is_some();
        if is_ipv6 {
            let finding = self.refuse(by, &UNQUOTED_IPV6, &place, format!("YAML reads this IPv6 address as {read_as}"));
            finding.severity(Severity::Error).replace(&format!("\"{address}\""), true);
        }
        is_ipv6
    }
}
