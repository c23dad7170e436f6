//! `cidrSubnet`, `cidrHost` and `parseCidr`. Unlike Terraform's, they take a prefix length, and count usable hosts.

use super::syntax::Value;
use crate::cloud_values::{Outcome, cut_from, integer, plain, range};
use netvet_base::net::{Cidr, Family};
use netvet_base::source::{Cause, Place};
use std::net::Ipv4Addr;

/// The inner error says why Azure refuses the call.
pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Result<Value, String>> {
    let (whole, rest) = arguments.split_first().ok_or(Cause::NotModelled)?;
    let range = range(whole)?;
    let count = |value| u8::try_from(integer(value)?).or(Err(Cause::NotModelled));
    let position = |value| u128::try_from(integer(value)?).or(Err(Cause::NotModelled));
    Ok(match (name, rest) {
        ("cidrsubnet", [length, index]) => {
            let (length, index) = (count(length)?, position(index)?);
            let subnet = length.checked_sub(range.prefix()).filter(|_| length <= range.family().bits());
            match subnet.filter(|_| index < range.blocks(length.into()).0).and_then(|bits| range.part(bits, index)) {
                Some(subnet) => Ok(cut_from(whole, subnet, place)),
                None => Err(format!("`cidrSubnet` fails: {range} has no /{length} number {index}")),
            }
        }
        ("cidrhost", [index]) if range.host_bits() > 1 => {
            let index = position(index)?;
            match host(range, index + 1).filter(|_| index + 1 < range.size().0 - 1) {
                Some(address) => Ok(cut_from(whole, address, place)),
                None => Err(format!("`cidrHost` fails: {range} has no host number {index}")),
            }
        }
        ("parsecidr", []) if range.family() == Family::V4 && range.host_bits() > 1 => {
            let netmask = Ipv4Addr::from(u32::MAX.checked_shl(range.host_bits().into()).unwrap_or(0));
            let addresses = [
                ("network", Some(range.first())),
                ("netmask", Some(netmask.into())),
                ("broadcast", Some(range.last())),
                ("firstUsable", host(range, 1)),
                ("lastUsable", host(range, range.size().0 - 2)),
            ];
            let entries = addresses.into_iter().filter_map(|(key, at)| Some((key, cut_from(whole, at?, place))));
            Ok(Value::map(place.clone(), entries.chain([("cidr", plain(range.prefix(), place))])))
        }
        _ => return Err(Cause::NotModelled),
    })
}

fn host(range: Cidr, position: u128) -> Option<std::net::IpAddr> {
    range.part(range.host_bits(), position).map(Cidr::first)
}
