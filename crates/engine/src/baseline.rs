//! Baselines: findings that a repository already has, so that only new ones fail it.
//! Every later release must keep reading versions 1 and 2.

use super::Error;
use super::root::Root;
use netvet_base::finding::{Draft, Severity};
use netvet_base::net::Interval;
use netvet_base::net::mention::mentions;
use netvet_base::order::{Order, distinct_in_order};
use netvet_base::source::{File, Place, Segment, masked};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

const VERSION: u32 = 2;

#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Baseline {
    pub version: u32,
    pub findings: Vec<KnownFinding>,
}

/// It holds no line, no position in a list and no message, so it outlasts edits elsewhere and later releases.
#[derive(Clone, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct KnownFinding {
    file: String,
    rule: String,
    object: String,
    keys: Vec<String>,
    /// The underlined text, masked as in a message.
    text: String,
    /// All the addresses that it is about. An entry of version 1 has no such list, and covers any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    parties: Option<Vec<KnownParty>>,
}

#[derive(Clone, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(deny_unknown_fields)]
pub struct KnownParty {
    /// Empty for a reserved network.
    file: String,
    addresses: String,
}

impl Baseline {
    pub fn of(drafts: &[Draft], files: &[File], root: &Root) -> Baseline {
        let alarms = drafts.iter().filter(|draft| draft.severity > Severity::Note);
        let mut findings: Vec<KnownFinding> = alarms.map(|draft| known(draft, files, root)).collect();
        findings.order();
        Baseline { version: VERSION, findings }
    }

    pub fn checked(self) -> Result<Baseline, Error> {
        match self.version {
            1..=VERSION => Ok(self),
            other => Err(Error::bad_arguments(format!("version {other} of the baseline needs a newer netvet"))),
        }
    }

    /// Adds the entries of an earlier baseline whose files were not checked this time.
    pub fn keep_from(&mut self, earlier: Baseline, is_elsewhere: impl Fn(&str) -> bool) {
        self.findings.extend(earlier.findings.into_iter().filter(|finding| is_elsewhere(&finding.file)));
        self.findings.order();
    }

    /// Whether the text is a baseline's, whatever its file is called.
    pub fn is_in(text: &str) -> bool {
        const KEYS: [&str; 4] = ["\"findings\"", "\"version\"", "\"rule\"", "\"keys\""];
        text.trim_start().starts_with('{') && KEYS.iter().all(|key| text.contains(key))
    }

    /// Takes out the findings that it covers, one for each entry, and counts them.
    pub fn apply(&self, drafts: &mut Vec<Draft>, files: &[File], root: &Root) -> usize {
        let before = drafts.len();
        let alarms = drafts.iter().map(|draft| (draft.severity > Severity::Note).then(|| known(draft, files, root)));
        let found: Vec<Option<KnownFinding>> = alarms.collect();
        let mut by_place: HashMap<_, Vec<usize>> = HashMap::new();
        let mut by_party: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, entry) in self.findings.iter().enumerate() {
            by_place.entry((&entry.file, &entry.rule, &entry.object)).or_default().push(position);
            for party in entry.parties.iter().flatten() {
                by_party.entry((&party.file, &entry.rule, &party.addresses)).or_default().push(position);
            }
        }
        let (mut is_used, mut is_covered) = (vec![false; self.findings.len()], vec![false; before]);
        let mut take = |entries: Option<&Vec<usize>>, covers: &dyn Fn(&KnownFinding) -> bool| {
            let Some(&entry) =
                entries.into_iter().flatten().find(|&&entry| !is_used[entry] && covers(&self.findings[entry]))
            else {
                return false;
            };
            is_used[entry] = true;
            true
        };
        let alarms = || found.iter().enumerate().filter_map(|(at, found)| Some((at, found.as_ref()?)));
        for (at, found) in alarms() {
            is_covered[at] =
                take(by_place.get(&(&found.file, &found.rule, &found.object)), &|entry| entry.is_at(found));
        }
        // Once the first of several nodes is mended, the finding stands at the next.
        for (at, found) in alarms() {
            let entries = by_party.get(&(&found.file, &found.rule, &found.text));
            is_covered[at] = is_covered[at] || take(entries, &|entry| found.parties_are_among(entry));
        }
        let mut is_covered = is_covered.into_iter();
        drafts.retain(|_| is_covered.next() == Some(false));
        before - drafts.len()
    }
}

impl KnownFinding {
    fn is_at(&self, found: &KnownFinding) -> bool {
        // Version 1 did not mask the text.
        let is_same_text = self.text == found.text || (self.parties.is_none() && masked(&self.text) == found.text);
        self.keys == found.keys && is_same_text && (self.parties.is_none() || found.parties_are_among(self))
    }

    fn parties_are_among(&self, entry: &KnownFinding) -> bool {
        let (Some(found), Some(known)) = (&self.parties, &entry.parties) else { return false };
        let known: HashSet<&KnownParty> = known.iter().collect();
        found.iter().all(|party| known.contains(party))
    }
}

fn known(draft: &Draft, files: &[File], root: &Root) -> KnownFinding {
    let place = &draft.place;
    let key = |segment| if let Segment::Key(key) = segment { Some(key) } else { None };
    KnownFinding {
        file: file_of(place, files, root),
        rule: draft.rule.id.into(),
        object: place.object.label.clone().unwrap_or_default(),
        keys: place.segments().into_iter().filter_map(key).collect(),
        text: masked(&text_at(place, files).split_whitespace().collect::<Vec<_>>().join(" ")),
        parties: Some(parties(draft, files, root)),
    }
}

/// Those that the rule names, or else the addresses that are written at the other places which it points at.
fn parties(draft: &Draft, files: &[File], root: &Root) -> Vec<KnownParty> {
    let party = |place: &Place, interval: Interval| {
        let addresses = if interval.first == interval.last { interval.first.to_string() } else { interval.to_string() };
        KnownParty { file: file_of(place, files, root), addresses }
    };
    let named = draft.parties.iter().chain(draft.conflicts.iter().flatten());
    let mut parties: Vec<KnownParty> = named.map(|named| party(&named.place, named.interval)).collect();
    if draft.conflicts.is_empty() {
        for place in draft.related.iter().map(|(_, place)| place).chain(&draft.unlisted) {
            parties.extend(mentions(text_at(place, files)).map(|mention| party(place, mention.cidr.interval())));
        }
    }
    distinct_in_order(parties)
}

fn file_of(place: &Place, files: &[File], root: &Root) -> String {
    files.get(place.object.file).map_or(String::new(), |file| root.path_to(&file.path()))
}

fn text_at<'f>(place: &Place, files: &'f [File]) -> &'f str {
    files.get(place.object.file).and_then(|file| file.text.get(place.span.clone())).unwrap_or("")
}
