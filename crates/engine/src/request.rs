//! The JSON of a request. The user's own JSON files go through `source`, which keeps spans.

use super::Error;
use netvet_base::limits::{self, Exceeded};
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;

pub const UNIT_LENGTH: usize = r"\uXXXX".len();

/// The text of a request that came as bytes. One past the limit is refused without being read.
pub fn request_text(request: &[u8]) -> Result<&str, Error> {
    Error::check_size(request.len())?;
    str::from_utf8(request).map_err(|_| Error::bad_arguments("the request is not UTF-8"))
}

/// The text of a request that is within the limits. It may yet be malformed.
pub struct Json<'r>(Cow<'r, str>);

impl<'r> Json<'r> {
    pub fn new(request: &'r str) -> Result<Json<'r>, Error> {
        Error::check_size(request.len())?;
        check_limits(request.as_bytes())?;
        Ok(Json(without_lone_surrogates(request)))
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn value(&self) -> Result<Value, Error> {
        read(&self.0).map_err(|error| Error::bad_arguments(format!("the request is not JSON: {error}")))
    }
}

pub fn parse(request: &str) -> Result<Value, Error> {
    Json::new(request)?.value()
}

/// For a [`Json`] or a part of one, whose nesting has been held to netvet's limit. serde_json's is lower.
pub fn read<'j, T: Deserialize<'j>>(json: &'j str) -> serde_json::Result<T> {
    let mut reader = serde_json::Deserializer::from_str(json);
    reader.disable_recursion_limit();
    let value = T::deserialize(&mut reader)?;
    reader.end()?;
    Ok(value)
}

/// Measures the nesting and counts the values before any is built. What is malformed is left to the parser.
fn check_limits(json: &[u8]) -> Result<(), Exceeded> {
    // A value takes a byte at least, and a level a bracket.
    let brackets = memchr::memchr2_iter(b'[', b'{', json);
    if json.len() <= limits::REQUEST_VALUES && brackets.take(limits::NESTING + 1).count() <= limits::NESTING {
        return Ok(());
    }
    let (mut depth, mut values, mut previous) = (0_usize, 0, b',');
    let mut at = 0;
    while let Some(&byte) = json.get(at) {
        at = if byte == b'"' { string_end(json, at + 1) } else { at + 1 };
        if byte.is_ascii_whitespace() {
            continue;
        }
        let starts_value = matches!(previous, b'[' | b'{' | b',') && !matches!(byte, b']' | b'}');
        if starts_value {
            values += 1;
            if depth > limits::NESTING || values > limits::REQUEST_VALUES {
                return Err(Exceeded(
                    "the request is nested more than 200 deep, or has more than 8,000,000 values".into(),
                ));
            }
        }
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = byte;
    }
    Ok(())
}

/// The offset behind the quote that closes the string whose content starts at `start`.
fn string_end(json: &[u8], start: usize) -> usize {
    let mut quotes = memchr::memchr_iter(b'"', &json[start..]).map(|offset| start + offset);
    quotes.find(|&quote| !is_escaped(json, quote)).map_or(json.len(), |quote| quote + 1)
}

fn is_escaped(json: &[u8], at: usize) -> bool {
    json[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
}

/// JavaScript writes half a surrogate pair as an escape, which serde_json refuses. It becomes U+FFFD, as it does
/// when JavaScript encodes the same string as UTF-8.
fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let mut repaired = Cow::Borrowed(json);
    let mut pair_end = 0;
    for at in memchr::memmem::find_iter(json.as_bytes(), r"\u") {
        if at < pair_end || is_escaped(json.as_bytes(), at) {
            continue;
        }
        match (escaped_unit(json, at), escaped_unit(json, at + UNIT_LENGTH)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => pair_end = at + 2 * UNIT_LENGTH,
            (Some(0xd800..0xe000), _) => repaired.to_mut().replace_range(at..at + UNIT_LENGTH, r"\ufffd"),
            _ => {}
        }
    }
    repaired
}

/// The UTF-16 unit that is written as `\uXXXX` at this offset.
pub fn escaped_unit(json: &str, at: usize) -> Option<u16> {
    u16::from_str_radix(json.get(at..at + UNIT_LENGTH)?.strip_prefix(r"\u")?, 16).ok()
}
