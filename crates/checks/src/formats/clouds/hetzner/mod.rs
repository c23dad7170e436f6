//! Hetzner Cloud. Pods and Services may lie inside a network, as routed pods must, so long as they avoid its subnets.

pub mod clusters;
pub mod network;
