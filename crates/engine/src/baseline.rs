//! Baselines: findings that a repository already has, so that only new ones fail it.
//! Every later release must keep reading version 1.

use super::Error;
use super::root::Root;
use netvet_base::finding::{Draft, Severity};
use netvet_base::order::Order;
use netvet_base::source::{File, Segment};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const VERSION: u32 = 1;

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
    /// The underlined text.
    text: String,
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
            VERSION => Ok(self),
            other => Err(Error::bad_arguments(format!("version {other} of the baseline needs a newer netvet"))),
        }
    }

    /// Adds the entries of an earlier baseline whose files were not checked this time.
    pub fn keep_from(&mut self, earlier: Baseline, is_elsewhere: impl Fn(&str) -> bool) {
        self.findings.extend(earlier.findings.into_iter().filter(|finding| is_elsewhere(&finding.file)));
        self.findings.sort();
    }

    /// Takes out the findings that it lists, each as often as it lists it, and counts them.
    pub fn apply(&self, drafts: &mut Vec<Draft>, files: &[File], root: &Root) -> usize {
        let mut left: BTreeMap<&KnownFinding, usize> = BTreeMap::new();
        for finding in &self.findings {
            *left.entry(finding).or_default() += 1;
        }
        let before = drafts.len();
        drafts.retain(|draft| match left.get_mut(&known(draft, files, root)) {
            Some(count) if *count > 0 && draft.severity > Severity::Note => {
                *count -= 1;
                false
            }
            _ => true,
        });
        before - drafts.len()
    }
}

fn known(Draft { rule, place, .. }: &Draft, files: &[File], root: &Root) -> KnownFinding {
    let file = files.get(place.object.file);
    let key = |segment| if let Segment::Key(key) = segment { Some(key) } else { None };
    let underlined = file.and_then(|file| file.text.get(place.span.clone())).unwrap_or("");
    KnownFinding {
        file: file.map_or(String::new(), |file| root.path_to(&file.path())),
        rule: rule.id.into(),
        object: place.object.label.clone().unwrap_or_default(),
        keys: place.segments().into_iter().filter_map(key).collect(),
        text: underlined.split_whitespace().collect::<Vec<_>>().join(" "),
    }
}
