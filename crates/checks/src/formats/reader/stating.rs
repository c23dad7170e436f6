//! Telling the plan what a document says, and what it leaves to a default.

use super::Validator;
use crate::plan::*;
use netvet_base::finding::Component;
use netvet_base::net::{Cidr, Family, Interval};
use netvet_base::source::{Field, Place, Text, Type, line_at, range_of};
use std::rc::Rc;

/// The facts of one document, as its format states them.
#[derive(Default)]
pub struct Stating {
    pub facts: Vec<Fact>,
}

impl Stating {
    pub fn state(&mut self, fact: Fact) {
        self.facts.push(fact);
    }

    /// Settings of the profile that the field declares.
    pub fn set(&mut self, field: Field<'_>, settings: &[Setting]) {
        self.set_at(&field.place(), Rank::Declared, settings);
    }

    /// Settings that hold unless a document declares otherwise, such as how an installer's stock CNI works.
    pub fn set_default(&mut self, field: Field<'_>, settings: &[Setting]) {
        self.set_at(&field.place(), Rank::Default, settings);
    }

    pub fn set_at(&mut self, place: &Place, rank: Rank, settings: &[Setting]) {
        self.facts.extend(settings.iter().map(|&setting| Fact::Setting(setting, rank, place.clone())));
    }

    pub fn range(&mut self, range: Option<Range>) {
        self.facts.extend(range.map(Fact::Range));
    }

    pub fn ranges(&mut self, ranges: Vec<Range>) {
        self.facts.extend(ranges.into_iter().map(Fact::Range));
    }

    pub fn address(&mut self, role: AddressRole, address: Option<Located>) {
        self.facts.extend(address.map(|at| Fact::Address(Address { role, at })));
    }

    pub fn addresses(&mut self, role: AddressRole, addresses: Vec<Located>) {
        for address in addresses {
            self.address(role, Some(address));
        }
    }

    pub fn amount(&mut self, quantity: Quantity, value: Option<i64>, place: Place) {
        self.facts.extend(value.map(|value| Fact::Amount(Amount { quantity, value, place })));
    }

    /// A limit that holds for any node block.
    pub fn pod_limit(&mut self, value: Option<i64>, place: Place) {
        if value.is_some() {
            self.state(Fact::PodLimit(PodLimit { value, place, block_mask: None, refuser: None }));
        }
    }

    /// `None` for a domain that is templated or faulty.
    pub fn domain(&mut self, name: Option<&str>, rank: Rank, place: Place) {
        let name = name.map(|name| name.trim_end_matches('.').to_ascii_lowercase());
        self.state(Fact::Domain(Domain { name, rank, place }));
    }

    /// A domain as it is written, if it is.
    pub fn written_domain(&mut self, text: Option<Text<'_>>, rank: Rank) {
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            self.domain((!text.is_unknown()).then_some(text.as_str()), rank, text.place());
        }
    }

    /// An installer's setting for the domain, or the usual one if it is left out.
    pub fn domain_or_usual(&mut self, field: Field<'_>) {
        if field.is_left_out() {
            self.domain(Some(USUAL_DOMAIN), Rank::Default, field.place());
        } else {
            self.written_domain(field.text(), Rank::Declared);
        }
    }

    /// A machine, if any of its addresses is known.
    pub fn node(&mut self, name: &str, origin: Origin, addresses: Vec<Located>) {
        if let Some(place) = addresses.first().map(|first| first.place.clone()) {
            self.state(Fact::Node(Node::new(name, origin, place, addresses)));
        }
    }

    /// `None` for a pool that is templated or faulty. `overlaps` says who refuses two that overlap.
    pub fn load_balancer_pool(
        &mut self,
        interval: Option<Interval>,
        place: Place,
        owner: Component,
        overlaps: Validator,
    ) {
        self.state(match interval {
            Some(interval) => Fact::LoadBalancerPool(LoadBalancerPool {
                refuses_overlap: overlaps.refuser.is_some(),
                ..LoadBalancerPool::new(interval, place, owner)
            }),
            None => Fact::Setting(Setting::Unknown(Unknown::LoadBalancerPools), Rank::Declared, place),
        });
    }

    /// The ranges that a program uses when its flag is not given.
    pub fn default_list(&mut self, role: Role, defaults: &[Cidr], owner: Component, place: &Place) {
        let default = Some(Rc::new(Assumed { owner, insertion: None }));
        let ranges =
            defaults.iter().map(|&cidr| Range { default: default.clone(), ..Range::new(role, cidr, place.clone()) });
        self.state(Fact::List(RangeList::of(role, ranges.collect(), place.clone())));
    }

    /// The release that a version, or the tag of an image, names.
    pub fn version(&mut self, version: &str, rank: Rank) {
        let tag = version.split('@').next().and_then(|image| image.rsplit(':').next());
        self.facts.extend(tag.and_then(minor_of).map(|minor| Fact::Version(minor, rank)));
    }

    /// The controller manager's own node masks, /24 and /64.
    pub fn usual_masks(&mut self, place: &Place, rank: Rank) {
        for family in Family::BOTH {
            self.mask(Some(family), Some(family.pick(24, 64)), rank, place.clone());
        }
    }

    pub fn mask(&mut self, family: Option<Family>, prefix: Option<i64>, rank: Rank, place: Place) {
        self.state(Fact::NodeMask(NodeMask { family, prefix, rank, place }));
    }

    /// States the list, or `defaults` if it is left out. A patch that does not mention it states nothing.
    pub fn list_or(&mut self, mut list: RangeList, key: Key<'_>, defaults: &[Cidr]) {
        let field = key.field();
        if list.ranges.is_empty() && list.complete {
            // Writing one range of a pair would drop the other.
            let key = if defaults.len() == 1 { key } else { Key::unwritable(key.owner, field) };
            list.ranges = defaults.iter().map(|&cidr| self.assume(key, list.role, cidr)).collect();
            list.rank = Rank::Default;
        }
        if list.complete || !list.ranges.is_empty() || field.is_templated() || field.is_set() {
            self.state(Fact::List(list));
        }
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
        let first_key = map.first_key().filter(|first| {
            first.takes_quotes() && map.is_as_written() && map.type_of() == Type::Map && !map.get(missing).is_present()
        })?;
        let (place, file_text) = (first_key.place(), first_key.file_text()?);
        let start = place.span.start - usize::from(!first_key.field().is_unquoted());
        let place = place.with_span(start..start, place.editable);
        let line = range_of(file_text, line_at(file_text, start));
        let line_end = if file_text[line.end..].starts_with('\r') { "\r\n" } else { "\n" };
        let indent = " ".repeat(file_text.get(line.start..start)?.len());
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

    pub(super) fn field(self) -> Field<'t> {
        if self.path.is_empty() { self.parent } else { self.parent.get(self.path) }
    }
}
