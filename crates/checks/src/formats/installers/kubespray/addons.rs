//! What Kubespray hands to the CNI and to kube-vip, beyond the pod range.

use super::scope::Scope;
use super::{addresses, ranges};
use crate::formats::prelude::*;

/// Each CNI's own pool, for IPv4 and for IPv6.
const POOLS: [(&str, [&str; 2]); 2] = [
    ("calico", ["calico_pool_cidr", "calico_pool_cidr_ipv6"]),
    ("cilium", ["cilium_pool_cidr", "cilium_pool_cidr_ipv6"]),
];

pub fn read(scope: &Scope<'_>, families: &[Family], cx: &mut Reader<'_>) {
    let root = scope.inventory.root;
    kube_vip(scope, cx);
    if let Some(runtime) = scope.get("container_manager").filter(|runtime| runtime.str() == "docker") {
        cx.plan.set(runtime, &[Setting::RunsDocker]);
    }
    let plugin = ranges::plugin(scope);
    // Kubespray tells each CNI that can do kube-proxy's work where the API server is.
    if matches!(plugin, None | Some("calico" | "cilium" | "kube-router")) && scope.get("kube_proxy_remove").is_some() {
        cx.plan.set(root, &[StandIn::ServiceProxy, StandIn::ApiAddress].map(Setting::Supplies));
    }
    let Some(plugin) = plugin else { return };
    for (provider, names) in POOLS.iter().filter(|(provider, _)| *provider != plugin) {
        for pool in names.iter().filter_map(|name| scope.get(name)).filter(|pool| !pool.is_templated()) {
            require::chosen(pool, provider, scope.get("kube_network_plugin").unwrap_or(pool), cx);
        }
    }
    for &family in families {
        match plugin {
            "calico" => calico_blocks(scope, family, cx),
            "cilium" => cilium(scope, family, cx),
            "kube-ovn" => {
                let join = scope.get(family.pick("kube_ovn_node_switch_cidr", "kube_ovn_node_switch_cidr_ipv6"));
                let join = join.and_then(|field| cx.range_in(field, Role::Reserved, Validator::UNCHECKED));
                cx.plan.range(join.map(|range| Range { label: Some("kube-ovn's join subnet".into()), ..range }));
            }
            _ => {}
        }
    }
}

fn calico_blocks(scope: &Scope<'_>, family: Family, cx: &mut Reader<'_>) {
    let name = family.pick("calico_pool_blocksize", "calico_pool_blocksize_ipv6");
    let allowed = family.pick(20..=32, 116..=128);
    if let (Some(size), Some(field)) = scope.number(name, family.pick(26, 122))
        && !allowed.contains(&size)
    {
        let message = format!("Calico's {family} blocks are from /{} to /{}", allowed.start(), allowed.end());
        cx.reject(Validator::go(Component::Calico), &NODE_BLOCK_SIZE, field, &message);
    }
}

fn cilium(scope: &Scope<'_>, family: Family, cx: &mut Reader<'_>) {
    let by = Validator::go(Component::Cilium);
    let mut range = |names: (&str, &str), role| {
        let range = cx.range_in(scope.get(family.pick(names.0, names.1))?, role, by);
        require::family(range, family, Validator::UNCHECKED, cx)
    };
    let is_native = scope.get("cilium_tunnel_mode").is_some_and(|mode| mode.str() == "disabled");
    let routed = range(("cilium_native_routing_cidr", "cilium_native_routing_cidr_ipv6"), Role::NativeRouting);
    let is_cluster_pool = scope.get("cilium_ipam_mode").is_none_or(|mode| mode.str() == "cluster-pool");
    let pool = range(("cilium_pool_cidr", "cilium_pool_cidr_ipv6"), Role::CniPool).filter(|_| is_cluster_pool);
    cx.plan.range(routed.filter(|_| is_native));

    let Some(pool) = pool else { return };
    let (prefix, field) = match scope.number(family.pick("cilium_pool_mask_size", "cilium_pool_mask_size_ipv6"), 0) {
        (_, None) => ranges::node_prefix(scope, family),
        written => written,
    };
    let (rank, place) = field.map_or((Rank::Default, pool.place.clone()), |field| (Rank::Declared, field.place()));
    let block =
        prefix.map(|prefix| Block { prefix, rank, place, allocator: Some(Component::Cilium), has_bitmap: true });
    cx.plan.range(Some(Range { block, ..pool }));
}

fn kube_vip(scope: &Scope<'_>, cx: &mut Reader<'_>) {
    let is_on = |name| scope.switch(name, None) == Some(true);
    let field = scope.get("kube_vip_address").filter(|field| !field.is_templated());
    if let Some(field) = field.filter(|_| is_on("kube_vip_enabled") && is_on("kube_vip_controlplane_enabled")) {
        let vip = addresses::address(field, cx);
        cx.plan.address(if is_on("kube_vip_arp_enabled") { AddressRole::Vip } else { AddressRole::RoutedVip }, vip);
    }
}
