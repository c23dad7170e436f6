//! What the values of any chart can hold: Services of type LoadBalancer, and whole objects that it passes on.

use super::release::Release;
use super::{cilium, load_balancer, metallb};
use crate::formats::prelude::*;

/// The keys under which charts take a list of further objects.
const OBJECT_LISTS: [&str; 5] = ["extraObjects", "extraDeploy", "extraManifests", "extraResources", "resources"];

pub fn has_addresses(values: Field<'_>) -> bool {
    load_balancer::is_in(values) || !pools_in(values).is_empty()
}

/// The same question, of values that are not parsed yet.
pub fn mentions_addresses(text: &str) -> bool {
    ["oadBalancer", "loadbalancer", "lb-ipam", "lbipam"].iter().any(|&word| text.contains(word))
}

pub fn read(release: &Release<'_>, cx: &mut Reader<'_>) {
    let name = if release.name.is_empty() { release.chart } else { release.name };
    load_balancer::read_values(release.values, Some(name), cx);
    for (doc, format) in pools_in(release.values) {
        (format.read)(&doc, cx);
    }
}

fn pools_in(values: Field<'_>) -> Vec<(Doc<'_>, &'static Format)> {
    let objects = OBJECT_LISTS.iter().flat_map(|key| values.key(key).items()).map(|object| Doc::new(object, ""));
    let with_format = |doc: Doc<'_>| match (doc.group, doc.kind) {
        ("metallb.io", "IPAddressPool") => Some(&metallb::FORMAT),
        ("cilium.io", "CiliumLoadBalancerIPPool") => Some(&cilium::FORMAT),
        _ => None,
    };
    objects.filter_map(|doc| Some((doc, with_format(doc)?))).collect()
}
