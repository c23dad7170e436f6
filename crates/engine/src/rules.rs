//! `rules`: what each rule is about, with its examples.

use netvet_base::finding::{Example, Rule, Severity, joined};
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct RuleInfo {
    pub id: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    pub explanation: &'static str,
    pub bad: String,
    pub good: String,
    /// The previous version, where the examples are updates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old: Option<String>,
    /// The examples as named files, where names matter. `bad` and `good` then hold their texts as one stream.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<ExampleFile>>,
    /// What the examples must be checked with.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "Options"))]
    pub options: Option<Value>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExampleFile {
    name: &'static str,
    bad: &'static str,
    good: String,
}

pub fn rules() -> Vec<RuleInfo> {
    netvet_checks::rules::all().map(info).collect()
}

fn info(&Rule { id, severity, summary, explanation, ref example }: &Rule) -> RuleInfo {
    let repaired = |text: &str, (fault, remedy): (&str, &str)| text.replacen(fault, remedy, 1);
    let (bad, good, old, files) = match *example {
        Example::Text { bad, repair } | Example::WithSettings { bad, repair, .. } => {
            (bad.into(), repaired(bad, repair), None, None)
        }
        Example::Update { bad, repair } => (bad.into(), repaired(bad, repair), Some(repaired(bad, repair)), None),
        Example::Files { bad, repair } => {
            let files: Vec<ExampleFile> =
                bad.iter().map(|&(name, bad)| ExampleFile { name, bad, good: repaired(bad, repair) }).collect();
            let bad = joined(files.iter().map(|file| file.bad), "---\n");
            let good = joined(files.iter().map(|file| &file.good), "---\n");
            (bad, good, None, Some(files))
        }
    };
    let options = if let Example::WithSettings { options, .. } = example { options.parse().ok() } else { None };
    RuleInfo { id, severity, summary, explanation, bad, good, old, files, options }
}
