//! How pods get their addresses: CNIs, node blocks and ClusterCIDRs.

mod cni_range_mismatch;
mod invalid_selector;
mod max_pods;
mod misleading_selector;
mod missing_pod_range;
mod node_block_size;
mod node_without_pool;
mod pool_exhausted;
mod too_few_node_blocks;
mod unusable_pool;

pub use cni_range_mismatch::CNI_RANGE_MISMATCH;
pub use invalid_selector::INVALID_SELECTOR;
pub use max_pods::MAX_PODS;
pub use misleading_selector::MISLEADING_SELECTOR;
pub use missing_pod_range::MISSING_POD_RANGE;
pub use node_block_size::NODE_BLOCK_SIZE;
pub use node_without_pool::NODE_WITHOUT_POOL;
pub use pool_exhausted::POOL_EXHAUSTED;
pub use too_few_node_blocks::TOO_FEW_NODE_BLOCKS;
pub use unusable_pool::UNUSABLE_POOL;

use super::registry::CrossCheck;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, CrossCheck)] = &[
    (&CNI_RANGE_MISMATCH, CrossCheck::Cluster(cni_range_mismatch::check)),
    (&MISSING_POD_RANGE, CrossCheck::Cluster(missing_pod_range::check)),
    (&NODE_BLOCK_SIZE, CrossCheck::Cluster(node_block_size::check)),
    (&TOO_FEW_NODE_BLOCKS, CrossCheck::Cluster(too_few_node_blocks::check)),
    (&MAX_PODS, CrossCheck::Cluster(max_pods::check)),
    (&INVALID_SELECTOR, CrossCheck::Elsewhere),
    (&MISLEADING_SELECTOR, CrossCheck::Elsewhere),
    (&UNUSABLE_POOL, CrossCheck::Elsewhere),
    (&NODE_WITHOUT_POOL, CrossCheck::Allocation(node_without_pool::check)),
    (&POOL_EXHAUSTED, CrossCheck::Allocation(pool_exhausted::check)),
];
