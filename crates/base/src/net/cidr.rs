//! A prefix, its family and its size.

use super::IpAddr;
use ipnet::{IpNet, Ipv4Net, Ipv6Net};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Family {
    #[serde(rename = "IPv4")]
    V4,
    #[serde(rename = "IPv6")]
    V6,
}

impl Family {
    pub const BOTH: [Family; 2] = [Family::V4, Family::V6];

    pub fn of(address: IpAddr) -> Family {
        if address.is_ipv4() { Family::V4 } else { Family::V6 }
    }

    pub fn named(name: &str) -> Option<Family> {
        Family::BOTH.into_iter().find(|family| family.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.pick("IPv4", "IPv6")
    }

    pub fn bits(self) -> u8 {
        self.pick(32, 128)
    }

    pub fn pick<T>(self, v4: T, v6: T) -> T {
        if self == Family::V4 { v4 } else { v6 }
    }

    /// The address with this number, if the family has so many.
    pub fn address(self, number: u128) -> Option<IpAddr> {
        match self {
            Family::V4 => u32::try_from(number).ok().map(|number| Ipv4Addr::from(number).into()),
            Family::V6 => Some(Ipv6Addr::from(number).into()),
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

pub(super) fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => u32::from(address).into(),
        IpAddr::V6(address) => address.into(),
    }
}

/// A number of addresses or blocks. All of IPv6 is one more than it holds, so it saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(pub u128);

impl Count {
    /// 2 to the power of `bits`; nothing for a negative power.
    pub fn of_bits(bits: i64) -> Count {
        Count(if bits < 0 {
            0
        } else if bits < 128 {
            1 << bits
        } else {
            u128::MAX
        })
    }

    pub fn plus(self, other: Count) -> Count {
        Count(self.0.saturating_add(other.0))
    }

    pub fn minus(self, other: u128) -> Count {
        Count(self.0.saturating_sub(other))
    }

    pub fn holds(self, needed: i64) -> bool {
        needed <= 0 || self.0 >= needed as u128
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            u128::MAX => f.write_str("340282366920938463463374607431768211456"),
            count => count.fmt(f),
        }
    }
}

/// A prefix with no host bits set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cidr(IpNet);

impl Cidr {
    /// The prefix of this length that holds `address`.
    pub fn new(address: IpAddr, prefix: u8) -> Option<Cidr> {
        IpNet::new(address, prefix).ok().map(|net| Cidr(net.trunc()))
    }

    /// For constants, whose host bits must be clear.
    pub const fn v4(a: u8, b: u8, c: u8, prefix: u8) -> Cidr {
        Cidr(IpNet::V4(Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, 0), prefix)))
    }

    /// For constants, whose host bits must be clear.
    pub const fn starting_at(first: Ipv4Addr, prefix: u8) -> Cidr {
        Cidr(IpNet::V4(Ipv4Net::new_assert(first, prefix)))
    }

    /// For constants, whose host bits must be clear.
    pub const fn v6(a: u16, b: u16, c: u16, prefix: u8) -> Cidr {
        Cidr(IpNet::V6(Ipv6Net::new_assert(Ipv6Addr::new(a, b, c, 0, 0, 0, 0, 0), prefix)))
    }

    pub fn family(self) -> Family {
        Family::of(self.first())
    }

    pub fn prefix(self) -> u8 {
        self.0.prefix_len()
    }

    pub fn host_bits(self) -> u8 {
        self.family().bits() - self.prefix()
    }

    pub fn first(self) -> IpAddr {
        self.0.addr()
    }

    pub fn last(self) -> IpAddr {
        self.0.broadcast()
    }

    pub fn contains(self, address: IpAddr) -> bool {
        match (self.first(), address) {
            (IpAddr::V4(first), IpAddr::V4(address)) => agree(&first.octets(), &address.octets(), self.prefix()),
            (IpAddr::V6(first), IpAddr::V6(address)) => agree(&first.octets(), &address.octets(), self.prefix()),
            _ => false,
        }
    }

    /// Whether `other` equals this prefix or lies inside it.
    pub fn covers(self, other: Cidr) -> bool {
        self.prefix() <= other.prefix() && self.contains(other.first())
    }

    pub fn overlaps(self, other: Cidr) -> bool {
        self.covers(other) || other.covers(self)
    }

    pub fn size(self) -> Count {
        Count::of_bits(self.host_bits().into())
    }

    /// How many blocks of length `prefix` fit.
    pub fn blocks(self, prefix: i64) -> Count {
        if prefix > self.family().bits().into() { Count(0) } else { Count::of_bits(prefix - i64::from(self.prefix())) }
    }

    /// How many blocks of length `prefix` come before the one that holds `address`.
    pub fn blocks_before(self, address: IpAddr, prefix: u8) -> Count {
        let distance = number(address).saturating_sub(number(self.first()));
        Count(distance.checked_shr(self.family().bits().saturating_sub(prefix).into()).unwrap_or(0))
    }

    /// The block at this position among those whose prefix is `bits` longer.
    pub fn part(self, bits: u8, position: u128) -> Option<Cidr> {
        let offset = position.checked_shl(self.host_bits().checked_sub(bits)?.into())?;
        let first = self.family().address(number(self.first()).checked_add(offset)?)?;
        Cidr::new(first, self.prefix() + bits).filter(|&part| self.covers(part))
    }

    /// The address `offset` after the first, if the prefix holds it.
    pub fn nth(self, offset: u8) -> Option<IpAddr> {
        let address = self.family().address(number(self.first()).checked_add(offset.into())?)?;
        self.contains(address).then_some(address)
    }
}

/// Whether two addresses start with the same `bits`. WebAssembly has no byte swap, so octets are quicker than numbers.
fn agree(a: &[u8], b: &[u8], bits: u8) -> bool {
    for index in 0..a.len() {
        if a[index] != b[index] {
            return 8 * index as u32 + (a[index] ^ b[index]).leading_zeros() >= bits.into();
        }
    }
    true
}

impl fmt::Display for Cidr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_contains_what_ipnet_says_it_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for family in Family::BOTH {
            let base = random.u128(..) >> (128 - family.bits());
            for (prefix, bit) in (0..=family.bits()).flat_map(|prefix| (0..family.bits()).map(move |bit| (prefix, bit)))
            {
                let cidr = Cidr::new(family.address(base).unwrap(), prefix).unwrap();
                for address in Family::BOTH.into_iter().filter_map(|family| family.address(base ^ 1 << bit)) {
                    assert_eq!(cidr.contains(address), cidr.0.contains(&address), "{cidr} {address}");
                }
            }
        }
    }
}
