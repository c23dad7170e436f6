//! Telling the plan what a document says, and what it leaves to a default.

use super::Reader;
use crate::compact::CollectVec;
use crate::finding::Component;
use crate::net::{Cidr, Family, Interval};
use crate::plan::*;
use crate::source::{Field, Place, Type, line_at, range_of};
use std::rc::Rc;

impl Reader<'_> {
    pub fn state(&mut self, fact: Fact) {
        self.statement.facts.push(fact);
    }

    /// This document starts a cluster.
    pub fn declare(&mut self, standing: Standing, name: &str) {
        (self.statement.standing, self.statement.name) = (standing, name.into());
    }

    pub fn state_traits(&mut self, field: Field<'_>, traits: &[Trait]) {
        self.state_traits_at(&field.place(), traits);
    }

    pub fn state_traits_at(&mut self, place: &Place, traits: &[Trait]) {
        traits.iter().for_each(|&kind| self.state(Fact::Trait(kind, place.clone())));
    }

    pub fn state_range(&mut self, range: Option<Range>) {
        self.statement.facts.extend(range.map(Fact::Range));
    }

    pub fn state_ranges(&mut self, ranges: Vec<Range>) {
        ranges.into_iter().for_each(|range| self.state(Fact::Range(range)));
    }

    pub fn state_address(&mut self, role: AddressRole, address: Option<Located>) {
        self.statement.facts.extend(address.map(|at| Fact::Address(Address { role, at })));
    }

    pub fn state_addresses(&mut self, role: AddressRole, addresses: Vec<Located>) {
        addresses.into_iter().for_each(|address| self.state_address(role, Some(address)));
    }

    pub fn state_amount(&mut self, quantity: Quantity, value: Option<i64>, place: Place) {
        self.statement.facts.extend(value.map(|value| Fact::Amount(Amount { quantity, value, place })));
    }

    /// A machine, if any of its addresses is known.
    pub fn state_node(&mut self, name: &str, origin: Origin, addresses: Vec<Located>) {
        if let Some(place) = addresses.first().map(|first| first.place.clone()) {
            self.state(Fact::Node(Node::new(name, origin, place, addresses)));
        }
    }

    /// `None` for a pool that is templated or faulty.
    pub fn state_load_balancer_pool(&mut self, interval: Option<Interval>, place: Place, owner: Component) {
        self.state(match interval {
            Some(interval) => Fact::LoadBalancerPool(LoadBalancerPool { interval, place, owner }),
            None => Fact::Trait(Trait::UnknownLoadBalancerPool, place),
        });
    }

    /// The ranges that a program uses when its flag is not given.
    pub fn state_default_list(&mut self, role: Role, defaults: &[Cidr], owner: Component, place: &Place) {
        let default = Some(Rc::new(Assumed { owner, insertion: None }));
        let ranges =
            defaults.iter().map(|&cidr| Range { default: default.clone(), ..Range::new(role, cidr, place.clone()) });
        self.state(Fact::List(RangeList::of(role, ranges.collect_vec(), place.clone())));
    }

    /// The release that a version, or the tag of an image, names.
    pub fn state_version(&mut self, version: &str, rank: Rank) {
        let tag = version.split('@').next().and_then(|image| image.rsplit(':').next());
        self.statement.facts.extend(tag.and_then(minor_of).map(|minor| Fact::Version(minor, rank)));
    }

    /// The controller manager's own node masks, /24 and /64.
    pub fn state_usual_masks(&mut self, place: &Place, rank: Rank) {
        for family in Family::BOTH {
            self.state_mask(Some(family), Some(family.pick(24, 64)), rank, place.clone());
        }
    }

    pub fn state_mask(&mut self, family: Option<Family>, prefix: Option<i64>, rank: Rank, place: Place) {
        self.state(Fact::NodeMask(NodeMask { family, prefix, rank, place }));
    }

    /// States the list, or `defaults` if it is left out. A patch that does not mention it states nothing.
    pub fn state_list_or(&mut self, mut list: RangeList, key: Key<'_>, defaults: &[Cidr]) {
        let field = key.field();
        if list.ranges.is_empty() && list.complete {
            // Writing one range of a pair would drop the other.
            let key = if defaults.len() == 1 { key } else { Key::unwritable(key.owner, field) };
            list.ranges = defaults.iter().map(|&cidr| self.assume(key, list.role, cidr)).collect_vec();
            list.rank = Rank::Default;
        }
        if list.complete || !list.ranges.is_empty() || field.is_templated() || field.is_set() {
            self.state(Fact::List(list));
        }
    }

    /// The range in a field that holds one, or its default.
    pub fn range_or(&mut self, key: Key<'_>, role: Role, default: Cidr, by: super::Judge) -> Option<Range> {
        let field = key.field();
        self.range_in(field, role, by).or_else(|| field.is_left_out().then(|| self.assume(key, role, default)))
    }

    /// A range that is not written.
    pub fn assume(&mut self, key: Key<'_>, role: Role, cidr: Cidr) -> Range {
        let default = Some(Rc::new(Assumed { owner: key.owner, insertion: self.insertion(key) }));
        Range { default, ..Range::new(role, cidr, key.field().place()) }
    }

    /// How to write the key in front of the first entry of the deepest mapping that is there.
    fn insertion(&self, key: Key<'_>) -> Option<Insertion> {
        let (mut map, mut missing) = (key.parent, Some(key.path).filter(|path| !path.is_empty())?);
        while let Some((first, rest)) = missing.split_once('.').filter(|(first, _)| map.key(first).is_present()) {
            (map, missing) = (map.key(first), rest);
        }
        let first_key = map
            .first_key()
            .filter(|first| first.takes_quotes() && map.type_of() == Type::Map && !map.get(missing).is_present())?;
        let place = first_key.place();
        let start = place.span.start - usize::from(!first_key.field().is_unquoted());
        let place = place.with_span(start..start, place.editable);
        let line = range_of(self.file_text, line_at(self.file_text, start));
        let line_end = if self.file_text[line.end..].starts_with('\r') { "\r\n" } else { "\n" };
        let indent = " ".repeat(self.file_text.get(line.start..start)?.trim_start_matches('\u{feff}').len());
        let (open, close) = if key.is_list { ("[\"", "\"]") } else { ("\"", "\"") };
        let (mut before, mut after) = (String::new(), String::from(close));
        for (depth, name) in missing.split('.').enumerate() {
            before += &match (map.is_flow(), depth) {
                (true, 0) => format!("\"{name}\":"),
                (true, _) => format!(" {{\"{name}\":"),
                (false, 0) => format!("{name}:"),
                (false, _) => [line_end, &indent, &"  ".repeat(depth), name, ":"].concat(),
            };
            after += if map.is_flow() && depth > 0 { "}" } else { "" };
        }
        after += &if map.is_flow() { ", ".into() } else { [line_end, &indent].concat() };
        Some(Insertion { place, before: before + " " + open, after })
    }
}

/// A setting that has a default: whose it is, and where it would be written.
#[derive(Clone, Copy)]
pub struct Key<'t> {
    owner: Component,
    parent: Field<'t>,
    path: &'t str,
    is_list: bool,
}

impl<'t> Key<'t> {
    pub fn new(owner: Component, parent: Field<'t>, path: &'t str) -> Key<'t> {
        Key { owner, parent, path, is_list: false }
    }

    pub fn list(owner: Component, parent: Field<'t>, path: &'t str) -> Key<'t> {
        Key { owner, parent, path, is_list: true }
    }

    /// A setting that no fix should try to write. Findings point at `field`.
    pub fn unwritable(owner: Component, field: Field<'t>) -> Key<'t> {
        Key::new(owner, field, "")
    }

    fn field(self) -> Field<'t> {
        if self.path.is_empty() { self.parent } else { self.parent.get(self.path) }
    }
}
