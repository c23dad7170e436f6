//! Clusters that must reach each other.

mod duplicate_mesh_id;
mod linked_overlap;

pub use duplicate_mesh_id::DUPLICATE_MESH_ID;
pub use linked_overlap::LINKED_OVERLAP;

use super::registry::Check;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, Check)] = &[
    (&LINKED_OVERLAP, Check::Link(linked_overlap::check)),
    (&DUPLICATE_MESH_ID, Check::Link(duplicate_mesh_id::check)),
];
