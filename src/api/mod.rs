//! The operations. Each is a plain function from one argument type to one answer type, and every host offers all.

mod admit;
mod allocate;
mod analysis;
mod describe;
mod fix;
mod nodes;
mod options;
mod rules;
mod settings;
mod sources;
mod suggest;
#[cfg(test)]
mod typescript;

pub use crate::json::Json;
pub use sources::parsed_input;

use crate::json::{self, Decode, Encode, ParseError, record};
use crate::limits::{self, Exceeded};
use crate::node::Refusal;

record! {
    /// `code` is `unknown-op`, `bad-arguments`, `refused`, `limit` or `internal`, and new ones may be added.
    impl Encode for struct ErrorReply {
        pub code: &'static str,
        pub message: String,
    }
}

pub type Error = ErrorReply;

impl Error {
    pub fn bad_arguments(message: impl Into<String>) -> Error {
        Error { code: "bad-arguments", message: message.into() }
    }

    /// Refuses text past the limit. A door asks before it copies anything.
    pub fn check_size(bytes: usize) -> Result<(), Error> {
        if bytes > limits::INPUT_BYTES {
            Err(Exceeded("the input is larger than 512 MiB".into()).into())
        } else {
            Ok(())
        }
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

pub fn run(op: &str, args: Json) -> Result<Json, Error> {
    match op {
        "validate" => perform(analysis::validate, args),
        "fix" => perform(fix::fix, args),
        "describe" => perform(describe::describe, args),
        "allocate" => perform(allocate::allocate, args),
        "suggest" => perform(suggest::suggest, args),
        "nodeAddresses" => perform(nodes::node_addresses, args),
        "nodeIP" => perform(nodes::node_ip, args),
        "reconcileNode" => perform(nodes::reconcile_node, args),
        "volumeAffinity" => perform(nodes::volume_affinity, args),
        "ipwrap" => perform(nodes::ipwrap, args),
        "admit" => perform(admit::admit, args),
        "rules" => Ok(rules::rules().encode()),
        "settings" => perform(settings::settings, args),
        _ => Err(Error { code: "unknown-op", message: format!("there is no operation `{op}`") }),
    }
}

fn perform<Args: Decode, Answer: Encode>(
    operation: fn(Args) -> Result<Answer, Error>,
    args: Json,
) -> Result<Json, Error> {
    operation(decode(args)?).map(Answer::encode)
}

fn decode<T: Decode>(json: Json) -> Result<T, Error> {
    T::decode(json).map_err(Error::bad_arguments)
}

/// `{"op", "args"}` in, and `{"result"}` or `{"error"}` out, both as JSON text.
pub fn call(request: &str) -> String {
    let outcome = parse(request).and_then(|mut request| {
        let args = request.take("args").unwrap_or_default();
        run(request.at(&["op"]).as_str().ok_or_else(|| Error::bad_arguments("the request has no `op`"))?, args)
    });
    reply(outcome).to_text()
}

pub fn parse(request: &str) -> Result<Json, Error> {
    Error::check_size(request.len())?;
    json::parse(request).map_err(|error| match error {
        ParseError::Malformed(at) => Error::bad_arguments(format!("the request is not JSON, from byte {at}")),
        ParseError::TooLarge => {
            Exceeded("the request is nested more than 200 deep, or has more than 8,000,000 values".into()).into()
        }
    })
}

/// `{"result": …}` or `{"error": …}`.
pub fn reply(outcome: Result<Json, Error>) -> Json {
    let (key, value) = outcome.map_or_else(|error| ("error", error.encode()), |result| ("result", result));
    Json::Object(vec![(key.into(), value)])
}
