//! Where a value stands. A place outlives the tree that it came from.

use serde::Serialize;
use std::ops::{Deref, Range};
use std::rc::Rc;

/// A document, or an item of a list.
#[derive(Clone, Debug, Default)]
pub struct Object {
    pub file: usize,
    pub document: usize,
    /// As users know it: `Node/worker-1`.
    pub label: Option<String>,
    /// Kind, namespace and name; empty if it has no name. Two objects with one identity are versions of one thing.
    pub identity: String,
    /// Its position among the statements of the request, if it makes one.
    pub statement: Option<usize>,
    /// It stands in the previous version of its file.
    pub is_old: bool,
}

impl Object {
    /// Its file and document.
    pub fn source(&self) -> (usize, usize) {
        (self.file, self.document)
    }
}

/// Shared, since facts and findings pass it around far more often than they make one.
#[derive(Clone)]
pub struct Place(Rc<Whereabouts>);

#[derive(Clone)]
pub struct Whereabouts {
    pub object: Rc<Object>,
    /// Bytes of the file.
    pub span: Range<usize>,
    /// The span is the value, letter for letter, so a fix may replace it.
    pub editable: bool,
    /// Segments, each led by `KEY` or `INDEX`.
    route: String,
    /// For a value that a resolver brought from here: the other places that it went through.
    pub trail: Vec<(Link, Place)>,
}

/// What another place has to do with a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Uses,
    IsPartOf,
}

impl Deref for Place {
    type Target = Whereabouts;

    fn deref(&self) -> &Whereabouts {
        &self.0
    }
}

pub(super) const KEY: char = '\u{1f}';
pub(super) const INDEX: char = '\u{1e}';

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Segment {
    Key(String),
    Index(usize),
}

impl Place {
    /// A place with no path, for a fault in the text itself.
    pub fn in_text(object: Rc<Object>, span: Range<usize>) -> Place {
        Place::new(object, span, true, String::new())
    }

    pub(super) fn new(object: Rc<Object>, span: Range<usize>, editable: bool, route: String) -> Place {
        Place(Rc::new(Whereabouts { object, span, editable, route, trail: Vec::new() }))
    }

    /// The same path, at other bytes.
    pub fn with_span(&self, span: Range<usize>, editable: bool) -> Place {
        self.clone().changed(|place| (place.span, place.editable) = (span, editable))
    }

    /// The same bytes, with the path of a key that is left out of the mapping here.
    pub fn at_key(self, key: &str) -> Place {
        self.changed(|place| place.route += &format!("{KEY}{key}"))
    }

    fn changed(mut self, change: impl FnOnce(&mut Whereabouts)) -> Place {
        change(Rc::make_mut(&mut self.0));
        self
    }

    /// A place with a path, for a language whose reader makes no tree.
    pub fn under_keys(object: Rc<Object>, span: Range<usize>, keys: &[&str]) -> Place {
        Place::new(object, span, true, keys.iter().map(|key| format!("{KEY}{key}")).collect())
    }

    /// The same bytes, as a value of the document that is written there.
    pub(super) fn within(self, route: &str, editable: bool) -> Place {
        self.changed(|place| {
            // The path of a variable does not go on into the text that it was put in.
            if place.trail.is_empty() {
                place.route += route;
            }
            place.editable &= editable;
        })
    }

    pub fn used_at(self, reference: Option<&Place>) -> Place {
        match reference {
            Some(reference) => self.linked(Link::Uses, reference),
            None => self,
        }
    }

    /// Names a further place that the value is worked out from.
    pub fn depends_on(self, other: &Place) -> Place {
        self.linked(Link::IsPartOf, other)
    }

    fn linked(self, link: Link, other: &Place) -> Place {
        if self.is_same(other) || self.trail.iter().any(|(_, known)| known.is_same(other)) {
            return self;
        }
        self.changed(|place| place.trail.push((link, other.clone())))
    }

    /// The same place, as part of an object that is made of several.
    pub fn part_of(self, whole: &Object) -> Place {
        let is_borrowed = self.trail.iter().any(|(link, _)| *link == Link::Uses);
        let label = if is_borrowed { None } else { whole.label.clone() };
        let (file, document) = if self.is_nowhere() { whole.source() } else { self.object.source() };
        self.changed(|place| place.object = Rc::new(Object { file, document, label, ..whole.clone() }))
    }

    /// The place of what an option gives, which is in no file.
    pub fn nowhere() -> Place {
        Place::in_text(Rc::new(Object { file: usize::MAX, ..Object::default() }), 0..0)
    }

    pub fn is_nowhere(&self) -> bool {
        self.object.file == usize::MAX
    }

    pub fn segments(&self) -> Vec<Segment> {
        let mut segments = Vec::new();
        for (position, step) in self.route.split(KEY).enumerate() {
            let mut parts = step.split(INDEX);
            segments.extend(parts.next().filter(|_| position > 0).map(|key| Segment::Key(key.into())));
            segments.extend(parts.filter_map(|index| index.parse().ok().map(Segment::Index)));
        }
        segments
    }

    /// The path as Kubernetes writes it: `spec.podCIDRs[1]`, `metadata.labels[kubernetes.io/os]`.
    pub fn path(&self) -> String {
        let mut path = String::new();
        for segment in self.segments() {
            path += &match segment {
                Segment::Index(index) => format!("[{index}]"),
                Segment::Key(key) if key.contains(['.', '/', ' ', '[', ':']) => format!("[{key}]"),
                Segment::Key(key) if path.is_empty() => key,
                Segment::Key(key) => format!(".{key}"),
            };
        }
        path
    }

    pub fn is_same(&self, other: &Place) -> bool {
        self.object.file == other.object.file && self.span == other.span && self.route == other.route
    }

    /// Whether the two places lie in two versions of one object, such as a base and its overlay.
    pub fn is_other_version_of(&self, other: &Place) -> bool {
        let (mine, theirs) = (&self.object, &other.object);
        mine.statement != theirs.statement && !mine.identity.is_empty() && mine.identity == theirs.identity
    }
}
