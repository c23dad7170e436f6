//! The files that declare a cluster. Each knows its installer's defaults.

pub mod cluster_api;
pub mod eksctl;
pub mod gardener;
pub mod k0s;
pub mod k3s;
pub mod kind;
pub mod kops;
pub mod kubeadm;
pub mod kubeadm_config_map;
pub mod kubeadm_control_plane;
pub mod kubespray;
pub mod microk8s;
pub mod nodeadm;
pub mod openshift;
pub mod pulumi;
pub mod rke;
pub mod talos;

use super::doc::Format;

pub static FORMATS: &[Format] = &[
    kubeadm_config_map::FORMAT,
    kubeadm::FORMAT,
    cluster_api::FORMAT,
    kubeadm_control_plane::FORMAT,
    kind::FORMAT,
    k3s::FORMAT,
    k0s::FORMAT,
    talos::FORMAT,
    talos::talhelper::FORMAT,
    kops::FORMAT,
    openshift::FORMAT,
    openshift::agent::FORMAT,
    eksctl::FORMAT,
    nodeadm::FORMAT,
    gardener::FORMAT,
    rke::FORMAT,
    microk8s::FORMAT,
    pulumi::FORMAT,
    kubespray::FORMAT,
];
