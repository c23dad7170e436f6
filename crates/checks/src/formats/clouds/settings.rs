//! Settings as texts, whether a field or a flag holds them. `None` is left out, and an unknown one is still a text.

use crate::formats::prelude::*;
use crate::formats::reader::CloudRanges;
use crate::plan::cloud::{CloudFact, Name, NodeCount, Own, Vpc};

/// A scalar, or the unknown value that would hold it.
pub fn given(field: Field<'_>) -> Option<Text<'_>> {
    let field = if field.is_templated() { field.nearest() } else { field };
    field.text().filter(|text| !text.is_empty())
}

/// The scalars of a list, or the unknown value that stands for it.
pub fn all_given(field: Field<'_>) -> Vec<Text<'_>> {
    if field.type_of() == Type::List {
        field.items().into_iter().filter_map(given).collect()
    } else {
        given(field).into_iter().collect()
    }
}

pub fn known(text: Option<Text<'_>>) -> Option<&str> {
    text.filter(|text| !text.is_unknown()).map(Text::as_str)
}

/// How many there are, if all are known and there are any.
pub fn count_of(texts: &[Text<'_>]) -> Option<i64> {
    (!texts.is_empty() && texts.iter().all(|text| !text.is_unknown())).then_some(texts.len() as i64)
}

pub fn number(text: Option<Text<'_>>) -> Option<i64> {
    known(text)?.parse::<u32>().ok().map(i64::from)
}

pub fn number_or(text: Option<Text<'_>>, default: i64) -> Option<i64> {
    if text.is_some() { number(text) } else { Some(default) }
}

pub fn number_override(text: Option<Text<'_>>) -> Own<i64> {
    if text.is_some() { number(text).map_or(Own::Unknown, Own::Known) } else { Own::Inherited }
}

pub fn nodes(text: Option<Text<'_>>) -> Option<NodeCount> {
    Some(NodeCount { nodes: number(text)?, is_per_zone: false, is_default: false, place: text?.place() })
}

pub fn nodes_or(text: Option<Text<'_>>, default: i64, place: Place) -> Option<NodeCount> {
    if text.is_some() {
        nodes(text)
    } else {
        Some(NodeCount { nodes: default, is_per_zone: false, is_default: true, place })
    }
}

pub fn per_zone(count: Option<NodeCount>) -> Option<NodeCount> {
    count.map(|count| NodeCount { is_per_zone: true, ..count })
}

/// The last part of a link such as `projects/p/global/networks/shop`, or a plain name.
pub fn last_part(link: &str) -> &str {
    link.rsplit('/').next().unwrap_or(link)
}

/// States a network. Each block is `None` if it is unknown or faulty.
pub fn state_vpc(ranges: CloudRanges<'_>, names: Vec<Name>, blocks: Vec<Option<Range>>, cx: &mut Reader<'_>) {
    let complete = !blocks.is_empty() && blocks.iter().all(Option::is_some);
    let blocks = blocks.into_iter().flatten().collect();
    cx.cloud(CloudFact::Vpc(Vpc { cloud: ranges.cloud, names, blocks, complete }));
}

/// States a cluster's pod or service ranges, unless they are left out.
pub fn state_list(texts: &[Text<'_>], role: Role, by: Validator, cx: &mut Reader<'_>) {
    if let Some(first) = texts.first() {
        let mut list = cx.ranges(texts, first.place(), role, by);
        require::one_per_family(&mut list, by, cx);
        cx.plan.state(Fact::List(list));
    }
}
