//! `rules`: what each rule is about, with its examples.

use netvet_base::finding::{Rule, Severity};
use netvet_checks::catalogue::ON_UPDATE;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct RuleInfo {
    id: &'static str,
    severity: Severity,
    summary: &'static str,
    explanation: &'static str,
    bad: &'static str,
    good: String,
    /// The previous version, where the examples are updates.
    #[serde(skip_serializing_if = "Option::is_none")]
    old: Option<String>,
}

pub fn rules() -> Vec<RuleInfo> {
    let info = |&Rule { id, severity, summary, explanation, bad, repair }: &Rule| {
        let good = bad.replacen(repair.0, repair.1, 1);
        let old = ON_UPDATE.iter().any(|rule| rule.id == id).then(|| good.clone());
        RuleInfo { id, severity, summary, explanation, bad, good, old }
    };
    netvet_checks::catalogue::all().map(info).collect()
}
