//! Talos: talhelper's `talconfig.yaml`, Omni's cluster templates, and the files and patches that `talosctl` is given.
//!
//! The documents of one machine, or of one patch, are deployed as one `Machine`, which has these keys:
//!
//! - `documents`: the `v1alpha1` document and the newer ones;
//! - `host`: the machine's addresses, if a list of hosts gives them;
//! - `declares`: it stands for the cluster of its deployment;
//! - `takesDefaults`: the cluster has the stock ranges, unless another document replaces them.

mod loose;
mod omni;
mod patch;
mod talhelper;
mod variables;

pub use talhelper::is_talconfig;

use super::{Document, Repository, Resolution};
use crate::limits::Exceeded;
use crate::source::{Field, Value};

pub const MACHINE_GROUP: &str = "talos.dev";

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

pub fn resolve<'t>(repository: &Repository<'t>, resolution: &mut Resolution<'t>) -> Result<(), Exceeded> {
    let mut driven = talhelper::resolve(repository, resolution)?;
    driven.extend(omni::resolve(repository, resolution));
    let terraform = repository.mentioning("talos_machine_configuration").into_iter();
    let is_module = |&file: &usize| [".tf", ".tofu"].iter().any(|ending| repository.path(file).ends_with(ending));
    driven.extend(terraform.filter(is_module).map(|file| repository.folder(file)));
    loose::resolve(repository, &driven, resolution);
    Ok(())
}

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

/// The documents as a `Machine` that stands where `at` does.
fn machine<'t>(documents: Vec<Value<'t>>, at: &Document<'t>) -> Document<'t> {
    let place = at.value.place();
    let word = |text: &str| Value::computed(text, place.clone());
    let entries = [
        ("apiVersion", word(&format!("{MACHINE_GROUP}/resolved"))),
        ("kind", word("Machine")),
        ("documents", Value::list(place.clone(), documents)),
    ];
    Document { value: Value::map(place.clone(), entries), ..at.clone() }
}

fn set_flag(machine: &mut Document<'_>, key: &str) {
    let flag = Value::computed_plain("true", machine.value.place());
    machine.value.set(&[key], flag);
}
