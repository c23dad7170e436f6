//! Nodes, the ranges that they hold, and the volumes that they must reach.

mod duplicate_node_address;
mod host_local_network;
mod node_range_outside;
mod node_range_overlap;
mod off_network;
mod uninitialized_node;
mod volume_unreachable;
mod volume_zone_mismatch;

pub use duplicate_node_address::DUPLICATE_NODE_ADDRESS;
pub use host_local_network::HOST_LOCAL_NETWORK;
pub use node_range_outside::NODE_RANGE_OUTSIDE;
pub use node_range_overlap::NODE_RANGE_OVERLAP;
pub use off_network::OFF_NETWORK;
pub use uninitialized_node::UNINITIALIZED_NODE;
pub use volume_unreachable::VOLUME_UNREACHABLE;
pub use volume_zone_mismatch::VOLUME_ZONE_MISMATCH;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&DUPLICATE_NODE_ADDRESS, CrossCheck::Cluster(duplicate_node_address::check)),
    (&OFF_NETWORK, CrossCheck::Cluster(off_network::check)),
    (&HOST_LOCAL_NETWORK, CrossCheck::Cluster(host_local_network::check)),
    (&NODE_RANGE_OVERLAP, CrossCheck::Cluster(node_range_overlap::check)),
    (&NODE_RANGE_OUTSIDE, CrossCheck::Allocation(node_range_outside::check)),
    (&UNINITIALIZED_NODE, CrossCheck::Elsewhere),
    (&VOLUME_ZONE_MISMATCH, CrossCheck::Elsewhere),
    (&VOLUME_UNREACHABLE, CrossCheck::Cluster(volume_unreachable::check)),
];
