//! Pods and the workloads that hold their templates: host aliases, name servers, and the components that they run.

use super::api_server::SERVER;
use crate::formats::addons::multus::static_addresses;
use crate::formats::addons::settings::named_in;
use crate::formats::addons::{calico, copies, kube_ovn, kube_vip, multus};
use crate::formats::commands;
use crate::formats::prelude::*;

pub const FORMAT: Format = Format { recognises: |doc| pod_spec_path(doc).is_some(), read };

fn pod_spec_path(doc: &Doc<'_>) -> Option<&'static str> {
    Some(match (doc.group, doc.kind) {
        _ if doc.version.is_empty() => return None,
        ("", "Pod") => "spec",
        ("", "PodTemplate") => "template.spec",
        ("batch", "CronJob") => "spec.jobTemplate.spec.template.spec",
        ("", "ReplicationController") | ("batch", "Job") => "spec.template.spec",
        ("apps", "Deployment" | "DaemonSet" | "StatefulSet" | "ReplicaSet") => "spec.template.spec",
        _ => return None,
    })
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    let spec = doc.get(pod_spec_path(doc).unwrap_or("spec"));
    multus::read_user(doc, doc.get("spec.template"), cx);
    for alias in spec.get("hostAliases").items() {
        require::field(alias, "ip", SERVER, cx);
        cx.address_in(alias.get("ip"), SERVER);
    }
    let servers = spec.get("dnsConfig.nameservers");
    if servers.is_set() {
        cx.addresses_in(servers, SERVER);
    }
    // Without containers it is a patch, and the base may have the name servers.
    let is_whole = spec.get("containers").is_set() && !servers.is_unknown();
    if servers.items().len() > 3 {
        cx.reject(SERVER, &INVALID_VALUE, servers, "a pod has at most three name servers");
    } else if spec.get("dnsPolicy").str() == "None" && servers.each().is_empty() && is_whole {
        cx.reject(SERVER, &MISSING_FIELD, servers, "`dnsPolicy: None` needs a name server in `dnsConfig`");
    }
    // A component in any other kind of workload serves a hosted cluster, not the one that it runs in.
    let is_of_this_cluster =
        doc.kind == "DaemonSet" || (doc.kind == "Pod" && !doc.get("metadata.generateName").is_set());
    // The kubelet expands these in a command.
    doc.root.tree().set_late_opener("$(");
    for container in spec.get("containers").items() {
        let stated = cx.plan.facts.len();
        commands::read_container(container, cx);
        calico::read_container(container, cx);
        kube_vip::read_container(container, cx);
        if !is_of_this_cluster {
            cx.plan.facts.truncate(stated);
        }
        kube_ovn::read_container(container, cx);
    }
    // What a controller or the API server has made is judged where somebody wrote it.
    if !doc.has_any(&["metadata.uid", "metadata.ownerReferences"]) {
        read_application(doc, spec, cx);
    }
    if doc.kind == "Pod"
        && matches!(doc.path.rsplit('/').next(), Some("kube-apiserver.yaml" | "kube-controller-manager.yaml"))
    {
        cx.statement.part = Part::StaticPod;
    }
}

fn read_application(doc: &Doc<'_>, spec: Field<'_>, cx: &mut Reader<'_>) {
    let has_account = !spec.get("serviceAccountName").is_blank() && !spec.get("automountServiceAccountToken").is_off();
    for container in spec.get("containers").items() {
        let named = named_in(container);
        copies::read(container.get("image").str(), &named, cx);
        if has_account {
            copies::read_proxy(&named, cx);
        }
    }
    if doc.get("spec.replicas").int() != Some(0) {
        let annotations = doc.get("spec.template.metadata.annotations").or(doc.get("metadata.annotations"));
        static_addresses::read_annotation(doc.name, doc.namespace(), annotations.key(static_addresses::ANNOTATION), cx);
    }
}
