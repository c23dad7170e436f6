//! CNIs and load balancers, as manifests and as Helm values.

mod antrea;
mod any_chart;
pub mod calico;
mod charts;
pub mod cilium;
mod dns;
pub mod flannel;
mod helm;
pub mod kube_ovn;
pub mod kube_vip;
pub mod load_balancer;
pub mod metallb;
mod multus;
mod release;
pub mod submariner;

pub use charts::Chart;
pub use release::Release;

use super::doc::Format;

pub static FORMATS: &[Format] = &[
    flannel::FORMAT,
    calico::FORMAT,
    cilium::FORMAT,
    metallb::FORMAT,
    kube_vip::FORMAT,
    kube_ovn::FORMAT,
    antrea::FORMAT,
    multus::FORMAT,
    submariner::FORMAT,
    dns::FORMAT,
    helm::FORMAT,
    load_balancer::GATEWAY,
    load_balancer::VALUES,
];
