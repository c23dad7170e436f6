//! The door for Kubewarden: a waPC policy over the `admit` operation.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use wapc_guest::{CallResult, register_function};

use crate::api;

const SETTINGS_VERSION: u64 = 1;

/// `version`, `context`, and the options under their own names. Absent or empty means defaults.
type Settings = Option<Map<String, Value>>;

#[derive(Deserialize)]
struct ValidationRequest {
    request: Value,
    settings: Settings,
}

#[derive(Deserialize)]
struct AdmissionResponse {
    allowed: bool,
    status: Option<Status>,
    #[serde(default)]
    warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Status {
    code: u16,
    message: String,
}

#[derive(Serialize)]
struct ValidationResponse {
    accepted: bool,
    #[serde(flatten)]
    status: Option<Status>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[allow(unsafe_code, reason = "the host looks this function up by name")]
#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", |_| encode(&"v1"));
}

fn validate(payload: &[u8]) -> CallResult {
    let answer = serde_json::from_slice(payload)
        .map_err(|error| error.to_string())
        .and_then(|ValidationRequest { request, settings }| admit(request, settings));
    encode(&match answer {
        Ok(response) => ValidationResponse {
            accepted: response.allowed,
            status: response.status,
            warnings: response.warnings,
        },
        Err(cause) => ValidationResponse {
            accepted: false,
            status: Some(Status {
                code: 500,
                message: format!("netvet could not check this request: {cause}"),
            }),
            warnings: Vec::new(),
        },
    })
}

/// Settings are good when a request can be judged with them, whatever the verdict.
fn validate_settings(payload: &[u8]) -> CallResult {
    let trial = json!({
        "uid": "settings",
        "operation": "CREATE",
        "object": { "apiVersion": "v1", "kind": "Service", "metadata": { "name": "settings" } },
    });
    let answer = serde_json::from_slice(payload)
        .map_err(|error| format!("settings must be a map: {error}"))
        .and_then(|settings| admit(trial, settings));
    encode(&match answer {
        Ok(_) => json!({ "valid": true }),
        Err(message) => json!({ "valid": false, "message": message }),
    })
}

fn admit(request: Value, settings: Settings) -> Result<AdmissionResponse, String> {
    let mut options = settings.unwrap_or_default();
    if !options.is_empty() && options.remove("version") != Some(SETTINGS_VERSION.into()) {
        return Err(format!("settings must have `version: {SETTINGS_VERSION}`"));
    }
    let mut args = Map::new();
    args.insert("request".into(), request);
    args.extend(options.remove_entry("context"));
    args.insert("options".into(), options.into());

    let answer = api::run("admit", args.into()).map_err(|error| error.message)?;
    serde_json::to_value(answer)
        .and_then(serde_json::from_value)
        .map_err(|error| error.to_string())
}

fn encode(reply: &impl Serialize) -> CallResult {
    Ok(serde_json::to_vec(reply)?)
}
