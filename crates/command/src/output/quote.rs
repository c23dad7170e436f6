//! What a report shows of a line: the marked values, the keys that they stand under, and addresses beside them.
//! All else is cut, since any of it may be secret.

use super::escape::printable;
use netvet_base::net::mention::mentions;
use netvet_base::source::{hidden_parts, range_of};
use std::ops::Range;

const CUT: &str = "...";
/// How much is looked at on each side of a mark, and within it. Minified JSON is all one line.
const CONTEXT_BYTES: usize = 80;
const MARK_BYTES: usize = 160;
/// Enough to see what opens a variable, or follows a key.
const NEIGHBOUR_BYTES: usize = 4;
const TERRAFORM_SCOPES: [&str; 6] = ["var", "local", "module", "data", "each", "dependency"];

pub struct Quote {
    /// Safe to print.
    pub text: String,
    /// Where each mark now lies.
    pub marks: Vec<Range<usize>>,
}

/// `names` are the words that the finding shows anyway.
pub fn quote(line: &str, marks: &[Range<usize>], names: &[&str]) -> Quote {
    let mut edges: Vec<usize> = marks.iter().flat_map(|mark| [mark.start, mark.end]).chain([0, line.len()]).collect();
    edges.sort_unstable();
    edges.dedup();
    let (mut text, mut moved) = (String::new(), vec![0]);
    for edge in edges.windows(2) {
        let part = &line[edge[0]..edge[1]];
        let is_marked = marks.iter().any(|mark| mark.contains(&edge[0]));
        let leads_to_mark = marks.iter().any(|mark| mark.start == edge[1]);
        let shown =
            if is_marked { marked(line, edge[0]..edge[1], names) } else { unmarked(part, edge[0] == 0, leads_to_mark) };
        text += &printable(&shown).replace('\t', "    ");
        moved.push(text.len());
    }
    let now_at = |edge| moved[edges.partition_point(|&other| other < edge)];
    Quote { text, marks: marks.iter().map(|mark| now_at(mark.start)..now_at(mark.end)).collect() }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || "[]{}(),=\"'".contains(character)
}

/// Words, and single separators between them.
fn tokens(text: &str) -> Vec<&str> {
    let pieces = text.split_inclusive(is_separator);
    let halves = pieces.flat_map(|piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(is_separator).len())));
    halves.filter(|token| !token.is_empty()).collect()
}

/// Punctuation, an address or range, or the port or prefix length behind one.
fn is_harmless(token: &str) -> bool {
    let is_suffix = token.strip_prefix([':', '/']).is_some_and(|number| number.parse::<u16>().is_ok());
    let is_address = || {
        let mut rest = token.to_string();
        for mention in mentions(token).collect::<Vec<_>>().into_iter().rev() {
            rest.replace_range(mention.span, "");
        }
        rest.len() < token.len() && rest.len() <= "/128-/128".len() && rest.chars().all(|c| "0123456789:/-".contains(c))
    };
    token.chars().all(is_separator) || matches!(token, "-" | ":" | "|" | ">" | "\\") || is_suffix || is_address()
}

/// Whether the token is a key or a flag, given those that follow it.
fn is_key(token: &str, after: &[&str]) -> bool {
    let name = token.strip_suffix(':').unwrap_or(token);
    let mut next = after.iter().filter(|token| !matches!(**token, "\"" | "'" | " " | "\t"));
    let leads_to_value = match next.next() {
        Some(&":") => true,
        // Base64 ends in `=` too, and then no value follows.
        Some(&"=") => !after.starts_with(&["=", " "]) && !matches!(next.next(), Some(&("=" | "," | "]" | "}" | ")"))),
        _ => false,
    };
    name.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
        && (name != token || name.starts_with("--") || leads_to_value)
}

/// `var.cidr`, or `aws_vpc.main.id`.
fn is_reference(token: &str) -> bool {
    let is_scope =
        |scope: &str| TERRAFORM_SCOPES.contains(&scope) || (scope.contains('_') && scope == scope.to_lowercase());
    token.split_once('.').is_some_and(|(scope, _)| is_scope(scope))
        && token.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

/// A faulty value may be a secret in the wrong place, so it is masked as in a message. Keys and names show.
fn marked(line: &str, mark: Range<usize>, names: &[&str]) -> String {
    let end = line.floor_char_boundary(mark.end.min(mark.start + MARK_BYTES));
    let start = line.floor_char_boundary(mark.start.saturating_sub(NEIGHBOUR_BYTES));
    let hidden = hidden_parts(&line[start..end]);
    let is_hidden = |at: usize| hidden.iter().any(|part| part.contains(&(at - start)));
    let mut all = tokens(&line[mark.start..end]);
    let inside = all.len();
    let behind = &line[end..line.floor_char_boundary(end + NEIGHBOUR_BYTES)];
    // No value follows the end of the line.
    all.extend(tokens(behind).into_iter().chain((behind.trim_matches(['"', '\'']).is_empty()).then_some(",")));
    let (mut shown, mut is_cut) = (String::new(), false);
    for (index, token) in all[..inside].iter().enumerate() {
        let is_name = is_key(token, &all[index + 1..])
            || is_reference(token)
            || names.contains(token)
            || matches!(*token, "true" | "false");
        for (offset, character) in token.char_indices() {
            let was_cut = std::mem::replace(&mut is_cut, !is_name && is_hidden(range_of(line, token).start + offset));
            if !is_cut {
                shown.push(character);
            } else if !was_cut {
                shown += CUT;
            }
        }
    }
    if end < mark.end && !is_cut { shown + CUT } else { shown }
}

/// The text before, between or behind marks.
fn unmarked(text: &str, starts_line: bool, leads_to_mark: bool) -> String {
    let is_long = text.len() > 2 * CONTEXT_BYTES;
    let front = tokens(&text[..if is_long { text.floor_char_boundary(CONTEXT_BYTES) } else { text.len() }]);
    let back = tokens(&text[if is_long { text.ceil_char_boundary(text.len() - CONTEXT_BYTES) } else { 0 }..]);
    let harmless = |tokens: &[&str]| tokens.iter().take_while(|token| is_harmless(token)).count();

    let mut head = if starts_line && is_long { 0 } else { harmless(&front) };
    if starts_line && !is_long && front.get(head).is_some_and(|token| is_key(token, &front[head + 1..])) {
        head += 1 + harmless(&front[head + 1..]);
    }
    let mut tail = back.len();
    if leads_to_mark {
        let start_of_harmless =
            |end: usize| back[..end].iter().rposition(|token| !is_harmless(token)).map_or(0, |at| at + 1);
        tail = start_of_harmless(tail);
        // The first token of a window may be the end of a longer word.
        if tail > usize::from(is_long) && is_key(back[tail - 1], &back[tail..]) {
            tail = start_of_harmless(tail - 1);
        }
    }
    if !is_long && head >= tail { text.into() } else { [&front[..head].concat(), CUT, &back[tail..].concat()].concat() }
}
