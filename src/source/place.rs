//! Where a value stands. A place outlives the tree that it came from.

use serde::Serialize;
use std::ops::{Deref, Range};
use std::rc::Rc;

/// A document, or an item of a list.
#[derive(Debug, Default)]
pub struct Object {
    pub file: usize,
    pub document: usize,
    /// As users know it: `Node/worker-1`.
    pub label: Option<String>,
    /// Kind, namespace and name; empty if it has no name. Two objects with one identity are versions of one thing.
    pub identity: String,
    /// Its position among the statements of the request, if it makes one.
    pub statement: Option<usize>,
}

/// Shared, since facts and findings pass it around far more often than they make one.
#[derive(Clone)]
pub struct Place(Rc<Whereabouts>);

pub struct Whereabouts {
    pub object: Rc<Object>,
    /// Bytes of the file.
    pub span: Range<usize>,
    /// The span is the value, letter for letter, so a fix may replace it.
    pub editable: bool,
    /// Segments, each led by `KEY` or `INDEX`.
    pub(super) route: String,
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
#[cfg_attr(test, derive(ts_rs::TS))]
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
        Place(Rc::new(Whereabouts { object, span, editable, route }))
    }

    /// The same path, at other bytes.
    pub fn with_span(&self, span: Range<usize>, editable: bool) -> Place {
        Place::new(self.object.clone(), span, editable, self.route.clone())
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
        !Rc::ptr_eq(mine, theirs) && !mine.identity.is_empty() && mine.identity == theirs.identity
    }
}
