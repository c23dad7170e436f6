//! Which pod ranges each node will get. A live controller serves nodes concurrently, so this is a forecast: it
//! serves those that hold ranges first, then the others in input order. It is arithmetic on intervals, not a bitmap.

use crate::plan::{MOST_IPV6_BLOCK_BITS, Node, Plan, Pool, Range, RangeList, Rank, Unknown};
use netvet_base::finding::Component;
use netvet_base::net::{Cidr, Count, Family, IntervalIndex, IntervalSet, IpAddr};
use netvet_base::order::Order;
use netvet_base::selector::{all_hold, printed};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Held,
    Allocated,
    /// No usable pool selects the node.
    NoPool,
    Exhausted,
    /// Nothing hands out blocks, or the allocator cannot start.
    NoAllocator,
    /// A template or a fault hides something that the answer depends on.
    Unknown,
}

pub struct Assignment<'f> {
    pub node: &'f Node,
    pub ranges: Vec<Cidr>,
    /// The pool that serves it or, if all are full, the first that would have.
    pub pool: Option<usize>,
    /// How many preferred pools were full.
    pub passed_over: usize,
    pub outcome: Outcome,
}

pub struct Forecast<'f> {
    /// The plan's pools, then the catch-all that stands for the cluster's own pod range, if that takes part.
    pub pools: Vec<Pool>,
    pub assignments: Vec<Assignment<'f>>,
    /// What no node can get.
    pub withheld: IntervalSet,
    /// The same, and what nodes hold or will get.
    pub taken: IntervalSet,
}

/// The block length of a pool's range, if nodes can be served from it.
pub(super) fn block_prefix(range: &Range) -> Option<u8> {
    let prefix = range.block.as_ref()?.prefix;
    let gap = prefix - i64::from(range.written_prefix);
    let fits = gap >= 0 && prefix <= range.family().bits().into();
    (fits && (range.family() == Family::V4 || gap <= MOST_IPV6_BLOCK_BITS)).then_some(prefix as u8)
}

/// How many nodes a pool can serve: a dual-stack one counts its smaller family.
pub fn capacity(ranges: &[Range]) -> Count {
    ranges
        .iter()
        .map(|range| range.block.as_ref().map_or(Count(0), |block| range.cidr.blocks(block.prefix)))
        .min()
        .unwrap_or_default()
}

pub fn selects(pool: &Pool, node: &Node) -> bool {
    pool.selector.as_ref().is_none_or(|requirements| all_hold(requirements, &node.labels))
}

/// The usable pools, most preferred first. Catch-alls come last, in the order given.
fn by_preference(pools: &[Pool]) -> Vec<usize> {
    let keys: Vec<_> = (pools.iter())
        .map(|pool| {
            let (requirements, first) = (pool.selector.as_ref()?, pool.ranges.first()?);
            let selector = printed(requirements);
            // The built-in allocator compares an encoding that starts with the key's length.
            let key_length =
                if pool.built_in { requirements.first().map(|requirement| requirement.key.len()) } else { None };
            let size = (Reverse(requirements.len()), capacity(&pool.ranges), Reverse(block_prefix(first)));
            Some((size, key_length, selector, first.cidr.to_string()))
        })
        .collect();
    let mut order: Vec<usize> = (0..pools.len()).filter(|&index| pools[index].usable).collect();
    order.order_by_key(|&index| (keys[index].is_none(), &keys[index]));
    order
}

/// The cluster's pod range as a pool. It serves alone, or beside built-in ClusterCIDRs as their last resort.
fn default_pool(plan: &Plan<'_>) -> Option<Pool> {
    const NAME: &str = "default-cluster-cidr";
    if plan.pools.iter().any(|pool| !pool.built_in || pool.name == NAME) {
        return None;
    }
    let pods = plan.known_pods()?;
    let mut ranges = pods.ranges.clone();
    if !plan.pools.is_empty() {
        // As a ClusterCIDR it has IPv4 first, and one number of host bits for both families.
        let host_bits = |range: &Range| Some(i64::from(range.family().bits()) - range.block.as_ref()?.prefix);
        let least = ranges.iter().filter_map(host_bits).min()?;
        ranges = Family::BOTH.iter().filter_map(|&family| pods.of_family(family).cloned()).collect();
        for range in &mut ranges {
            range.block.as_mut()?.prefix = i64::from(range.cidr.family().bits()) - least;
        }
    }
    let usable = ranges.iter().all(|range| block_prefix(range).is_some())
        && (!plan.pools.is_empty() || controller_starts(plan, pods));
    let name = if plan.pools.is_empty() { "" } else { NAME }.into();
    Some(Pool { name, place: pods.place.clone(), ranges, host_bits: 0, selector: None, built_in: true, usable })
}

/// The controller manager exits on mask flags that conflict, and on a node that holds a range which is not its own.
fn controller_starts(plan: &Plan<'_>, pods: &RangeList) -> bool {
    // Only its own flag proves the order in which it has the families.
    let is_from_pod_range = |(index, (held, _)): (usize, &(Cidr, _))| match pods.rank {
        Rank::Flag => pods.ranges.get(index).is_some_and(|range| range.cidr.overlaps(*held)),
        _ => pods.ranges.iter().any(|range| range.cidr.overlaps(*held)),
    };
    let allocator = pods.ranges[0].block.as_ref().and_then(|block| block.allocator);
    allocator != Some(Component::ControllerManager)
        || (plan.conflicting_mask_flags().is_empty()
            && plan.nodes.iter().all(|node| node.pod_ranges.iter().enumerate().all(is_from_pod_range)))
}

/// The controller manager keeps the service range out of its pools. node-ipam-controller does not know it.
pub fn withheld(plan: &Plan<'_>) -> IntervalSet {
    let known = if plan.pools.iter().all(|pool| pool.built_in) { plan.service_ranges() } else { &[] };
    IntervalSet::new(&known.iter().map(|range| range.cidr.interval()).collect::<Vec<_>>())
}

struct Allocator<'p> {
    pools: &'p [Pool],
    order: Vec<usize>,
    /// Blocks taken from any pool: pools may overlap.
    taken: IntervalSet,
    /// For each pool and range, where the search goes on; `None` once it is full. Nothing is ever freed here.
    cursors: Vec<Vec<Option<IpAddr>>>,
}

pub fn forecast<'f>(plan: &Plan<'f>) -> Forecast<'f> {
    let pools: Vec<Pool> = plan.pools.iter().copied().cloned().chain(default_pool(plan)).collect();
    let order = by_preference(&pools);
    let is_vague = plan.profile.is_unknown(Unknown::NodePools)
        || (plan.pools.is_empty() && plan.pods.as_ref().is_some_and(|pods| !pods.complete));
    let (withheld, mut held_blocks) = (withheld(plan), Vec::new());

    let pooled =
        IntervalIndex::new(pools.iter().flat_map(|pool| &pool.ranges).map(|range| range.cidr.interval()).collect());
    let mut assignments = Vec::new();
    for node in plan.listed_nodes() {
        let ranges: Vec<Cidr> = node.pod_ranges.iter().map(|&(cidr, _)| cidr).collect();
        let serves = |&&index: &&usize| {
            pools[index].ranges.iter().any(|range| ranges.iter().any(|&held| range.cidr.overlaps(held)))
                && selects(&pools[index], node)
        };
        let is_pooled = ranges.iter().any(|held| pooled.find(held.interval()).is_some());
        let pool = if is_pooled { order.iter().find(serves).copied() } else { None };
        // A range in no pool that selects its node is not recorded, and can be handed out again.
        if pool.is_some() {
            held_blocks.extend(&ranges);
        }
        let outcome = if !ranges.is_empty() {
            Outcome::Held
        } else if is_vague || node.unknown {
            Outcome::Unknown
        } else if plan.pools.is_empty() && order.is_empty() {
            Outcome::NoAllocator
        } else {
            Outcome::NoPool
        };
        assignments.push(Assignment { node, ranges, pool, passed_over: 0, outcome });
    }

    // In order, each goes to the end of the set.
    held_blocks.order_by_key(|held: &Cidr| held.first());
    let mut taken = withheld.clone();
    for held in held_blocks {
        taken.insert(held.interval());
    }
    let cursors = pools.iter().map(|pool| pool.ranges.iter().map(|range| Some(range.cidr.first())).collect()).collect();
    let mut allocator = Allocator { pools: &pools, order, taken, cursors };
    for waiting in assignments.iter_mut().filter(|waiting| waiting.outcome == Outcome::NoPool) {
        allocator.serve(waiting);
    }
    let taken = allocator.taken;
    Forecast { pools, assignments, withheld, taken }
}

impl Allocator<'_> {
    fn serve(&mut self, assignment: &mut Assignment<'_>) {
        for position in 0..self.order.len() {
            let index = self.order[position];
            if !selects(&self.pools[index], assignment.node) {
                continue;
            }
            if let Some(blocks) = self.next_blocks(index) {
                for block in blocks.iter() {
                    self.taken.insert(block.interval());
                }
                (assignment.ranges, assignment.pool, assignment.outcome) = (blocks, Some(index), Outcome::Allocated);
                return;
            }
            assignment.passed_over += 1;
            (assignment.pool, assignment.outcome) = (assignment.pool.or(Some(index)), Outcome::Exhausted);
        }
    }

    /// The lowest free block of each of the pool's families, or nothing if any of them is full.
    fn next_blocks(&mut self, pool: usize) -> Option<Vec<Cidr>> {
        let (ranges, mut blocks) = (&self.pools[pool].ranges, Vec::<Cidr>::new());
        let has = |blocks: &[Cidr], range: &Range| blocks.iter().any(|block| block.family() == range.family());
        for (range, cursor) in ranges.iter().zip(&mut self.cursors[pool]) {
            if let Some(from) = *cursor
                && !has(&blocks, range)
            {
                let block = self.taken.first_free(range.cidr, block_prefix(range)?, from);
                *cursor = block.map(Cidr::first);
                blocks.extend(block);
            }
        }
        ranges.iter().all(|range| has(&blocks, range)).then_some(blocks)
    }
}
