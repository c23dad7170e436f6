//! How machines and pods reach the API server.

mod no_proxy;
mod virtual_ip;
mod without_kube_proxy;

pub use no_proxy::NO_PROXY;
pub use virtual_ip::VIRTUAL_IP;
pub use without_kube_proxy::WITHOUT_KUBE_PROXY;

use super::registry::Check;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, Check)] = &[
    (&VIRTUAL_IP, Check::Cluster(virtual_ip::check)),
    (&NO_PROXY, Check::Cluster(no_proxy::check)),
    (&WITHOUT_KUBE_PROXY, Check::Cluster(without_kube_proxy::check)),
];
