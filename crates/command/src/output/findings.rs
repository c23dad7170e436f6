//! Findings for people, in the manner of rustc.

use super::escape::printable;
use super::page::{Page, wrap};
use super::quote::quote;
use super::style::{self, paint};
use super::words::{file_and_line, joined};
use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Padding, Renderer, Snippet};
use anstream::adapter::strip_str;
use netvet_base::finding::Severity;
use netvet_base::source::{File, Locator};
use netvet_checks::report::{Finding, Location, Span};
use std::collections::{BTreeMap, HashMap};

const REMARKS_SHOWN: usize = 5;

/// A quoted line is cut to size already.
const RENDERER: Renderer = Renderer::styled()
    .term_width(usize::MAX / 4)
    .error(style::of(Severity::Error))
    .warning(style::of(Severity::Warning))
    .note(style::of(Severity::Note))
    .line_num(style::FRAME)
    .context(style::FRAME);

/// The text of each file and of each old version, by name.
type Texts<'f> = HashMap<&'f str, (&'f str, Locator<'f>)>;

/// A place to underline. The main one has no label.
type Mark<'f> = (&'f Location, Option<&'f str>);

/// Each finding, followed by an empty line. Notes that only state a fact, of which a template has dozens, come first
/// and take a line each, so that they do not bury the faults.
pub fn lines(page: Page, findings: &[Finding], files: &[File]) -> Vec<String> {
    let (remarks, faults): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(|finding| is_remark(finding));
    let old = files.iter().filter_map(|file| file.old_name.as_ref().zip(file.old.as_ref()));
    let new = files.iter().filter_map(|file| Some((file.name.as_ref()?, &file.text)));
    let mut texts: Texts<'_> = old.chain(new).map(|(name, text)| (&**name, (&**text, Locator::new(text)))).collect();
    let blocks = [remark_lines(&remarks)].into_iter().chain(faults.iter().map(|fault| render(page, fault, &mut texts)));
    blocks.filter(|block| !block.is_empty()).flat_map(|block| block.into_iter().chain([String::new()])).collect()
}

fn is_remark(Finding { severity, related, rejected_by, help, fix, .. }: &Finding) -> bool {
    *severity == Severity::Note && related.is_empty() && rejected_by.is_empty() && help.is_none() && fix.is_none()
}

/// The first few of each rule, and a count of the rest.
fn remark_lines(remarks: &[&Finding]) -> Vec<String> {
    let mut lines = Vec::new();
    for rule in distinct(remarks.iter().map(|remark| remark.rule)) {
        let of_rule = remarks.iter().filter(|remark| remark.rule == rule);
        let mut texts: Vec<String> =
            of_rule.map(|remark| joined(&[file_and_line(&remark.location), remark.message.clone()], ": ")).collect();
        if texts.len() > 2 * REMARKS_SHOWN {
            let more = texts.drain(REMARKS_SHOWN..).count();
            texts.push(format!("and {more} more, which `--format json` lists"));
        }
        let title = paint(style::of(Severity::Note), &format!("note[{rule}]"));
        lines.extend(texts.iter().map(|text| format!("{title}: {}", printable(text))));
    }
    lines
}

/// In the order of their first appearance.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn render(page: Page, finding: &Finding, texts: &mut Texts<'_>) -> Vec<String> {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let related = finding.related.iter().map(|related| (&related.location, Some(related.message.as_str())));
    let marks: Vec<Mark<'_>> = [(&finding.location, None)].into_iter().chain(related).collect();
    let names = names_in(finding, &marks);
    let mut group = Group::with_title(level.primary_title(printable(&finding.message)).id(finding.rule));
    for file in distinct(marks.iter().filter_map(|(place, _)| place.file.as_deref())) {
        let here: Vec<Mark<'_>> =
            marks.iter().copied().filter(|(place, _)| place.file.as_deref() == Some(file)).collect();
        if Some(file) != finding.location.file.as_deref() {
            group = group.element(Padding);
        }
        group = group.element(Origin::path(printable(&heading(here[0].0))));
        group = group.elements(texts.get_mut(file).and_then(|(text, locator)| snippet(&here, &names, text, locator)));
    }
    let gutter = marks.iter().filter_map(|(place, _)| place.span).map(|span| span.start.line).max().unwrap_or(0);
    for (name, text) in notes(finding) {
        let lines = wrap(&printable(&text), page.width.saturating_sub(format!("{gutter} = {name}: ").len()));
        group = group.element(Level::NOTE.with_name(name).message(lines.join("\n")));
    }
    // The renderer would work a heading out from the quote, so a snippet has no path, and its empty heading goes.
    let is_empty_heading = |line: &&str| strip_str(line).to_string().trim() == ":::";
    RENDERER.render(&[group]).lines().filter(|line| !is_empty_heading(line)).map(String::from).collect()
}

/// The words of its message, and of its places' objects and paths.
fn names_in<'f>(finding: &'f Finding, marks: &[Mark<'f>]) -> Vec<&'f str> {
    let places = marks.iter().flat_map(|&(place, _)| place.object.iter().chain([&place.path]));
    let words = places.chain([&finding.message]).flat_map(|text| text.split([' ', '`', ',', '/', '[', ']']));
    words.flat_map(|word| word.split('.').chain([word])).filter(|word| word.contains(char::is_alphabetic)).collect()
}

fn heading(place: &Location) -> String {
    let column = place.span.map(|span| format!(":{}", span.start.column)).unwrap_or_default();
    let object = place.object.as_ref().map(|object| format!(" ({object})")).unwrap_or_default();
    format!("{}{column}{object}", file_and_line(place))
}

/// The marked lines of one file. The renderer gets only their quotes, and a cut for each line between.
fn snippet(
    marks: &[Mark<'_>],
    names: &[&str],
    text: &str,
    locator: &mut Locator<'_>,
) -> Option<Snippet<'static, Annotation<'static>>> {
    let mut by_line: BTreeMap<usize, Vec<(Span, Option<&str>)>> = BTreeMap::new();
    for &(place, label) in marks {
        if let Some(span) = place.span {
            by_line.entry(span.start.line).or_default().push((span, label));
        }
    }
    let first = *by_line.first_key_value()?.0;
    let (mut source, mut annotations, mut next) = (String::new(), Vec::new(), first);
    for (number, marks) in by_line {
        source += &if number == next + 1 { "...\n".into() } else { "\n".repeat(number - next) };
        let line = locator.line(number);
        let within = |offset: usize| offset.min(line.end) - line.start;
        let ranges: Vec<_> = marks
            .iter()
            .map(|(span, _)| within(locator.offset(span.start))..within(locator.offset(span.end)))
            .collect();
        let quoted = quote(&text[line.clone()], &ranges, names);
        for (range, (_, label)) in quoted.marks.iter().zip(marks) {
            let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
            annotations
                .push(kind.span(source.len() + range.start..source.len() + range.end).label(label.map(printable)));
        }
        source.extend([&quoted.text, "\n"]);
        next = number + 1;
    }
    Some(Snippet::source(source).line_start(first).annotations(annotations))
}

fn notes(finding: &Finding) -> Vec<(&'static str, String)> {
    let unquoted = finding.related.iter().filter(|related| related.location.span.is_none());
    let mut notes: Vec<_> = unquoted.map(|related| ("note", related.message.clone())).collect();
    if finding.cluster != finding.location.file {
        notes.extend(finding.cluster.clone().map(|cluster| ("cluster", cluster)));
    }
    if !finding.rejected_by.is_empty() {
        notes.push(("refused by", finding.rejected_by.join(", ")));
    }
    notes.extend(finding.help.clone().map(|help| ("help", help)));
    notes.extend(finding.fix.as_ref().map(|fix| (if fix.safe { "fix" } else { "unsafe fix" }, fix.title.clone())));
    notes
}
