//! The user's last word on a finding: a rule's level, or a comment that silences it.

use netvet_base::finding::{Draft, Severity};
use netvet_base::source::{File, Place, comments_at};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

/// The levels of the `rules` option, and comments that silence a rule.
pub fn apply_settings(drafts: &mut Vec<Draft>, files: &[File], levels: &[(&str, Level)]) {
    drafts.retain_mut(|draft| {
        draft.severity = match levels.iter().find(|(id, _)| *id == draft.rule.id).map(|(_, level)| level) {
            None => draft.severity,
            Some(Level::Off) => return false,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => {
                // The user's word holds at admission too.
                draft.may_be_mended = false;
                Severity::Error
            }
        };
        !draft.places().any(|place| is_ignored(draft.rule.id, place, files))
    });
}

/// Whether `# netvet: ignore RULE` ends the place's line, or stands alone on the line above.
fn is_ignored(rule: &str, place: &Place, files: &[File]) -> bool {
    // In a parsed object, such words are somebody's data.
    let Some(File { text, parsed: false, .. }) = files.get(place.object.file) else { return false };
    if place.object.is_old {
        return false;
    }
    let names_rule = |comment: &str| {
        let rules =
            comment.trim_start().strip_prefix("netvet:").and_then(|rest| rest.trim_start().strip_prefix("ignore "));
        rules.is_some_and(|rules| rules.split([' ', ',']).any(|named| named == rule))
    };
    comments_at(text, place.span.start).flat_map(|comment| comment.split('#')).any(names_rule)
}
