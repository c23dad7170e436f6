//! `inventory`: every range, network, pool, node and pinned address, with its holder.

use super::analysis::{Analysis, Survey};
use super::options::{Choices, Options};
use super::sources::Sources;
use super::{Engine, Error, decode, take};
use netvet_base::net::{Interval, grammar};
use netvet_base::order::Order;
use netvet_base::source::File;
use netvet_checks::plan::{Basis, Grouping, Registered, Usage};
use netvet_checks::report::{Location, Report, SourceMap};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::HashSet;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(try_from = "Map<String, Value>")]
pub struct InventoryArgs {
    /// An address, a range or `first-last`. Only what meets it is listed.
    find: Option<String>,
    #[cfg_attr(feature = "typescript", ts(flatten))]
    sources: Sources,
}

impl TryFrom<Map<String, Value>> for InventoryArgs {
    type Error = Error;

    fn try_from(mut args: Map<String, Value>) -> Result<InventoryArgs, Error> {
        Ok(InventoryArgs { find: take(&mut args, "find")?, sources: decode(args.into())? })
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct InventoryResult {
    /// By address, and a range before what is in it.
    pub entries: Vec<InventoryEntry>,
    pub report: Report,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct InventoryEntry {
    /// An address, a range, or `first-last`.
    pub value: String,
    pub kind: Usage,
    /// Absent for a reserved network, and for a cloud's network with no cluster in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    /// The name of its node, Service, pool or resource. Empty for a cluster's own.
    pub holder: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Location>,
    #[serde(skip)]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub interval: Interval,
}

pub fn inventory(engine: Engine, InventoryArgs { find, sources }: InventoryArgs) -> Result<InventoryResult, Error> {
    let (files, options) = sources.into_files()?;
    inventory_of(engine, &files, options, find.as_deref())
}

pub fn inventory_of(
    engine: Engine,
    files: &[File],
    options: Options,
    find: Option<&str>,
) -> Result<InventoryResult, Error> {
    let not_addresses = |text| Error::bad_arguments(format!("`{text}` is neither an address nor a range"));
    let wanted = find.map(|text| interval(text).ok_or_else(|| not_addresses(text))).transpose()?;
    let choices = options.check()?;
    let survey = Survey::of(engine, files, &choices)?;
    let (analysis, mut source_map) = (survey.check(&choices, Grouping::Auto)?, SourceMap::new(files));
    let mut all = registered(&analysis, &choices);
    all.retain(|(_, held)| wanted.is_none_or(|wanted| wanted.overlaps(held.interval)));
    let entry = |(cluster, held): (Option<&str>, Registered<'_>)| InventoryEntry {
        value: held.value(),
        kind: held.usage,
        cluster: cluster.map(String::from),
        place: (!held.place.is_nowhere()).then(|| source_map.locate(held.place)),
        holder: held.holder,
        interval: held.interval,
    };
    let entries = all.into_iter().map(entry).collect();
    Ok(InventoryResult { entries, report: analysis.report(&mut source_map) })
}

/// Each once, with the name of its cluster. What is set aside, as a sample is, holds no address.
pub(crate) fn registered<'a>(
    analysis: &'a Analysis<'_>,
    choices: &'a Choices,
) -> Vec<(Option<&'a str>, Registered<'a>)> {
    let mut all = Vec::new();
    for cluster in analysis.in_service() {
        let name = (!cluster.is_mere_network && cluster.group.basis != Basis::Tied).then_some(&*cluster.plan.name);
        all.extend(cluster.plan.register().into_iter().map(|held| (name, held)));
    }
    all.extend(choices.site.iter().map(|range| (None, Registered::of_range(Usage::Reserved, range))));
    let mut seen = HashSet::new();
    all.retain(|(cluster, held)| seen.insert((*cluster, held.usage, held.interval, held.holder.clone())));
    all.order_by_key(|(_, held)| (held.interval.first, std::cmp::Reverse(held.interval.last), held.usage));
    all
}

/// An address, a range, or `first-last`.
pub(crate) fn interval(text: &str) -> Option<Interval> {
    match text.split_once('-') {
        Some((first, last)) => Interval::new(grammar::lenient(first.trim())?, grammar::lenient(last.trim())?),
        None if text.contains('/') => Some(grammar::range(text).ok()?.cidr.interval()),
        None => grammar::lenient(text).map(Interval::single),
    }
}
