//! host-local, which hands out its ranges on each node by itself.

use super::bounds::{bound, usable};
use crate::formats::prelude::*;
use netvet_base::net::grammar::Quirk;
use netvet_base::net::{Interval, overlapping_pairs};

const BY: Validator = Validator::go(Component::HostLocal);
const KEYS: &[&str] = &["subnet", "rangeStart", "rangeEnd", "gateway", "ranges"];

pub fn read(plugin: Field<'_>, version: Field<'_>, cx: &mut Reader<'_>) -> Vec<Attachment> {
    let ipam = plugin.key("ipam");
    let (subnet, sets) = (ipam.key_in_any_case("subnet"), ipam.key_in_any_case("ranges"));
    let no_key_is_lost = keys::check_in_any_case(ipam, &[Section::open("", KEYS)], Validator::DROPPED, cx);
    let has_ranges = !subnet.is_left_out() || !sets.each().is_empty() || sets.is_unknown();
    // The runtime, or Antrea's agent, passes the node's block.
    let is_given_ranges = plugin.get("capabilities.ipRanges").is_on() || plugin.key("type").str() == "antrea";
    if !has_ranges && no_key_is_lost && !is_given_ranges {
        cx.reject(BY, &MISSING_FIELD, subnet, "host-local needs `subnet` or `ranges`");
    }
    // A pod gets one address from each set.
    let mut all = vec![Vec::from_iter(read_range(ipam, cx))];
    for set in cx.list(sets, BY) {
        all.push(read_set(set, cx));
    }
    let families: Vec<bool> = all.iter().filter_map(|set| Some(set.first()?.interval.first.is_ipv4())).collect();
    if matches!(version.str(), "0.1.0" | "0.2.0")
        && matches!(families[..], [true, true] | [false, false] | [_, _, _, ..])
    {
        let finding = cx.reject(BY, &RANGE_COUNT, sets, "before CNI 0.3.0, a pod has one address of each family");
        finding.related(&version.place(), "the version");
    }
    let attachments: Vec<Attachment> = all.into_iter().flatten().collect();
    for (later, earlier) in overlapping_pairs(attachments.iter().map(|attachment| attachment.interval).collect()) {
        let (attachment, other) = (&attachments[later], &attachments[earlier]);
        let message = format!("the addresses {} overlap {}", attachment.interval, other.interval);
        cx.refuse(BY, &RANGE_OVERLAP, &attachment.place, message).related(&other.place, "the other range");
    }
    attachments
}

fn read_set(set: Field<'_>, cx: &mut Reader<'_>) -> Vec<Attachment> {
    if set.type_of() == Type::List && set.items().is_empty() {
        cx.reject(BY, &MISSING_FIELD, set, "a set needs at least one range");
    }
    let mut ranges: Vec<Attachment> = Vec::new();
    for entry in cx.list(set, BY) {
        if keys::check_in_any_case(entry, &[Section::open("", KEYS)], Validator::DROPPED, cx) {
            require::field(entry, "subnet", BY, cx);
        }
        let Some(range) = read_range(entry, cx) else { continue };
        if ranges.first().is_some_and(|first| first.interval.first.is_ipv4() != range.interval.first.is_ipv4()) {
            let finding = cx.refuse(BY, &WRONG_FAMILY, &range.place, "a set's ranges must be of one family".into());
            finding.help("Give each family a list of its own.");
        }
        ranges.push(range);
    }
    ranges
}

fn read_range(entry: Field<'_>, cx: &mut Reader<'_>) -> Option<Attachment> {
    let [subnet, start, end, gateway] =
        ["subnet", "rangeStart", "rangeEnd", "gateway"].map(|key| entry.key_in_any_case(key));
    // Calico puts the node's block in place of these words.
    if subnet.str().starts_with("usePodCidr") || subnet.is_left_out() {
        for field in [start, end, gateway] {
            cx.address_in(field, BY);
        }
        return None;
    }
    let mark = cx.mark();
    let range = cx.range_in(subnet, Role::PodSubnet, BY.refusing(Quirk::HostBits).refusing(Quirk::Mapped))?;
    let (hosts, whole) = (usable(&range, BY, cx)?, range.cidr.interval());
    let mut within = |field: Field<'_>, bounds| bound(field.text(), bounds, &range, BY, BY, cx);
    let gateway = within(gateway, whole).unwrap_or(hosts.first);
    let first = within(start, if end.is_blank() { Interval::new(whole.first, hosts.last)? } else { whole })
        .unwrap_or(hosts.first);
    let last = within(end, Interval::new(first, whole.last)?).unwrap_or(hosts.last);
    let (interval, excluded) = (Interval::new(first, last)?, vec![Interval::single(gateway)]);
    let is_known = !start.is_unknown() && !end.is_unknown() && !cx.has_error_since(mark);
    is_known.then_some(Attachment { interval, excluded, place: range.place, is_on_node_link: false })
}
