//! Characters that chats and word processors put in place of plain ones.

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

/// The stray characters of a line that stand where YAML expects punctuation, with their offsets.
/// Those in quotes, in the middle of a value or in a comment are the author's own.
pub fn structural(line: &str) -> Vec<(usize, char)> {
    // From a plain quote on, the line is a value that is already well delimited.
    let content = line.split(['#', '"', '\'']).next().unwrap_or(line);
    let is_edge = |c: Option<char>| c.is_none_or(|c| ":-,[]{}".contains(c));
    let is_filler = |&c: &char| c == ' ' || is_stray(c);
    let strays = content.char_indices().filter(|&(_, character)| is_stray(character));
    let at_edge = |&(at, _): &(usize, char)| {
        is_edge(content[..at].chars().rev().take(200).find(|c| !is_filler(c)))
            || is_edge(content[at..].chars().take(200).find(|c| !is_filler(c)))
    };
    strays.filter(at_edge).collect()
}
