//! A group of documents, and why each is in it.

use netvet_base::order::Order;
use serde::Serialize;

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
    /// A guess that is borne out: it names the cluster's endpoint, or has addresses on its nodes' network alone.
    Addresses,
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
    pub(super) position: usize,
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
    pub dilemmas: Vec<Dilemma>,
}

/// Some of a group's statements, which may be for any of several clusters.
pub struct Dilemma {
    /// Sorted.
    pub statements: Vec<usize>,
    /// By the position of their groups.
    pub candidates: Vec<usize>,
    /// The addresses show that it is one of these, and not a cluster that is out of sight.
    pub is_borne_out: bool,
}

impl Group {
    pub(super) fn new(basis: Basis, members: Vec<Member>) -> Group {
        Group { members, basis, chosen_name: None, environment: None, dilemmas: Vec::new() }
    }

    /// Each once, in the order that they are deployed in, whichever of them other clusters share.
    pub fn statements(&self) -> impl Iterator<Item = usize> {
        let distinct = self.members.chunk_by(|a, b| a.entry.statement == b.entry.statement);
        let mut entries: Vec<Entry> = distinct.map(|same| same[0].entry).collect();
        entries.order_by_key(|entry| (entry.bundle, entry.position));
        entries.into_iter().map(|entry| entry.statement)
    }

    /// Those that no guess put here.
    pub fn sure_statements(&self) -> impl Iterator<Item = usize> {
        self.statements()
            .filter(|&statement| self.memberships(statement).iter().any(|member| !member.reason.is_guess()))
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
            !memberships.is_empty() && memberships.iter().all(|member| member.reason.is_guess())
        };
        let holds_all = |first: &Member| {
            let holds =
                |&other: &usize| self.memberships(other).iter().any(|member| member.entry.bundle == first.entry.bundle);
            statements.iter().all(holds)
        };
        statements.iter().any(is_guessed) && !self.memberships(statements[0]).iter().any(holds_all)
    }
}

/// Where a document that declares no cluster goes.
#[derive(Clone)]
pub enum Answer {
    /// More than one where overlays share a declaration, or the user lists a file twice.
    Joins(Vec<usize>, Reason),
    /// It is a cloud's resource, for those of its bundle's several clusters that it bears on.
    IsSharedOut,
    /// It stays with the rest of its bundle.
    Stays(Basis),
    /// It is compared with nothing.
    StandsAlone(Basis),
    /// No declared cluster is its own.
    Undeclared,
}
