//! The part of a subnet that an IPAM plugin hands out.

use crate::formats::prelude::*;
use netvet_base::net::{Interval, IpAddr};

/// The addresses of a subnet that can be a host's.
pub fn usable(range: &Range, by: Validator, cx: &mut Reader<'_>) -> Option<Interval> {
    if let Some(message) = size_fault(range, 2, 128) {
        cx.refuse(by, &RANGE_SIZE, &range.place, message);
        return None;
    }
    let hosts = Interval::new(range.cidr.nth(1)?, range.cidr.last())?;
    range.family().pick(hosts.without_last(), Some(hosts))
}

/// An address that is given, if it lies within `bounds`. `parser` judges its text, and `by` its place.
pub fn bound(
    text: Option<Text<'_>>,
    bounds: Interval,
    range: &Range,
    parser: Validator,
    by: Validator,
    cx: &mut Reader<'_>,
) -> Option<IpAddr> {
    let address = cx.address(text.filter(|text| !text.is_empty())?, parser)?;
    if !bounds.contains(address.value) {
        let message = format!("{} is not among the addresses {bounds}", address.value);
        cx.refuse(by, &NOT_CONTAINED, &address.place, message).related(&range.place, "the subnet");
        return None;
    }
    Some(address.value)
}
