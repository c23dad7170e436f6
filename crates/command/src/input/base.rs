//! The files that `--base` stands for, under the names that they have now.

use super::gather::{Gathered, gather};
use super::project::Project;
use super::read::STANDARD_INPUT;
use super::revision::Revision;
use crate::failure::Failure;
use crate::session::Session;
use netvet_base::paths::{self, join_folder};
use netvet_base::source::{File, folder_of};

/// `paths` are those of the command line, and `now` the files that they gave.
pub fn load(
    session: &Session<'_>,
    base: &str,
    paths: &[String],
    now: &[File],
    project: &Project,
) -> Result<Vec<File>, Failure> {
    if base != STANDARD_INPUT && !session.exists(base) {
        return of_revision(session, base, paths, now, project);
    }
    let Gathered { mut files, .. } = gather(session, &[base.into()], project, false)?;
    if let ([folder], true) = (paths, session.is_folder(base)) {
        let [was, is] = [base, folder].map(|folder| join_folder("", &session.here.name_of(folder)));
        for name in files.iter_mut().filter_map(|file| file.name.as_mut()) {
            *name = [&is, name.strip_prefix(&was).unwrap_or(name)].concat();
        }
    }
    Ok(files)
}

fn of_revision(
    session: &Session<'_>,
    name: &str,
    paths: &[String],
    now: &[File],
    project: &Project,
) -> Result<Vec<File>, Failure> {
    let first = session.here.absolute(&paths[0]);
    let folder = if session.is_folder(&first) { &first } else { folder_of(&first) };
    let revision = Revision::load(session.host, folder, name)?;
    let past = Session::new(session.engine, &revision);
    let existed: Vec<String> =
        paths.iter().filter(|path| *path != STANDARD_INPUT && past.exists(path)).cloned().collect();
    let mut files = gather(&past, &existed, project, false)?.files;

    let is_missing = |name: &String| paths::is_read_despite_gitignore(name) && !past.exists(name);
    let missing: Vec<String> = now.iter().map(File::path).filter(is_missing).collect();
    if !missing.is_empty() {
        files.extend(gather(session, &revision.ignored(&missing), project, false)?.files);
    }
    Ok(files)
}
