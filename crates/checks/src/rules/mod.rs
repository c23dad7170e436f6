//! Cross-checks, each written once against the plan. None of them sees YAML, or knows which format stated a fact.

mod address_in_range;
mod aggregation;
mod attachments;
pub mod between;
mod cloud_networks;
mod cluster_dns;
mod cluster_domain;
mod cni_mismatch;
mod containment;
mod duplicate_address;
mod endpoint_port;
mod family_mismatch;
mod load_balancer_addresses;
mod load_balancers;
mod max_pods;
mod missing_pod_range;
mod no_proxy;
mod node_blocks;
mod node_capacity;
mod node_filter;
mod node_ranges;
mod peerings;
mod pools;
mod prelude;
mod primary_family;
mod range_disagreement;
mod range_overlap;
mod reserved_overlap;
mod service_range_size;
mod services;
mod siting;
mod special_range;
mod virtual_ip;
mod volumes;
mod without_kube_proxy;

use crate::plan::Plan;
use netvet_base::finding::Findings;

static CHECKS: &[fn(&Plan<'_>, &mut Findings)] = &[
    range_overlap::check,
    containment::check,
    cloud_networks::check,
    peerings::check,
    siting::check,
    node_capacity::check,
    address_in_range::check,
    node_filter::check,
    reserved_overlap::check,
    special_range::check,
    family_mismatch::check,
    primary_family::check,
    range_disagreement::check,
    cni_mismatch::check,
    missing_pod_range::check,
    node_blocks::check,
    max_pods::check,
    service_range_size::check,
    cluster_dns::check,
    cluster_domain::check,
    services::check,
    load_balancers::check,
    load_balancer_addresses::check,
    aggregation::check,
    attachments::check,
    duplicate_address::check,
    virtual_ip::check,
    endpoint_port::check,
    no_proxy::check,
    without_kube_proxy::check,
    node_ranges::check,
    pools::check,
    volumes::check,
];

pub fn check(plan: &Plan<'_>, findings: &mut Findings) {
    for check in CHECKS {
        check(plan, findings);
    }
}
