//! The addresses and ranges in any text, found without knowing its language.

use super::cidr::number;
use super::{Cidr, Family, IpAddr, grammar};
use std::ops::Range;

pub struct Mention {
    /// The bytes of the address, without any prefix length.
    pub span: Range<usize>,
    pub address: IpAddr,
    /// The range. For a lone address, or an interface's such as `10.0.0.5/24`, the address alone.
    pub cidr: Cidr,
}

/// In the order of the text.
pub fn mentions(text: &str) -> impl Iterator<Item = Mention> {
    let words = runs(text, 0..text.len(), |byte| byte.is_ascii_hexdigit() || matches!(byte, b':' | b'.'));
    words.filter(|word| word.len() >= "fd::".len()).flat_map(|word| match ipv6(text, word.clone()) {
        Some(mention) => vec![mention],
        None => {
            runs(text, word, |byte| byte.is_ascii_digit() || byte == b'.').filter_map(|run| read(text, run)).collect()
        }
    })
}

/// The longest stretches of such bytes, without dots at their ends.
fn runs(text: &str, within: Range<usize>, belongs: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (&text.as_bytes()[..within.end], within.start);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|&byte| belongs(byte) && byte != b'.')?;
        at = start + bytes[start..].iter().take_while(|&&byte| belongs(byte)).count();
        Some(start..start + text[start..at].trim_end_matches('.').len())
    })
}

/// The end of a key may cling to its front, as in `node:fd00::1`, and a colon to its back.
fn ipv6(text: &str, word: Range<usize>) -> Option<Mention> {
    let written = &text[word.clone()];
    let after_key = word.start + written.find(':')? + 1;
    if written.contains('.') {
        return None;
    }
    let clings =
        text[..word.start].ends_with(|c: char| c.is_ascii_alphabetic()) && !text[..word.start].ends_with("\\n");
    let start = if clings || (written.starts_with(':') && !written.starts_with("::")) { after_key } else { word.start };
    read(text, start..word.end)
        .or_else(|| written.ends_with(':').then(|| read(text, start..start.max(word.end - 1)))?)
}

fn read(text: &str, span: Range<usize>) -> Option<Mention> {
    let address = grammar::lenient(&text[span.clone()])?;
    let after = &text[span.end..];
    // JSON may escape the slash.
    let digits = after.strip_prefix('/').or_else(|| after.strip_prefix("\\/")).unwrap_or("");
    let length = digits[..digits.bytes().take_while(u8::is_ascii_digit).count()].parse().ok();
    let range = length.and_then(|length| Cidr::new(address, length)).filter(|range| range.first() == address);
    Some(Mention { span, address, cidr: range.or_else(|| Cidr::new(address, Family::of(address).bits()))? })
}

impl Cidr {
    /// The address that is as far into `to` as `address` is into this range.
    pub fn carry(self, address: IpAddr, to: Cidr) -> Option<IpAddr> {
        let offset = number(address).checked_sub(number(self.first()))?;
        to.family().address(number(to.first()).checked_add(offset)?).filter(|&carried| to.contains(carried))
    }

    /// The range of the same size that follows it.
    pub fn next(self) -> Option<Cidr> {
        Cidr::new(self.family().address(number(self.last()).checked_add(1)?)?, self.prefix())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_found_among_any_punctuation() {
        let text = r#"--a=10.0.0.0/8,fd00::/56 https://10.0.0.1:6443 [fd00::1]:53 node:fd00::2: é 10.0.0.2-10.0.0.9.
            "x\n10.1.0.0\/16" 10.0.0.5/24 ::ffff:10.0.0.6 10.0.0.7.nip.io 1.2.3.4.5 1.34.3 12:30:00 std::fmt"#;
        let found: Vec<String> =
            mentions(text).map(|found| format!("{} {}", &text[found.span], found.cidr.prefix())).collect();
        let expected = "10.0.0.0 8, fd00:: 56, 10.0.0.1 32, fd00::1 128, fd00::2 128, 10.0.0.2 32, 10.0.0.9 32, \
                        10.1.0.0 16, 10.0.0.5 32, 10.0.0.6 32, 10.0.0.7 32";
        assert_eq!(found.join(", "), expected);
    }
}
