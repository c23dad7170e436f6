//! `ClusterCIDR`: built in from 1.25 to 1.28, and since then node-ipam-controller's CRD, whose schema checks less.

use super::api_server::served;
use super::node_selector::{self, Validators};
use crate::formats::prelude::*;
use netvet_base::net::grammar::{self, Quirk};
use netvet_base::selector::Requirement;

pub const FORMAT: Format = Format {
    recognises: |doc| doc.is("networking.k8s.io", "ClusterCIDR") || doc.is("networking.x-k8s.io", "ClusterCIDR"),
    read,
};

const BUILT_IN: Validator = Validator::lenient(Component::ApiServer);
const CRD: Validator = Validator::netip(Component::ApiServer).refusing(Quirk::Mapped);

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let (spec, built_in) = (doc.get("spec"), doc.group == "networking.k8s.io");
    let by = if built_in { BUILT_IN } else { CRD };
    if built_in {
        served(doc, 0..29, cx);
        cx.plan.state(Fact::Version(28, Rank::Guess));
    }
    let mark = cx.mark();
    let fields = [spec.get("ipv4"), spec.get("ipv6")];
    if fields.iter().all(|field| field.is_left_out()) {
        cx.reject(by, &MISSING_FIELD, spec, "a ClusterCIDR needs `ipv4`, `ipv6` or both");
    }
    let mut ranges = Vec::new();
    for (field, family) in fields.into_iter().zip(Family::BOTH) {
        let range = cx.range_in(field, Role::NodePool, by);
        // In `::ffff:10.0.0.0/16`, the API server goes by the address, and the controller by what the mask leaves.
        let of_address = grammar::range(field.str()).map(|parsed| Family::of(parsed.address));
        let is_misread = built_in && range.as_ref().is_some_and(|range| of_address != Ok(range.family()));
        if is_misread {
            let host_bits = spec.get("perNodeHostBits").int().unwrap_or(0);
            let fits =
                grammar::range(field.str()).is_ok_and(|parsed| i64::from(parsed.written_prefix) + host_bits <= 32);
            let by = if family == Family::V4 && fits { Validator::UNCHECKED } else { by };
            cx.reject(by, &WRONG_FAMILY, field, "this is an IPv4-mapped address under an IPv6 mask");
        } else {
            ranges.extend(require::family(range, family, by, cx));
        }
    }
    let bits = spec.get("perNodeHostBits");
    require::field(spec, "perNodeHostBits", by, cx);
    let host_bits = cx.integer(bits, by);
    if let Some(host_bits) = host_bits {
        cut_into_blocks(&mut ranges, bits, host_bits, built_in, cx);
    }
    let selector = selector(spec.get("nodeSelector"), built_in, cx);
    let usable = !cx.has_error_since(mark);

    if let Some(old) = cx.old() {
        for key in ["perNodeHostBits", "ipv4", "ipv6", "nodeSelector"] {
            let (is, was) = (spec.get(key), old.get("spec").get(key));
            // The CRD compares a field only if both versions have it.
            if (built_in || (is.is_set() && was.is_set())) && is.differs_from(was) {
                cx.frozen(by, is, &format!("`{key}`"));
            }
        }
    }
    if selector.is_none() || fields.iter().chain([&bits]).any(|field| field.is_unknown()) {
        cx.plan.set(spec, &[Setting::Unknown(Unknown::NodePools)]);
    }
    let (name, place) = (doc.name.into(), doc.get("metadata.name").place());
    let (host_bits, usable) =
        (host_bits.unwrap_or(0), usable && host_bits.is_some() && selector.is_some() && !ranges.is_empty());
    cx.plan.state(Fact::Pool(Pool { name, place, ranges, host_bits, selector: selector.flatten(), built_in, usable }));
}

fn cut_into_blocks(ranges: &mut [Range], bits: Field<'_>, host_bits: i64, built_in: bool, cx: &mut Reader<'_>) {
    if host_bits < 4 && (built_in || host_bits < 0) {
        cx.reject(
            if built_in { BUILT_IN } else { Validator::UNCHECKED },
            &INVALID_VALUE,
            bits,
            "a node block needs at least 4 host bits",
        );
    }
    for range in ranges {
        let prefix = i64::from(range.family().bits()) - host_bits;
        range.block =
            Some(Block { prefix, rank: Rank::Declared, place: bits.place(), allocator: None, has_bitmap: true });
        range.owner = (!built_in).then_some(Component::NodeIpamController);
        let gap = prefix - i64::from(range.written_prefix);
        if gap < 0 {
            let (by, rule) =
                if built_in { (BUILT_IN, &NODE_BLOCK_SIZE) } else { (Validator::UNCHECKED, &UNUSABLE_POOL) };
            let message = format!("a node block of {host_bits} host bits does not fit in {}", range.cidr);
            cx.reject(by, rule, bits, &message).related(&range.place, "the range");
        } else if range.family() == Family::V6 && gap > MOST_IPV6_BLOCK_BITS && host_bits >= 0 {
            let controller = if built_in { Component::ControllerManager } else { Component::NodeIpamController };
            let message = format!(
                "{} holds more than 65,536 blocks of /{prefix}, so the controller leaves this pool out",
                range.cidr
            );
            let finding = cx.refuse(Validator::lenient(controller), &UNUSABLE_POOL, &range.place, message);
            finding
                .related(&bits.place(), "the block size")
                .help(&format!("Use a /{} or a smaller range.", prefix - MOST_IPV6_BLOCK_BITS));
        }
    }
}

/// `Some(None)` for a catch-all, and `None` if the selector cannot be known.
fn selector(selector: Field<'_>, built_in: bool, cx: &mut Reader<'_>) -> Option<Option<Vec<Requirement>>> {
    if !cx.expect(selector, Type::Map, BUILT_IN) {
        return selector.is_left_out().then_some(None);
    }
    let controller = Validator::lenient(Component::NodeIpamController);
    let by = match built_in {
        true => Validators { schema: BUILT_IN, key: BUILT_IN, shape: BUILT_IN, content: Validator::UNCHECKED },
        false => Validators { schema: CRD, key: Validator::DROPPED, shape: controller, content: controller },
    };
    let list = selector.get("nodeSelectorTerms");
    let terms = cx.list(list, by.schema);
    if require::field(selector, "nodeSelectorTerms", by.schema, cx)
        && built_in
        && list.type_of() == Type::List
        && terms.is_empty()
    {
        cx.reject(BUILT_IN, &INVALID_SELECTOR, list, "a selector needs at least one term");
    }
    for &term in terms.iter() {
        node_selector::check_term(term, by, built_in, cx);
    }
    let requirements: Vec<Vec<Requirement>> = terms.into_iter().map(node_selector::of_term).collect::<Option<_>>()?;
    if requirements.iter().filter(|term| !term.is_empty()).count() > 1 {
        let finding =
            cx.report(&MISLEADING_SELECTOR, &list.place(), "a node must match all of these terms, not just one".into());
        finding.help("To serve either kind of node, make one ClusterCIDR a term, or list several values under `In`.");
    }
    (!list.is_unknown()).then(|| Some(requirements.concat()))
}
