//! What a verdict rests on: the clusters that were found, what they lacked, and why each file joined.

use super::escape::printable;
use super::style::bold;
use super::words::{count, joined};
use netvet_checks::plan::Reason;
use netvet_checks::report::{ClusterAccount, Lacked, Report, SetAside};
use netvet_engine::ClusterFile;

/// More than this many are counted, and left to `describe`.
const NAMED: usize = 3;

/// A sentence or two for the end of a report.
pub fn sentences(report: &Report) -> String {
    let mut sentences = Vec::new();
    if report.summary.checked > 0 {
        sentences.extend([clusters_found(&report.clusters), lacked(&report.clusters)]);
    }
    if !report.unjoined.is_empty() {
        let files = some(report.unjoined.iter());
        sentences.push(format!("Joined to none, since several fit: {files}; see `clusters` in .netvet.yaml."));
    }
    if !report.set_aside.is_empty() {
        sentences.push(format!("Set aside {}; `netvet files` says why.", count(report.set_aside.len(), "file")));
    }
    let unread = some(report.left_out.iter().filter(|file| file.may_hide_faults).map(|file| &file.file));
    if !unread.is_empty() {
        sentences.push(format!("Could not read {unread}."));
    }
    joined(&sentences, " ")
}

fn clusters_found(clusters: &[ClusterAccount]) -> String {
    match clusters {
        [] => "No cluster found.".into(),
        [ClusterAccount { files: 1, .. }] => String::new(),
        [ClusterAccount { name, files, guessed, declared, .. }] => {
            let guesses = if *guessed > 0 { format!(", {guessed} by a guess") } else { String::new() };
            let subject = if *declared { format!("Cluster {}", printable(name)) } else { "One cluster".into() };
            format!("{subject}: {}{guesses}.", count(files, "file"))
        }
        _ => format!("{}: {}.", count(clusters.len(), "cluster"), some(clusters.iter().map(|cluster| &cluster.name))),
    }
}

fn lacked(clusters: &[ClusterAccount]) -> String {
    let (mut facts, mut lacking) = (Vec::new(), 0);
    for cluster in clusters {
        // The summary has a line for the site.
        let lacks: Vec<_> = cluster.lacks.iter().filter(|lack| !matches!(lack.fact, Lacked::SiteNetworks)).collect();
        lacking += usize::from(!lacks.is_empty());
        for fact in lacks.into_iter().map(|lack| name_of(lack.fact)) {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
    }
    match (lacking, clusters.len()) {
        (0, _) => String::new(),
        (_, 1) => format!("Not known: {}.", facts.join(", ")),
        _ => format!("Not known in {lacking} of them: {}.", facts.join(", ")),
    }
}

fn some<'n>(mut names: impl Iterator<Item = &'n String>) -> String {
    let first: Vec<String> = names.by_ref().take(NAMED).map(|name| printable(name)).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

pub fn name_of(fact: Lacked) -> &'static str {
    match fact {
        Lacked::PodRange => "pod range",
        Lacked::ServiceRange => "service range",
        Lacked::NodeAddresses => "node addresses",
        Lacked::Cni => "CNI",
        Lacked::LoadBalancerPools => "load-balancer pools",
        Lacked::SiteNetworks => "reserved networks",
    }
}

fn why(reason: Reason) -> &'static str {
    match reason {
        Reason::Declares => "declares it",
        Reason::Settings => "the settings say so",
        Reason::Reference => "names it",
        Reason::Bundle => "comes with the others",
        Reason::Addresses => "its addresses show it",
        Reason::Folder => "guess: by its folder",
        Reason::Name => "guess: by a name in its path",
        Reason::OnlyCluster => "guess: there is one cluster",
        Reason::Together => "guess: given together",
    }
}

/// A cluster's files, under the reasons that they joined for.
pub fn file_lines(files: &[ClusterFile]) -> Vec<String> {
    let mut groups: Vec<Vec<String>> = Vec::new();
    for ClusterFile { file, reason, tool, deployed_by, .. } in files {
        let deployment = match (tool, deployed_by) {
            (Some(tool), Some(from)) if deployed_by != file => format!(" ({tool}, from {from})"),
            _ => String::new(),
        };
        let heading = printable(&format!("{}{deployment}:", why(*reason)));
        let line = format!("  {}", printable(file.as_deref().unwrap_or_default()));
        match groups.iter_mut().find(|group| group[0] == heading) {
            Some(group) => group.push(line),
            None => groups.push(vec![heading, line]),
        }
    }
    [vec![bold("FILES")], groups.concat()].concat()
}

pub fn unjoined_lines(Report { unjoined, .. }: &Report) -> Vec<String> {
    if unjoined.is_empty() {
        return Vec::new();
    }
    let files = unjoined.iter().map(|file| format!("  {}", printable(file)));
    [String::new(), bold("Joined to no cluster, since several fit:")].into_iter().chain(files).collect()
}

/// The files that were set aside, under their reasons.
pub fn set_aside_lines(Report { set_aside, .. }: &Report) -> Vec<String> {
    let mut by_reason: Vec<&SetAside> = set_aside.iter().collect();
    by_reason.sort_by_key(|file| &file.reason);
    let mut lines = Vec::new();
    for files in by_reason.chunk_by(|a, b| a.reason == b.reason) {
        lines.extend([String::new(), bold(&format!("Set aside, since {}:", printable(&files[0].reason)))]);
        lines.extend(files.iter().map(|file| format!("  {}", printable(&file.file))));
    }
    lines
}
