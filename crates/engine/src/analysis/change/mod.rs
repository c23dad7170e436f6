//! Holds the input against a base: which faults it brings, and what it does to addresses.

mod known;
mod pairing;
mod side;
mod update;

pub use known::remove_known;
pub use side::Side;
pub use update::account_for_update;

use super::cluster::Cluster;
use netvet_base::finding::{Draft, Findings, Severity};
use netvet_base::source::Place;
use netvet_checks::plan::{Difference, Layout, differences};
use netvet_checks::report::AddressChange;
use netvet_checks::rules::{self, NOT_COMPARED, Versions};
use std::collections::HashSet;

pub fn compare(base: Side<'_, '_>, now: Side<'_, '_>) -> (Vec<Draft>, Vec<AddressChange>) {
    // A dump or a state holds much that no repository does, and the other way round.
    let is_snapshot = base.layout.files.len() == 1 && now.layout.files.len() > 1;
    let (mut drafts, mut changes, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    let pairs = pairing::pair(base, now);
    for &(was, is) in &pairs {
        let before = was.map(|cluster| cluster.plan.register()).unwrap_or_default();
        let after = is.map(|cluster| cluster.plan.register()).unwrap_or_default();
        let mut differences = differences(&before, &after);
        if is_snapshot {
            differences.retain(|difference| difference.was.is_some() && difference.is.is_some());
        }
        let name = is.map(|is| &*is.plan.name).or(was.map(|was| &*was.plan.name)).unwrap_or_default();
        // Clusters that share a network would each list it.
        let is_new = |change: &AddressChange| {
            let cluster = if change.holder.is_empty() { name } else { "" };
            seen.insert((cluster, change.kind, change.holder.clone(), change.from.clone(), change.to.clone()))
        };
        changes.extend(differences.iter().filter_map(|difference| described(name, difference)).filter(is_new));
        if let Some((was, is)) = was.zip(is).filter(|(_, is)| !is_throwaway(is, now.layout)) {
            let mut findings = Findings::default();
            rules::check_change(
                &Versions { before: &was.plan, after: &is.plan, differences: &differences },
                &mut findings,
            );
            drafts.extend(findings.drafts.into_iter().map(|draft| Draft { clusters: vec![is.index], ..draft }));
        }
    }
    if is_snapshot && pairs.iter().all(|(was, is)| was.is_none() || is.is_none()) {
        let mut findings = Findings::default();
        let message = "nothing in the base could be paired with a cluster or network here".into();
        findings
            .add(&NOT_COMPARED, &Place::nowhere(), message)
            .severity(Severity::Warning)
            .help("Give the files of one cluster.");
        drafts.append(&mut findings.drafts);
    }
    (drafts, changes)
}

/// It is made afresh each time, so no change can hurt it.
fn is_throwaway(cluster: &Cluster<'_>, layout: &Layout<'_>) -> bool {
    cluster.group.statements().any(|statement| layout.statements[statement].is_throwaway)
}

fn described(cluster: &str, &Difference { was, is }: &Difference<'_>) -> Option<AddressChange> {
    let either = is.or(was)?;
    let (from, to) = (was.map(|was| was.value()), is.map(|is| is.value()));
    Some(AddressChange { cluster: cluster.into(), kind: either.usage, holder: either.holder.clone(), from, to })
}
