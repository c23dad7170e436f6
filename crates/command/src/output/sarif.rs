//! The report as a SARIF 2.1.0 log, for code-scanning services.

use super::annotation;
use super::escape::printable;
use super::words::joined;
use crate::locations::{WorkingFolder, is_absolute};
use netvet_base::finding::Rule;
use netvet_checks::report::{Finding, Fix, Location, Report, Span};
use netvet_checks::rules;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A finding with no file is put at `anchor`, since GitHub drops one that has no place.
pub fn log(report: &Report, anchor: &str, here: &WorkingFolder) -> Value {
    let is_reported = |rule: &&Rule| report.findings.iter().any(|finding| finding.rule == rule.id);
    let rules: Vec<Value> = rules::all().filter(is_reported).map(descriptor).collect();
    let driver = json!({ "name": "netvet", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules });
    let results: Vec<Value> = report.findings.iter().map(|finding| result(finding, anchor, here)).collect();
    let mut run = json!({ "tool": { "driver": driver }, "columnKind": "utf16CodeUnits", "results": results });
    if !report.left_out.is_empty() {
        let notifications = report.left_out.iter().map(|file| {
            let level = if file.may_hide_faults { "warning" } else { "note" };
            json!({ "level": level, "message": message(&printable(&format!("skipped {}: {}", file.file, file.reason))) })
        });
        let notifications: Value = notifications.collect();
        run["invocations"] = json!([{ "executionSuccessful": true, "toolExecutionNotifications": notifications }]);
    }
    json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] })
}

fn descriptor(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": message(rule.summary),
        "fullDescription": message(rule.explanation),
        "help": message(rule.explanation),
        "defaultConfiguration": { "level": rule.severity },
    })
}

fn result(finding: &Finding, anchor: &str, here: &WorkingFolder) -> Value {
    let (mut text, mut related_locations) = (plain(&annotation::lines(finding).join("\n")), Vec::new());
    for (id, related) in finding.related.iter().enumerate() {
        let label = printable(&related.message);
        // GitHub shows a related place only where the message links to it.
        text += &format!("\n[{}]({id})", double_braces(&escape_brackets(&label)));
        let mut place = location(&related.location, related.location.file.as_deref(), here);
        (place["id"], place["message"]) = (json!(id), message(&label));
        related_locations.push(place);
    }
    let mut result = json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": { "text": text },
        "locations": [location(&finding.location, finding.location.file.as_deref().or(Some(anchor)), here)],
        "relatedLocations": related_locations,
        "properties": { "rejectedBy": finding.rejected_by },
    });
    if let Some(cluster) = &finding.cluster {
        result["properties"]["cluster"] = json!(cluster);
    }
    // SARIF cannot mark a fix as one that needs thought, so only the safe ones are offered.
    if let Some(fix) = finding.fix.as_ref().filter(|fix| fix.safe) {
        result["fixes"] = json!([proposal(fix, here)]);
    }
    result
}

fn message(text: &str) -> Value {
    json!({ "text": plain(text) })
}

/// In a SARIF message `{0}` is a placeholder, and `[text](target)` a link.
fn plain(text: &str) -> String {
    if text.contains("](") { double_braces(&escape_brackets(text)) } else { double_braces(text) }
}

fn double_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn escape_brackets(text: &str) -> String {
    text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
}

fn location(place: &Location, file: Option<&str>, here: &WorkingFolder) -> Value {
    let mut location = json!({});
    if let Some(file) = file {
        location["physicalLocation"]["artifactLocation"] = artifact(file, here);
        if let Some(span) = place.span {
            location["physicalLocation"]["region"] = region(span);
        }
    }
    let name = joined(&[place.object.clone().unwrap_or_default(), place.path.clone()], " ");
    if !name.is_empty() {
        location["logicalLocations"] = json!([{ "fullyQualifiedName": name }]);
    }
    location
}

fn artifact(file: &str, here: &WorkingFolder) -> Value {
    let path = here.checkout_path(file);
    let scheme = if is_absolute(&path) { "file:///" } else { "" };
    let encoded = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS);
    json!({ "uri": if path.is_empty() { ".".into() } else { format!("{scheme}{encoded}") } })
}

fn region(Span { start, end }: Span) -> Value {
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

fn proposal(fix: &Fix, here: &WorkingFolder) -> Value {
    let mut by_file: BTreeMap<&str, Vec<Value>> = BTreeMap::new();
    for edit in &fix.edits {
        let replacement = json!({ "deletedRegion": region(edit.span), "insertedContent": { "text": edit.text } });
        by_file.entry(edit.file.as_deref().unwrap_or_default()).or_default().push(replacement);
    }
    let change =
        |(file, replacements)| json!({ "artifactLocation": artifact(file, here), "replacements": replacements });
    let changes: Value = by_file.into_iter().map(change).collect();
    json!({ "description": message(&printable(&fix.title)), "artifactChanges": changes })
}
