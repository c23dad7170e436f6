//! `fix`: applies findings' fixes until none is left. Only the bytes of their edits change.

use super::Error;
use super::analysis::{AUTO, analyse};
use super::sources::Sources;
use crate::compact::{self, CollectVec};
use crate::finding::Draft;
use crate::json::record;
use crate::report::{Atlas, Report};
use crate::source::{File, Place};

/// One fix can uncover the next, as when a document first parses. Real input settles in two or three rounds.
const MOST_ROUNDS: usize = 24;

record! {
    impl Decode for struct FixArgs {
        /// Also apply the fixes that change a meaning, such as moving a range.
        allows_unsafe as "unsafe": Option<bool>,
        sources as "": Sources,
    }
}

record! {
    impl Encode for struct FixResult {
        /// Every input that is text, changed or not.
        files: Vec<FixedFile>,
        applied: Vec<AppliedFix>,
        /// For the fixed text.
        report: Report,
    }
}

record! {
    impl Encode for struct FixedFile {
        name: Option<String>,
        text: String,
    }
}

record! {
    impl Encode for struct AppliedFix {
        rule: &'static str,
        title: String,
        file: Option<String>,
    }
}

pub fn fix(args: FixArgs) -> Result<FixResult, Error> {
    let (mut files, options) = args.sources.into_files()?;
    let (choices, mut applied) = (options.check()?, Vec::new());
    let mut analysis = analyse(&files, &choices, AUTO, &mut |_, _| {})?;
    for _ in 0..MOST_ROUNDS {
        let before = applied.len();
        apply_round(&analysis.drafts, &mut files, args.allows_unsafe == Some(true), &mut applied);
        if applied.len() == before {
            break;
        }
        analysis = analyse(&files, &choices, AUTO, &mut |_, _| {})?;
    }
    let report = analysis.report(&mut Atlas::new(&files));
    let files = files
        .into_iter()
        .filter(|file| !file.parsed)
        .map(|file| FixedFile { name: file.name, text: file.text })
        .collect_vec();
    Ok(FixResult { files, applied, report })
}

fn apply_round(drafts: &[Draft], files: &mut [File], allows_unsafe: bool, applied: &mut Vec<AppliedFix>) {
    let mut fixes: Vec<_> = drafts.iter().filter_map(|draft| Some((draft, draft.fix.as_ref()?))).collect_vec();
    fixes.retain(|(_, fix)| fix.edits.iter().all(|(place, _)| !files[place.object.file].parsed));
    if fixes.iter().any(|(_, fix)| fix.safe) || !allows_unsafe {
        fixes.retain(|(_, fix)| fix.safe);
    } else {
        // Two moves in one cluster could both take the same free range, so they wait for each other.
        let mut has_moved =
            vec![false; drafts.iter().filter_map(|draft| draft.cluster).max().map_or(0, |last| last + 1)];
        fixes.retain(|(draft, _)| {
            draft
                .cluster
                .filter(|_| draft.is_cross_check)
                .is_none_or(|cluster| !std::mem::replace(&mut has_moved[cluster], true))
        });
    }

    let start = |place: &Place| (place.object.file, place.span.start);
    let edits: Vec<(usize, &(Place, String))> = fixes
        .iter()
        .enumerate()
        .flat_map(|(index, (_, fix))| fix.edits.iter().map(move |edit| (index, edit)))
        .collect_vec();
    let edits = compact::sorted(&edits, |a, b| start(&a.1.0).cmp(&start(&b.1.0)));
    // A fix that touches an earlier one waits for the next round, whole.
    let (mut waits, mut reach) = (vec![false; fixes.len()], None);
    for &&(index, (place, _)) in &edits {
        waits[index] |= reach.is_some_and(|reach| start(place) < reach);
        reach = reach.max(Some((place.object.file, place.span.end.max(place.span.start + 1))));
    }
    for of_file in edits.chunk_by(|a, b| a.1.0.object.file == b.1.0.object.file) {
        let text = &mut files[of_file[0].1.0.object.file].text;
        let (mut fixed, mut copied) = (String::with_capacity(text.len() + 64), 0);
        for (_, (place, replacement)) in of_file.iter().filter(|(index, _)| !waits[*index]) {
            fixed += &text[copied..place.span.start];
            fixed += replacement;
            copied = place.span.end;
        }
        *text = fixed + &text[copied..];
    }
    for ((draft, fix), _) in fixes.iter().zip(waits).filter(|(_, waits)| !waits) {
        applied.push(AppliedFix {
            rule: draft.rule.id,
            title: fix.title.clone(),
            file: files[fix.edits[0].0.object.file].name.clone(),
        });
    }
}
