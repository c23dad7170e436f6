//! Every address that is written anywhere in the input, and which clusters each file belongs to.

use crate::analysis::Cluster;
use crate::analysis::sharing::Users;
use crate::baseline::Baseline;
use crate::unopened::{Search, Unopened};
use netvet_base::finding::Move;
use netvet_base::limits;
use netvet_base::net::mention::{Mention, mentions};
use netvet_base::net::{Interval, IntervalIndex};
use netvet_base::source::{File, Place, folder_of};
use netvet_checks::plan::{Holding, Statement};
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

/// A mention, by its file and first byte.
pub type Spot = (usize, usize);

pub struct Territory<'a> {
    pub files: &'a [File],
    pub clusters: &'a [Cluster<'a>],
    pub users: Users,
    /// For each file.
    pub mentions: Vec<Vec<Mention>>,
    pub is_signed: Vec<bool>,
    /// No mention was left out for their number.
    pub is_complete: bool,
    /// For each cluster.
    pub holdings: Vec<Vec<Holding<'a>>>,
    held: Vec<IntervalIndex>,
    /// For each file, the clusters that have a document in it.
    readers: Vec<BTreeSet<usize>>,
    /// The same for each folder.
    residents: HashMap<String, BTreeSet<usize>>,
    /// The mentions that a format read for a cluster of its own.
    known: HashSet<Spot>,
    /// For each cluster: it is no mere handful of documents that may be meant for another.
    stands_alone: Vec<bool>,
    search: Search<'a>,
    unopened: OnceCell<Rc<[Unopened]>>,
}

impl<'a> Territory<'a> {
    pub fn of(
        clusters: &'a [Cluster<'a>],
        statements: &[Statement],
        files: &'a [File],
        search: Search<'a>,
    ) -> Territory<'a> {
        let mut room = limits::FACTS;
        let in_file = |file: &File| {
            // A baseline records old faults, and sets nothing.
            let text = if Baseline::is_in(&file.text) { "" } else { &file.text };
            let found: Vec<Mention> = mentions(text).take(room).collect();
            room -= found.len();
            found
        };
        let mentions = files.iter().map(in_file).collect();
        let is_any_declared = clusters.iter().any(|cluster| cluster.is_declared());
        let stands_alone =
            |cluster: &Cluster<'_>| cluster.is_declared() || (!is_any_declared && !cluster.plan.in_use.is_empty());
        let holdings: Vec<Vec<Holding<'a>>> = clusters.iter().map(|cluster| cluster.plan.holdings()).collect();
        let index = |held: &Vec<Holding<'_>>| IntervalIndex::new(held.iter().map(|holding| holding.interval).collect());
        let mut territory = Territory {
            files,
            clusters,
            users: Users::of(clusters, statements),
            mentions,
            is_signed: files.iter().map(File::is_signed).collect(),
            is_complete: room > 0,
            held: holdings.iter().map(index).collect(),
            holdings,
            readers: vec![BTreeSet::new(); files.len()],
            residents: HashMap::new(),
            known: HashSet::new(),
            stands_alone: clusters.iter().map(stands_alone).collect(),
            search,
            unopened: OnceCell::new(),
        };
        for cluster in clusters {
            territory.add_files_of(cluster, statements);
        }
        territory
    }

    fn add_files_of(&mut self, cluster: &Cluster<'_>, statements: &[Statement]) {
        let stands_alone = self.stands_alone[cluster.index];
        for statement in cluster.group.statements().map(|statement| &statements[statement]) {
            for file in statement.layers.iter().map(|&(file, _)| file).chain([statement.file]) {
                let is_new = self.readers.get_mut(file).is_some_and(|readers| readers.insert(cluster.index));
                if is_new && stands_alone {
                    self.residents.entry(folder_of(&self.files[file].path()).into()).or_default().insert(cluster.index);
                }
            }
        }
        if stands_alone {
            let spots: Vec<Spot> =
                self.holdings[cluster.index].iter().flat_map(|holding| self.spots_of(holding)).collect();
            self.known.extend(spots);
        }
    }

    /// The mentions that lie at a place.
    pub fn at(&self, place: &Place) -> &[Mention] {
        let all = self.mentions.get(place.object.file).map_or(&[][..], Vec::as_slice);
        let from = &all[all.partition_point(|mention| mention.span.start < place.span.start)..];
        &from[..from.partition_point(|mention| mention.span.end <= place.span.end)]
    }

    /// Where a holding's value is written out.
    pub fn spots_of(&self, holding: &Holding<'_>) -> Vec<Spot> {
        let found = if holding.default.is_none() { self.at(holding.place) } else { &[] };
        let inside = found.iter().filter(|mention| holding.interval.contains(mention.address));
        inside.map(|mention| (holding.place.object.file, mention.span.start)).collect()
    }

    pub fn unopened(&self) -> &[Unopened] {
        self.unopened.get_or_init(self.search)
    }

    pub fn is_known(&self, spot: Spot) -> bool {
        self.known.contains(&spot)
    }

    pub fn is_read_for(&self, file: usize, clusters: &[usize]) -> bool {
        clusters.iter().any(|cluster| self.readers[file].contains(cluster))
    }

    /// The file speaks of other clusters, and of none of these.
    pub fn is_foreign_to(&self, file: usize, clusters: &[usize]) -> bool {
        !self.is_read_for(file, clusters) && {
            let subjects = self.subjects_of(file);
            !subjects.is_empty() && subjects.iter().all(|subject| clusters.binary_search(subject).is_err())
        }
    }

    /// Those of a finding's clusters whose range it is. They move together, since they share its text.
    pub fn holders_of(&self, wish: &Move, clusters: &[usize]) -> Vec<usize> {
        let is_the_range =
            |holding: &Holding<'_>| holding.interval == wish.from.interval() && holding.place.is_same(&wish.place);
        clusters.iter().copied().filter(|&cluster| self.holdings[cluster].iter().any(is_the_range)).collect()
    }

    /// The clusters that a file speaks of: those that read it, or else those of the nearest folder that has any.
    pub fn subjects_of(&self, file: usize) -> Vec<usize> {
        let readers: Vec<usize> =
            self.readers[file].iter().copied().filter(|&reader| self.stands_alone[reader]).collect();
        if !readers.is_empty() {
            return readers;
        }
        self.residents_around(&self.files[file].path())
    }

    /// The clusters of the nearest folder that has any.
    pub fn residents_around(&self, path: &str) -> Vec<usize> {
        let mut folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""]);
        folders.find_map(|folder| self.residents.get(folder)).into_iter().flatten().copied().collect()
    }

    /// Addresses there of a cluster that one of these must reach.
    pub fn held_by_linked(&self, clusters: &[usize], interval: Interval) -> Option<Interval> {
        let mut linked = clusters.iter().flat_map(|&cluster| &self.clusters[cluster].linked_to);
        linked.find_map(|&other| Some(self.holdings[other][self.held[other].find(interval)?].interval))
    }

    /// Whether the cluster has addresses of its own there.
    pub fn holds(&self, cluster: usize, interval: Interval) -> bool {
        self.held[cluster].find(interval).is_some()
    }
}
