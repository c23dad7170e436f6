//! Finds the files to check in a folder.

use super::ignores::{Layer, gitignores_above, is_ignored};
use super::project::Project;
use crate::host::{Entry, Kind};
use crate::locations::contains;
use crate::session::Session;
use netvet_base::paths::{self, join, join_folder};
use std::collections::{HashSet, VecDeque};
use std::io;

#[derive(Default)]
pub struct Found {
    /// By name, as a report gives it.
    pub files: Vec<String>,
    pub unreadable: Vec<(String, io::Error)>,
}

struct Folder {
    /// Both end in a slash, unless the name is empty.
    name: String,
    absolute: String,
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
    walk.enter(Folder { name, absolute, gitignores, view })?;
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
        let real = host.real_path(path)?;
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
            let name = [&*folder.name, &entry.name].concat();
            match self.follow(&entry, &name, &real) {
                Ok((Kind::Folder, target)) => self.visit_folder(&folder, &entry, contains(&target, &real)),
                Ok((Kind::File, target)) if self.wants_file(&folder, &entry) => {
                    if targets.insert(target) || folder.view.is_some() {
                        self.found.files.push(name);
                    }
                }
                Err(error) if self.wants_file(&folder, &entry) => self.found.unreadable.push((name, error)),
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

    fn wants_file(&self, folder: &Folder, entry: &Entry) -> bool {
        let path = [&*folder.absolute, &entry.name].concat();
        paths::is_worth_opening(&path)
            && !is_ignored(&self.excluded, &path)
            && (paths::is_read_despite_gitignore(&path) || !is_ignored(&folder.gitignores, &path))
    }

    fn visit_folder(&mut self, outer: &Folder, entry: &Entry, leads_upward: bool) {
        let [name, absolute] = [&outer.name, &outer.absolute].map(|path| [path, &*entry.name, "/"].concat());
        let is_left_out = is_ignored(&self.excluded, &absolute) || is_ignored(&outer.gitignores, &absolute);
        if leads_upward || is_left_out || !paths::is_worth_opening(&absolute) {
            return;
        }
        let view = outer.view.clone().or_else(|| paths::is_among_variables(&absolute).then(|| name.clone()));
        let folder = Folder { name, absolute, gitignores: outer.gitignores.clone(), view };
        if entry.kind == Kind::Link { self.linked.push_back(folder) } else { self.enter_or_note(folder) }
    }
}
