//! What there is to group, and where it lies.

use super::membership::Entry;
use super::position::{self, Position};
use crate::plan::{Bundle, Statement};
use netvet_base::paths::Paths;
use netvet_base::source::{File, folder_of};

pub struct Chosen {
    pub name: String,
    /// Its files, by their index.
    pub files: Vec<usize>,
}

impl Chosen {
    pub(super) fn lists(&self, file: usize) -> bool {
        self.files.binary_search(&file).is_ok()
    }
}

pub struct Layout<'s> {
    pub statements: &'s [Statement],
    pub bundles: &'s [Bundle],
    pub files: &'s [File],
    /// Of the files.
    pub paths: &'s Paths<'s>,
    /// The user's own clusters.
    pub chosen: Vec<Chosen>,
    /// Of the bundles.
    positions: Vec<Position>,
}

impl<'s> Layout<'s> {
    pub fn new(
        statements: &'s [Statement],
        bundles: &'s [Bundle],
        files: &'s [File],
        paths: &'s Paths<'s>,
        chosen: Vec<Chosen>,
    ) -> Layout<'s> {
        let positions = position::of_all(bundles, statements, paths, &|file| is_listed(&chosen, file));
        Layout { statements, bundles, files, paths, chosen, positions }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> + 's {
        let of_bundle = |(bundle, Bundle { statements, .. }): (usize, &'s Bundle)| {
            statements.iter().enumerate().map(move |(position, &statement)| Entry { statement, bundle, position })
        };
        self.bundles.iter().enumerate().flat_map(of_bundle)
    }

    pub(super) fn statement(&self, entry: Entry) -> &'s Statement {
        &self.statements[entry.statement]
    }

    pub(super) fn position(&self, bundle: usize) -> &Position {
        &self.positions[bundle]
    }

    /// Whether what it declares is kind's cluster or the like, a sample, or test data.
    pub fn is_throwaway(&self, entry: Entry) -> bool {
        self.position(entry.bundle).is_aside
            || self.bundles[entry.bundle].is_unused
            || self.statement(entry).is_throwaway
    }

    /// Of the bundle's file, or of the file that defines it.
    pub fn path(&self, bundle: usize) -> &'s str {
        &self.paths.all()[self.bundles[bundle].file]
    }

    pub(super) fn folder(&self, entry: Entry) -> &'s str {
        folder_of(self.path(entry.bundle))
    }

    /// Whether the file is a sample, test data or the like, which the user does not list as a cluster's.
    pub fn is_aside(&self, file: usize) -> bool {
        self.paths.classification(file).aside.is_some() && !is_listed(&self.chosen, file)
    }
}

fn is_listed(chosen: &[Chosen], file: usize) -> bool {
    chosen.iter().any(|cluster| cluster.lists(file))
}
