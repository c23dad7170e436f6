//! Strict JSON, for requests. The user's own JSON files go through `source`, which keeps spans.

use super::Json;
use crate::limits;
use crate::net::grammar::digits;

#[derive(Debug)]
pub enum ParseError {
    /// The offset of the first byte that makes no sense.
    Malformed(usize),
    TooLarge,
}

pub fn parse(text: &str) -> Result<Json, ParseError> {
    let mut parser = Parser { text, at: 0, values: 0, is_too_large: false };
    match parser.value(0).filter(|_| parser.token().is_none()) {
        Some(value) => Ok(value),
        None if parser.is_too_large => Err(ParseError::TooLarge),
        None => Err(ParseError::Malformed(parser.at)),
    }
}

struct Parser<'t> {
    text: &'t str,
    at: usize,
    values: usize,
    is_too_large: bool,
}

impl Parser<'_> {
    /// The next byte that is not blank.
    fn token(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() && matches!(bytes[self.at], b' ' | b'\n' | b'\r' | b'\t') {
            self.at += 1;
        }
        bytes.get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.token() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        self.values += 1;
        self.is_too_large = depth > limits::NESTING || self.values > limits::REQUEST_VALUES;
        match self.token().filter(|_| !self.is_too_large)? {
            b'"' => self.string().map(Json::String),
            b'[' => {
                let mut items = Vec::new();
                while self.has_next(b']', items.is_empty())? {
                    items.push(self.value(depth + 1)?);
                }
                Some(Json::Array(items))
            }
            b'{' => {
                let mut entries = Vec::new();
                while self.has_next(b'}', entries.is_empty())? {
                    let key = self.string().filter(|_| self.eat(b':'))?;
                    entries.push((key.into(), self.value(depth + 1)?));
                }
                Some(Json::Object(entries))
            }
            _ => self.word(),
        }
    }

    /// Steps over the opening bracket or a comma, and says whether an element follows.
    fn has_next(&mut self, closer: u8, is_first: bool) -> Option<bool> {
        self.at += usize::from(is_first);
        if self.eat(closer) { Some(false) } else { (is_first || self.eat(b',')).then_some(true) }
    }

    fn word(&mut self) -> Option<Json> {
        let rest = &self.text[self.at..];
        let word =
            &rest[..rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count()];
        let value = match word {
            "null" => Json::Null,
            "true" | "false" => Json::Bool(word == "true"),
            _ => Json::Number(is_number(word).then_some(word)?.into()),
        };
        self.at += word.len();
        Some(value)
    }

    fn string(&mut self) -> Option<String> {
        self.eat(b'"').then_some(())?;
        let (text, bytes) = (self.text, self.text.as_bytes());
        // The string can be most of the request, so it gets all its room at once.
        let (mut end, mut has_escape) = (self.at, false);
        while *bytes.get(end).filter(|&&byte| byte >= b' ')? != b'"' {
            has_escape |= bytes[end] == b'\\';
            end += 1 + usize::from(bytes[end] == b'\\');
        }
        let mut value = String::with_capacity(end - self.at);
        while has_escape && let Some(length) = bytes[self.at..end].iter().position(|&byte| byte == b'\\') {
            value += &text[self.at..self.at + length];
            self.at += length;
            let (character, length) = unescape(&text[self.at..end])?;
            value.push(character);
            self.at += length;
        }
        value += &text[self.at..end];
        self.at = end + 1;
        Some(value)
    }
}

/// The character that the JSON escape at the start of `text` stands for, and the escape's length.
pub fn unescape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| digits(text.get(at..at + 6)?.strip_prefix("\\u")?, 16);
    match (unit(0), unit(6)) {
        (Some(high @ 0xd800..0xdc00), Some(low @ 0xdc00..0xe000)) => {
            Some((char::from_u32(0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff))?, 12))
        }
        // Half a pair is what JavaScript's own encoder makes of it.
        (Some(code), _) => Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), 6)),
        (None, _) => {
            let position = b"\"\\/bfnrt".iter().position(|letter| text.as_bytes().get(1) == Some(letter))?;
            Some((b"\"\\/\x08\x0c\n\r\t"[position].into(), 2))
        }
    }
}

fn is_number(word: &str) -> bool {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let parts = [whole, fraction, exponent.strip_prefix(['-', '+']).unwrap_or(exponent)];
    parts.iter().all(|part| digits(part, 10).is_some()) && (whole == "0" || !whole.starts_with('0'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_and_writes_what_serde_json_does() {
        let pieces = [
            "{",
            "}",
            "[",
            "]",
            ",",
            ":",
            "\"",
            "\"a\"",
            "\"a\":",
            " ",
            "\n",
            "0",
            "1",
            "-",
            ".5",
            "e2",
            "true",
            "null",
            "\\",
            "\\n",
            "\\u0001",
            "\\ud83d\\ude00",
            "é",
            "{}",
            "[1]",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        let mut valid = 0;
        for _ in 0..200_000 {
            let text: String = (0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let theirs = serde_json::from_str::<serde_json::Value>(&text);
            if theirs.as_ref().is_err_and(|error| error.to_string().starts_with("number out of range")) {
                continue;
            }
            let ours = parse(&text).ok().map(|json| serde_json::from_str(&json.to_text()).unwrap());
            valid += usize::from(ours.is_some());
            assert_eq!(ours, theirs.ok(), "{text}");
        }
        assert!(valid > 5000, "only {valid} inputs were JSON");
    }
}
