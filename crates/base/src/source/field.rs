//! A value that a format asks for. It may be absent, and always knows where to point.

use super::layout::{Kind, NONE, Node, Source};
use super::scalar::{self, Type};
use super::{Field, Place, Text, Tree, Unknown, line_at};
use std::cell::LazyCell;
use std::collections::HashSet;

const ABSENT: u32 = 1 << 31;

impl<'t> Field<'t> {
    pub(super) fn at(tree: &'t Tree<'t>, id: u32) -> Field<'t> {
        Field { tree, marked_id: id }
    }

    #[inline(always)]
    pub(super) fn id(self) -> u32 {
        self.marked_id & !ABSENT
    }

    fn node(self) -> &'t Node {
        self.tree.node(self.id())
    }

    fn is(self, kind: Kind) -> bool {
        self.is_present() && self.node().kind == kind
    }

    pub fn tree(self) -> &'t Tree<'t> {
        self.tree
    }

    /// Follows dot-separated keys.
    pub fn get(self, path: &str) -> Field<'t> {
        let mut field = self;
        for key in path.as_bytes().split(|&byte| byte == b'.') {
            field = field.child(key);
            if !field.is_present() {
                break;
            }
        }
        field
    }

    /// The value of one key, which may hold dots. The last duplicate counts, and the mapping's keys beat merged ones.
    pub fn key(self, key: &str) -> Field<'t> {
        self.child(key.as_bytes())
    }

    fn child(self, key: &[u8]) -> Field<'t> {
        let nodes: &[Node] = &self.tree.nodes;
        let (map, mut found, mut merge) = (&nodes[self.id() as usize], self.marked_id | ABSENT, None);
        let mut id = self.id() + 1;
        let after = if self.is_present() && map.kind == Kind::Map { map.after } else { id };
        while id < after {
            let name = &nodes[id as usize];
            let length = (name.end - name.start) as usize;
            let may_be_it = length == key.len() && self.tree.text.as_bytes().get(name.start as usize) == key.first();
            if (may_be_it || name.decoded != NONE || key.is_empty()) && self.tree.value(id).as_bytes() == key {
                found = id + 1;
            } else if length == 2 && self.tree.is_merge_key(id) {
                merge = Some(Field::at(self.tree, id + 1));
            }
            id = nodes[id as usize + 1].after;
        }
        let direct = Field { marked_id: found, ..self };
        match merge {
            Some(maps) if !direct.is_present() => {
                maps.each().into_iter().map(|map| map.child(key)).find(|value| value.is_present()).unwrap_or(direct)
            }
            _ => direct,
        }
    }

    /// The value of a key, as Go's JSON decoder finds it.
    pub fn key_in_any_case(self, key: &str) -> Field<'t> {
        let found = self.entries().into_iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map_or_else(|| self.key(key), |(_, value)| value)
    }

    /// This field if it is set, otherwise `other`.
    pub fn or(self, other: Field<'t>) -> Field<'t> {
        if self.is_set() || !other.is_set() { self } else { other }
    }

    /// The items of a list; nothing for any other value.
    pub fn items(self) -> Vec<Field<'t>> {
        let mut items = Vec::new();
        let mut id = self.id() + 1;
        while self.is(Kind::List) && id < self.node().after {
            if !self.tree.node(id).taken {
                items.push(Field::at(self.tree, id));
            }
            id = self.tree.node(id).after;
        }
        items
    }

    /// The items of a list, or any other value that is set as a list of one.
    pub fn each(self) -> Vec<Field<'t>> {
        if self.is(Kind::List) || !self.is_set() { self.items() } else { vec![self] }
    }

    /// The keys and values of a mapping, duplicates included. Merged ones come first, so the last always counts.
    pub fn entries(self) -> Vec<(&'t str, Field<'t>)> {
        let mut entries = Vec::new();
        let mut id = self.id() + 1;
        while self.is(Kind::Map) && id < self.node().after {
            let value = Field::at(self.tree, id + 1);
            if self.tree.is_merge_key(id) {
                let mut merged: Vec<_> = value.each().into_iter().rev().flat_map(Field::entries).collect();
                merged.append(&mut entries);
                entries = merged;
            } else {
                entries.push((self.tree.value(id), value));
            }
            id = value.node().after;
        }
        entries
    }

    /// The values of a mapping that count: of two under one key, the last.
    pub(super) fn distinct_values(self) -> Vec<Field<'t>> {
        let mut seen = HashSet::new();
        let last = self.entries().into_iter().rev().filter(|&(key, _)| seen.insert(key));
        let mut values: Vec<_> = last.map(|(_, value)| value).collect();
        values.reverse();
        values
    }

    /// Whether the two are different values of the very same mapping, not merged in from another.
    pub fn is_sibling_of(self, other: Field<'_>) -> bool {
        self.node().parent == other.node().parent && self.id() != other.id()
    }

    /// Written, even if as null.
    pub fn is_present(self) -> bool {
        self.marked_id & ABSENT == 0
    }

    /// Written, and not null.
    pub fn is_set(self) -> bool {
        let node = self.node();
        let may_be_null = node.kind == Kind::Plain && (node.end - node.start <= 4 || node.decoded != NONE);
        self.is_present() && !(may_be_null && scalar::is_null(self.tree.value(self.id())))
    }

    /// Absent, null or the empty string, which Go programs cannot tell apart.
    pub fn is_blank(self) -> bool {
        !self.is_set() || self.text().is_some_and(|text| text.is_empty())
    }

    /// A template decides this value, or it is left out of a document that shows only part of a configuration.
    pub fn is_unknown(self) -> bool {
        self.is_templated() || (!self.is_set() && self.is_in_partial())
    }

    /// Why it is unknown, if it is.
    pub fn unknown(self) -> Option<Unknown> {
        if self.is_templated() {
            Text::whole(self.tree, self.id()).unknown()
        } else if self.is_set() {
            None
        } else {
            self.partial()
        }
    }

    /// Why its document shows only part of a configuration, if it does.
    pub fn partial(self) -> Option<Unknown> {
        match self.tree.partial.borrow().clone() {
            Some(why) if why.place.is_nowhere() => Some(why.cause.at(self.place())),
            Some(why) => Some(why),
            None => self.tree.host?.field().partial(),
        }
    }

    /// A template decides this value, or the value that it would be a part of.
    pub fn is_templated(self) -> bool {
        !matches!(self.node().kind, Kind::Map | Kind::List)
            && self.tree.is_templated(self.id(), self.tree.value(self.id()))
    }

    /// It stands under a template's condition, or has a tag such as `!vault`.
    pub fn is_opaque(self) -> bool {
        self.node().opaque
    }

    /// The tag that is written before it, such as `Ref` for `!Ref`. An alias does not carry it over.
    pub fn tag(self) -> Option<&'t str> {
        self.tree.tags.get(&self.id()).copied().filter(|_| self.is_present() && self.is_opaque())
    }

    /// It stands in a file just so: no resolver has made it, or changed anything in it.
    pub fn is_as_written(self) -> bool {
        self.tree.origin(self.id()).is_none_or(|origin| matches!(origin.source, Source::Written(_)))
    }

    pub fn is_in_partial(self) -> bool {
        self.tree.is_partial() || self.tree.host.is_some_and(|host| host.field().is_in_partial())
    }

    /// Certainly blank, so a default applies.
    pub fn is_left_out(self) -> bool {
        self.is_blank() && !self.is_unknown()
    }

    /// The field itself if it is written, otherwise the nearest one above it that is.
    pub fn nearest(self) -> Field<'t> {
        Field::at(self.tree, self.id())
    }

    pub fn type_of(self) -> Type {
        match self.node().kind {
            _ if !self.is_set() => Type::Null,
            Kind::Map => Type::Map,
            Kind::List => Type::List,
            Kind::Plain => scalar::type_of_plain(self.str()),
            _ => Type::String,
        }
    }

    pub fn is_unquoted(self) -> bool {
        self.is(Kind::Plain)
    }

    /// A collection in brackets or braces.
    pub fn is_flow(self) -> bool {
        self.node().flow
    }

    pub fn is_in_flow(self) -> bool {
        self.tree.nodes.get(self.node().parent as usize).is_some_and(|parent| parent.flow)
    }

    /// A scalar of any type that is set.
    pub fn text(self) -> Option<Text<'t>> {
        let is_scalar = self.is_set() && !matches!(self.node().kind, Kind::Map | Kind::List);
        is_scalar.then(|| Text::whole(self.tree, self.id()))
    }

    /// A scalar's text, or the empty string.
    pub fn str(self) -> &'t str {
        self.text().map_or("", Text::as_str)
    }

    pub fn bool(self) -> Option<bool> {
        if self.is(Kind::Plain) { scalar::boolean(self.str()) } else { None }
    }

    /// True, as a boolean or as the text that a ConfigMap or a flag would hold.
    pub fn is_on(self) -> bool {
        self.bool().unwrap_or_else(|| self.str().eq_ignore_ascii_case("true"))
    }

    pub fn is_off(self) -> bool {
        self.bool().map_or_else(|| self.str().eq_ignore_ascii_case("false"), |value| !value)
    }

    /// An unquoted integer.
    pub fn int(self) -> Option<i64> {
        if self.is(Kind::Plain) { scalar::integer(self.str()) } else { None }
    }

    /// Whether an update certainly changes the value.
    pub fn differs_from(self, old: Field<'_>) -> bool {
        let has_template = |field: Field<'_>| {
            field.is_present() && (field.id()..field.node().after).any(|id| Field::at(field.tree, id).is_templated())
        };
        !self.equals(old) && !self.is_unknown() && !old.is_unknown() && !has_template(self) && !has_template(old)
    }

    /// Whether both hold the same data, text for text and in order. Null and empty count as absent.
    pub fn equals(self, other: Field<'_>) -> bool {
        let (items, other_items) = (self.items(), other.items());
        let within = |a: Field<'_>, b: Field<'_>| a.entries().iter().all(|&(key, _)| a.key(key).equals(b.key(key)));
        self.int().zip(other.int()).map_or(self.str() == other.str(), |(a, b)| a == b)
            && items.len() == other_items.len()
            && items.iter().zip(other_items).all(|(item, other)| item.equals(other))
            && within(self, other)
            && other.entries().iter().all(|&(key, value)| self.key(key).is_present() || value.equals(self.key(key)))
    }

    /// Whether this text is a value or key somewhere in the field.
    pub fn holds(self, text: &str) -> bool {
        (self.id()..self.node().after).any(|id| self.tree.value(id) == text)
    }

    pub fn first_key(self) -> Option<Text<'t>> {
        (self.is(Kind::Map) && self.node().after > self.id() + 1).then(|| Text::key(self.tree, self.id() + 1))
    }

    /// The key that this value stands under.
    pub fn key_text(self) -> Option<Text<'t>> {
        self.tree.key_of(self.id()).map(|key| Text::key(self.tree, key))
    }

    /// A scalar, a collection on one line, or else the key above it.
    pub fn place(self) -> Place {
        if let Some(text) = self.text() {
            return text.place();
        }
        if let Some(origin) = self.tree.origin(self.id()) {
            let place = match origin.source {
                Source::Written(field) | Source::Changed(field) => {
                    Field { marked_id: field.id() | (self.marked_id & ABSENT), ..field }.place()
                }
                _ => origin.source.place(),
            };
            return self.tree.adopt(place, origin);
        }
        let Node { start, end, flow, .. } = *self.node();
        // JSON is often one long line, which need not be searched past the value's end.
        let reach = if flow { end as usize } else { self.tree.text.len() };
        let line_end = LazyCell::new(|| start as usize + line_at(&self.tree.text[start as usize..reach], 0).len());
        match self.key_text() {
            Some(key) if !(flow && self.is_present() && end as usize <= *line_end) => key.place_as(false),
            _ => self.tree.place(self.id(), start as usize..*line_end, false),
        }
    }

    /// A value in brackets, such as `[fd00::1]`, with the brackets.
    pub fn bracketed_place(self) -> Place {
        match self.tree.origin(self.id()).map(|origin| (origin, &origin.source)) {
            None => self.tree.place(self.id(), self.node().start as usize..self.node().end as usize, true),
            Some((origin, Source::Written(field))) => self.tree.adopt(field.bracketed_place(), origin),
            Some(_) => self.place(),
        }
    }
}
