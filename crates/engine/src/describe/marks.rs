//! Which of a map's subjects each finding is about. Two facts may have one value, so they are told apart by place.

use super::subjects::{Kind, Spot, Subject, spot};
use netvet_base::finding::{Draft, Party, Severity};
use netvet_base::net::{Interval, IpAddr};
use netvet_base::order::{Order, distinct_in_order};
use netvet_base::source::Place;
use serde::Serialize;
use std::collections::{BTreeSet, HashMap, HashSet};

/// A finding, as one of its parties has it.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fault {
    rule: &'static str,
    severity: Severity,
    message: String,
    /// The addresses that this party and another both have.
    shared: Vec<SharedAddresses>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SharedAddresses {
    first: String,
    last: String,
}

#[derive(Default)]
pub struct Mark {
    pub faults: Vec<Fault>,
    /// The subjects that a finding sets against this one.
    pub against: BTreeSet<usize>,
}

/// One for each subject.
pub fn marks(subjects: &[Subject<'_>], drafts: &[&Draft]) -> Vec<Mark> {
    let mut marks: Vec<Mark> = subjects.iter().map(|_| Mark::default()).collect();
    let index = Index::new(subjects);
    for draft in drafts.iter().filter(|draft| draft.severity > Severity::Note) {
        let mut shares: HashMap<usize, Vec<(IpAddr, IpAddr)>> =
            index.named_by(draft).into_iter().map(|subject| (subject, Vec::new())).collect();
        let mut searched = HashSet::new();
        for (party, other) in draft.conflicts.iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            let (mut found, others) = (index.of_party(party), index.of_party(other));
            // A finding names one machine in a range, and the others in it have the same fault.
            let is_machine = found.iter().any(|&subject| subjects[subject].is_machine());
            if is_machine && searched.insert((spot(&other.place), other.interval.first, other.interval.last)) {
                found.extend(index.nodes_in(other.interval));
            }
            for subject in found {
                shares.entry(subject).or_default().extend(shared(subjects[subject].interval, other.interval));
                marks[subject].against.extend(others.iter().filter(|&&other| other != subject));
            }
        }
        for (subject, shared) in shares {
            marks[subject].faults.push(fault(draft, shared));
        }
    }
    marks
}

fn shared(a: Interval, b: Interval) -> Option<(IpAddr, IpAddr)> {
    a.overlaps(b).then(|| (a.first.max(b.first), a.last.min(b.last)))
}

fn fault(draft: &Draft, shared: Vec<(IpAddr, IpAddr)>) -> Fault {
    let text = |(first, last): (IpAddr, IpAddr)| SharedAddresses { first: first.to_string(), last: last.to_string() };
    let shared = distinct_in_order(shared).into_iter().map(text).collect();
    Fault { rule: draft.rule.id, severity: draft.severity, message: draft.message.clone(), shared }
}

struct Index<'s, 'p> {
    subjects: &'s [Subject<'p>],
    /// Without defaults, whose place is some other value's.
    by_spot: HashMap<Spot, Vec<usize>>,
    by_value: HashMap<(Spot, IpAddr, IpAddr), Vec<usize>>,
    /// In order.
    nodes: Vec<(IpAddr, usize)>,
}

impl<'s, 'p> Index<'s, 'p> {
    fn new(subjects: &'s [Subject<'p>]) -> Self {
        let mut index = Index { subjects, by_spot: HashMap::new(), by_value: HashMap::new(), nodes: Vec::new() };
        for (position, subject) in subjects.iter().enumerate() {
            index.by_value.entry(subject.key()).or_default().push(position);
            if !subject.is_default() && !subject.place.is_nowhere() {
                index.by_spot.entry(spot(subject.place)).or_default().push(position);
            }
            if subject.kind == Kind::Address("node") {
                index.nodes.push((subject.interval.first, position));
            }
        }
        index.nodes.order();
        index
    }

    /// Its parties, and whatever stands at a place of its own for which it gives no party.
    fn named_by(&self, draft: &Draft) -> Vec<usize> {
        let parties = || draft.parties.iter().chain(draft.conflicts.iter().flatten());
        let mut done: HashSet<Spot> = parties().map(|party| spot(&party.place)).collect();
        // What a value is only worked out from is not at fault.
        done.extend(draft.places().flat_map(|place| &place.trail).map(|(_, source)| spot(source)));
        let places = draft.places().chain(&draft.unlisted).filter(|place| !done.contains(&spot(place)));
        let at_places = places.flat_map(|place| self.closest(self.by_spot.get(&spot(place)), place));
        parties().flat_map(|party| self.of_party(party)).chain(at_places).collect()
    }

    fn of_party(&self, Party { place, interval }: &Party) -> Vec<usize> {
        self.closest(self.by_value.get(&(spot(place), interval.first, interval.last)), place)
    }

    /// One variable may give several facts their value. Where it is used tells them apart.
    fn closest(&self, candidates: Option<&Vec<usize>>, place: &Place) -> Vec<usize> {
        let Some(candidates) = candidates.filter(|_| !place.object.is_old) else { return Vec::new() };
        let uses = |place: &Place| place.trail.iter().map(|(_, used)| spot(used)).collect::<Vec<_>>();
        let is_same = |&subject: &usize| {
            let written = self.subjects[subject].place;
            written.is_same(place) && uses(written) == uses(place)
        };
        let same: Vec<usize> = candidates.iter().copied().filter(is_same).collect();
        if same.is_empty() { candidates.clone() } else { same }
    }

    fn nodes_in(&self, range: Interval) -> impl Iterator<Item = usize> {
        let first = self.nodes.partition_point(|&(address, _)| address < range.first);
        self.nodes[first..].iter().take_while(move |&&(address, _)| address <= range.last).map(|&(_, subject)| subject)
    }
}
