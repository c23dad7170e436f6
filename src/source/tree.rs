//! One document as a flat arena of offsets. Scalars stay raw: Ansible and Kubernetes type the same text differently.

use super::decoded::Decoded;
use super::place::{INDEX, KEY};
use super::{Field, Object, Place, Text, template};
use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Map,
    List,
    /// Unquoted, so its type depends on its text. Empty for a value that was left out.
    Plain,
    /// A string, whatever its text.
    Quoted,
    /// A string in `|` or `>` form.
    Block,
}

pub(super) const NONE: u32 = u32::MAX;

/// Nodes lie in document order: a collection is followed by its children, and a key by its value.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub kind: Kind,
    /// A collection in brackets or braces.
    pub flow: bool,
    /// Its value cannot be known: it stands under a template's condition, or has a tag such as `!vault`.
    pub opaque: bool,
    /// An item that was handed on while it was read, and is kept only for its anchors.
    pub taken: bool,
    pub start: u32,
    pub end: u32,
    pub parent: u32,
    /// The first node that is not part of this one.
    pub after: u32,
    /// Its position, if its parent is a list.
    pub index: u32,
    /// Its entry in `Tree::decoded`, if its value differs from its text.
    pub decoded: u32,
}

pub struct Tree<'t> {
    pub(super) text: &'t str,
    pub(super) nodes: Vec<Node>,
    pub(super) decoded: Vec<Decoded>,
    /// The scalar that this document is written in.
    pub(super) host: Option<Text<'t>>,
    /// Templates are plain text.
    pub(super) literal: bool,
    /// What opens a value that is filled in only after the object is stored, and so is never plain text.
    late_opener: Cell<Option<&'static str>>,
    pub(super) partial: Cell<bool>,
    object: RefCell<Rc<Object>>,
}

impl<'t> Tree<'t> {
    pub(super) fn new(text: &'t str, host: Option<Text<'t>>, literal: bool) -> Tree<'t> {
        let (nodes, decoded) = (Vec::new(), Vec::new());
        Tree {
            text,
            nodes,
            decoded,
            host,
            literal,
            late_opener: Cell::new(None),
            partial: Cell::new(false),
            object: RefCell::default(),
        }
    }

    pub fn root(&self) -> Field<'_> {
        Field::at(self, 0)
    }

    /// Names the object that places made from now on belong to.
    pub fn set_object(&self, object: Rc<Object>) {
        *self.object.borrow_mut() = object;
    }

    /// Says that the document shows only part of a configuration, so what it leaves out is unknown.
    pub fn set_partial(&self, is_partial: bool) {
        self.partial.set(is_partial);
    }

    pub fn set_late_opener(&self, opener: &'static str) {
        self.late_opener.set(Some(opener));
    }

    /// Whether a template decides this text of node `id`.
    pub(super) fn is_templated(&self, id: u32, text: &str) -> bool {
        match self.literal {
            true => self.late_opener.get().is_some_and(|opener| text.contains(opener)),
            // Where a condition can add or drop parts of a value, it decides them all.
            false => {
                self.node(id).opaque
                    || template::is_in(text)
                    || (text.len() < self.value(id).len() && template::has_statement(self.value(id)))
            }
        }
    }

    pub(super) fn node(&self, id: u32) -> &Node {
        let nodes: &[Node] = &self.nodes;
        &nodes[id as usize]
    }

    /// Appends a node with no children yet.
    #[inline]
    pub(super) fn push(&mut self, kind: Kind, span: Range<usize>, parent: u32) -> u32 {
        let id = self.nodes.len() as u32;
        let (start, end) = (span.start as u32, span.end as u32);
        let (flow, opaque, taken) = (false, false, false);
        self.nodes.push(Node { kind, flow, opaque, taken, start, end, parent, after: id + 1, index: 0, decoded: NONE });
        id
    }

    pub(super) fn set_decoded(&mut self, id: u32, decoded: Decoded) {
        self.nodes[id as usize].decoded = self.decoded.len() as u32;
        self.decoded.push(decoded);
    }

    /// Makes every node pushed since `id` a part of it.
    #[inline]
    pub(super) fn close(&mut self, id: u32) {
        self.nodes[id as usize].after = self.nodes.len() as u32;
    }

    #[inline]
    pub(super) fn value(&self, id: u32) -> &str {
        let node = self.node(id);
        match node.decoded {
            NONE => &self.text[node.start as usize..node.end as usize],
            index => &self.decoded[index as usize].value,
        }
    }

    /// The place of bytes of this tree's text, under the path of node `id`.
    pub(super) fn place(&self, id: u32, span: Range<usize>, editable: bool) -> Place {
        let (mut route, object, span, editable) = match self.host {
            Some(host) => {
                let outer = host.slice(span).place();
                (outer.route.clone(), outer.object.clone(), outer.span.clone(), editable && outer.editable)
            }
            None => (String::with_capacity(48), self.object.borrow().clone(), span, editable),
        };
        self.write_route(id, &mut route);
        Place::new(object, span, editable, route)
    }

    fn write_route(&self, id: u32, route: &mut String) {
        let Node { parent, index, .. } = *self.node(id);
        if parent == NONE {
            return;
        }
        self.write_route(parent, route);
        match self.key_of(id) {
            Some(key) if self.is_merge_key(key) => {}
            Some(key) => {
                route.push(KEY);
                route.push_str(self.value(key));
            }
            None if self.key_of(parent).is_some_and(|key| self.is_merge_key(key)) => {}
            None => _ = write!(route, "{INDEX}{index}"),
        }
    }

    /// The key that value `id` stands under. A key is always one node.
    pub(super) fn key_of(&self, id: u32) -> Option<u32> {
        let parent = self.nodes.get(self.node(id).parent as usize)?;
        (parent.kind == Kind::Map).then(|| id - 1)
    }

    pub(super) fn is_merge_key(&self, key: u32) -> bool {
        self.node(key).kind == Kind::Plain && self.value(key) == "<<"
    }
}
