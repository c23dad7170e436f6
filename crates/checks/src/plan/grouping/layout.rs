//! What there is to group, and where it lies.

use super::position::{self, Position};
use super::{Chosen, Entry};
use crate::plan::{Bundle, Statement};
use netvet_base::source::{File, folder_of};

pub struct Layout<'s> {
    pub statements: &'s [Statement],
    pub bundles: &'s [Bundle],
    pub files: &'s [File],
    /// Of the files.
    pub paths: &'s [String],
    /// The user's own clusters.
    pub chosen: Vec<Chosen>,
    /// The folder that holds every file.
    pub(super) top: &'s str,
    /// Of the bundles.
    positions: Vec<Position>,
}

impl<'s> Layout<'s> {
    pub fn new(
        statements: &'s [Statement],
        bundles: &'s [Bundle],
        files: &'s [File],
        paths: &'s [String],
        chosen: Vec<Chosen>,
    ) -> Layout<'s> {
        let top = common_folder(paths);
        let positions = position::of_all(bundles, statements, paths, top.len());
        Layout { statements, bundles, files, paths, chosen, top, positions }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> + 's {
        let of_bundle = |(bundle, own): (usize, &'s Bundle)| {
            own.statements.iter().enumerate().map(move |(position, &statement)| Entry { statement, bundle, position })
        };
        self.bundles.iter().enumerate().flat_map(of_bundle)
    }

    pub(super) fn statement(&self, entry: Entry) -> &'s Statement {
        &self.statements[entry.statement]
    }

    pub(super) fn position(&self, bundle: usize) -> &Position {
        &self.positions[bundle]
    }

    /// Of the bundle's file, or of the file that defines it.
    pub fn path(&self, bundle: usize) -> &'s str {
        &self.paths[self.bundles[bundle].file]
    }

    pub(super) fn folder(&self, entry: Entry) -> &'s str {
        folder_of(self.path(entry.bundle))
    }

    /// Whether the path is that of a sample, of test data or of an archive.
    pub fn is_aside(&self, path: &str) -> bool {
        Position::of(&path[self.top.len()..]).is_aside
    }
}

/// The folder of a path, and each above it.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| folder.strip_suffix('/').map(folder_of))
}

fn common_folder(paths: &[String]) -> &str {
    let first = paths.first().map_or("", String::as_str);
    folders_above(first).find(|folder| paths.iter().all(|path| path.starts_with(folder))).unwrap_or("")
}
