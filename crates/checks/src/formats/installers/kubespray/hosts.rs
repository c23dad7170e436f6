//! Each host's addresses, and how many pods it may run.

use super::addresses;
use super::scope::Scope;
use super::{NODES, OWNER, ranges};
use crate::formats::prelude::*;
use crate::node::addresses::unusable;

pub fn read(of_cluster: &Scope<'_>, families: &[Family], cx: &mut Reader<'_>) {
    let inventory = of_cluster.inventory;
    if inventory.hosts.is_empty() {
        max_pods(of_cluster, families, cx);
    }
    for host in &inventory.hosts {
        let is_node = inventory.is_in(host, NODES);
        if !is_node && !inventory.is_in(host, &["etcd"]) {
            continue;
        }
        let scope = of_cluster.of(host);
        // A host with no `ip` of the first family takes that of its default route.
        let (mut addresses, mut ordered) = (Vec::new(), true);
        for &family in families {
            let bound = address(&scope, family.pick("ip", "ip6"), family, cx);
            let access = address(&scope, family.pick("access_ip", "access_ip6"), family, cx);
            ordered &= bound.is_some() || !addresses.is_empty();
            addresses.extend(bound);
            cx.plan.address(AddressRole::Endpoint, access);
        }
        if addresses.is_empty() {
            addresses.extend(login_address(&scope, cx));
        }
        let place = host.field.key_text().map_or_else(|| host.field.place(), Text::place);
        cx.plan.state(Fact::Node(Node {
            ordered,
            ..Node::new(&host.name, if is_node { Origin::Host } else { Origin::Setting }, place, addresses)
        }));
        if is_node {
            max_pods(&scope, families, cx);
        }
    }
}

/// A host with no `ip` has at least the address that it is reached at, unless that forwards a port to it.
fn login_address(scope: &Scope<'_>, cx: &mut Reader<'_>) -> Option<Located> {
    let is_direct = ["ip", "ip6", "ansible_port", "ansible_ssh_port"].iter().all(|name| scope.is_left_out(name));
    let text = scope.get("ansible_ssh_host").or_else(|| scope.get("ansible_host"))?.text()?;
    let is_usable = text.parse().is_ok_and(|address| unusable(address).is_none());
    if is_direct && is_usable { cx.address(text, Validator::UNCHECKED) } else { None }
}

fn address(scope: &Scope<'_>, name: &str, family: Family, cx: &mut Reader<'_>) -> Option<Located> {
    let address = addresses::address(scope.get(name)?, cx)?;
    if Family::of(address.value) != family {
        cx.refuse(Validator::UNCHECKED, &WRONG_FAMILY, &address.place, format!("`{name}` takes an {family} address"));
    } else if let Some(refusal) = unusable(address.value) {
        cx.refuse(Validator::DROPPED, &UNUSABLE_ADDRESS, &address.place, refusal.0);
    } else {
        return Some(address);
    }
    None
}

fn max_pods(scope: &Scope<'_>, families: &[Family], cx: &mut Reader<'_>) {
    let (max_pods, pods_field) = scope.number("kubelet_max_pods", 110);
    if !families.contains(&Family::V4) || matches!(ranges::plugin(scope), None | Some("calico" | "none")) {
        // Kubespray asserts nothing here, and the limit is one like any other.
        if let Some(field) = pods_field {
            cx.plan.state(Fact::PodLimit(PodLimit {
                value: max_pods,
                place: field.place(),
                block_mask: None,
                refuser: None,
            }));
        }
        return;
    }
    // Kubespray's assertion leaves IPv6 out.
    if families.contains(&Family::V6)
        && let (prefix, Some(field)) = ranges::node_prefix(scope, Family::V6)
    {
        let block_mask =
            Some(NodeMask { family: Some(Family::V6), prefix, rank: Rank::Declared, place: field.place() });
        let place = pods_field.unwrap_or(field).place();
        cx.plan.state(Fact::PodLimit(PodLimit { value: max_pods, place, block_mask, refuser: None }));
    }
    let (prefix, prefix_field) = ranges::node_prefix(scope, Family::V4);
    let place = pods_field.or(prefix_field).unwrap_or(scope.inventory.root).place();
    let (rank, mask_place) =
        prefix_field.map_or((Rank::Default, place.clone()), |field| (Rank::Declared, field.place()));
    let block_mask = Some(NodeMask { family: Some(Family::V4), prefix, rank, place: mask_place });
    let is_asserted = scope.switch("ignore_assert_errors", Some(false)) == Some(false);
    cx.plan.state(Fact::PodLimit(PodLimit {
        value: max_pods,
        place,
        block_mask,
        refuser: is_asserted.then_some(OWNER),
    }));
}
