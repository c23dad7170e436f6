//! The report that callers get. Byte offsets become lines and columns here, and nowhere else.

mod account;
mod edits;
mod merge;
mod settings;

pub use account::{Account, AddressChange, ClusterAccount, Lack, Lacked, LeftOut, SetAside};
pub use merge::merge;
pub use settings::{Level, apply_settings};

use netvet_base::finding::{Draft, Minor, Severity};
use netvet_base::limits;
use netvet_base::source::{File, Locator, Place, Position, Segment};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// False exactly when there is an error.
    pub valid: bool,
    /// The release that it was judged by. Of several clusters, the newest: `describe` gives each one's.
    pub kubernetes_version: String,
    pub findings: Vec<Finding>,
    pub summary: Summary,
    /// The clusters that were found.
    pub clusters: Vec<ClusterAccount>,
    /// Files that could be part of any of several clusters, and so were compared with none.
    pub unjoined: Vec<String>,
    /// The files of the option `leftOut`.
    pub left_out: Vec<LeftOut>,
    /// With a base: what differs from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub changes: Option<Vec<AddressChange>>,
    /// Files that bear on addresses, and were compared with no cluster since they seem not to be in use.
    pub set_aside: Vec<SetAside>,
}

#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    /// Documents that were read.
    pub checked: usize,
    /// Documents of kinds that netvet does not know.
    pub skipped: usize,
    /// Values that could not be known.
    pub unchecked: usize,
    /// Findings that are counted and not listed.
    pub omitted: usize,
    /// Findings that the `baseline` option lists, which are neither listed nor counted above.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub in_baseline: Option<usize>,
    /// The same, of the findings that the `base` has too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_base: Option<usize>,
    /// A cluster has ranges, and no node address or reserved network to check them against.
    pub site_unknown: bool,
    /// Routes and addresses in `reserved` that are not the site's: default, loopback, or the cluster's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub routes_left_out: Option<usize>,
    /// In an update, the documents that were compared with an old version.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub compared: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    #[cfg_attr(feature = "typescript", ts(type = "RuleId"))]
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The real components that refuse it. Empty when only netvet objects.
    pub rejected_by: Vec<&'static str>,
    /// Named only when there are several, and it is one's alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
    #[serde(flatten)]
    pub location: Location,
    pub related: Vec<Related>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Location {
    /// Absent for an input with no name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Starts at 0. Empty documents are not counted.
    pub document: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    pub path: String,
    pub segments: Vec<Segment>,
    /// Absent for parsed objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

/// `end` is exclusive.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Span {
    pub start: Position,
    pub end: Position,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Related {
    pub message: String,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fix {
    pub title: String,
    /// It keeps the meaning that the text has, or plainly was meant to have.
    pub safe: bool,
    pub edits: Vec<Edit>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Edit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub span: Span,
    pub text: String,
}

pub fn version_name(minor: Minor) -> String {
    format!("1.{minor}")
}

/// Turns places into locations.
pub struct SourceMap<'f> {
    files: &'f [File],
    /// For each file, of its text and of its old version.
    locators: Vec<[Locator<'f>; 2]>,
}

impl<'f> SourceMap<'f> {
    pub fn new(files: &'f [File]) -> SourceMap<'f> {
        let texts = files.iter().map(|file| [&file.text, file.old.as_deref().unwrap_or("")]);
        SourceMap { files, locators: texts.map(|texts| texts.map(Locator::new)).collect() }
    }

    fn name(&self, place: &Place) -> Option<String> {
        let file = self.files.get(place.object.file)?;
        if !place.object.is_old {
            return file.name.clone();
        }
        // Never the new text's name, or an editor would mark that.
        file.old_name.clone().or_else(|| Some(format!("{} (old)", file.name.as_deref().unwrap_or("input"))))
    }

    fn span(&mut self, place: &Place) -> Option<Span> {
        let file = place.object.file;
        if self.files.get(file)?.parsed {
            return None;
        }
        let locator = &mut self.locators[file][usize::from(place.object.is_old)];
        Some(Span { start: locator.position(place.span.start), end: locator.position(place.span.end) })
    }

    pub fn locate(&mut self, place: &Place) -> Location {
        let (document, object) = (place.object.document, place.object.label.clone());
        Location {
            file: self.name(place),
            document,
            object,
            path: place.path(),
            segments: place.segments(),
            span: self.span(place),
        }
    }

    /// `clusters` holds the name to give each cluster's findings, if any.
    pub fn report(
        &mut self,
        drafts: Vec<Draft>,
        mut summary: Summary,
        account: Account,
        version: Minor,
        clusters: &[Option<String>],
    ) -> Report {
        let count = |severity| drafts.iter().filter(|draft| draft.severity == severity).count();
        (summary.errors, summary.warnings, summary.notes) =
            (count(Severity::Error), count(Severity::Warning), count(Severity::Note));
        // Where not all can be listed, the gravest are.
        let for_warnings = limits::LISTED_FINDINGS.saturating_sub(summary.errors);
        let mut room = [for_warnings.saturating_sub(summary.warnings), for_warnings, limits::LISTED_FINDINGS];
        let mut findings = Vec::new();
        for draft in drafts {
            match room[draft.severity as usize].checked_sub(1) {
                Some(left) => room[draft.severity as usize] = left,
                None => {
                    summary.omitted += 1;
                    continue;
                }
            }
            let cluster = if let [only] = draft.clusters[..] { clusters[only].clone() } else { None };
            findings.push(self.finding(draft, cluster));
        }
        let Account { clusters, unjoined, set_aside, left_out, changes } = account;
        Report {
            valid: summary.errors == 0,
            kubernetes_version: version_name(version),
            findings,
            summary,
            clusters,
            unjoined,
            left_out,
            changes,
            set_aside,
        }
    }

    fn finding(&mut self, draft: Draft, cluster: Option<String>) -> Finding {
        let Draft { rule, severity, message, help, rejected_by, place, related, fix, .. } = draft;
        let related =
            related.into_iter().map(|(message, place)| Related { message, location: self.locate(&place) }).collect();
        let fix = fix.and_then(|fix| {
            let files = self.files;
            let text_of = |place: &Place| files.get(place.object.file).map_or("", |file| &file.text);
            let edits = fix
                .edits
                .into_iter()
                .flat_map(|(place, text)| edits::around_hidden_words(place.clone(), text, text_of(&place)))
                .map(|(place, text)| Some(Edit { file: self.name(&place), span: self.span(&place)?, text }));
            Some(Fix { title: fix.title, safe: fix.safe, edits: edits.collect::<Option<_>>()? })
        });
        Finding {
            rule: rule.id,
            severity,
            message,
            help,
            rejected_by: rejected_by.names(),
            cluster,
            location: self.locate(&place),
            related,
            fix,
        }
    }
}
