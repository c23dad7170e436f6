//! Which clusters must reach each other, and the findings between them.

use super::Cluster;
use netvet_base::finding::{Draft, Findings, Severity};
use netvet_base::limits::{self, Exceeded};
use netvet_base::order::distinct_in_order;
use netvet_base::paths::stage;
use netvet_base::source::Place;
use netvet_checks::plan::cloud::Vpc;
use netvet_checks::plan::{Basis, Bond, Layout, Reason};
use netvet_checks::rules::{self, LinkedPair, UNCHECKED_VALUE};
use std::collections::{HashMap, HashSet};

/// A cluster that something may link.
struct Party<'p, 's> {
    cluster: &'p Cluster<'s>,
    /// Which of the user's links name it.
    settings: Vec<usize>,
    /// Production is in no mesh with staging, unless the user says so.
    stage: Option<&'static str>,
    declarer: Option<usize>,
}

/// The parties so far, by their positions.
#[derive(Default)]
struct Earlier {
    meeting_any: Vec<usize>,
    /// By a network that their own is peered with.
    by_peer: HashMap<*const Vpc, Vec<usize>>,
}

impl Earlier {
    /// Takes the next party in, and returns those that may have a bond with it.
    fn meet(&mut self, party: &Party<'_, '_>, position: usize) -> Vec<usize> {
        let plan = &party.cluster.plan;
        let peered = plan.home_vpc().and_then(|vpc| self.by_peer.get(&std::ptr::from_ref(vpc)));
        let mut met = peered.cloned().unwrap_or_default();
        if party.may_meet_any() {
            met = distinct_in_order(self.meeting_any.iter().copied().chain(met));
            self.meeting_any.push(position);
        }
        for peer in plan.peered_vpcs() {
            self.by_peer.entry(peer).or_default().push(position);
        }
        met
    }
}

/// Also tells each cluster whom it is linked to.
pub fn check(
    clusters: &mut [Cluster<'_>],
    layout: &Layout<'_>,
    settings: &[Vec<String>],
    sees_whole_project: bool,
) -> Result<Vec<Draft>, Exceeded> {
    let parties: Vec<Party<'_, '_>> =
        clusters.iter().filter_map(|cluster| Party::of(cluster, layout, settings)).collect();
    if parties.iter().filter(|party| party.may_meet_any()).count() > limits::LINKED_CLUSTERS {
        return Err(Exceeded("more than 10,000 clusters are in meshes and links".into()));
    }
    let (mut drafts, mut pairs) = (unknown_names(&parties, settings, sees_whole_project), Vec::new());
    let mut earlier = Earlier::default();
    for (position, second) in parties.iter().enumerate() {
        // A range that many clusters share is one cause in each.
        let mut reported = HashSet::new();
        for first in earlier.meet(second, position).into_iter().map(|first| &parties[first]) {
            let Some(bond) = first.bond(second) else { continue };
            pairs.push([first.cluster.index, second.cluster.index]);
            if pairs.len() > limits::LINKED_PAIRS {
                return Err(Exceeded("more than 500,000 pairs of clusters are in meshes, peerings and links".into()));
            }
            let mut findings = Findings::default();
            rules::check_link(&LinkedPair { plans: [&first.cluster.plan, &second.cluster.plan], bond }, &mut findings);
            for mut draft in findings.drafts {
                if reported.insert((draft.rule.id, draft.place.object.file, draft.place.span.clone())) {
                    doubt(&mut draft, bond, [first, second]);
                    draft.clusters = vec![first.cluster.index, second.cluster.index];
                    drafts.push(draft);
                }
            }
        }
    }
    for [a, b] in pairs {
        clusters[a].linked_to.push(b);
        clusters[b].linked_to.push(a);
    }
    Ok(drafts)
}

/// The findings between real clusters that nothing need link, since they may be on one LAN.
pub fn check_neighbours(clusters: &[Cluster<'_>], layout: &Layout<'_>) -> Vec<Draft> {
    let is_real = |cluster: &&Cluster<'_>| {
        let mut members = cluster.group.members.iter();
        members.any(|member| member.reason == Reason::Declares && !layout.is_throwaway(member.entry))
    };
    let real: Vec<&Cluster<'_>> = clusters.iter().filter(is_real).collect();
    let mut findings = Findings::default();
    if real.len() > 1 {
        rules::check_together(&real.iter().map(|cluster| &cluster.plan).collect::<Vec<_>>(), &mut findings);
    }
    for draft in &mut findings.drafts {
        draft.clusters = draft.clusters.iter().map(|&at| real[at].index).collect();
    }
    findings.drafts
}

impl<'p, 's> Party<'p, 's> {
    fn of(cluster: &'p Cluster<'s>, layout: &Layout<'_>, settings: &[Vec<String>]) -> Option<Party<'p, 's>> {
        let Cluster { group, plan, .. } = cluster;
        let names_it = |&link: &usize| settings[link].iter().any(|name| answers_to(cluster, name));
        let settings: Vec<usize> = (0..settings.len()).filter(names_it).collect();
        let may_be_linked = !(settings.is_empty() && plan.meshes.is_empty() && plan.infrastructure.peerings.is_empty());
        if !may_be_linked || !matches!(group.basis, Basis::Declared | Basis::Gathered) {
            return None;
        }
        let declarer = group.members.iter().find(|member| member.reason == Reason::Declares).map(|member| member.entry);
        let path = layout.files[layout.bundles[declarer.unwrap_or(group.members[0].entry).bundle].file].path();
        let stage = [group.environment.as_deref().unwrap_or(""), &plan.name, &path].into_iter().find_map(stage);
        Some(Party { cluster, settings, stage, declarer: declarer.map(|entry| entry.statement) })
    }

    /// A mesh or a setting names clusters, where a peering leads to them.
    fn may_meet_any(&self) -> bool {
        !(self.settings.is_empty() && self.cluster.plan.meshes.is_empty())
    }

    fn bond(&self, other: &Party<'_, 's>) -> Option<Bond<'s>> {
        let (ours, theirs) = (&self.cluster.plan, &other.cluster.plan);
        if self.settings.iter().any(|link| other.settings.contains(link)) {
            return Some(Bond::Setting);
        }
        let is_copy = self.declarer.is_some() && self.declarer == other.declarer;
        let stages_differ = self.stage.zip(other.stage).is_some_and(|(a, b)| a != b);
        // A name that says its stage cannot be another stage's namesake.
        let is_meant = |bond: &Bond<'_>| match bond {
            Bond::Mesh { sides, is_named: true } if sides.iter().all(|side| stage(&side.name).is_some()) => true,
            _ => !stages_differ && !is_copy,
        };
        ours.mesh_with(theirs).filter(is_meant).or_else(|| ours.is_peered_with(theirs).then_some(Bond::Peering))
    }
}

/// `name (environment)` answers to each of its parts. `*` takes only clusters that are declared.
fn answers_to(cluster: &Cluster<'_>, name: &str) -> bool {
    let declared = &cluster.plan.name;
    (name == "*" && cluster.is_declared())
        || declared == name
        || declared.split_once(" (").is_some_and(|(stem, _)| stem == name)
        || cluster.group.environment.as_deref() == Some(name)
}

/// A finding that rests on an inferred link, or on a guessed join, is a warning at most.
fn doubt(draft: &mut Draft, bond: Bond<'_>, parties: [&Party<'_, '_>; 2]) {
    let meshes =
        if let Bond::Mesh { sides, .. } = bond { sides.map(|side| side.place.object.statement) } else { [None; 2] };
    let is_guessed = |party: &&Party<'_, '_>| {
        let group = &party.cluster.group;
        let all = draft.places().map(|place| place.object.statement).chain(meshes).chain([party.declarer]).flatten();
        group.rests_on_guess(&all.filter(|&statement| !group.memberships(statement).is_empty()).collect::<Vec<_>>())
    };
    let advice = if matches!(bond, Bond::Mesh { is_named: false, .. }) {
        let [a, b] = parties.map(|party| serde_json::Value::from(party.cluster.plan.name.as_str()));
        format!("That the two are in one mesh is a guess: confirm it in .netvet.yaml with `links: [[{a}, {b}]]`.")
    } else if parties.iter().any(is_guessed) {
        "Which files make these clusters is a guess: confirm it in .netvet.yaml with `clusters`.".into()
    } else {
        return;
    };
    draft.severity = draft.severity.min(Severity::Warning);
    draft.explain(&advice);
}

/// Where only a part of the project is in sight, the cluster may be in another.
fn unknown_names(parties: &[Party<'_, '_>], settings: &[Vec<String>], sees_whole_project: bool) -> Vec<Draft> {
    let mut findings = Findings::default();
    let is_found = |name: &&String| parties.iter().any(|party| answers_to(party.cluster, name));
    for names in settings.iter().filter(|names| sees_whole_project || names.iter().any(|name| is_found(&name))) {
        for name in names.iter().filter(|name| *name != "*" && !is_found(name)) {
            let message =
                format!("`links` names `{name}`, and no cluster here is called that, so its link was not checked");
            let severity = if sees_whole_project { Severity::Warning } else { Severity::Note };
            findings.add(&UNCHECKED_VALUE, &Place::nowhere(), message).severity(severity);
        }
    }
    findings.drafts
}
