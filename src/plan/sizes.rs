//! Faults of size, each in one wording, so that two components that refuse the same thing give one finding.

use super::Range;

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
