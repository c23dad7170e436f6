//! Sorting and collecting that keep the module small. The standard library's versions are specialised anew for
//! every use, and netvet has hundreds.

use std::cmp::Ordering;

/// The indexes `0..len` in the order that `compare` gives. Equal elements keep their order.
#[inline(never)]
pub fn order(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..len).collect_vec();
    indexes.sort_by(|&a, &b| compare(a, b));
    indexes
}

/// References to `items`, in the order that `compare` gives.
pub fn sorted<T>(items: &[T], compare: impl Fn(&T, &T) -> Ordering) -> Vec<&T> {
    order(items.len(), &|a, b| compare(&items[a], &items[b])).into_iter().map(|index| &items[index]).collect_vec()
}

pub trait CollectVec: Iterator + Sized {
    #[inline(always)]
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut items = Vec::new();
        for item in self {
            items.push(item);
        }
        items
    }
}

impl<I: Iterator> CollectVec for I {}
