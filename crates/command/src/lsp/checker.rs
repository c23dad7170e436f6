//! Keeps an editor's diagnostics in step with its folders and open documents.

use super::client::Client;
use super::findings::diagnostic;
use super::snapshot::Snapshot;
use super::unsaved::Document;
use crate::failure::Failure;
use crate::locations::contains;
use crate::output::words::count;
use crate::session::Session;
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};
use netvet_checks::report::{Finding, LeftOut, Report};
use netvet_checks::rules::NOTHING_CHECKED;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const TYPING_PAUSE: Duration = Duration::from_millis(150);
/// A build or a checkout changes files by the thousand.
const DISK_PAUSE: Duration = Duration::from_secs(1);

pub struct Checker<'s> {
    session: &'s Session<'s>,
    /// Absolute.
    pub folders: BTreeSet<String>,
    documents: Vec<Document>,
    snapshots: Vec<Snapshot>,
    /// Set while the snapshots are out of date.
    pause: Option<Duration>,
    /// The files that have diagnostics.
    marked: Vec<Uri>,
    /// What the user has been told, and is still so.
    problems: BTreeSet<String>,
}

impl<'s> Checker<'s> {
    pub fn new(session: &'s Session<'s>) -> Checker<'s> {
        Checker {
            session,
            folders: BTreeSet::new(),
            documents: Vec::new(),
            snapshots: Vec::new(),
            pause: None,
            marked: Vec::new(),
            problems: BTreeSet::new(),
        }
    }

    /// How long the editor must be silent before the next check, if one is due.
    pub fn pause(&self) -> Option<Duration> {
        self.pause
    }

    pub fn check_soon(&mut self) {
        self.pause = Some(TYPING_PAUSE);
    }

    pub fn disk_changed(&mut self) {
        self.pause.get_or_insert(DISK_PAUSE);
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.iter().find(|document| document.uri == *uri)
    }

    pub fn open(&mut self, document: Document) {
        self.close(&document.uri);
        self.documents.push(document);
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.retain(|document| document.uri != *uri);
        self.check_soon();
    }

    pub fn edit(&mut self, uri: &Uri, version: i32, text: String) {
        let Some(document) = self.documents.iter_mut().find(|document| document.uri == *uri) else { return };
        (document.version, document.text) = (version, text);
        // Where a check has failed, any edit may mend it.
        if self.locate(uri).is_some() || !self.problems.is_empty() {
            self.check_soon();
        }
    }

    /// The last check that had a use for an open document, and its name there.
    pub fn locate(&self, uri: &Uri) -> Option<(&Snapshot, &str)> {
        self.snapshots.iter().find_map(|snapshot| Some((snapshot, snapshot.name_of(uri)?)))
    }

    pub fn check_if_due(&mut self) {
        if self.pause.is_some() {
            self.check();
        }
    }

    pub fn check(&mut self) {
        self.pause = None;
        self.snapshots.clear();
        let mut problems = BTreeSet::new();
        for outcome in self.check_all() {
            match outcome {
                Ok(snapshot) => {
                    problems.extend(problems_of(&snapshot));
                    self.snapshots.push(snapshot);
                }
                Err(Failure(cause)) => {
                    problems.insert(format!("nothing is checked: {cause}"));
                }
            }
        }
        self.publish();
        for problem in problems.difference(&self.problems) {
            Client(self.session.host).warn(problem);
        }
        self.problems = problems;
    }

    fn check_all(&self) -> Vec<Result<Snapshot, Failure>> {
        let holders = |path: &str| self.folders.iter().filter(|folder| contains(folder, path)).count();
        // A folder inside another is checked with it.
        let outermost = self.folders.iter().filter(|folder| holders(folder) == 1);
        let strays = self.documents.iter().filter(|document| document.path.as_deref().map_or(0, holders) == 0);
        let of_folders = outermost.map(|folder| Snapshot::of_folder(self.session, folder, &self.documents));
        of_folders.chain(strays.map(|document| Snapshot::of_document(self.session, document))).collect()
    }

    fn publish(&mut self) {
        let mut current: Vec<(Uri, Vec<Diagnostic>)> = Vec::new();
        for snapshot in &self.snapshots {
            let mut by_file: BTreeMap<&str, Vec<Diagnostic>> = BTreeMap::new();
            for finding in shown(snapshot) {
                if let Some(file) = &finding.location.file {
                    by_file.entry(file).or_default().push(diagnostic(finding, snapshot));
                }
            }
            current.extend(by_file.into_iter().map(|(file, diagnostics)| (snapshot.uri_of(file), diagnostics)));
        }
        let mut cleared = std::mem::replace(&mut self.marked, current.iter().map(|(uri, _)| uri.clone()).collect());
        cleared.retain(|uri| !self.marked.contains(uri));
        // Clearing comes first, since two spellings of a URI can name one file.
        for (uri, diagnostics) in cleared.into_iter().map(|uri| (uri, Vec::new())).chain(current) {
            let version = self.document(&uri).map(|document| document.version);
            Client(self.session.host).notify::<PublishDiagnostics>(PublishDiagnosticsParams {
                uri,
                diagnostics,
                version,
            });
        }
    }
}

/// An editor starts the server for any YAML, most of which is none of netvet's business.
fn shown(snapshot: &Snapshot) -> impl Iterator<Item = &Finding> {
    snapshot.report.findings.iter().filter(|finding| finding.rule != NOTHING_CHECKED.id)
}

/// What the report has to say of no line of any file.
fn problems_of(snapshot: &Snapshot) -> Vec<String> {
    let Report { left_out, summary, .. } = &snapshot.report;
    let placeless = shown(snapshot).filter(|finding| finding.location.file.is_none());
    let unread = left_out.iter().filter(|file| file.may_hide_faults);
    placeless
        .map(|finding| finding.message.clone())
        .chain(unread.map(|LeftOut { file, reason, .. }| format!("skipped {file}: {reason}")))
        .chain((summary.omitted > 0).then(|| format!("not listed: {}", count(summary.omitted, "finding"))))
        .collect()
}
