//! Which documents belong together. A wrong join is the likeliest source of false alarms, so a tie joins nothing.
//! Membership is many to many: a statement is in every cluster that one of its bundles joins.

mod chosen;
mod declared;
mod gathering;
mod guessing;
mod joining;
mod layout;
mod names;
mod position;
mod rivals;
mod territory;

pub use chosen::Chosen;
pub use layout::Layout;
pub use position::stage;
pub use territory::Territory;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    Auto,
    One,
    None,
}

/// Why a document is in its cluster, from the surest reason to the least sure. From `folder` on, it is a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "JoinReason"))]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Declares,
    Settings,
    Reference,
    /// One file holds them, or one tool deploys them.
    Bundle,
    /// The one cluster in its folder, or in the nearest above.
    Folder,
    /// The cluster's name is a part of its path, or is what its tool deploys it to.
    Name,
    /// The input has one real cluster.
    OnlyCluster,
    /// The files came together, and none of them declares a cluster.
    Together,
}

impl Reason {
    pub fn is_guess(self) -> bool {
        self >= Reason::Folder
    }
}

/// What makes a group of documents a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// An installer's document or the user's settings declare it.
    Declared,
    /// Its documents seem to be one cluster's, whose declaration is out of sight.
    Gathered,
    /// It could be part of any of several clusters.
    Tied,
    /// A sample, a disabled add-on, or a patch without its base.
    Aside,
}

/// A statement in one of its bundles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub statement: usize,
    pub bundle: usize,
    /// Among the bundle's statements.
    position: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub entry: Entry,
    pub reason: Reason,
}

pub struct Group {
    /// Sorted. A statement that came by two bundles is there twice.
    pub members: Vec<Member>,
    pub basis: Basis,
    /// What the user calls it.
    pub chosen_name: Option<String>,
    /// What the paths or the tools call it, for want of a better name.
    pub environment: Option<String>,
}

impl Group {
    fn new(basis: Basis, members: Vec<Member>) -> Group {
        Group { members, basis, chosen_name: None, environment: None }
    }

    /// Each once, in the order that they are deployed in, whichever of them other clusters share.
    pub fn statements(&self) -> impl Iterator<Item = usize> {
        let distinct = self.members.chunk_by(|a, b| a.entry.statement == b.entry.statement);
        let mut entries: Vec<Entry> = distinct.map(|same| same[0].entry).collect();
        entries.sort_unstable_by_key(|entry| (entry.bundle, entry.position));
        entries.into_iter().map(|entry| entry.statement)
    }

    pub fn memberships(&self, statement: usize) -> &[Member] {
        let start = self.members.partition_point(|member| member.entry.statement < statement);
        &self.members[start..self.members.partition_point(|member| member.entry.statement <= statement)]
    }

    /// Whether only a guess puts these statements in one cluster.
    pub fn rests_on_guess(&self, statements: &[usize]) -> bool {
        // A statement that is no member is a neighbouring cluster's, which a tool deploys with this one.
        let is_guessed = |&statement: &usize| {
            let memberships = self.memberships(statement);
            !memberships.is_empty() && memberships.iter().all(|own| own.reason.is_guess())
        };
        let holds_all = |first: &Member| {
            let holds =
                |&other: &usize| self.memberships(other).iter().any(|own| own.entry.bundle == first.entry.bundle);
            statements.iter().all(holds)
        };
        statements.iter().any(is_guessed) && !self.memberships(statements[0]).iter().any(holds_all)
    }
}

/// The clusters, in the order of their first statements.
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
        group.members.sort_unstable();
    }
    groups.sort_by_key(|group| group.members[0].entry);
    groups
}
