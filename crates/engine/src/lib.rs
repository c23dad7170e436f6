//! The operations. Each is a plain function from one argument type to one answer type, and every host offers all.
//!
//! A new one is a line in [`Engine::run`], and its two types in the list in `typescript.rs`.

mod admission;
pub mod allocate;
mod analysis;
mod arguments;
mod base;
mod baseline;
mod clusters;
pub mod describe;
mod direct;
mod engine;
mod error;
pub mod files;
pub mod fix;
pub mod free;
mod input;
pub mod inventory;
mod networks;
mod nodes;
mod options;
mod paths;
pub mod relevance;
mod request;
mod root;
pub mod rules;
pub mod settings;
mod sources;
mod spreadsheet;
pub mod suggest;
#[cfg(all(test, feature = "typescript"))]
mod typescript;
pub mod unopened;

pub use admission::{
    AdmissionRequest, AdmissionResponse, AdmitArgs, Live, Lookup, LookupsArgs, LookupsResult, admit, lookups,
};
pub use analysis::{ClusterFile, baseline, validate, validate_beside};
pub use arguments::{decode, decode_text, take};
pub use base::Base;
pub use baseline::Baseline;
pub use engine::Engine;
pub use error::Error;
pub use input::{DOCUMENT_SEPARATOR, Objects};
pub use netvet_deploy::Supply;
pub use options::Options;
pub use request::{parse, request_text};
pub use sources::Sources;

use direct::Call;
use netvet_base::source::File;
use request::Json;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// An operation that reads configuration.
type Reading<Answer> = fn(Engine, &[File], Options) -> Result<Answer, Error>;

impl Engine {
    /// Runs an operation. The reply is `{"result"}` or `{"error"}`, as JSON text.
    pub fn run(self, op: &str, args: Value) -> String {
        match op {
            "validate" => self.perform_on_files(validate, args),
            "baseline" => self.perform_on_files(baseline, args),
            "fix" => perform(|args| fix::fix(self, args), args),
            "describe" => self.perform_on_files(describe::describe, args),
            "files" => self.perform_on_files(files::files, args),
            "allocate" => self.perform_on_files(allocate::allocate, args),
            "inventory" => perform(|args| inventory::inventory(self, args), args),
            "free" => perform(|args| free::free(self, args), args),
            "suggest" => perform(|args| suggest::suggest(self, args), args),
            "nodeAddresses" => perform(nodes::node_addresses, args),
            "nodeIP" => perform(nodes::node_ip, args),
            "reconcileNode" => perform(nodes::reconcile_node, args),
            "volumeAffinity" => perform(nodes::volume_affinity, args),
            "ipwrap" => perform(nodes::ipwrap, args),
            "admit" => perform(|args| admit(self, args), args),
            "lookups" => perform(lookups, args),
            "rules" => reply(Ok(rules::rules())),
            "settings" => perform(settings::settings, args),
            "paths" => perform(paths::paths, args),
            _ => Error { code: "unknown-op", message: format!("there is no operation `{op}`") }.reply(),
        }
    }

    /// `{"op", "args"}` in, and `{"result"}` or `{"error"}` out, both as JSON text.
    pub fn call(self, request: &str) -> String {
        self.answer(request).unwrap_or_else(Error::reply)
    }

    fn perform_on_files<Answer: Serialize>(self, operation: Reading<Answer>, args: Value) -> String {
        perform(
            |sources: Sources| sources.into_files().and_then(|(files, options)| operation(self, &files, options)),
            args,
        )
    }

    fn answer(self, request: &str) -> Result<String, Error> {
        let request = Json::new(request)?;
        if let Some(reply) = Call::of(&request).and_then(|call| self.answer_directly(&call)) {
            return Ok(reply);
        }
        let mut request = request.value()?;
        let args = request.get_mut("args").map(Value::take).unwrap_or_default();
        let op = request["op"].as_str().ok_or_else(|| Error::bad_arguments("the request has no `op`"))?;
        Ok(self.run(op, args))
    }

    /// Admission is typed at once, since it is on the path of every write to a cluster. To do that for every operation
    /// would put a second decoder for each into the module.
    fn answer_directly(self, call: &Call<'_>) -> Option<String> {
        Some(match call.op {
            "admit" => reply(admit(self, call.typed_args()?)),
            "lookups" => reply(lookups(call.typed_args()?)),
            op => self.run(op, call.args_with_texts()?),
        })
    }
}

fn perform<Args: DeserializeOwned, Answer: Serialize>(
    operation: impl FnOnce(Args) -> Result<Answer, Error>,
    args: Value,
) -> String {
    if !args.is_object() {
        return Error::bad_arguments("the arguments must be an object").reply();
    }
    reply(decode(args).and_then(operation))
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply<Answer> {
    Result(Answer),
    Error(Error),
}

fn reply<Answer: Serialize>(outcome: Result<Answer, Error>) -> String {
    serde_json::to_string(&outcome.map_or_else(Reply::Error, Reply::Result)).expect("an answer's keys are strings")
}

impl Error {
    /// `{"error"}`, as JSON text.
    pub fn reply(self) -> String {
        reply::<()>(Err(self))
    }
}
