//! Findings while they are being made: formats and rules add them, and `report` gives them their final form.

mod component;
mod rule;

pub use component::{Component, Components};
pub use rule::{Example, Rule, Severity};

use crate::limits;
use crate::net::{Cidr, Interval};
use crate::source::{Link, Place, masked};
use std::ops::Range;

/// How many places with one cause a finding points at. These stand for the rest.
pub const RELATED_PLACES: usize = 8;

/// A Kubernetes release, by its minor number.
pub type Minor = u8;

#[derive(Clone)]
pub struct Fix {
    pub title: String,
    /// It changes no value, key or nesting but the one at fault, and what that one means is not in doubt.
    pub safe: bool,
    pub edits: Vec<(Place, String)>,
}

/// A rule's wish to have a range elsewhere. It becomes a fix only if all that must follow the range can.
#[derive(Clone)]
pub struct Move {
    /// What a message calls the range.
    pub noun: &'static str,
    /// Otherwise it is a range of pods.
    pub is_of_services: bool,
    pub place: Place,
    pub from: Cidr,
    pub to: Cidr,
}

impl Move {
    pub fn advice(&self) -> String {
        format!("Move the {}. {} is free.", self.noun, self.to)
    }
}

/// A range or an address that a finding is about. A place alone may not tell which: several ranges can be cut from one
/// value, defaults share the place where they could be written, and an option has none.
#[derive(Clone)]
pub struct Party {
    pub place: Place,
    pub interval: Interval,
}

#[derive(Clone)]
pub struct Draft {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    pub help: Option<String>,
    pub rejected_by: Components,
    pub place: Place,
    pub related: Vec<(String, Place)>,
    pub fix: Option<Fix>,
    /// Moves of which any one would remove it, the best first.
    pub moves: Vec<Move>,
    /// The releases that it holds for. A document is read before its cluster's version is known.
    pub versions: Range<Minor>,
    /// The clusters that have it, in order. Several share the faults of a document that they share.
    pub clusters: Vec<usize>,
    pub is_cross_check: bool,
    /// An object that is applied later could mend it, so admission only warns.
    pub may_be_mended: bool,
    /// For `describe` to mark: what it is about, the pairs that it sets against each other, and the places with the
    /// same cause that it does not list.
    pub parties: Vec<Party>,
    pub conflicts: Vec<[Party; 2]>,
    pub unlisted: Vec<Place>,
    /// For a change: the entry of the `accept` option that takes this finding out.
    pub acceptance: Option<String>,
}

impl Draft {
    pub fn severity(&mut self, severity: Severity) -> &mut Draft {
        self.severity = severity;
        self
    }

    /// An error once all is applied, though a cluster may pass through it on the way.
    pub fn fails_as_written(&mut self) -> &mut Draft {
        self.may_be_mended = true;
        self.severity(Severity::Error)
    }

    /// What a component refuses is always an error.
    pub fn rejected_by(&mut self, component: Option<Component>) -> &mut Draft {
        if let Some(component) = component {
            self.rejected_by.insert(component);
            self.severity = Severity::Error;
        }
        self
    }

    pub fn help(&mut self, help: &str) -> &mut Draft {
        self.help = Some(help.into());
        self
    }

    pub fn related(&mut self, place: &Place, message: &str) -> &mut Draft {
        if !place.is_same(&self.place) {
            self.related.push((message.into(), place.clone()));
        }
        self
    }

    pub fn about(&mut self, party: Party) -> &mut Draft {
        self.parties.push(party);
        self
    }

    pub fn between(&mut self, a: Party, b: Party) -> &mut Draft {
        self.conflicts.push([a, b]);
        self
    }

    pub fn versions(&mut self, versions: Range<Minor>) -> &mut Draft {
        self.versions = versions;
        self
    }

    /// Offers to write `text` in place of the faulty value.
    pub fn replace(&mut self, text: &str, safe: bool) -> &mut Draft {
        let title = if masked(text) == text { format!("Write {text}") } else { "Rewrite the value".into() };
        self.edit(title, self.place.clone(), text.into(), safe)
    }

    /// The same for a key, a keyword or a name, which may be shown. What was meant is in doubt.
    pub fn replace_with_name(&mut self, name: &str) -> &mut Draft {
        self.edit(format!("Write {name}"), self.place.clone(), name.into(), false)
    }

    /// Adds a sentence to its help.
    pub fn explain(&mut self, sentence: &str) {
        self.help = Some(self.help.take().map_or_else(|| sentence.into(), |help| format!("{help} {sentence}")));
    }

    pub fn edit(&mut self, title: String, place: Place, text: String, safe: bool) -> &mut Draft {
        if place.editable {
            self.fix = Some(Fix { title, safe, edits: vec![(place, text)] });
        }
        self
    }

    /// Has the fix write the same at a twin of its place. Through an alias, the two are one.
    pub fn repeat_fix_at(&mut self, twin: Place) {
        self.fix.take_if(|_| !twin.editable);
        let is_twin = |place: &Place| place.object.file == twin.object.file && place.span == twin.span;
        if let Some(fix) = self.fix.as_mut().filter(|fix| !fix.edits.iter().any(|(place, _)| is_twin(place))) {
            fix.edits.push((twin, fix.edits[0].1.clone()));
        }
    }

    /// Adds where its values are used, and what else they are worked out from, as related places.
    pub fn follow_trails(&mut self) {
        let of_related =
            self.related.iter().flat_map(|(_, place)| &place.trail).filter(|(link, _)| *link == Link::IsPartOf);
        for (link, place) in self.place.trail.iter().chain(of_related).cloned().collect::<Vec<_>>() {
            if self.places().all(|known| !known.is_same(&place)) {
                self.related(&place, if link == Link::Uses { "used here" } else { "part of the value" });
            }
        }
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        std::iter::once(&self.place).chain(self.related.iter().map(|(_, place)| place))
    }
}

#[derive(Default)]
pub struct Findings {
    pub drafts: Vec<Draft>,
    pub overflowed: bool,
}

impl Findings {
    pub fn add(&mut self, rule: &'static Rule, place: &Place, message: String) -> &mut Draft {
        if self.drafts.len() >= limits::FINDINGS {
            self.overflowed = true;
            self.drafts.pop();
        }
        let index = self.drafts.len();
        self.drafts.push(Draft {
            rule,
            severity: rule.severity,
            message,
            help: None,
            rejected_by: Components::default(),
            place: place.clone(),
            related: Vec::new(),
            fix: None,
            moves: Vec::new(),
            versions: 0..Minor::MAX,
            clusters: Vec::new(),
            is_cross_check: false,
            may_be_mended: false,
            parties: Vec::new(),
            conflicts: Vec::new(),
            unlisted: Vec::new(),
            acceptance: None,
        });
        &mut self.drafts[index]
    }
}

/// A count with its noun: `1 node`, `2 nodes`.
pub fn counted(count: &dyn std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" {
        ""
    } else if noun.ends_with('s') {
        "es"
    } else {
        "s"
    };
    format!("{count} {noun}{ending}")
}

pub fn joined<T: std::fmt::Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let mut text = String::new();
    for item in items {
        text += if text.is_empty() { "" } else { separator };
        text += &item.to_string();
    }
    text
}
