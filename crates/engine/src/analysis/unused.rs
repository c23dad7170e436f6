//! A fault in test data, vendored code or an archive is a note, unless the user names the file or a live one deploys it.

use netvet_base::finding::{Components, Draft, Severity};
use netvet_base::paths::{Aside, Standing};
use netvet_base::source::Place;
use netvet_checks::plan::Layout;
use netvet_checks::rules::NOTHING_CHECKED;
use std::collections::HashSet;

pub fn excuse(drafts: &mut [Draft], layout: &Layout<'_>) {
    if drafts.iter().all(|draft| draft.severity == Severity::Note) {
        return;
    }
    let live = layout.bundles.iter().filter(|bundle| reason(layout, bundle.file).is_none());
    let statements: HashSet<usize> = live.flat_map(|bundle| &bundle.statements).copied().collect();
    let mut files = HashSet::new();
    for statement in statements.iter().map(|&statement| &layout.statements[statement]) {
        files.extend(statement.layers.iter().map(|&(file, _)| file).chain([statement.file]));
    }
    let excuse_of = |place: &Place| {
        let file = place.object.file;
        let is_deployed = place.object.statement.map_or(files.contains(&file), |at| statements.contains(&at));
        if place.is_nowhere() || is_deployed { None } else { reason(layout, file) }
    };
    for draft in drafts.iter_mut().filter(|draft| draft.severity > Severity::Note) {
        let is_of_run = draft.rule.id == NOTHING_CHECKED.id;
        let Some(aside) = draft.places().find_map(excuse_of).filter(|_| !is_of_run) else { continue };
        let advice = format!("This fails no run, since {aside}. Name the file to have it count.");
        (draft.severity, draft.rejected_by, draft.fix) = (Severity::Note, Components::default(), None);
        draft.moves.clear();
        draft.help = Some(advice);
    }
}

/// Samples and documentation are there to be copied, so their faults count.
fn reason<'s>(layout: &Layout<'s>, file: usize) -> Option<&'s Aside> {
    if layout.files.get(file)?.required || !layout.is_aside(file) {
        return None;
    }
    let aside = layout.paths.classification(file).aside.as_ref()?;
    matches!(aside.standing, Standing::TestData | Standing::Vendored | Standing::Archived).then_some(aside)
}
