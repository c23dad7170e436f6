//! Faults in how a document starts and says what it is. The text parses, and a whole document is lost.

use crate::formats::doc::Doc;
use crate::formats::outline;
use crate::rules::{LOST_KEY, SYNTAX_ERROR};
use netvet_base::finding::{Component, Findings};
use netvet_base::source::yaml::Cause;
use netvet_base::source::{Field, Place, Text, line_at, quoted_name, range_of};
use std::ops::Range;

/// The document as it was meant, if only the spelling or the place of the key `apiVersion` or `kind` hides its format.
pub fn respelt<'t>(doc: &Doc<'t>) -> Option<Doc<'t>> {
    if !doc.kind.is_empty() && !doc.version.is_empty() {
        return None;
    }
    let [api_version, kind] = type_fields(doc.root)?;
    Some(doc.of_type(api_version.str(), kind.str())).filter(|meant| meant.format().is_some())
}

pub fn report_spelling(doc: &Doc<'_>, findings: &mut Findings) {
    if let Some(key) = doc.get("metadata.kind").key_text().filter(|_| !doc.get("kind").is_present()) {
        let message = "`kind` is indented under `metadata`, so tools do not know what this document is".into();
        findings.add(&LOST_KEY, &key.place(), message).help("It belongs further out.");
    }
    for (field, meant) in type_fields(doc.root).into_iter().flatten().zip(["apiVersion", "kind"]) {
        if let Some(key) = field.key_text().filter(|key| key.as_str() != meant) {
            let message = format!("{key} is not `{meant}`, so tools may not know what this document is");
            findings.add(&LOST_KEY, &key.place(), message).replace_with_name(meant);
        }
    }
}

fn type_fields(root: Field<'_>) -> Option<[Field<'_>; 2]> {
    let entries = root.entries();
    let find = |is_meant: fn(&str) -> bool| entries.iter().find(|(key, _)| is_meant(key)).map(|&(_, value)| value);
    let indented = || Some(root.get("metadata.kind")).filter(|kind| kind.is_set());
    let kind = find(|key| key.eq_ignore_ascii_case("kind")).or_else(indented)?;
    Some([find(|key| key.to_ascii_lowercase().replace(['-', '_'], "").starts_with("apiver"))?, kind])
}

/// Reports each `---` that is missing between two documents, of which one is netvet's. Says whether any is.
pub fn check_run_together(doc: &Doc<'_>, findings: &mut Findings) -> bool {
    let entries = doc.root.entries();
    let values_of = |key: &'static str| entries.iter().filter(move |entry| entry.0 == key).map(|&(_, value)| value);
    if values_of("kind").nth(1).is_none() || doc.root.is_in_partial() {
        return false;
    }
    let is_lost = |value: Field<'_>, last: Field<'_>| value.is_sibling_of(last) && !value.equals(last);
    let loses_any =
        ["kind", "metadata", "spec"].iter().any(|key| values_of(key).any(|value| is_lost(value, doc.get(key))));
    let mut types = values_of("apiVersion").zip(values_of("kind"));
    if !loses_any || !types.any(|(version, kind)| doc.of_type(version.str(), kind.str()).format().is_some()) {
        return false;
    }
    let kinds: Vec<usize> = (0..entries.len()).filter(|&at| entries[at].0 == "kind").collect();
    let leads_with_version = entries[..kinds[0]].iter().any(|entry| entry.0 == "apiVersion");
    for pair in kinds.windows(2) {
        let version = (pair[0]..pair[1]).rfind(|&at| leads_with_version && entries[at].0 == "apiVersion");
        if let Some((start, lost)) = entries[version.unwrap_or(pair[1])].1.key_text().zip(entries[pair[0]].1.text()) {
            report_missing_separator(start, lost, findings);
        }
    }
    true
}

fn report_missing_separator(start: Text<'_>, lost: Text<'_>, findings: &mut Findings) {
    let place = start.place();
    let message =
        format!("a second document starts here with no `---` before it, so the {} above is lost", quoted_name(&lost));
    let finding = findings.add(&LOST_KEY, &place, message);
    finding.related(&lost.place(), "the kind that is lost").help("Put a line of `---` between the two.");
    let before = start.file_text().map_or("", |text| &text[..place.span.start]);
    if let Some(line_end) = ["\r\n", "\n"].into_iter().find(|line_end| before.ends_with(line_end)) {
        let at = place.with_span(place.span.start..place.span.start, place.editable);
        finding.edit("Separate the documents".into(), at, format!("---{line_end}"), false);
    }
}

/// YAML lets a document begin on the line of its `---`. The splitter in kubectl and kubeadm does not.
pub fn check_separator_line(doc: &Doc<'_>, text: &str, span: Range<usize>, findings: &mut Findings) {
    if !text[..span.start].ends_with("---") {
        return;
    }
    let rest = line_at(&text[span], 0).trim();
    if rest.is_empty() || rest.starts_with('#') || doc.format().is_none() {
        return;
    }
    if let by @ Some(Component::ApiServer | Component::Kubeadm) = outline::refuser(doc) {
        let place = Place::in_text(doc.root.place().object.clone(), range_of(text, rest));
        findings.add(&SYNTAX_ERROR, &place, Cause::Separator.describe().into()).rejected_by(by);
    }
}
