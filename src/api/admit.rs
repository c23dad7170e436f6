//! `admit`: an AdmissionRequest in, an AdmissionResponse out. Whatever goes wrong is an error, never "allowed".

use super::Error;
use super::analysis::Survey;
use super::context::{self, ADMITTED};
use super::options::{Choices, Options};
use super::sources::Sources;
use crate::catalogue::NOTHING_CHECKED;
use crate::finding::{Draft, Severity, joined};
use crate::plan::Grouping;
use crate::source::File;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The API server cuts off longer warnings, and drops those past the total.
const WARNING_LENGTH: usize = 256;
const WARNINGS_LENGTH: usize = 4096;
const MOST_REASONS: usize = 10;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct AdmitArgs {
    #[cfg_attr(test, ts(type = "KubernetesObject"))]
    pub request: AdmissionRequest,
    /// The cluster's own configuration.
    pub context: Option<Sources>,
    pub options: Option<Options>,
}

/// The fields that matter here. The API server sends many more, so unknown ones are let through.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AdmissionRequest {
    uid: String,
    operation: Operation,
    object: Option<Box<RawValue>>,
    old_object: Option<Box<RawValue>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Operation {
    Create,
    Update,
    Delete,
    Connect,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct AdmissionResponse {
    pub uid: String,
    pub allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<AdmissionStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AdmissionStatus {
    pub code: i64,
    pub reason: &'static str,
    pub message: String,
}

pub fn admit(AdmitArgs { request, context, options }: AdmitArgs) -> Result<AdmissionResponse, Error> {
    let AdmissionRequest { uid, operation, object, old_object } = request;
    let mut choices = options.unwrap_or_default().check()?;
    // Finding the clusters is what admission does by itself, and more surely than by folders.
    choices.grouping.take_if(|grouping| *grouping == Grouping::Auto);
    let old = match operation {
        Operation::Create => None,
        Operation::Update => Some(
            old_object.and_then(object_text).ok_or_else(|| Error::bad_arguments("the update has no `oldObject`"))?,
        ),
        Operation::Delete | Operation::Connect => return Ok(response(uid, &[])),
    };
    let Some(object) = object.and_then(object_text) else {
        return Err(Error::bad_arguments("the request has no `object`"));
    };
    let mut files = vec![File {
        text: object,
        old,
        parsed: true,
        required: true,
        literal: true,
        is_admitted: true,
        ..File::default()
    }];
    if let Some(context) = context {
        if context.options.is_some() {
            return Err(Error::bad_arguments("`options` go beside `context`, not in it"));
        }
        files.extend(context.into_files()?.0.into_iter().map(|file| File { required: true, ..file }));
    }

    let mut findings = touching_object(&files, &choices)?;
    if findings.iter().any(|finding| finding.severity == Severity::Error)
        && let Some(old) = files[ADMITTED].old.clone()
    {
        // As an update of itself, the old version is judged by the same rules as the new one.
        files[ADMITTED].text = old;
        ratchet(&mut findings, touching_object(&files, &choices)?);
    }
    Ok(response(uid, &findings))
}

/// `None` for any JSON but an object.
fn object_text(json: Box<RawValue>) -> Option<String> {
    json.get().starts_with('{').then(|| Box::<str>::from(json).into())
}

/// An update is not refused for a fault that the object already had.
fn ratchet(findings: &mut [Draft], mut earlier: Vec<Draft>) {
    for finding in findings {
        let same = earlier.iter().position(|was| was.rule.id == finding.rule.id && was.message == finding.message);
        if let Some(same) = same {
            earlier.swap_remove(same);
            finding.severity = finding.severity.min(Severity::Warning);
        }
    }
}

fn response(uid: String, findings: &[Draft]) -> AdmissionResponse {
    let lines = |severity| findings.iter().filter(move |finding| finding.severity == severity).map(line);
    let errors = lines(Severity::Error).count();
    let mut message = joined(lines(Severity::Error).take(MOST_REASONS), "; ");
    if errors > MOST_REASONS {
        message += &format!("; and {} more", errors - MOST_REASONS);
    }
    let warnings = within_total(lines(Severity::Warning).map(shortened).collect());
    AdmissionResponse {
        uid,
        allowed: errors == 0,
        status: (errors > 0).then_some(AdmissionStatus { code: 403, reason: "Forbidden", message }),
        warnings: (!warnings.is_empty()).then_some(warnings),
    }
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

/// The findings that touch the admitted object.
fn touching_object(files: &[File], choices: &Choices) -> Result<Vec<Draft>, Error> {
    let mut survey = Survey::of(files)?;
    context::require_readable(&survey.reading, files)?;
    let grouping = match survey.reading.statements.iter().find(|statement| statement.file == ADMITTED) {
        // A Cluster, and what belongs to one, is not part of the cluster that admits it.
        Some(admitted) if context::is_of_workload(admitted) => Grouping::Auto,
        Some(admitted) if admitted.declares() => survey.one_unless_several(),
        _ => {
            context::keep_own_cluster(&mut survey.reading, files)?;
            Grouping::One
        }
    };
    let touches = |draft: &Draft| {
        draft.rule.id != NOTHING_CHECKED.id && draft.places().any(|place| place.object.file == ADMITTED)
    };
    Ok(survey.check(choices, grouping)?.drafts.into_iter().filter(touches).collect())
}

/// One line, as `kubectl` prints it. A header may hold no control character.
fn line(finding: &Draft) -> String {
    let path = finding.places().find(|place| place.object.file == ADMITTED).map_or(String::new(), |place| place.path());
    format!("{path}{}{} ({})", if path.is_empty() { "" } else { ": " }, finding.message, finding.rule.id)
        .replace(char::is_control, " ")
}

fn shortened(mut warning: String) -> String {
    if warning.len() > WARNING_LENGTH {
        warning.truncate((0..=WARNING_LENGTH - 3).rfind(|&end| warning.is_char_boundary(end)).unwrap_or(0));
        warning += "...";
    }
    warning
}
