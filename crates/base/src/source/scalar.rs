//! What the text of an unquoted scalar means.

/// The type that Kubernetes' YAML 1.1 reader gives a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Bool,
    Number,
    String,
    List,
    Map,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Type::Null => "null",
            Type::Bool => "a boolean",
            Type::Number => "a number",
            Type::String => "a string",
            Type::List => "a list",
            Type::Map => "a mapping",
        }
    }
}

pub fn type_of_plain(text: &str) -> Type {
    if is_null(text) {
        Type::Null
    } else if boolean(text).is_some() {
        Type::Bool
    } else if may_be_number(text) && (integer(text).is_some() || is_float(text)) {
        Type::Number
    } else {
        Type::String
    }
}

pub fn is_null(text: &str) -> bool {
    matches!(text, "" | "~" | "null" | "Null" | "NULL")
}

pub fn boolean(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// Rules out words, addresses and ranges at a glance.
fn may_be_number(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9' | b'-' | b'+' | b'.', ..])
        && text.bytes().filter(|&byte| byte == b'.').nth(1).is_none()
}

fn is_float(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
    let all_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    whole.len() + fraction.len() > 0 && !exponent.is_empty() && [whole, fraction, exponent].into_iter().all(all_digits)
}

/// An integer as Go reads one: `010` is 8. So is `8.0`, once it has been through JSON. Large values saturate.
pub fn integer(text: &str) -> Option<i64> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+') {
        return None;
    }
    let text = text.replace('_', "");
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let whole = digits.split_once('.').filter(|(_, rest)| rest.bytes().all(|b| b == b'0')).map(|(whole, _)| whole);
    let (digits, radix) = match (whole, digits.as_bytes()) {
        (Some(whole), _) => (whole, 10),
        (_, [b'0', b'x' | b'X', ..]) => (&digits[2..], 16),
        (_, [b'0', b'o' | b'O', ..]) => (&digits[2..], 8),
        (_, [b'0', b'b' | b'B', ..]) => (&digits[2..], 2),
        (_, [b'0', rest @ ..]) if rest.iter().all(|&digit| digit < b'8') => (digits, 8),
        _ => (digits, 10),
    };
    let value = i64::from(crate::net::grammar::digits(digits, radix)?);
    Some(if text.starts_with('-') { -value } else { value })
}
