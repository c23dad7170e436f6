//! The door for Kubewarden: a waPC policy over the `admit` operation.

use netvet::api::{self, Error, Json};
use netvet::json::Encode;
use wapc_guest::{CallResult, register_function};

const SETTINGS_VERSION: &str = "1";

/// A request that any sound settings can judge.
const TRIAL: &str = r#"{"uid": "settings", "operation": "CREATE", "object": {"apiVersion": "v1", "kind": "Service"}}"#;

#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", |_| Ok(br#""v1""#.to_vec()));
}

fn validate(payload: &[u8]) -> CallResult {
    let outcome = parse(payload).and_then(|mut payload| {
        admit(payload.take("request").unwrap_or_default(), payload.take("settings").unwrap_or_default())
    });
    let mut reply = Json::Null;
    match outcome {
        Ok(response) => {
            for (key, path) in [
                ("accepted", &["allowed"][..]),
                ("code", &["status", "code"]),
                ("message", &["status", "message"]),
                ("warnings", &["warnings"]),
            ] {
                if !response.at(path).is_null() {
                    reply.set(&[key], response.at(path).clone());
                }
            }
        }
        Err(error) => {
            reply.set(&["accepted"], false.encode());
            reply.set(&["code"], 500_i64.encode());
            reply.set(&["message"], format!("netvet could not check this request: {}", error.message).encode());
        }
    }
    Ok(reply.to_text().into())
}

/// Settings are good when a request can be judged with them, whatever the verdict.
fn validate_settings(payload: &[u8]) -> CallResult {
    let outcome = parse(payload).and_then(|settings| admit(api::parse(TRIAL)?, settings));
    let mut reply = Json::Null;
    reply.set(&["valid"], outcome.is_ok().encode());
    if let Err(error) = outcome {
        reply.set(&["message"], error.message.encode());
    }
    Ok(reply.to_text().into())
}

fn parse(payload: &[u8]) -> Result<Json, Error> {
    api::parse(str::from_utf8(payload).map_err(|_| Error::bad_arguments("the payload is not UTF-8"))?)
}

/// `settings` holds `version`, `context`, and the options under their own names. Absent or empty means defaults.
fn admit(request: Json, mut settings: Json) -> Result<Json, Error> {
    if !settings.is_null() && !settings.is_object() {
        return Err(Error::bad_arguments("settings must be a map"));
    }
    if !settings.entries().is_empty() && settings.take("version") != Some(Json::Number(SETTINGS_VERSION.into())) {
        return Err(Error::bad_arguments(format!("settings must have `version: {SETTINGS_VERSION}`")));
    }
    let mut args = Json::Null;
    args.set(&["request"], request);
    args.set(&["context"], settings.take("context").unwrap_or_default());
    args.set(&["options"], settings);
    api::run("admit", args)
}
