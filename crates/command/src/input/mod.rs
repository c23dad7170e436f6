//! From a command line to the files and options of an operation.

pub mod encoding;
mod found;
mod ignores;
pub mod project;
pub mod read;
mod walk;

use crate::arguments::{Judgement, Selection};
use crate::failure::{Failure, Status, cause_of};
use crate::output::words::count;
use crate::session::Session;
use netvet_base::limits;
use netvet_base::source::File;
use netvet_checks::report::{LeftOut, Report};
use netvet_engine::{Error, Options, relevance};
use project::Project;
use read::STANDARD_INPUT;
use std::collections::HashSet;

/// Past this many, standard error leaves the skipped files to the report.
const NAMED_SKIPPED_FILES: usize = 10;

pub struct Input {
    /// Those that the user named come first.
    pub files: Vec<File>,
    /// For each named file, its path as the user gave it.
    named: Vec<String>,
    /// Standard input as it came, which only `fix` keeps.
    pub piped: Vec<u8>,
    left_out: Vec<LeftOut>,
    pub project: Project,
}

impl Input {
    pub fn load(
        session: &Session<'_>,
        command: &str,
        selection: &Selection,
        judgement: &Judgement,
    ) -> Result<Input, Failure> {
        let is_folder = |path: &String| path != STANDARD_INPUT && session.is_folder(path);
        let (mut folders, mut named): (Vec<_>, Vec<_>) = selection.paths.iter().cloned().partition(is_folder);
        check_operands(selection, judgement, &folders).map_err(|problem| Failure::usage(command, problem))?;
        let mut seen = HashSet::new();
        named.retain(|path| seen.insert(session.here.absolute(path)));
        let (mut files, mut piped) = (Vec::new(), Vec::new());
        for path in &named {
            let bytes = read_named(session, path)?;
            if command == "fix" && path == STANDARD_INPUT {
                piped.clone_from(&bytes);
            }
            files.push(named_file(session, path, bytes)?);
        }
        if let Some(path) = &judgement.old {
            let old = named_file(session, path, read_named(session, path)?)?;
            (files[0].old, files[0].old_name) = (Some(old.text), old.name);
        }
        let project = Project::load(session, selection, judgement)?;

        let on_disk = files.iter().zip(&named).filter(|(_, path)| *path != STANDARD_INPUT);
        let beside = on_disk.flat_map(|(file, _)| relevance::folders_beside(&file.path(), &file.text));
        folders.extend(beside.filter(is_folder));
        let (mut names, mut left_out) = (Vec::new(), Vec::new());
        for folder in &folders {
            session.console.progress("Looking for files…");
            let found = walk::search(session, folder, &project)
                .map_err(|error| Failure::cannot(format!("read {folder}"), cause_of(&error)))?;
            let mut is_new = |name: &String| seen.insert(session.here.absolute(name));
            names.extend(found.files.into_iter().filter(&mut is_new));
            let unreadable = found.unreadable.iter().filter(|(name, _)| is_new(name));
            left_out.extend(unreadable.map(|(name, error)| LeftOut::unread(name, cause_of(error))));
        }
        let taken: usize = files.iter().map(|file| file.text.len() + file.old.as_ref().map_or(0, String::len)).sum();
        Error::check_size(taken)?;
        if !names.is_empty() {
            let (found, skipped) = found::read(session, &names, limits::INPUT_BYTES - taken);
            files.extend(found);
            left_out.extend(skipped);
        }
        name_skipped_files(session, &left_out);
        session.console.progress(&format!("Checking {}…", count(files.len(), "file")));
        Ok(Input { files, named, piped, left_out, project })
    }

    pub fn options(&self) -> Result<Options, Failure> {
        let mut options: Options = netvet_engine::decode(self.project.options.clone().into())?;
        options.left_out = Some(self.left_out.clone());
        Ok(options)
    }

    /// Where a file was read from.
    pub fn path(&self, file: usize) -> &str {
        self.named.get(file).or(self.files[file].name.as_ref()).expect("a found file has a name")
    }

    pub fn status_of(&self, report: &Report) -> Status {
        let is_in_doubt = report.summary.warnings > 0 || self.left_out.iter().any(|file| file.may_hide_faults);
        if !report.valid || (self.project.is_strict && is_in_doubt) { Status::Faults } else { Status::Clean }
    }
}

fn check_operands(selection: &Selection, judgement: &Judgement, folders: &[String]) -> Result<(), &'static str> {
    let all = selection.paths.iter().chain(&judgement.old).chain(&selection.reserved);
    if selection.paths.is_empty() {
        Err("name a file, a folder, or - for standard input")
    } else if judgement.old.is_some() && (selection.paths.len() > 1 || !folders.is_empty()) {
        Err("--old goes with exactly one file")
    } else if all.filter(|path| *path == STANDARD_INPUT).count() > 1 {
        Err("standard input (-) can be read only once")
    } else {
        Ok(())
    }
}

fn cannot_read(path: &str, cause: String) -> Failure {
    Failure::cannot(format!("read {}", if path == STANDARD_INPUT { "standard input" } else { path }), cause)
}

fn read_named(session: &Session<'_>, path: &str) -> Result<Vec<u8>, Failure> {
    read::bytes(session.host, path).map_err(|error| cannot_read(path, cause_of(&error)))
}

fn named_file(session: &Session<'_>, path: &str, bytes: Vec<u8>) -> Result<File, Failure> {
    let name = if path == STANDARD_INPUT { "<stdin>".into() } else { session.here.name_of(path) };
    let text = encoding::into_text(bytes);
    relevance::require_text(&name, &text).map_err(|left_out| cannot_read(path, left_out.reason))?;
    Ok(File { name: Some(name), text, required: true, ..File::default() })
}

fn name_skipped_files(session: &Session<'_>, left_out: &[LeftOut]) {
    let (doubtful, unrelated): (Vec<_>, Vec<_>) = left_out.iter().partition(|file| file.may_hide_faults);
    for (level, files) in [("warning", doubtful), ("note", unrelated)] {
        for LeftOut { file, reason, .. } in files.iter().take(NAMED_SKIPPED_FILES) {
            session.console.complain(&format!("{level}: skipped {file}: {reason}"));
        }
        if let Some(more @ 1..) = files.len().checked_sub(NAMED_SKIPPED_FILES) {
            session.console.complain(&format!("{level}: skipped {}", count(more, "more file")));
        }
    }
}
