//! `geerlingguy.kubernetes`, which runs kubeadm.

use super::{Recognised, Target};
use crate::machine::object;
use netvet_base::source::Value;

pub fn variables<'t>(host: &mut Target<'_, '_, 't>) -> Option<Recognised<'t>> {
    let pods = host.get("kubernetes_pod_network").key("cidr");
    let given = host.get("kubernetes_config_cluster_configuration");
    let networking =
        if given.is_set() { given.key("networking") } else { Value::map(pods.place(), [("podSubnet", pods)]) };
    if networking.entries().is_empty() {
        return None;
    }
    let entries = [("controlPlaneEndpoint", given.key("controlPlaneEndpoint")), ("networking", networking.clone())];
    let configuration = object("kubeadm.k8s.io/v1beta3", "ClusterConfiguration", networking.place(), entries);
    Some(Recognised { items: vec![("kubernetes_pod_network", configuration)], ..Recognised::default() })
}
