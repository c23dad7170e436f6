//! Keeps text from the user's files from acting on a terminal or a CI runner.

/// Control characters, and the invisible ones that hide, break or reorder text.
fn is_unprintable(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// The text with each character that would not show written as an escape, but for those that are `spared`.
pub fn escaped(text: &str, spared: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            _ if !is_unprintable(character) || spared(character) => shown.push(character),
            '\n' => shown += "\\n",
            _ => shown += &format!("\\u{:04x}", u32::from(character)),
        }
    }
    shown
}

/// The text on one line. Tabs stay.
pub fn printable(text: &str) -> String {
    escaped(text, |_| false)
}

/// GitHub Actions and Azure Pipelines obey `##[name]` and `##vso[name]` anywhere in a line.
pub fn without_log_commands(text: &str) -> String {
    text.replace("##[", "#\\#[").replace("##vso[", "#\\#vso[")
}

/// GitHub Actions also obeys `::name …::` at the start of a line. `::ffff:10.0.0.1` is none.
pub fn inert_line(line: &str) -> String {
    let mut line = without_log_commands(line);
    let command = line.trim_start().strip_prefix("::").and_then(|rest| rest.split_once("::"));
    let name = command.and_then(|(command, _)| command.split(' ').next()).unwrap_or_default();
    if name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
        line.insert(line.len() - line.trim_start().len(), '\\');
    }
    line
}

/// The same JSON value, safe to show.
pub fn inert_json(json: &str) -> String {
    escaped(json, |character| character == '\n').replace("##[", "\\u0023#[").replace("##vso[", "\\u0023#vso[")
}
