//! Faults of size, each in one wording, so that two components that refuse the same thing give one finding.

use super::Range;
use netvet_base::net::space;
use std::ops::RangeInclusive;

/// The controllers keep a bit for each block, and refuse an IPv6 range that needs more than this many bits to count.
pub const MOST_IPV6_BLOCK_BITS: i64 = 16;

/// Why the range has not from `least` to `most` host bits.
pub fn size_fault(range: &Range, least: u8, most: u8) -> Option<String> {
    let (bits, host_bits) = (range.family().bits(), range.cidr.host_bits());
    if host_bits < least {
        Some(format!("{range} is smaller than /{}", bits - least))
    } else if host_bits > most {
        Some(format!("{range} is larger than /{}", bits - most))
    } else {
        None
    }
}

/// Why the range has none of these prefix lengths.
pub fn prefix_fault(range: &Range, lengths: &RangeInclusive<u8>) -> Option<String> {
    let bits = range.family().bits();
    size_fault(range, bits - lengths.end(), bits - lengths.start())
}

/// Why the range is not one that RFC 1918 sets aside.
pub fn private_fault(range: &Range) -> Option<String> {
    let is_private = space::PRIVATE.iter().any(|private| private.covers(range.cidr));
    (!is_private).then(|| format!("{range} is not inside 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16"))
}
