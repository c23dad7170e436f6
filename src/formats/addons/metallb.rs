//! MetalLB: `IPAddressPool`, and the ConfigMap that held the pools before 0.13.

use crate::formats::prelude::*;
use crate::net::{Interval, grammar};

pub const FORMAT: Format = Format { recognises, read };

const BY: Validator = Validator::go(Component::MetalLb);

fn recognises(doc: &Doc<'_>) -> bool {
    doc.is("metallb.io", "IPAddressPool")
        || doc.is("metallb.io", "AddressPool")
        || (doc.is("", "ConfigMap") && doc.get("data.config").str().contains("address-pools:"))
        || doc.is_untyped_with(&["configInline.address-pools"])
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let mut read_config = |config: Field<'_>, cx: &mut Reader<'_>| {
        for pool in config.get("address-pools").items() {
            read_addresses(pool.get("addresses"), cx);
        }
    };
    match doc.kind {
        "" => read_config(doc.get("configInline"), cx),
        "ConfigMap" => cx.embedded(doc.get("data.config"), &mut read_config),
        _ => {
            keys::check(
                doc.root,
                &[Section::open("", &["spec"]), Section::open("spec", &["addresses"])],
                Validator::DROPPED,
                cx,
            );
            read_addresses(doc.get("spec.addresses"), cx);
        }
    }
}

/// A list of prefixes and `first-last` ranges.
pub fn read_addresses(list: Field<'_>, cx: &mut Reader<'_>) {
    if list.is_unknown() || list.is_in_partial() {
        cx.plan.set(list, &[Setting::Unknown(Unknown::LoadBalancerPools)]);
    }
    for text in cx.strings(list, BY) {
        let pool = match text.as_str().split_once('-') {
            _ if !cx.is_known(text, BY) => None,
            Some((first, last)) => {
                let (first, last) = (cx.address(text.part(first.trim()), BY), cx.address(text.part(last.trim()), BY));
                first.zip(last).and_then(|(first, last)| interval(&first, &last, &text.place(), BY, cx))
            }
            None => match grammar::lenient(&text) {
                Some(address) => {
                    let finding = cx.refuse(
                        BY,
                        &INVALID_RANGE,
                        &text.place(),
                        format!("{text} is not a range: it has no prefix length"),
                    );
                    finding.replace(&format!("{address}/{}", Family::of(address).bits()), false);
                    None
                }
                None => cx.range(text, Role::Nodes, BY).map(|range| range.cidr.interval()),
            },
        };
        cx.plan.load_balancer_pool(pool, text.place(), Component::MetalLb, BY);
    }
}

pub fn interval(
    first: &Located,
    last: &Located,
    place: &Place,
    by: Validator,
    cx: &mut Reader<'_>,
) -> Option<Interval> {
    let interval = Interval::new(first.value, last.value);
    if interval.is_none() {
        cx.refuse(by, &INVALID_RANGE, place, format!("no addresses run from {} up to {}", first.value, last.value));
    }
    interval
}
