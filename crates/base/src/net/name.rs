//! DNS names and label keys, as Kubernetes defines them.

/// Lower-case labels joined by dots. Only the whole name's length is limited.
pub fn is_dns_name(text: &str) -> bool {
    text.len() <= 253
        && text.split('.').all(|label| is_word(label, b"-") && !label.contains(|c: char| c.is_ascii_uppercase()))
}

/// As Talos and k0s take it: in any case, with underscores, and with a final dot.
pub fn is_loose_dns_name(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && !label.starts_with('-')
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    text.bytes().filter(|&byte| byte != b'.').count() <= 255
        && text.strip_suffix(['.', '_']).filter(|rest| !rest.is_empty()).unwrap_or(text).split('.').all(is_label)
}

/// Numbers and dots alone, as in `192.168.10.300`. The grammar of names allows it, but no top-level domain is a number.
pub fn is_dotted_numbers(text: &str) -> bool {
    text.contains('.') && text.split('.').all(|label| !label.is_empty() && label.bytes().all(|b| b.is_ascii_digit()))
}

pub fn is_label_key(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_name) && !name.is_empty() && is_label_value(name)
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= 63 && is_word(text, b"-_."))
}

/// Letters and digits, with `inner` allowed anywhere but at the ends.
fn is_word(text: &str, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(u8::is_ascii_alphanumeric)
        && bytes.last().is_some_and(u8::is_ascii_alphanumeric)
        && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || inner.contains(byte))
}
