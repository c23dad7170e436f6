//! Fixes that mend their finding and may break something else: a signature, or another user of the value.

use netvet_base::finding::{Draft, Fix};
use netvet_base::source::{File, Link, Place, Segment, line_at, range_of};
use netvet_checks::rules::AMBIGUOUS_ADDRESS;
use std::cell::{LazyCell, OnceCell};
use std::collections::{HashMap, HashSet};

pub fn withdraw_fixes_of_signed_files(drafts: &mut [Draft], files: &[File]) {
    let signed = vec![OnceCell::new(); files.len()];
    let is_signed = |place: &Place| *signed[place.object.file].get_or_init(|| files[place.object.file].is_signed());
    for draft in drafts {
        if draft.fix.take_if(|fix| fix.edits.iter().any(|(place, _)| is_signed(place))).is_some() {
            draft.explain("No fix is offered: the file is signed, so change it with its own tool.");
        }
    }
}

/// A fix that changes a variable or an anchor stays safe only if each of its users has a finding that asks for that.
/// Users are counted in the text of all files, so one that netvet does not follow counts too.
pub fn doubt_fixes_of_shared_values(drafts: &mut [Draft], files: &[File]) {
    let mut asking: HashMap<(usize, usize, String), usize> = HashMap::new();
    let edit_key = |(place, text): &(Place, String)| (place.object.file, place.span.start, text.clone());
    for draft in drafts.iter() {
        if let Some(fix) = draft.fix.as_ref().filter(|fix| fix.safe) {
            let has_twin_by_alias = draft.related.iter().any(|(_, other)| is_same_bytes(other, &draft.place));
            *asking.entry(edit_key(&fix.edits[0])).or_default() += 1 + usize::from(has_twin_by_alias);
        }
    }
    let (words, references) = (LazyCell::new(|| count_words(files)), LazyCell::new(|| referenced_names(files)));
    for draft in drafts {
        let Some(Fix { safe: true, edits, .. }) = &draft.fix else { continue };
        let (place, new) = &edits[0];
        let file = &files[place.object.file];
        if file.parsed || unquoted(&file.text[place.span.clone()]) == unquoted(new) {
            continue;
        }
        let asked_by = asking[&edit_key(&edits[0])];
        let uses: Vec<&Place> = place.trail.iter().filter(|(link, _)| *link == Link::Uses).map(|(_, at)| at).collect();
        let has_other_user = match uses[..] {
            // An inventory's variable is read where it is written.
            [] => {
                draft.rule.id == AMBIGUOUS_ADDRESS.id && last_key(place).is_some_and(|key| references.contains(&*key))
            }
            // The name is written once more, where it is defined.
            [used] => {
                variable_at(used, files).is_none_or(|name| words.get(name).is_none_or(|&count| count > asked_by + 1))
            }
            _ => true,
        };
        if has_other_user || aliases_of(place, &file.text) >= asked_by {
            draft.explain("The fix is unsafe: the value may have another user, which needs it as it is.");
            if let Some(fix) = &mut draft.fix {
                fix.safe = false;
            }
        }
    }
}

fn is_same_bytes(a: &Place, b: &Place) -> bool {
    a.object.file == b.object.file && a.span == b.span
}

fn unquoted(text: &str) -> &str {
    text.trim_matches(['"', '\''])
}

fn is_of_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_of_name(character))
        .filter(|name| name.starts_with(|first: char| !first.is_ascii_digit()))
}

fn last_key(place: &Place) -> Option<String> {
    place
        .segments()
        .into_iter()
        .rev()
        .find_map(|segment| if let Segment::Key(key) = segment { Some(key) } else { None })
}

/// The name in `${NAME}`, `{{ name }}`, `var.name` or `.Values.name`. Through a longer path, a whole object may be used.
fn variable_at<'f>(used: &Place, files: &'f [File]) -> Option<&'f str> {
    let written = files.get(used.object.file)?.text.get(used.span.clone())?;
    match names(written.split('|').next()?).collect::<Vec<_>>()[..] {
        [name] | ["var" | "local" | "Values", name] => Some(name),
        _ => None,
    }
}

fn texts(files: &[File]) -> impl Iterator<Item = &str> {
    files.iter().filter(|file| !file.parsed).map(|file| file.text.as_str())
}

fn count_words(files: &[File]) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for name in texts(files).flat_map(names) {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

/// The variables in Jinja's tags, and behind a `$`. A name behind a dot is a part of something else.
fn referenced_names(files: &[File]) -> HashSet<&str> {
    let mut found = HashSet::new();
    for text in texts(files) {
        let tags = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
        found.extend(tags.flat_map(names).filter(|name| !text[..range_of(text, name).start].ends_with('.')));
        let behind_dollars = text.split('$').skip(1).map(|rest| rest.trim_start_matches('{'));
        found.extend(behind_dollars.filter_map(|rest| rest.split(|character| !is_of_name(character)).next()));
    }
    found
}

/// How often the scalar's anchor is used, if it has one.
fn aliases_of(place: &Place, text: &str) -> usize {
    const ANCHOR_BYTES: usize = 256;
    let before = &text[text.floor_char_boundary(place.span.start.saturating_sub(ANCHOR_BYTES))..place.span.start];
    let word = line_at(before, before.len()).trim_end_matches(['"', '\'', ' ']).rsplit([' ', '[']).next();
    let Some(anchor) = word.and_then(|word| word.strip_prefix('&')) else { return 0 };
    let is_whole = |rest: &&str| !rest.starts_with(|next: char| is_of_name(next) || next == '-');
    text.split(&format!("*{anchor}")).skip(1).filter(is_whole).count()
}
