//! The faults that the base has too. A fault is known by its parties, so files may move and values become variables.

use netvet_base::finding::Draft;
use netvet_base::net::Interval;
use netvet_base::source::File;
use netvet_checks::rules::{BREAKING_CHANGE, NOTHING_CHECKED};
use std::collections::{HashMap, HashSet};

struct Fault<'d> {
    draft: &'d Draft,
    file: Option<&'d str>,
    objects: HashSet<&'d str>,
    addresses: HashSet<Interval>,
}

impl<'d> Fault<'d> {
    fn of(draft: &'d Draft, files: &'d [File]) -> Fault<'d> {
        let parties = draft.parties.iter().chain(draft.conflicts.iter().flatten());
        let places = draft.places().chain(&draft.unlisted).filter(|place| place.object.statement.is_some());
        Fault {
            draft,
            file: files.get(draft.place.object.file).and_then(|file| file.name.as_deref()),
            objects: places.map(|place| place.object.identity.as_str()).collect(),
            addresses: parties.map(|party| party.interval).collect(),
        }
    }

    /// With a party fewer it is still the old fault, and with one more it is new.
    fn covers(&self, later: &Fault<'_>) -> bool {
        let has_fewer_parties = !later.addresses.is_empty()
            && later.addresses.is_subset(&self.addresses)
            && (later.addresses.len() < self.addresses.len() || later.objects.len() < self.objects.len());
        self.draft.severity >= later.draft.severity
            && later.objects.is_subset(&self.objects)
            && later.draft.unlisted.len() <= self.draft.unlisted.len()
            && (self.draft.message == later.draft.message || has_fewer_parties)
    }
}

/// Each of the base's findings takes out one. Returns how many went.
pub fn remove_known(drafts: &mut Vec<Draft>, files: &[File], of_base: &[Draft], base_files: &[File]) -> usize {
    let mut known: HashMap<&str, Vec<Fault<'_>>> = HashMap::new();
    for draft in of_base.iter().filter(|draft| ![NOTHING_CHECKED.id, BREAKING_CHANGE.id].contains(&draft.rule.id)) {
        known.entry(draft.rule.id).or_default().push(Fault::of(draft, base_files));
    }
    let mut is_new = vec![true; drafts.len()];
    // Of a fault and a fresh copy of it in another file, the copy is the new one.
    for must_stay_in_file in [true, false] {
        for (draft, is_new) in drafts.iter().zip(&mut is_new).filter(|(_, is_new)| **is_new) {
            let (fault, Some(candidates)) = (Fault::of(draft, files), known.get_mut(draft.rule.id)) else { continue };
            let fits = |old: &Fault<'_>| (!must_stay_in_file || old.file == fault.file) && old.covers(&fault);
            if let Some(position) = candidates.iter().position(fits) {
                candidates.remove(position);
                *is_new = false;
            }
        }
    }
    let (before, mut is_new) = (drafts.len(), is_new.into_iter());
    drafts.retain(|_| is_new.next() == Some(true));
    before - drafts.len()
}
