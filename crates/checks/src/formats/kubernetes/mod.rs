//! Objects of the Kubernetes API, with the API server's verdict.

mod api_server;
pub mod cluster_cidr;
pub mod endpoints;
pub mod ip_address;
pub mod network_policy;
pub mod node;
mod node_args;
mod node_selector;
pub mod service;
pub mod service_cidr;
pub mod volume;
pub mod workload;

use super::prelude::*;

pub static FORMATS: &[Format] = &[
    node::FORMAT,
    service::FORMAT,
    service_cidr::FORMAT,
    cluster_cidr::FORMAT,
    ip_address::FORMAT,
    network_policy::FORMAT,
    endpoints::FORMAT,
    workload::FORMAT,
    volume::FORMAT,
];
