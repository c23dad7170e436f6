//! How many nodes the allocator could serve.

use super::allocator::block_prefix;
use crate::plan::Range;
use netvet_base::net::{Count, Family, IntervalSet};

/// The nodes that one pool's ranges have blocks for, beside what is `taken`. Each needs a block of every family.
pub fn nodes_in<'r>(ranges: impl IntoIterator<Item = &'r Range>, taken: &IntervalSet) -> Count {
    let (mut taken, mut free) = (taken.clone(), [None::<Count>; Family::BOTH.len()]);
    for range in ranges {
        let blocks = block_prefix(range).map_or(Count(0), |prefix| taken.free_blocks(range.cidr, prefix));
        let sum = free[range.family() as usize].get_or_insert_default();
        *sum = sum.plus(blocks);
        taken.insert(range.cidr.interval());
    }
    free.into_iter().flatten().min().unwrap_or_default()
}
