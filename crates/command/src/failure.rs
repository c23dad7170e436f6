//! How a run ends.

use std::fmt::Display;
use std::io;

#[derive(Clone, Copy)]
pub enum Status {
    Clean = 0,
    Faults = 1,
    CouldNotRun = 2,
}

/// A reason why the command cannot run, in words for its user.
pub struct Failure(pub String);

impl Failure {
    pub fn usage(command: &str, problem: impl Display) -> Failure {
        Failure(format!("{problem}; see `netvet {command} --help`"))
    }

    pub fn cannot(what: impl Display, cause: impl Display) -> Failure {
        Failure(format!("cannot {what}: {cause}"))
    }
}

impl From<netvet_engine::Error> for Failure {
    fn from(error: netvet_engine::Error) -> Failure {
        Failure(error.message)
    }
}

/// The usual causes in netvet's words, which are the same under every host and system.
pub fn cause_of(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file or directory".into(),
        io::ErrorKind::PermissionDenied => "permission denied".into(),
        io::ErrorKind::IsADirectory => "it is a folder".into(),
        io::ErrorKind::NotADirectory => "a part of its path is not a folder".into(),
        io::ErrorKind::Other => error.to_string(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}
