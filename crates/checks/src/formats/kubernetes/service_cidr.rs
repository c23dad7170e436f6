//! `ServiceCIDR`. The one named `kubernetes` records the cluster's own service ranges.

use super::api_server::served;
use crate::formats::prelude::*;
use netvet_base::finding::Minor;

pub const FORMAT: Format = Format { recognises: |doc| doc.is("networking.k8s.io", "ServiceCIDR"), read };

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    const BY: Validator = Validator::CANONICAL;
    if doc.version == "v1" {
        served(doc, 33..Minor::MAX, cx);
    }
    let (field, is_first) = (doc.get("spec.cidrs"), doc.name == "kubernetes");
    let mut list = cx.listed_ranges(field, if is_first { Role::Services } else { Role::ExtraServices }, BY);
    if list.complete && list.ranges.is_empty() {
        cx.reject(BY, &MISSING_FIELD, field, "`spec.cidrs` needs a range");
        list.complete = false;
    }
    require::one_per_family(&mut list, BY, cx);
    if let Some(old) = cx.old()
        && !field.is_unknown()
    {
        let (was, is) = (old.get("spec.cidrs").items(), field.items());
        if is.len() < was.len() {
            cx.frozen(BY, field, "the number of ranges");
        }
        for (&is, _) in is.iter().zip(was).filter(|(is, was)| is.differs_from(*was)) {
            cx.frozen(BY, is, "a range");
        }
    }
    if is_first {
        return cx.plan.state(Fact::List(RangeList { rank: Rank::Recorded, ..list }));
    }
    if !list.complete {
        cx.plan.set(field, &[Setting::Unknown(Unknown::ServiceRanges)]);
    }
    cx.plan.ranges(list.ranges);
}
