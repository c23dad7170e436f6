//! Faults of size, each in one wording, so that two components that refuse the same thing give one finding.

use super::Range;
use crate::net::{Count, Family};

/// The controllers keep a bit for each block, and refuse an IPv6 range that needs more than this many bits to count.
pub const MOST_IPV6_BLOCK_BITS: i64 = 16;

/// Why the range has not from `least` to `most` host bits.
pub fn size_fault(range: &Range, least: u8, most: u8) -> Option<String> {
    let (bits, host_bits) = (range.family().bits(), range.cidr.host_bits());
    match () {
        () if host_bits < least => Some(format!("{range} is smaller than /{}", bits - least)),
        () if host_bits > most => Some(format!("{range} is larger than /{}", bits - most)),
        () => None,
    }
}

/// Why the range cannot be cut into blocks of length `prefix`. `limits_ipv4`: the limit on blocks holds for IPv4 too.
pub fn block_fault(range: &Range, prefix: i64, limits_ipv4: bool) -> Option<String> {
    match prefix.saturating_sub(range.written_prefix.into()) {
        ..0 => Some(format!("{range} is smaller than one /{prefix} node block")),
        gap if gap > MOST_IPV6_BLOCK_BITS && (limits_ipv4 || range.family() == Family::V6) => {
            Some(format!("{range} holds more than 65,536 node blocks of /{prefix}"))
        }
        _ => None,
    }
}

/// Why so many pods do not fit a block, of which two addresses are never a pod's.
pub fn max_pods_fault(max_pods: i64, family: Family, prefix: i64) -> Option<String> {
    let room = Count::of_bits(i64::from(family.bits()) - prefix).minus(2);
    (!room.holds(max_pods))
        .then(|| format!("a node may run {max_pods} pods, but its /{prefix} block has room for {room}"))
}
