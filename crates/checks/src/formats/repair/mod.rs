//! Mends a document that tabs or stray characters keep from parsing. `document` is a slice of `text`.

mod edit;
mod lines;
mod tabs;

use edit::Edit;
use lines::{Line, lines};
use netvet_base::finding::Fix;
use netvet_base::limits;
use netvet_base::source::stray::{self, Content};
use netvet_base::source::{Place, range_of};
use std::ops::Range;
use tabs::Tabbed;

pub const PLAIN_CHARACTERS: &str = "Use plain quotes and spaces";

type Placer<'p> = &'p dyn Fn(Range<usize>) -> Place;

pub fn tabs(text: &str, document: &str, place: Placer<'_>) -> Option<Fix> {
    let lines = lines(mendable(document)?);
    let strays = stray_edits(document, &lines);
    let (edits, is_certain) = Tabbed::new(document, &lines, &strays).mend();
    let safe = is_certain && are_strays_certain(&lines);
    fix("Indent with spaces", safe, edits, range_of(text, document).start, place)
}

pub fn strays(text: &str, document: &str, place: Placer<'_>) -> Option<Fix> {
    let lines = lines(mendable(document)?);
    let edits = stray_edits(document, &lines);
    fix(PLAIN_CHARACTERS, are_strays_certain(&lines), edits, range_of(text, document).start, place)
}

/// The first stray character that stands where YAML expects punctuation, with its bytes of `text`.
pub fn first_stray(text: &str, document: &str) -> Option<(Range<usize>, char)> {
    lines(mendable(document)?).iter().find_map(|line| strays_of(line, text).next())
}

pub fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

fn mendable(document: &str) -> Option<&str> {
    (document.len() <= limits::MENDED_BYTES).then_some(document)
}

/// Each with its bytes of `whole`, of which the line is a slice.
fn strays_of<'l>(line: &'l Line<'_>, whole: &str) -> impl Iterator<Item = (Range<usize>, char)> + use<'l> {
    let (lead, rest) = (range_of(whole, line.lead).start, range_of(whole, line.rest).start);
    let in_lead = line.lead.char_indices().filter(|&(_, found)| stray::is_stray(found));
    let in_rest = line.content.strays.iter().map(move |&(at, found)| (rest + at, found));
    let all = in_lead.map(move |(at, found)| (lead + at, found)).chain(in_rest);
    all.map(|(at, found)| (at..at + found.len_utf8(), found))
}

fn stray_edits(document: &str, lines: &[Line<'_>]) -> Vec<Edit> {
    let strays = lines.iter().flat_map(|line| strays_of(line, document));
    strays.filter_map(|(span, found)| Some((span, stray::identify(found)?.1.into()))).collect()
}

fn are_strays_certain(lines: &[Line<'_>]) -> bool {
    let lines: Vec<&Line<'_>> = lines.iter().filter(|line| line.counts()).collect();
    // Where no colon has a plain space after it, a program has replaced them all.
    let is_sound_pair = |content: &Content| content.has_key && content.value.is_some() && !content.has_hidden_key;
    let has_sound_pair = lines.iter().any(|line| is_sound_pair(&line.content));
    let is_certain = |(index, line): (usize, &&Line<'_>)| {
        let is_in_value = line.is_in_scalar && !line.lead.is_ascii();
        let may_be_meant = line.content.has_hidden_key && has_sound_pair && may_be_prose(&lines, index);
        !(is_in_value || line.content.has_escapes || may_be_meant)
    };
    lines.iter().enumerate().all(is_certain)
}

/// With a no-break space after its colon, `Note: x` is a sound scalar, unless it stands among keys.
fn may_be_prose(lines: &[&Line<'_>], index: usize) -> bool {
    let line = lines[index];
    let is_key = |other: &Line<'_>| other.content.has_key && !other.content.has_hidden_key;
    let above = lines[..index].last().filter(|above| above.column() >= line.column() && !line.lead.contains('-'));
    let below = lines.get(index + 1).filter(|below| indent_of(below.lead).chars().count() >= line.column());
    let is_among_keys = line.column() == 0 || above.into_iter().chain(below).any(|other| is_key(other));
    !is_among_keys && line.content.value.is_some() && line.lead.is_ascii()
}

fn fix(title: &str, safe: bool, edits: Vec<Edit>, start: usize, place: Placer<'_>) -> Option<Fix> {
    let edits: Vec<_> =
        edits.into_iter().map(|(span, text)| (place(start + span.start..start + span.end), text)).collect();
    let is_possible = !edits.is_empty() && edits.iter().all(|(place, _)| place.editable);
    is_possible.then(|| Fix { title: title.into(), safe, edits })
}
