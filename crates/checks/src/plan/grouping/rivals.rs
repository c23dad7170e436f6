//! A cluster runs one environment. Where guesses bring it `dev` and `prod`, they are never compared with each other.

use super::guessing::Guesser;
use super::layout::Layout;
use super::membership::{Entry, Group, Member};
use netvet_base::order::in_key_order;
use netvet_base::paths::{PRODUCTION, is_scratch, stage};
use std::collections::{HashMap, HashSet};

/// Each tool has its own names: Flux's `home` and Ansible's `site` may well be one cluster.
type Environment<'l> = (Option<&'static str>, &'l str);

/// The cluster as each environment that it may run, and the entries of those that it cannot.
pub fn separate(
    layout: &Layout<'_>,
    guesser: &Guesser<'_, '_>,
    cluster: usize,
    group: Group,
) -> (Vec<Group>, Vec<Entry>) {
    let environment = |member: &Member| -> Option<Environment<'_>> {
        let name = layout.position(member.entry.bundle).environment.as_deref()?;
        let matters = member.reason.is_guess() && !layout.statement(member.entry).facts.is_empty();
        matters.then_some((layout.bundles[member.entry.bundle].tool, name))
    };
    let mut by_environment: HashMap<Environment<'_>, Vec<Member>> = HashMap::new();
    let mut common = Vec::new();
    for &member in &group.members {
        match environment(&member) {
            Some(environment) => by_environment.entry(environment).or_default().push(member),
            None => common.push(member),
        }
    }
    let names_a_cluster =
        |environment: &Environment<'_>| layout.position(by_environment[environment][0].entry.bundle).names_a_cluster;
    let possible = possible(guesser, cluster, by_environment.keys().copied().collect(), &names_a_cluster);

    // Where no tool has two, the stages decide: what has no stage goes with each.
    let has_rival = |&(tool, name): &Environment<'_>| possible.iter().any(|other| other.0 == tool && other.1 != name);
    let variant = |environment: &Environment<'_>| match stage(environment.1) {
        _ if has_rival(environment) => Some(environment.1.to_string()),
        stage => stage.map(String::from),
    };
    let mut variants: HashMap<String, Vec<Member>> = HashMap::new();
    let mut turned_away = Vec::new();
    for (environment, members) in in_key_order(by_environment) {
        match (possible.contains(&environment), variant(&environment)) {
            (false, _) => turned_away.extend(members.iter().map(|member| member.entry)),
            (true, None) => common.extend(members),
            (true, Some(name)) => variants.entry(name).or_default().extend(members),
        }
    }
    if variants.len() < 2 {
        common.extend(variants.into_values().flatten());
        return (vec![Group { members: common, ..group }], turned_away);
    }
    let copy = |(name, members): (String, Vec<Member>)| Group {
        members: [&common[..], &members].concat(),
        basis: group.basis,
        chosen_name: group.chosen_name.clone(),
        environment: Some(name),
        dilemmas: Vec::new(),
    };
    (in_key_order(variants).into_iter().map(copy).collect(), turned_away)
}

/// Those of the offered environments that the cluster may be running.
fn possible<'l>(
    guesser: &Guesser<'_, '_>,
    cluster: usize,
    mut offered: HashSet<Environment<'l>>,
    names_a_cluster: &dyn Fn(&Environment<'l>) -> bool,
) -> HashSet<Environment<'l>> {
    let names = &guesser.names;
    let tools_that_name_it: HashSet<_> =
        offered.iter().filter(|offer| names.is_of(cluster, offer.1)).map(|offer| offer.0).collect();
    let has_scratch_elsewhere = guesser.has_scratch_cluster() && !guesser.is_throwaway(cluster);
    let is_scratch_cluster = guesser.has_scratch_cluster() && guesser.is_throwaway(cluster);
    offered.retain(|&(tool, name)| {
        let is_other_stage =
            stage(name).zip(names.stage_of(cluster)).is_some_and(|(stage, of_cluster)| stage != of_cluster);
        let is_elsewhere = if is_scratch(name) { has_scratch_elsewhere } else { is_scratch_cluster };
        let is_anothers = tools_that_name_it.contains(&tool) || names.is_taken(name) || is_other_stage || is_elsewhere;
        names.is_of(cluster, name) || !is_anothers
    });

    // Overlays may all be made from one declaration. Of several clusters that a tool names, it is one at most.
    let mut by_tool: HashMap<Option<&str>, Vec<Environment<'l>>> = HashMap::new();
    for environment in offered.iter().filter(|offer| names_a_cluster(offer) && !names.is_of(cluster, offer.1)) {
        by_tool.entry(environment.0).or_default().push(*environment);
    }
    for rivals in by_tool.values().filter(|rivals| rivals.len() > 1) {
        let is_production = |environment: &&Environment<'_>| stage(environment.1) == Some(PRODUCTION);
        let is_decided = rivals.iter().filter(is_production).count() == 1;
        for rival in rivals.iter().filter(|rival| !(is_decided && is_production(rival))) {
            offered.remove(rival);
        }
    }
    offered
}
