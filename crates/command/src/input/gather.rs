//! The files that some paths stand for.

use super::project::Project;
use super::read::{self, STANDARD_INPUT};
use super::{encoding, found, walk};
use crate::failure::{Failure, cause_of};
use crate::session::Session;
use netvet_base::limits;
use netvet_base::source::File;
use netvet_checks::report::LeftOut;
use netvet_engine::{Error, relevance};
use std::collections::HashSet;

pub struct Gathered {
    /// Those that are named come first.
    pub files: Vec<File>,
    /// For each named file, its path as it was given.
    pub named: Vec<String>,
    /// Standard input as it came, if that was asked for.
    pub piped: Vec<u8>,
    pub left_out: Vec<LeftOut>,
    /// What a search did not open. Folders that overlap give a path twice.
    pub passed_over: Vec<(String, walk::Pass)>,
}

pub fn gather(
    session: &Session<'_>,
    paths: &[String],
    project: &Project,
    keeps_piped: bool,
) -> Result<Gathered, Failure> {
    let is_folder = |path: &String| path != STANDARD_INPUT && session.is_folder(path);
    let (mut folders, mut named): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(is_folder);
    let mut seen = HashSet::new();
    named.retain(|path| seen.insert(session.here.absolute(path)));
    let (mut files, mut piped) = (Vec::new(), Vec::new());
    for path in &named {
        let bytes = read_named(session, path)?;
        if keeps_piped && path == STANDARD_INPUT {
            piped.clone_from(&bytes);
        }
        files.push(named_file(session, path, bytes)?);
    }

    let on_disk = files.iter().zip(&named).filter(|(_, path)| *path != STANDARD_INPUT);
    let beside = on_disk.flat_map(|(file, _)| relevance::folders_beside(&file.path(), &file.text));
    folders.extend(beside.filter(is_folder));
    let (mut names, mut left_out, mut passed_over) = (Vec::new(), Vec::new(), Vec::new());
    for folder in &folders {
        session.console.progress("Looking for files…");
        let found = walk::search(session, folder, project)
            .map_err(|error| Failure::cannot(format!("read {folder}"), cause_of(&error)))?;
        let mut is_new = |name: &String| seen.insert(session.here.absolute(name));
        names.extend(found.files.into_iter().filter(&mut is_new));
        let unreadable = found.unreadable.iter().filter(|(name, _)| is_new(name));
        left_out.extend(unreadable.map(|(name, error)| LeftOut::unread(name, cause_of(error))));
        passed_over.extend(found.passed_over);
    }
    let taken: usize = files.iter().map(|file| file.text.len()).sum();
    Error::check_size(taken)?;
    if !names.is_empty() {
        let (found, skipped) = found::read(session, &names, limits::INPUT_BYTES - taken);
        files.extend(found);
        left_out.extend(skipped);
    }
    Ok(Gathered { files, named, piped, left_out, passed_over })
}

pub fn one_file(session: &Session<'_>, path: &str) -> Result<File, Failure> {
    named_file(session, path, read_named(session, path)?)
}

fn cannot_read(path: &str, cause: String) -> Failure {
    Failure::cannot(format!("read {}", if path == STANDARD_INPUT { "standard input" } else { path }), cause)
}

fn read_named(session: &Session<'_>, path: &str) -> Result<Vec<u8>, Failure> {
    read::bytes(session.host, path).map_err(|error| cannot_read(path, cause_of(&error)))
}

fn named_file(session: &Session<'_>, path: &str, bytes: Vec<u8>) -> Result<File, Failure> {
    let name = if path == STANDARD_INPUT {
        netvet_base::paths::STANDARD_INPUT_NAME.into()
    } else {
        session.here.name_of(path)
    };
    let text = encoding::into_text(bytes);
    relevance::require_text(&name, &text).map_err(|left_out| cannot_read(path, left_out.reason))?;
    Ok(File { name: Some(name), text, required: true, ..File::default() })
}
