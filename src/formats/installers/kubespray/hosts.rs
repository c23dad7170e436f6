//! Each host's addresses, and the assertion that Kubespray makes for each node.

use super::addresses;
use super::{OWNER, ranges};
use crate::formats::prelude::*;
use crate::node::addresses::unusable;
use crate::resolve::ansible::{Inventory, Scope};

pub fn read(inventory: &Inventory<'_>, of_cluster: &Scope<'_>, families: &[Family], cx: &mut Reader<'_>) {
    if inventory.hosts.is_empty() {
        max_pods(of_cluster, families, cx);
    }
    for host in &inventory.hosts {
        let is_node = inventory.is_node(host);
        if !is_node && !inventory.is_in(host, &["etcd"]) {
            continue;
        }
        let scope = inventory.scope(Some(host));
        // A host with no `ip` of the first family takes that of its default route.
        let (mut addresses, mut ordered) = (Vec::new(), true);
        for &family in families {
            let own = address(&scope, family.pick("ip", "ip6"), family, cx);
            let access = address(&scope, family.pick("access_ip", "access_ip6"), family, cx);
            ordered &= own.is_some() || !addresses.is_empty();
            addresses.extend(own);
            cx.plan.address(AddressRole::Endpoint, access);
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
    if !families.contains(&Family::V4) || matches!(ranges::plugin(scope), None | Some("calico" | "none")) {
        return;
    }
    let ((max_pods, pods_field), (prefix, prefix_field)) =
        (scope.number("kubelet_max_pods", 110), ranges::node_prefix(scope, Family::V4));
    let Some(message) =
        max_pods.zip(prefix).and_then(|(max_pods, prefix)| max_pods_fault(max_pods, Family::V4, prefix))
    else {
        return;
    };
    let is_asserted = scope.switch("ignore_assert_errors", Some(false)) == Some(false);
    let finding = cx.report(&MAX_PODS, &pods_field.or(prefix_field).unwrap_or(scope.inventory.root).place(), message);
    finding.rejected_by(is_asserted.then_some(OWNER));
    if let Some(field) = prefix_field {
        finding.related(&field.place(), "the block size");
    }
}
