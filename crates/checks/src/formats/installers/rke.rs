//! RKE1's `cluster.yml`.

use crate::formats::components::{Flags, controller_manager, kubelet};
use crate::formats::machines;
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises, read };

const OWNER: Component = Component::Rke;
/// It hands its values to the components unread.
const BY: Validator = Validator::UNCHECKED;
const DEFAULT_PODS: Cidr = Cidr::v4(10, 42, 0, 16);
const DEFAULT_SERVICES: Cidr = Cidr::v4(10, 43, 0, 16);

fn recognises(doc: &Doc<'_>) -> bool {
    let is_control_plane = |node: &Field<'_>| node.get("address").is_set() && node.get("role").holds("controlplane");
    doc.is_untyped_with(&["services.kube-api.service_cluster_ip_range", "services.kube-controller.cluster_cidr"])
        || (doc.kind.is_empty()
            && doc.get("nodes").items().iter().any(|node| is_control_plane(node) && node.get("user").is_set()))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    cx.declare(Part::Declares, doc.get("cluster_name").str());
    cx.plan.version(doc.get("kubernetes_version").str(), Rank::Declared);
    for (path, role, default) in [
        ("services.kube-controller.cluster_cidr", Role::Pods, DEFAULT_PODS),
        ("services.kube-api.service_cluster_ip_range", Role::Services, DEFAULT_SERVICES),
    ] {
        let mut list = cx.comma_ranges_in(doc.get(path), role, BY);
        require::one_per_family(&mut list, BY, cx);
        let plugin = doc.get("network.plugin");
        if list.is_dual_stack() && !plugin.is_unknown() && !matches!(plugin.str(), "calico" | "aci") {
            let message = "RKE takes two families only with the `calico` or the `aci` plugin".into();
            cx.refuse(Validator::go(OWNER), &CONFLICTING_FIELDS, &list.place, message)
                .related(&plugin.place(), "the plugin");
        }
        cx.plan.list_or(list, Key::new(OWNER, doc.root, path), &[default]);
    }
    let controller = doc.get("services.kube-controller");
    if !controller.get("service_cluster_ip_range").is_blank() {
        let copy = cx.comma_ranges_in(controller.get("service_cluster_ip_range"), Role::Services, BY);
        cx.plan.state(Fact::List(RangeList { rank: Rank::Repeated, ..copy }));
    }
    cx.plan.usual_masks(&controller.place(), Rank::Default);
    controller_manager::read_flags(&Flags::from_field(controller.get("extra_args")), cx);
    // It gives the DNS Service the same address that it tells the kubelets.
    let (server, services) =
        (doc.get("services.kubelet.cluster_dns_server"), doc.get("services.kube-api.service_cluster_ip_range"));
    let dns = cx.address_in(server, BY);
    // The default does not follow the service range.
    let default = DEFAULT_SERVICES.nth(10).filter(|_| server.is_left_out() && services.is_set());
    cx.plan.address(AddressRole::DnsService, dns.or(default.map(|value| Located { value, place: server.place() })));
    kubelet::read_flags(&Flags::from_field(doc.get("services.kubelet.extra_args")), cx);
    if matches!(doc.get("network.plugin").str(), "" | "canal" | "flannel") {
        cx.plan.set_default(doc.root, &[Setting::Ipam(Ipam::NodeBlocks)]);
    }
    for node in doc.get("nodes").items() {
        let (address, internal) = (node.get("address"), node.get("internal_address"));
        machines::read_machine(address, &[if internal.is_blank() { address } else { internal }], true, cx);
    }
}
