//! An AdmissionResponse, within the API server's limits.

use netvet_base::finding::{Draft, Severity, joined};
use netvet_base::source::{File, Place, Purpose};
use serde::Serialize;

/// The API server cuts off longer warnings, and drops those past the total.
const WARNING_LENGTH: usize = 256;
const WARNINGS_LENGTH: usize = 4096;
const MOST_REASONS: usize = 10;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct AdmissionResponse {
    pub uid: String,
    pub allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<AdmissionStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct AdmissionStatus {
    pub code: i64,
    pub reason: &'static str,
    pub message: String,
}

/// `caveat` says what the object could not be compared with.
pub fn response(uid: String, findings: &[Draft], caveat: Option<String>, files: &[File]) -> AdmissionResponse {
    let lines = |severity| {
        findings.iter().filter(move |finding| finding.severity == severity).map(|finding| line(finding, files))
    };
    let errors = lines(Severity::Error).count();
    let mut message = joined(lines(Severity::Error).take(MOST_REASONS).map(printable), "; ");
    if errors > MOST_REASONS {
        message += &format!("; and {} more", errors - MOST_REASONS);
    }
    let warnings =
        within_total(caveat.into_iter().chain(lines(Severity::Warning)).map(printable).map(shortened).collect());
    AdmissionResponse {
        uid,
        allowed: errors == 0,
        status: (errors > 0).then_some(AdmissionStatus { code: 403, reason: "Forbidden", message }),
        warnings: (!warnings.is_empty()).then_some(warnings),
    }
}

/// One line, as `kubectl` prints it.
fn line(finding: &Draft, files: &[File]) -> String {
    let place_in = |purpose| {
        finding.places().find(|place| files.get(place.object.file).is_some_and(|file| file.purpose == purpose))
    };
    let path = place_in(Purpose::Admitted).map_or(String::new(), Place::path);
    let other = place_in(Purpose::Live).and_then(|place| place.object.label.as_ref());
    let other = other.map_or(String::new(), |label| format!(", see {label}"));
    format!("{path}{}{}{other} ({})", if path.is_empty() { "" } else { ": " }, finding.message, finding.rule.id)
}

/// A header may hold no control character.
fn printable(line: String) -> String {
    line.replace(char::is_control, " ")
}

fn shortened(mut warning: String) -> String {
    if warning.len() > WARNING_LENGTH {
        warning.truncate((0..=WARNING_LENGTH - 3).rfind(|&end| warning.is_char_boundary(end)).unwrap_or(0));
        warning += "...";
    }
    warning
}

/// As many warnings as the API server passes on. The last counts the rest.
fn within_total(mut warnings: Vec<String>) -> Vec<String> {
    let mut length = 0;
    let is_past_room = |warning: &String| {
        length += warning.len();
        length > WARNINGS_LENGTH - WARNING_LENGTH
    };
    if let Some(kept) = warnings.iter().position(is_past_room).filter(|kept| kept + 1 < warnings.len()) {
        let more = warnings.split_off(kept).len();
        warnings.push(format!("and {more} more warnings"));
    }
    warnings
}
