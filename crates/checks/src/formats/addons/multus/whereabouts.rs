//! whereabouts, which hands out one range across the whole cluster.

use super::bounds::{bound, usable};
use crate::formats::prelude::*;
use netvet_base::net::{Interval, grammar};

const BY: Validator = Validator::lenient(Component::Whereabouts);
const KEYS: &[&str] = &["range", "range_start", "range_end", "exclude", "gateway", "ipRanges"];

pub fn read(ipam: Field<'_>, cx: &mut Reader<'_>) -> Vec<Attachment> {
    let gateway = cx.address_in(ipam.key_in_any_case("gateway"), BY);
    let mut attachments = Vec::new();
    for entry in [ipam].into_iter().chain(ipam.key_in_any_case("ipRanges").items()) {
        let mark = cx.mark();
        keys::check_in_any_case(entry, &[Section::open("", KEYS)], Validator::DROPPED, cx);
        let Some(attachment) = read_range(entry, cx).filter(|_| cx.mark() == mark) else { continue };
        if let Some(gateway) = &gateway
            && attachment.interval.contains(gateway.value)
            && !attachment.excluded.iter().any(|excluded| excluded.contains(gateway.value))
        {
            let message = format!("the gateway {} is among the addresses that pods are given", gateway.value);
            cx.refuse(Validator::DROPPED, &ADDRESS_IN_RANGE, &gateway.place, message)
                .related(&attachment.place, "the range")
                .help("whereabouts does not set it aside. Add it to `exclude`, or set `range_start` past it.");
        }
        attachments.push(attachment);
    }
    attachments
}

/// `range` is a prefix, or `first-last/length`.
fn read_range(entry: Field<'_>, cx: &mut Reader<'_>) -> Option<Attachment> {
    let text = cx.word(entry.key_in_any_case("range"), BY)?;
    let (start, prefix, end, outside) = match text.as_str().split_once('-') {
        Some((first, rest)) => {
            (Some(text.part(first)), text.part(rest), text.part(rest).parts(b'/').first().copied(), BY)
        }
        // It ignores a bound that is outside, and hands out the subnet up to that end.
        None => {
            let [start, end] = ["range_start", "range_end"].map(|key| entry.key_in_any_case(key).text());
            (start, text, end, Validator::DROPPED)
        }
    };
    let range = Range::new(Role::PodSubnet, subnet(prefix, cx)?, text.place());
    let hosts = usable(&range, BY, cx)?;
    let first = bound(start, range.cidr.interval(), &range, BY, outside, cx).unwrap_or(hosts.first);
    let last = bound(end, Interval::new(first, range.cidr.last())?, &range, BY, Validator::DROPPED, cx);
    let texts = cx.strings(entry.key_in_any_case("exclude"), BY);
    let addresses_of = |text: Text<'_>| match grammar::lenient(&text) {
        Some(address) => Some(Interval::single(address)),
        None => subnet(text, cx).map(Cidr::interval),
    };
    let excluded = texts.into_iter().map(addresses_of).collect::<Option<_>>()?;
    Some(Attachment {
        interval: Interval::new(first, last.unwrap_or(hosts.last))?,
        excluded,
        place: range.place,
        is_on_node_link: false,
    })
}

/// Host bits are usual here, and its own manual writes them.
fn subnet(text: Text<'_>, cx: &mut Reader<'_>) -> Option<Cidr> {
    match grammar::range(&text) {
        Ok(parsed) => Some(parsed.cidr),
        Err(_) => cx.range(text, Role::PodSubnet, BY).map(|range| range.cidr),
    }
}
