//! `admit`: an AdmissionRequest in, an AdmissionResponse out. Whatever goes wrong is an error, never "allowed".

use super::Error;
use super::analysis::{analyse, one_unless_several};
use super::options::{Choices, Options};
use super::sources::{self, Sources};
use crate::catalogue::{NOTHING_CHECKED, STRAY_CHARACTER, SYNTAX_ERROR, UNQUOTED_IPV6};
use crate::compact::CollectVec;
use crate::finding::{Draft, Severity, joined};
use crate::json::{Json, record};
use crate::plan::{Grouping, Standing, Statement};
use crate::source::File;

/// The API server cuts off longer warnings, and drops those past the total.
const WARNING_LENGTH: usize = 256;
const WARNINGS_LENGTH: usize = 4096;
const MOST_REASONS: usize = 10;

record! {
    impl Decode for struct AdmitArgs {
        request: Json = "KubernetesObject",
        /// The cluster's own configuration.
        context: Option<Sources>,
        options: Option<Options>,
    }
}

record! {
    impl Encode for struct AdmissionResponse {
        pub uid: String,
        pub allowed: bool,
        pub status: Option<AdmissionStatus>,
        pub warnings: Option<Vec<String>>,
    }
}

record! {
    impl Encode for struct AdmissionStatus {
        pub code: i64,
        pub reason: &'static str,
        pub message: String,
    }
}

pub fn admit(AdmitArgs { mut request, context, options }: AdmitArgs) -> Result<AdmissionResponse, Error> {
    let uid = request.at(&["uid"]).as_str().ok_or_else(|| Error::bad_arguments("the request has no `uid`"))?.into();
    let choices = options.unwrap_or_default().check()?;
    let is_update = match request.at(&["operation"]).as_str() {
        Some("CREATE") => false,
        Some("UPDATE") => true,
        Some("DELETE" | "CONNECT") => {
            return Ok(AdmissionResponse { uid, allowed: true, status: None, warnings: None });
        }
        _ => return Err(Error::bad_arguments("the request's `operation` is not CREATE, UPDATE, DELETE or CONNECT")),
    };
    let old = request.take("oldObject").filter(|old| is_update && old.is_object());
    let object = request
        .take("object")
        .filter(Json::is_object)
        .ok_or_else(|| Error::bad_arguments("the request has no `object`"))?;
    let mut files = vec![File { literal: true, is_admitted: true, ..sources::file(None, object, old, true)? }];
    if let Some(context) = context {
        if context.options.is_some() {
            return Err(Error::bad_arguments("`options` go beside `context`, not in it"));
        }
        files.extend(context.into_files()?.0.into_iter().map(|file| File { required: true, ..file }));
    }

    let mut findings = touching_object(&files, &choices)?;
    // An update is not refused for a fault that the object already had.
    if let Some(old) =
        files[0].old.take().filter(|_| findings.iter().any(|finding| finding.severity == Severity::Error))
    {
        // As an update of itself, it is judged by the same rules as the new version.
        (files[0].text, files[0].old) = (old.clone(), Some(old));
        let mut earlier = touching_object(&files, &choices)?;
        for finding in &mut findings {
            if let Some(same) =
                earlier.iter().position(|was| was.rule.id == finding.rule.id && was.message == finding.message)
            {
                earlier.swap_remove(same);
                finding.severity = finding.severity.min(Severity::Warning);
            }
        }
    }

    let lines = |severity| findings.iter().filter(move |finding| finding.severity == severity).map(line);
    let (errors, mut room) = (lines(Severity::Error).count(), WARNINGS_LENGTH);
    let more = if errors > MOST_REASONS { format!("; and {} more", errors - MOST_REASONS) } else { String::new() };
    let message = joined(lines(Severity::Error).take(MOST_REASONS), "; ") + &more;
    let fits = |warning: &String| room.checked_sub(warning.len()).map(|left| room = left).is_some();
    let warnings: Vec<String> = lines(Severity::Warning).map(shortened).take_while(fits).collect_vec();
    Ok(AdmissionResponse {
        uid,
        allowed: errors == 0,
        status: (errors > 0).then_some(AdmissionStatus { code: 403, reason: "Forbidden", message }),
        warnings: Some(warnings).filter(|warnings| !warnings.is_empty()),
    })
}

/// The findings that touch the admitted object, which is the first file.
fn touching_object(files: &[File], choices: &Choices) -> Result<Vec<Draft>, Error> {
    let grouping = |statements: &[Statement]| {
        // A Cluster, and what belongs to one, is not part of the cluster that admits it.
        let is_foreign = |own: &Statement| {
            own.file == 0 && matches!(own.standing, Standing::DeclaresWorkload | Standing::OfWorkload)
        };
        if statements.first().is_some_and(is_foreign) { Grouping::Auto } else { one_unless_several(statements) }
    };
    let analysis = analyse(files, choices, &grouping, &mut |_, _| {})?;
    // A mistake in the context would otherwise turn every cross-check off, in silence.
    let is_unreadable = |draft: &&Draft| {
        draft.place.object.file > 0
            && draft.place.object.statement.is_none()
            && [&SYNTAX_ERROR, &STRAY_CHARACTER, &UNQUOTED_IPV6].iter().any(|rule| rule.id == draft.rule.id)
    };
    if let Some(draft) = analysis.drafts.iter().find(is_unreadable) {
        return Err(Error::bad_arguments(format!("the context does not parse: {}", draft.message)));
    }
    if files.len() > 1 && !analysis.knows_context {
        return Err(Error::bad_arguments("the context holds no document that netvet knows"));
    }
    let touches =
        |draft: &Draft| draft.rule.id != NOTHING_CHECKED.id && draft.places().any(|place| place.object.file == 0);
    Ok(analysis.drafts.into_iter().filter(touches).collect_vec())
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
