//! kube-controller-manager's flags. Whether the masks suit the pod range is checked against the plan.

use super::flags::Flags;
use crate::formats::prelude::*;

const BY: Validator = Validator::lenient(Component::ControllerManager);

pub const MASK_FLAGS: [(&str, Option<Family>); 3] = [
    ("node-cidr-mask-size", None),
    ("node-cidr-mask-size-ipv4", Some(Family::V4)),
    ("node-cidr-mask-size-ipv6", Some(Family::V6)),
];

pub fn read_flags(flags: &Flags<'_>, cx: &mut Reader<'_>) {
    let allocates = match flags.switch("allocate-node-cidrs") {
        Some(Ok(allocates)) => Some(allocates),
        Some(Err(value)) if cx.is_known(value, BY) => {
            cx.refuse(BY, &INVALID_VALUE, &value.place(), format!("{value} is neither true nor false"));
            None
        }
        Some(Err(_)) => None,
        None => flags.is_whole.then_some(false),
    };
    let uses_cloud = flags.get("cidr-allocator-type").is_some_and(|kind| kind.contains("Cloud"));
    let is_off = allocates == Some(false) || uses_cloud;
    if is_off {
        let allocator =
            if uses_cloud || flags.has("cloud-provider") { BlockAllocator::Other } else { BlockAllocator::Nobody };
        cx.plan.set_at(&flags.place, Rank::Flag, &[Setting::BlockAllocator(allocator)]);
    } else if flags.is_whole && allocates.is_some() {
        cx.plan.usual_masks(&flags.place, Rank::Default);
    }
    for (name, family) in MASK_FLAGS {
        // Zero counts as not given.
        if let Some((prefix, place)) = flags.number(name, BY, cx).filter(|(prefix, _)| *prefix != Some(0)) {
            cx.plan.mask(family, prefix, Rank::Flag, place);
        }
    }

    // With allocation off, the ranges are not even parsed.
    let by = if is_off { Validator::DROPPED } else { BY };
    if let Some(text) = flags.get("cluster-cidr") {
        let mut pods = cx.comma_ranges(text.trimmed(), Role::Pods, by);
        require::one_per_family(&mut pods, by, cx);
        cx.plan.state(Fact::List(RangeList { rank: if is_off { Rank::Repeated } else { Rank::Flag }, ..pods }));
    } else if flags.is_whole && allocates == Some(true) && !uses_cloud {
        cx.refuse(BY, &MISSING_FIELD, &flags.place, "--allocate-node-cidrs needs --cluster-cidr".into());
    }
    if let Some(text) = flags.get("service-cluster-ip-range") {
        let mut services = cx.comma_ranges(text, Role::Services, Validator::DROPPED);
        if text.parts(b',').len() > 2 {
            cx.refuse(BY, &RANGE_COUNT, &text.place(), "there are more than two service ranges".into());
        } else {
            require::one_per_family(&mut services, by, cx);
            cx.plan.state(Fact::List(RangeList { rank: Rank::Repeated, ..services }));
        }
    }
}
