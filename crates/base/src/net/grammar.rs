//! The widest address grammar that any component reads. It records what was odd about the text, so that each
//! component can refuse its own share without a second parse.

use super::{Cidr, IpAddr};
use std::net::{Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quirk {
    /// `010.0.0.1`, or an IPv6 group padded past four digits.
    LeadingZeros,
    /// `::ffff:10.0.0.1`, which counts as IPv4.
    Mapped,
    /// `/016`.
    PaddedPrefix,
    /// `10.0.0.1/16`.
    HostBits,
    /// IPv6 that is not written as RFC 5952 has it.
    NotCanonical,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks(u8);

impl Quirks {
    pub const NONE: Quirks = Quirks(0);

    pub const fn and(self, quirk: Quirk) -> Quirks {
        Quirks(self.0 | 1 << quirk as u8)
    }

    pub fn has(self, quirk: Quirk) -> bool {
        self.and(quirk) == self
    }

    /// The gravest quirk that is also in `others`.
    pub fn first_of(self, others: Quirks) -> Option<Quirk> {
        use Quirk::*;
        [LeadingZeros, Mapped, PaddedPrefix, HostBits, NotCanonical].into_iter().find(|&q| self.has(q) && others.has(q))
    }

    fn note(&mut self, quirk: Quirk, found: bool) {
        if found {
            *self = self.and(quirk);
        }
    }
}

/// Why text is no address or range, as the end of a sentence.
pub type Flaw = &'static str;

pub struct ParsedAddress {
    pub address: IpAddr,
    pub quirks: Quirks,
}

pub struct ParsedRange {
    pub cidr: Cidr,
    /// The address before the slash, host bits and all.
    pub address: IpAddr,
    /// The length as written: 96 more than the prefix's own for a mapped range.
    pub written_prefix: u8,
    pub quirks: Quirks,
}

pub fn address(text: &str) -> Result<ParsedAddress, Flaw> {
    let (written, quirks) = written_address(text)?;
    Ok(ParsedAddress { address: written.to_canonical(), quirks })
}

/// The address that lenient components read, if any.
pub fn lenient(text: &str) -> Option<IpAddr> {
    let mut quirks = Quirks::NONE;
    v4(text, &mut quirks).map(IpAddr::from).or_else(|| Some(v6(text, &mut quirks)?.to_canonical()))
}

pub fn range(text: &str) -> Result<ParsedRange, Flaw> {
    if text.contains(',') {
        return Err("it is a list, and one range is expected");
    }
    let Some((before, length)) = text.split_once('/') else {
        written_address(text)?;
        return Err("it has no prefix length");
    };
    let (written, mut quirks) = written_address(before)?;
    let written_prefix = match digits(length, 10) {
        Some(length) => length.min(255) as u8,
        None if length.contains(char::is_whitespace) => return Err(SPACE),
        None if written_address(length).is_ok() => return Err("the mask must be a length, such as /16"),
        None => return Err("the prefix length is not a number"),
    };
    let too_long = if written.is_ipv4() { "IPv4 prefix lengths end at 32" } else { "IPv6 prefix lengths end at 128" };
    let masked = Cidr::new(written, written_prefix).ok_or(too_long)?;
    quirks.note(Quirk::PaddedPrefix, length.len() > 1 && length.starts_with('0'));
    quirks.note(Quirk::HostBits, masked.first() != written);
    let cidr = match masked.first().to_canonical() {
        unmapped if unmapped != masked.first() => Cidr::new(unmapped, written_prefix - 96).ok_or(too_long)?,
        _ => masked,
    };
    Ok(ParsedRange { cidr, address: written.to_canonical(), written_prefix, quirks })
}

const SPACE: Flaw = "it holds a space";

/// The address as written: a mapped one is still IPv6.
pub fn written_address(text: &str) -> Result<(IpAddr, Quirks), Flaw> {
    let mut quirks = Quirks::NONE;
    let parsed = if text.as_bytes().contains(&b':') {
        v6(text, &mut quirks).map(|address| {
            let mapped = address.to_ipv4_mapped().is_some();
            quirks.note(Quirk::Mapped, mapped);
            quirks.note(Quirk::NotCanonical, !mapped && address.to_string() != text);
            address.into()
        })
    } else {
        v4(text, &mut quirks).map(IpAddr::from)
    };
    parsed.map(|address| (address, quirks)).ok_or_else(|| flaw(text))
}

fn flaw(text: &str) -> Flaw {
    let count = |wanted| text.bytes().filter(|&byte| byte == wanted).count();
    if text.is_empty() {
        "it is empty"
    } else if text.contains(char::is_whitespace) {
        SPACE
    } else if count(b',') > 0 {
        "it is a list, and one address is expected"
    } else if text.contains("://") {
        "it is a URL"
    } else if count(b'/') > 0 {
        "it has a prefix length"
    } else if count(b'[') > 0 {
        "brackets belong only in a URL or before a port"
    } else if count(b'%') > 0 {
        "it names a zone"
    } else if count(b':') == 1 {
        "it has a port"
    } else if count(b':') > 1 {
        "IPv6 is eight groups of up to four hex digits, with one :: at most"
    } else if text.contains(|c: char| c.is_ascii_alphabetic()) {
        "it is a name"
    } else {
        "IPv4 is four numbers from 0 to 255"
    }
}

/// Digits alone: no sign, and any number of leading zeros. Large values saturate.
pub fn digits(text: &str, radix: u32) -> Option<u32> {
    let mut value = 0u32;
    for byte in text.bytes() {
        value = value.saturating_mul(radix).saturating_add(char::from(byte).to_digit(radix)?);
    }
    (!text.is_empty()).then_some(value)
}

fn v4(text: &str, quirks: &mut Quirks) -> Option<Ipv4Addr> {
    let (bytes, mut bits, mut at) = (text.as_bytes(), 0, 0);
    for is_last in [false, false, false, true] {
        let (start, mut octet) = (at, 0);
        while at < bytes.len() && bytes[at].is_ascii_digit() && octet <= 255 {
            (octet, at) = (octet * 10 + u32::from(bytes[at] - b'0'), at + 1);
        }
        if at == start || octet > 255 || if is_last { at < bytes.len() } else { at >= bytes.len() || bytes[at] != b'.' }
        {
            return None;
        }
        quirks.note(Quirk::LeadingZeros, at - start > 1 && bytes[start] == b'0');
        (bits, at) = (bits << 8 | octet, at + 1);
    }
    Some(Ipv4Addr::from_bits(bits))
}

fn v6(text: &str, quirks: &mut Quirks) -> Option<Ipv6Addr> {
    let Some(gap) = text.as_bytes().windows(2).position(|pair| matches!(pair, b"::")) else {
        return groups(text, true, quirks).filter(|&(_, count)| count == 8).map(|(bits, _)| bits.into());
    };
    let (high, before) = groups(&text[..gap], false, quirks)?;
    let (low, behind) = groups(&text[gap + 2..], true, quirks)?;
    (before + behind < 8).then(|| (high.checked_shl(16 * (8 - before)).unwrap_or(0) | low).into())
}

/// The bits of colon-separated groups, and how many there are. At the end of an address, IPv4 may stand for two.
fn groups(text: &str, at_end: bool, quirks: &mut Quirks) -> Option<(u128, u32)> {
    if text.is_empty() {
        return Some((0, 0));
    }
    let (mut bits, mut count) = (0u128, 0);
    let mut parts = text.split(':').peekable();
    while let Some(part) = parts.next() {
        if at_end && parts.peek().is_none() && part.contains('.') {
            return Some((bits << 32 | u128::from(u32::from(v4(part, quirks)?)), count + 2));
        }
        bits = bits << 16 | u128::from(u16::try_from(digits(part, 16)?).ok()?);
        quirks.note(Quirk::LeadingZeros, part.len() > 4);
        count += 1;
    }
    Some((bits, count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_leading_zeros_the_grammar_is_that_of_the_standard_library() {
        let pieces =
            ["0", "1", "00", "255", "256", "ffff", "FD00", "0000a", ":", ":", ":", "::", ".", "1.2.3.4", "1:2:3"];
        let mut random = fastrand::Rng::with_seed(3);
        let mut valid = 0;
        for _ in 0..100_000 {
            let text: String = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let ours = written_address(&text).ok().filter(|(_, quirks)| !quirks.has(Quirk::LeadingZeros));
            assert_eq!(ours.map(|(address, _)| address), text.parse().ok(), "{text}");
            valid += usize::from(ours.is_some());
        }
        assert!(valid > 3000, "only {valid} inputs were addresses");
    }

    #[test]
    fn a_mapped_range_is_ipv4_only_while_the_mask_keeps_its_marker() {
        assert_eq!(range("::ffff:10.1.0.0/112").unwrap().cidr.to_string(), "10.1.0.0/16");
        assert_eq!(range("::ffff:10.1.0.0/64").unwrap().cidr.to_string(), "::/64");
    }
}
