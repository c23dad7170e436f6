//! Multus's `NetworkAttachmentDefinition`, and any CNI configuration whose IPAM is whereabouts, host-local or static.

mod bounds;
mod host_local;
pub mod static_addresses;
mod whereabouts;

use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises, read };

fn recognises(doc: &Doc<'_>) -> bool {
    doc.is("k8s.cni.cncf.io", "NetworkAttachmentDefinition")
        || (doc.is_untyped_with(&["cniVersion"]) && doc.has_any(&["ipam.type", "plugins"]))
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    if doc.kind.is_empty() {
        // It may as well be a node's main network, whose addresses belong in the pod range.
        read_config(doc.root, cx);
        return;
    }
    cx.statement.part = Part::Resident;
    cx.embedded(doc.get("spec.config"), &mut |config, cx| {
        let attachments = read_config(config, cx);
        let mut allocators = config.key("plugins").or(config).each().into_iter().map(|plugin| plugin.get("ipam.type"));
        if let Some(allocator) = allocators.find(|allocator| allocator.str() == "host-local")
            && attachments.iter().any(|attachment| attachment.is_on_node_link)
        {
            let network = PerNodeNetwork { name: doc.name.into(), place: allocator.place() };
            cx.plan.state(Fact::Lan(LanFact::PerNodeNetwork(network)));
        }
        cx.plan.facts.extend(attachments.into_iter().map(Fact::Attachment));
    });
}

/// A workload that names further networks, in a list or in JSON. `pod` is its template.
pub fn read_user(doc: &Doc<'_>, pod: Field<'_>, cx: &mut Reader<'_>) {
    let annotation = pod.get("metadata.annotations").key("k8s.v1.cni.cncf.io/networks");
    let is_bound = ["spec.nodeName", "spec.nodeSelector", "spec.affinity"].iter().any(|path| pod.get(path).is_set());
    if annotation.is_set() && !is_bound && !annotation.str().contains("\"ips\"") {
        let words = annotation.str().split(|c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c));
        cx.plan.state(Fact::Lan(LanFact::NetworkUser(NetworkUser {
            networks: words.filter(|word| !word.is_empty()).map(Into::into).collect(),
            has_several_pods: doc.kind == "DaemonSet" || doc.get("spec.replicas").int().is_some_and(|count| count > 1),
            place: annotation.place(),
        })));
    }
}

fn read_config(config: Field<'_>, cx: &mut Reader<'_>) -> Vec<Attachment> {
    let mut attachments = Vec::new();
    for plugin in config.key("plugins").or(config).each() {
        let ipam = plugin.key("ipam");
        static_addresses::read_ipam(ipam, cx);
        let found = match ipam.key("type").str() {
            "whereabouts" => whereabouts::read(ipam, cx),
            "host-local" => host_local::read(plugin, config.key("cniVersion"), cx),
            _ => continue,
        };
        let is_on_node_link = matches!(plugin.key("type").str(), "macvlan" | "ipvlan");
        attachments.extend(found.into_iter().map(|attachment| Attachment { is_on_node_link, ..attachment }));
    }
    attachments
}
