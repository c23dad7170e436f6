//! Files that seem to set a cluster's ranges, and that no format read.

use super::Cluster;
use netvet_base::finding::{Draft, Findings, Severity};
use netvet_base::paths;
use netvet_base::source::{Object, Place};
use netvet_checks::formats::{Reading, UnreadRange};
use netvet_checks::plan::{Layout, Role};
use netvet_checks::rules::UNREAD_ADDRESSING;
use std::collections::HashSet;
use std::rc::Rc;

/// The file that marks each kind of program, and how to get from it something that netvet reads.
const PROGRAMS: [(&str, &str, &str); 3] = [
    ("cdk.json", "CDK", "Check what it writes: `cdk synth | netvet check -`."),
    (
        "Pulumi.yaml",
        "Pulumi",
        "Keep its ranges in the stack's settings, or check `kubectl get nodes,servicecidrs -o yaml | netvet check -`.",
    ),
    ("jsonnetfile.json", "Jsonnet", "Check what it writes: `jsonnet main.jsonnet | netvet check -`."),
];

pub fn find(reading: &Reading, layout: &Layout<'_>, clusters: &[Cluster<'_>], drafts: &[Draft]) -> Vec<Draft> {
    // A file that does not parse, or whose range is faulty, has its finding already.
    let errors = drafts.iter().filter(|draft| draft.severity == Severity::Error);
    let mut reported: HashSet<usize> = errors.map(|draft| draft.place.object.file).collect();

    let has_ranges = clusters.iter().any(|cluster| has_real_ranges(cluster, layout));
    let severity = if has_ranges { Severity::Note } else { Severity::Warning };
    let place_in = |file, span| Place::in_text(Rc::new(Object { file, ..Object::default() }), span);
    let mut findings = Findings::default();
    for &(file, tool) in &reading.unfollowed {
        let message = format!("what this file sets was not read: `netvet/documents` does not follow {tool}");
        findings
            .add(&UNREAD_ADDRESSING, &place_in(file, 0..0), message)
            .severity(severity)
            .help("Check it with `netvet`, or give the documents that it makes.");
        reported.insert(file);
    }
    for &UnreadRange { file, ref key, ref span } in &reading.unread {
        if reported.contains(&file) || (layout.is_aside(file) && !layout.files[file].required) {
            continue;
        }
        let message = format!("`{key}` seems to set a cluster's range, and netvet did not read it");
        findings.add(&UNREAD_ADDRESSING, &place_in(file, span.clone()), message).severity(severity);
    }
    for (marker, tool, help) in PROGRAMS {
        let is_marker =
            |&file: &usize| paths::file_name(&layout.files[file].path()) == marker && !layout.is_aside(file);
        // The program itself is never opened, so nothing shows that it makes a cluster.
        if let Some(file) = (0..layout.files.len()).find(is_marker).filter(|_| !has_ranges) {
            let message = format!("netvet does not run {tool} programs, so a cluster that one makes was not read");
            findings.add(&UNREAD_ADDRESSING, &place_in(file, 0..0), message).severity(Severity::Note).help(help);
        }
    }
    findings.drafts
}

/// A throw-away cluster's ranges do not stand in for those of the cluster that was not read.
fn has_real_ranges(cluster: &Cluster<'_>, layout: &Layout<'_>) -> bool {
    let is_throwaway = cluster.group.members.iter().any(|member| {
        let statement = &layout.statements[member.entry.statement];
        statement.is_throwaway || (statement.declares() && layout.is_aside(layout.bundles[member.entry.bundle].file))
    });
    !is_throwaway && cluster.plan.in_use.iter().any(|range| range.role != Role::ExtraServices)
}
