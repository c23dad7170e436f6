//! Which documents belong together. A wrong join is the likeliest source of false alarms, so a tie joins nothing.
//! Membership is many to many: a statement is in every cluster that one of its bundles joins.

mod catchment;
mod chosen;
mod declared;
mod evidence;
mod gathering;
mod guessing;
mod joining;
mod layout;
mod membership;
mod names;
mod position;
mod rivals;
mod sites;
mod territory;
mod topology;

pub use layout::{Chosen, Layout};
pub use membership::{Basis, Dilemma, Entry, Group, Member, Reason};
pub use territory::Territory;

use super::Part;
use netvet_base::order::Order;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    Auto,
    One,
    None,
}

/// The clusters, in the order of their first statements. Networks, which several may share, count last.
pub fn group(layout: &Layout<'_>, grouping: Grouping) -> Vec<Group> {
    let told = |entries: Vec<Entry>| {
        let declares = entries.iter().any(|&entry| layout.statement(entry).declares());
        let members = entries.into_iter().map(|entry| Member { entry, reason: Reason::Settings }).collect();
        Group::new(if declares { Basis::Declared } else { Basis::Gathered }, members)
    };
    let mut groups = match grouping {
        Grouping::One => vec![told(layout.entries().collect())],
        Grouping::None => layout.entries().map(|entry| told(vec![entry])).collect(),
        Grouping::Auto => joining::join(layout),
    };
    groups.retain(|group| !group.members.is_empty());
    for group in &mut groups {
        group.members.order();
    }
    groups.order_by_key(|group| {
        let mut entries = group.members.iter().map(|member| member.entry);
        entries.find(|&entry| layout.statement(entry).part != Part::Infrastructure).unwrap_or(group.members[0].entry)
    });
    if grouping == Grouping::Auto {
        evidence::weigh(layout, &mut groups);
    }
    groups
}
