//! GitHub Actions' workflow commands, which annotate a pull request, and the summary page of a run.

use super::annotation;
use super::escape::{printable, without_log_commands};
use super::words::{count, file_and_line, joined};
use crate::failure::{Failure, cause_of};
use crate::host::Stream;
use crate::locations::WorkingFolder;
use crate::session::Session;
use netvet_base::finding::Severity;
use netvet_checks::report::{Finding, Location, Span};

/// Of each level, GitHub puts this many on the pull request. The others show only in the log.
const SHOWN_OF_A_LEVEL: usize = 10;
/// GitHub drops the whole of a summary that passes 1 MiB, and the step may write more than this.
const SUMMARY_BYTES: usize = 512 << 10;

pub fn annotate(session: &Session<'_>, findings: &[Finding]) -> Result<(), Failure> {
    let mut ordered: Vec<&Finding> = findings.iter().collect();
    ordered.sort_by_key(|finding| (std::cmp::Reverse(finding.severity), finding.rejected_by.is_empty()));
    let commands: String = ordered.iter().map(|finding| workflow_command(finding, &session.here)).collect();
    session.console.write(Stream::Output, commands.as_bytes())?;

    let levels = ordered.chunk_by(|a, b| a.severity == b.severity);
    let unshown: Vec<&Finding> = levels.flat_map(|level| level.iter().skip(SHOWN_OF_A_LEVEL).copied()).collect();
    if !unshown.is_empty() {
        add_to_summary(session, &findings_table(&unshown, &session.here));
    }
    Ok(())
}

pub fn add_to_summary(session: &Session<'_>, markdown: &str) {
    if let Some(path) = session.host.variable("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty())
        && let Err(error) = session.host.append(&path, markdown.as_bytes())
    {
        session.console.complain(&format!("warning: cannot write the step summary: {}", cause_of(&error)));
    }
}

fn workflow_command(finding: &Finding, here: &WorkingFolder) -> String {
    let mut properties = Vec::new();
    if let Some(file) = &finding.location.file {
        let path = encoded(&printable(&here.checkout_path(file))).replace(':', "%3A").replace(',', "%2C");
        properties.push(format!("file={path}"));
    }
    if let Some(Span { start, end }) = finding.location.span {
        properties.push(format!("line={},endLine={}", start.line, end.line));
        // GitHub takes columns only within one line.
        if start.line == end.line {
            properties.push(format!("col={},endColumn={}", start.column, end.column));
        }
    }
    properties.push(format!("title=netvet {}", finding.rule));
    let mut lines = annotation::lines(finding);
    for related in &finding.related {
        lines.push(printable(&joined(&[file_and_line(&related.location), related.message.clone()], ": ")));
    }
    let command = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
    format!("::{command} {}::{}\n", properties.join(","), encoded(&lines.join("\n")))
}

fn encoded(text: &str) -> String {
    without_log_commands(text).replace('%', "%25").replace('\n', "%0A")
}

fn findings_table(findings: &[&Finding], here: &WorkingFolder) -> String {
    let mut text = format!("\n### netvet: {} beyond the annotations\n\n", count(findings.len(), "finding"));
    text += "| level | place | rule | finding |\n| --- | --- | --- | --- |\n";
    for (index, finding) in findings.iter().enumerate() {
        let lines: Vec<String> = annotation::lines(finding).iter().map(|line| literal(line)).collect();
        let (level, place) = (finding.severity.name(), place_in_checkout(&finding.location, here));
        let row = format!("| {level} | {} | {} | {} |\n", literal(&place), finding.rule, lines.join("<br>"));
        if text.len() + row.len() > SUMMARY_BYTES {
            return text + &format!("\nOnly in the step's log: {}.\n", count(findings.len() - index, "more finding"));
        }
        text += &row;
    }
    text
}

fn place_in_checkout(Location { file, span, .. }: &Location, here: &WorkingFolder) -> String {
    let file = file.as_ref().map(|file| printable(&here.checkout_path(file)));
    joined(&[file.unwrap_or_default(), span.map(|span| span.start.line.to_string()).unwrap_or_default()], ":")
}

/// The text as Markdown that shows just it.
pub fn literal(text: &str) -> String {
    let escape = |character| "\\`*_[]<>|&~$".contains(character).then_some('\\');
    text.chars().flat_map(|character| escape(character).into_iter().chain([character])).collect()
}
