//! `fix`: applies findings' fixes until none is left. Only the bytes of their edits change.

use super::analysis::Survey;
use super::options::Options;
use super::sources::Sources;
use super::{Error, decode, take};
use crate::Engine;
use crate::unopened::{self, Search};
use netvet_base::finding::{Draft, Fix};
use netvet_base::limits;
use netvet_base::order::Order;
use netvet_base::source::{File, Place, edited};
use netvet_checks::plan::Grouping;
use netvet_checks::report::{Report, SourceMap};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(try_from = "Map<String, Value>")]
pub struct FixArgs {
    /// Also apply the fixes that change a meaning, such as moving a range.
    #[serde(rename = "unsafe")]
    allows_unsafe: Option<bool>,
    #[cfg_attr(feature = "typescript", ts(flatten))]
    sources: Sources,
}

// With serde's `flatten`, an error would no longer name its key.
impl TryFrom<Map<String, Value>> for FixArgs {
    type Error = Error;

    fn try_from(mut args: Map<String, Value>) -> Result<FixArgs, Error> {
        Ok(FixArgs { allows_unsafe: take(&mut args, "unsafe")?, sources: decode(args.into())? })
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct FixResult {
    /// Every input that is text, changed or not.
    files: Vec<FixedFile>,
    applied: Vec<AppliedFix>,
    /// Why it stopped, if fixes are left that it would otherwise have applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<String>,
    /// For the fixed text.
    report: Report,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct FixedFile {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct AppliedFix {
    pub rule: &'static str,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// What [`in_place`] did.
pub struct Fixed {
    /// The earlier text of each file that changed, by its position.
    pub originals: BTreeMap<usize, String>,
    pub applied: Vec<AppliedFix>,
    pub unfinished: Option<String>,
    pub report: Report,
}

pub fn fix(engine: Engine, args: FixArgs) -> Result<FixResult, Error> {
    let (mut files, options) = args.sources.into_files()?;
    let Fixed { applied, unfinished, report, .. } =
        in_place(engine, &mut files, options, args.allows_unsafe == Some(true), unopened::NOTHING)?;
    let texts = files.into_iter().filter(|file| !file.parsed);
    let files = texts.map(|file| FixedFile { name: file.name, text: file.byte_order_mark + &file.text }).collect();
    Ok(FixResult { files, applied, unfinished, report })
}

pub fn in_place(
    engine: Engine,
    files: &mut [File],
    options: Options,
    allows_unsafe: bool,
    search: Search<'_>,
) -> Result<Fixed, Error> {
    let (choices, mut applied) = (options.check()?, Vec::new());
    let (mut originals, mut seen) = (BTreeMap::new(), HashSet::new());
    let (report, unfinished) = loop {
        let survey = Survey::of(engine, files, &choices)?.beside(search);
        let analysis = survey.check(&choices, Grouping::Auto)?;
        let links: Vec<Vec<usize>> = analysis.clusters.iter().map(|cluster| cluster.linked_to.clone()).collect();
        let is_done = eligible(&analysis.drafts, &links, files, allows_unsafe).is_empty();
        let unfinished = if is_done { None } else { reason_to_stop(files, &mut seen) };
        if is_done || unfinished.is_some() {
            break (analysis.report(&mut SourceMap::new(files)), unfinished);
        }
        let drafts = analysis.drafts;
        let fixes = without_overlaps(eligible(&drafts, &links, files, allows_unsafe));
        apply(&fixes, files, &mut originals);
        applied.extend(fixes.iter().map(|(draft, fix)| AppliedFix {
            rule: draft.rule.id,
            title: fix.title.clone(),
            file: files[fix.edits[0].0.object.file].name.clone(),
        }));
    };
    originals.retain(|&file, text| *text != files[file].text);
    Ok(Fixed { originals, applied, unfinished, report })
}

/// `seen` holds a hash of the text of each earlier round.
fn reason_to_stop(files: &[File], seen: &mut HashSet<u64>) -> Option<String> {
    let mut hasher = DefaultHasher::new();
    for file in files {
        file.text.hash(&mut hasher);
    }
    if !seen.insert(hasher.finish()) {
        return Some("the fixes that are left undo each other".into());
    }
    (seen.len() > limits::FIX_ROUNDS).then(|| format!("one run has {} rounds, so run it again", limits::FIX_ROUNDS))
}

/// A fix, with the finding that offers it.
type Offer<'d> = (&'d Draft, &'d Fix);

/// The fixes for this round: the safe ones while any are left, and only then the others.
/// `links` holds, for each cluster, those that it must reach.
fn eligible<'d>(drafts: &'d [Draft], links: &[Vec<usize>], files: &[File], allows_unsafe: bool) -> Vec<Offer<'d>> {
    let mut fixes: Vec<Offer<'d>> = drafts.iter().filter_map(|draft| Some((draft, draft.fix.as_ref()?))).collect();
    fixes.retain(|(_, fix)| fix.edits.iter().all(|(place, _)| !files[place.object.file].parsed));
    if !allows_unsafe || fixes.iter().any(|(_, fix)| fix.safe) {
        fixes.retain(|(_, fix)| fix.safe);
        return fixes;
    }
    // Two moves in one cluster, or in linked ones, could both take the same free range, so they wait for each other.
    let mut moved: HashSet<usize> = HashSet::new();
    fixes.retain(|(draft, _)| {
        let waits = draft.is_cross_check && draft.clusters.iter().any(|cluster| moved.contains(cluster));
        if draft.is_cross_check && !waits {
            moved.extend(draft.clusters.iter().flat_map(|cluster| links[*cluster].iter().chain([cluster])));
        }
        !waits
    });
    fixes
}

/// A fix that touches an earlier one waits for the next round, whole.
fn without_overlaps(fixes: Vec<Offer<'_>>) -> Vec<Offer<'_>> {
    // The end of each edit, by its file and start. An insertion counts as one byte.
    let mut taken = BTreeMap::new();
    let extent = |(place, _): &(Place, String)| {
        let (file, span) = (place.object.file, &place.span);
        ((file, span.start), (file, span.end.max(span.start + 1)))
    };
    let mut kept = Vec::new();
    for (draft, fix) in fixes {
        let is_free = |(start, end)| taken.range(..end).next_back().is_none_or(|(_, &reach)| reach <= start);
        if fix.edits.iter().map(extent).all(is_free) {
            taken.extend(fix.edits.iter().map(extent));
            kept.push((draft, fix));
        }
    }
    kept
}

fn apply(fixes: &[Offer<'_>], files: &mut [File], originals: &mut BTreeMap<usize, String>) {
    let mut edits: Vec<&(Place, String)> = fixes.iter().flat_map(|(_, fix)| &fix.edits).collect();
    edits.order_by_key(|(place, _)| (place.object.file, place.span.start));
    for of_file in edits.chunk_by(|(a, _), (b, _)| a.object.file == b.object.file) {
        let file = of_file[0].0.object.file;
        let text = edited(&files[file].text, of_file.iter().map(|(place, new)| (place.span.clone(), new.as_str())));
        originals.entry(file).or_insert(std::mem::replace(&mut files[file].text, text));
    }
}
