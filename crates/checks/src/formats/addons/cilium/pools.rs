//! `CiliumLoadBalancerIPPool` and `CiliumPodIPPool`.

use super::terms::BY;
use crate::formats::prelude::*;
use netvet_base::net::Interval;

/// Cilium admits nearly any pool, and only marks a faulty one in its status.
const BLOCKS: Validator = Validator::UNCHECKED;

pub fn read_load_balancer_pool(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let spec = doc.get("spec");
    let list = spec.get("blocks").or(spec.get("cidrs"));
    let mut is_in_use = keys::check(doc.root, &[Section::open("spec", &["blocks", "cidrs"])], Validator::DROPPED, cx);
    if let Some(key) = spec.get("cidrs").key_text().filter(|_| doc.version == "v2" && spec.get("cidrs").is_set()) {
        let finding = cx.report(&LOST_KEY, &key.place(), format!("v2 has no {key}, so its ranges are lost"));
        if !spec.get("blocks").is_present() {
            finding.help("Did you mean `blocks`?").replace_with_name("blocks");
            is_in_use = false;
        }
    }
    let ends = spec.get("allowFirstLastIPs");
    // Whether an unquoted `No` is still a string depends on the tool that applies it.
    if !ends.is_unquoted() {
        cx.choice(ends, &["Yes", "No"], BY);
    }
    // A disabled pool hands out nothing more, but Services keep what they have from it.
    is_in_use &= !spec.get("disabled").is_on();
    if list.is_unknown() || !is_in_use {
        cx.plan.set(list, &[Setting::Unknown(Unknown::LoadBalancerPools)]);
    }
    if is_in_use && spec.get("serviceSelector").is_left_out() {
        cx.plan.set_default(list, &[Setting::ServesEveryService(Component::Cilium, true)]);
    }
    for block in cx.list(list, BLOCKS) {
        let place = block.get("cidr").or(block.get("start")).place();
        let Some(interval) = addresses_of(block, cx).filter(|_| is_in_use) else {
            cx.plan.load_balancer_pool(None, place, Component::Cilium, BLOCKS);
            continue;
        };
        let keeps_ends = ends.str() == "No" && block.get("cidr").is_set() && interval.size().holds(3);
        cx.plan.state(Fact::LoadBalancerPool(LoadBalancerPool {
            name: Some(doc.name.into()),
            withheld: if keeps_ends { Withheld::FirstAndLast } else { Withheld::None },
            ..LoadBalancerPool::new(interval, place, Component::Cilium)
        }));
    }
}

fn addresses_of(block: Field<'_>, cx: &mut Reader<'_>) -> Option<Interval> {
    let (cidr, start) = (block.get("cidr"), block.get("start"));
    if start.is_set() && !keys::check(block, &[Section::closed("", &["cidr", "start", "stop"])], Validator::DROPPED, cx)
    {
        return None;
    }
    if cidr.is_set() {
        // Cilium keeps an IPv4-mapped block as IPv6, which netvet's ranges cannot hold.
        let is_as_written = |range: &Range| range.cidr.family() == Family::V6 || !cidr.str().contains(':');
        return cx.range_in(cidr, Role::Nodes, BLOCKS).filter(is_as_written).map(|range| range.cidr.interval());
    }
    if start.is_left_out() {
        cx.reject(BLOCKS, &MISSING_FIELD, block, "a block needs `cidr`, or `start` and perhaps `stop`");
    }
    let (first, last) = (cx.address_in(start, BLOCKS), cx.address_in(block.get("stop").or(start), BLOCKS));
    require::rising(&first?, &last?, &start.place(), BLOCKS, cx)
}

/// A node takes as many of its blocks as it needs, so their size limits nothing.
pub fn read_pod_pool(spec: Field<'_>, old: Option<Field<'_>>, cx: &mut Reader<'_>) {
    for family in Family::BOTH {
        let key = family.pick("ipv4", "ipv6");
        let (stack, list, mask) = (spec.get(key), spec.get(key).get("cidrs"), spec.get(key).get("maskSize"));
        if !stack.is_set() {
            continue;
        }
        if require::field(stack, "cidrs", BY, cx) && list.type_of() == Type::List && list.items().is_empty() {
            cx.reject(BY, &MISSING_FIELD, list, "a pool needs at least one range");
        }
        require::field(stack, "maskSize", BY, cx);
        let (number, noun) = (cx.integer(mask, BY), format!("an {family} mask size"));
        let prefix = require::within(mask, number, (1, family.bits().into()), &noun, BY, cx);
        if old.is_some_and(|old| old.get(key).is_set() && mask.differs_from(old.get(key).get("maskSize"))) {
            cx.frozen(BY, mask, "`maskSize`");
        }
        for range in cx.listed_ranges(list, Role::CniPool, BY).ranges {
            let Some(range) = require::family(Some(range), family, BY, cx) else { continue };
            if let Some(prefix) = prefix {
                require_blocks(&range, prefix, mask, cx);
            }
            cx.plan.range(Some(Range { exclusive: Some(Exclusive { refuser: None }), ..range }));
        }
    }
}

fn require_blocks(range: &Range, prefix: i64, mask: Field<'_>, cx: &mut Reader<'_>) {
    let (by, message) = match prefix - i64::from(range.cidr.prefix()) {
        ..0 => (Validator::UNCHECKED, format!("{range} is smaller than one /{prefix} block")),
        gap if gap > MOST_IPV6_BLOCK_BITS && range.family() == Family::V6 => {
            (BY, format!("{range} holds more than 65,536 blocks of /{prefix}"))
        }
        _ => return,
    };
    cx.refuse(by, &NODE_BLOCK_SIZE, &range.place, message).related(&mask.place(), "the block size");
}
