//! What output may show of a value: its addresses and numbers, a URL's host, and the names of variables.
//! Anything else may be a secret, whatever its key is called.

use super::range_of;
use crate::net::mention::mentions;
use std::ops::Range;

const MASK: char = '…';
/// Of a longer value, a message quotes only the start.
const QUOTED_CHARACTERS: usize = 80;
/// Those of a port. A longer number is no part of an address.
const MOST_DIGITS: usize = 5;
const VARIABLE_OPENERS: [&str; 6] = ["${", "$(", "{{-", "{{", "%{", "<%="];

/// The text with `…` for each stretch that may not be shown.
pub fn masked(text: &str) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for hidden in hidden_parts(text) {
        result += &text[copied..hidden.start];
        result.push(MASK);
        copied = hidden.end;
    }
    result + &text[copied..]
}

/// How a message calls a value: masked and in backticks, or "this value" if nothing of it may be shown.
pub fn quoted(text: &str) -> String {
    let shown = masked(text);
    if shown.contains(MASK) && !shown.contains(char::is_alphanumeric) {
        return "this value".into();
    }
    quoted_name(&shown)
}

/// How a message calls a key or a name, which is shown as it is.
pub fn quoted_name(name: &str) -> String {
    match name.char_indices().nth(QUOTED_CHARACTERS) {
        Some((cut, _)) => format!("`{}{MASK}`", &name[..cut]),
        None => format!("`{name}`"),
    }
}

/// URLs or `host:port`, as in `a,b` or `name=a,name=b`. Their names are shown too, unless they hold anything else.
pub fn masked_endpoints(text: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || ".-_:[],=".contains(character);
    if text.replace("://", "").chars().all(is_plain) { text.into() } else { masked(text) }
}

/// The stretches that may not be shown, in order.
pub fn hidden_parts(text: &str) -> Vec<Range<usize>> {
    let mut is_shown: Vec<bool> = text.bytes().map(|byte| byte.is_ascii_whitespace()).collect();
    for part in numbers(text).into_iter().chain(url_parts(text)).chain(variables(text)) {
        is_shown[part].fill(true);
    }
    if let Some(credentials) = credentials(text) {
        is_shown[credentials].fill(false);
    }
    let mut hidden: Vec<Range<usize>> = Vec::new();
    let mut follows_hidden = false;
    for (at, character) in text.char_indices().filter(|&(_, character)| !is_punctuation(character)) {
        let end = at + character.len_utf8();
        match hidden.last_mut() {
            _ if is_shown[at] => {}
            Some(last) if follows_hidden => last.end = end,
            _ => hidden.push(at..end),
        }
        follows_hidden = !is_shown[at];
    }
    hidden
}

/// It is shown, unless it stands between two hidden characters.
fn is_punctuation(character: char) -> bool {
    character.is_whitespace() || ".,:;/-@=|$%!\"'“”‘’<>()[]{}".contains(character)
}

/// Addresses, and words that are meant as one, or as a port or a length: `10.0.0.300`, `fd00:::1`, `30000-32767`.
fn numbers(text: &str) -> Vec<Range<usize>> {
    let words = text.split(|character: char| character.is_whitespace() || ",;=\"'()[]{}@".contains(character));
    let mut found: Vec<_> = words.filter(|word| is_numeric(word)).map(|word| range_of(text, word)).collect();
    for mention in mentions(text) {
        let length_or_port = text[mention.span.end..].strip_prefix(['/', ':']).map(first_word);
        let end =
            length_or_port.filter(|word| is_number(word)).map_or(mention.span.end, |word| range_of(text, word).end);
        found.push(mention.span.start..end);
    }
    found
}

fn is_numeric(word: &str) -> bool {
    let may_be_ipv6 = word.matches(':').count() > 1;
    let is_group = |part: &str| may_be_ipv6 && part.len() <= 4 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    let parts = || word.split(['.', ':', '/', '-']).filter(|part| !part.is_empty());
    let mut others = parts().filter(|part| !is_number(part) && !is_group(part));
    // One slip of the hand, as in `10.0.0.O/24`.
    others.next().is_none_or(|slip| slip.len() <= 3 && parts().count() >= 4 && others.next().is_none())
}

fn is_number(word: &str) -> bool {
    word.len() <= MOST_DIGITS && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn first_word(text: &str) -> &str {
    start_of(text, "")
}

/// The letters and digits that start the text, with any of these characters among them.
fn start_of<'t>(text: &'t str, among: &str) -> &'t str {
    &text[..text
        .find(|character: char| !character.is_ascii_alphanumeric() && !among.contains(character))
        .unwrap_or(text.len())]
}

/// The scheme, host and port of each URL.
fn url_parts(text: &str) -> Vec<Range<usize>> {
    let credentials = credentials(text).unwrap_or_default();
    let mut found = Vec::new();
    for (at, separator) in text.match_indices("://") {
        let before = text[..at].trim_end_matches(|character: char| character.is_ascii_lowercase());
        let start = at + separator.len();
        let host = start_of(&text[if start == credentials.start { credentials.end + 1 } else { start }..], ".-");
        let end = range_of(text, host).end;
        let port = text[end..].strip_prefix(':').map(first_word).filter(|port| is_number(port));
        found.push(before.len()..at);
        if text[end..].chars().next().is_none_or(|next| next.is_whitespace() || ":/,?#\"'$".contains(next)) {
            found.extend([host].into_iter().chain(port).map(|part| range_of(text, part)));
        }
    }
    found
}

/// All that may be a user and a password. A password may hold any character, so the last `@` ends it.
fn credentials(text: &str) -> Option<Range<usize>> {
    let end = text.rfind('@')?;
    Some(text[..end].find("://").map_or(0, |scheme_end| scheme_end + "://".len())..end)
}

/// The name in `${NAME}`, `{{ a.name }}` or `$NAME`, without any default or argument behind it.
fn variables(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for opener in VARIABLE_OPENERS {
        let names = text.match_indices(opener).map(|(at, _)| start_of(text[at + opener.len()..].trim_start(), "_."));
        found.extend(names.map(|name| range_of(text, name)));
    }
    for (at, _) in text.match_indices(['$', '<']) {
        let name = start_of(&text[at + 1..], "_");
        let is_in_one_case = !(name.contains(char::is_lowercase) && name.contains(char::is_uppercase));
        if is_in_one_case && !text[..at].ends_with(char::is_alphanumeric) {
            found.push(range_of(text, name));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_hosts_and_variables_are_shown() {
        for text in [
            "10.0.0.0/33, fd00:::1",
            " 10.0.0.O/24",
            "[fd00::1]:6443",
            "30000-32767",
            "https://k8s.example.com:6443",
            "${POD_CIDR},{{ net.pods }},$POD_NET,<POD_CIDR>",
        ] {
            assert_eq!(masked(text), text);
        }
    }

    #[test]
    fn all_else_is_masked() {
        for (text, shown) in [
            ("https://root:p@ss/10.1.1.1@fd00::21:2379/v3?key=k", "https://…@fd00::21:2379/…"),
            ("root:1234@10.0.0.1:22", "…@10.0.0.1:22"),
            ("10.0.0.0/8 --token abcdef.0123456789abcdef", "10.0.0.0/8 --…"),
            ("{{ pods | default('hunter2') }}", "{{ pods | …') }}"),
            ("pa$Word 123456", "…"),
            ("sésame", "…"),
        ] {
            assert_eq!(masked(text), shown);
        }
        assert_eq!(quoted("\"hunter2\""), "this value");
    }
}
