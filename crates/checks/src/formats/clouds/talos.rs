//! The Talos provider, which generates each machine's configuration and applies patches to it.

use super::prelude::*;
use crate::formats::installers::{kubeadm, talos};

pub static KINDS: &[Kind] =
    &[Kind("data.talos_machine_configuration", configuration), Kind("talos_machine_configuration_apply", apply)];

const RANGES: [(&str, Role); 2] = [("podSubnets", Role::Pods), ("serviceSubnets", Role::Services)];

fn configuration(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    state_defaults(resource.values, cx);
    cx.plan.set(resource.values, &[Setting::DnsOffset(10)]);
    cx.plan.version(resource.get("kubernetes_version").str(), Rank::Declared);
    if let Some(url) = resource.text("cluster_endpoint").filter(|url| !url.is_unknown()) {
        urls::state_endpoint("cluster_endpoint", url, cx);
    }
    read_patches(resource.get("config_patches"), cx);
    let name = resource.text("cluster_name");
    cx.declare(Part::DeclaresPerNode, known(name).unwrap_or(""));
    let name = format!("{} in {}", name.map_or("", Text::as_str), resource.deployment);
    cx.statement.refers_to = vec![Handle::Name { installer: "the Talos provider", name }];
}

fn apply(resource: &Resource<'_>, cx: &mut Reader<'_>) {
    read_patches(resource.get("config_patches"), cx);
    let address = resource.text("node").filter(|node| !node.is_unknown()).and_then(|node| urls::host_address(node, cx));
    // A forwarded port says nothing of the machine behind it, and several resources may apply to one machine.
    if let Some(address) = address.filter(|address| !address.value.is_loopback()) {
        let node = Node::new("", Origin::Setting, address.place.clone(), vec![address]);
        cx.plan.state(Fact::Node(Node { ordered: false, ..node }));
    }
    cx.statement.part = Part::Infrastructure;
}

/// A list of patches, each in a string. One that cannot be seen may set any range.
pub fn read_patches(list: Field<'_>, cx: &mut Reader<'_>) {
    for patch in all_given(list) {
        let mut is_seen = !patch.is_unknown();
        if is_seen || patch.contains(':') && patch.contains(['\n', '{']) {
            cx.embedded(patch.field(), &mut |root, cx| {
                is_seen |= root.text().is_none();
                match root.type_of() {
                    Type::Map => talos::read_documents(&[root], cx),
                    _ => read_operations(root, cx),
                }
            });
        }
        if !is_seen {
            for (_, role) in RANGES {
                let unknown = cx.ranges(&[patch], patch.place(), role, Validator::UNCHECKED);
                cx.plan.state(Fact::List(unknown));
            }
        }
    }
}

/// Of a JSON patch, only what it does to the two ranges is read.
pub fn read_operations(patch: Field<'_>, cx: &mut Reader<'_>) {
    for operation in patch.items() {
        let (path, value) = (operation.get("path").str(), operation.get("value"));
        for (key, role) in RANGES {
            let list = match path.strip_prefix("/cluster/network").map(|rest| rest.trim_start_matches('/')) {
                Some("") => value.get(key),
                Some(rest) if rest.strip_suffix("/0").unwrap_or(rest) == key => value,
                _ => continue,
            };
            if list.is_set() {
                let ranges = cx.ranges(&all_given(list), list.place(), role, Validator::UNCHECKED);
                cx.plan.state(Fact::List(RangeList { rank: Rank::Replacement, ..ranges }));
            }
        }
    }
}

/// The ranges that Talos generates. Only a patch can set others, so no fix writes them here.
pub fn state_defaults(at: Field<'_>, cx: &mut Reader<'_>) {
    cx.plan.default_list(Role::Pods, &[talos::DEFAULT_PODS], Component::Talos, &at.place());
    cx.plan.default_list(Role::Services, &[kubeadm::DEFAULT_SERVICES], Component::Talos, &at.place());
}
