//! The operations. Each is a plain function from one argument type to one answer type, and every host offers all.

mod admit;
mod allocate;
mod analysis;
mod describe;
mod fix;
mod nodes;
mod options;
mod rules;
mod sources;
mod suggest;
#[cfg(test)]
mod typescript;

pub use sources::parsed_input;

use crate::limits::{self, Exceeded};
use crate::node::Refusal;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// `code` is `unknown-op`, `bad-arguments`, `refused`, `limit` or `internal`, and new ones may be added.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ErrorReply"))]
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

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Report(crate::report::Report),
    Fix(fix::FixResult),
    Describe(describe::DescribeResult),
    Allocate(allocate::AllocateResult),
    Suggest(suggest::SuggestResult),
    NodeAddresses(nodes::NodeAddressesResult),
    NodeIp(nodes::NodeIpResult),
    ReconcileNode(nodes::ReconcileNodeResult),
    VolumeAffinity(nodes::VolumeAffinityResult),
    Admit(admit::AdmissionResponse),
    Rules(Vec<rules::RuleInfo>),
    Plain(Value),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Result(Box<Answer>),
    Error(Error),
}

impl From<Result<Answer, Error>> for Reply {
    fn from(outcome: Result<Answer, Error>) -> Reply {
        outcome.map_or_else(Reply::Error, |answer| Reply::Result(Box::new(answer)))
    }
}

pub fn run(op: &str, args: Value) -> Result<Answer, Error> {
    Ok(match op {
        "validate" => Answer::Report(analysis::validate(decode(args)?)?),
        "fix" => Answer::Fix(fix::fix(fix::FixArgs::decode(args)?)?),
        "describe" => Answer::Describe(describe::describe(decode(args)?)?),
        "allocate" => Answer::Allocate(allocate::allocate(decode(args)?)?),
        "suggest" => Answer::Suggest(suggest::suggest(decode(args)?)?),
        "nodeAddresses" => Answer::NodeAddresses(nodes::node_addresses(decode(args)?)?),
        "nodeIP" => Answer::NodeIp(nodes::node_ip(decode(args)?)?),
        "reconcileNode" => Answer::ReconcileNode(nodes::reconcile_node(decode(args)?)?),
        "volumeAffinity" => Answer::VolumeAffinity(nodes::volume_affinity(decode(args)?)?),
        "ipwrap" => Answer::Plain(nodes::ipwrap(decode(args)?)?),
        "admit" => Answer::Admit(admit::admit(decode(args)?)?),
        "rules" => Answer::Rules(rules::rules()),
        "settings" => Answer::Plain(options::settings(decode(args)?)?),
        _ => return Err(Error { code: "unknown-op", message: format!("there is no operation `{op}`") }),
    })
}

/// `{"op", "args"}` in, and `{"result"}` or `{"error"}` out, both as JSON text.
pub fn call(request: &str) -> String {
    let reply = Reply::from(Error::check_size(request.len()).and_then(|()| {
        let mut request: Value = serde_json::from_str(request).map_err(|error| match error.to_string() {
            cause if cause.starts_with("recursion limit") => {
                Exceeded("the request is nested more than 128 deep".into()).into()
            }
            cause => Error::bad_arguments(format!("the request is not JSON: {cause}")),
        })?;
        let args = request.get_mut("args").map_or(Value::Null, Value::take);
        run(request["op"].as_str().ok_or_else(|| Error::bad_arguments("the request has no `op`"))?, args)
    }));
    encode(&reply)
}

pub fn encode(reply: &Reply) -> String {
    serde_json::to_string(reply)
        .unwrap_or_else(|_| r#"{"error":{"code":"internal","message":"the reply is not JSON"}}"#.into())
}

fn decode<T: DeserializeOwned>(args: Value) -> Result<T, Error> {
    // serde would also take a list, for the fields in order.
    match args {
        Value::Object(_) => serde_json::from_value(args).map_err(|error| Error::bad_arguments(error.to_string())),
        _ => Err(Error::bad_arguments("the arguments must be an object")),
    }
}
