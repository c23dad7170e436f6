//! Finds the files to check in a folder.

use super::ignores::{Layer, gitignores_above, is_ignored};
use super::project::Project;
use crate::host::{Entry, Kind};
use crate::locations::contains;
use crate::session::Session;
use netvet_base::paths::{self, join, join_folder};
use netvet_engine::files::{Fate, FileFate};
use std::collections::{HashSet, VecDeque};
use std::io;

#[derive(Default)]
pub struct Found {
    /// By name, as a report gives it.
    pub files: Vec<String>,
    pub unreadable: Vec<(String, io::Error)>,
    /// Files, and folders with their final slash.
    pub passed_over: Vec<(String, Pass)>,
}

/// Why a path is not opened.
#[derive(Clone, Copy)]
pub enum Pass {
    Name,
    Excluded,
    Ignored,
    Repeat,
}

impl Pass {
    pub fn fate_of(self, file: String) -> FileFate {
        let (fate, reason) = match self {
            Pass::Name => (Fate::Unrelated, "netvet reads nothing of such a name"),
            Pass::Excluded => (Fate::SetAside, "`exclude` in the settings lists it"),
            Pass::Ignored => (Fate::SetAside, "a .gitignore lists it"),
            Pass::Repeat => (Fate::SetAside, "it is a link to what is read under another name"),
        };
        FileFate { file, fate, clusters: Vec::new(), reason: reason.into() }
    }
}

struct Folder {
    /// Both end in a slash, unless the name is empty.
    name: String,
    absolute: String,
    /// With no link in it, where that follows from the folder above.
    real: Option<String>,
    gitignores: Vec<Layer>,
    /// The folder above in which a file's path gives it its meaning, so that a link there repeats no other.
    view: Option<String>,
}

struct Walk<'s> {
    session: &'s Session<'s>,
    excluded: Vec<Layer>,
    entered: HashSet<(Option<String>, String)>,
    /// Links wait for the real folders, so that a folder is reported under its real name.
    linked: VecDeque<Folder>,
    found: Found,
}

pub fn search(session: &Session<'_>, root: &str, project: &Project) -> io::Result<Found> {
    let (name, absolute) = (join_folder("", &session.here.name_of(root)), session.here.absolute_folder(root));
    // Whoever names an ignored folder wants it checked.
    let sparing_root = |layers: Vec<Layer>| layers.into_iter().filter(|layer| !layer.hides(&absolute)).collect();
    let excluded = sparing_root(vec![Layer::new(&project.folder, project.exclude.iter().map(String::as_str))]);
    let gitignores = sparing_root(gitignores_above(session, &absolute));
    let view = paths::is_among_variables(&absolute).then(|| name.clone());
    let mut walk =
        Walk { session, excluded, entered: HashSet::new(), linked: VecDeque::new(), found: Found::default() };
    walk.enter(Folder { name, absolute, real: None, gitignores, view })?;
    while let Some(folder) = walk.linked.pop_front() {
        walk.enter_or_note(folder);
    }
    walk.found.files.sort();
    Ok(walk.found)
}

impl Walk<'_> {
    fn enter_or_note(&mut self, folder: Folder) {
        let name = join("", &folder.name);
        if let Err(error) = self.enter(folder) {
            self.found.unreadable.push((name, error));
        }
    }

    fn enter(&mut self, mut folder: Folder) -> io::Result<()> {
        let host = self.session.host;
        let path = if folder.name.is_empty() { "." } else { &folder.name };
        let real = folder.real.take().map_or_else(|| host.real_path(path), Ok)?;
        if !self.entered.insert((folder.view.clone(), real.clone())) {
            return Ok(());
        }
        let mut entries = host.list(path)?;
        entries.sort_by(|a, b| (a.kind == Kind::Link, &a.name).cmp(&(b.kind == Kind::Link, &b.name)));
        if entries.iter().any(|entry| entry.name == ".gitignore") {
            folder.gitignores.splice(0..0, Layer::of_file(self.session, &folder.absolute, ".gitignore"));
        }
        let mut targets = HashSet::new();
        for entry in entries {
            let [name, absolute] = [&folder.name, &folder.absolute].map(|path| [path, &*entry.name].concat());
            match self.follow(&entry, &name, &real) {
                Ok((Kind::Folder, target)) => self.visit_folder(&folder, &entry, contains(&target, &real), target),
                Ok((Kind::File, target)) => match self.reason_to_pass(&folder, &absolute) {
                    None if targets.insert(target) || folder.view.is_some() => self.found.files.push(name),
                    pass => self.found.passed_over.push((name, pass.unwrap_or(Pass::Repeat))),
                },
                Err(error) if self.reason_to_pass(&folder, &absolute).is_none() => {
                    self.found.unreadable.push((name, error))
                }
                Ok(_) | Err(_) => {}
            }
        }
        Ok(())
    }

    /// What the entry is in the end, and its real path.
    fn follow(&self, entry: &Entry, name: &str, real_folder: &str) -> io::Result<(Kind, String)> {
        if entry.kind != Kind::Link {
            return Ok((entry.kind, [real_folder.trim_end_matches('/'), "/", &entry.name].concat()));
        }
        Ok((self.session.host.metadata(name)?.kind, self.session.host.real_path(name)?))
    }

    fn reason_to_pass(&self, folder: &Folder, path: &str) -> Option<Pass> {
        if !paths::is_worth_opening(path) {
            Some(Pass::Name)
        } else if is_ignored(&self.excluded, path) {
            Some(Pass::Excluded)
        } else {
            (!paths::is_read_despite_gitignore(path) && is_ignored(&folder.gitignores, path)).then_some(Pass::Ignored)
        }
    }

    fn visit_folder(&mut self, outer: &Folder, entry: &Entry, leads_upward: bool, real: String) {
        let [name, absolute] = [&outer.name, &outer.absolute].map(|path| [path, &*entry.name, "/"].concat());
        if let Some(pass) = self.reason_to_pass(outer, &absolute).or(leads_upward.then_some(Pass::Repeat)) {
            return self.found.passed_over.push((name, pass));
        }
        let view = outer.view.clone().or_else(|| paths::is_among_variables(&absolute).then(|| name.clone()));
        let folder = Folder { name, absolute, real: Some(real), gitignores: outer.gitignores.clone(), view };
        if entry.kind == Kind::Link { self.linked.push_back(folder) } else { self.enter_or_note(folder) }
    }
}
