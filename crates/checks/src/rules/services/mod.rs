//! Services, the cluster DNS and load balancers.

mod cluster_dns;
mod cluster_ip_unavailable;
mod duplicate_claim;
mod load_balancer_address;
mod load_balancer_overlap;
mod load_balancer_provider;
mod service_family;

pub use cluster_dns::CLUSTER_DNS;
pub use cluster_ip_unavailable::CLUSTER_IP_UNAVAILABLE;
pub use duplicate_claim::DUPLICATE_CLAIM;
pub use load_balancer_address::LOAD_BALANCER_ADDRESS;
pub use load_balancer_overlap::LOAD_BALANCER_OVERLAP;
pub use load_balancer_provider::LOAD_BALANCER_PROVIDER;
pub use service_family::SERVICE_FAMILY;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&CLUSTER_DNS, CrossCheck::Cluster(cluster_dns::check)),
    (&CLUSTER_IP_UNAVAILABLE, CrossCheck::Cluster(cluster_ip_unavailable::check)),
    (&SERVICE_FAMILY, CrossCheck::Cluster(service_family::check)),
    (&LOAD_BALANCER_OVERLAP, CrossCheck::Cluster(load_balancer_overlap::check)),
    (&LOAD_BALANCER_ADDRESS, CrossCheck::Cluster(load_balancer_address::check)),
    (&LOAD_BALANCER_PROVIDER, CrossCheck::Cluster(load_balancer_provider::check)),
    (&DUPLICATE_CLAIM, CrossCheck::Cluster(duplicate_claim::check)),
];
