//! The objects that roles make of their variables for kube-vip, MetalLB and Cilium.

use crate::helm::Release;
use crate::machine::object;
use netvet_base::source::Value;
use netvet_deploy::Item;

/// keepalived announces its address as kube-vip does.
pub fn virtual_ip(address: Value<'_>, is_routed: bool) -> Option<Item<'_>> {
    let place = address.is_set().then(|| address.place())?;
    let switch = |is_on: bool| Value::computed(&is_on.to_string(), place.clone());
    let environment = Value::map(
        place.clone(),
        [("cp_enable", switch(true)), ("bgp_enable", switch(is_routed)), ("address", address)],
    );
    let mut release = Release::new("kube-vip", place.clone());
    release.layer(&Value::map(place, [("env", environment)]));
    Some(release.into_item())
}

/// `data` is that of the cloud provider's ConfigMap.
pub fn kube_vip_pools(data: Value<'_>) -> Item<'_> {
    object("v1", "ConfigMap", data.place(), [("metadata", named("kubevip", &data)), ("data", data)])
}

pub fn metallb_pool(ranges: Value<'_>) -> Item<'_> {
    let spec = Value::map(ranges.place(), [("addresses", Value::list(ranges.place(), ranges.each()))]);
    object(
        "metallb.io/v1beta1",
        "IPAddressPool",
        ranges.place(),
        [("metadata", named("first-pool", &ranges)), ("spec", spec)],
    )
}

pub fn cilium_pool(range: Value<'_>) -> Option<Item<'_>> {
    let (place, metadata) = (range.is_set().then(|| range.place())?, named("01-lb-pool", &range));
    let blocks = Value::list(place.clone(), [Value::map(place.clone(), [("cidr", range)])]);
    let spec = Value::map(place.clone(), [("blocks", blocks)]);
    Some(object("cilium.io/v2alpha1", "CiliumLoadBalancerIPPool", place, [("metadata", metadata), ("spec", spec)]))
}

fn named<'t>(name: &str, beside: &Value<'t>) -> Value<'t> {
    Value::map(beside.place(), [("name", Value::computed(name, beside.place()))])
}
