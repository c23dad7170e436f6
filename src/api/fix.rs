//! `fix`: applies findings' fixes until none is left. Only the bytes of their edits change.

use super::analysis::Survey;
use super::sources::Sources;
use super::{Error, decode, take};
use crate::finding::{Draft, Fix};
use crate::plan::Grouping;
use crate::report::{Report, SourceMap};
use crate::source::{File, Place};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::HashSet;

/// One fix can uncover the next, as when a document first parses. Real input needs two or three rounds.
const MOST_ROUNDS: usize = 24;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(try_from = "Map<String, Value>")]
pub struct FixArgs {
    /// Also apply the fixes that change a meaning, such as moving a range.
    #[serde(rename = "unsafe")]
    allows_unsafe: Option<bool>,
    #[cfg_attr(test, ts(flatten))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FixResult {
    /// Every input that is text, changed or not.
    files: Vec<FixedFile>,
    applied: Vec<AppliedFix>,
    /// For the fixed text.
    report: Report,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct FixedFile {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct AppliedFix {
    rule: &'static str,
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
}

pub fn fix(args: FixArgs) -> Result<FixResult, Error> {
    let (mut files, options) = args.sources.into_files()?;
    let (choices, mut applied) = (options.check()?, Vec::new());
    let (allows_unsafe, mut rounds) = (args.allows_unsafe == Some(true), 0);
    let report = loop {
        let survey = Survey::of(&files)?;
        let analysis = survey.check(&choices, Grouping::Auto)?;
        if rounds == MOST_ROUNDS || eligible(&analysis.drafts, &files, allows_unsafe).is_empty() {
            break analysis.report(&mut SourceMap::new(&files));
        }
        let drafts = analysis.drafts;
        let fixes = without_overlaps(eligible(&drafts, &files, allows_unsafe));
        apply(&fixes, &mut files);
        applied.extend(fixes.iter().map(|(draft, fix)| AppliedFix {
            rule: draft.rule.id,
            title: fix.title.clone(),
            file: files[fix.edits[0].0.object.file].name.clone(),
        }));
        rounds += 1;
    };
    let files = files
        .into_iter()
        .filter(|file| !file.parsed)
        .map(|file| FixedFile { name: file.name, text: file.text })
        .collect();
    Ok(FixResult { files, applied, report })
}

/// A fix, with the finding that offers it.
type Offer<'d> = (&'d Draft, &'d Fix);

/// The fixes for this round: the safe ones while any are left, and only then the others.
fn eligible<'d>(drafts: &'d [Draft], files: &[File], allows_unsafe: bool) -> Vec<Offer<'d>> {
    let mut fixes: Vec<Offer<'d>> = drafts.iter().filter_map(|draft| Some((draft, draft.fix.as_ref()?))).collect();
    fixes.retain(|(_, fix)| fix.edits.iter().all(|(place, _)| !files[place.object.file].parsed));
    if !allows_unsafe || fixes.iter().any(|(_, fix)| fix.safe) {
        fixes.retain(|(_, fix)| fix.safe);
        return fixes;
    }
    // Two moves in one cluster could both take the same free range, so they wait for each other.
    let mut moved = HashSet::new();
    fixes.retain(|(draft, _)| {
        let waits = draft.is_cross_check && draft.clusters.iter().any(|cluster| moved.contains(cluster));
        if draft.is_cross_check && !waits {
            moved.extend(draft.clusters.iter().copied());
        }
        !waits
    });
    fixes
}

/// A fix that touches an earlier one waits for the next round, whole.
fn without_overlaps(fixes: Vec<Offer<'_>>) -> Vec<Offer<'_>> {
    let (mut waits, mut reach) = (vec![false; fixes.len()], None);
    for Edit { fix, place, .. } in edits_in_order(&fixes) {
        let file = place.object.file;
        waits[fix] |= Some((file, place.span.start)) < reach;
        reach = reach.max(Some((file, place.span.end.max(place.span.start + 1))));
    }
    fixes.into_iter().zip(waits).filter(|(_, waits)| !waits).map(|(fix, _)| fix).collect()
}

fn apply(fixes: &[Offer<'_>], files: &mut [File]) {
    for edits in edits_in_order(fixes).chunk_by(|a, b| a.place.object.file == b.place.object.file) {
        let text = &mut files[edits[0].place.object.file].text;
        let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
        let (mut fixed, mut copied) = (String::with_capacity(text.len() + added), 0);
        for edit in edits {
            fixed += &text[copied..edit.place.span.start];
            fixed += edit.text;
            copied = edit.place.span.end;
        }
        *text = fixed + &text[copied..];
    }
}

struct Edit<'d> {
    /// The position of its fix in the list.
    fix: usize,
    place: &'d Place,
    text: &'d str,
}

fn edits_in_order<'d>(fixes: &[Offer<'d>]) -> Vec<Edit<'d>> {
    let mut edits = Vec::new();
    for (index, (_, fix)) in fixes.iter().enumerate() {
        edits.extend(fix.edits.iter().map(|(place, text)| Edit { fix: index, place, text }));
    }
    edits.sort_by_key(|edit| (edit.place.object.file, edit.place.span.start));
    edits
}
