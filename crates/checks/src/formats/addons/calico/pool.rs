//! What Calico asks of a pool, whether it is an `IPPool` or an entry of the operator's list.

use super::validator::BY;
use crate::formats::prelude::*;
use netvet_base::net::grammar::Quirk;
use netvet_base::net::space;

const MODES: [&str; 3] = ["Never", "Always", "CrossSubnet"];

pub fn read_object(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    keys::check(doc.root, &[Section::open("", &["spec"]), Section::open("spec", &["cidr"])], Validator::DROPPED, cx);
    let spec = doc.get("spec");
    if let Some(old) = cx.old() {
        check_update(spec, old.get("spec"), cx);
    }
    let Some(range) = read_range(spec, BY.refusing(Quirk::HostBits), cx) else { return };
    let (field, is_disabled) = (spec.get("blockSize"), spec.get("disabled").is_on());
    let size = cx.integer(field, BY).filter(|&size| size != 0);
    let size = size.or((!field.is_unknown()).then_some(usual_block_size(range.family())));
    check_block_size(&range, field, size, !is_disabled, cx);

    let [ipip, vxlan] = ["ipipMode", "vxlanMode"].map(|key| {
        let mode = cx.choice(spec.get(key), &MODES, BY);
        mode.is_some_and(|mode| mode != "Never").then(|| spec.get(key))
    });
    if let Some((ipip, vxlan)) = ipip.zip(vxlan) {
        cx.reject(BY, &CONFLICTING_FIELDS, vxlan, "a pool has IPIP or VXLAN, and not both")
            .related(&ipip.place(), "IPIP");
    }
    check_uses(spec, &range, ipip, ipip.or(vxlan), cx);
    // Only the v3 API compares pools. The CRD takes them, and addresses are then handed out twice.
    let refuser = (doc.group == "projectcalico.org").then_some(Component::Calico);
    // Load-balancer pools are compared as such.
    let exclusive = (!is_for(spec, "LoadBalancer")).then_some(Exclusive { refuser });
    state(spec, Range { exclusive, ..range }, is_disabled, cx);
}

fn check_update(spec: Field<'_>, old: Field<'_>, cx: &mut Reader<'_>) {
    for key in ["cidr", "blockSize"] {
        if old.get(key).is_set() && spec.get(key).is_set() && spec.get(key).differs_from(old.get(key)) {
            cx.frozen(BY, spec.get(key), &format!("`{key}`"));
        }
    }
    if is_for(old, "LoadBalancer") && !is_for(spec, "LoadBalancer") && !spec.get("allowedUses").is_unknown() {
        cx.frozen(BY, spec.get("allowedUses"), "a load-balancer pool's use");
    }
}

pub fn is_for(spec: Field<'_>, purpose: &str) -> bool {
    spec.get("allowedUses").items().iter().any(|entry| entry.str() == purpose)
}

pub fn read_range(spec: Field<'_>, by: Validator, cx: &mut Reader<'_>) -> Option<Range> {
    require::field(spec, "cidr", by, cx);
    let Some(range) = cx.range_in(spec.get("cidr"), Role::CniPool, by) else {
        let is_for_services = is_for(spec, "LoadBalancer");
        let setting =
            if is_for_services { Setting::Unknown(Unknown::LoadBalancerPools) } else { Setting::Ipam(Ipam::Cni) };
        cx.plan.set(spec, &[setting]);
        return None;
    };
    if let Some(link_local) = space::LINK_LOCAL.iter().find(|link_local| link_local.overlaps(range.cidr)) {
        cx.refuse(by, &RANGE_OVERLAP, &range.place, format!("{range} overlaps link-local space {link_local}"));
        return None;
    }
    Some(range)
}

pub fn usual_block_size(family: Family) -> i64 {
    family.pick(26, 122)
}

pub fn check_block_size(range: &Range, field: Field<'_>, size: Option<i64>, must_fit: bool, cx: &mut Reader<'_>) {
    let family = range.family();
    let (bounds, noun) = (family.pick((20, 32), (116, 128)), format!("an {family} block size"));
    if let Some(size) = require::within(field, size, bounds, &noun, BY, cx)
        && size < range.cidr.prefix().into()
        && must_fit
    {
        let message = format!("{range} is smaller than one /{size} block");
        cx.refuse(BY, &NODE_BLOCK_SIZE, &range.place, message).related(&field.place(), "the block size");
    }
}

/// `ipip` and `tunnel` are the fields that turn IPIP, and any encapsulation, on.
pub fn check_uses(
    spec: Field<'_>,
    range: &Range,
    ipip: Option<Field<'_>>,
    tunnel: Option<Field<'_>>,
    cx: &mut Reader<'_>,
) {
    let uses = spec.get("allowedUses");
    for entry in cx.list(uses, BY) {
        cx.choice(entry, &["Workload", "Tunnel", "LoadBalancer"], BY);
    }
    let mut refuse = |field: Field<'_>, message| {
        cx.reject(BY, &CONFLICTING_FIELDS, field, message).related(&range.place, "the pool");
    };
    if let Some(ipip) = ipip.filter(|_| range.family() == Family::V6) {
        refuse(ipip, "IPIP cannot carry an IPv6 pool");
    }
    if !is_for(spec, "LoadBalancer") {
        return;
    }
    let selector = spec.get("nodeSelector");
    if is_for(spec, "Workload") || is_for(spec, "Tunnel") {
        refuse(uses, "a load-balancer pool can have no other use");
    } else if let Some(tunnel) = tunnel {
        refuse(tunnel, "a load-balancer pool must have its encapsulation turned off");
    } else if spec.get("disableBGPExport").is_on() {
        refuse(spec.get("disableBGPExport"), "a load-balancer pool must be exported to BGP");
    } else if !matches!(selector.str(), "" | "all()") && !selector.is_unknown() {
        refuse(selector, "a load-balancer pool must select `all()` nodes");
    }
}

pub fn state(spec: Field<'_>, mut range: Range, is_disabled: bool, cx: &mut Reader<'_>) {
    if is_for(spec, "LoadBalancer") && !is_disabled {
        cx.plan.state(Fact::LoadBalancerPool(LoadBalancerPool {
            refuses_overlap: true,
            assigns_unasked: spec.get("assignmentMode").str() != "Manual",
            ..LoadBalancerPool::new(range.cidr.interval(), range.place.clone(), Component::Calico)
        }));
    }
    if !is_disabled && (spec.get("allowedUses").items().is_empty() || is_for(spec, "Workload")) {
        cx.plan.set(spec, &[Setting::Ipam(Ipam::Cni)]);
    } else {
        range.role = Role::IdlePool;
    }
    cx.plan.range(Some(range));
}
