//! The ConfigMaps in which a live cluster keeps `kubeadm-config`, `kube-proxy` and `kubelet-config`.

use super::kubeadm;
use crate::formats::components::{kube_proxy, kubelet};
use crate::formats::prelude::*;

const KEYS: [&str; 5] = ["ClusterConfiguration", "kubelet", "config.conf", "config", "config.yaml"];

pub const FORMAT: Format = Format { recognises: |doc| doc.is("", "ConfigMap") && !settings(doc).is_empty(), read };

fn settings<'t>(doc: &Doc<'t>) -> Vec<Field<'t>> {
    let groups = ["kubeadm.k8s.io/", "kubelet.config.k8s.io/", "kubeproxy.config.k8s.io/"];
    let values = KEYS.iter().map(|key| doc.get("data").key(key));
    values.filter(|value| groups.iter().any(|&group| value.str().contains(group))).collect()
}

fn read(doc: &Doc<'_>, cx: &mut Reader<'_>) {
    for field in settings(doc) {
        cx.embedded(field, &mut |root, cx| {
            let inner = Doc::new(root, doc.path);
            let formats = [kubeadm::FORMAT, kubelet::FORMAT, kube_proxy::FORMAT, FORMAT];
            if let Some(format) = formats.iter().find(|format| (format.recognises)(&inner)) {
                (format.read)(&inner, cx);
            }
        });
    }
    // A dump beside the file that made the cluster is no second cluster.
    cx.statement.refers_to.extend(cx.statement.answers_to.clone());
}
