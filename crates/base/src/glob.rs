//! Patterns with `*`, `**`, `?`, `[a-z]` and `{a,b}`.
//!
//! A match follows every way through the pattern at once, so it costs at most the pattern's length times the text's.
//! The small libraries backtrack, or never let `*` match a slash; `globset` brings a whole regular expression engine.

use crate::order::Order;
use std::ops::RangeInclusive;

pub struct Glob(Vec<Token>);

enum Token {
    One(Characters),
    /// Any number of them.
    Run(Characters),
    /// `**/`: any number of whole folders.
    Folders,
    Open,
    Or,
    Close,
}

#[derive(Clone)]
enum Characters {
    All,
    Only(char),
    Except(char),
    Class { is_negated: bool, ranges: Vec<RangeInclusive<char>> },
}

impl Glob {
    /// Only `**` matches a slash.
    pub fn of_paths(pattern: &str) -> Glob {
        Glob::new(pattern, &Characters::Except('/'))
    }

    /// A slash is a character like any other.
    pub fn of_text(pattern: &str) -> Glob {
        Glob::new(pattern, &Characters::All)
    }

    /// Only `*` and `?` mean anything, and they match a slash too.
    pub fn of_wildcards(pattern: &str) -> Glob {
        Glob(pattern.chars().map(|character| Token::of(character, &Characters::All)).collect())
    }

    fn new(pattern: &str, any: &Characters) -> Glob {
        let (mut tokens, mut rest, mut depth) = (Vec::new(), pattern, 0_usize);
        while let Some(first) = rest.chars().next() {
            let (length, token) = match first {
                '*' if rest.starts_with("**/") => (3, Token::Folders),
                '*' if rest.starts_with("**") => (2, Token::Run(Characters::All)),
                '[' if rest.contains(']') => {
                    let inside = rest[1..].split(']').next().unwrap_or("");
                    (inside.len() + 2, Token::One(Characters::class(inside)))
                }
                '{' => (1, Token::Open),
                ',' if depth > 0 => (1, Token::Or),
                '}' if depth > 0 => (1, Token::Close),
                _ => (first.len_utf8(), Token::of(first, any)),
            };
            depth = depth + usize::from(matches!(token, Token::Open)) - usize::from(matches!(token, Token::Close));
            tokens.push(token);
            rest = &rest[length..];
        }
        Glob(tokens)
    }

    /// A pattern with an unclosed brace matches nothing.
    pub fn matches(&self, text: &str) -> bool {
        // The offsets at which the pattern so far can end, in order.
        let mut reached = vec![0];
        // For each open brace: where it starts, and where its earlier choices end.
        let mut braces: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
        for token in &self.0 {
            match token {
                Token::One(characters) => {
                    reached = reached.iter().filter_map(|&at| characters.step(text, at)).collect()
                }
                Token::Run(characters) => reached = characters.runs(text, &reached),
                Token::Folders => {
                    let first = reached.first().copied().unwrap_or(text.len());
                    reached.extend(text[first..].match_indices('/').map(|(slash, _)| first + slash + 1));
                }
                Token::Open => braces.push((reached.clone(), Vec::new())),
                Token::Or => {
                    if let Some((starts, ends)) = braces.last_mut() {
                        ends.extend(std::mem::replace(&mut reached, starts.clone()));
                    }
                }
                Token::Close => reached.extend(braces.pop().into_iter().flat_map(|(_, ends)| ends)),
            }
            reached.order();
            reached.dedup();
            if reached.is_empty() && braces.is_empty() {
                return false;
            }
        }
        braces.is_empty() && reached.last() == Some(&text.len())
    }
}

impl Token {
    fn of(character: char, any: &Characters) -> Token {
        match character {
            '*' => Token::Run(any.clone()),
            '?' => Token::One(any.clone()),
            _ => Token::One(Characters::Only(character)),
        }
    }
}

impl Characters {
    fn class(inside: &str) -> Characters {
        let listed = inside.strip_prefix(['!', '^']);
        let characters: Vec<char> = listed.unwrap_or(inside).chars().collect();
        let (mut ranges, mut rest) = (Vec::new(), characters.as_slice());
        while let [first, after @ ..] = rest {
            let (last, after) = if let ['-', last, after @ ..] = after { (last, after) } else { (first, after) };
            ranges.push(*first..=*last);
            rest = after;
        }
        Characters::Class { is_negated: listed.is_some(), ranges }
    }

    /// The offset after the character at `at`, if it is one of these.
    fn step(&self, text: &str, at: usize) -> Option<usize> {
        let next = text[at..].chars().next()?;
        let is_one = match self {
            Characters::All => true,
            Characters::Only(character) => next == *character,
            Characters::Except(character) => next != *character,
            Characters::Class { is_negated, ranges } => ranges.iter().any(|range| range.contains(&next)) != *is_negated,
        };
        is_one.then_some(at + next.len_utf8())
    }

    /// Where a run of these can end, from any of the `starts`.
    fn runs(&self, text: &str, starts: &[usize]) -> Vec<usize> {
        let mut ends = Vec::new();
        for &start in starts {
            if ends.last().is_none_or(|&last| last < start) {
                ends.extend(std::iter::successors(Some(start), |&at| self.step(text, at)));
            }
        }
        ends
    }
}

/// The whole folders before a pattern's first wildcard, and the rest.
pub fn split_at_wildcard(pattern: &str) -> (&str, &str) {
    let literal = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    pattern.split_at(literal.rfind('/').map_or(0, |slash| slash + 1))
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn each_dialect_gives_its_characters_their_meaning() {
        // Whether it matches as paths, as text, and as wildcards.
        for (pattern, text, expected) in [
            ("apps/*", "apps/a", [true, true, true]),
            ("apps/*", "apps/a/b", [false, true, true]),
            ("**/a.yaml", "a.yaml", [true, true, false]),
            ("x/**/a", "x/y/z/a", [true, true, true]),
            ("x/**/a", "x/ya", [false, false, false]),
            ("?b", "éb", [true, true, true]),
            ("n[0-9x][!a]", "n7b", [true, true, false]),
            ("n[0-9x][!a]", "n7a", [false, false, false]),
            ("[id]", "[id]", [false, false, true]),
            ("*.{y{a,}ml,json}", "a.yml", [true, true, false]),
            ("{a,b", "b", [false, false, false]),
            ("", "", [true, true, true]),
        ] {
            let matched = [Glob::of_paths, Glob::of_text, Glob::of_wildcards].map(|glob| glob(pattern).matches(text));
            assert_eq!(matched, expected, "{pattern} on {text}");
        }
    }

    #[test]
    fn patterns_that_a_backtracking_matcher_would_never_finish() {
        for piece in ["*a", "{a,a}", "{*,a}", "**/a"] {
            let glob = Glob::of_paths(&(piece.repeat(100) + "b"));
            assert!(!glob.matches(&"a".repeat(100)) && glob.matches(&("a".repeat(100) + "b")), "{piece}");
        }
    }
}
