//! The last lines of a text report.

use super::account;
use super::page::{Page, wrap};
use super::style::bold;
use super::words::{count, joined};
use netvet_checks::report::{Report, Summary};

const SITE_UNKNOWN: &str = "Not checked against the site's own network: add --reserved CIDR, or the Nodes.";

/// The verdict, what it does not cover, and what to do next.
pub fn lines(page: Page, report: &Report) -> Vec<String> {
    let summary = &report.summary;
    let mut further = Vec::new();
    if summary.omitted > 0 {
        further.push(format!("Not listed: {}.", count(summary.omitted, "more finding")));
    }
    if let Some(known @ 1..) = summary.in_baseline {
        further.push(format!("Not listed: {} in the baseline.", count(known, "finding")));
    }
    if let Some(known @ 1..) = summary.in_base {
        further.push(format!("Not listed: {} that the base has too.", count(known, "finding")));
    }
    if report.changes.as_ref().is_some_and(Vec::is_empty) {
        further.push("No address differs from the base.".into());
    }
    if let Some(compared) = summary.compared {
        further.push(format!("Compared {} with the old version.", count(compared, "document")));
    }
    further.push(joined(&[account::sentences(report), skipped(report)], " "));
    if summary.site_unknown {
        further.push(SITE_UNKNOWN.into());
    }
    further.push(fixable(report));
    let wrapped = further.iter().filter(|line| !line.is_empty()).flat_map(|line| wrap(line, page.width));
    [bold(&verdict(report))].into_iter().chain(wrapped).collect()
}

/// For a command whose result is not the report: a pointer to it, if it has anything to say.
pub fn pointer(Report { summary, .. }: &Report) -> Vec<String> {
    if summary.errors + summary.warnings == 0 {
        return Vec::new();
    }
    vec![String::new(), bold(&format!("{}: `netvet check` shows where.", tally(summary).unwrap_or_default()))]
}

fn verdict(Report { summary, kubernetes_version, .. }: &Report) -> String {
    if summary.checked == 0 {
        return format!("{}; no document was checked.", tally(summary).unwrap_or("No findings".into()));
    }
    let clean = if summary.in_baseline.max(summary.in_base) > Some(0) { "No new faults" } else { "No faults" };
    let documents = count(summary.checked, "document");
    format!("{} in {documents} (Kubernetes {kubernetes_version}).", tally(summary).unwrap_or(clean.into()))
}

fn tally(summary: &Summary) -> Option<String> {
    counts(&[(summary.errors, "error"), (summary.warnings, "warning"), (summary.notes, "note")])
}

fn skipped(Report { summary, left_out, .. }: &Report) -> String {
    let list = counts(&[
        (left_out.iter().filter(|file| !file.may_hide_faults).count(), "unrelated file"),
        (summary.skipped, "unrelated document"),
        (summary.unchecked, "unknown value"),
        (summary.routes_left_out.unwrap_or(0), "default, local or cluster route"),
    ]);
    list.map(|list| format!("Skipped {list}.")).unwrap_or_default()
}

fn counts(numbers: &[(usize, &str)]) -> Option<String> {
    let some: Vec<_> =
        numbers.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)).collect();
    (!some.is_empty()).then(|| some.join(", "))
}

fn fixable(report: &Report) -> String {
    let fixes = || report.findings.iter().filter_map(|finding| finding.fix.as_ref());
    match (fixes().filter(|fix| fix.safe).count(), fixes().count()) {
        (_, 0) => String::new(),
        (0, all) => format!("`netvet fix --unsafe` can repair {all}."),
        (safe, all) if safe == all => format!("`netvet fix` can repair {safe}."),
        (safe, all) => format!("`netvet fix` can repair {safe}, or {all} with --unsafe."),
    }
}
