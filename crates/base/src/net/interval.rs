//! Runs of addresses, and the sorted structures that keep checks from comparing every pair.

use super::cidr::number;
use super::{Cidr, Count, Family, IpAddr};
use crate::order::Order;
use std::fmt;

/// The addresses from `first` to `last`, both included and of one family.
/// Every IPv4 address sorts before every IPv6 one, so families never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub first: IpAddr,
    pub last: IpAddr,
}

impl Cidr {
    pub fn interval(self) -> Interval {
        Interval { first: self.first(), last: self.last() }
    }
}

impl Interval {
    pub fn new(first: IpAddr, last: IpAddr) -> Option<Interval> {
        (Family::of(first) == Family::of(last) && first <= last).then_some(Interval { first, last })
    }

    pub fn single(address: IpAddr) -> Interval {
        Interval { first: address, last: address }
    }

    pub fn contains(self, address: IpAddr) -> bool {
        self.overlaps(Interval::single(address))
    }

    pub fn overlaps(self, other: Interval) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    /// The one behind its last.
    pub fn next_address(self) -> Option<IpAddr> {
        Family::of(self.last).address(number(self.last).checked_add(1)?)
    }

    /// The fewest ranges that make it up.
    pub fn cidrs(self) -> Vec<Cidr> {
        let widest_from = |first: IpAddr| {
            let ranges = (0..=Family::of(first).bits()).filter_map(|prefix| Cidr::new(first, prefix));
            ranges.into_iter().find(|range| range.first() == first && range.last() <= self.last)
        };
        std::iter::successors(widest_from(self.first), |range| widest_from(range.interval().next_address()?)).collect()
    }

    pub fn size(self) -> Count {
        Count(number(self.last) - number(self.first)).plus(Count(1))
    }

    pub fn without_last(self) -> Option<Interval> {
        Interval::new(self.first, before(self.last)?)
    }

    /// The length of the widest prefix that lies within it.
    pub fn widest_prefix(self) -> u8 {
        let bits = Family::of(self.first).bits();
        let fits = |&prefix: &u8| {
            let Some(holder) = Cidr::new(self.first, prefix) else { return false };
            let next = after(holder.last()).and_then(|first| Cidr::new(first, prefix));
            let lowest = if holder.first() == self.first { Some(holder) } else { next };
            lowest.is_some_and(|block| block.last() <= self.last)
        };
        (0..bits).find(fits).unwrap_or(bits)
    }

    pub fn as_cidr(self) -> Option<Cidr> {
        let host_bits = 128 - (number(self.first) ^ number(self.last)).leading_zeros();
        Cidr::new(self.first, Family::of(self.first).bits() - host_bits as u8).filter(|cidr| cidr.interval() == self)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_cidr() {
            Some(cidr) => cidr.fmt(f),
            None => write!(f, "{}-{}", self.first, self.last),
        }
    }
}

fn before(address: IpAddr) -> Option<IpAddr> {
    Family::of(address).address(number(address).checked_sub(1)?)
}

fn after(address: IpAddr) -> Option<IpAddr> {
    Family::of(address).address(number(address).checked_add(1)?)
}

/// Finds, by binary search, one of many intervals that overlaps a given one.
pub struct IntervalIndex {
    intervals: Vec<Interval>,
    by_first: Vec<usize>,
    /// For each entry of `by_first`, the interval that reaches furthest among it and those before it.
    furthest: Vec<usize>,
}

impl IntervalIndex {
    pub fn new(intervals: Vec<Interval>) -> IntervalIndex {
        let mut by_first: Vec<usize> = (0..intervals.len()).collect();
        by_first.order_by_key(|&index| intervals[index].first);
        let mut furthest: Vec<usize> = Vec::with_capacity(by_first.len());
        for &index in &by_first {
            let earlier = furthest.last().filter(|&&earlier| intervals[earlier].last >= intervals[index].last);
            furthest.push(earlier.copied().unwrap_or(index));
        }
        IntervalIndex { intervals, by_first, furthest }
    }

    /// The position, in the list given to `new`, of an interval that overlaps `wanted`.
    pub fn find(&self, wanted: Interval) -> Option<usize> {
        let starting = self.by_first.partition_point(|&index| self.intervals[index].first <= wanted.last);
        let candidate = self.furthest[starting.checked_sub(1)?];
        self.intervals[candidate].overlaps(wanted).then_some(candidate)
    }

    pub fn holding(&self, address: IpAddr) -> Option<usize> {
        self.find(Interval::single(address))
    }
}

/// Pairs of positions `(later, earlier)` that overlap. Every interval that overlaps another is in some pair,
/// and there are fewer pairs than intervals.
pub fn overlapping_pairs(intervals: Vec<Interval>) -> Vec<(usize, usize)> {
    let index = IntervalIndex::new(intervals);
    let neighbours = index.by_first.iter().skip(1).zip(&index.furthest);
    let overlapping = neighbours.filter(|&(&a, &b)| index.intervals[a].overlaps(index.intervals[b]));
    overlapping.map(|(&a, &b)| (a.max(b), a.min(b))).collect()
}

/// A set of addresses: sorted intervals that neither overlap nor touch.
#[derive(Clone, Default)]
pub struct IntervalSet(Vec<Interval>);

impl IntervalSet {
    pub fn new(intervals: &[Interval]) -> IntervalSet {
        let mut sorted = intervals.to_vec();
        sorted.order_by_key(|interval| interval.first);
        let mut set = IntervalSet::default();
        for interval in sorted {
            set.insert(interval);
        }
        set
    }

    pub fn insert(&mut self, mut new: Interval) {
        let reach = |interval: &Interval| after(interval.last).unwrap_or(interval.last);
        let start = self.0.partition_point(|held| reach(held) < new.first);
        let end = self.0.partition_point(|held| held.first <= reach(&new));
        if start == end {
            return self.0.insert(start, new);
        }
        new.first = new.first.min(self.0[start].first);
        new.last = new.last.max(self.0[end - 1].last);
        self.0[start] = new;
        self.0.drain(start + 1..end);
    }

    /// The runs of `whole` that are not in the set.
    pub fn gaps_within(&self, whole: Interval) -> Vec<Interval> {
        let (mut gaps, mut from) = (Vec::new(), Some(whole.first));
        for held in self.0.iter().filter(|held| held.overlaps(whole)) {
            gaps.extend(from.zip(before(held.first)).and_then(|(first, last)| Interval::new(first, last)));
            from = after(held.last);
        }
        gaps.extend(from.and_then(|first| Interval::new(first, whole.last)));
        gaps
    }

    pub fn covers(&self, wanted: Interval) -> bool {
        let next = self.0.partition_point(|held| held.last < wanted.last);
        self.0.get(next).is_some_and(|held| held.first <= wanted.first)
    }

    /// How many blocks of length `prefix` in `range` touch nothing in the set.
    pub fn free_blocks(&self, range: Cidr, prefix: u8) -> Count {
        let from = &self.0[self.0.partition_point(|held| held.last < range.first())..];
        let (mut free, mut counted) = (range.blocks(prefix.into()), 0);
        for held in from.iter().take_while(|held| held.first <= range.last()) {
            let first = range.blocks_before(held.first, prefix).0.max(counted);
            counted = range.blocks_before(held.last.min(range.last()), prefix).plus(Count(1)).0;
            free = free.minus(counted - first);
        }
        free
    }

    /// The lowest block of length `prefix` in `range` that starts at `from` or later and touches nothing in the
    /// set. It steps over whole intervals, so the size of the range does not matter.
    pub fn first_free(&self, range: Cidr, prefix: u8, mut from: IpAddr) -> Option<Cidr> {
        loop {
            let block = Cidr::new(from, prefix).filter(|&block| range.covers(block))?;
            let next = self.0.partition_point(|held| held.last < block.first());
            from = match self.0.get(next).filter(|held| held.overlaps(block.interval())) {
                None if block.first() == from => return Some(block),
                None => after(block.last())?,
                Some(held) => after(held.last.max(block.last()))?,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    /// Windows of 256 addresses, at both ends of both families, where arithmetic overflows.
    const WINDOWS: [(Family, u128); 4] =
        [(Family::V4, 0), (Family::V4, 0xffff_ff00), (Family::V6, 0), (Family::V6, u128::MAX - 255)];

    fn any_cidr(random: &mut fastrand::Rng) -> Cidr {
        let (family, base) = WINDOWS[random.usize(..4)];
        Cidr::new(family.address(base + random.u128(..256)).unwrap(), family.bits() - random.u8(..=7)).unwrap()
    }

    /// The model: every address, found by comparing leading bits.
    fn members(cidr: Cidr) -> BTreeSet<IpAddr> {
        let all = WINDOWS.iter().flat_map(|&(family, base)| (0..256).map(move |n| family.address(base + n).unwrap()));
        let leading = |address| (Family::of(address), number(address) >> cidr.host_bits());
        all.filter(|&address| leading(address) == leading(cidr.first())).collect()
    }

    #[test]
    fn prefixes_agree_with_sets_of_addresses() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1500 {
            let (a, b) = (any_cidr(&mut random), any_cidr(&mut random));
            let (in_a, in_b) = (members(a), members(b));
            assert_eq!(a.overlaps(b), !in_a.is_disjoint(&in_b), "{a} {b}");
            assert_eq!(a.interval().overlaps(b.interval()), !in_a.is_disjoint(&in_b), "{a} {b}");
            assert_eq!(a.covers(b), in_a.is_superset(&in_b), "{a} {b}");
            assert_eq!((a.size(), a.interval().size()), (Count(in_a.len() as u128), Count(in_a.len() as u128)));
            assert_eq!((Some(&a.first()), Some(&a.last())), (in_a.first(), in_a.last()));
            assert_eq!(a.nth(10), in_a.iter().nth(10).copied());
            assert_eq!(a.interval().as_cidr(), Some(a));
        }
    }

    #[test]
    fn sorted_structures_agree_with_comparing_every_pair() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let cidrs: Vec<Cidr> = (0..random.usize(..14)).map(|_| any_cidr(&mut random)).collect();
            let intervals: Vec<Interval> = cidrs.iter().map(|cidr| cidr.interval()).collect();
            let wanted = any_cidr(&mut random);

            let found = IntervalIndex::new(intervals.clone()).find(wanted.interval());
            assert_eq!(found.is_some(), cidrs.iter().any(|cidr| cidr.overlaps(wanted)));
            assert!(found.is_none_or(|index| cidrs[index].overlaps(wanted)));

            let pairs = overlapping_pairs(intervals.clone());
            assert!(pairs.iter().all(|&(a, b)| a > b && cidrs[a].overlaps(cidrs[b])));
            for a in 0..cidrs.len() {
                let collides = (0..cidrs.len()).any(|b| a != b && cidrs[a].overlaps(cidrs[b]));
                assert_eq!(collides, pairs.iter().any(|pair| pair.0 == a || pair.1 == a));
            }

            let prefix = random.u8(wanted.prefix()..=wanted.family().bits());
            let mut blocks = members(wanted).into_iter().map(|address| Cidr::new(address, prefix).unwrap());
            let lowest = blocks.find(|&block| !cidrs.iter().any(|cidr| cidr.overlaps(block)));
            let mut inserted = IntervalSet::default();
            for &interval in &intervals {
                inserted.insert(interval);
            }
            assert_eq!(inserted.0, IntervalSet::new(&intervals).0);
            let free: BTreeSet<_> =
                members(wanted).into_iter().filter(|&at| !cidrs.iter().any(|cidr| cidr.contains(at))).collect();
            let gaps = inserted.gaps_within(wanted.interval());
            let in_gaps = members(wanted).into_iter().filter(|&at| gaps.iter().any(|gap| gap.contains(at)));
            assert_eq!(in_gaps.collect::<BTreeSet<_>>(), free);
            assert_eq!(inserted.covers(wanted.interval()), free.is_empty());
            for gap in gaps {
                let blocks = free.iter().flat_map(|&at| (0..=128).filter_map(move |prefix| Cidr::new(at, prefix)));
                let within = blocks.filter(|block| gap.contains(block.first()) && gap.contains(block.last()));
                assert_eq!(Some(gap.widest_prefix()), within.map(Cidr::prefix).min(), "{gap}");
            }
            assert_eq!(inserted.first_free(wanted, prefix, wanted.first()), lowest);
            let starts =
                members(wanted).into_iter().filter_map(|at| Cidr::new(at, prefix).filter(|cidr| cidr.first() == at));
            let free = starts.filter(|&block| !cidrs.iter().any(|cidr| cidr.overlaps(block))).count();
            assert_eq!(inserted.free_blocks(wanted, prefix), Count(free as u128));
        }
    }
}
