//! Findings and their fixes, in the protocol's shapes.

use super::positions::{range_of, touches};
use super::snapshot::Snapshot;
use crate::output::annotation;
use lsp_types::{
    CodeAction, CodeActionKind, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    Range, TextEdit, WorkspaceEdit,
};
use netvet_base::finding::Severity;
use netvet_checks::report::{Edit, Finding, Fix, Related};

pub fn diagnostic(finding: &Finding, snapshot: &Snapshot) -> Diagnostic {
    let information = |Related { message, location }: &Related| {
        let (uri, range) = (snapshot.uri_of(location.file.as_ref()?), location.span.map(range_of).unwrap_or_default());
        Some(DiagnosticRelatedInformation { location: Location { uri, range }, message: message.clone() })
    };
    Diagnostic {
        range: finding.location.span.map(range_of).unwrap_or_default(),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        source: Some("netvet".into()),
        code: Some(NumberOrString::String(finding.rule.into())),
        message: annotation::lines(finding).join("\n"),
        related_information: Some(finding.related.iter().filter_map(information).collect()),
        ..Diagnostic::default()
    }
}

/// The findings that have a fix, and a place in the selection: their own or a related one.
pub fn fixable<'s>(snapshot: &'s Snapshot, file: &str, selection: Range) -> Vec<(&'s Finding, &'s Fix)> {
    let is_here = |finding: &&Finding| {
        let related = finding.related.iter().map(|related| &related.location);
        related.chain([&finding.location]).any(|place| touches(place, file, selection))
    };
    let findings = snapshot.report.findings.iter().filter(is_here);
    findings.filter_map(|finding| Some((finding, finding.fix.as_ref()?))).collect()
}

pub fn quick_fix(finding: &Finding, Fix { title, safe, edits }: &Fix, snapshot: &Snapshot) -> CodeAction {
    let mut edit = WorkspaceEdit::default();
    for Edit { file, span, text } in edits {
        let uri = snapshot.uri_of(file.as_deref().unwrap_or_default());
        let of_file = edit.changes.get_or_insert_default().entry(uri).or_default();
        of_file.push(TextEdit::new(range_of(*span), text.clone()));
    }
    CodeAction {
        title: if *safe { title.clone() } else { format!("{title} (changes the meaning)") },
        kind: Some(CodeActionKind::QUICKFIX),
        // Editors apply a preferred fix without showing it.
        is_preferred: Some(*safe),
        diagnostics: Some(vec![diagnostic(finding, snapshot)]),
        edit: Some(edit),
        ..CodeAction::default()
    }
}
