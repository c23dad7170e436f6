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

use super::registry::Check;
use netvet_base::finding::Rule;

pub(super) static RULES: &[(&Rule, Check)] = &[
    (&CNI_RANGE_MISMATCH, Check::Cluster(cni_range_mismatch::check)),
    (&MISSING_POD_RANGE, Check::Cluster(missing_pod_range::check)),
    (&NODE_BLOCK_SIZE, Check::Cluster(node_block_size::check)),
    (&TOO_FEW_NODE_BLOCKS, Check::Cluster(too_few_node_blocks::check)),
    (&MAX_PODS, Check::Cluster(max_pods::check)),
    (&INVALID_SELECTOR, Check::Elsewhere),
    (&MISLEADING_SELECTOR, Check::Elsewhere),
    (&UNUSABLE_POOL, Check::Elsewhere),
    (&NODE_WITHOUT_POOL, Check::Allocation(node_without_pool::check)),
    (&POOL_EXHAUSTED, Check::Allocation(pool_exhausted::check)),
];
