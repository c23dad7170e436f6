//! What a machine passes on to Kubernetes' own programs.

use super::cluster::unchecked_string;
use super::machine::{BY, Machine};
use crate::formats::components::{Flags, api_server, controller_manager, etcd, kube_proxy, kubelet};
use crate::formats::prelude::*;

pub fn read(machine: &Machine<'_>, cx: &mut Reader<'_>) {
    read_kubelet(machine, cx);
    let flags = |old_path, kind| Flags::from_field(machine.setting(old_path, kind, "extraArgs"));
    api_server::read_flags(&flags("cluster.apiServer.extraArgs", "KubeAPIServerConfig"), cx);
    controller_manager::read_flags(&flags("cluster.controllerManager.extraArgs", "KubeControllerManagerConfig"), cx);
    kube_proxy::read_flags(&flags("cluster.proxy.extraArgs", "KubeProxyConfig"), cx);
    etcd::read_flags(&Flags::from_field(machine.config.get("cluster.etcd.extraArgs")), cx);

    let image = machine.setting("cluster.apiServer.image", "KubeAPIServerConfig", "image");
    cx.plan.version(image.or(machine.setting("machine.kubelet.image", "KubeletConfig", "image")).str(), Rank::Declared);
    let disabled = Some(machine.config.get("cluster.proxy.disabled")).filter(|disabled| disabled.is_on());
    let not_enabled = machine.all("KubeProxyConfig").map(|proxy| proxy.get("enabled")).find(|enabled| enabled.is_off());
    if let Some(switch) = disabled.or(not_enabled) {
        cx.plan.set(switch, &[Setting::RunsKubeProxy(false)]);
    }
    let variables = machine.setting("machine.env", "EnvironmentConfig", "variables").entries();
    let variables: Vec<_> = variables.into_iter().filter_map(|(name, value)| Some((name, value.text()?))).collect();
    proxy::read_environment(&variables, ProxyUser::Machine, cx);

    // A worker's file does not show the control plane's settings.
    if matches!(machine.role(), "controlplane" | "init") && (machine.is_whole || machine.host.is_some()) {
        let cluster = machine.config.get("cluster");
        cx.plan.usual_masks(&cluster.place(), Rank::Default);
        if runs_flannel(machine) {
            cx.plan.set_default(cluster, &[Setting::Ipam(Ipam::NodeBlocks)]);
        }
    }
}

fn read_kubelet(machine: &Machine<'_>, cx: &mut Reader<'_>) {
    let items = cx.list(machine.setting("machine.kubelet.clusterDNS", "KubeletConfig", "clusterDNS"), BY);
    let servers = items.into_iter().filter_map(|item| unchecked_string(item, cx)).collect();
    let servers = cx.addresses(servers, Validator::DROPPED);
    // What the kubelet's own configuration says comes first.
    let config = machine.setting("machine.kubelet.extraConfig", "KubeletConfig", "config");
    if !config.get("clusterDNS").is_set() {
        cx.plan.addresses(AddressRole::KubeletDns, servers);
    }
    kubelet::read_config(config, cx);
    let flags = machine.setting("machine.kubelet.extraArgs", "KubeletConfig", "extraArgs");
    kubelet::read_flags(&Flags::from_field(flags), cx);
}

/// Flannel was the default, until it got a document of its own.
fn runs_flannel(machine: &Machine<'_>) -> bool {
    match machine.all("KubeNetworkConfig").next() {
        Some(_) => machine.all("KubeFlannelCNIConfig").next().is_some(),
        None => matches!(machine.config.get("cluster.network.cni.name").str(), "" | "flannel"),
    }
}
