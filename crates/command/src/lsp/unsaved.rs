//! The world as an editor sees it: from one folder, with the text of open documents in place of what is on disk.

use super::uris::path_of;
use crate::host::{Entry, Finished, Host, Kind, Metadata, Stream};
use crate::locations::WorkingFolder;
use lsp_types::Uri;
use netvet_base::paths;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Read};

pub struct Document {
    /// An editor knows a document by its own spelling of this.
    pub uri: Uri,
    pub path: Option<String>,
    pub version: i32,
    pub text: String,
}

impl Document {
    pub fn new(uri: Uri, version: i32, text: String) -> Document {
        Document { path: path_of(&uri), uri, version, text }
    }
}

/// It only reads, since the standard streams are the protocol's and the files are the editor's.
pub struct Unsaved<'a> {
    disk: &'a dyn Host,
    here: WorkingFolder,
    /// By absolute path.
    texts: BTreeMap<&'a str, &'a str>,
}

impl<'a> Unsaved<'a> {
    pub fn new(disk: &'a dyn Host, folder: &str, documents: &'a [Document]) -> Unsaved<'a> {
        let texts = documents.iter().filter_map(|document| Some((document.path.as_deref()?, &*document.text)));
        // Settings apply once they are saved, since half of a line would stop the check.
        let texts = texts.filter(|(path, _)| paths::is_worth_opening(path)).collect();
        Unsaved { disk, here: WorkingFolder::new(folder), texts }
    }

    /// What the open documents show a folder to hold, saved or not.
    fn entries_in(&self, folder: &str) -> Vec<Entry> {
        let folder = self.here.absolute_folder(folder);
        let entry = |below: &str| match below.split_once('/') {
            Some((name, _)) => Entry { name: name.into(), kind: Kind::Folder },
            None => Entry { name: below.into(), kind: Kind::File },
        };
        self.texts.keys().filter_map(|path| path.strip_prefix(&folder)).map(entry).collect()
    }

    /// A folder need not exist before its first file is saved.
    fn or_unsaved_folder<T>(&self, path: &str, on_disk: io::Result<T>, unsaved: T) -> io::Result<T> {
        match on_disk {
            Err(error) if error.kind() == ErrorKind::NotFound && !self.entries_in(path).is_empty() => Ok(unsaved),
            outcome => outcome,
        }
    }
}

impl Host for Unsaved<'_> {
    fn working_folder(&self) -> String {
        self.here.path().into()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.disk.variable(name)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let mut entries = self.or_unsaved_folder(folder, self.disk.list(&self.here.absolute(folder)), Vec::new())?;
        for unsaved in self.entries_in(folder) {
            if entries.iter().all(|entry| entry.name != unsaved.name) {
                entries.push(unsaved);
            }
        }
        Ok(entries)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let path = self.here.absolute(path);
        match self.texts.get(&*path) {
            Some(text) => Ok(Metadata { kind: Kind::File, size: text.len() as u64 }),
            None => self.disk.metadata(&path),
        }
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        let path = self.here.absolute(path);
        self.or_unsaved_folder(&path, self.disk.real_path(&path), path.clone())
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        let path = self.here.absolute(path);
        match self.texts.get(&*path) {
            Some(text) => Ok(Box::new(text.as_bytes())),
            None => self.disk.open(&path),
        }
    }

    fn replace(&self, _: &[(String, Vec<u8>)]) -> Result<(), (usize, io::Error)> {
        Err((0, ErrorKind::Unsupported.into()))
    }

    fn append(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn standard_input(&self) -> Box<dyn Read + '_> {
        Box::new(io::empty())
    }

    fn write(&self, _: Stream, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn terminal_width(&self, _: Stream) -> Option<usize> {
        None
    }

    fn git(&self, folder: &str, arguments: &[&str], input: &[u8]) -> io::Result<Finished> {
        self.disk.git(&self.here.absolute(folder), arguments, input)
    }
}
