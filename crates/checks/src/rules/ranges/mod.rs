//! A cluster's ranges: their number, size and families, and what they overlap.

mod address_in_range;
mod family_mismatch;
mod not_contained;
mod outside_allotment;
mod primary_family;
mod range_count;
mod range_disagreement;
mod range_overlap;
mod range_size;
mod reserved_overlap;
mod special_range;
mod stale_copy;

pub use address_in_range::ADDRESS_IN_RANGE;
pub use family_mismatch::FAMILY_MISMATCH;
pub use not_contained::NOT_CONTAINED;
pub use outside_allotment::OUTSIDE_ALLOTMENT;
pub use primary_family::PRIMARY_FAMILY;
pub use range_count::RANGE_COUNT;
pub use range_disagreement::RANGE_DISAGREEMENT;
pub use range_overlap::RANGE_OVERLAP;
pub use range_size::RANGE_SIZE;
pub(super) use range_size::too_small_or_large;
pub use reserved_overlap::RESERVED_OVERLAP;
pub use special_range::SPECIAL_RANGE;
pub use stale_copy::STALE_COPY;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&RANGE_SIZE, CrossCheck::ClusterAndLast(range_size::check_cloud_limits, range_size::check_service_ranges)),
    (&RANGE_COUNT, CrossCheck::Elsewhere),
    (&RANGE_OVERLAP, CrossCheck::Cluster(range_overlap::check)),
    (&NOT_CONTAINED, CrossCheck::Cluster(not_contained::check)),
    (&ADDRESS_IN_RANGE, CrossCheck::Cluster(address_in_range::check)),
    (&RESERVED_OVERLAP, CrossCheck::Cluster(reserved_overlap::check)),
    (&OUTSIDE_ALLOTMENT, CrossCheck::Cluster(outside_allotment::check)),
    (&SPECIAL_RANGE, CrossCheck::Cluster(special_range::check)),
    (&FAMILY_MISMATCH, CrossCheck::Cluster(family_mismatch::check)),
    (&PRIMARY_FAMILY, CrossCheck::Cluster(primary_family::check)),
    (&RANGE_DISAGREEMENT, CrossCheck::Cluster(range_disagreement::check)),
    (&STALE_COPY, CrossCheck::Cluster(stale_copy::check)),
];
