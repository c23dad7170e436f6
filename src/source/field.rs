//! A value that a format asks for. It may be absent, and always knows where to point.

use super::tree::{Kind, NONE, Node};
use super::{Place, Text, Tree, line_at, scan};
use crate::compact::CollectVec;

/// The type that Kubernetes' YAML 1.1 reader gives a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Bool,
    Number,
    String,
    List,
    Map,
}

impl Type {
    pub fn name(self) -> &'static str {
        ["null", "a boolean", "a number", "a string", "a list", "a mapping"][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Field<'t> {
    tree: &'t Tree<'t>,
    /// The node, or for an absent field the nearest one above it that is written.
    /// `ABSENT` is one of its bits, which keeps a field small enough to be passed in registers.
    marked_id: u32,
}

const ABSENT: u32 = 1 << 31;

impl<'t> Field<'t> {
    pub(super) fn at(tree: &'t Tree<'t>, id: u32) -> Field<'t> {
        Field { tree, marked_id: id }
    }

    #[inline(always)]
    fn id(self) -> u32 {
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
        let (mut field, mut start) = (self, 0);
        while start <= path.len() && field.is_present() {
            let end = scan::find(path, start, b'.');
            field = field.child(&path.as_bytes()[start..end]);
            start = end + 1;
        }
        field
    }

    /// The value of one key, which may hold dots. The last duplicate counts, and own keys beat merged ones.
    pub fn key(self, key: &str) -> Field<'t> {
        self.child(key.as_bytes())
    }

    fn child(self, key: &[u8]) -> Field<'t> {
        let nodes: &[Node] = &self.tree.nodes;
        let (map, mut found, mut merge) = (&nodes[self.id() as usize], self.marked_id | ABSENT, None);
        let mut id = self.id() + 1;
        while self.is_present() && map.kind == Kind::Map && id < map.after {
            let name = &nodes[id as usize];
            let length = (name.end - name.start) as usize;
            if (length == key.len() || name.decoded != NONE) && scan::same(self.tree.value(id).as_bytes(), key) {
                found = id + 1;
            } else if length == 2 && self.tree.is_merge_key(id) {
                merge = Some(Field::at(self.tree, id + 1));
            }
            id = nodes[id as usize + 1].after;
        }
        let own = Field { marked_id: found, ..self };
        match merge {
            Some(maps) if !own.is_present() => {
                maps.each().into_iter().map(|map| map.child(key)).find(|value| value.is_present()).unwrap_or(own)
            }
            _ => own,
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
            items.extend((!self.tree.node(id).taken).then(|| Field::at(self.tree, id)));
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
                let mut merged: Vec<_> = value.each().into_iter().rev().flat_map(Field::entries).collect_vec();
                merged.append(&mut entries);
                entries = merged;
            } else {
                entries.push((self.tree.value(id), value));
            }
            id = value.node().after;
        }
        entries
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
        self.is_present()
            && !(may_be_null
                && matches!(self.tree.value(self.id()).as_bytes(), b"" | b"~" | b"null" | b"Null" | b"NULL"))
    }

    /// Absent, null or the empty string, which Go programs cannot tell apart.
    pub fn is_blank(self) -> bool {
        !self.is_set() || self.text().is_some_and(|text| text.is_empty())
    }

    /// A template decides this value, or it is left out of a document that shows only part of a configuration.
    pub fn is_unknown(self) -> bool {
        self.is_templated() || (!self.is_set() && self.is_in_partial())
    }

    /// A template decides this value, or the value that it would be a part of.
    pub fn is_templated(self) -> bool {
        !matches!(self.node().kind, Kind::Map | Kind::List)
            && self.tree.is_templated(self.id(), self.tree.value(self.id()))
    }

    pub fn is_in_partial(self) -> bool {
        self.tree.partial.get() || self.tree.host.is_some_and(|host| host.field().is_in_partial())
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
            Kind::Plain if self.str().len() <= 5 && self.bool().is_some() => Type::Bool,
            Kind::Plain if may_be_number(self.str()) && (self.int().is_some() || is_float(self.str())) => Type::Number,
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
        match self.str() {
            _ if !self.is(Kind::Plain) => None,
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => Some(true),
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => Some(false),
            _ => None,
        }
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
        if self.is(Kind::Plain) { integer(self.str()) } else { None }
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
        let Node { start, end, flow, .. } = *self.node();
        let line_end = || start as usize + line_at(&self.tree.text[start as usize..], 0).len();
        match self.key_text() {
            Some(key) if !(flow && self.is_present() && end as usize <= line_end()) => key.place_as(false),
            _ => self.tree.place(
                self.id(),
                start as usize..if flow { line_end().min(end as usize) } else { line_end() },
                false,
            ),
        }
    }

    /// A value in brackets, such as `[fd00::1]`, with the brackets.
    pub fn bracketed_place(self) -> Place {
        self.tree.place(self.id(), self.node().start as usize..self.node().end as usize, true)
    }
}

/// Rules out words, addresses and ranges at a glance.
fn may_be_number(text: &str) -> bool {
    let after_dot = scan::find(text, 0, b'.') + 1;
    matches!(text.as_bytes(), [b'0'..=b'9' | b'-' | b'+' | b'.', ..]) && scan::find(text, after_dot, b'.') >= text.len()
}

fn is_float(text: &str) -> bool {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.strip_prefix(['-', '+']).unwrap_or(exponent);
    let all_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    whole.len() + fraction.len() > 0 && !exponent.is_empty() && [whole, fraction, exponent].into_iter().all(all_digits)
}

/// An integer as Go reads one: `010` is 8. So is `8.0`, once it has been through JSON. Large values saturate.
pub fn integer(text: &str) -> Option<i64> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+') {
        return None;
    }
    let text = text.replace('_', "");
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    let whole = digits.split_once('.').filter(|(_, rest)| rest.bytes().all(|b| b == b'0')).map(|(whole, _)| whole);
    let (digits, radix) = match (whole, digits.as_bytes()) {
        (Some(whole), _) => (whole, 10),
        (_, [b'0', b'x' | b'X', ..]) => (&digits[2..], 16),
        (_, [b'0', b'o' | b'O', ..]) => (&digits[2..], 8),
        (_, [b'0', b'b' | b'B', ..]) => (&digits[2..], 2),
        (_, [b'0', rest @ ..]) if rest.iter().all(|&digit| digit < b'8') => (digits, 8),
        _ => (digits, 10),
    };
    let value = i64::from(crate::net::grammar::digits(digits, radix)?);
    Some(if text.starts_with('-') { -value } else { value })
}
