//! From a command line to the files and options of an operation.

mod base;
pub mod encoding;
mod found;
mod gather;
mod ignores;
pub mod project;
pub mod read;
mod revision;
pub mod unopened;
mod walk;

use crate::arguments::{Judgement, Selection};
use crate::failure::{Failure, Status};
use crate::output::words::count;
use crate::session::Session;
use gather::{Gathered, gather};
use netvet_base::source::File;
use netvet_checks::report::{LeftOut, Report};
use netvet_engine::{Base, Options};
use project::Project;
use read::STANDARD_INPUT;
use std::cell::Cell;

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
    pub passed_over: Vec<(String, walk::Pass)>,
    /// It is handed over, not copied.
    base: Cell<Option<Vec<File>>>,
    pub project: Project,
}

impl Input {
    pub fn load(
        session: &Session<'_>,
        command: &str,
        selection: &Selection,
        judgement: &Judgement,
    ) -> Result<Input, Failure> {
        check_operands(session, selection, judgement).map_err(|problem| Failure::usage(command, problem))?;
        let project = Project::load(session, selection, judgement)?;
        let Gathered { mut files, named, piped, left_out, passed_over } =
            gather(session, &selection.paths, &project, command == "fix")?;
        let load_base = |name: &String| base::load(session, name, &selection.paths, &files, &project);
        let base = judgement.base.as_ref().map(load_base).transpose()?;
        if let Some(path) = &judgement.old {
            let old = gather::one_file(session, path)?;
            (files[0].old, files[0].old_name) = (Some(old.text), old.name);
        }
        name_skipped_files(session, &left_out);
        session.console.progress(&format!("Checking {}…", count(files.len(), "file")));
        Ok(Input { files, named, piped, left_out, passed_over, base: Cell::new(base), project })
    }

    pub fn options(&self) -> Result<Options, Failure> {
        let mut options: Options = netvet_engine::decode(self.project.options.clone().into())?;
        options.left_out = Some(self.left_out.clone());
        options.base = self.base.take().map(Base::from);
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

fn check_operands(session: &Session<'_>, selection: &Selection, judgement: &Judgement) -> Result<(), &'static str> {
    let all = selection.paths.iter().chain(&judgement.old).chain(&judgement.base).chain(&selection.reserved);
    if selection.paths.is_empty() {
        Err("name a file, a folder, or - for standard input")
    } else if judgement.old.is_some() && (selection.paths.len() > 1 || session.is_folder(&selection.paths[0])) {
        Err("--old goes with exactly one file")
    } else if judgement.old.is_some() && judgement.base.is_some() {
        Err("give either --old or --base")
    } else if all.filter(|path| *path == STANDARD_INPUT).count() > 1 {
        Err("standard input (-) can be read only once")
    } else {
        Ok(())
    }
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
