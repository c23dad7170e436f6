//! The types that hold one another: a tree's node may come from a field of another tree, or from pieces of its texts.
//! `tree`, `field`, `text` and `value::splice` give them their behaviour.

use super::decoded::Decoded;
use super::place::{Object, Place};
use super::unknown::Unknown;
use std::cell::{Cell, RefCell};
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
/// As `Node::decoded`: the value is that of the node's origin.
pub(super) const LAYERED: u32 = u32::MAX - 1;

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
    /// For a flattened `Value`, where each node came from. Empty for a tree that was parsed.
    pub(super) origins: Vec<Origin<'t>>,
    /// The nodes that have a tag of the user's own, with its name.
    pub(super) tags: std::collections::BTreeMap<u32, &'t str>,
    /// The scalar that this document is written in.
    pub(super) host: Option<Text<'t>>,
    /// Templates are plain text.
    pub(super) literal: bool,
    /// What opens a value that is filled in only after the object is stored, and so is never plain text.
    pub(super) late_opener: Cell<Option<&'static str>>,
    /// Why what the document leaves out is unknown, if it is.
    pub(super) partial: RefCell<Option<Unknown>>,
    pub(super) object: RefCell<Rc<Object>>,
}

#[derive(Clone, Copy)]
pub struct Field<'t> {
    pub(super) tree: &'t Tree<'t>,
    /// The node, or for an absent field the nearest one above it that is written.
    /// `ABSENT` is one of its bits, which keeps a field small enough to be passed in registers.
    pub(super) marked_id: u32,
}

#[derive(Clone, Copy)]
pub struct Text<'t> {
    pub(super) tree: &'t Tree<'t>,
    pub(super) id: u32,
    pub(super) form: Form,
    pub(super) value: &'t str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Value,
    Key,
    /// The scalar's own bytes, with no template's default filled in.
    Raw,
}

pub(super) struct Origin<'t> {
    pub source: Source<'t>,
    pub used_at: Option<Place>,
}

#[derive(Clone)]
pub(super) enum Source<'t> {
    Written(Field<'t>),
    /// A written collection whose parts have changed.
    Changed(Field<'t>),
    Spliced(Rc<Splice<'t>>),
    /// A collection that is written nowhere.
    Placed(Place),
    /// A key that is written nowhere. Its value's place stands for it.
    Key(Rc<str>),
}

#[derive(Clone, Default)]
pub struct Splice<'t> {
    pub(super) text: String,
    pub(super) pieces: Vec<Piece<'t>>,
    /// It is not in quotes, so its type depends on its text.
    pub(super) is_plain: bool,
    /// Why no part of it can be known, whatever its text looks like.
    pub(super) opaque: Option<Unknown>,
}

#[derive(Clone)]
pub(super) struct Piece<'t> {
    pub(super) span: Range<usize>,
    pub(super) source: PieceSource<'t>,
    pub(super) used_at: Option<Place>,
}

#[derive(Clone)]
pub(super) enum PieceSource<'t> {
    Written(Text<'t>),
    /// Text that stands letter for letter at an editable place.
    Verbatim(Place),
    Computed(Place),
    /// Its text is only what messages show. The text around it stays known.
    Unknown(Unknown),
}
