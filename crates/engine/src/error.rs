//! Why an operation gave no answer.

use netvet_base::limits::{self, Exceeded};
use netvet_checks::node::Refusal;
use serde::Serialize;
use std::fmt;

/// `code` is `unknown-op`, `bad-arguments`, `refused`, `limit` or `internal`, and new ones may be added.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ErrorReply"))]
pub struct Error {
    pub code: &'static str,
    pub message: String,
}

impl Error {
    pub fn bad_arguments(message: impl Into<String>) -> Error {
        Error { code: "bad-arguments", message: message.into() }
    }

    /// Refuses text past the limit. A door asks before it copies anything.
    pub fn check_size(bytes: usize) -> Result<(), Error> {
        if bytes > limits::INPUT_BYTES {
            return Err(Exceeded("the input is larger than 512 MiB".into()).into());
        }
        Ok(())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl From<Exceeded> for Error {
    fn from(Exceeded(message): Exceeded) -> Error {
        Error { code: "limit", message }
    }
}

impl From<Refusal> for Error {
    fn from(Refusal(message): Refusal) -> Error {
        Error { code: "refused", message }
    }
}
