//! The world, through the standard library.

use crate::blocking::{Blocking, when_ready};
use netvet_command::{Entry, Finished, Host, Kind, Metadata, Stream};
use std::fs::{self, FileType, OpenOptions};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

pub struct Native;

impl Host for Native {
    fn working_folder(&self) -> String {
        self.real_path(".").unwrap_or_default()
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let entry = |entry: fs::DirEntry| {
            Ok(Entry { name: entry.file_name().to_string_lossy().into(), kind: kind_of(entry.file_type()?) })
        };
        fs::read_dir(folder)?.map(|found| entry(found?)).collect()
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        fs::metadata(path).map(|metadata| Metadata { kind: kind_of(metadata.file_type()), size: metadata.len() })
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        dunce::canonicalize(path).map(|real| with_slashes(&real))
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(fs::File::open(path)?))
    }

    fn replace(&self, files: &[(String, Vec<u8>)]) -> Result<(), (usize, io::Error)> {
        crate::replace::all(files)
    }

    fn append(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        OpenOptions::new().create(true).append(true).open(path)?.write_all(bytes)
    }

    fn standard_input(&self) -> Box<dyn Read + '_> {
        Box::new(Blocking(io::stdin()))
    }

    fn has_input_within(&self, time: Duration) -> bool {
        let (announce, arrival) = mpsc::channel();
        // The bytes stay in the buffer of standard input, for the next read.
        std::thread::spawn(move || announce.send(when_ready(|| io::stdin().lock().fill_buf().map(drop))));
        arrival.recv_timeout(time).is_ok()
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Output => Blocking(io::stdout()).write_all(bytes).and_then(|()| Blocking(io::stdout()).flush()),
            Stream::Error => Blocking(io::stderr()).write_all(bytes),
        }
    }

    fn terminal_width(&self, stream: Stream) -> Option<usize> {
        let (is_terminal, size) = match stream {
            Stream::Output => (io::stdout().is_terminal(), terminal_size::terminal_size_of(io::stdout())),
            Stream::Error => (io::stderr().is_terminal(), terminal_size::terminal_size_of(io::stderr())),
        };
        is_terminal.then(|| size.map_or(0, |(width, _)| width.0.into()))
    }

    fn git(&self, folder: &str, arguments: &[&str], input: &[u8]) -> io::Result<Finished> {
        let mut command = Command::new("git");
        command.current_dir(folder).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut git = command.spawn()?;
        let mut pipe = git.stdin.take().expect("it is piped");
        // git answers as it reads, so neither side may wait for the other. If it stops reading, its status says why.
        let finished = std::thread::scope(|scope| {
            scope.spawn(move || pipe.write_all(input));
            git.wait_with_output()
        })?;
        let errors = String::from_utf8_lossy(&finished.stderr).into();
        Ok(Finished { succeeded: finished.status.success(), output: finished.stdout, errors })
    }
}

fn kind_of(file_type: FileType) -> Kind {
    if file_type.is_symlink() {
        Kind::Link
    } else if file_type.is_dir() {
        Kind::Folder
    } else if file_type.is_file() {
        Kind::File
    } else {
        Kind::Other
    }
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
