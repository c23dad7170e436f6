//! What a rule says of itself.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// All that is said about a rule. The command, the playground and `docs/rules.md` show this and nothing else.
pub struct Rule {
    pub id: &'static str,
    /// The usual severity. A finding that is less certain, or that a component refuses, may differ.
    pub severity: Severity,
    pub summary: &'static str,
    pub explanation: &'static str,
    pub example: Example,
}

/// Input that raises a rule and no other. `repair` is what to replace in it, and with what, so that it raises nothing.
pub enum Example {
    Text {
        bad: &'static str,
        repair: (&'static str, &'static str),
    },
    /// Each is a name and a text. They must raise the rule as one unnamed YAML stream too.
    Files {
        bad: &'static [(&'static str, &'static str)],
        repair: (&'static str, &'static str),
    },
    /// It raises the rule only with these options, which are JSON.
    WithSettings {
        bad: &'static str,
        options: &'static str,
        repair: (&'static str, &'static str),
    },
    /// The repaired text is also the old version.
    Update {
        bad: &'static str,
        repair: (&'static str, &'static str),
    },
}
