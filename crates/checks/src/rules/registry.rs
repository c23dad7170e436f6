//! What a topic lists beside each of its rules.

use super::shared::allocation::Allocation;
use crate::plan::{Bond, Plan};
use netvet_base::finding::Findings;

/// A rule's cross-check, by what it looks at. Formats may raise the rule as well.
pub enum CrossCheck {
    Cluster(fn(&Plan<'_>, &mut Findings)),
    /// The second part runs after every other check, so that none of them defers to its findings.
    ClusterAndLast(fn(&Plan<'_>, &mut Findings), fn(&Plan<'_>, &mut Findings)),
    Allocation(fn(&Plan<'_>, &Allocation<'_>, &mut Findings)),
    Link(fn(&LinkedPair<'_, '_>, &mut Findings)),
    AllClusters(fn(&[&Plan<'_>], &mut Findings)),
    /// It has none: only formats, resolvers or the engine raise it.
    Elsewhere,
}

/// Two clusters that must reach each other.
pub struct LinkedPair<'l, 'f> {
    pub plans: [&'l Plan<'f>; 2],
    pub bond: Bond<'f>,
}
