//! MetalLB: its pools, advertisements and peers, and the configuration that held them before 0.13. Cilium's first
//! BGP support read that configuration too.

use super::release::Release;
use crate::formats::prelude::*;
use netvet_base::net::{Interval, grammar};
use netvet_base::source::Cause;

pub const FORMAT: Format = Format { recognises, read };

const BY: Validator = Validator::go(Component::MetalLb);

fn recognises(doc: &Doc<'_>) -> bool {
    ["IPAddressPool", "AddressPool", "L2Advertisement", "BGPAdvertisement", "BGPPeer"]
        .iter()
        .any(|kind| doc.is("metallb.io", kind))
        || (doc.is("", "ConfigMap") && config_of(doc).str().contains("address-pools:"))
        || doc.is_untyped_with(&["configInline.address-pools"])
}

fn config_of<'t>(doc: &Doc<'t>) -> Field<'t> {
    doc.get("data.config").or(doc.get("data").key("config.yaml"))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let spec = doc.get("spec");
    match doc.kind {
        "" => read_config(doc.get("configInline"), Component::MetalLb, cx),
        "ConfigMap" => {
            let owner = if doc.name == "bgp-config" { Component::Cilium } else { Component::MetalLb };
            cx.embedded(config_of(doc), &mut |config, cx| read_config(config, owner, cx));
        }
        "L2Advertisement" => {
            let is_plain = ["interfaces", "ipAddressPoolSelectors"].iter().all(|key| spec.get(key).is_left_out());
            announce(spec.get("ipAddressPools"), is_plain, cx);
        }
        "BGPAdvertisement" => {
            announce(spec.get("ipAddressPools"), false, cx);
            read_advertisement(spec, cx);
        }
        "BGPPeer" => read_peer(spec, cx),
        _ => {
            let sections = [Section::open("", &["spec"]), Section::open("spec", &["addresses"])];
            if keys::check(doc.root, &sections, Validator::DROPPED, cx) {
                require_addresses(spec, BY, cx);
            }
            read_pool(spec, doc.get("metadata.name").text(), cx);
        }
    }
}

fn read_pool(spec: Field<'_>, name: Option<Text<'_>>, cx: &mut Reader<'_>) {
    let pool = Pool {
        owner: Component::MetalLb,
        name,
        assigns_unasked: !spec.get("autoAssign").is_off(),
        avoids_octet_ends: spec.get("avoidBuggyIPs").is_on(),
    };
    if spec.is_in_partial() {
        cx.plan.set(spec, &[Setting::Unknown(Unknown::LoadBalancerPools)]);
    }
    pool.read(spec.get("addresses"), cx);
}

/// TrueCharts' chart, whose values are the pools' specs. It chooses their names.
pub fn read_pool_values(values: Field<'_>, cx: &mut Reader<'_>) {
    for spec in values.get("ipAddressPools").items() {
        read_pool(spec, None, cx);
    }
}

pub fn read_values(release: &Release<'_>, cx: &mut Reader<'_>) {
    if release.values.get("loadBalancerClass").is_left_out() {
        cx.plan.set(release.values, &[Setting::ServesEveryService(Component::MetalLb, true)]);
    }
    let config = release.values.get("configInline");
    // Bitnami's chart has numbers of its own, none of which starts with a zero.
    if release.minor_of(0).is_some_and(|minor| minor >= 13)
        && let Some(key) = config.key_text().filter(|_| !config.entries().is_empty())
    {
        let finding = cx.refuse(BY, &LOST_KEY, &key.place(), format!("the chart has refused {key} since 0.13"));
        finding.related(&release.version.place(), "its version").help("Write the pools as IPAddressPool objects.");
    } else if config.type_of() == Type::Map {
        read_config(config, Component::MetalLb, cx);
    } else if config.is_templated() && !config.str().contains("address-pools") {
        cx.plan.set(config, &[Setting::Unknown(Unknown::LoadBalancerPools)]);
    } else {
        cx.embedded(config, &mut |config, cx| read_config(config, Component::MetalLb, cx));
    }
}

fn read_config(config: Field<'_>, owner: Component, cx: &mut Reader<'_>) {
    for peer in config.get("peers").items() {
        cx.address_in(peer.get("peer-address"), Validator::go(owner));
    }
    for entry in cx.list(config.get("address-pools"), Validator::go(owner)) {
        require_addresses(entry, Validator::go(owner), cx);
        let name = entry.get("name").text();
        let pool = Pool {
            owner,
            name,
            assigns_unasked: !entry.get("auto-assign").is_off(),
            avoids_octet_ends: entry.get("avoid-buggy-ips").is_on(),
        };
        pool.read(entry.get("addresses"), cx);
        announce(entry.get("name"), entry.get("protocol").str() == "layer2", cx);
        for advertisement in entry.get("bgp-advertisements").items() {
            for family in Family::BOTH {
                let length = advertisement.get(family.pick("aggregation-length", "aggregation-length-v6"));
                aggregation(length, family, name.map(|name| vec![name]), owner, cx);
            }
        }
    }
}

fn require_addresses(pool: Field<'_>, by: Validator, cx: &mut Reader<'_>) {
    let list = pool.get("addresses");
    if require::field(pool, "addresses", by, cx) && list.type_of() == Type::List && list.items().is_empty() {
        cx.reject(by, &MISSING_FIELD, list, "a pool needs at least one range");
    }
}

/// The pool that an installer makes of a list of prefixes and `first-last` ranges.
pub fn read_addresses(list: Field<'_>, cx: &mut Reader<'_>) {
    Pool { owner: Component::MetalLb, name: None, assigns_unasked: true, avoids_octet_ends: false }.read(list, cx);
}

struct Pool<'t> {
    owner: Component,
    name: Option<Text<'t>>,
    assigns_unasked: bool,
    avoids_octet_ends: bool,
}

impl Pool<'_> {
    fn read(&self, list: Field<'_>, cx: &mut Reader<'_>) {
        let by = Validator::go(self.owner);
        let mut texts = cx.strings(list, by);
        // A string in place of the list has its finding, and still shows what is meant.
        texts
            .extend(list.text().filter(|text| !text.is_unknown() && (is_a_span(text) || grammar::range(text).is_ok())));
        // A layer of values that is out of sight adds nothing to a list that is written.
        if texts.is_empty() || list.partial().is_some_and(|why| why.cause != Cause::OutOfSight) {
            cx.plan.set(list, &[Setting::Unknown(Unknown::LoadBalancerPools)]);
        }
        for text in texts {
            let Some(interval) = addresses_of(text, by, cx) else {
                cx.plan.load_balancer_pool(None, text.place(), self.owner, by);
                continue;
            };
            cx.plan.state(Fact::LoadBalancerPool(LoadBalancerPool {
                refuses_overlap: true,
                name: self.name.filter(|name| !name.is_unknown()).map(|name| name.as_str().into()),
                assigns_unasked: self.assigns_unasked,
                withheld: if self.avoids_octet_ends { Withheld::OctetEnds } else { Withheld::None },
                ..LoadBalancerPool::new(interval, text.place(), self.owner)
            }));
        }
    }
}

fn is_a_span(text: &str) -> bool {
    let ends = text.split_once('-').map(|(first, last)| [first, last].map(|end| grammar::lenient(end.trim())));
    matches!(ends, Some([Some(first), Some(last)]) if first <= last)
}

fn addresses_of(text: Text<'_>, by: Validator, cx: &mut Reader<'_>) -> Option<Interval> {
    if !cx.is_known(text, by) {
        return None;
    }
    if let Some((first, last)) = text.as_str().split_once('-') {
        let (first, last) = (cx.address(text.part(first.trim()), by), cx.address(text.part(last.trim()), by));
        return require::rising(&first?, &last?, &text.place(), by, cx);
    }
    if let Some(address) = grammar::lenient(&text) {
        let message = format!("{text} is not a range: it has no prefix length");
        let finding = cx.refuse(by, &INVALID_RANGE, &text.place(), message);
        finding.replace(&format!("{address}/{}", Family::of(address).bits()), false);
        return None;
    }
    cx.range(text, Role::Nodes, by).map(|range| range.cidr.interval())
}

fn announce(pools: Field<'_>, is_on_node_link: bool, cx: &mut Reader<'_>) {
    let pools = pools.each().into_iter().map(|name| name.str().into()).collect();
    cx.plan.state(Fact::Lan(LanFact::Announcement(Announcement { pools, is_on_node_link })));
}

fn read_advertisement(spec: Field<'_>, cx: &mut Reader<'_>) {
    let list = spec.get("ipAddressPools");
    let names = cx.strings(list, BY);
    let is_for_all =
        list.each().is_empty() && !list.is_unknown() && spec.get("ipAddressPoolSelectors").each().is_empty();
    let pools = (is_for_all || !names.is_empty()).then_some(names);
    for family in Family::BOTH {
        let length = spec.get(family.pick("aggregationLength", "aggregationLengthV6"));
        let is_aggregated = length.int().is_some_and(|length| length < family.bits().into());
        if is_aggregated && !spec.get("serviceSelectors").items().is_empty() {
            let finding =
                cx.reject(BY, &CONFLICTING_FIELDS, length, "routes for selected Services cannot be aggregated");
            finding.related(&spec.get("serviceSelectors").place(), "the selectors");
        } else {
            aggregation(length, family, pools.clone(), Component::MetalLb, cx);
        }
    }
}

/// `pools` is `None` if it is not known which they are.
fn aggregation(length: Field<'_>, family: Family, pools: Option<Vec<Text<'_>>>, owner: Component, cx: &mut Reader<'_>) {
    let (by, bounds) = (Validator::go(owner), (family.pick(1, 0), family.bits().into()));
    let number = cx.integer(length, by);
    let prefix = require::within(length, number, bounds, &format!("an {family} aggregation length"), by, cx);
    if let Some((prefix, pools)) = prefix.and_then(|prefix| u8::try_from(prefix).ok()).zip(pools) {
        let pools = pools.iter().map(|name| name.as_str().into()).collect();
        cx.plan.state(Fact::Aggregation(Aggregation { owner, pools, family, prefix, place: length.place() }));
    }
}

fn read_peer(spec: Field<'_>, cx: &mut Reader<'_>) {
    let (address, interface) = (spec.get("peerAddress"), spec.get("interface"));
    if interface.is_left_out() {
        require::field(spec, "peerAddress", BY, cx);
    } else if !address.is_blank() && !interface.is_blank() {
        cx.reject(BY, &CONFLICTING_FIELDS, address, "a peer has an address or an interface, and not both");
    }
    for key in ["peerAddress", "sourceAddress", "routerID"] {
        cx.address_in(spec.get(key), BY);
    }
}
