//! A finding that rests on a guessed join is a warning at most, claims no component's verdict, and says how to confirm it.

use super::Cluster;
use super::dilemmas::Trials;
use crate::clusters::ClusterPaths;
use netvet_base::finding::{Components, Draft, Severity};
use netvet_base::source::Place;
use netvet_checks::plan::{Layout, Reason, Statement, Territory};
use netvet_checks::rules::LOAD_BALANCER_ADDRESS;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

/// Each draft is still one cluster's alone.
pub fn doubt(
    drafts: &mut [Draft],
    clusters: &[Cluster<'_>],
    layout: &Layout<'_>,
    settings: &ClusterPaths,
    trials: &mut Trials<'_, '_>,
) {
    let territory = LazyCell::new(|| Territory::new(layout));
    let mut paths_by_cluster = HashMap::new();
    for draft in drafts.iter_mut().filter(|draft| draft.is_cross_check) {
        let [index] = draft.clusters[..] else { continue };
        let Cluster { group, plan, .. } = &clusters[index];
        let statements: Vec<usize> = draft.places().filter_map(|place| place.object.statement).collect();
        if !group.rests_on_guess(&statements) || (draft.severity == Severity::Error && trials.bear_out(draft, index)) {
            continue;
        }
        let is_far_fetched = draft.rule.id == LOAD_BALANCER_ADDRESS.id && !shows_one_network(&clusters[index]);
        let most = if is_far_fetched { Severity::Note } else { Severity::Warning };
        (draft.severity, draft.rejected_by) = (draft.severity.min(most), Components::default());

        let (paths, declarers) = paths_by_cluster.entry(index).or_insert_with(|| {
            let declarers = group.members.iter().filter(|member| member.reason == Reason::Declares);
            (territory.of(group), declarers.map(|member| member.entry.bundle).collect::<Vec<_>>())
        });
        let parties = statements.iter().flat_map(|&statement| group.memberships(statement));
        let bundles = parties.map(|member| member.entry.bundle).chain(declarers.iter().copied());
        let paths = settings.written(bundles.map(|bundle| paths[&bundle]));
        let advice = format!(
            "That these files make one cluster is a guess: confirm it in .netvet.yaml with `clusters: {{{}: [{}]}}`.",
            in_yaml(&plan.name),
            paths.iter().map(|path| in_yaml(path)).collect::<Vec<_>>().join(", "),
        );
        draft.explain(&advice);
    }
}

/// The same for what rests on an unknown module, or on another deployment's network. What lies wholly in that network
/// is for its own deployment to report.
pub fn doubt_networks(drafts: &mut Vec<Draft>, clusters: &[Cluster<'_>], statements: &[Statement]) {
    let is_guess = |draft: &Draft| {
        draft
            .places()
            .any(|place| place.object.statement.and_then(|at| statements.get(at)).is_some_and(|it| it.is_guessed))
    };
    let key = |draft: &Draft, place: &Place| (draft.rule.id, place.object.file, place.span.start);
    let sure = drafts.iter().filter(|draft| !is_guess(draft));
    let sure: HashSet<_> = sure.flat_map(|draft| draft.places().map(|place| key(draft, place))).collect();
    // What is found for certain needs no guess.
    drafts.retain(|draft| !is_guess(draft) || !draft.places().all(|place| sure.contains(&key(draft, place))));
    drafts.retain_mut(|draft| {
        // A change's finding may cite the base, whose statements are others.
        let cited = draft.places().filter_map(|place| {
            statements.get(place.object.statement?).filter(|_| !clusters.is_empty() || place.is_same(&draft.place))
        });
        let cited: Vec<&Statement> = cited.collect();
        let is_borrowed = |statement: &&Statement| {
            let mut holders = draft.clusters.iter().filter_map(|&cluster| clusters.get(cluster));
            statement.is_borrowed || holders.any(|cluster| cluster.borrowed.contains(&statement.index))
        };
        let advice = if !cited.is_empty() && cited.iter().all(is_borrowed) && draft.clusters.len() < 2 {
            return false;
        } else if cited.iter().any(|statement| statement.is_guessed) {
            "What the module does is out of sight, so this is a guess from the names of its inputs."
        } else if cited.iter().any(is_borrowed) {
            "The network is another deployment's, and that this one uses it is inferred."
        } else {
            return true;
        };
        if draft.severity > Severity::Note {
            (draft.severity, draft.rejected_by) = (Severity::Warning, Components::default());
            draft.help = Some(draft.help.take().map_or(advice.into(), |help| format!("{help} {advice}")));
        }
        true
    });
}

/// With no cluster, pool or provider in sight, two deployments that pin one address are as likely two sites.
fn shows_one_network(cluster: &Cluster<'_>) -> bool {
    let plan = &cluster.plan;
    cluster.is_declared()
        || !plan.load_balancer_pools.is_empty()
        || plan.load_balancers.iter().any(|service| service.provider.is_some())
}

fn in_yaml(text: &str) -> String {
    let is_plain = text.chars().all(|character| character.is_ascii_alphanumeric() || "./_-".contains(character));
    if is_plain { text.into() } else { serde_json::Value::from(text).to_string() }
}
