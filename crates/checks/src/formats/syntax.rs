//! A document that does not parse: what caused it, and how to mend it where that is plain.

use super::repair;
use crate::rules::{STRAY_CHARACTER, SYNTAX_ERROR, UNCHECKED_VALUE, UNQUOTED_IPV6};
use netvet_base::finding::Findings;
use netvet_base::limits::Exceeded;
use netvet_base::net::{endpoint, grammar};
use netvet_base::source::yaml::{Cause, SyntaxError};
use netvet_base::source::{File, Locator, Place, is_binary, line_at, quoted, range_of, stray};
use std::ops::Range;

/// `place` turns bytes of `text` into a place, which for an embedded document lies in its host.
pub fn diagnose(error: &SyntaxError, text: &str, place: &dyn Fn(Range<usize>) -> Place, findings: &mut Findings) {
    let document = &text[error.span.clone()];
    let at = (0..=error.at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let character = at..at + text[at..].chars().next().filter(|c| !matches!(c, '\n' | '\r')).map_or(0, char::len_utf8);
    let line = line_at(text, at);

    if is_binary(document) {
        let message = "this is binary data, or text in an encoding other than UTF-8".into();
        findings.add(&SYNTAX_ERROR, &place(character), message).help("Save the file as UTF-8 text.");
    } else if error.is_templated {
        let message = "this document is not YAML until its templates are filled in, so it was not checked".into();
        findings.add(&UNCHECKED_VALUE, &place(character), message).help("Render it, and check the result.");
    } else if error.cause == Cause::Tab {
        let is_indent = text[range_of(text, line).start..at].trim().is_empty();
        let fault = if is_indent { "this line is indented with a tab" } else { "a tab follows the dash" };
        let message = format!("{fault}, and YAML allows only spaces");
        findings.add(&SYNTAX_ERROR, &place(character), message).fix = repair::tabs(text, document, place);
    } else if error.cause == Cause::Separator {
        let separator = place(at - "---".len()..range_of(text, line).end);
        findings.add(&SYNTAX_ERROR, &separator, error.cause.describe().into());
    } else if (error.cause == Cause::Stray || line.contains(stray::is_stray))
        && let Some((span, found)) = repair::first_stray(text, document)
    {
        findings.add(&STRAY_CHARACTER, &place(span), stray_message(found)).fix = repair::strays(text, document, place);
    } else if let Some(value) = unquoted_ipv6(line, at - range_of(text, line).start) {
        let span = range_of(text, value);
        let message = format!("{} is not valid YAML without quotes", quoted(value));
        let finding = findings.add(&UNQUOTED_IPV6, &place(span.clone()), message);
        finding.edit("Quote it".into(), place(span), format!("\"{value}\""), true);
    } else if let Cause::Syntax(message) | Cause::Limit(message) = error.cause {
        findings.add(&SYNTAX_ERROR, &place(character), message.into());
    } else {
        findings.add(&STRAY_CHARACTER, &place(character), stray_message(text[at..].chars().next().unwrap_or(' ')));
    }
}

pub fn stray_message(found: char) -> String {
    let name = stray::identify(found).map_or("a stray character", |(name, _)| name);
    format!("{name} (U+{:04X}) stands where YAML needs a plain one", u32::from(found))
}

/// The IPv6 address, range or endpoint that the error at `at` lies in or next to.
fn unquoted_ipv6(line: &str, at: usize) -> Option<&str> {
    let is_ipv6 = |text: &str| {
        let host = endpoint::host(text.split('/').next().unwrap_or(text));
        host.contains(':') && grammar::lenient(host).is_some()
    };
    line.split([' ', '\t', ','])
        .filter(|word| (range_of(line, word).start..=range_of(line, word).end).contains(&at))
        .find_map(|word| {
            let is_endpoint = word.starts_with('[') && word.contains("]:");
            Some(if is_endpoint { word } else { word.trim_matches(['[', ']', '{', '}']) })
                .filter(|value| is_ipv6(value))
        })
}

pub fn past_limit(what: &str, file: &File, at: usize) -> Exceeded {
    let line = Locator::new(&file.text).position(at).line;
    Exceeded(format!("at line {line}, {what}")).in_file(&file.path())
}
