//! An update's base is its own files in their previous versions. It says what it could not compare.

use super::pairing;
use super::side::Side;
use netvet_base::finding::{Draft, Findings, Severity};
use netvet_base::source::{Object, Place};
use netvet_checks::rules::{IMMUTABLE_FIELD, NOT_COMPARED, SYNTAX_ERROR, UNCHECKED_VALUE};
use std::collections::HashSet;
use std::rc::Rc;

/// `drafts` are those of the change. Returns how many documents other than objects have an old version.
pub fn account_for_update(base: Side<'_, '_>, now: Side<'_, '_>, drafts: &mut Vec<Draft>) -> usize {
    // Where the owner refuses the update, nothing comes of it.
    let refused = statements_with(IMMUTABLE_FIELD.id, now.drafts);
    drafts.retain(|draft| draft.place.object.statement.is_none_or(|statement| !refused.contains(&statement)));

    let mut findings = Findings::default();
    let earlier: HashSet<_> = base.reading.setups.iter().map(title).collect();
    let (compared, fresh): (Vec<&Place>, Vec<&Place>) =
        now.reading.setups.iter().partition(|place| earlier.contains(&title(place)));
    for place in fresh {
        let name = place.object.label.as_deref().unwrap_or("this document");
        findings.add(&NOT_COMPARED, place, format!("{name} has no old version, so it was checked as new"));
    }
    report_unpaired_clusters(base, now, &mut findings);
    report_old_syntax(base, now, &mut findings);
    drafts.append(&mut findings.drafts);
    compared.len()
}

fn title(place: &Place) -> (usize, Option<&str>) {
    (place.object.file, place.object.label.as_deref())
}

fn statements_with(rule: &str, drafts: &[Draft]) -> HashSet<usize> {
    drafts.iter().filter(|draft| draft.rule.id == rule).filter_map(|draft| draft.place.object.statement).collect()
}

/// Its document may have an old version, and yet give the cluster another name.
fn report_unpaired_clusters(base: Side<'_, '_>, now: Side<'_, '_>, findings: &mut Findings) {
    let named = &statements_with(NOT_COMPARED.id, now.drafts) | &statements_with(NOT_COMPARED.id, &findings.drafts);
    for pair in pairing::pair(base, now) {
        if let (None, Some(cluster)) = pair
            && let Some(list) = cluster.plan.pods.as_ref().or(cluster.plan.services.as_ref())
            && list.place.object.statement.is_some_and(|statement| !named.contains(&statement))
        {
            let message = format!("the old version has no cluster {}, so it was checked as new", cluster.plan.name);
            findings.add(&NOT_COMPARED, &list.place, message);
        }
    }
}

fn report_old_syntax(base: Side<'_, '_>, now: Side<'_, '_>, findings: &mut Findings) {
    let is_old = |draft: &&Draft| now.layout.files.get(draft.place.object.file).is_some_and(|file| file.old.is_some());
    let of_text = base.drafts.iter().filter(is_old).filter(|draft| draft.place.object.statement.is_none());
    for Draft { rule, severity, message, place, .. } in of_text {
        let object = Object { file: place.object.file, is_old: true, ..Object::default() };
        let place = Place::in_text(Rc::new(object), place.span.clone());
        if *severity == Severity::Error || rule.id == SYNTAX_ERROR.id {
            let message = format!("the old version cannot be read, so it was not compared: {message}");
            findings.add(&SYNTAX_ERROR, &place, message).severity(*severity);
        } else if rule.id == UNCHECKED_VALUE.id {
            findings.add(&NOT_COMPARED, &place, format!("in the old version, {message}"));
        }
    }
}
