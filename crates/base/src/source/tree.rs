//! One document as a flat arena of offsets. Scalars stay raw: Ansible and Kubernetes type the same text differently.

use super::decoded::Decoded;
use super::layout::{Kind, LAYERED, NONE, Node, Origin, Source};
use super::place::{INDEX, KEY};
use super::{Cause, Field, Object, Place, Text, Tree, Unknown, range_of, template};
use crate::order::Order;
use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

impl<'t> Tree<'t> {
    pub(super) fn new(text: &'t str, host: Option<Text<'t>>, literal: bool) -> Tree<'t> {
        let (nodes, decoded) = (Vec::new(), Vec::new());
        Tree {
            text,
            nodes,
            decoded,
            origins: Vec::new(),
            tags: Default::default(),
            host,
            literal,
            late_opener: Cell::new(None),
            partial: RefCell::default(),
            object: RefCell::default(),
        }
    }

    /// All of a file as one string, for a tool that takes a file's content as a value.
    pub fn of_text(text: &'t str) -> Tree<'t> {
        let mut tree = Tree::new(text, None, false);
        tree.push(Kind::Block, 0..text.len(), NONE);
        tree
    }

    pub fn root(&self) -> Field<'_> {
        Field::at(self, 0)
    }

    /// Names the object that places made from now on belong to, and returns the one before.
    pub fn set_object(&self, object: Rc<Object>) -> Rc<Object> {
        self.object.replace(object)
    }

    /// The file and document of everything that this tree is made of, each once.
    pub fn sources(&self) -> Vec<(usize, usize)> {
        let mut sources = Vec::new();
        let mut last: Option<&Tree<'_>> = None;
        for origin in &self.origins {
            match &origin.source {
                Source::Written(field) | Source::Changed(field) => {
                    if last.replace(field.tree()).is_none_or(|last| !std::ptr::eq(last, field.tree())) {
                        sources.extend(field.tree().sources());
                    }
                }
                Source::Spliced(splice) => sources.extend(splice.sources()),
                Source::Placed(_) | Source::Key(_) => {}
            }
        }
        match self.host {
            Some(host) => sources.extend(host.field().tree().sources()),
            None if self.origins.is_empty() => sources.push(self.object.borrow().source()),
            None => {}
        }
        sources.order();
        sources.dedup();
        sources
    }

    pub(super) fn origin(&self, id: u32) -> Option<&Origin<'t>> {
        self.origins.get(id as usize)
    }

    /// A place in another tree, as part of this one's object.
    pub(super) fn adopt(&self, place: Place, origin: &Origin<'_>) -> Place {
        place.used_at(origin.used_at.as_ref()).part_of(&self.object.borrow())
    }

    /// Says why the document shows only part of a configuration, so that what it leaves out is unknown. Returns the
    /// reason before.
    pub fn replace_partial(&self, why: Option<Unknown>) -> Option<Unknown> {
        self.partial.replace(why)
    }

    /// A template's own lines may add to the document. It has no places yet, so each field stands for them.
    pub(super) fn set_templated(&self) {
        self.partial.borrow_mut().get_or_insert_with(|| Cause::Template.at(Place::nowhere()));
    }

    pub(super) fn is_partial(&self) -> bool {
        self.partial.borrow().is_some()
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
                    || self.has_unknown_piece(id, text)
                    || template::is_in(text)
                    || (text.len() < self.value(id).len() && template::has_statement(self.value(id)))
            }
        }
    }

    fn has_unknown_piece(&self, id: u32, text: &str) -> bool {
        match self.origin(id).map(|origin| &origin.source) {
            Some(Source::Spliced(splice)) if !text.is_empty() => {
                splice.has_unknown_piece(range_of(splice.as_str(), text))
            }
            Some(Source::Written(field)) => field.tree().has_unknown_piece(field.id(), text),
            _ => false,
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
            LAYERED => self.origins[id as usize].source.text(),
            index => &self.decoded[index as usize].value,
        }
    }

    /// The place of bytes of this tree's text, under the path of node `id`.
    pub(super) fn place(&self, id: u32, span: Range<usize>, editable: bool) -> Place {
        let mut route = String::with_capacity(48);
        self.write_route(id, &mut route);
        match self.host {
            Some(host) => host.slice(span).place().within(&route, editable),
            None => Place::new(self.object.borrow().clone(), span, editable, route),
        }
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
            None => write!(route, "{INDEX}{index}").expect("a String takes any text"),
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
