//! What an owner asks of the fields of one document.

use super::{Reader, Validator};
use crate::plan::{Fact, LanFact, Located, Range, RangeList, Role};
use crate::rules::{
    INEFFECTIVE_SETTING, INVALID_RANGE, INVALID_VALUE, MISSING_FIELD, OFF_NETWORK, RANGE_COUNT, RANGE_OVERLAP,
    WRONG_FAMILY,
};
use netvet_base::finding::{RELATED_PLACES, counted};
use netvet_base::net::{Family, Interval, grammar, overlapping_pairs, space};
use netvet_base::source::{Field, Place, Type};

/// Reports a field that is left out, and says whether it is there or may be.
pub fn field(parent: Field<'_>, path: &str, by: Validator, cx: &mut Reader<'_>) -> bool {
    let field = parent.get(path);
    let is_missing = field.is_left_out()
        && (!field.nearest().is_set() || field.is_present() || field.nearest().type_of() == Type::Map);
    if is_missing {
        cx.refuse(by, &MISSING_FIELD, &field.place(), format!("`{path}` is required here"));
    }
    !is_missing
}

/// Reports a field that is left out although `cause` calls for it. `cause_name` is as in "native routing needs…".
pub fn needed(field: Field<'_>, key: &str, cause: Field<'_>, cause_name: &str, by: Validator, cx: &mut Reader<'_>) {
    if field.is_left_out() {
        let finding = cx.reject(by, &MISSING_FIELD, cause, &format!("{cause_name} needs `{key}`, which is not set"));
        let is_in_nearest = !field.is_present() && !key.contains('.');
        finding.related(&if is_in_nearest { field.place().at_key(key) } else { field.place() }, "it belongs here");
    }
}

/// Reports a block of settings for `provider`, where `choice` names another or is left to another default.
pub fn chosen(block: Field<'_>, provider: &str, choice: Field<'_>, cx: &mut Reader<'_>) {
    if let Some(key) = block.key_text().filter(|_| block.is_set() && !choice.is_unknown()) {
        let message = format!("{key} is ignored, because {provider} is not chosen");
        cx.report(&INEFFECTIVE_SETTING, &key.place(), message).related(&choice.place(), "the choice");
    }
}

/// The range, if it is of the family that its key calls for.
pub fn family(range: Option<Range>, family: Family, by: Validator, cx: &mut Reader<'_>) -> Option<Range> {
    let range = range?;
    if range.family() != family {
        cx.refuse(by, &WRONG_FAMILY, &range.place, format!("{} is not an {family} range", range.cidr));
    }
    (range.family() == family).then_some(range)
}

/// One range, or two of different families. A list that breaks this says nothing more about its cluster.
pub fn one_per_family(list: &mut RangeList, by: Validator, cx: &mut Reader<'_>) {
    let message = match &list.ranges[..] {
        [a, b] if a.family() == b.family() => format!("both ranges are {}", a.family()),
        [_, _, _, ..] => format!("there are {}", counted(&list.ranges.len(), "range")),
        _ => return,
    };
    let finding = cx.refuse(by, &RANGE_COUNT, &list.place, message + ", and at most one of each family is allowed");
    for range in list.ranges.iter().take(RELATED_PLACES) {
        finding.related(&range.place, range.family().name());
    }
    list.complete = false;
}

/// Ranges of one list that may not overlap.
pub fn disjoint(ranges: &[Range], by: Validator, cx: &mut Reader<'_>) {
    for (later, earlier) in overlapping_pairs(ranges.iter().map(|range| range.cidr.interval()).collect()) {
        apart(&ranges[later], &ranges[earlier], by, cx);
    }
}

/// Reports the two if they overlap, and says whether they are apart.
pub fn apart(range: &Range, other: &Range, by: Validator, cx: &mut Reader<'_>) -> bool {
    let overlaps = range.cidr.overlaps(other.cidr);
    if overlaps {
        let (first, second) = if range.default.is_some() { (other, range) } else { (range, other) };
        let finding = cx.refuse(by, &RANGE_OVERLAP, &first.place, format!("{first} overlaps {second}"));
        finding.related(&second.place, second.role.name()).between(first.party(), second.party());
    }
    !overlaps
}

/// The addresses from `first` up to `last`.
pub fn rising(first: &Located, last: &Located, place: &Place, by: Validator, cx: &mut Reader<'_>) -> Option<Interval> {
    let interval = Interval::new(first.value, last.value);
    if interval.is_none() {
        cx.refuse(by, &INVALID_RANGE, place, format!("no addresses run from {} up to {}", first.value, last.value));
    }
    interval
}

/// The number in the field, if it is within the bounds. `noun` is as in "a block size".
pub fn within(
    field: Field<'_>,
    number: Option<i64>,
    (least, most): (i64, i64),
    noun: &str,
    by: Validator,
    cx: &mut Reader<'_>,
) -> Option<i64> {
    if (least..=most).contains(&number?) {
        return number;
    }
    cx.reject(by, &INVALID_VALUE, field, &format!("{noun} is from {least} to {most}"));
    None
}

/// A gateway must be on one of its interface's `networks`, if any is of its family.
pub fn on_link(gateway: Option<Located>, networks: &[Range], cx: &mut Reader<'_>) {
    let Some(Located { value, place }) = gateway.filter(|at| space::unusable_for_node(at.value).is_none()) else {
        return;
    };
    if let Some(network) = networks.iter().find(|network| network.family() == Family::of(value))
        && networks.iter().all(|network| !network.cidr.contains(value))
    {
        let message = format!("gateway {value} is outside {}, the interface's network", network.cidr);
        cx.report(&OFF_NETWORK, &place, message).related(&network.place, "the interface's address");
    }
    cx.plan.state(Fact::Lan(LanFact::Gateway(Located { value, place })));
}

/// The networks of an interface's addresses, if each is written with its mask.
pub fn networks_of(addresses: &[Field<'_>]) -> Vec<Range> {
    let network =
        |address: &Field<'_>| Some(Range::new(Role::Link, grammar::range(address.str()).ok()?.cidr, address.place()));
    // A lone address, as clouds give them, reaches its gateway by a route of its own.
    let networks = addresses.iter().map(|address| network(address).filter(|network| network.cidr.host_bits() > 0));
    networks.collect::<Option<_>>().unwrap_or_default()
}
