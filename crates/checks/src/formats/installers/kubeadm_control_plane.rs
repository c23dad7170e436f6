//! The kubeadm configuration in Cluster API's `KubeadmControlPlane` and its bootstrap objects. Cluster API checks
//! types and lengths. kubeadm reads the values later, on the machine.

use super::cluster_api::{BY, check_length};
use super::kubeadm::{self, Schema};
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| config_path(doc).is_some(), read };

fn config_path(doc: &Doc<'_>) -> Option<&'static str> {
    Some(match (doc.group, doc.kind) {
        ("controlplane.cluster.x-k8s.io", "KubeadmControlPlane") => "spec.kubeadmConfigSpec",
        ("controlplane.cluster.x-k8s.io", "KubeadmControlPlaneTemplate") => "spec.template.spec.kubeadmConfigSpec",
        ("bootstrap.cluster.x-k8s.io", "KubeadmConfig") => "spec",
        ("bootstrap.cluster.x-k8s.io", "KubeadmConfigTemplate") => "spec.template.spec",
        _ => return None,
    })
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let path = config_path(doc).unwrap_or("spec");
    let (config, is_v1beta2) = (doc.get(path), !doc.version.starts_with("v1alpha") && doc.version != "v1beta1");
    let (cluster, schema) = (config.get("clusterConfiguration"), Schema { types: BY, has_argument_lists: is_v1beta2 });
    // cloud-init fills these in on the machine.
    doc.root.tree().set_late_opener("{{");
    cx.statement.part = Part::OfWorkload;
    cx.statement.refers_to.push(Handle::object(doc.kind, doc.namespace(), doc.name));
    if doc.kind == "KubeadmControlPlane" {
        cx.plan.version(doc.get("spec.version").str(), Rank::Declared);
        cx.plan.amount(Quantity::Nodes, doc.get("spec.replicas").int(), doc.get("spec.replicas").place());
    }
    if doc.kind == "KubeadmControlPlane" || cluster.is_set() {
        kubeadm::read_cluster(cluster, schema, cx);
    }
    let endpoint = cluster.get("controlPlaneEndpoint");
    check_length(endpoint, 1, 512, cx);
    for (list, most) in [("etcd.external.endpoints", 512), ("apiServer.certSANs", 253)] {
        for item in cluster.get(list).items() {
            check_length(item, 1, most, cx);
        }
    }
    networking(cluster.get("networking"), is_v1beta2, cx);

    for (node, local) in
        [("initConfiguration", "localAPIEndpoint"), ("joinConfiguration", "controlPlane.localAPIEndpoint")]
    {
        kubeadm::read_node(config.get(node), local, schema, cx);
        let local = config.get(node).get(local);
        check_length(local.get("advertiseAddress"), 1, 39, cx);
        if is_v1beta2 && local.get("bindPort").int().is_some_and(|port| port < 1) {
            cx.port(local.get("bindPort"), 1, BY);
        }
    }
    if doc.kind == "KubeadmControlPlane"
        && cx
            .old()
            .is_some_and(|old| endpoint.differs_from(old.get(path).get("clusterConfiguration.controlPlaneEndpoint")))
    {
        cx.frozen(BY, endpoint, "`controlPlaneEndpoint`");
    }
}

/// v1beta2 has no such field. In v1beta1, older releases let it win over the Cluster's blocks, and newer ones drop it.
fn networking(networking: Field<'_>, is_v1beta2: bool, cx: &mut Reader<'_>) {
    if is_v1beta2 {
        if networking.is_set()
            && let Some(key) = networking.key_text()
        {
            let finding = cx.report(
                &LOST_KEY,
                &key.place(),
                "v1beta2 has no `networking` here, so it never reaches kubeadm".into(),
            );
            finding.help("Set the ranges in the Cluster's `spec.clusterNetwork`.");
        }
        return;
    }
    check_length(networking.get("dnsDomain"), 1, 253, cx);
    cx.plan.written_domain(networking.get("dnsDomain").text(), Rank::Recorded);
    for (key, role) in [("podSubnet", Role::Pods), ("serviceSubnet", Role::Services)] {
        if let Some(text) = check_length(networking.get(key), 1, 1024, cx) {
            let mut list = cx.comma_ranges(text, role, Validator::DROPPED);
            require::one_per_family(&mut list, Validator::DROPPED, cx);
            cx.plan.state(Fact::List(RangeList { rank: Rank::Recorded, ..list }));
        }
    }
}
