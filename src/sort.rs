//! One sort for every element type. Each use of `slice::sort_by` would add its own copy to the module.

use std::cmp::Ordering;

/// The indexes `0..len` in the order that `compare` gives. Equal elements keep their order.
#[inline(never)]
pub fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..len).collect();
    indexes.sort_by(|&a, &b| compare(a, b));
    indexes
}

/// References to `items`, in the order that `compare` gives.
pub fn sorted<T>(items: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Vec<&T> {
    order(items.len(), &|a, b| compare(&items[a], &items[b])).into_iter().map(|index| &items[index]).collect()
}
