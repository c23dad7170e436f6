//! Patterns with `*`, `**`, `?`, `[a-z]` and `{a,b}`.

use regex_lite::Regex;

pub struct Glob(Option<Regex>);

impl Glob {
    /// Only `**` matches a slash.
    pub fn of_paths(pattern: &str) -> Glob {
        Glob::new(pattern, "[^/]")
    }

    /// A slash is a character like any other.
    pub fn of_text(pattern: &str) -> Glob {
        Glob::new(pattern, ".")
    }

    fn new(pattern: &str, any: &str) -> Glob {
        let (mut regex, mut rest, mut is_in_choice) = (String::new(), pattern, false);
        while let Some(first) = rest.chars().next() {
            let (length, piece) = match first {
                _ if rest.starts_with("**/") => (3, "(?:.*/)?".into()),
                _ if rest.starts_with("**") => (2, ".*".into()),
                '*' => (1, format!("{any}*")),
                '?' => (1, any.into()),
                '[' => rest.find(']').map_or((1, "\\[".into()), |end| (end + 1, rest[..=end].replace("[!", "[^"))),
                '{' => (1, "(?:".into()),
                ',' if is_in_choice => (1, "|".into()),
                '}' => (1, ")".into()),
                _ => (first.len_utf8(), regex_lite::escape(&rest[..first.len_utf8()])),
            };
            is_in_choice = first == '{' || (is_in_choice && first != '}');
            regex += &piece;
            rest = &rest[length..];
        }
        Glob(Regex::new(&format!("^(?s:{regex})$")).ok())
    }

    /// A malformed pattern matches nothing.
    pub fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text))
    }
}

/// The whole folders before a pattern's first wildcard, and the rest.
pub fn split_at_wildcard(pattern: &str) -> (&str, &str) {
    let literal = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    pattern.split_at(literal.rfind('/').map_or(0, |slash| slash + 1))
}
