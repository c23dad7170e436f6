//! A Talos machine, and how Talos' documents are told from others.

use netvet_base::source::{Field, Value};

/// The configuration of one machine, or one patch.
#[derive(Clone, Default)]
pub struct Machine<'t> {
    /// A list of the `v1alpha1` document and the newer ones.
    pub documents: Value<'t>,
    /// Its name and its addresses, if a list of hosts gives them.
    pub name: Value<'t>,
    pub host: Value<'t>,
    /// It stands for the cluster of its deployment.
    pub declares: bool,
    /// The cluster has the stock ranges, unless another document replaces them.
    pub takes_defaults: bool,
}

/// The documents that give a link its addresses and routes.
pub const LINK_KINDS: &[&str] =
    &["LinkConfig", "BondConfig", "VLANConfig", "BridgeConfig", "WireguardConfig", "DummyLinkConfig", "VRFConfig"];
const OTHER_KINDS: &[&str] = &[
    "KubeNetworkConfig",
    "KubeClusterConfig",
    "KubeNodeConfig",
    "KubeletConfig",
    "KubeProxyConfig",
    "KubeAPIServerConfig",
    "KubeControllerManagerConfig",
    "KubeSpanConfig",
    "Layer2VIPConfig",
    "HCloudVIPConfig",
    "NetworkRuleConfig",
    "ResolverConfig",
    "StaticHostConfig",
    "EnvironmentConfig",
];

/// Settings that bear on addresses, and by which a patch is told from a chart's values.
const PATCHED_PATHS: &[&str] = &[
    "cluster.network.podSubnets",
    "cluster.network.serviceSubnets",
    "cluster.network.dnsDomain",
    "cluster.network.cni.name",
    "cluster.controlPlane.localAPIServerPort",
    "cluster.apiServer.extraArgs",
    "cluster.controllerManager.extraArgs",
    "cluster.proxy.disabled",
    "cluster.etcd.advertisedSubnets",
    "machine.network.interfaces",
    "machine.kubelet",
];

/// Whether this is a Talos document or patch that could say something about addresses.
pub fn is_about_addresses(root: Field<'_>) -> bool {
    let kind = root.key("kind").str();
    if !kind.is_empty() {
        return root.key("apiVersion").str() == "v1alpha1"
            && (LINK_KINDS.contains(&kind) || OTHER_KINDS.contains(&kind));
    }
    (root.key("machine").is_present() || root.key("cluster").is_present())
        && (root.key("version").str() == "v1alpha1"
            || root.get("cluster.controlPlane.endpoint").str().contains("://")
            || PATCHED_PATHS.iter().any(|path| root.get(path).is_present()))
}

/// talhelper's variables may have any names, those of its configuration too.
pub fn is_talenv(path: &str) -> bool {
    netvet_base::paths::file_name(path).starts_with("talenv.")
}

pub fn is_talconfig(root: Field<'_>) -> bool {
    let has = |key: &str| root.key(key).is_present();
    let lists_machines = || root.key("nodes").items().iter().any(|node| node.key("ipAddress").is_present());
    has("clusterName")
        && !has("kind")
        && (has("clusterPodNets") || has("clusterSvcNets") || (has("endpoint") && lists_machines()))
}
