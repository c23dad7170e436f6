//! Characters that chats and word processors put in place of plain ones.

use crate::order::Order;
use std::ops::Range;

/// The character's name, and what was meant by it.
pub fn identify(character: char) -> Option<(&'static str, &'static str)> {
    match character {
        '\u{a0}' | '\u{202f}' | '\u{2007}' => Some(("a no-break space", " ")),
        '\u{200b}' | '\u{2060}' | '\u{feff}' => Some(("an invisible character", "")),
        '“' | '”' | '„' => Some(("a typographic quote", "\"")),
        '‘' | '’' => Some(("a typographic quote", "'")),
        _ => None,
    }
}

pub fn is_stray(character: char) -> bool {
    identify(character).is_some()
}

/// A space, a tab, or a stray character that is no quote.
pub fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t') || identify(character).is_some_and(|(_, meant)| meant.trim().is_empty())
}

/// What follows the indentation and the dashes of one line of YAML.
#[derive(Default)]
pub struct Content {
    /// The stray characters that stand where YAML expects punctuation, by their offsets. Those in a value, in plain
    /// quotes or in a comment are the author's own.
    pub strays: Vec<(usize, char)>,
    /// Plain quotes would give a backslash or an inner quote a meaning.
    pub has_escapes: bool,
    /// It has a key only once a stray space after the colon is mended.
    pub has_hidden_key: bool,
    /// The scalar that it ends with, outside any brackets. Deeper lines would continue it.
    pub value: Option<Range<usize>>,
    pub has_key: bool,
}

impl Content {
    pub fn of(text: &str) -> Content {
        let mut content = Content::default();
        let (mut quotes, mut needs_quotes) = (Vec::new(), false);
        let (mut at, mut depth) = (0, 0_usize);
        while let Some(next) = text[at..].chars().next() {
            let rest = &text[at..];
            let length = match next {
                '#' => break,
                '[' | '{' | ']' | '}' | ',' | ':' if depth > 0 || !rest.starts_with("::") => {
                    depth = if matches!(next, '[' | '{') { depth + 1 } else { depth };
                    depth = depth.saturating_sub(usize::from(matches!(next, ']' | '}')));
                    if next == ':' && depth == 0 {
                        (content.has_key, content.value) = (true, None);
                    }
                    1
                }
                _ if is_blank(next) => {
                    let run = &rest[..rest.len() - rest.trim_start_matches(is_blank).len()];
                    // After a plain space, a stray one starts the value.
                    if depth > 0 || is_stray(next) {
                        content.has_hidden_key |= depth == 0 && text[..at].ends_with(':');
                        let strays = run.char_indices().filter(|&(_, found)| is_stray(found));
                        content.strays.extend(strays.map(|(offset, found)| (at + offset, found)));
                    }
                    run.len()
                }
                '&' | '!' => rest.find(is_blank).unwrap_or(rest.len()),
                _ => {
                    let mut length = scalar_length(rest, depth > 0, content.has_key);
                    if let Some((inner, closer)) = in_typographic_quotes(rest) {
                        let close = next.len_utf8() + inner.len();
                        quotes.extend([(at, next), (at + close, closer)]);
                        length = close + closer.len_utf8();
                        needs_quotes |= rest[length..].starts_with(':') || inner.contains(": ") || inner.ends_with(':');
                        content.has_escapes |= inner.contains(['\\', '"', '\'']);
                    }
                    content.value = (depth == 0).then_some(at..at + length);
                    length
                }
            };
            at += length;
        }
        // Around a value that parses as it stands, they may be meant.
        content.has_escapes &= needs_quotes;
        if needs_quotes {
            content.strays.append(&mut quotes);
            content.strays.order();
        }
        content
    }
}

/// The text between a pair of typographic quotes that wrap a whole key or value, and the closing one.
fn in_typographic_quotes(text: &str) -> Option<(&str, char)> {
    let mut characters = text.chars();
    let quote = identify(characters.next()?)?.1;
    let rest = characters.as_str();
    let (end, closer) =
        rest.char_indices().find(|&(_, character)| identify(character).is_some_and(|(_, meant)| meant == quote))?;
    let after = rest[end + closer.len_utf8()..].trim_start_matches(is_blank);
    (after.is_empty() || after.starts_with([':', ',', ']', '}', '#'])).then_some((&rest[..end], closer))
}

/// How far the scalar at the start of `text` goes on this line.
fn scalar_length(text: &str, is_in_flow: bool, is_after_key: bool) -> usize {
    let mut characters = text.char_indices();
    let first = characters.next().map(|(_, first)| first);
    let is_quoted = matches!(first, Some('"' | '\''));
    while let Some((at, character)) = characters.next() {
        let after = &text[at + character.len_utf8()..];
        let ends = match character {
            '\\' if first == Some('"') => characters.next().is_none(),
            _ if is_quoted && Some(character) == first => return at + 1,
            _ if is_quoted => false,
            ':' => (is_in_flow || !is_after_key) && after.chars().next().is_none_or(is_blank),
            ',' | ']' | '}' => is_in_flow,
            other => other == ' ' && after.starts_with('#'),
        };
        if ends {
            return at;
        }
    }
    text.len()
}

/// Binary data shows its control characters within this many bytes.
const SNIFFED_BYTES: usize = 4096;

pub fn is_binary(text: &str) -> bool {
    text.bytes().take(SNIFFED_BYTES).filter(|&byte| byte < 9 || (14..27).contains(&byte)).count() > 1
}
