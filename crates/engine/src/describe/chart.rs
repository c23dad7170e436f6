//! A cluster's ranges and addresses as a map would draw them, with the faults marked.

use super::marks::{Fault, Mark, marks};
use super::subjects::{Kind, RangeRole, Subject, subjects};
use netvet_base::finding::Draft;
use netvet_base::net::Family;
use netvet_checks::plan::Plan;
use netvet_checks::report::{Location, SourceMap};
use serde::Serialize;

/// Counts can pass 2^53, so they are decimal strings.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct DescribedRange {
    pub role: RangeRole,
    pub label: String,
    /// A prefix, or `first-last` for a pool that is none.
    pub cidr: String,
    pub family: Family,
    pub first: String,
    pub last: String,
    pub addresses: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_prefix: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node_blocks: Option<String>,
    /// It is not written: its installer assumes it.
    pub default: bool,
    /// Positions in `ranges` of those that it overlaps or fails to fit.
    pub conflicts: Vec<usize>,
    /// The errors and warnings that are about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub faults: Option<Vec<Fault>>,
    /// Absent for the `reserved` option.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct DescribedAddress {
    #[cfg_attr(feature = "typescript", ts(type = r#""node" | "endpoint" | "dns""#))]
    role: &'static str,
    address: String,
    family: Family,
    #[serde(skip_serializing_if = "Option::is_none")]
    node: Option<String>,
    /// Positions in `ranges` of those that wrongly hold it.
    conflicts: Vec<usize>,
    /// The errors and warnings that are about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    faults: Option<Vec<Fault>>,
    place: Location,
}

#[derive(Default)]
pub struct Chart {
    pub ranges: Vec<DescribedRange>,
    pub addresses: Vec<DescribedAddress>,
    pub networks: Vec<DescribedRange>,
    pub implicated: Vec<DescribedRange>,
}

impl Chart {
    pub fn of(plan: &Plan<'_>, drafts: &[&Draft], source_map: &mut SourceMap<'_>) -> Chart {
        let subjects = subjects(plan, drafts);
        let mut chart = Chart::default();
        for (subject, mut mark) in subjects.iter().zip(marks(&subjects, drafts)) {
            // The ranges come first, so a position among the subjects is one in `ranges`.
            mark.against.retain(|&other| subjects[other].kind == Kind::Range);
            match subject.kind {
                Kind::Range => chart.ranges.push(range(subject, mark, source_map)),
                Kind::Address(role) => chart.addresses.push(address(role, subject, mark, source_map)),
                Kind::Network => chart.networks.push(range(subject, mark, source_map)),
                Kind::Detail if mark.faults.is_empty() => {}
                Kind::Detail => chart.implicated.push(range(subject, mark, source_map)),
            }
        }
        chart
    }
}

fn range(subject: &Subject<'_>, Mark { faults, against }: Mark, source_map: &mut SourceMap<'_>) -> DescribedRange {
    let Subject { role, interval, place, .. } = *subject;
    let cut = subject.range.and_then(|range| Some((range.cidr, range.block.as_ref()?.prefix)));
    DescribedRange {
        role,
        label: subject.label.to_string(),
        cidr: interval.to_string(),
        family: Family::of(interval.first),
        first: interval.first.to_string(),
        last: interval.last.to_string(),
        addresses: interval.size().to_string(),
        node_prefix: cut.map(|(_, prefix)| prefix),
        node_blocks: cut.map(|(cidr, prefix)| cidr.blocks(prefix).to_string()),
        default: subject.is_default(),
        conflicts: against.into_iter().collect(),
        faults: (!faults.is_empty()).then_some(faults),
        place: (!place.is_nowhere()).then(|| source_map.locate(place)),
    }
}

fn address(
    role: &'static str,
    subject: &Subject<'_>,
    Mark { faults, against }: Mark,
    source_map: &mut SourceMap<'_>,
) -> DescribedAddress {
    DescribedAddress {
        role,
        address: subject.interval.first.to_string(),
        family: Family::of(subject.interval.first),
        node: (!subject.label.is_empty()).then(|| subject.label.to_string()),
        conflicts: against.into_iter().collect(),
        faults: (!faults.is_empty()).then_some(faults),
        place: source_map.locate(subject.place),
    }
}
