//! `cidrsubnet` and its kin. A result points at the range that it is cut from, and names the call.

use crate::terraform::value::{Data, Fault, Outcome, Sequence, Value};
use netvet_base::net::{Cidr, Count, Family, grammar};
use netvet_base::source::{Place, quoted};
use std::net::{IpAddr, Ipv4Addr};

/// More new bits than this are refused by some releases and functions, and not by others.
const SURE_BITS: i64 = 32;

pub fn call(name: &str, arguments: &[Value], place: &Place) -> Outcome<Option<Value>> {
    let Some((base, rest)) = arguments.split_first().filter(|_| name.starts_with("cidr")) else { return Ok(None) };
    let call = Call { name, base, rest, place };
    let range = call.range()?;
    Ok(Some(match (name, rest) {
        ("cidrsubnet", [bits, index]) => call.result(&call.subnet(range, bits, index)?),
        ("cidrsubnets", _) => Value::sequence(Sequence::List, call.subnets(range)?, place),
        ("cidrhost", [index]) => call.result(&call.host(range, index)?),
        ("cidrnetmask", []) if range.family() == Family::V4 => {
            call.result(&Ipv4Addr::from(u32::MAX.checked_shl(range.host_bits().into()).unwrap_or(0)))
        }
        ("cidrcontains", [inner]) => {
            let text = inner.to_text()?;
            let host = || address(text.str()).and_then(|host| Cidr::new(host, Family::of(host).bits()));
            let inner = parse(text.str()).or_else(host).filter(|inner| inner.family() == range.family());
            Value::new(Data::Bool(range.covers(inner.ok_or(Fault::NOT_MODELLED)?)), place)
        }
        _ => return Ok(None),
    }))
}

struct Call<'c> {
    name: &'c str,
    base: &'c Value,
    rest: &'c [Value],
    place: &'c Place,
}

impl Call<'_> {
    fn range(&self) -> Outcome<Cidr> {
        let text = self.base.to_text()?;
        let is_ipv6 = grammar::range(text.str()).is_ok() && text.str().contains(':');
        match parse(text.str()) {
            Some(range) => Ok(range),
            // Go has its own ways with IPv4 inside IPv6, and a placeholder is for somebody to fill in.
            None if text.is_unknown() || is_ipv6 => Err(Fault::NOT_MODELLED),
            None if text.str().is_empty() => Err(Fault::Invalid),
            None => {
                Err(self.refused(self.base, format!("{} is not an address and a prefix length", quoted(text.str()))))
            }
        }
    }

    fn length(&self, range: Cidr, bits: &Value) -> Outcome<u8> {
        let added = bits.to_integer()?;
        if added > range.host_bits().into() {
            return Err(self.refused(
                self.base,
                format!("{range} has {} bits left, and {added} are asked for", range.host_bits()),
            ));
        }
        if (0..=SURE_BITS).contains(&added) { Ok(range.prefix() + added as u8) } else { Err(Fault::NOT_MODELLED) }
    }

    fn subnet(&self, range: Cidr, bits: &Value, index: &Value) -> Outcome<Cidr> {
        let (length, position) = (self.length(range, bits)?, index.to_integer()?);
        let Count(count) = range.blocks(length.into());
        let position = u128::try_from(position).or(Err(Fault::NOT_MODELLED))?;
        if position >= count {
            return Err(self.refused(
                index,
                format!(
                    "the /{length} subnets of {range} are numbered 0 to {}, and {position} is asked for",
                    count - 1
                ),
            ));
        }
        block(range, position.checked_shl((range.family().bits() - length).into()).unwrap_or(0), length)
    }

    /// In order, each at the next multiple of its own size.
    fn subnets(&self, range: Cidr) -> Outcome<Vec<Value>> {
        if range.prefix() == 0 {
            return Err(Fault::NOT_MODELLED);
        }
        let (mut used, mut subnets) = (0u128, Vec::new());
        for bits in self.rest {
            let length = self.length(range, bits)?;
            if length == range.prefix() {
                return Err(self.refused(bits, "each subnet needs at least one new bit".into()));
            }
            let size = 1u128 << (range.family().bits() - length);
            let start = used.next_multiple_of(size);
            used = start + size;
            if used > range.size().0 {
                let why = format!("{range} has no room for a /{length} after the {} before it", subnets.len());
                // At the very top of the address space Go's arithmetic wraps round.
                let is_top = range
                    .family()
                    .address(number(range.last()).wrapping_add(1))
                    .is_none_or(|next| next.is_unspecified());
                return Err(if is_top { Fault::NOT_MODELLED } else { self.refused(bits, why) });
            }
            subnets.push(self.result(&block(range, start, length)?));
        }
        Ok(subnets)
    }

    /// A negative number counts back from the end.
    fn host(&self, range: Cidr, index: &Value) -> Outcome<IpAddr> {
        let position = index.to_integer()?;
        let distance = u128::from(position.unsigned_abs());
        let address = match position {
            0.. => number(range.first()).checked_add(distance),
            _ => number(range.last()).checked_sub(distance - 1),
        };
        let host = address.and_then(|address| range.family().address(address)).filter(|&host| range.contains(host));
        host.ok_or_else(|| self.refused(index, format!("{range} has no host number {position}")))
    }

    fn result(&self, result: &dyn std::fmt::Display) -> Value {
        let named = self.rest.iter().filter(|argument| argument.used_at.is_some()).take(2);
        let origin = self.base.origin.with_span(self.base.origin.span.clone(), false).depends_on(self.place);
        Value::string(&result.to_string(), &named.fold(origin, |origin, argument| origin.depends_on(&argument.origin)))
    }

    fn refused(&self, culprit: &Value, why: String) -> Fault {
        let others = [self.base].into_iter().chain(self.rest.iter().take(2)).filter(|other| other.used_at.is_some());
        let place = culprit.origin.clone().used_at(culprit.used_at.as_ref());
        Fault::Refused(
            others.fold(place, |place, other| place.depends_on(&other.origin)),
            format!("`{}` fails: {why}", self.name),
        )
    }
}

fn block(range: Cidr, offset: u128, length: u8) -> Outcome<Cidr> {
    range
        .family()
        .address(number(range.first()) + offset)
        .and_then(|first| Cidr::new(first, length))
        .ok_or(Fault::NOT_MODELLED)
}

/// Host bits are dropped.
fn parse(text: &str) -> Option<Cidr> {
    let (host, length) = text.split_once('/')?;
    Cidr::new(address(host)?, decimal(length)?)
}

/// `010` is ten. Addresses that Go would write as IPv4, or that are next to them, are left out.
fn address(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return text.parse().ok().filter(|&address| number(address) >> 112 != 0);
    }
    let octets: Vec<u8> = text.split('.').map(decimal).collect::<Option<_>>()?;
    <[u8; 4]>::try_from(octets).ok().map(IpAddr::from)
}

fn decimal(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}
