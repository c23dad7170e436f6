//! The report in GitLab's Code Quality format.

use super::annotation;
use crate::locations::WorkingFolder;
use fnv::FnvHasher;
use netvet_base::finding::Severity;
use netvet_checks::report::{Finding, Report};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::hash::Hasher;

/// A finding with no file is put at `anchor`.
pub fn code_quality(report: &Report, anchor: &str, here: &WorkingFolder) -> Value {
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let entry = |finding: &Finding| {
        let path = here.checkout_path(finding.location.file.as_deref().unwrap_or(anchor));
        // It holds no line, so a finding that moves is not new. GitLab shows equal fingerprints as one.
        let identity = format!("{} {path} {}", finding.rule, finding.message);
        let repeat = repeats.entry(identity.clone()).or_default();
        *repeat += 1;
        let mut hasher = FnvHasher::default();
        hasher.write(format!("{repeat} {identity}").as_bytes());
        let mut lines = annotation::lines(finding);
        let advice = lines.split_off(1).join(" ");
        let description = if advice.is_empty() { lines.concat() } else { format!("{}. {advice}", lines[0]) };
        json!({
            "description": description,
            "check_name": finding.rule,
            "fingerprint": format!("{:016x}", hasher.finish()),
            "severity": match finding.severity {
                Severity::Error => "critical",
                Severity::Warning => "minor",
                Severity::Note => "info",
            },
            "location": { "path": path, "lines": { "begin": finding.location.span.map_or(1, |span| span.start.line) } },
        })
    };
    report.findings.iter().map(entry).collect()
}
