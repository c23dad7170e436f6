//! A scalar, or part of one, that can be cut further without losing its place.

use super::layout::{Form, Kind, Source};
use super::masked::{quoted, quoted_name};
use super::{Cause, Field, Place, Reference, Text, Tree, Unknown, range_of, template};
use crate::limits;
use std::fmt;
use std::ops::{Deref, Range};
use std::rc::Rc;

impl<'t> Text<'t> {
    pub(super) fn whole(tree: &'t Tree<'t>, id: u32) -> Text<'t> {
        Text { tree, id, form: Form::Value, value: tree.value(id) }
    }

    pub(super) fn key(tree: &'t Tree<'t>, id: u32) -> Text<'t> {
        Text { form: Form::Key, ..Text::whole(tree, id) }
    }

    /// The scalar as it is written, if the reader put a template's default in it.
    pub(super) fn before_defaults(self) -> Option<Text<'t>> {
        let node = self.tree.node(self.id);
        let raw = || Text { form: Form::Raw, value: &self.tree.text[node.start as usize..node.end as usize], ..self };
        self.tree.decoded.get(node.decoded as usize)?.has_defaults.then(raw)
    }

    /// The same text in the tree that was parsed from its file, unless a resolver made it.
    fn written(self) -> Option<Text<'t>> {
        match self.tree.origin(self.id).map(|origin| &origin.source) {
            None => Some(self),
            Some(Source::Written(field)) => Text { tree: field.tree(), id: field.id(), ..self }.written(),
            Some(_) => None,
        }
    }

    /// All of the file that it is written in, which its place's span counts bytes of.
    pub fn file_text(self) -> Option<&'t str> {
        let tree = self.written()?.tree;
        tree.host.map_or(Some(tree.text), Text::file_text)
    }

    pub fn as_str(self) -> &'t str {
        self.value
    }

    /// The scalar that this is a part of.
    pub fn field(self) -> Field<'t> {
        Field::at(self.tree, self.id)
    }

    /// `part` must be a slice of this text.
    pub fn part(self, part: &'t str) -> Text<'t> {
        Text { value: part, ..self }
    }

    pub fn slice(self, range: Range<usize>) -> Text<'t> {
        self.part(self.value.get(range).unwrap_or(self.value))
    }

    pub fn trimmed(self) -> Text<'t> {
        self.part(self.value.trim())
    }

    /// The parts between separators, untrimmed. A template that holds a separator stays in one part.
    pub fn parts(self, separator: u8) -> Vec<Text<'t>> {
        let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
        let mut templates = template::Scanner::new(!self.tree.literal);
        while at < self.value.len() && parts.len() < limits::PARTS {
            if self.value.as_bytes()[at] == separator {
                parts.push(self.slice(start..at));
                start = at + 1;
            }
            at = templates.end(self.value.as_bytes(), at).unwrap_or(at + 1);
        }
        parts.push(self.slice(start..self.value.len()));
        parts
    }

    /// A template decides this text.
    pub fn is_unknown(self) -> bool {
        self.tree.is_templated(self.id, self.value)
    }

    /// Why it is unknown, if it is. Of several reasons, the first.
    pub fn unknown(self) -> Option<Unknown> {
        if !self.is_unknown() {
            return None;
        }
        let written = || template::cause_of(self.tree.value(self.id)).at(self.place());
        Some(self.recorded_unknown().unwrap_or_else(written))
    }

    /// What the text belongs to, if it is a provider's value itself, and not something worked out from one.
    pub fn reference(self) -> Option<Rc<Reference>> {
        let Cause::Provided(reference) = self.recorded_unknown()?.cause else { return None };
        (reference.spelling() == self.value).then_some(reference)
    }

    /// The unknown that a resolver put here, or in the text that this document was read from.
    pub(super) fn recorded_unknown(self) -> Option<Unknown> {
        match self.tree.origin(self.id).map(|origin| &origin.source) {
            _ if self.is_empty() => None,
            Some(Source::Written(field)) => Text { tree: field.tree(), id: field.id(), ..self }.recorded_unknown(),
            Some(Source::Spliced(splice)) => splice.unknown_in(range_of(splice.as_str(), self.value)),
            Some(_) => None,
            None => self.tree.host?.slice(self.span().0).recorded_unknown(),
        }
    }

    pub fn is_literal(self) -> bool {
        self.tree.literal
    }

    /// How many documents this one is inside.
    pub fn embedding(self) -> usize {
        self.tree.host.map_or(0, |host| host.embedding() + 1)
    }

    /// Whether a fix may put double quotes here without having to escape them.
    pub fn takes_quotes(self) -> bool {
        let is_block = |host: Text<'_>| host.tree.node(host.id).kind == Kind::Block && host.takes_quotes();
        self.written().is_some_and(|written| written.tree.host.is_none_or(is_block))
    }

    /// Whether this starts an unquoted scalar, where a bracket would open a list.
    pub fn starts_unquoted(self) -> bool {
        self.field().is_unquoted() && self.value.as_ptr() == self.tree.value(self.id).as_ptr()
    }

    pub fn is_in_quotes(self) -> bool {
        self.written()
            .is_none_or(|Text { tree, id, .. }| tree.text[..tree.node(id).start as usize].ends_with(['"', '\'']))
    }

    pub fn place(self) -> Place {
        self.place_as(true)
    }

    pub(super) fn place_as(self, may_edit: bool) -> Place {
        if let Some(origin) = self.tree.origin(self.id) {
            let place = match &origin.source {
                Source::Written(field) => Text { tree: field.tree(), id: field.id(), ..self }.place(),
                Source::Spliced(splice) => splice.place(range_of(splice.as_str(), self.value)),
                Source::Key(_) => Field::at(self.tree, self.id + 1).place(),
                collection => collection.place(),
            };
            let editable = place.editable && may_edit && !matches!(origin.source, Source::Key(_));
            return self.tree.adopt(place.with_span(place.span.clone(), editable), origin);
        }
        let (span, editable) = self.span();
        self.tree.place(self.id + u32::from(self.form == Form::Key), span, editable && may_edit)
    }

    /// Its bytes in the text of a parsed tree, and whether it stands there letter for letter.
    fn span(self) -> (Range<usize>, bool) {
        let node = self.tree.node(self.id);
        match self.tree.decoded.get(node.decoded as usize) {
            Some(decoded) if self.form != Form::Raw => {
                let whole = node.start as usize..node.end as usize;
                decoded.source_of(range_of(&decoded.value, self.value)).unwrap_or((whole, false))
            }
            _ => (range_of(self.tree.text, self.value), true),
        }
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.value
    }
}

/// How messages quote the user's text. A key is shown whole, and a value is masked.
impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if self.form == Form::Key { quoted_name(self.value) } else { quoted(self.value) })
    }
}
