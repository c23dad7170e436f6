//! CNIs and load balancers, as manifests and as Helm values.

pub mod calico;
pub mod cilium;
pub mod flannel;
pub mod helm;
pub mod metallb;

use super::doc::Format;

pub static FORMATS: &[Format] = &[flannel::FORMAT, calico::FORMAT, cilium::FORMAT, metallb::FORMAT, helm::FORMAT];
