//! A document that does not parse: what caused it, and how to mend it where that is plain.

use crate::catalogue::{STRAY_CHARACTER, SYNTAX_ERROR, UNCHECKED_VALUE, UNQUOTED_IPV6};
use crate::finding::{Findings, Fix};
use crate::limits::{self, Exceeded};
use crate::net::{endpoint, grammar};
use crate::source::yaml::{Cause, SyntaxError};
use crate::source::{File, Locator, Object, Place, line_at, range_of, stray};
use std::ops::Range;
use std::rc::Rc;

/// Binary data shows its control characters within this many bytes.
const SNIFFED_BYTES: usize = 4096;

/// `place` turns bytes of `text` into a place, which for an embedded document lies in its host.
pub fn diagnose(error: &SyntaxError, text: &str, place: &dyn Fn(Range<usize>) -> Place, findings: &mut Findings) {
    let document = &text[error.span.clone()];
    let at = (0..=error.at).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
    let character = at..at + text[at..].chars().next().filter(|c| !matches!(c, '\n' | '\r')).map_or(0, char::len_utf8);
    let line = line_at(text, at);
    let fix = |title: &str, safe, edits: Vec<(Range<usize>, String)>| {
        let edits: Vec<_> = edits.into_iter().map(|(span, text)| (place(span), text)).collect();
        (!edits.is_empty() && edits.iter().all(|(place, _)| place.editable)).then(|| Fix {
            title: title.into(),
            safe,
            edits,
        })
    };
    let layout = layout_of(document);
    let lines = || layout.iter().map(|&(line, _)| line);
    // How far a block scalar was meant to be indented is a guess.
    let is_sure =
        |is_changed: &dyn Fn(&str) -> bool| !layout.iter().any(|&(line, in_scalar)| in_scalar && is_changed(line));
    let first_stray = || lines().find_map(|line| Some((range_of(text, line).start, *stray::structural(line).first()?)));

    if document.bytes().take(SNIFFED_BYTES).filter(|&byte| byte < 9 || (14..27).contains(&byte)).count() > 1 {
        let message = "this is binary data, or text in an encoding other than UTF-8".into();
        findings.add(&SYNTAX_ERROR, &place(character), message).help("Save the file as UTF-8 text.");
    } else if error.is_templated {
        let message = "this document is not YAML until its templates are filled in, so it was not checked".into();
        findings.add(&UNCHECKED_VALUE, &place(character), message).help("Render it, and check the result.");
    } else if error.cause == Cause::Tab {
        let (edits, safe) = untabbed(text, &mut lines());
        findings
            .add(
                &SYNTAX_ERROR,
                &place(character),
                "this line is indented with a tab, and YAML allows only spaces".into(),
            )
            .fix = fix("Indent with spaces", safe && is_sure(&|line| line.contains('\t')), edits);
    } else if (error.cause == Cause::Stray || line.contains(stray::is_stray))
        && let Some((start, (offset, found))) = first_stray()
    {
        let mut edits = Vec::new();
        for line in lines() {
            for (offset, found) in stray::structural(line) {
                let at = range_of(text, line).start + offset;
                edits.extend(stray::identify(found).map(|(_, meant)| (at..at + found.len_utf8(), meant.into())));
            }
        }
        let span = start + offset..start + offset + found.len_utf8();
        findings.add(&STRAY_CHARACTER, &place(span), stray_message(found)).fix =
            fix(PLAIN_CHARACTERS, is_sure(&|line| !line.is_ascii()), edits);
    } else if let Some(value) = unquoted_ipv6(line, at - range_of(text, line).start) {
        let span = range_of(text, value);
        let message = format!("`{value}` is not valid YAML without quotes");
        findings.add(&UNQUOTED_IPV6, &place(span.clone()), message).fix =
            fix("Quote it", true, vec![(span.clone(), format!("\"{value}\""))]);
    } else if let Cause::Syntax(message) | Cause::Limit(message) = error.cause {
        findings.add(&SYNTAX_ERROR, &place(character), message.into());
    } else {
        findings.add(&STRAY_CHARACTER, &place(character), stray_message(text[at..].chars().next().unwrap_or(' ')));
    }
}

pub fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The part of each line that is YAML's own, and whether it is in a block scalar, where only the margin is.
fn layout_of(document: &str) -> Vec<(&str, bool)> {
    let (mut layout, mut header, mut margin) = (Vec::new(), None, None);
    for line in document.split(['\n', '\r']).take(limits::PARTS * 2) {
        let depth = indent_of(line).chars().count();
        if header.is_some_and(|header| depth > header) || (header.is_some() && line.trim().is_empty()) {
            let width = if line.trim().is_empty() { margin.unwrap_or(0) } else { *margin.get_or_insert(depth) };
            layout.push((&line[..line.char_indices().nth(width.min(depth)).map_or(line.len(), |(at, _)| at)], true));
        } else {
            let opens_scalar = line.trim_end().trim_end_matches(['-', '+', '1', '2', '3', '4']).ends_with(['|', '>']);
            (header, margin) = (opens_scalar.then_some(depth), None);
            layout.push((line, false));
        }
    }
    layout
}

pub const PLAIN_CHARACTERS: &str = "Use plain quotes and spaces";

pub fn stray_message(found: char) -> String {
    let name = stray::identify(found).map_or("a stray character", |(name, _)| name);
    format!("{name} (U+{:04X}) stands where YAML needs a plain one", u32::from(found))
}

/// Edits that indent with spaces. A tab's width is certain only if spaces never go deeper than one level.
fn untabbed(text: &str, lines: &mut dyn Iterator<Item = &str>) -> (Vec<(Range<usize>, String)>, bool) {
    let indents: Vec<&str> = lines.map(indent_of).collect();
    let widths =
        || indents.iter().filter(|indent| !indent.is_empty() && !indent.contains('\t')).map(|indent| indent.len());
    let step = widths().min().unwrap_or(2);
    let tabbed = indents.iter().filter(|indent| indent.contains('\t'));
    let edits = tabbed.map(|indent| (range_of(text, indent), indent.replace('\t', &" ".repeat(step))));
    (edits.collect(), widths().all(|width| width == step))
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

pub fn report_old(old: &str, at: usize, file: usize, findings: &mut Findings) {
    let place = Place::in_text(Rc::new(Object { file, ..Object::default() }), 0..0);
    let line = Locator::new(old).position(at).line;
    findings.add(
        &SYNTAX_ERROR,
        &place,
        format!("the old version does not parse at line {line}, so the update was not compared with it"),
    );
}

pub fn past_limit(what: &str, file: &File, at: usize) -> Exceeded {
    let line = Locator::new(&file.text).position(at).line;
    Exceeded(format!("{}, line {line}: {what}", file.name.as_deref().unwrap_or("the input")))
}
