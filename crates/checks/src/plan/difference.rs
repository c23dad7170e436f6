//! What differs between two versions of a plan, by what each thing is and not by where it is written.

use super::register::{Registered, Usage};
use netvet_base::net::{Family, Interval};
use std::collections::{HashMap, HashSet};

/// At least one side is there.
pub struct Difference<'d> {
    pub was: Option<&'d Registered<'d>>,
    pub is: Option<&'d Registered<'d>>,
}

/// What only changes its holder's name, or its place, is no difference.
pub fn differences<'d>(before: &'d [Registered<'d>], after: &'d [Registered<'d>]) -> Vec<Difference<'d>> {
    let (gone, new) = (without(before, after, with_holder), without(after, before, with_holder));
    let mut waiting: HashMap<_, Vec<&Registered<'_>>> = HashMap::new();
    for was in gone.iter().rev() {
        waiting.entry(identity(was)).or_default().push(was);
    }
    let pair =
        |&is: &&'d Registered<'d>| Difference { was: waiting.get_mut(&identity(is)).and_then(Vec::pop), is: Some(is) };
    let mut all: Vec<Difference<'d>> = new.iter().map(pair).collect();
    let is_unpaired = |was: &&&Registered<'_>| waiting[&identity(was)].iter().any(|other| std::ptr::eq(*other, **was));
    all.extend(gone.iter().filter(is_unpaired).map(|&was| Difference { was: Some(was), is: None }));

    let removed: HashSet<_> = all.iter().filter(|one| one.is.is_none()).filter_map(|one| one.was.map(value)).collect();
    let added: HashSet<_> = all.iter().filter(|one| one.was.is_none()).filter_map(|one| one.is.map(value)).collect();
    all.retain(|one| match (one.was, one.is) {
        (Some(was), None) => !added.contains(&value(was)),
        (None, Some(is)) => !removed.contains(&value(is)),
        _ => true,
    });
    all
}

fn identity<'r>(registered: &'r Registered<'_>) -> (Usage, &'r str, bool) {
    (registered.usage, &registered.holder, Family::of(registered.interval.first) == Family::V4)
}

fn value(registered: &Registered<'_>) -> (Usage, Interval) {
    (registered.usage, registered.interval)
}

fn with_holder<'r>(registered: &'r Registered<'_>) -> (Usage, &'r str, Interval) {
    (registered.usage, &registered.holder, registered.interval)
}

/// Each once.
fn without<'d>(
    all: &'d [Registered<'d>],
    others: &'d [Registered<'d>],
    key: fn(&'d Registered<'d>) -> (Usage, &'d str, Interval),
) -> Vec<&'d Registered<'d>> {
    let mut seen: HashSet<_> = others.iter().map(key).collect();
    all.iter().filter(|registered| seen.insert(key(registered))).collect()
}
