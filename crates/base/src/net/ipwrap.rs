//! Ansible's `ipwrap` filter.

use super::cidr::number;
use super::grammar::{self, Quirk};
use super::{Family, IpAddr};

/// IPv6 is rewritten and put in brackets. Text that is no address or range comes back untouched.
pub fn ipwrap(text: &str) -> String {
    let (before, mask) = text.split_once('/').map_or((text, None), |(before, mask)| (before, Some(mask)));
    let Some(address) = strict(before).or_else(|| from_integer(before)) else { return text.into() };
    let host = if address.is_ipv6() { format!("[{address}]") } else { address.to_string() };
    match mask.map(|mask| prefix_length(mask, Family::of(address))) {
        None => host,
        Some(Some(length)) => format!("{host}/{length}"),
        Some(None) => text.into(),
    }
}

fn strict(text: &str) -> Option<IpAddr> {
    let (address, quirks) = grammar::written_address(text).ok()?;
    (!quirks.has(Quirk::LeadingZeros)).then_some(address)
}

fn from_integer(text: &str) -> Option<IpAddr> {
    grammar::digits(text, 10)?;
    let integer = text.parse().ok()?;
    Family::V4.address(integer).or(Family::V6.address(integer))
}

/// A length, or a network or host mask written as an address.
pub fn prefix_length(mask: &str, family: Family) -> Option<u32> {
    let bits = u32::from(family.bits());
    if let Some(length) = grammar::digits(mask, 10) {
        return (length <= bits).then_some(length);
    }
    let mask = number(strict(mask).filter(|&mask| Family::of(mask) == family)?);
    let ones = mask.count_ones();
    if (mask << (128 - bits)).leading_ones() == ones {
        Some(ones)
    } else {
        (mask.trailing_ones() == ones).then_some(bits - ones)
    }
}
