//! An edit's text is output too, so it must not repeat what may not be shown of the value that it replaces.

use netvet_base::source::{Place, hidden_parts, range_of};

/// Edits to the same effect, which leave in place the hidden words of the old text that the new one keeps.
pub fn around_hidden_words(place: Place, new: String, file_text: &str) -> Vec<(Place, String)> {
    let old = file_text.get(place.span.clone()).unwrap_or("");
    let Some(changes) = changes(old, &new) else { return vec![(place, new)] };
    let start = place.span.start;
    let edit = |(was, is): (&str, &str)| {
        let span = range_of(old, was);
        (place.with_span(start + span.start..start + span.end, place.editable), is.into())
    };
    changes.into_iter().filter(|(was, is)| was != is).map(edit).collect()
}

/// What stands before, between and behind the hidden words, in each text. `None` if the new one lacks one of them.
fn changes<'t>(old: &'t str, new: &'t str) -> Option<Vec<(&'t str, &'t str)>> {
    let hidden = hidden_parts(old);
    let words = hidden.into_iter().flat_map(|part| old[part].split(|character: char| !character.is_alphanumeric()));
    let (mut changes, mut copied, mut rest) = (Vec::new(), 0, new);
    for word in words.filter(|word| !word.is_empty()) {
        let (span, (before, behind)) = (range_of(old, word), rest.split_once(word)?);
        changes.push((&old[copied..span.start], before));
        (copied, rest) = (span.end, behind);
    }
    changes.push((&old[copied..], rest));
    Some(changes)
}
