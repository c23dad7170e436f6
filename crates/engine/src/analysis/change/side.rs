//! One version of the input, judged by itself.

use crate::analysis::cluster::Cluster;
use netvet_base::finding::Draft;
use netvet_checks::formats::Reading;
use netvet_checks::plan::Layout;

#[derive(Clone, Copy)]
pub struct Side<'a, 's> {
    pub reading: &'a Reading,
    pub layout: &'a Layout<'s>,
    pub clusters: &'a [Cluster<'s>],
    pub drafts: &'a [Draft],
}
