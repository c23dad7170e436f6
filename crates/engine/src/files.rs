//! `files`: what became of each file, and why.

use super::Error;
use super::analysis::{Analysis, Survey, set_aside, surest_members};
use super::options::Options;
use crate::Engine;
use netvet_base::finding::Severity;
use netvet_base::source::File;
use netvet_checks::plan::{Basis, Grouping, Reason};
use netvet_checks::report::LeftOut;
use netvet_checks::rules::{STRAY_CHARACTER, SYNTAX_ERROR, UNCHECKED_VALUE, UNQUOTED_IPV6, UNREAD_ADDRESSING};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FilesResult {
    /// In the order given, and then those of the option `leftOut`.
    pub files: Vec<FileFate>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FileFate {
    /// Empty for an input with no name.
    pub file: String,
    pub fate: Fate,
    /// The names of those that it is part of.
    pub clusters: Vec<String>,
    /// A clause.
    pub reason: String,
}

/// Of the fates of a file's documents, the last in this list counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Unrelated,
    Alone,
    Unread,
    SetAside,
    Cluster,
}

pub fn files(engine: Engine, files: &[File], options: Options) -> Result<FilesResult, Error> {
    let mut choices = options.check()?;
    // A finding that the user has silenced still says what became of its file.
    (choices.baseline, choices.levels) = (None, Vec::new());
    let survey = Survey::of(engine, files, &choices)?;
    let analysis = survey.check(&choices, Grouping::Auto)?;
    let unrelated = |name: &Option<String>| FileFate {
        file: name.clone().unwrap_or_default(),
        fate: Fate::Unrelated,
        clusters: Vec::new(),
        reason: "nothing in it bears on a cluster's addresses".into(),
    };
    let mut result = FilesResult { files: files.iter().map(|file| unrelated(&file.name)).collect() };
    result.add_clusters(&analysis);
    for (file, reason) in set_aside(&analysis) {
        result.decide(file, Fate::SetAside, reason);
    }
    result.add_unread(&survey, &analysis);
    result.add_others(&analysis);
    for LeftOut { file, reason, may_hide_faults } in choices.left_out.iter().cloned() {
        let fate = if may_hide_faults { Fate::Unread } else { Fate::Unrelated };
        result.files.push(FileFate { file, fate, clusters: Vec::new(), reason });
    }
    Ok(result)
}

impl FilesResult {
    fn decide(&mut self, file: usize, fate: Fate, reason: String) {
        if let Some(file) = self.files.get_mut(file).filter(|file| file.fate < fate) {
            (file.fate, file.reason) = (fate, reason);
        }
    }

    fn add_clusters(&mut self, analysis: &Analysis<'_>) {
        let layout = &analysis.layout;
        for cluster in
            analysis.listed().filter(|cluster| matches!(cluster.group.basis, Basis::Declared | Basis::Gathered))
        {
            for (file, member) in surest_members(&cluster.group, layout) {
                let bundle = &layout.bundles[member.entry.bundle];
                let reason = match (bundle.tool, member.reason) {
                    (Some(tool), Reason::Bundle) => format!("{tool} deploys it with the cluster's other files"),
                    (_, reason) => why_joined(reason).into(),
                };
                self.join(file, &cluster.plan.name, reason);
                if let Some(tool) = bundle.tool.filter(|_| bundle.file != file) {
                    self.join(bundle.file, &cluster.plan.name, format!("it tells {tool} what to deploy"));
                }
            }
        }
    }

    fn join(&mut self, file: usize, cluster: &str, reason: String) {
        self.decide(file, Fate::Cluster, reason);
        let clusters = &mut self.files[file].clusters;
        if clusters.last().is_none_or(|last| last != cluster) {
            clusters.push(cluster.into());
        }
    }

    fn add_unread(&mut self, survey: &Survey<'_>, analysis: &Analysis<'_>) {
        let loses_document = [&SYNTAX_ERROR, &STRAY_CHARACTER, &UNQUOTED_IPV6, &UNCHECKED_VALUE, &UNREAD_ADDRESSING];
        let of_no_statement = analysis.drafts.iter().filter(|draft| draft.place.object.statement.is_none());
        for draft in of_no_statement.filter(|draft| loses_document.iter().any(|rule| rule.id == draft.rule.id)) {
            let prefix = if draft.severity == Severity::Error { "it does not parse: " } else { "" };
            self.decide(draft.place.object.file, Fate::Unread, format!("{prefix}{}", draft.message));
        }
        for range in &survey.reading.unread {
            self.decide(range.file, Fate::Unread, format!("netvet does not know what reads its `{}`", range.key));
        }
    }

    /// The files that were read, and are in no cluster.
    fn add_others(&mut self, analysis: &Analysis<'_>) {
        for cluster in &analysis.clusters {
            for (file, _) in surest_members(&cluster.group, &analysis.layout) {
                let reason = match cluster.group.basis {
                    Basis::Tied => "it could be part of any of several clusters",
                    _ => "no cluster in sight is its own",
                };
                self.decide(file, Fate::Alone, reason.into());
            }
        }
        for statement in analysis.layout.statements {
            self.decide(statement.file, Fate::Alone, "it was checked, and holds nothing to compare".into());
        }
    }
}

fn why_joined(reason: Reason) -> &'static str {
    match reason {
        Reason::Declares => "it declares the cluster",
        Reason::Settings => "the settings say so",
        Reason::Reference => "it names the cluster",
        Reason::Bundle => "it shares a file with the cluster's other documents",
        Reason::Addresses => "its addresses are the cluster's",
        Reason::Folder => "a guess: it is the nearest cluster",
        Reason::Name => "a guess: its path has the cluster's name",
        Reason::OnlyCluster => "a guess: there is no other cluster",
        Reason::Together => "a guess: these files came together",
    }
}
