//! A fault in test data, vendored code or an archive fails no run, unless the user names the file or a live one deploys it.

use netvet_base::finding::{Components, Draft, Severity};
use netvet_base::paths::{self, Aside, Standing};
use netvet_base::source::Place;
use netvet_checks::plan::{Bundle, Layout};
use netvet_checks::rules::NOTHING_CHECKED;
use std::collections::HashSet;

pub fn excuse(drafts: &mut [Draft], layout: &Layout<'_>) {
    if drafts.iter().all(|draft| draft.severity == Severity::Note) {
        return;
    }
    let live = Contents::of(layout, |bundle| reason(layout, bundle.file).is_none());
    let of_test_stage = Contents::of(layout, |bundle| may_be_a_stage(layout, bundle));
    let excuse_of = |place: &Place| {
        if place.is_nowhere() || live.hold(place) { None } else { reason(layout, place.object.file) }
    };
    for draft in drafts.iter_mut().filter(|draft| draft.severity > Severity::Note) {
        let Some(aside) = draft.places().find_map(excuse_of) else { continue };
        if draft.rule.id == NOTHING_CHECKED.id {
            continue;
        }
        draft.severity = if of_test_stage.hold(&draft.place) { Severity::Warning } else { Severity::Note };
        draft.help = Some(format!("This fails no run, since {aside}. Name the file to have it count."));
        (draft.rejected_by, draft.fix) = (Components::default(), None);
        draft.moves.clear();
    }
}

/// All that some bundles are made of.
struct Contents {
    statements: HashSet<usize>,
    files: HashSet<usize>,
}

impl Contents {
    fn of(layout: &Layout<'_>, counts: impl Fn(&Bundle) -> bool) -> Contents {
        let bundles = layout.bundles.iter().filter(|bundle| counts(bundle));
        let statements: HashSet<usize> = bundles.flat_map(|bundle| &bundle.statements).copied().collect();
        let mut files = HashSet::new();
        for statement in statements.iter().map(|&statement| &layout.statements[statement]) {
            files.extend(statement.layers.iter().map(|&(file, _)| file).chain([statement.file]));
        }
        Contents { statements, files }
    }

    fn hold(&self, place: &Place) -> bool {
        match place.object.statement {
            Some(statement) => self.statements.contains(&statement),
            None => self.files.contains(&place.object.file),
        }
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

/// What a tool applies from a folder called `test` may well be a real environment.
fn may_be_a_stage(layout: &Layout<'_>, bundle: &Bundle) -> bool {
    let folder = reason(layout, bundle.file).and_then(|aside| aside.folder.as_deref());
    bundle.is_applied() && folder.is_some_and(paths::is_called_test)
}
