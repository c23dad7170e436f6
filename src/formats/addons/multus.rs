//! Multus's `NetworkAttachmentDefinition`, and any CNI configuration whose IPAM is whereabouts or host-local.

use crate::formats::prelude::*;
use crate::net::grammar::{self, Quirk};
use crate::net::{Interval, IpAddr, overlapping_pairs};

pub const FORMAT: Format = Format { recognises, read };

const WHEREABOUTS: Validator = Validator::lenient(Component::Whereabouts);
const HOST_LOCAL: Validator = Validator::go(Component::HostLocal);
const WHEREABOUTS_KEYS: &[&str] = &["range", "range_start", "range_end", "exclude", "gateway", "ipRanges"];
const HOST_LOCAL_KEYS: &[&str] = &["subnet", "rangeStart", "rangeEnd", "gateway", "ranges"];

fn recognises(doc: &Doc<'_>) -> bool {
    doc.is("k8s.cni.cncf.io", "NetworkAttachmentDefinition")
        || (doc.is_untyped_with(&["cniVersion"]) && doc.has_any(&["ipam.type", "plugins"]))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    if doc.kind.is_empty() {
        // It may as well be a node's main network, whose addresses belong in the pod range.
        read_config(doc.root, cx);
        return;
    }
    cx.statement.part = Part::Resident;
    cx.embedded(doc.get("spec.config"), &mut |config, cx| {
        let attachments = read_config(config, cx);
        cx.plan.facts.extend(attachments.into_iter().map(Fact::Attachment));
    });
}

fn read_config(config: Field<'_>, cx: &mut Reader<'_>) -> Vec<Attachment> {
    let mut attachments = Vec::new();
    for plugin in config.key("plugins").or(config).each() {
        let ipam = plugin.key("ipam");
        let found = match ipam.key("type").str() {
            "whereabouts" => whereabouts(ipam, cx),
            "host-local" => host_local(ipam, plugin.get("capabilities.ipRanges").is_on(), cx),
            _ => continue,
        };
        let is_on_node_link = matches!(plugin.key("type").str(), "macvlan" | "ipvlan");
        attachments.extend(found.into_iter().map(|own| Attachment { is_on_node_link, ..own }));
    }
    attachments
}

/// The addresses of a subnet that can be a host's.
fn usable(range: &Range, by: Validator, cx: &mut Reader<'_>) -> Option<Interval> {
    if let Some(message) = size_fault(range, 2, 128) {
        cx.refuse(by, &RANGE_SIZE, &range.place, message);
        return None;
    }
    Interval::new(range.cidr.nth(1)?, range.cidr.last())
}

/// A first or last address that is given, if it lies within `bounds`.
fn bound(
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

fn whereabouts(ipam: Field<'_>, cx: &mut Reader<'_>) -> Vec<Attachment> {
    let gateway = cx.address_in(ipam.key_in_any_case("gateway"), WHEREABOUTS);
    let mut attachments = Vec::new();
    for entry in [ipam].into_iter().chain(ipam.key_in_any_case("ipRanges").items()) {
        let mark = cx.mark();
        keys::check_in_any_case(entry, &[Section::open("", WHEREABOUTS_KEYS)], Validator::DROPPED, cx);
        let Some(attachment) = whereabouts_range(entry, cx).filter(|_| cx.mark() == mark) else { continue };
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
fn whereabouts_range(entry: Field<'_>, cx: &mut Reader<'_>) -> Option<Attachment> {
    let text = cx.word(entry.key_in_any_case("range"), WHEREABOUTS)?;
    let (start, end) = (entry.key_in_any_case("range_start").text(), entry.key_in_any_case("range_end").text());
    let (range, start, end) =
        match text.as_str().split_once('-').map(|(first, rest)| (text.part(first), text.part(rest))) {
            None => (cx.range(text, Role::PodSubnet, WHEREABOUTS)?, (start, Validator::DROPPED), end),
            Some((first, rest)) => {
                let cidr = match grammar::range(&rest) {
                    Ok(parsed) => parsed.cidr,
                    Err(_) => cx.range(rest, Role::PodSubnet, WHEREABOUTS)?.cidr,
                };
                let last = rest.parts(b'/').first().copied();
                (Range::new(Role::PodSubnet, cidr, text.place()), (Some(first), WHEREABOUTS), last)
            }
        };
    let hosts = usable(&range, WHEREABOUTS, cx)?;
    // It ignores a bound that is outside, and hands out the subnet up to that end.
    let first = bound(start.0, range.cidr.interval(), &range, WHEREABOUTS, start.1, cx).unwrap_or(hosts.first);
    let last = bound(end, Interval::new(first, hosts.last)?, &range, WHEREABOUTS, Validator::DROPPED, cx);
    let texts = cx.strings(entry.key_in_any_case("exclude"), WHEREABOUTS);
    let addresses_of = |text: Text<'_>| match grammar::lenient(&text) {
        Some(address) => Some(Interval::single(address)),
        None => cx.range(text, Role::PodSubnet, Validator::go(Component::Whereabouts)).map(|own| own.cidr.interval()),
    };
    let excluded = texts.into_iter().map(addresses_of).collect::<Option<_>>()?;
    Some(Attachment {
        interval: Interval::new(first, last.unwrap_or(hosts.last))?,
        excluded,
        place: range.place,
        is_on_node_link: false,
    })
}

fn host_local(ipam: Field<'_>, has_ranges_elsewhere: bool, cx: &mut Reader<'_>) -> Vec<Attachment> {
    let (subnet, sets) = (ipam.key_in_any_case("subnet"), ipam.key_in_any_case("ranges"));
    let no_key_is_lost = keys::check_in_any_case(ipam, &[Section::open("", HOST_LOCAL_KEYS)], Validator::DROPPED, cx);
    if subnet.is_left_out() && sets.each().is_empty() && !sets.is_unknown() && no_key_is_lost && !has_ranges_elsewhere {
        cx.reject(HOST_LOCAL, &MISSING_FIELD, subnet, "host-local needs `subnet` or `ranges`");
    }
    let mut attachments = Vec::from_iter(host_local_range(ipam, cx));
    for set in cx.list(sets, HOST_LOCAL) {
        let mut family = None;
        for entry in cx.list(set, HOST_LOCAL) {
            if keys::check_in_any_case(entry, &[Section::open("", HOST_LOCAL_KEYS)], Validator::DROPPED, cx) {
                require::field(entry, "subnet", HOST_LOCAL, cx);
            }
            let Some(attachment) = host_local_range(entry, cx) else { continue };
            let own = Family::of(attachment.interval.first);
            if *family.get_or_insert(own) != own {
                let message = "the ranges of one set must be of one family".into();
                cx.refuse(HOST_LOCAL, &WRONG_FAMILY, &attachment.place, message)
                    .help("Give each family a list of its own.");
            }
            attachments.push(attachment);
        }
    }
    for (later, earlier) in overlapping_pairs(attachments.iter().map(|own| own.interval).collect()) {
        let (own, other) = (&attachments[later], &attachments[earlier]);
        let message = format!("the addresses {} overlap {}", own.interval, other.interval);
        cx.refuse(HOST_LOCAL, &RANGE_OVERLAP, &own.place, message).related(&other.place, "the other range");
    }
    attachments
}

fn host_local_range(entry: Field<'_>, cx: &mut Reader<'_>) -> Option<Attachment> {
    // Calico puts the node's block in place of these words.
    let subnet = Some(entry.key_in_any_case("subnet")).filter(|subnet| !subnet.str().starts_with("usePodCidr"))?;
    let range = cx.range_in(subnet, Role::PodSubnet, HOST_LOCAL.refusing(Quirk::HostBits))?;
    let (hosts, mark) = (usable(&range, HOST_LOCAL, cx)?, cx.mark());
    let gateway = cx.address_in(entry.key_in_any_case("gateway"), HOST_LOCAL).map_or(hosts.first, |at| at.value);
    let (start, end) = (entry.key_in_any_case("rangeStart").text(), entry.key_in_any_case("rangeEnd").text());
    let first = bound(start, range.cidr.interval(), &range, HOST_LOCAL, HOST_LOCAL, cx).unwrap_or(hosts.first);
    let last = bound(end, Interval::new(first, hosts.last)?, &range, HOST_LOCAL, HOST_LOCAL, cx).unwrap_or(hosts.last);
    let (interval, excluded) = (Interval::new(first, last)?, vec![Interval::single(gateway)]);
    (cx.mark() == mark).then_some(Attachment { interval, excluded, place: range.place, is_on_node_link: false })
}
