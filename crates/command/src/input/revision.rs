//! A git revision as a [`Host`], so that the same walk reads it. Nothing is checked out.

use crate::failure::{Failure, cause_of};
use crate::host::{Entry, Finished, Host, Kind, Metadata, Stream};
use crate::locations::{WorkingFolder, contains};
use netvet_base::paths::{self, file_name, join};
use netvet_base::source::folder_of;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};

/// As Linux has it.
const MOST_LINKS: usize = 40;

enum Node {
    Folder(Vec<Entry>),
    /// Empty if it is not worth opening.
    File(Vec<u8>),
    Link(String),
}

pub struct Revision<'h> {
    /// What lies outside the checkout is the same on both sides.
    outer: &'h dyn Host,
    here: WorkingFolder,
    top: String,
    nodes: BTreeMap<String, Node>,
    submodules: Vec<String>,
}

impl<'h> Revision<'h> {
    /// The merge base of `name` and `HEAD`, in the checkout that holds `folder`.
    pub fn load(outer: &'h dyn Host, folder: &str, name: &str) -> Result<Revision<'h>, Failure> {
        let cannot = |cause: &str| Failure::cannot(format!("compare with {name}"), cause);
        let git = |folder: &str, arguments: &[&str], input: &[u8]| match outer.git(folder, arguments, input) {
            Ok(finished) => Ok(finished.succeeded.then_some(finished.output)),
            Err(error) => Err(cannot(&format!("git does not run: {}", cause_of(&error)))),
        };
        let line = |output: Vec<u8>| String::from_utf8_lossy(&output).trim_end().to_string();
        let top = git(folder, &["rev-parse", "--show-toplevel"], &[])?.map(line);
        let top = top.ok_or_else(|| cannot("it is no file or folder, and this is no git checkout"))?;
        let Some(commit) = git(&top, &["merge-base", "--end-of-options", name, "HEAD"], &[])?.map(line) else {
            let is_shallow =
                git(&top, &["rev-parse", "--is-shallow-repository"], &[])?.map(line).is_some_and(|is| is == "true");
            return Err(cannot(if is_shallow {
                "this clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0` or `GIT_DEPTH: 0`"
            } else {
                "it is no file or folder, nor a revision that shares history with HEAD: fetch it first"
            }));
        };
        let damaged = || cannot("git cannot read its files");
        let listing = git(&top, &["ls-tree", "-r", "-t", "-z", &commit], &[])?.ok_or_else(damaged)?;
        let here = WorkingFolder::new(&outer.working_folder());
        let nodes = BTreeMap::from([(top.clone(), Node::Folder(Vec::new()))]);
        let mut revision = Revision { outer, here, top: top.clone(), nodes, submodules: Vec::new() };
        let wanted = revision.add_entries(&String::from_utf8_lossy(&listing));
        let ids: String = wanted.iter().flat_map(|(_, id)| [id, "\n"]).collect();
        let blobs = git(&top, &["cat-file", "--batch=%(objectsize)"], ids.as_bytes())?.ok_or_else(damaged)?;
        revision.fill(wanted.iter().map(|(path, _)| path), &blobs).ok_or_else(damaged)?;
        Ok(revision)
    }

    /// Returns the path and id of each blob that is needed.
    fn add_entries(&mut self, listing: &str) -> Vec<(String, String)> {
        let mut wanted = Vec::new();
        for (about, name) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let (path, id) = (format!("{}/{name}", self.top), about.rsplit(' ').next().unwrap_or_default());
            let (kind, node) = match about.split(' ').next() {
                Some("040000" | "160000") => (Kind::Folder, Node::Folder(Vec::new())),
                Some("120000") => (Kind::Link, Node::Link(String::new())),
                _ => (Kind::File, Node::File(Vec::new())),
            };
            if about.starts_with("160000") {
                self.submodules.push(path.clone());
            } else if kind == Kind::Link
                || (kind == Kind::File && (paths::is_worth_opening(&path) || name.ends_with(".gitignore")))
            {
                wanted.push((path.clone(), id.into()));
            }
            if let Some(Node::Folder(entries)) = self.nodes.get_mut(folder_of(&path).trim_end_matches('/')) {
                entries.push(Entry { name: file_name(&path).into(), kind });
            }
            self.nodes.insert(path, node);
        }
        wanted
    }

    /// git gives each blob's size on a line, then the blob and a line end.
    fn fill<'p>(&mut self, paths: impl Iterator<Item = &'p String>, mut blobs: &[u8]) -> Option<()> {
        for path in paths {
            let (size, rest) = blobs.split_at(blobs.iter().position(|&byte| byte == b'\n')? + 1);
            // A partial clone may lack a blob. It then reads as empty.
            let Ok(size) = str::from_utf8(size).ok()?.trim().parse() else {
                blobs = rest;
                continue;
            };
            match self.nodes.get_mut(path)? {
                Node::Link(target) => *target = String::from_utf8_lossy(rest.get(..size)?).into(),
                Node::File(content) => *content = rest.get(..size)?.into(),
                Node::Folder(_) => {}
            }
            blobs = rest.get(size + 1..)?;
        }
        Some(())
    }

    /// Those of the files that git ignores. No revision can hold them, so they are taken to be as they are now.
    pub fn ignored(&self, names: &[String]) -> Vec<String> {
        let input: String = names.iter().flat_map(|name| [self.here.absolute(name), "\0".into()]).collect();
        let finished = self.outer.git(&self.top, &["check-ignore", "-z", "--stdin"], input.as_bytes());
        let output =
            finished.map(|finished| String::from_utf8_lossy(&finished.output).into_owned()).unwrap_or_default();
        names.iter().filter(|name| output.split('\0').any(|path| path == self.here.absolute(name))).cloned().collect()
    }

    /// The real path, and its node unless it lies outside the revision.
    fn find(&self, path: &str) -> io::Result<(String, Option<&Node>)> {
        let mut path = self.here.absolute(path);
        for _ in 0..MOST_LINKS {
            if !contains(&self.top, &path) || self.submodules.iter().any(|folder| contains(folder, &path)) {
                return Ok((path, None));
            }
            let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
            let link = ends.into_iter().find_map(|end| match self.nodes.get(&path[..end]) {
                Some(Node::Link(target)) => Some(join(folder_of(&path[..end]), target) + &path[end..]),
                _ => None,
            });
            match link {
                Some(followed) => path = followed,
                None => return Ok((path.clone(), Some(self.nodes.get(&path).ok_or(ErrorKind::NotFound)?))),
            }
        }
        Err(io::Error::other("its links form a circle"))
    }
}

impl Host for Revision<'_> {
    fn working_folder(&self) -> String {
        self.outer.working_folder()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.outer.variable(name)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        match self.find(folder)? {
            (_, Some(Node::Folder(entries))) => Ok(entries.clone()),
            (_, Some(_)) => Err(ErrorKind::NotADirectory.into()),
            (path, None) => self.outer.list(&path),
        }
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        match self.find(path)? {
            (_, Some(Node::File(content))) => Ok(Metadata { kind: Kind::File, size: content.len() as u64 }),
            (_, Some(_)) => Ok(Metadata { kind: Kind::Folder, size: 0 }),
            (path, None) => self.outer.metadata(&path),
        }
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        match self.find(path)? {
            (path, Some(_)) => Ok(path),
            (path, None) => self.outer.real_path(&path),
        }
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        match self.find(path)? {
            (_, Some(Node::File(content))) => Ok(Box::new(&content[..])),
            (_, Some(_)) => Err(ErrorKind::IsADirectory.into()),
            (path, None) => self.outer.open(&path),
        }
    }

    fn replace(&self, _: &[(String, Vec<u8>)]) -> Result<(), (usize, io::Error)> {
        Err((0, ErrorKind::ReadOnlyFilesystem.into()))
    }

    fn append(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn standard_input(&self) -> Box<dyn Read + '_> {
        Box::new(io::empty())
    }

    /// What is wrong with the base's files is not this change's business.
    fn write(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn terminal_width(&self, _: Stream) -> Option<usize> {
        None
    }

    fn git(&self, folder: &str, arguments: &[&str], input: &[u8]) -> io::Result<Finished> {
        self.outer.git(folder, arguments, input)
    }
}
