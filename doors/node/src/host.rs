//! The world, through Node.

use crate::imports as node;
use netvet_command::{Entry, Finished, Host, Kind, Metadata, Stream};
use std::io::{self, Read};
use std::time::Duration;

pub struct Node;

impl Host for Node {
    fn working_folder(&self) -> String {
        self.real_path(".").unwrap_or_default()
    }

    fn variable(&self, name: &str) -> Option<String> {
        node::variable(name)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        Ok(node::list(folder)?.iter().map(|entry| Entry { name: entry.name(), kind: kind_of(entry) }).collect())
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let entry = node::metadata(path)?;
        Ok(Metadata { kind: kind_of(&entry), size: entry.size() as u64 })
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        Ok(node::real_path(path)?)
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File(node::open(path)?)))
    }

    fn replace(&self, files: &[(String, Vec<u8>)]) -> Result<(), (usize, io::Error)> {
        let replacement = node::Replacement::new();
        let outcome = stage_and_commit(&replacement, files);
        replacement.clean_up();
        outcome
    }

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        Ok(node::append(path, bytes)?)
    }

    fn standard_input(&self) -> Box<dyn Read + '_> {
        Box::new(StandardInput)
    }

    fn has_input_within(&self, time: Duration) -> bool {
        node::has_input_within(time.as_millis() as u32)
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        Ok(node::write(descriptor_of(stream), bytes)?)
    }

    fn terminal_width(&self, stream: Stream) -> Option<usize> {
        node::terminal_width(descriptor_of(stream))
    }

    fn git(&self, folder: &str, arguments: &[&str], input: &[u8]) -> io::Result<Finished> {
        let finished = node::git(folder, arguments.iter().map(|&argument| argument.into()).collect(), input)?;
        let errors = String::from_utf8_lossy(&finished.stderr()).into();
        Ok(Finished { succeeded: finished.status() == Some(0), output: finished.stdout(), errors })
    }
}

struct File(u32);

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(node::read(self.0, buffer)?)
    }
}

impl Drop for File {
    fn drop(&mut self) {
        node::close(self.0);
    }
}

struct StandardInput;

impl Read for StandardInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(node::read_input(buffer)?)
    }
}

fn stage_and_commit(replacement: &node::Replacement, files: &[(String, Vec<u8>)]) -> Result<(), (usize, io::Error)> {
    for (at, (path, bytes)) in files.iter().enumerate() {
        replacement.stage(path, bytes).map_err(|error| (at, error.into()))?;
    }
    (0..files.len()).try_for_each(|at| replacement.commit(at).map_err(|error| (at, error.into())))
}

fn kind_of(entry: &node::Entry) -> Kind {
    if entry.is_file() {
        Kind::File
    } else if entry.is_folder() {
        Kind::Folder
    } else if entry.is_link() {
        Kind::Link
    } else {
        Kind::Other
    }
}

fn descriptor_of(stream: Stream) -> u32 {
    match stream {
        Stream::Output => 1,
        Stream::Error => 2,
    }
}
