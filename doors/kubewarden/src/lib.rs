//! The door for Kubewarden: a waPC policy over the `admit` operation.

use netvet::api::{self, AdmissionRequest, AdmissionResponse, AdmitArgs, Error, Sources};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wapc_guest::{CallResult, register_function};

const SETTINGS_VERSION: u32 = 1;

/// A request that any sound settings can judge.
const TRIAL: &str = r#"{"uid": "settings", "operation": "CREATE", "object": {"apiVersion": "v1", "kind": "Service"}}"#;

#[derive(Deserialize)]
struct ValidationRequest {
    request: AdmissionRequest,
    settings: Option<Settings>,
}

/// Absent or empty means defaults.
#[derive(Default, Deserialize)]
#[serde(expecting = "a map of settings")]
struct Settings {
    version: Option<u32>,
    context: Option<Sources>,
    /// The options, under their own names.
    #[serde(flatten)]
    options: Map<String, Value>,
}

#[derive(Serialize)]
struct ValidationResponse {
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<Vec<String>>,
}

#[derive(Serialize)]
struct SettingsResponse {
    valid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", |_| Ok(br#""v1""#.to_vec()));
}

fn validate(payload: &[u8]) -> CallResult {
    let response = match decode(payload).and_then(|ValidationRequest { request, settings }| admit(request, settings)) {
        Ok(AdmissionResponse { allowed, status, warnings, .. }) => {
            let (code, message) = status.map(|status| (status.code, status.message)).unzip();
            ValidationResponse { accepted: allowed, code, message, warnings }
        }
        Err(error) => ValidationResponse {
            accepted: false,
            code: Some(500),
            message: Some(format!("netvet could not check this request: {error}")),
            warnings: None,
        },
    };
    Ok(serde_json::to_vec(&response)?)
}

/// Settings are good when a request can be judged with them, whatever the verdict.
fn validate_settings(payload: &[u8]) -> CallResult {
    let error = decode(payload).and_then(|settings| admit(decode(TRIAL.as_bytes())?, settings)).err();
    Ok(serde_json::to_vec(&SettingsResponse { valid: error.is_none(), message: error.map(|error| error.message) })?)
}

fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T, Error> {
    api::decode(api::parse(api::request_text(payload)?)?)
}

fn admit(request: AdmissionRequest, settings: Option<Settings>) -> Result<AdmissionResponse, Error> {
    let Settings { version, context, options } = settings.unwrap_or_default();
    let is_empty = version.is_none() && context.is_none() && options.is_empty();
    if !is_empty && version != Some(SETTINGS_VERSION) {
        return Err(Error::bad_arguments(format!("settings must have `version: {SETTINGS_VERSION}`")));
    }
    api::admit(AdmitArgs { request, context, options: api::decode(options.into())? })
}
