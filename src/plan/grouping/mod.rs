//! Which documents belong together. A wrong join is the likeliest source of false alarms, so a tie joins nothing.
//! Membership is many to many: a statement is in every cluster that one of its bundles joins.

mod declared;
mod joining;

use super::{Bundle, Statement};
use crate::source::folder_of;
use declared::Declared;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Grouping {
    Auto,
    One,
    None,
}

/// Why a statement is in its cluster, from the surest reason to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Declares,
    UserSaysSo,
    Reference,
    /// One file holds them, or one tool deploys them.
    Bundle,
    Folder,
}

impl Reason {
    pub fn is_guess(self) -> bool {
        self >= Reason::Folder
    }
}

/// A statement in one of its bundles.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub statement: usize,
    pub bundle: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub entry: Entry,
    pub reason: Reason,
}

/// The members of one cluster, sorted. A statement that came by two bundles is there twice.
pub struct Group(pub Vec<Member>);

impl Group {
    /// Each once, in input order.
    pub fn statements(&self) -> impl Iterator<Item = usize> {
        self.0.chunk_by(|a, b| a.entry.statement == b.entry.statement).map(|same| same[0].entry.statement)
    }

    fn memberships(&self, statement: usize) -> &[Member] {
        let start = self.0.partition_point(|member| member.entry.statement < statement);
        &self.0[start..self.0.partition_point(|member| member.entry.statement <= statement)]
    }

    /// Whether only a guess puts these statements in one cluster.
    pub fn rests_on_guess(&self, statements: &[usize]) -> bool {
        let is_guessed = |&statement: &usize| self.memberships(statement).iter().all(|own| own.reason.is_guess());
        let holds_all = |first: &Member| {
            let holds =
                |&other: &usize| self.memberships(other).iter().any(|own| own.entry.bundle == first.entry.bundle);
            statements.iter().all(holds)
        };
        statements.iter().any(is_guessed) && !self.memberships(statements[0]).iter().any(holds_all)
    }
}

/// What there is to group.
#[derive(Clone, Copy)]
pub struct Layout<'s> {
    pub statements: &'s [Statement],
    pub bundles: &'s [Bundle],
    /// Of the files.
    pub paths: &'s [String],
}

impl<'s> Layout<'s> {
    fn entries(self) -> impl Iterator<Item = Entry> + 's {
        let of_bundle = |(bundle, own): (usize, &'s Bundle)| {
            own.statements.iter().map(move |&statement| Entry { statement, bundle })
        };
        self.bundles.iter().enumerate().flat_map(of_bundle)
    }

    fn statement(self, entry: Entry) -> &'s Statement {
        &self.statements[entry.statement]
    }

    fn folder(self, entry: Entry) -> &'s str {
        folder_of(&self.paths[self.bundles[entry.bundle].file])
    }
}

/// The clusters, in the order of their first statements.
pub fn group(layout: Layout<'_>, grouping: Grouping) -> Vec<Group> {
    let told = |entry| Member { entry, reason: Reason::UserSaysSo };
    let mut clusters: Vec<Vec<Member>> = match grouping {
        Grouping::One => vec![layout.entries().map(told).collect()],
        Grouping::None => layout.entries().map(|entry| vec![told(entry)]).collect(),
        Grouping::Auto => joining::join(layout, &Declared::find(layout)),
    };
    clusters.retain(|members| !members.is_empty());
    for members in &mut clusters {
        members.sort_unstable();
    }
    clusters.sort_by_key(|members| members[0].entry);
    clusters.into_iter().map(Group).collect()
}
