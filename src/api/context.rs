//! The context of an admission request: the configuration of the one cluster that admits it.
//! A context that would turn a cross-check off is refused, or every request would be allowed in silence.

use super::Error;
use crate::catalogue::{
    INVALID_ADDRESS, INVALID_RANGE, LOST_KEY, STRAY_CHARACTER, SYNTAX_ERROR, UNCHECKED_VALUE, UNQUOTED_IPV6, WRONG_TYPE,
};
use crate::finding::{Draft, Rule, Severity};
use crate::formats::Reading;
use crate::plan::{Fact, Part, RangeList, Role, Statement};
use crate::source::{File, Locator, Place};

/// The admitted object is the first file, and all others are its context.
pub const ADMITTED: usize = 0;

/// As errors, these say that a value could not be read.
const UNREADABLE: [&Rule; 6] =
    [&SYNTAX_ERROR, &STRAY_CHARACTER, &UNQUOTED_IPV6, &WRONG_TYPE, &INVALID_RANGE, &INVALID_ADDRESS];

/// Refuses a context that is not wholly understood. The `rules` option and comments have no say in this.
pub fn require_readable(reading: &Reading, files: &[File]) -> Result<(), Error> {
    let mut of_context = reading.findings.drafts.iter().filter(|draft| draft.place.object.file != ADMITTED);
    if let Some(draft) = of_context.find(|draft| loses_a_value(draft)) {
        return Err(unusable(&draft.message, &draft.place, files));
    }
    if files.len() > 1 && reading.superseded == 0 && statements(reading).next().is_none() {
        return Err(Error::bad_arguments("the context holds no document that netvet knows"));
    }
    Ok(())
}

fn loses_a_value(draft: &Draft) -> bool {
    let is = |rule: &Rule| rule.id == draft.rule.id;
    // What only newer releases refuse has still been read.
    let is_refused = draft.severity == Severity::Error && draft.versions.start == 0;
    let is_whole_document = draft.place.object.statement.is_none();
    (is_refused && UNREADABLE.into_iter().any(is)) || is(&LOST_KEY) || (is(&UNCHECKED_VALUE) && is_whole_document)
}

/// Leaves in the context only what is about the admitting cluster, and refuses it if that is not one known cluster.
pub fn keep_own_cluster(reading: &mut Reading, files: &[File]) -> Result<(), Error> {
    let describes_itself = |own: &Statement| !is_of_workload(own) && (own.declares() || lists(own).next().is_some());
    // With nothing else to go by, a `Cluster` describes the cluster that the policy runs in.
    let has_own = statements(reading).any(describes_itself);
    let is_own = |own: &Statement| own.file == ADMITTED || !has_own || !is_of_workload(own);
    let own: Vec<&Statement> = statements(reading).filter(|own| is_own(own)).collect();
    for role in [Role::Pods, Role::Services] {
        require_one_known_list(role, &own, files)?;
    }
    for bundle in &mut reading.bundles {
        bundle.statements.retain(|&statement| is_own(&reading.statements[statement]));
    }
    reading.bundles.retain(|bundle| !bundle.statements.is_empty());
    Ok(())
}

pub fn is_of_workload(statement: &Statement) -> bool {
    matches!(statement.part, Part::DeclaresWorkload | Part::OfWorkload)
}

fn require_one_known_list(role: Role, own: &[&Statement], files: &[File]) -> Result<(), Error> {
    let best = |statement| lists(statement).filter(|list| list.role == role).max_by_key(|list| list.rank);
    let declared: Vec<&RangeList> = own.iter().filter(|own| own.declares()).filter_map(|&own| best(own)).collect();
    let winner = own.iter().rev().filter_map(|&own| best(own)).max_by_key(|list| list.rank);
    if let Some(unknown) = winner.filter(|list| !list.complete) {
        return Err(unusable(&format!("the {} is not known", role.name()), &unknown.place, files));
    }
    let stated: Vec<&RangeList> =
        declared.into_iter().filter(|list| list.complete && !list.ranges.is_empty()).collect();
    if let Some([one, other]) = stated.windows(2).find(|pair| !pair[0].has_same_ranges(pair[1])) {
        let (one_text, other_text) = (one.text(), other.text());
        let cause = format!("it is not one cluster: the {} is both {one_text} and {other_text}", role.name());
        return Err(unusable(&cause, &other.place, files));
    }
    Ok(())
}

fn statements(reading: &Reading) -> impl Iterator<Item = &Statement> {
    reading.statements.iter().filter(|statement| statement.file != ADMITTED)
}

fn lists(statement: &Statement) -> impl Iterator<Item = &RangeList> {
    statement.facts.iter().filter_map(|fact| if let Fact::List(list) = fact { Some(list) } else { None })
}

fn unusable(cause: &str, place: &Place, files: &[File]) -> Error {
    let within = files.get(place.object.file).map_or(String::new(), |file| {
        let name = file.name.as_ref().map_or(String::new(), |name| format!("{name}, "));
        let line = Locator::new(&file.text).position(place.span.start).line;
        if file.parsed { format!(" ({name}{})", place.path()) } else { format!(" ({name}line {line})") }
    });
    Error::bad_arguments(format!("the context cannot be used{within}: {cause}"))
}
