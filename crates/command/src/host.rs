//! All that the command needs of the world. Paths have forward slashes on every system.

use std::io::{self, Read};
use std::time::Duration;

pub trait Host: Sync {
    /// Absolute.
    fn working_folder(&self) -> String;

    fn variable(&self, name: &str) -> Option<String>;

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;

    /// Of what a link leads to.
    fn metadata(&self, path: &str) -> io::Result<Metadata>;

    /// Absolute, with no link in it.
    fn real_path(&self, path: &str) -> io::Result<String>;

    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>>;

    /// Replaces or creates each file in one step, keeping its mode. Nothing is replaced until all are ready, and an
    /// interrupt waits until all are done. A failure gives the position of the file at fault.
    fn replace(&self, files: &[(String, Vec<u8>)]) -> Result<(), (usize, io::Error)>;

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()>;

    fn standard_input(&self) -> Box<dyn Read + '_>;

    /// Waits at most this long for standard input to have bytes, or to end. Only a real stream ever has to.
    fn has_input_within(&self, _: Duration) -> bool {
        true
    }

    /// Writes all of the bytes, and flushes them.
    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// In columns, if the stream is a terminal.
    fn terminal_width(&self, stream: Stream) -> Option<usize>;

    /// Runs git in a folder, with this standard input.
    fn git(&self, folder: &str, arguments: &[&str], input: &[u8]) -> io::Result<Finished>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device.
    Other,
}

pub struct Metadata {
    pub kind: Kind,
    pub size: u64,
}

/// What a program left behind.
pub struct Finished {
    pub succeeded: bool,
    pub output: Vec<u8>,
    pub errors: String,
}
