//! `admit`: an AdmissionRequest in, an AdmissionResponse out. Whatever goes wrong is an error, never "allowed".

use super::Error;
use super::analysis::Survey;
use super::options::{Choices, Options};
use super::sources::Sources;
use crate::catalogue::{NOTHING_CHECKED, STRAY_CHARACTER, SYNTAX_ERROR, UNQUOTED_IPV6};
use crate::finding::{Draft, Severity, joined};
use crate::formats::Reading;
use crate::plan::{Grouping, Part, Statement};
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
    let choices = options.unwrap_or_default().check()?;
    let old = match operation {
        Operation::Create => None,
        Operation::Update => old_object.and_then(object_text),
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
        && let Some(old) = files[0].old.clone()
    {
        // As an update of itself, the old version is judged by the same rules as the new one.
        files[0].text = old;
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
    let (mut warnings, mut length) = (Vec::new(), 0);
    for warning in lines(Severity::Warning).map(shortened) {
        length += warning.len();
        if length > WARNINGS_LENGTH {
            break;
        }
        warnings.push(warning);
    }
    AdmissionResponse {
        uid,
        allowed: errors == 0,
        status: (errors > 0).then_some(AdmissionStatus { code: 403, reason: "Forbidden", message }),
        warnings: (!warnings.is_empty()).then_some(warnings),
    }
}

/// The findings that touch the admitted object, which is the first file.
fn touching_object(files: &[File], choices: &Choices) -> Result<Vec<Draft>, Error> {
    let survey = Survey::of(files)?;
    let Reading { statements, superseded, .. } = &survey.reading;
    // A Cluster, and what belongs to one, is not part of the cluster that admits it.
    let is_foreign = |own: &Statement| own.file == 0 && matches!(own.part, Part::DeclaresWorkload | Part::OfWorkload);
    let grouping =
        if statements.first().is_some_and(is_foreign) { Grouping::Auto } else { survey.one_unless_several() };
    let analysis = survey.check(choices, grouping)?;
    // A mistake in the context would otherwise turn every cross-check off, in silence.
    let is_unreadable = |draft: &&Draft| {
        draft.place.object.file > 0
            && draft.place.object.statement.is_none()
            && [&SYNTAX_ERROR, &STRAY_CHARACTER, &UNQUOTED_IPV6].iter().any(|rule| rule.id == draft.rule.id)
    };
    if let Some(draft) = analysis.drafts.iter().find(is_unreadable) {
        return Err(Error::bad_arguments(format!("the context does not parse: {}", draft.message)));
    }
    if files.len() > 1 && *superseded == 0 && statements.iter().all(|statement| statement.file == 0) {
        return Err(Error::bad_arguments("the context holds no document that netvet knows"));
    }
    let touches =
        |draft: &Draft| draft.rule.id != NOTHING_CHECKED.id && draft.places().any(|place| place.object.file == 0);
    Ok(analysis.drafts.into_iter().filter(touches).collect())
}

/// One line, as `kubectl` prints it. A header may hold no control character.
fn line(finding: &Draft) -> String {
    let path = finding.places().find(|place| place.object.file == 0).map_or(String::new(), |place| place.path());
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
