//! CNIs and load balancers, as manifests and as Helm values.

mod antrea;
mod any_chart;
mod bgp;
pub mod calico;
mod charts;
pub mod cilium;
pub mod copies;
mod dns;
pub mod flannel;
mod helm;
pub mod kube_ovn;
pub mod kube_vip;
pub mod load_balancer;
pub mod metallb;
pub mod multus;
mod release;
pub mod requests;
pub mod settings;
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
    bgp::FORMAT,
    helm::FORMAT,
    load_balancer::GATEWAY,
    load_balancer::VALUES,
    any_chart::OPERATOR,
    copies::FORMAT,
];
