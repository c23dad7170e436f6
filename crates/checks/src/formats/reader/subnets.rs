//! A cloud network's blocks and subnets, each held against what its cloud allows.

use super::{Reader, Validator};
use crate::plan::cloud::{Cloud, CloudFact};
use crate::plan::{Assumed, Fact, Range, Role, prefix_fault, private_fault};
use crate::rules::*;
use netvet_base::finding::{Component, Draft, joined};
use netvet_base::net::grammar::Quirk;
use netvet_base::net::{Cidr, Family};
use netvet_base::source::{Place, Text};
use std::ops::RangeInclusive;
use std::rc::Rc;

/// Reads the ranges of one resource.
#[derive(Clone, Copy)]
pub struct CloudRanges<'a> {
    pub cloud: &'static Cloud,
    /// Who parses the text.
    pub by: Validator,
    /// What messages call the resource. It may be empty.
    pub label: &'a str,
}

impl<'a> CloudRanges<'a> {
    pub fn new(cloud: &'static Cloud, label: &'a str) -> CloudRanges<'a> {
        let by = cloud.refuser.map_or(Validator::UNCHECKED, Validator::go);
        CloudRanges { cloud, by: if cloud.refuses_host_bits { by.refusing(Quirk::HostBits) } else { by }, label }
    }

    pub fn block(self, text: Option<Text<'_>>, cx: &mut Reader<'_>) -> Option<Range> {
        self.allowed(self.parse(text?, self.cloud.network, cx)?, self.cloud.block_sizes.as_ref()?, cx)
    }

    pub fn subnet(self, text: Option<Text<'_>>, cx: &mut Reader<'_>) -> Option<Range> {
        self.allocation(text, "subnet", cx)
    }

    /// Anything that takes addresses out of a network as a subnet does.
    pub fn allocation(self, text: Option<Text<'_>>, noun: &'static str, cx: &mut Reader<'_>) -> Option<Range> {
        let range = self.parse(text?, noun, cx)?;
        let sizes = self.cloud.ipv6_subnet_sizes;
        if range.family() == Family::V6 && !sizes.is_empty() && !sizes.contains(&range.cidr.prefix()) {
            let message = format!("{range} is not a /{}", joined(sizes, " or /"));
            cx.report(&RANGE_SIZE, &range.place, message).rejected_by(self.cloud.refuser);
            return None;
        }
        self.allowed(range, &self.cloud.subnet_sizes, cx)
    }

    /// A range that `owner` supplies, where the one at `place` is left out.
    pub fn assumed(self, cidr: Cidr, noun: &'static str, owner: Component, place: Place) -> Range {
        Range { default: Some(Rc::new(Assumed { owner, insertion: None })), ..self.derived(cidr, noun, place) }
    }

    /// A range that follows from the value at `place`.
    pub fn derived(self, cidr: Cidr, noun: &'static str, place: Place) -> Range {
        let label = (!self.label.is_empty()).then(|| self.label.into());
        Range { noun: Some(noun), label, ..Range::new(Role::Nodes, cidr, place) }
    }

    fn parse(self, text: Text<'_>, noun: &'static str, cx: &mut Reader<'_>) -> Option<Range> {
        cx.range(text, Role::Nodes, self.by).map(|range| self.derived(range.cidr, noun, range.place))
    }

    /// A range that is refused says nothing more about its network.
    fn allowed(self, range: Range, sizes: &RangeInclusive<u8>, cx: &mut Reader<'_>) -> Option<Range> {
        let (rule, message) =
            if let Some(message) = prefix_fault(&range, sizes).filter(|_| range.family() == Family::V4) {
                (&RANGE_SIZE, message)
            } else if let Some(space) = self.cloud.forbidden.iter().find(|space| space.overlaps(range.cidr)) {
                (&SPECIAL_RANGE, format!("{range} overlaps {space}, which no {} may use", self.cloud.network))
            } else if let Some(message) = private_fault(&range).filter(|_| self.cloud.is_private_only) {
                (&NOT_CONTAINED, message)
            } else {
                return Some(range);
            };
        // The subnets that are cut from one value have one cause.
        let has_same_cause =
            |last: &Draft| last.rule.id == rule.id && last.place.is_same(&range.place) && last.message != message;
        if !cx.findings.drafts.last().is_some_and(has_same_cause) {
            cx.report(rule, &range.place, message).rejected_by(self.cloud.refuser);
        }
        None
    }
}

impl Reader<'_> {
    pub fn cloud(&mut self, fact: CloudFact) {
        self.plan.state(Fact::Cloud(Box::new(fact)));
    }
}
