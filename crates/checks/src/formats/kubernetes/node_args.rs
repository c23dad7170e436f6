//! The command line that k3s and RKE2 record on each Node, with what their configuration file added to it.

use crate::formats::components::{Flags, controller_manager};
use crate::formats::prelude::*;

const ANNOTATIONS: [(&str, Component); 2] =
    [("k3s.io/node-args", Component::K3s), ("rke2.io/node-args", Component::Rke2)];

/// `family` is that of the node's first address, which the default ranges follow.
pub fn read(annotations: Field<'_>, family: Option<Family>, cx: &mut Reader<'_>) {
    for (key, owner) in ANNOTATIONS {
        let field = annotations.key(key);
        // An agent's line says nothing about the cluster.
        if field.str().trim_start_matches(['[', ' ']).starts_with("\"server\"") {
            cx.embedded(field, &mut |list, cx| {
                let words: Vec<Text<'_>> = list.items().into_iter().filter_map(Field::text).collect();
                read_server(&Flags::from_words(&words, field.place()), owner, family, cx);
            });
        }
    }
}

fn read_server(flags: &Flags<'_>, owner: Component, family: Option<Family>, cx: &mut Reader<'_>) {
    let by = Validator::go(owner);
    for (name, role, default) in [
        ("cluster-cidr", Role::Pods, Cidr::v4(10, 42, 0, 16)),
        ("service-cidr", Role::Services, Cidr::v4(10, 43, 0, 16)),
    ] {
        if let Some(last) = flags.get(name) {
            let list = cx.ranges(&flags.parts(name), last.place(), role, by);
            cx.plan.state(Fact::List(RangeList { rank: Rank::Recorded, ..list }));
        } else if family == Some(Family::V4) && flags.is_whole {
            cx.plan.default_list(role, &[default], owner, &flags.place);
        }
    }
    let dns = cx.addresses(flags.parts("cluster-dns"), by);
    cx.plan.addresses(AddressRole::DnsService, dns);
    cx.plan.written_domain(flags.get("cluster-domain"), Rank::Recorded);
    cx.plan.set_at(&flags.place, Rank::Recorded, &[Setting::DnsOffset(10)]);
    if flags.is_on("disable-kube-proxy") {
        cx.plan.set_at(&flags.place, Rank::Recorded, &[Setting::RunsKubeProxy(false)]);
    }
    let cni = flags.parts("cni").pop().or(flags.get("flannel-backend"));
    if !matches!(cni.map_or("", Text::as_str), "none" | "calico") {
        cx.plan.set_at(&flags.place, Rank::Default, &[Setting::Ipam(Ipam::NodeBlocks)]);
    }
    cx.plan.usual_masks(&flags.place, Rank::Default);
    controller_manager::read_flags(&flags.nested("kube-controller-manager-arg"), cx);
}
