//! The `#` comments that bear on a line. A `#` inside a string starts none.

use super::{line_at, range_of};

/// The comment that ends the line at `offset`, and the one that stands alone above it, each without its `#`.
pub fn comments_at(text: &str, offset: usize) -> impl Iterator<Item = &str> {
    // Of a line that is too long to be seen from its start, it is not known which quotes are open.
    let line = Some(line_at(text, offset)).filter(|line| starts_line(text, line));
    let beside = line.and_then(|line| match ending(line) {
        Ending::Comment(comment) => Some(comment),
        Ending::Value | Ending::OpenQuote => None,
    });
    beside.into_iter().chain(line.and_then(|line| above(text, line)))
}

fn above<'t>(text: &'t str, line: &'t str) -> Option<&'t str> {
    let previous = line_before(text, line)?;
    let comment = previous.trim_start_matches(' ').strip_prefix('#')?;
    if indent(previous) <= indent(line) {
        return Some(comment);
    }
    // What is indented further may be the last line of a string.
    let mut earlier = std::iter::successors(line_before(text, previous), |line| line_before(text, line));
    let owner = earlier.find(|owner| !owner.trim().is_empty() && indent(owner) < indent(previous));
    (!owner.is_some_and(opens_string)).then_some(comment)
}

fn starts_line(text: &str, line: &str) -> bool {
    let before = &text[..range_of(text, line).start];
    before.is_empty() || before.ends_with(['\n', '\r'])
}

fn line_before<'t>(text: &'t str, line: &str) -> Option<&'t str> {
    let before = &text[..range_of(text, line).start];
    let before = before.strip_suffix("\r\n").or(before.strip_suffix(['\n', '\r']))?;
    Some(line_at(text, before.len())).filter(|line| starts_line(text, line))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn opens_string(line: &str) -> bool {
    let value = match ending(line) {
        Ending::OpenQuote => return true,
        Ending::Comment(comment) => &line[..line.len() - comment.len() - 1],
        Ending::Value => line,
    };
    value.trim_end().trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '+').ends_with(['|', '>'])
}

enum Ending<'t> {
    Value,
    OpenQuote,
    Comment(&'t str),
}

fn ending(line: &str) -> Ending<'_> {
    let (mut quote, mut previous) = (None, ' ');
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (Some('"'), '\\') => drop(characters.next()),
            (Some(open), _) if character == open => quote = None,
            // After a letter, it is an apostrophe.
            (None, '"' | '\'') if !previous.is_alphanumeric() => quote = Some(character),
            (None, '#') if previous.is_whitespace() => return Ending::Comment(&line[at + 1..]),
            _ => {}
        }
        previous = character;
    }
    if quote.is_some() { Ending::OpenQuote } else { Ending::Value }
}
