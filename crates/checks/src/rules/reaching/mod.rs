//! How machines and pods reach the API server.

mod api_address;
mod no_proxy;
mod virtual_ip;
mod without_kube_proxy;

pub use api_address::API_ADDRESS;
pub use no_proxy::NO_PROXY;
pub use virtual_ip::VIRTUAL_IP;
pub use without_kube_proxy::WITHOUT_KUBE_PROXY;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&VIRTUAL_IP, CrossCheck::Cluster(virtual_ip::check)),
    (&API_ADDRESS, CrossCheck::Cluster(api_address::check)),
    (&NO_PROXY, CrossCheck::Cluster(no_proxy::check)),
    (&WITHOUT_KUBE_PROXY, CrossCheck::Cluster(without_kube_proxy::check)),
];
