//! The last word on each finding: repeats are merged, and the user's own settings apply.

use crate::compact::{self, CollectVec};
use crate::finding::{Draft, Severity};
use crate::json::keywords;
use crate::source::{File, Place, line_at, range_of};

keywords! {
    enum Level {
        Off = "off",
        Note = "note",
        Warning = "warning",
        Error = "error",
    }
}

/// The findings in file and line order, one for each cause.
pub fn merge(drafts: Vec<Draft>) -> Vec<Draft> {
    let key = |index: usize| {
        let Draft { place, rule, message, .. } = &drafts[index];
        (place.object.file, place.span.start, place.span.end, rule.id, message.as_str())
    };
    let order = compact::order(drafts.len(), &|a, b| key(a).cmp(&key(b)));
    let mut unsorted: Vec<Option<Draft>> = drafts.into_iter().map(Some).collect_vec();
    let mut settled: Vec<Draft> = Vec::new();
    for draft in order.into_iter().filter_map(|index| unsorted[index].take()) {
        match settled.last_mut().filter(|last| {
            last.rule.id == draft.rule.id && last.message == draft.message && last.place.is_same(&draft.place)
        }) {
            Some(same) => {
                same.rejected_by.merge(draft.rejected_by);
                same.severity = same.severity.max(draft.severity);
            }
            None => settled.push(draft),
        }
    }
    settled
}

/// The levels of the `rules` option, and comments that silence a rule.
pub fn apply_settings(drafts: &mut Vec<Draft>, files: &[File], levels: &[(&str, Level)]) {
    drafts.retain_mut(|draft| {
        draft.severity = match levels.iter().find(|(id, _)| *id == draft.rule.id).map(|(_, level)| level) {
            None => draft.severity,
            Some(Level::Off) => return false,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
        };
        !draft.places().any(|place| is_ignored(draft.rule.id, place, files))
    });
}

/// Whether `# netvet: ignore RULE` ends the place's line, or stands alone on the line above.
fn is_ignored(rule: &str, place: &Place, files: &[File]) -> bool {
    // In a parsed object, such words are somebody's data.
    let Some(File { text, parsed: false, .. }) = files.get(place.object.file) else { return false };
    let line = line_at(text, place.span.start);
    let before = &text[..range_of(text, line).start];
    let before = before.strip_suffix('\n').unwrap_or(before);
    let above = line_at(text, before.strip_suffix('\r').unwrap_or(before).len()).trim_start_matches([' ', '\u{feff}']);
    let names_rule = |comment: &str| {
        let rules =
            comment.trim_start().strip_prefix("netvet:").and_then(|rest| rest.trim_start().strip_prefix("ignore "));
        rules.is_some_and(|rules| rules.split([' ', ',']).any(|named| named == rule))
    };
    line.split('#').skip(1).chain(above.strip_prefix('#')).any(names_rule)
}
