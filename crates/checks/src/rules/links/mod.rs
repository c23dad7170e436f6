//! Clusters that must reach each other, or that share a LAN.

mod duplicate_mesh_id;
mod linked_overlap;
mod shared_lan;

pub use duplicate_mesh_id::DUPLICATE_MESH_ID;
pub use linked_overlap::LINKED_OVERLAP;
pub use shared_lan::SHARED_LAN;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&LINKED_OVERLAP, CrossCheck::Link(linked_overlap::check)),
    (&DUPLICATE_MESH_ID, CrossCheck::Link(duplicate_mesh_id::check)),
    (&SHARED_LAN, CrossCheck::AllClusters(shared_lan::check)),
];
