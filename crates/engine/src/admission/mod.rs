//! `admit`: an AdmissionRequest in, an AdmissionResponse out. Whatever goes wrong is an error, never "allowed".

mod context;
mod live;
mod lookups;
mod request;
mod response;

pub use live::Live;
pub use lookups::{Lookup, LookupsArgs, LookupsResult, lookups};
pub use request::AdmissionRequest;
pub use response::AdmissionResponse;

use super::Error;
use super::analysis::Survey;
use super::options::{Choices, Options};
use super::sources::Sources;
use crate::Engine;
use live::Listed;
use netvet_base::finding::{Draft, Severity};
use netvet_base::source::{File, Purpose, hidden_parts};
use netvet_checks::plan::{Fact, Grouping};
use netvet_checks::rules::{NOTHING_CHECKED, RANGE_CHANGED};
use request::Change;
use response::response;
use serde::Deserialize;

/// The admitted object is the first file.
const ADMITTED: usize = 0;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct AdmitArgs {
    #[cfg_attr(feature = "typescript", ts(type = "KubernetesObject"))]
    pub request: AdmissionRequest,
    /// The cluster's own configuration.
    pub context: Option<Sources>,
    /// The cluster's objects, under the `resource` of each of the request's `lookups`.
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, KubernetesObject[]>"))]
    pub live: Option<Live>,
    pub options: Option<Options>,
}

struct Judgement {
    /// Those that touch the admitted object.
    findings: Vec<Draft>,
    caveat: Option<String>,
}

pub fn admit(
    engine: Engine,
    AdmitArgs { request, context, live, options }: AdmitArgs,
) -> Result<AdmissionResponse, Error> {
    let mut choices = options.unwrap_or_default().check()?;
    // Finding the clusters is what admission does by itself, and more surely than by folders.
    choices.grouping.take_if(|grouping| *grouping == Grouping::Auto);
    let uid = request.uid.clone();
    let Some(Change { object: text, old }) = request.into_change()? else { return Ok(response(uid, &[], None, &[])) };
    let purpose = Purpose::Admitted;
    let mut files = vec![File { text, old, parsed: true, required: true, literal: true, purpose, ..File::default() }];
    // Of two values of one rank the first counts, so the cluster's word comes before the settings'.
    let listed = match live {
        Some(live) => live::add_files(live, lookups::for_object(&files[ADMITTED].text, &choices), &mut files)?,
        None => Vec::new(),
    };
    if let Some(context) = context {
        files.extend(context::files(context)?);
    }

    let Judgement { mut findings, caveat } = judge(engine, &files, &listed, &choices)?;
    if findings.iter().any(|finding| finding.severity == Severity::Error)
        && let Some(old) = files[ADMITTED].old.clone()
    {
        // As an update of itself, the old version is judged by the same rules as the new one.
        let new = std::mem::replace(&mut files[ADMITTED].text, old);
        ratchet(&mut findings, &new, judge(engine, &files, &listed, &choices)?.findings, &files[ADMITTED].text);
    }
    Ok(response(uid, &findings, caveat, &files))
}

fn judge(engine: Engine, files: &[File], listed: &[Listed], choices: &Choices) -> Result<Judgement, Error> {
    // What the API server holds is already deployed, so only a context leaves a resolver anything to do.
    let engine = if files.iter().all(File::is_from_api_server) { Engine::new(&[]) } else { engine };
    let mut survey = Survey::of(engine, files, choices)?;
    live::require_read(listed, &survey.reading)?;
    context::require_readable(&survey.reading, files)?;
    let caveat = context::caveat(&survey.reading, files);
    live::prefer_service_cidrs(listed, &mut survey.reading);
    live::forgo_forecast(listed, &mut survey.reading);
    let grouping = match survey.reading.statements.iter().find(|statement| statement.file == ADMITTED) {
        Some(admitted) if admitted.declares() && survey.reading.statements.len() == 1 => Grouping::One,
        // A Cluster, and what belongs to one, is not part of the cluster that admits it.
        Some(admitted) if context::is_of_workload(admitted) => Grouping::Auto,
        Some(admitted) if admitted.declares() => survey.one_unless_several(),
        _ => {
            context::keep_admitting_cluster(&mut survey.reading, files)?;
            Grouping::One
        }
    };
    let touches = |draft: &Draft| {
        draft.rule.id != NOTHING_CHECKED.id && draft.places().any(|place| place.object.file == ADMITTED)
    };
    let mut findings = survey.check_against(choices.base.as_deref(), choices, grouping)?.drafts;
    findings.retain(touches);
    let admitted = survey.reading.statements.iter().filter(|statement| statement.file == ADMITTED);
    let sets_ranges = admitted.flat_map(|statement| &statement.facts).any(|fact| matches!(fact, Fact::List(_)));
    if sets_ranges && files[ADMITTED].old.is_some() {
        findings.extend(range_changes(&files[..=ADMITTED], choices)?);
    }
    for finding in findings.iter_mut().filter(|finding| finding.may_be_mended) {
        finding.severity = finding.severity.min(Severity::Warning);
    }
    Ok(Judgement { findings, caveat })
}

/// The context is the same before and after, so the object is held against its old version alone.
fn range_changes(admitted: &[File], choices: &Choices) -> Result<Vec<Draft>, Error> {
    let mut drafts = Survey::of(Engine::new(&[]), admitted, choices)?.check(choices, Grouping::One)?.drafts;
    drafts.retain(|draft| draft.rule.id == RANGE_CHANGED.id);
    for draft in &mut drafts {
        // It speaks of a settings file, which a policy does not have.
        draft.help = None;
    }
    Ok(drafts)
}

/// An update is not refused for a fault that the object already had.
fn ratchet(findings: &mut [Draft], new: &str, mut earlier: Vec<Draft>, old: &str) {
    for finding in findings {
        let same = earlier.iter().position(|was| {
            was.rule.id == finding.rule.id
                && was.message == finding.message
                && withheld(was, old) == withheld(finding, new)
        });
        if let Some(same) = same {
            earlier.swap_remove(same);
            finding.severity = finding.severity.min(Severity::Warning);
        }
    }
}

/// What the message masks of the faulty value. Two values may differ in nothing else.
fn withheld<'t>(finding: &Draft, admitted: &'t str) -> Vec<&'t str> {
    let place = &finding.place;
    let is_value = place.object.file == ADMITTED && place.editable;
    let value = if is_value { admitted.get(place.span.clone()).unwrap_or("") } else { "" };
    hidden_parts(value).into_iter().map(|part| &value[part]).collect()
}
