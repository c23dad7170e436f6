//! Template syntax: `${VAR}` for clusterctl, envsubst and Terraform, `{{ … }}` and `{% … %}` for Go and Jinja.
//! The readers step over a template where they meet it, so the text is never copied and offsets need no mapping.

use super::decoded::Decoded;
use super::range_of;
use super::unknown::Cause;
use std::ops::Range;

/// Whether a template, or a placeholder for somebody to fill in, decides this text.
pub fn is_in(text: &str) -> bool {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at + 1 < bytes.len() {
        let is_marker = match (bytes[at], bytes[at + 1]) {
            (b'$', b'{' | b'(' | b'_') | (b'{', b'{' | b'%') | (b'%', b'{') | (b'<', b'%') | (b'(', b'(') => true,
            (b'@' | b'%', _) => starts_with_placeholder(&bytes[at..]),
            (b'<', b'0'..=b'9') => bytes[at..].iter().take(100).any(|&byte| byte == b'>'),
            (b'$' | b'<' | b'{', next) => next.is_ascii_alphabetic(),
            // `_Name_` and `POD_CIDR`, which are left for sed.
            (b'_', b'A'..=b'Z') if bytes.len() < 100 => {
                let starts_word = at == 0 || !bytes[at - 1].is_ascii_alphanumeric();
                (starts_word && bytes[at + 2..].contains(&b'_')) || !bytes.iter().any(u8::is_ascii_lowercase)
            }
            _ => false,
        };
        if is_marker {
            return true;
        }
        at += 1;
    }
    matches!(bytes, [b'E', b'N', b'C', b'[', ..] | [b'o', b'p', b':', b'/', b'/', ..] | [b'_', b'_', .., b'_', b'_'])
}

/// Why a scalar that the user wrote is unknown: SOPS, 1Password and Ansible Vault each mark their secrets.
pub(super) fn cause_of(text: &str) -> Cause {
    let is_secret = ["ENC[", "op://", "$ANSIBLE_VAULT"].iter().any(|mark| text.trim_start().starts_with(mark));
    if is_secret { Cause::Secret } else { Cause::Template }
}

/// `@NAME@`, `%NAME%` or either with its signs doubled, as `sed`, CMake and Maven fill them in.
pub fn starts_with_placeholder(bytes: &[u8]) -> bool {
    let [sign @ (b'@' | b'%'), rest @ ..] = bytes else { return false };
    let name = rest.strip_prefix(&[*sign]).unwrap_or(rest);
    let end = name.iter().find(|byte| !byte.is_ascii_alphanumeric() && !b"_-.".contains(byte));
    name.first().is_some_and(u8::is_ascii_alphabetic) && end == Some(sign)
}

/// The length of a leading `<name>` or `<some words>`, which a reader is to fill in.
pub fn blank_at_start(bytes: &[u8]) -> Option<usize> {
    let inner = bytes.strip_prefix(b"<").filter(|inner| inner.first().is_some_and(u8::is_ascii_alphabetic))?;
    let length = inner.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"_-./: ".contains(byte))?;
    (inner[length] == b'>').then_some(length + 2)
}

/// Whether the text holds a condition or a loop.
pub fn has_statement(text: &str) -> bool {
    text.contains('{') && (text.contains("{%") || text.split("{{").skip(1).any(|tag| nesting(tag) != 0))
}

/// How a tag changes the depth of conditions and loops.
pub fn nesting(tag: &str) -> i32 {
    // Mustache marks its sections with signs, and a Ruby block opens at the end of its tag.
    if tag.starts_with("{{#") || tag.starts_with("{{^") || (tag.starts_with("<%") && tag.contains(" do ")) {
        return 1;
    }
    if tag.starts_with("{{/") && !tag.starts_with("{{/*") {
        return -1;
    }
    let words = tag.trim_start_matches(['{', '<', '%', '-', '+', '~', ' ']);
    match words.split(|c: char| !c.is_ascii_alphabetic() && c != '_').next() {
        Some("if" | "unless" | "range" | "with" | "for" | "define" | "block" | "macro") => 1,
        Some("end" | "endif" | "endfor" | "endwith" | "endblock" | "endmacro") => -1,
        _ => 0,
    }
}

/// Finds where templates end. It remembers a failed search, so text full of openers is still read in linear time.
pub struct Scanner {
    plain_until: usize,
}

impl Scanner {
    pub fn new(enabled: bool) -> Scanner {
        Scanner { plain_until: if enabled { 0 } else { usize::MAX } }
    }

    /// The end of the template that starts at `at`, if one does and it closes on its line.
    pub fn end(&mut self, bytes: &[u8], at: usize) -> Option<usize> {
        if at >= bytes.len() || !matches!(bytes[at], b'$' | b'%' | b'{' | b'<') {
            return None;
        }
        if at >= self.plain_until
            && let Some(length) = name_in_braces(&bytes[at..])
        {
            return Some(at + length);
        }
        let closer: &[u8] = match bytes.get(at..at + 2).filter(|_| at >= self.plain_until)? {
            b"${" | b"%{" => b"}",
            b"{{" => b"}}",
            b"{%" => b"%}",
            b"{#" => b"#}",
            b"<%" => b"%>",
            _ => return None,
        };
        let (mut depth, mut end) = (0usize, at + 2);
        while end < bytes.len() && !matches!(bytes[end], b'\n' | b'\r') {
            if depth == 0 && bytes[end..].starts_with(closer) {
                return Some(end + closer.len());
            }
            match bytes[end] {
                b'{' => depth += 1,
                b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            end += 1;
        }
        self.plain_until = end;
        None
    }
}

/// The length of a leading `{NAME}`. In small letters it may be a mapping, unless more of the value follows.
fn name_in_braces(bytes: &[u8]) -> Option<usize> {
    let inner = bytes.strip_prefix(b"{").filter(|inner| inner.first().is_some_and(u8::is_ascii_alphabetic))?;
    let (name, rest) = inner.split_at(inner.iter().position(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')?);
    let goes_on = matches!(rest, [b'}', b'.' | b'/' | b'-', ..] | [b'}', b':', b':' | b'0'..=b'9', ..]);
    (goes_on || (rest[0] == b'}' && !name.iter().any(u8::is_ascii_lowercase))).then_some(name.len() + 2)
}

/// The default of `${VAR:=default}` or `${VAR:-default}`. An empty one says nothing about the value.
pub fn default_of(template: &str) -> Option<&str> {
    let inner = template.strip_prefix("${")?.strip_suffix('}')?.trim();
    let operator = inner.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let default = operator.strip_prefix(':').unwrap_or(operator).strip_prefix(['=', '-'])?;
    (!default.is_empty()).then_some(default)
}

/// The scalar at `span` with each default in place of its variable, if it has any.
pub(super) fn with_defaults(text: &str, span: Range<usize>) -> Option<Decoded> {
    let (mut decoded, mut scanner) = (Decoded::default(), Scanner::new(true));
    let (mut copied, mut at) = (span.start, span.start);
    while at < span.end {
        let end = scanner.end(&text.as_bytes()[..span.end], at);
        if let Some((end, default)) = end.and_then(|end| Some((end, default_of(&text[at..end])?))) {
            decoded.push(&text[copied..at], copied..at);
            decoded.push(default, range_of(text, default));
            copied = end;
        }
        at = end.unwrap_or(at + 1);
    }
    (copied > span.start).then(|| {
        decoded.push(&text[copied..span.end], copied..span.end);
        decoded.has_defaults = true;
        decoded
    })
}
