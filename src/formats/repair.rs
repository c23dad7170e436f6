//! Mends a document that tabs or stray characters keep from parsing. `document` is a slice of `text`.

use crate::finding::Fix;
use crate::limits;
use crate::source::{Place, range_of, stray};
use std::ops::Range;

type Placer<'p> = &'p dyn Fn(Range<usize>) -> Place;

pub fn tabs(text: &str, document: &str, place: Placer<'_>) -> Option<Fix> {
    let layout = layout_of(document);
    let (edits, safe) = untabbed(text, &mut layout.iter().map(|&(line, _)| line));
    let is_sure = !layout.iter().any(|&(line, in_scalar)| in_scalar && line.contains('\t'));
    fix("Indent with spaces", safe && is_sure, edits, place)
}

pub fn first_stray(text: &str, document: &str) -> Option<(Range<usize>, char)> {
    strays_in(text, document).into_iter().next()
}

pub fn strays(text: &str, document: &str, place: Placer<'_>) -> Option<Fix> {
    let edits =
        strays_in(text, document).into_iter().filter_map(|(at, found)| Some((at, stray::identify(found)?.1.into())));
    let is_sure = !layout_of(document).iter().any(|&(line, in_scalar)| in_scalar && !line.is_ascii());
    fix(PLAIN_CHARACTERS, is_sure, edits.collect(), place)
}

fn strays_in(text: &str, document: &str) -> Vec<(Range<usize>, char)> {
    let mut strays = Vec::new();
    for (line, _) in layout_of(document) {
        for (offset, found) in stray::structural(line) {
            let at = range_of(text, line).start + offset;
            strays.push((at..at + found.len_utf8(), found));
        }
    }
    strays
}

fn fix(title: &str, safe: bool, edits: Vec<(Range<usize>, String)>, place: Placer<'_>) -> Option<Fix> {
    let edits: Vec<_> = edits.into_iter().map(|(span, text)| (place(span), text)).collect();
    (!edits.is_empty() && edits.iter().all(|(place, _)| place.editable)).then(|| Fix {
        title: title.into(),
        safe,
        edits,
    })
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
